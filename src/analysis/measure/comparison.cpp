#include <algorithm>
#include <bit>
#include <map>

#include "measure/pose_meter.hpp"

namespace rigor::detail {
namespace {

/// The weights that one side plays with, worked out once for meshes that share theirs.
class PlayedWeights {
 public:
  explicit PlayedWeights(const WeightLimit& limit) : limit_(limit) {}

  std::shared_ptr<const InfluenceSets> of(const Mesh& mesh) {
    if (!mesh.skin) return nullptr;
    auto& weights = known_[mesh.influences.get()];
    if (!weights) weights = limited_weights(mesh, limit_);
    return weights;
  }

 private:
  WeightLimit limit_;
  std::map<const InfluenceSets*, std::shared_ptr<const InfluenceSets>> known_;
};

/// Equal for pairs of meshes that have the same clusters, as the props of a level do.
using ClusterKey = std::array<std::uintptr_t, 17>;

ClusterKey cluster_key(const Comparison& with, const MeshPair& pair) {
  const Mesh& source = with.source.meshes[pair.source];
  const Mesh& other = with.other.meshes[pair.other];
  const auto address = [](const auto& pointer) {
    return std::bit_cast<std::uintptr_t>(pointer.get());
  };
  ClusterKey key{
      address(source.positions),
      address(other.positions),
      address(source.influences),
      address(other.influences),
      address(pair.vertices),
      source.skin ? *source.skin + std::size_t{2} : with.partners[other.node] == source.node,
      other.skin ? *other.skin + std::size_t{1} : 0};
  // Morph weights belong to a node, and so does the joint of a mesh that only one side skins.
  if (source.morph_targets || other.morph_targets ||
      source.skin.has_value() != other.skin.has_value()) {
    key[7] = pair.other * with.source.meshes.size() + pair.source + 1;
  }
  if (!source.skin && !with.correspondence.turns.empty()) {
    const Mat3f& turn = with.correspondence.turns[source.node];
    for (std::size_t i = 0; i < 9; ++i)
      key[8 + i] = std::bit_cast<std::uint32_t>(turn[i / 3][i % 3]);
  }
  return key;
}

}  // namespace

Comparison::Comparison(const Asset& source_asset, const Asset& other_asset,
                       const Correspondence& matches, const Objects& source_objects,
                       MeasureOptions measure_options)
    : source(source_asset),
      other(other_asset),
      correspondence(matches),
      objects(source_objects),
      options(std::move(measure_options)),
      // Weights that do not sum to 1 pull a vertex towards the world's own origin.
      anchor(options.other.weights.normalizes && options.source.weights.normalizes
                 ? find_anchor(source)
                 : Vec3d{}),
      has_same_poses(&source == &other && options.source.poses_as(options.other) &&
                     std::ranges::all_of(matches.clips,
                                         [](const ClipPair& pair) {
                                           return pair.source == pair.other && pair.offset == 0 &&
                                                  !pair.travel;
                                         })),
      partners(other.skeleton.size()) {
  for (std::uint32_t node = 0; node < matches.nodes.size(); ++node) {
    if (matches.nodes[node]) partners[*matches.nodes[node]] = node;
  }

  PlayedWeights source_weights(options.source.weights);
  PlayedWeights other_weights(options.other.weights);
  std::map<ClusterKey, std::shared_ptr<const ClusteredMesh>> known;
  meshes.resize(matches.meshes.size());
  for (std::uint32_t index = 0; index < meshes.size(); ++index) {
    const MeshPair& pair = matches.meshes[index];
    const Mesh& from = source.meshes[pair.source];
    const Mesh& to = other.meshes[pair.other];
    const std::array sides{MeshSide{source, from, source_weights.of(from)},
                           MeshSide{other, to, other_weights.of(to)}};
    if (has_same_poses && sides[0].weights == sides[1].weights) continue;

    auto& clustered = known[cluster_key(*this, pair)];
    if (!clustered) {
      clustered = std::make_shared<const ClusteredMesh>(
          cluster_mesh(sides[0], sides[1], pair, matches.turns, partners, has_same_poses));
    }
    meshes[index] = clustered;
    if (clustered->morphs) morphing.push_back(index);
    for (std::size_t side = 0; side < 2; ++side) {
      for (const std::uint32_t node : palette_nodes(sides[side].asset, sides[side].mesh)) {
        movers[side].push_back({node, index});
      }
    }
  }
  for (auto& list : movers) std::ranges::sort(list);
}

}  // namespace rigor::detail
