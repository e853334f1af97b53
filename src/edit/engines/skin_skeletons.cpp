#include <algorithm>

#include "engines/partial_clips.hpp"
#include "rigor/edit/engines.hpp"
#include "support/meshes.hpp"
#include "support/motion.hpp"

namespace rigor::edit {
namespace {

/// The nodes of a tree that are bones. A root that only holds the rest at the origin, as an
/// armature does, is left out, and so are cameras and lights.
std::vector<std::uint32_t> bones_under(std::uint32_t root, const Document& document,
                                       const Hierarchy& hierarchy, const std::vector<bool>& moves) {
  std::span<const std::uint32_t> tree = hierarchy.subtree(root);
  const bool any_moves = std::ranges::any_of(tree, [&](std::uint32_t node) { return moves[node]; });
  const bool has_one_child =
      tree.size() > 2 && hierarchy.subtree(tree[1]).size() + 1 == tree.size();
  if (any_moves && has_one_child && !moves[root] &&
      document.nodes[root].rest.translation == Vec3d{})
    tree = tree.subspan(1);
  std::vector<std::uint32_t> bones(tree.begin(), tree.end());
  std::erase_if(bones, [&](std::uint32_t node) {
    return (document.nodes[node].camera || document.nodes[node].light) &&
           !hierarchy.has_children(node);
  });
  return bones;
}

void key_rotations(doc::Clip& clip, std::span<const doc::Node> nodes, std::vector<bool> needs_key) {
  for (const Track& track : clip.tracks) {
    if (track.part == Part::rotation) needs_key[track.joint] = false;
  }
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    if (needs_key[node] && nodes[node].shear == Mat3f{})
      clip.tracks.push_back(constant_track(node, Part::rotation, rest_of(nodes[node]), clip.start));
  }
}

}  // namespace

Result<Edited<NodesCost>> skin_skeletons(Document document) {
  if (const std::optional<Error> error = validate(document)) return *error;
  const std::span<const doc::Node> nodes = document.nodes;
  NodesCost cost;
  if (!document.skins.empty() || has_meshes(document))
    return Edited<NodesCost>{std::move(document), cost};

  const Hierarchy hierarchy(nodes);
  const std::vector<WorldStated> rests = rest_states(nodes);
  std::vector<bool> moves(nodes.size());
  for (const doc::Clip& clip : document.clips) {
    for (const Track& track : clip.tracks) {
      if (!stays_at(track, rest_of(nodes[track.joint]))) moves[track.joint] = true;
    }
  }
  for (std::uint32_t root = 0; root < nodes.size(); ++root) {
    if (nodes[root].parent != no_parent) continue;
    doc::Skin skin{.name = nodes[root].name,
                   .joints = bones_under(root, document, hierarchy, moves)};
    if (skin.joints.size() < 2 || skin.joints.size() > UINT16_MAX) continue;
    for (const std::uint32_t joint : skin.joints) {
      skin.inverse_binds.push_back(
          try_inverse(cast<float>(to_affine(rests[joint]))).value_or(Affinef{}));
      cost.nodes.push_back(joint);
    }
    document.skins.push_back(std::move(skin));
  }

  // The last node of a chain only marks where a bone ends.
  std::vector<bool> turns(nodes.size());
  for (const std::uint32_t joint : cost.nodes) turns[joint] = hierarchy.has_children(joint);
  const std::vector<bool> is_partial = find_partial_clips(document, hierarchy);
  for (std::size_t i = 0; i < document.clips.size(); ++i) {
    if (!is_partial[i]) key_rotations(document.clips[i], nodes, turns);
  }
  return Edited<NodesCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
