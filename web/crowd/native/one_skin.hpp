/// One skin that serves all of a rig's meshes, so that a character has one palette.
#pragma once

#include "rigor/runtime/rig.hpp"

namespace rigor::web {

/// It has the entries of the rig's skins that move a vertex, each once, and one for each joint that
/// carries a rigid mesh.
struct OneSkin {
  Skin skin;
  /// For each mesh, where the entries of its own skin went. A rigid mesh has one.
  std::vector<std::vector<std::uint32_t>> entries;
};

Result<OneSkin> merge_skins(const Rig& rig);

}  // namespace rigor::web
