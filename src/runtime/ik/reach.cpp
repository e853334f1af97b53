/// Two-bone IK. In the root's pivot space the root can only swing the limb, so the middle joint
/// must give it the right length, and the root then points it.
#include <hwy/base.h>

#include <algorithm>

#include "flush_subnormals.hpp"
#include "ik/bend.hpp"
#include "ik/pivot.hpp"
#include "ik/turns.hpp"
#include "rigor/runtime/ik.hpp"

namespace rigor {
namespace {

using detail::across;
using detail::origin_of;
using detail::Pivot;
using detail::soften;

/// A limb that is bent by less than this sine has no side of its own.
constexpr double least_bend = 1e-4;

/// A limb with a hinge is trusted to be on its right side from about this sine on.
constexpr double sure_bend = 0.1;

/// The unit vector, square to `straight`, towards which the lower bone leans as the limb bends.
/// `hinged` is the way that a hinge says, or zero. Failing all else it is the first of `others()`
/// that leans at all.
template <class Others>
Vec3d bending_side(const Vec3d& straight, const Vec3d& direction, const Vec3d& hinged,
                   Others others) {
  const Vec3d own = across(direction, straight);
  if (length(hinged) > least_bend) {
    const Vec3d right = normalize(hinged);
    return normalize(own + right * std::max(sure_bend - dot(own, right), 0.0));
  }
  if (length(own) > least_bend) return normalize(own);
  for (const Vec3d& other : others()) {
    const Vec3d side = across(other, straight);
    if (length(side) > least_bend * length(other)) return normalize(side);
  }
  return detail::perpendicular(straight);
}

template <class State>
HWY_FLATTEN IkFit reach_as(const detail::PoseWalk& walk, const TwoBone& limb, const ReachGoal& goal,
                           Pose& pose) {
  const detail::SkeletonData& data = walk.skeleton;
  // Each of the three pivots, in the space of the one before it while that one is unturned.
  const auto pivot_under = [&](const Pivot<State>& above, std::uint32_t top, std::uint32_t joint) {
    return detail::pivot_of(
        walk, joint,
        walk.descend(static_cast<std::int32_t>(top), above.unturned, data.joints[joint].parent));
  };
  const Pivot<State> root =
      detail::pivot_of(walk, limb.root, walk.state_of<State>(data.joints[limb.root].parent));
  const Pivot<State> middle = pivot_under(root, limb.root, limb.middle);
  const Pivot<State> end = pivot_under(middle, limb.middle, limb.end);
  const Quatd root_rotation = detail::local_of<double>(pose, limb.root).rotation;
  const Quatd middle_rotation = detail::local_of<double>(pose, limb.middle).rotation;
  const Vec3d target = detail::point_into(goal.target, root.to_outside);
  const Vec3d pole = goal.pole ? detail::point_into(*goal.pole, root.to_outside) : Vec3d{};

  // Bend the middle joint until the limb is as long as the target is far.
  const Vec3d upper = origin_of(middle.to_outside);
  const Mat3d middle_frame = axes(to_affine(middle.to_outside));
  const Vec3d lower = origin_of(end.to_outside);
  const Vec3d direction =
      lower == Vec3d{} ? Vec3d{1, 0, 0} : normalize(transform_vector(lower, middle_rotation));
  const detail::Elbow elbow(upper, scale_rows(detail::splat(length(lower)), middle_frame),
                            direction);
  const Vec3d hinge = transform_vector(normalize(cast<double>(limb.hinge)), middle_rotation);
  const Vec3d side = bending_side(elbow.straight(), direction, cross(hinge, elbow.straight()), [&] {
    // Away from the pole, which spares the root a twist; or as the limb is bent at rest.
    const Vec3d away = -transform_vector(across(pole, normalize(target)), inverse(root_rotation));
    return std::array{detail::vector_into(away, middle.to_outside),
                      transform_vector(lower, cast<double>(data.rest.get(limb.middle).rotation))};
  });
  const Vec3d bend_axis = cross(elbow.straight(), side);
  const Vec3d bent = lower == Vec3d{} ? direction
                                      : elbow.direction_for(
                                            soften(length(target), length(elbow.end_for(direction)),
                                                   elbow.longest(), goal.softness),
                                            side);

  // Swing the root onto the target, and roll it until the middle joint faces the pole.
  const Vec3d limb_axis = transform_vector(elbow.end_for(bent), root_rotation);
  const Vec3d inwards =
      transform_vector(transform_vector(cross(bend_axis, bent), middle_frame), root_rotation);
  const bool is_folded_flat = length(limb_axis) <= 1e-7 * length(upper);
  Quatd turn =
      is_folded_flat ? Quatd{} : detail::swing(limb_axis, target, cross(limb_axis, inwards));
  if (goal.pole && !is_folded_flat) {
    const Vec3d axis = normalize(transform_vector(limb_axis, turn));
    const Vec3d knee = across(upper, normalize(elbow.end_for(bent)));
    // A limb that is straight or folded has its middle on the axis. As it starts to bend, the
    // middle moves against the lower bone, unless that has folded back past the root.
    const Vec3d facing =
        length(knee) > least_bend * length(upper)
            ? knee
            : transform_vector(side, middle_frame) * -detail::sign(dot(upper, elbow.end_for(bent)));
    turn = mul(turn, detail::roll(transform_vector(facing, mul(root_rotation, turn)), pole, axis));
  }

  const Quatd bend = detail::swing(direction, bent, bend_axis);
  const Quatd middle_turn =
      detail::turn_joint(pose, limb.middle, mul(middle_rotation, bend), goal.weight);
  const Quatd root_turn =
      detail::turn_joint(pose, limb.root, mul(root_rotation, turn), goal.weight);
  const auto middle_to_world = mul(detail::turned(middle_turn, middle.to_outside),
                                   detail::turned(root_turn, root.to_outside));
  if (goal.rotation) {
    const Quatd above = detail::rotation_of(mul(end.to_outside, middle_to_world));
    const Quatd own_shear = detail::rotation_in_shear(end.unturned);
    const Quatd wanted = mul(mul(inverse(own_shear), cast<double>(*goal.rotation)), inverse(above));
    detail::turn_joint(pose, limb.end, wanted, goal.weight);
  }
  return {static_cast<float>(
      length(transform_point(lower, middle_to_world) - cast<double>(goal.target)))};
}

}  // namespace

IkFit reach(const Skeleton& skeleton, const TwoBone& limb, const ReachGoal& goal, Pose& pose,
            Workspace& workspace) {
  const detail::SkeletonData& data = detail::Access::data(skeleton);
  RIGOR_REQUIRE(pose.size() == skeleton.size() &&
                std::max({limb.root, limb.middle, limb.end}) < pose.size());
  RIGOR_REQUIRE(limb.middle != limb.root && data.is_in_subtree(limb.middle, limb.root) &&
                limb.end != limb.middle && data.is_in_subtree(limb.end, limb.middle) &&
                "each joint of a limb is below the one before");
  RIGOR_REQUIRE(is_finite(goal.target) && detail::is_share(goal.weight) &&
                detail::is_share(goal.softness));
  RIGOR_REQUIRE(is_finite(goal.pole.value_or(Vec3f{})) && is_finite(limb.hinge));
  RIGOR_REQUIRE(is_finite(goal.rotation.value_or(Quatf{})));
  detail::WorkspaceData& scratch = detail::scratch_for(skeleton, workspace);
  const detail::FlushSubnormals flush;

  const detail::PoseWalk walk{data, pose, scratch.path};
  return !walk.plain_path(limb.end).empty() ? reach_as<VQSd>(walk, limb, goal, pose)
                                            : reach_as<WorldStated>(walk, limb, goal, pose);
}

}  // namespace rigor
