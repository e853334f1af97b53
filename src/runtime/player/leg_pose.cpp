/// A plain leg is walked once, in floats, and then solved from what that found. Any other goes
/// through `world_state` and `reach`, which hold under every scale and take five times as long.
#include "player/leg_pose.hpp"

#include <hwy/base.h>

#include "ik/turns.hpp"
#include "rigor/runtime/hierarchy.hpp"
#include "rigor/runtime/ik.hpp"

namespace rigor::detail {
namespace {

/// The turn about the knee's hinge that makes the leg as long as `way`. Both bones are given in the
/// knee's own space. It is not of unit length.
Quatf knee_turn(const Vec3f& thigh, const Vec3f& shin, const Vec3f& hinge, const Vec3f& way) {
  // Only the bones' parts across the hinge turn. These are the cosine and the sine of the angle
  // between those parts, now and as it must become, each times the product of their lengths.
  const float along = dot(thigh, hinge) * dot(shin, hinge);
  const float cosine = dot(thigh, shin) - along;
  const float sine = dot(cross(thigh, shin), hinge);
  const float square = cosine * cosine + sine * sine;
  const float lengths = std::sqrt(square);
  const float new_cosine = std::clamp(
      (dot(way, way) - dot(thigh, thigh) - dot(shin, shin)) / 2 - along, -lengths, lengths);
  const float new_sine = std::sqrt(std::max(square - new_cosine * new_cosine, 0.0F));
  return quat(hinge * (new_sine * cosine - new_cosine * sine),
              square + new_cosine * cosine + new_sine * sine);
}

HWY_NOINLINE LegPose scaled_leg_pose(const Skeleton& skeleton, const Leg& leg, const Pose& pose,
                                     Workspace& workspace) {
  const auto state_of = [&](std::uint32_t joint) {
    return world_state(skeleton, pose, joint, workspace);
  };
  const WorldStatef ankle = state_of(leg.ankle);
  return {state_of(leg.hip).origin, state_of(leg.knee).origin, ankle.origin,
          state_of(leg.toe).origin, world_rotation(ankle)};
}

HWY_NOINLINE void place_scaled_foot(const Skeleton& skeleton, const LegData& leg,
                                    const Vec3f& target, const Quatf& rotation, Pose& pose,
                                    Workspace& workspace) {
  if (!is_finite(target) || !is_finite(rotation)) return;
  reach(skeleton, {leg.joints.hip, leg.joints.knee, leg.joints.ankle, leg.hinge},
        {.target = target, .rotation = rotation}, pose, workspace);
}

}  // namespace

HWY_FLATTEN LegPose plain_leg_pose(const LegData& leg, const Pose& pose) {
  const std::uint32_t* next = leg.path.data();
  Quatf above;
  VQf world;
  float scale = 1;
  float scale_above = 1;
  const auto descend_to = [&](std::uint32_t joint) {
    do {
      const VQVf local = local_of<float>(pose, *next);
      above = world.rotation;
      scale_above = scale;
      world = mul(VQf{local.rotation, local.translation * scale}, world);
      scale *= local.scale.x;
    } while (*next++ != joint);
    return world.translation;
  };
  LegPose result;
  result.hip = descend_to(leg.joints.hip);
  result.above_hip = above;
  result.thigh = world.rotation;
  result.knee = descend_to(leg.joints.knee);
  result.shin = world.rotation;
  if (leg.end == LegEnd::shin) {
    result.toe = result.ankle = transform_point(leg.tip * scale, world);
    return result;
  }
  if (leg.end == LegEnd::loose) {
    world = {};
    scale = 1;
  }
  result.ankle = descend_to(leg.joints.ankle);
  result.scale_above_ankle = scale_above;
  result.above_ankle = above;
  result.foot = world.rotation;
  result.toe = leg.joints.toe == leg.joints.ankle ? result.ankle : descend_to(leg.joints.toe);
  return result;
}

LegPose leg_pose(const Skeleton& skeleton, const LegData& leg, const Pose& pose,
                 Workspace& workspace) {
  return leg.is_plain ? plain_leg_pose(leg, pose)
                      : scaled_leg_pose(skeleton, leg.joints, pose, workspace);
}

void place_foot(const Skeleton& skeleton, const LegData& leg, const LegPose& now,
                const Vec3f& target, const Quatf& rotation, Pose& pose, Workspace& workspace) {
  if (!leg.is_plain) return place_scaled_foot(skeleton, leg, target, rotation, pose, workspace);
  const auto [hip, knee, ankle, toe] = leg.joints;
  const Quatf into_knee = inverse(now.shin);
  const Vec3f thigh = now.knee - now.hip;
  const Vec3f shin = transform_vector(now.ankle - now.knee, into_knee);
  const Vec3f way = target - now.hip;
  const Quatf bend = normalize(knee_turn(transform_vector(thigh, into_knee), shin, leg.hinge, way));
  const Quatf bent_shin = mul(bend, now.shin);
  const Quatf swung = swing(thigh + transform_vector(shin, bent_shin), way, Vec3f{1, 0, 0});

  set_rotation(pose, hip, mul(mul(now.thigh, swung), inverse(now.above_hip)));
  set_rotation(pose, knee, mul(bend, local_of<float>(pose, knee).rotation));
  if (leg.end == LegEnd::ankle) {
    const Quatf above_ankle = mul(mul(now.above_ankle, into_knee), mul(bent_shin, swung));
    set_rotation(pose, ankle, mul(rotation, inverse(above_ankle)));
  } else if (leg.end == LegEnd::loose && now.scale_above_ankle != 0) {
    const Quatf into_parent = inverse(now.above_ankle);
    set_rotation(pose, ankle, mul(rotation, into_parent));
    shift_joint(pose, ankle,
                transform_vector(target - now.ankle, into_parent) / now.scale_above_ankle);
  }
}

}  // namespace rigor::detail
