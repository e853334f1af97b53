/// Aiming. Each joint of a chain turns the line of sight rigidly about itself. A line stays a line
/// under any scale, so that holds in the joint's pivot space; and for a plain joint, in the world.
#include <hwy/base.h>

#include <algorithm>

#include "flush_subnormals.hpp"
#include "ik/pivot.hpp"
#include "ik/turns.hpp"
#include "rigor/runtime/ik.hpp"

namespace rigor {
namespace {

/// A line of sight in some space.
template <class T>
struct Ray {
  Vec3<T> origin;
  Vec3<T> forward;  ///< Of unit length, or zero.
  Vec3<T> up;
};

Ray<double> ray_of(const Sight& sight, const Affined& space) {
  return {transform_point(cast<double>(sight.origin), space),
          normalize(transform_vector(cast<double>(sight.forward), space)),
          transform_vector(cast<double>(sight.up), space)};
}

template <class T>
IkFit fit_of(const Ray<T>& ray, const Vec3f& target) {
  const Vec3<T> way = cast<T>(target) - ray.origin;
  return {static_cast<float>(length(way - ray.forward * std::max(dot(way, ray.forward), T{0})))};
}

/// The furthest point of the ray that is as far from the origin as `target`, or else the one
/// nearest to that.
template <class T>
Vec3<T> point_as_far_as(const Ray<T>& ray, const Vec3<T>& target) {
  const T nearest = -dot(ray.origin, ray.forward);
  const T square = nearest * nearest - dot(ray.origin, ray.origin) + dot(target, target);
  return ray.origin + ray.forward * std::max(nearest + std::sqrt(std::max(square, T{0})), T{0});
}

/// The share of a turn from 0 to 1.
template <class T>
Quat<T> share_of(const Quat<T>& turn, T share) {
  return share == 1 ? turn : slerp(Quat<T>{}, turn, share);
}

/// The share of the turn from one direction to another that goes up or down and then round the unit
/// vector `vertical`, as a turret does. `fallback` is as for `swing`.
template <class T>
Quat<T> upright_turn(const Vec3<T>& from, const Vec3<T>& to, const Vec3<T>& vertical,
                     const Vec3<T>& fallback, T share) {
  // A direction near the vertical has no heading to speak of, so there the shortest way takes over.
  constexpr auto sure_heading = T(0.1);  // The square of a sine.
  const Vec3<T> level_from = detail::across(from, vertical);
  const Vec3<T> level_to = detail::across(to, vertical);
  const T from_square = dot(level_from, level_from);
  const T to_square = dot(level_to, level_to);
  const T sureness =
      vertical != Vec3<T>{} ? std::min(from_square, to_square) * (1 / sure_heading) : 0;
  Quat<T> heading = sureness > 0 ? detail::swing(level_from, level_to, vertical) : Quat<T>{};
  Vec3<T> tilted;  // `to`, with the heading taken back.
  if (sureness >= 1) {
    // This way the tilt need not wait for the heading.
    tilted = to - level_to + level_from * std::sqrt(to_square / from_square);
  } else {
    heading = share_of(heading, sureness);
    tilted = transform_vector(to, inverse(heading));
  }
  return mul(share_of(detail::swing(from, tilted, fallback), share), share_of(heading, share));
}

/// What one joint adds to the aim, about the origin of a space in which it turns rigidly. `up` is a
/// unit vector or zero. With `rolls`, the line's own up turns towards it too.
template <class T>
Quat<T> turn_towards(const Ray<T>& ray, const Vec3<T>& target, const Vec3<T>& up,
                     const AimJoint& link, bool rolls) {
  const Vec3<T> to = normalize(target);
  const T share = link.share;
  Quat<T> turn =
      upright_turn(normalize(point_as_far_as(ray, target)), to, up, ray.up, rolls ? 1 : share);
  if (rolls) {
    const Quatd roll = detail::roll(cast<double>(transform_vector(ray.up, turn)), cast<double>(up),
                                    cast<double>(to));
    turn = share_of(mul(turn, cast<T>(roll)), share);
  }
  const T limit = link.limit;
  if (link.limit >= std::numbers::pi_v<float> || std::abs(turn.w) >= std::cos(limit / 2))
    return turn;
  return from_axis_angle(detail::vector_part(same_hemisphere(turn, {})), limit);
}

/// A chain under any scale, in doubles. It walks down to each joint as its turn comes.
class ScaledChain {
 public:
  ScaledChain(const detail::PoseWalk& walk, const Sight& sight, std::span<const AimJoint> chain)
      : walk_(walk), sight_(sight), chain_(chain) {}

  void turn(std::size_t index, const Vec3f& target, const Vec3f& up, bool rolls, Pose& pose) {
    const std::uint32_t joint = chain_[index].joint;
    const auto [unturned, to_outside] = detail::pivot_of(
        walk_, joint, walk_.state_of<WorldStated>(walk_.skeleton.joints[joint].parent));
    const Quatd rotation = detail::local_of<double>(pose, joint).rotation;
    const Affined seen_from =
        to_affine(walk_.descend(static_cast<std::int32_t>(joint), unturned, carrier()));
    const Quatd added = turn_towards(
        ray_of(sight_, mul(seen_from, detail::turned(rotation, Affined{}))),
        detail::point_into(target, to_outside),
        normalize(detail::vector_into(cast<double>(up), to_outside)), chain_[index], rolls);
    detail::turn_joint(pose, joint, mul(rotation, added), 1);
  }

