/// Exporters reorder vertices, split them along seams and merge meshes, so each vertex of the other
/// file is paired with the source's vertex at the same place.

#include <map>

#include <algorithm>

#include "match/parts.hpp"
#include "match/point_tree.hpp"
#include "measure/asset_facts.hpp"
#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/analysis/detail/skinning.hpp"
#include "rigor/edit/detail/parallel.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::detail {
namespace {

constexpr std::size_t most_vertices_to_search = std::size_t{1} << 25;

// Shares of a mesh's size.
constexpr float same_place = 2e-4F;  ///< On average. Quantised positions are this near.
constexpr float same_mesh = 0.01F;   ///< On average. Further than this, it is some other mesh.
constexpr float coincident = 2e-6F;

/// Where to put a mesh so that both files have it in the same place.
enum class Placement : std::uint8_t {
  posed,  ///< In the rest pose.
  /// Undeformed, on its topmost joint, which holds where the weights or the rest poses differ.
  bound,
};

/// One asset, as the matching needs it.
struct VertexSource {
  VertexSource(const Asset& from, const Vec3d& anchor) : asset(from), player(from, {}, anchor) {}

  const Asset& asset;
  PosePlayer player;
  Affinef space{};                                  ///< To the source's world.
  std::vector<std::optional<std::uint32_t>> nodes;  ///< The source's, for each matched one.
  std::vector<std::size_t> unpaired;                ///< Meshes.
  std::map<std::size_t, std::vector<float>> morph_shares;
};

std::vector<Vec3f> times_matrix(std::vector<Vec3f> points, const Affinef& matrix) {
  transform_points(points, matrix, points);
  return points;
}

float extent_of(std::span<const Vec3f> points) {
  Bounds bounds;
  for (const Vec3f& point : points) bounds.add(point);
  return static_cast<float>(bounds.diagonal());
}

/// The other's vertices, put where they are to be looked up in a tree of the source's.
struct Lookup {
  const PointTree* tree = nullptr;
  std::vector<Vec3f> places{};
  float size = 0;
  float misfit = std::numeric_limits<float>::infinity();  ///< A mean distance, over `size`.

  Lookup() = default;
  Lookup(const PointTree& in, std::vector<Vec3f> at)
      : tree(&in), places(std::move(at)), size(extent_of(places)) {
    if (size == 0 && places.size() > 1) return;  // Collapsed, so that its places say nothing.
    float total = 0;
    float count = 0;
    for (std::size_t i = 0; i < places.size(); i += places.size() / 64 + 1, ++count) {
      total += tree->distance_to(places[i]);
    }
    misfit = total == 0 ? 0 : total / count / size;
  }
};

class VertexMatcher {
 public:
  VertexMatcher(const Asset& source, const Asset& other, Correspondence& matches)
      : matches_(matches),
        anchor_(find_anchor(source)),
        source_(source, anchor_),
        other_(other, transform_vector(anchor_, inverse(matches.space))),
        ranks_(source.skeleton.size()) {
    other_.space = to_affine(cast<float>(matches.space));
    source_.nodes.resize(source.skeleton.size());
    other_.nodes.resize(other.skeleton.size());
    for (std::uint32_t rank = 0; rank < ranks_.size(); ++rank) {
      const std::uint32_t node = source.skeleton.depth_first()[rank];
      ranks_[node] = rank;
      if (matches.nodes[node]) source_.nodes[node] = other_.nodes[*matches.nodes[node]] = node;
    }
    for (std::size_t mesh = 0; mesh < source.meshes.size(); ++mesh) {
      meshes_of_.emplace(source.meshes[mesh].node, mesh);
    }
  }

  void run(VertexOrder order) {
    std::vector<bool> paired(source_.asset.meshes.size());
    for (std::size_t mesh = 0; mesh < other_.asset.meshes.size(); ++mesh) {
      const std::vector<std::size_t> related = related_meshes(mesh);
      const auto copy = std::ranges::find_if(
          related, [&](std::size_t one) { return !paired[one] && is_copy(one, mesh, order); });
      if (copy == related.end()) {
        other_.unpaired.push_back(mesh);
      } else {
        paired[*copy] = true;
        matches_.meshes.push_back({*copy, mesh});
      }
    }
    for (std::size_t mesh = 0; mesh < paired.size(); ++mesh) {
      if (!paired[mesh]) source_.unpaired.push_back(mesh);
    }
    if (!source_.unpaired.empty() && !other_.unpaired.empty()) search_for_the_rest();

    for (const MeshPair& pair : matches_.meshes) paired[pair.source] = true;
    for (std::size_t mesh = 0; mesh < paired.size(); ++mesh) {
      if (!paired[mesh])
        matches_.unmatched_vertices += source_.asset.meshes[mesh].positions->size();
    }
  }

