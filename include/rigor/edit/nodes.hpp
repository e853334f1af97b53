/// Edits of the hierarchy that leave every vertex where it was.
#pragma once

#include "rigor/edit/edited.hpp"

namespace rigor::edit {

/// What was taken off one node and put into all that is below it.
struct AppliedTransform {
  std::string name{};  ///< Of the node.
  double scale = 1;    ///< The uniform scale that it had.
  bool turn = false;   ///< Whether a rotation was taken off too.
};

struct ApplyCost {
  std::vector<AppliedTransform> applied{};
};

/// Takes the uniform scale and the quarter turn off each armature, and puts them into the
/// translations, bind matrices, meshes and clips below it. An armature is a node above a skin's
/// joints that no clip moves. Any other root gives up only what a change of units or of the up axis
/// would leave. A tree that a glTF extension measures in stays as it is, with a warning.
Result<Edited<ApplyCost>> apply_root_transforms(Document document);

struct UnmirrorCost {
  std::vector<std::string> nodes{};  ///< Those whose meshes were mirrored.
};

/// Gives each unskinned mesh under a mirror a mirrored copy of its vertices, on a node whose
/// determinant is positive. It then faces outwards in an engine that ignores the determinant.
Result<Edited<UnmirrorCost>> unmirror_meshes(Document document);

/// The names of the nodes that were removed, or that lost a hidden mesh.
struct PruneCost {
  std::vector<std::string> cameras{};
  std::vector<std::string> control_nodes{};
  std::vector<std::string> hidden_meshes{};
  std::vector<std::uint32_t> kept{};  ///< The old index of each node that is left.
};

/// Removes an authoring program's default cameras, meshes that are never shown and, in a file with
/// a skin, the empty nodes that hang from no joint and no mesh. So sockets stay. A node whose name
/// fits one of `keep` stays too, and is shown; `*` stands for any text and `?` for any character.
/// A hidden joint that hides nothing is shown, so that what a game attaches to it can be seen.
Result<Edited<PruneCost>> prune_nodes(Document document, std::span<const std::string> keep = {});

}  // namespace rigor::edit