  [[nodiscard]] Ray<double> ray() const {
    return ray_of(sight_, to_affine(walk_.state_of<WorldStated>(carrier())));
  }

 private:
  [[nodiscard]] std::int32_t carrier() const { return static_cast<std::int32_t>(sight_.joint); }

  const detail::PoseWalk& walk_;
  const Sight& sight_;
  std::span<const AimJoint> chain_;
};

/// A chain of plain joints, in floats. It walks once, and then carries along what each turn moves.
class PlainChain {
 public:
  static constexpr std::size_t most_joints = 8;

  /// `walk.path` starts with the `plain_path` of the sight's joint, which has that `depth`.
  PlainChain(const detail::PoseWalk& walk, std::size_t depth, const Sight& sight,
             std::span<const AimJoint> chain)
      : skeleton_(walk.skeleton), chain_(chain) {
    detail::PlainState world;
    while (depth > 0) {
      const std::uint32_t joint = walk.path[--depth];
      world.descend_to(walk.pose, joint);
      for (std::size_t i = 0; i < chain.size(); ++i) {
        if (chain[i].joint != joint) continue;
        rotations_[i] = world.rotation;
        pivots_[i] = world.translation;
      }
    }
    const Quatf rotation = world.rotation;
    ray_ = {transform_vector(sight.origin * world.scale, rotation) + world.translation,
            transform_vector(normalize(sight.forward) * detail::sign(world.scale), rotation),
            transform_vector(sight.up * world.scale, rotation)};
  }

  void turn(std::size_t index, const Vec3f& target, const Vec3f& up, bool rolls, Pose& pose) {
    const std::uint32_t joint = chain_[index].joint;
    const Quatf rotation = rotations_[index];
    const Vec3f pivot = pivots_[index];
    const Quatf added = turn_towards<float>({ray_.origin - pivot, ray_.forward, ray_.up},
                                            target - pivot, normalize(up), chain_[index], rolls);
    const Quatf to_local = mul(inverse(rotation), detail::local_rotation(pose, joint));
    detail::set_rotation(pose, joint, normalize(mul(mul(rotation, added), to_local)));

    const auto moved = [&](const Vec3f& point) {
      return pivot + transform_vector(point - pivot, added);
    };
    ray_ = {moved(ray_.origin), transform_vector(ray_.forward, added),
            transform_vector(ray_.up, added)};
    for (std::size_t i = index + 1; i < chain_.size(); ++i) {
      if (!skeleton_.is_in_subtree(chain_[i].joint, joint)) continue;
      rotations_[i] = mul(rotations_[i], added);
      pivots_[i] = moved(pivots_[i]);
    }
  }

  [[nodiscard]] const Ray<float>& ray() const { return ray_; }

 private:
  const detail::SkeletonData& skeleton_;
  std::span<const AimJoint> chain_;
  // Of the chain's joints, in the world.
  std::array<Quatf, most_joints> rotations_;
  std::array<Vec3f, most_joints> pivots_;
  Ray<float> ray_;
};

/// The weight applies to each joint's whole turn. So they all turn fully first, for the later ones
/// to see. `before` is room for the rotations that they had.
template <class ChainOf>
HWY_FLATTEN IkFit aim_with(const ChainOf& chain_of, std::span<const AimJoint> chain,
                           const AimGoal& goal, Pose& pose, Pose& before) {
  for (std::size_t i = 0; i < chain.size() && goal.weight < 1; ++i)
    before.set(chain[i].joint, pose.get(chain[i].joint));
  auto joints = chain_of(chain);
  for (std::size_t i = 0; i < chain.size(); ++i)
    joints.turn(i, goal.target, goal.up.value_or(goal.vertical), goal.up && i + 1 == chain.size(),
                pose);
  if (goal.weight == 1) return fit_of(joints.ray(), goal.target);

  for (std::size_t i = 0; i < chain.size(); ++i) {
    const std::uint32_t joint = chain[i].joint;
    if (std::ranges::count(chain.first(i), joint, &AimJoint::joint) > 0) continue;
    const Quatd turned = detail::local_of<double>(pose, joint).rotation;
    pose.set(joint, before.get(joint));
    detail::turn_joint(pose, joint, turned, goal.weight);
  }
  return fit_of(chain_of(chain.first(0)).ray(), goal.target);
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
  const std::size_t depth = walk.plain_path(sight.joint).size();
  if (depth == 0 || chain.size() > PlainChain::most_joints) {
    return aim_with([&](auto joints) { return ScaledChain(walk, sight, joints); }, chain, goal,
                    pose, scratch.layer);
  }
  return aim_with([&](auto joints) { return PlainChain(walk, depth, sight, joints); }, chain, goal,
                  pose, scratch.layer);
}

IkFit aim(const Skeleton& skeleton, const Sight& sight, const AimGoal& goal, Pose& pose,
          Workspace& workspace) {
  const AimJoint alone{sight.joint};
  return aim(skeleton, sight, {&alone, 1}, goal, pose, workspace);
}

}  // namespace rigor
