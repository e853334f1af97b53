#pragma once

#include "retarget/bodies.hpp"

namespace rigor::detail {

struct BoneAxes {
  /// For each of the target's joints with a partner: its world rotation is this, then its
  /// partner's.
  std::vector<Quatd> offsets;
  bool rest_poses_agree = false;  ///< Whether the bones of both point the same ways at rest.
};

/// Two rest poses differ because the bones have other axes, because the bodies stand in other
/// poses, or both. Only the first must be undone, so this tells them apart.
[[nodiscard]] BoneAxes find_bone_axes(const Bodies& bodies, const RetargetOptions& options);

}  // namespace rigor::detail
