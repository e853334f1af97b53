#pragma once

#include "rigor/runtime/retarget.hpp"

namespace rigor::detail {

using JointIndex = std::optional<std::uint32_t>;

/// Which of the source's joints each of the target's follows. The trees agree: the partner of a
/// joint's anchor is above the joint's own partner.
struct Pairing {
  std::vector<JointIndex> source_of;  ///< For each of the target's joints.
  std::vector<JointIndex> anchor_of;  ///< The same: the nearest above it that has a partner.
  std::vector<JointIndex> target_of;  ///< For each of the source's: the first that follows it.
  /// The same: why a clip that moves the joint does not fit the target. Empty if it does.
  std::vector<std::string> misfits;
};

[[nodiscard]] Result<Pairing> pair_joints(const Skeleton& source, const Skeleton& target,
                                          const RetargetOptions& options);

[[nodiscard]] inline JointIndex parent_of(const Skeleton& skeleton, std::uint32_t joint) {
  const std::int32_t parent = skeleton.joints()[joint].parent;
  return parent == no_parent ? JointIndex() : static_cast<std::uint32_t>(parent);
}

/// "joint 'NAME'", as an error's place.
[[nodiscard]] std::string joint_place(const Skeleton& skeleton, std::uint32_t joint);

}  // namespace rigor::detail
