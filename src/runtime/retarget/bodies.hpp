#pragma once

#include "retarget/pairing.hpp"
#include "rigor/runtime/hierarchy.hpp"

namespace rigor::detail {

/// A skeleton in one pose, in world space. A joint of nothing stands for the world itself.
class PosedSkeleton {
 public:
  PosedSkeleton(const Skeleton& skeleton, const Pose& pose)
      : matrices_(skeleton.size()), rotations_(skeleton.size()) {
    RIGOR_REQUIRE(pose.size() == skeleton.size());
    Workspace workspace(skeleton);
    local_to_world(skeleton, pose, matrices_, workspace);
    for (const std::uint32_t joint : skeleton.depth_first()) {
      rotations_[joint] = normalize(
          mul(cast<double>(pose.get(joint).rotation), rotation(parent_of(skeleton, joint))));
    }
  }

  [[nodiscard]] Affined matrix(JointIndex joint) const {
    return joint ? cast<double>(matrices_[*joint]) : Affined{};
  }
  [[nodiscard]] Vec3d position(JointIndex joint) const { return matrix(joint).origin; }
  /// The product of the rotations from the root down, without any scale.
  [[nodiscard]] Quatd rotation(JointIndex joint) const {
    return joint ? rotations_[*joint] : Quatd{};
  }
  [[nodiscard]] Vec3d bone(JointIndex from, JointIndex to) const {
    return position(to) - position(from);
  }

 private:
  std::vector<Affinef> matrices_;
  std::vector<Quatd> rotations_;
};

/// What the steps of building a retargeter share: both skeletons at rest, and how they pair.
struct Bodies {
  const Skeleton& source;
  const Skeleton& target;
  const JointPairing& pairing;
  PosedSkeleton source_rest{source, source.rest_pose()};
  PosedSkeleton target_rest{target, target.rest_pose()};
  JointIndex hips{};  ///< The target's. Something that is no creature may have none.
  /// For each of the target's joints, whether it has a partner and is below the hips. Without hips,
  /// whether it has a partner and an anchor.
  std::vector<bool> is_in_body{};
};

}  // namespace rigor::detail