 private:
  /// The source's meshes on the node that holds the other's mesh. Exporters often move a mesh to a
  /// new child of its node.
  [[nodiscard]] std::vector<std::size_t> related_meshes(std::size_t mesh) const {
    std::optional node = other_.asset.meshes[mesh].node;
    if (!other_.nodes[*node]) node = parent_of(other_.asset.skeleton, *node);
    std::vector<std::size_t> related;
    if (!node || !other_.nodes[*node]) return related;
    const auto [first, end] = meshes_of_.equal_range(*other_.nodes[*node]);
    for (auto entry = first; entry != end; ++entry) related.push_back(entry->second);
    return related;
  }

  /// Whether the two have the same positions in the same order, in either file's units.
  bool is_copy(std::size_t from, std::size_t to, VertexOrder order) {
    const Positions& a = source_.asset.meshes[from].positions;
    const Positions& b = other_.asset.meshes[to].positions;
    if (a->size() != b->size()) return false;
    if (order == VertexOrder::kept) return true;
    const auto [known, is_new] = copies_.try_emplace({a, b});
    if (!is_new) return known->second;
    const float slack = coincident * extent_of(*a);
    for (const float factor : {1.0F, static_cast<float>(unit_ratio(matches_.space))}) {
      known->second |= std::ranges::equal(*a, *b, [&](const Vec3f& p, const Vec3f& q) {
        return max_abs(p - q * factor) <= slack + position_noise * max_abs(p);
      });
    }
    return known->second;
  }

  /// Whether a zero scale at rest puts different vertices of the other's mesh in one place.
  [[nodiscard]] bool is_flattened(std::size_t mesh) const {
    const auto nodes = palette_nodes(other_.asset, other_.asset.meshes[mesh]);
    return std::ranges::any_of(nodes, [&](std::uint32_t node) {
      const Vec3f lengths = row_lengths(axes(other_.player.world()[node]));
      return min_abs(lengths) <= 1e-4F * max_abs(lengths);
    });
  }

  [[nodiscard]] std::vector<Vec3f> place(const VertexSource& side, std::size_t index,
                                         Placement placement) const {
    const Mesh& mesh = side.asset.meshes[index];
    const std::span<const Affinef> world = side.player.world();
    if (placement == Placement::posed) {
      return times_matrix(
          posed_vertices(side.asset, mesh, *mesh.positions, weights_of(mesh), world), side.space);
    }
    const std::span<const std::uint32_t> nodes = palette_nodes(side.asset, mesh);
    const auto top = std::ranges::min_element(nodes, {}, [&](std::uint32_t node) {
      return side.nodes[node] ? ranks_[*side.nodes[node]] : UINT32_MAX;
    });
    const Affinef bind =
        inverse_bind(side.asset, mesh, static_cast<std::size_t>(top - nodes.begin()));
    return times_matrix(*mesh.positions, mul(mul(bind, world[*top]), side.space));
  }

  /// The vertices of some of the source's meshes. With no placement, as the file stores them.
  [[nodiscard]] PointTree tree_of(std::span<const std::size_t> meshes,
                                  std::optional<Placement> placement) const {
    std::vector<PointTree::Point> points;
    for (const std::size_t mesh : meshes) {
      const std::vector<Vec3f> places =
          placement ? place(source_, mesh, *placement) : *source_.asset.meshes[mesh].positions;
      for (std::uint32_t vertex = 0; vertex < places.size(); ++vertex) {
        if (!is_finite(places[vertex])) continue;
        points.push_back({places[vertex], static_cast<std::uint32_t>(mesh), vertex});
      }
    }
    return PointTree(std::move(points));
  }

  void search_for_the_rest() {
    for (VertexSource* side : {&source_, &other_}) {
      std::size_t count = 0;
      for (const std::size_t index : side->unpaired) {
        const Mesh& mesh = side->asset.meshes[index];
        count += mesh.positions->size();
        if (!mesh.morph_targets) continue;
        std::vector<float> ranges(mesh.positions->size());
        for (const doc::MorphTarget& target : *mesh.morph_targets) {
          for (std::size_t i = 0; i < target.positions.size(); ++i)
            ranges[target.vertices[i]] += length(target.positions[i]);
        }
        const float size = extent_of(*mesh.positions);
        for (float& range : ranges) range = size > 0 ? range / size : 0;
        side->morph_shares[index] = std::move(ranges);
      }
      if (count > most_vertices_to_search) {
        throw Refusal("pairing its reordered vertices would pass the limit of 2^25",
                      ErrorKind::limit);
      }
    }

    std::array<std::optional<PointTree>, 2> trees;
    for (const std::size_t mesh : other_.unpaired) {
      const std::vector<std::size_t> related = related_meshes(mesh);
      const bool can_place = related.empty() || !is_flattened(mesh);
      Lookup best;
      for (const Placement placement : {Placement::posed, Placement::bound}) {
        if (!can_place || best.misfit <= coincident) break;
        std::optional<PointTree>& tree = trees[static_cast<std::size_t>(placement)];
        if (!tree) tree = tree_of(source_.unpaired, placement);
        Lookup lookup(*tree, place(other_, mesh, placement));
        if (lookup.misfit < best.misfit) best = std::move(lookup);
      }

      // If the poses themselves are wrong, only the stored positions agree.
      std::optional<PointTree> stored;
      if (best.misfit > same_place && !related.empty()) {
        stored = tree_of(related, std::nullopt);
        const Affinef units =
            to_affine(diagonal(splat(static_cast<float>(unit_ratio(matches_.space)))));
        for (const Affinef& matrix : {units, Affinef{}, other_.space}) {
          Lookup lookup(*stored, times_matrix(*other_.asset.meshes[mesh].positions, matrix));
          const bool fits = lookup.misfit <= same_place || best.tree == nullptr;
          if (fits && best.misfit > same_place) best = std::move(lookup);
        }
      }
      if (best.tree && (best.misfit <= same_mesh || !related.empty())) pair_vertices(mesh, best);
    }
  }

