/// Aiming. A line stays a line under any scale, so each joint turns the line of sight rigidly in
/// its own pivot space.
#include <hwy/base.h>

#include <algorithm>

#include "flush_subnormals.hpp"
#include "ik/pivot.hpp"
#include "ik/turns.hpp"
#include "rigor/runtime/ik.hpp"

namespace rigor {
namespace {

/// A line of sight in some space.
struct Ray {
  Vec3d origin;
  Vec3d forward;  ///< Of unit length, or zero.
  Vec3d up;
};

template <class Space>
Ray ray_of(const Sight& sight, const Space& space) {
  return {transform_point(cast<double>(sight.origin), space),
          normalize(transform_vector(cast<double>(sight.forward), space)),
          transform_vector(cast<double>(sight.up), space)};
}

/// The furthest point of the ray that is `distance` from the origin, or else the one nearest to
/// that.
Vec3d point_at_distance(const Ray& ray, double distance) {
  const double nearest = -dot(ray.origin, ray.forward);
  const double square = nearest * nearest - dot(ray.origin, ray.origin) + distance * distance;
  return ray.origin + ray.forward * std::max(nearest + std::sqrt(std::max(square, 0.0)), 0.0);
}

/// The share of a turn from 0 to 1.
Quatd share_of(const Quatd& turn, double share) {
  return share == 1 ? turn
                    : normalize(cast<double>(
                          slerp(Quatf{}, cast<float>(turn), static_cast<float>(share))));
}

/// The share of the turn from one direction to another that goes up or down and then round the unit
/// vector `vertical`, as a turret does. `fallback` is as for `swing`.
Quatd upright_turn(const Vec3d& from, const Vec3d& to, const Vec3d& vertical, const Vec3d& fallback,
                   double share) {
  // A direction near the vertical has no heading to speak of, so there the shortest way takes over.
  constexpr double sure_heading = 0.1;  // The square of a sine.
  const Vec3d level_from = detail::across(from, vertical);
  const Vec3d level_to = detail::across(to, vertical);
  const double levelness = std::min(dot(level_from, level_from) * dot(to, to),
                                    dot(level_to, level_to) * dot(from, from));
  const Quatd heading =
      levelness > 0 && vertical != Vec3d{}
          ? share_of(detail::swing(level_from, level_to, vertical),
                     std::min(levelness / (sure_heading * dot(from, from) * dot(to, to)), 1.0))
          : Quatd{};
  const Quatd tilt = detail::swing(from, transform_vector(to, inverse(heading)), fallback);
  return mul(share_of(tilt, share), share_of(heading, share));
}

/// No more than `limit` radians of `turn`.
Quatd limit_turn(const Quatd& turn, double limit) {
  if (limit >= std::numbers::pi || std::abs(turn.w) >= std::cos(limit / 2)) return turn;
  return from_axis_angle(detail::vector_part(same_hemisphere(turn, Quatd{})), limit);
}

/// `before` is room for the rotations that the chain had.
template <class State>
HWY_FLATTEN IkFit aim_as(const detail::PoseWalk& walk, const Sight& sight,
                         std::span<const AimJoint> chain, const AimGoal& goal, Pose& pose,
                         Pose& before) {
  const detail::SkeletonData& data = walk.skeleton;
  const auto carrier = static_cast<std::int32_t>(sight.joint);
  const auto is_first_turn = [&](std::size_t i) {
    return std::ranges::count(chain.first(i), chain[i].joint, &AimJoint::joint) == 0;
  };

  // All the joints lie on one path, and nothing above the highest of them moves.
  std::uint32_t highest = sight.joint;
  for (const AimJoint& link : chain) {
    if (data.is_in_subtree(highest, link.joint)) highest = link.joint;
  }
  const std::int32_t base = data.joints[highest].parent;
  const auto base_state = walk.state_of<State>(base);

  // The weight applies to each joint's whole turn. Until the end they turn fully, for the later
  // ones to see.
  for (std::size_t i = 0; i < chain.size(); ++i) {
    const auto [joint, share, limit] = chain[i];
    if (goal.weight < 1 && is_first_turn(i)) before.set(joint, pose.get(joint));

    const auto [unturned, to_outside] =
        detail::pivot_of(walk, joint, walk.descend(base, base_state, data.joints[joint].parent));
    const Quatd rotation = detail::local_of<double>(pose, joint).rotation;
    const auto seen_from =
        detail::space_of(walk.descend(static_cast<std::int32_t>(joint), unturned, carrier));
    const Ray ray = ray_of(sight, mul(seen_from, detail::turned(rotation, decltype(seen_from){})));
    const Vec3d target = detail::point_into(goal.target, to_outside);

    const Vec3d from = point_at_distance(ray, length(target));
    const Vec3d up =
        normalize(detail::vector_into(cast<double>(goal.up.value_or(goal.vertical)), to_outside));
    const bool rolls = goal.up && i + 1 == chain.size();
    Quatd turn = upright_turn(from, target, up, ray.up, rolls ? 1 : share);
    if (rolls) {
      turn = share_of(
          mul(turn, detail::roll(transform_vector(ray.up, turn), up, normalize(target))), share);
    }
    detail::turn_joint(pose, joint, mul(rotation, limit_turn(turn, limit)), 1);
  }

  for (std::size_t i = 0; i < chain.size() && goal.weight < 1; ++i) {
    if (!is_first_turn(i)) continue;
    const std::uint32_t joint = chain[i].joint;
    const Quatd turned = detail::local_of<double>(pose, joint).rotation;
    pose.set(joint, before.get(joint));
    detail::turn_joint(pose, joint, turned, goal.weight);
  }

  const Ray ray = ray_of(sight, detail::space_of(walk.descend(base, base_state, carrier)));
  const Vec3d to_target = cast<double>(goal.target) - ray.origin;
  return {static_cast<float>(
      length(to_target - ray.forward * std::max(dot(to_target, ray.forward), 0.0)))};
}

}  // namespace

IkFit aim(const Skeleton& skeleton, const Sight& sight, std::span<const AimJoint> chain,
          const AimGoal& goal, Pose& pose, Workspace& workspace) {
  const detail::SkeletonData& data = detail::Access::data(skeleton);
  RIGOR_REQUIRE(pose.size() == skeleton.size() && sight.joint < pose.size());
  RIGOR_REQUIRE(is_finite(goal.target) && detail::is_share(goal.weight));
  RIGOR_REQUIRE(is_finite(goal.up.value_or(Vec3f{})) && is_finite(sight.up));
  RIGOR_REQUIRE(is_finite(sight.forward) && is_finite(sight.origin) && is_finite(goal.vertical));
  for (const auto& [joint, share, limit] : chain) {
    RIGOR_REQUIRE(joint < pose.size() && data.is_in_subtree(sight.joint, joint) &&
                  "a joint that aims carries the sight, or is above the one that does");
    RIGOR_REQUIRE(detail::is_share(share) && limit >= 0);
  }
  detail::WorkspaceData& scratch = detail::scratch_for(skeleton, workspace);
  const detail::FlushSubnormals flush;
  const detail::PoseWalk walk{data, pose, scratch.path};
  return walk.is_plain(static_cast<std::int32_t>(sight.joint))
             ? aim_as<VQSd>(walk, sight, chain, goal, pose, scratch.layer)
             : aim_as<WorldStated>(walk, sight, chain, goal, pose, scratch.layer);
}

IkFit aim(const Skeleton& skeleton, const Sight& sight, const AimGoal& goal, Pose& pose,
          Workspace& workspace) {
  const AimJoint alone{sight.joint};
  return aim(skeleton, sight, {&alone, 1}, goal, pose, workspace);
}

}  // namespace rigor
