/// How the axes of each joint of the model lie in those of its source.
#pragma once

#include "retarget/pairing.hpp"

namespace rigor::edit::retargeting {

/// The two skeletons in what counts as one pose: when the source's joints have these rotations in
/// the world, the model's have those.
struct MatchedPoses {
  Stance model;
  Stance source;

  /// The constant turn from the space of a node of the model to that of a node of the source.
  [[nodiscard]] Quatd turn(std::uint32_t node, std::uint32_t source_node) const {
    return normalize(mul(model[node].rotation, inverse(source[source_node].rotation)));
  }
};

/// Bind matrices tell where both files have them. Otherwise the bones tell: they lie along the same
/// axes in both, or the files share a pose, or both bodies can be put in a T pose.
[[nodiscard]] MatchedPoses match_poses(const Pairing& pairing);

/// The turn that takes the source's world to the model's: a BVH file may have Z up, and a humanoid
/// may face another way.
[[nodiscard]] Quatd find_world_turn(const Pairing& pairing);

}  // namespace rigor::edit::retargeting
