/// A document has no scenes of its own. They are its glTF source's.
#pragma once

#include "gltf/json.hpp"
#include "rigor/document/document.hpp"

namespace rigor::gltf {

struct Scenes {
  /// Of a whole file, whose lists of nodes are in range.
  explicit Scenes(const Field& root);

  std::vector<std::vector<std::uint32_t>> roots;  ///< For each scene.
  std::size_t shown = 0;                          ///< The one that the file opens with.
};

/// Leaves each rig in one scene, the shown one if it is there, and brings the joints of that
/// scene's skins into it. three.js copies a tree that an earlier scene has, which parts its meshes
/// from their joints, and it never moves a joint outside the scene. Returns the roots that it
/// moved.
std::vector<std::uint32_t> keep_rigs_whole(Scenes& scenes, const Document& document);

}  // namespace rigor::gltf
