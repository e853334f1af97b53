/// Reads where a leg is, and puts its foot elsewhere.
#pragma once

#include "player/motion_set_data.hpp"

namespace rigor::detail {

/// A leg in the character's space.
struct LegPose {
  Vec3f hip;
  Vec3f knee;
  Vec3f ankle;
  Vec3f toe;
  Quatf foot;  ///< The ankle's rotation.

  // Only a plain leg has these.
  Quatf above_hip;
  Quatf thigh;
  Quatf shin;
  Quatf above_ankle;
  float scale_above_ankle = 1;
};

/// Adds to a joint's translation.
inline void shift_joint(Pose& pose, std::uint32_t joint, const Vec3f& shift) {
  float* const first = &Access::blocks(pose)[joint / block_size].values[joint % block_size];
  for (std::size_t axis = 0; axis < 3; ++axis) first[(4 + axis) * block_size] += shift[axis];
}

/// The leg as if it were plain.
[[nodiscard]] LegPose plain_leg_pose(const LegData& leg, const Pose& pose);

[[nodiscard]] LegPose leg_pose(const Skeleton& skeleton, const LegData& leg, const Pose& pose,
                               Workspace& workspace);

/// Bends the knee about its hinge and swings the hip, so that the ankle is at `target` or as near
/// as it can be, with that rotation. `now` is the leg's pose before.
void place_foot(const Skeleton& skeleton, const LegData& leg, const LegPose& now,
                const Vec3f& target, const Quatf& rotation, Pose& pose, Workspace& workspace);

}  // namespace rigor::detail
