#include "fbx/motion/skinned_meshes.hpp"

#include <algorithm>
#include <set>

#include "fbx/geometry/skins.hpp"
#include "rigor/document/detail/copied_joints.hpp"
#include "rigor/document/detail/pass_down.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::fbx {
namespace {

/// Exporters key nodes that never move.
bool leaves_rest(const Track& track, const VQVd& rest, double size) {
  return std::ranges::any_of(track.times, [&](float time) {
    VQVd keyed = rest;
    evaluate(track, time, keyed);
    return !is_same_place(to_affine(rest), to_affine(keyed), size);
  });
}

void set_local(doc::Node& node, const Affined& matrix) {
  const Fit<VQVd> parts = nearest_vqv(matrix);
  const bool shears = parts.residual > 1e-4;
  node.rule = ScaleRule::classic;
  node.rest = shears ? VQVd{.translation = matrix.origin} : parts.value;
  node.shear = shears ? cast<float>(axes(matrix)) : Mat3f{};
}

class MeshPlacer {
 public:
  MeshPlacer(const Scene& scene, Document& document, Warnings& warnings)
      : models_(scene.objects_of("Model")),
        document_(document),
        warnings_(warnings),
        budget_(16'000'000 + scene.tree().inflated_size,
                "its skinned instances take more work than the limit for a file of this size"),
        rests_(detail::world_states(document.nodes,
                                    [&](std::uint32_t node) { return document.nodes[node].rest; })),
        tracks_(document.nodes.size()) {
    for (std::size_t clip = 0; clip < document.clips.size(); ++clip) {
      const std::vector<Track>& tracks = document.clips[clip].tracks;
      for (std::size_t i = 0; i < tracks.size(); ++i)
        tracks_[tracks[i].joint].emplace_back(clip, i);
    }
  }

  void place_as_in_maya(const SkinnedNode& mesh) {
    const std::optional<Affined> unbind =
        mesh.bound_at ? try_inverse(*mesh.bound_at) : std::nullopt;
    const std::set<std::uint32_t> path = with_ancestors({mesh.node});
    const auto is_moved = [&](std::uint32_t node) { return moves(node, mesh.size); };
    if (!unbind || (is_same_place(*mesh.bound_at, rest_world(mesh.node), mesh.size) &&
                    std::ranges::none_of(path, is_moved)))
      return;

    doc::Skin skin = document_.skins[mesh.skin];
    const auto joints =
        std::span(skin.joints).first(skin.joints.size() - (mesh.is_own_joint ? 1 : 0));
    const std::set<std::uint32_t> skeleton = with_ancestors({joints.begin(), joints.end()});
    // A group that carried both the mesh and its joints would move the vertices twice. Riggers
    // prevent that by turning off the mesh's Inherits Transform, which FBX does not record.
    const auto carries_both = [&](std::uint32_t node) {
      return skeleton.contains(node) &&
             (is_moved(node) || !is_same_place({}, rest_world(node), mesh.size));
    };
    if (std::ranges::any_of(path, carries_both)) return;

    const std::map<std::uint32_t, std::uint32_t> copies = copy_below(mesh.node, *unbind, skeleton);
    for (std::uint32_t& joint : joints) joint = copies.at(joint);
    const auto index = static_cast<std::uint32_t>(document_.skins.size());
    document_.skins.push_back(std::move(skin));
    if (doc::Index& used = document_.nodes[mesh.node].skin) used = index;
    warnings_.warn(WarningKind::skin, models_[mesh.node]->place(),
                   "it was moved after it was bound, so it follows a copy of its joints");
  }

  void place_as_in_blender(const SkinnedNode& mesh) {
    doc::Node& node = document_.nodes[mesh.node];
    if (!mesh.is_own_joint || node.parent != no_parent || moves(mesh.node, mesh.size)) return;
    auto armature = static_cast<std::int32_t>(document_.skins[mesh.skin].joints[0]);
    while (armature != no_parent && models_[index_of(armature)]->subtype() == "LimbNode")
      armature = document_.nodes[index_of(armature)].parent;
    if (armature == no_parent) return;

    const std::set<std::uint32_t> path = with_ancestors({index_of(armature)});
    const std::optional<Affined> to_armature = try_inverse(rest_world(index_of(armature)));
    const auto is_moved = [&](std::uint32_t one) { return moves(one, mesh.size); };
    if (!to_armature || path.contains(mesh.node) || std::ranges::none_of(path, is_moved)) return;
    node.parent = armature;
    set_local(node, mul(rest_world(mesh.node), *to_armature));
    reparented_.insert(mesh.node);
  }

