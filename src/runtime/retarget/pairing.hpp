#pragma once

#include "rigor/runtime/retarget.hpp"

namespace rigor::detail {

using JointIndex = std::optional<std::uint32_t>;

/// Which of the source's joints each of the target's follows.
struct JointPairing {
  std::vector<JointIndex> source_of;  ///< For each of the target's joints.
  std::vector<JointIndex> anchor_of;  ///< The same: the nearest above it that has a partner.
  std::vector<JointIndex> target_of;  ///< For each of the source's: the first that follows it.
  /// The same: why a clip that moves the joint does not fit the target. Empty if it does.
  std::vector<std::string> misfits;

  /// The partner of the joint's anchor, or `no_parent`.
  [[nodiscard]] std::int32_t partner_above(std::uint32_t joint) const;
  /// Whether the joint has a partner, and that is not below its anchor's partner.
  [[nodiscard]] bool is_on_another_branch(std::uint32_t joint, const Skeleton& source) const;
};

[[nodiscard]] Result<JointPairing> pair_joints(const Skeleton& source, const Skeleton& target,
                                               const RetargetOptions& options);

[[nodiscard]] inline JointIndex parent_of(const Skeleton& skeleton, std::uint32_t joint) {
  const std::int32_t parent = skeleton.joints()[joint].parent;
  return parent == no_parent ? JointIndex() : static_cast<std::uint32_t>(parent);
}

/// "joint 'NAME'", as an error's place.
[[nodiscard]] std::string joint_place(const Skeleton& skeleton, std::uint32_t joint);

}  // namespace rigor::detail
