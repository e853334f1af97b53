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
    if (!unbind || (is_where_it_was_bound(mesh) && std::ranges::none_of(path, is_moved))) return;

    doc::Skin skin = document_.skins[mesh.skin];
    const std::span<std::uint32_t> joints = bones_of(mesh, skin);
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
    for (const auto& [original, copy] : copies) {
      document_.nodes[copy].properties = {
          {std::string(detail::copy_of_property), document_.nodes[original].name}};
    }
    give_skin(mesh, std::move(skin));
    warnings_.warn(WarningKind::skin, models_[mesh.node]->place(),
                   "it was moved after it was bound, so it follows a copy of its joints");
  }

  /// `has_bound_twin` says that an instance of its geometry is where that was bound.
  void place_as_in_blender(const SkinnedNode& mesh, bool has_bound_twin) {
    auto above = static_cast<std::int32_t>(document_.skins[mesh.skin].joints[0]);
    while (above != no_parent && models_[index_of(above)]->subtype() == "LimbNode")
      above = document_.nodes[index_of(above)].parent;
    if (above == no_parent) return;
    const std::uint32_t armature = index_of(above);
    const std::set<std::uint32_t> carriers = with_ancestors({armature});
    if (carriers.contains(mesh.node)) return;
    const auto is_moved = [&](std::uint32_t node) { return moves(node, mesh.size); };

    // Below any parent that it keeps, the exporter gives a skinned mesh a wrong transform.
    if (const std::int32_t parent = document_.nodes[mesh.node].parent; parent != no_parent) {
      const auto moves_it_alone = [&](std::uint32_t node) {
        return !carriers.contains(node) && is_moved(node);
      };
      if (std::ranges::any_of(with_ancestors({index_of(parent)}), moves_it_alone)) {
        warnings_.lose(WarningKind::motion, models_[mesh.node]->place(),
                       "the keys of its parent do not move a skinned mesh; make the mesh a child "
                       "of its armature, and key that");
      }
      return;
    }
    if (mesh.is_own_joint && !is_moved(mesh.node) && std::ranges::any_of(carriers, is_moved))
      hang_from(armature, mesh.node);

    const std::optional<Affined> unbind =
        mesh.bound_at ? try_inverse(*mesh.bound_at) : std::nullopt;
    if (!unbind || !has_bound_twin || is_where_it_was_bound(mesh)) return;
    doc::Skin skin = document_.skins[mesh.skin];
    for (Affinef& bind : std::span(skin.inverse_binds).first(bones_of(mesh, skin).size()))
      bind = cast<float>(mul(mul(rest_world(mesh.node), *unbind), cast<double>(bind)));
    give_skin(mesh, std::move(skin));
  }

  [[nodiscard]] bool is_where_it_was_bound(const SkinnedNode& mesh) const {
    return mesh.bound_at && is_same_place(*mesh.bound_at, rest_world(mesh.node), mesh.size);
  }

  /// The tracks of a mesh that got a parent only held it in its old place.
  void drop_stale_tracks() {
    for (doc::Clip& clip : document_.clips)
      std::erase_if(clip.tracks, [&](const Track& one) { return reparented_.contains(one.joint); });
  }

 private:
  static std::uint32_t index_of(std::int32_t parent) { return static_cast<std::uint32_t>(parent); }

  [[nodiscard]] Affined rest_world(std::uint32_t node) const { return to_affine(rests_[node]); }

  /// The joints of a copy of the mesh's skin, but for its own node.
  static std::span<std::uint32_t> bones_of(const SkinnedNode& mesh, doc::Skin& skin) {
    return std::span(skin.joints).first(skin.joints.size() - (mesh.is_own_joint ? 1 : 0));
  }

  void give_skin(const SkinnedNode& mesh, doc::Skin skin) {
    budget_.spend(4 * skin.joints.size(), *models_[mesh.node]);
    const auto index = static_cast<std::uint32_t>(document_.skins.size());
    if (doc::Index& used = document_.nodes[mesh.node].skin) used = index;
    document_.skins.push_back(std::move(skin));
  }

  void hang_from(std::uint32_t parent, std::uint32_t root) {
    doc::Node& node = document_.nodes[root];
    const std::optional<Affined> to_parent = try_inverse(rest_world(parent));
    if (!to_parent) return;
    node.parent = static_cast<std::int32_t>(parent);
    set_local(node, mul(rest_world(root), *to_parent));
    reparented_.insert(root);
  }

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
          .rest = from.rest};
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
  std::set<const Object*> in_place;
  for (const SkinnedNode& mesh : skinned) {
    if (placer.is_where_it_was_bound(mesh)) in_place.insert(mesh.geometry);
  }
  for (const SkinnedNode& mesh : skinned) {
    is_mayas ? placer.place_as_in_maya(mesh)
             : placer.place_as_in_blender(mesh, in_place.contains(mesh.geometry));
  }
  placer.drop_stale_tracks();
}

}  // namespace rigor::fbx