  /// The tracks of a mesh that got a parent only held it in its old place.
  void drop_stale_tracks() {
    for (doc::Clip& clip : document_.clips)
      std::erase_if(clip.tracks, [&](const Track& one) { return reparented_.contains(one.joint); });
  }

 private:
  static std::uint32_t index_of(std::int32_t parent) { return static_cast<std::uint32_t>(parent); }

  [[nodiscard]] Affined rest_world(std::uint32_t node) const { return to_affine(rests_[node]); }

  std::set<std::uint32_t> with_ancestors(std::set<std::uint32_t> nodes) {
    for (const std::uint32_t first : std::vector(nodes.begin(), nodes.end())) {
      std::int32_t above = document_.nodes[first].parent;
      while (above != no_parent && nodes.insert(index_of(above)).second)
        above = document_.nodes[index_of(above)].parent;
    }
    budget_.spend(nodes.size(), *models_[*nodes.begin()]);
    return nodes;
  }

  bool moves(std::uint32_t node, double size) {
    return std::ranges::any_of(tracks_[node], [&](const auto& at) {
      const Track& track = document_.clips[at.first].tracks[at.second];
      budget_.spend(track.times.size(), *models_[node]);
      return leaves_rest(track, document_.nodes[node].rest, size);
    });
  }

  /// Copies whole chains from their roots, with their tracks, below a new child of `owner` that has
  /// the transform `local`. Returns the copy of each.
  std::map<std::uint32_t, std::uint32_t> copy_below(std::uint32_t owner, const Affined& local,
                                                    const std::set<std::uint32_t>& originals) {
    std::vector<doc::Node>& nodes = document_.nodes;
    const std::string prefix = nodes[owner].name + '.';
    const auto top = static_cast<std::uint32_t>(nodes.size());
    nodes.push_back({prefix + "bind", static_cast<std::int32_t>(owner)});
    set_local(nodes.back(), local);
    std::map<std::uint32_t, std::uint32_t> copies;
    for (const std::uint32_t node : originals)
      copies.emplace(node, top + 1 + static_cast<std::uint32_t>(copies.size()));

    for (const auto& [original, copy] : copies) {
      budget_.spend(64, *models_[owner]);
      const doc::Node& from = nodes[original];
      const bool is_root = from.parent == no_parent;
      doc::Node made{
          .name = prefix + from.name,
          .parent = static_cast<std::int32_t>(is_root ? top : copies.at(index_of(from.parent))),
          .rule = is_root ? ScaleRule::classic : from.rule,
          .rest = from.rest,
          .properties = {{std::string(detail::copy_of_property), from.name}}};
      nodes.push_back(std::move(made));
      for (const auto& [clip, index] : tracks_[original]) {
        Track track = document_.clips[clip].tracks[index];
        budget_.spend(16 + track.values.size(), *models_[owner]);
        track.joint = copy;
        document_.clips[clip].tracks.push_back(std::move(track));
      }
    }
    return copies;
  }

  std::span<const Object* const> models_;
  Document& document_;
  Warnings& warnings_;
  Budget budget_;
  std::vector<WorldStated> rests_;
  /// For each of the file's own nodes, the clip and the place in it of each of its tracks.
  std::vector<std::vector<std::pair<std::size_t, std::size_t>>> tracks_;
  std::set<std::uint32_t> reparented_;
};

}  // namespace

void place_skinned_meshes(const Scene& scene, std::span<const SkinnedNode> skinned,
                          Document& document, Warnings& warnings) {
  const bool is_mayas = scene.is_from_maya();
  if (skinned.empty() || !(is_mayas || scene.is_from_blender())) return;
  MeshPlacer placer(scene, document, warnings);
  for (const SkinnedNode& mesh : skinned)
    is_mayas ? placer.place_as_in_maya(mesh) : placer.place_as_in_blender(mesh);
  placer.drop_stale_tracks();
}

}  // namespace rigor::fbx