  /// How unlike two vertices at one place move, from 0 up. It tells a lip from the other lip.
  [[nodiscard]] float unlikeness(const PointTree::Point& from, std::size_t to_mesh,
                                 std::size_t to_vertex) const {
    const Mesh& a = source_.asset.meshes[from.mesh];
    const Mesh& b = other_.asset.meshes[to_mesh];
    const std::span<const std::uint32_t> a_nodes = palette_nodes(source_.asset, a);
    const std::span<const std::uint32_t> b_nodes = palette_nodes(other_.asset, b);
    float shared = 0;
    for_each_weight(weights_of(b), to_vertex, [&](std::size_t b_entry, float b_weight) {
      std::optional node = b_nodes[b_entry];
      if (!other_.nodes[*node]) node = parent_of(other_.asset.skeleton, *node);
      for_each_weight(weights_of(a), from.vertex, [&](std::size_t a_entry, float a_weight) {
        if (node && other_.nodes[*node] == a_nodes[a_entry]) shared += std::min(a_weight, b_weight);
      });
    });
    const auto morph = [](const VertexSource& side, std::size_t mesh, std::size_t vertex) {
      const auto found = side.morph_shares.find(mesh);
      return found == side.morph_shares.end() ? 0 : found->second[vertex];
    };
    return 1 - shared +
           abs(morph(source_, from.mesh, from.vertex) - morph(other_, to_mesh, to_vertex));
  }

  void pair_vertices(std::size_t mesh, const Lookup& lookup) {
    std::vector<const PointTree::Point*> found(lookup.places.size());
    parallel_for(found.size(), [&](std::size_t vertex) {
      const Vec3f place = lookup.places[vertex];
      const float nearest = lookup.tree->distance_to(place);
      if (!is_finite(nearest)) return;
      // Rounding may have left a vertex nearer to its neighbour than to where it was.
      const float rounding = 2 * std::min(lookup.misfit, same_place);
      const float slack = (coincident + rounding) * lookup.size + position_noise * max_abs(place);
      float least = std::numeric_limits<float>::infinity();
      lookup.tree->for_each_near(
          place, nearest + slack, 64, [&](const PointTree::Point& point, float distance) {
            const float tie_break = slack > 0 ? 1e-4F * (distance - nearest) / slack : 0;
            const float cost = unlikeness(point, mesh, vertex) + tie_break;
            if (cost < least) found[vertex] = &point;
            least = std::min(least, cost);
          });
    });

    std::map<std::size_t, std::vector<std::array<std::uint32_t, 2>>> by_mesh;
    for (std::uint32_t vertex = 0; vertex < found.size(); ++vertex) {
      if (found[vertex]) by_mesh[found[vertex]->mesh].push_back({found[vertex]->vertex, vertex});
    }
    for (auto& [from, pairs] : by_mesh) {
      matches_.meshes.push_back(
          {from, mesh,
           std::make_shared<const std::vector<std::array<std::uint32_t, 2>>>(std::move(pairs))});
    }
  }

  Correspondence& matches_;
  Vec3d anchor_;
  VertexSource source_;
  VertexSource other_;
  std::vector<std::uint32_t> ranks_;  ///< Each of the source's nodes' place in depth-first order.
  std::multimap<std::uint32_t, std::size_t> meshes_of_;  ///< The source's, by their nodes.
  std::map<std::pair<Positions, Positions>, bool> copies_;
};

}  // namespace

void match_vertices(const Asset& source, const Asset& other, VertexOrder order,
                    Correspondence& matches) {
  if (!source.meshes.empty()) VertexMatcher(source, other, matches).run(order);
}

}  // namespace rigor::detail
