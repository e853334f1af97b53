/// Finds the branches of a skeleton that may stand still on their parents.
#pragma once

#include "rigor/runtime/lod.hpp"

namespace rigor::detail {

/// What becomes of one joint in a level of detail.
struct JointFate {
  /// The nearest joint that is left, at it or above. None if nothing follows it.
  std::optional<std::uint32_t> anchor{};
  Affined offset{};  ///< Its world matrix is `mul(offset, the anchor's)`.
  Vec3d radii{};     ///< Of its points that count, in its own space.
};

struct StillBranches {
  std::vector<JointFate> fates;
  double error = 0;  ///< What standing still costs.
};

/// Only the points of `skinned` joints count. None is moved further than `allowed`.
[[nodiscard]] StillBranches find_still_branches(const Skeleton& skeleton,
                                                const std::vector<bool>& skinned,
                                                std::span<const Clip> clips,
                                                const LodOptions& options, double allowed);

}  // namespace rigor::detail
