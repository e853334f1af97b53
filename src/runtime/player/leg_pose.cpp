/// Plain legs are walked once, a lane each, and then solved from what that found. Any other goes
/// through `world_state` and `reach`, which hold under every scale and take ten times as long.
#include "player/leg_pose.hpp"

#include "ik/turns.hpp"
#include "rigor/runtime/hierarchy.hpp"
#include "rigor/runtime/ik.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "player/leg_pose.cpp"
#include <hwy/foreach_target.h>

#include "simd/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

/// The first row of each part of `LegPair::Lanes`. Those of a `LegPose` come first.
enum LegRow : std::uint8_t {
  hip_row = 0,
  ankle_row = 3,
  toe_row = 6,
  foot_row = 9,
  knee_row = 13,
  above_hip_row = 16,
  thigh_row = 20,
  shin_row = 24,
  above_ankle_row = 28,
  scale_above_ankle_row = 32
};

/// The first leg is in the even lanes, and the second in the odd ones.
HWY_INLINE V of_legs(float first, float second) { return hn::OddEven(all(second), all(first)); }

HWY_INLINE V3 of_legs(const Vec3f& a, const Vec3f& b) {
  return {of_legs(a.x, b.x), of_legs(a.y, b.y), of_legs(a.z, b.z)};
}

HWY_INLINE V4 of_legs(const Quatf& a, const Quatf& b) {
  return {of_legs(a.x, b.x), of_legs(a.y, b.y), of_legs(a.z, b.z), of_legs(a.w, b.w)};
}

HWY_INLINE Parts<V> locals_of_legs(const Pose& pose, std::uint32_t first, std::uint32_t second) {
  const VQVf a = local_of<float>(pose, first);
  const VQVf b = local_of<float>(pose, second);
  return {of_legs(a.rotation, b.rotation), of_legs(a.translation, b.translation),
          of_legs(a.scale.x, b.scale.x)};
}

/// `rows` is the first leg's lane of the first row.
HWY_INLINE void walk_side_by_side(const LegData& first, const LegData& second, const Pose& pose,
                                  float* rows) {
  const auto keep = [rows](LegRow row, const auto& value)
                        HWY_ATTR { store_components(value, rows + row * block_size); };
  const auto [hip, knee, ankle, toe] = first.stops;
  const Parts<V> root{identity_rotation(), splat(all(0)), all(1)};
  Parts<V> world = root;
  for (std::uint32_t i = 0; i <= toe; ++i) {
    if (i == hip) keep(above_hip_row, world.rotation);
    if (i == knee + 1 && first.end == LegEnd::loose) world = root;
    if (i == ankle) keep(above_ankle_row, world.rotation), keep(scale_above_ankle_row, world.scale);
    world = mul(locals_of_legs(pose, first.path[i], second.path[i]), world);
    if (i == hip) keep(hip_row, world.translation), keep(thigh_row, world.rotation);
    if (i == knee) keep(knee_row, world.translation), keep(shin_row, world.rotation);
    if (i == ankle) keep(ankle_row, world.translation), keep(foot_row, world.rotation);
  }
  if (first.end == LegEnd::shin) {
    world.translation =
        rotate_add(of_legs(first.tip, second.tip) * world.scale, world.rotation, world.translation);
    keep(ankle_row, world.translation);
  }
  keep(toe_row, world.translation);
}

/// The turn about the knee's hinge that makes the leg as long as `way`. Both bones are given in the
/// knee's own space.
HWY_INLINE V4 knee_turn(const V3& thigh, const V3& shin, const V3& hinge, const V3& way) {
  // Only the bones' parts across the hinge turn. These are the cosine and the sine of the angle
  // between those parts, now and as it must become, each times the product of their lengths.
  const V along = dot(thigh, hinge) * dot(shin, hinge);
  const V cosine = dot(thigh, shin) - along;
  const V sine = dot(cross(thigh, shin), hinge);
  const V square = mul_add(cosine, cosine, sine * sine);
  const V wanted = (dot(way, way) - dot(thigh, thigh) - dot(shin, shin)) * all(0.5F) - along;
  const V lengths = hn::Sqrt(square);
  const V new_cosine = hn::Min(hn::Max(wanted, hn::Neg(lengths)), lengths);
  const V new_sine = hn::Sqrt(hn::Max(square - wanted * wanted, all(0)));
  return normalize_or_identity(quat(hinge * (new_sine * cosine - new_cosine * sine),
                                    square + new_cosine * cosine + new_sine * sine));
}

/// `targets` are the two legs', and `count` is how many of them to write.
HWY_INLINE void place_side_by_side(const LegData& first, const LegData& second, const float* rows,
                                   const FootTarget* targets, std::size_t count, Pose& pose) {
  const auto point = [rows](LegRow row)
                         HWY_ATTR { return load_components<V3>(rows + row * block_size); };
  const auto rotation = [rows](LegRow row)
                            HWY_ATTR { return load_components<V4>(rows + row * block_size); };
  alignas(64) std::array<float, 4 * block_size> out;  // NOLINT(*-member-init): `put` fills it.
  const auto put = [&](std::uint32_t Leg::*joint, const V4& value) HWY_ATTR {
    store_components(value, out.data());
    for (std::size_t i = 0; i < count; ++i) {
      set_rotation(pose, (i == 0 ? first : second).joints.*joint,
                   {out[i], out[block_size + i], out[2 * block_size + i], out[3 * block_size + i]});
    }
  };
  // Lengths are in legs, so that their fourth and eighth powers stay within a float's range.
  const V in_legs = all(1 / first.length);
  const V3 way = of_legs(targets[0].way, targets[count - 1].way);
  const V4 foot = of_legs(targets[0].rotation, targets[count - 1].rotation);
  const V4 into_knee = inverse(rotation(shin_row));
  const V3 thigh = (point(knee_row) - point(hip_row)) * in_legs;
  const V3 shin = rotate((point(ankle_row) - point(knee_row)) * in_legs, into_knee);
  const V3 to = way * in_legs;
  const V4 bend = knee_turn(rotate(thigh, into_knee), shin, of_legs(first.hinge, second.hinge), to);
  const V4 bent_shin = mul(bend, rotation(shin_row));
  const V3 from = rotate_add(shin, bent_shin, thigh);
  const V4 swung = normalize_or_identity(
      quat(cross(from, to), hn::Sqrt(dot(from, from) * dot(to, to)) + dot(from, to)));

  put(&Leg::knee, mul(bend, locals_of_legs(pose, first.joints.knee, second.joints.knee).rotation));
  put(&Leg::hip, mul(mul(rotation(thigh_row), swung), inverse(rotation(above_hip_row))));
  if (first.end == LegEnd::ankle) {
    const V4 unswung = mul(mul(rotation(above_ankle_row), into_knee), bent_shin);
    put(&Leg::ankle, mul(foot, inverse(mul(unswung, swung))));
  } else if (first.end == LegEnd::loose) {
    const V4 into_parent = inverse(rotation(above_ankle_row));
    put(&Leg::ankle, mul(foot, into_parent));
    store_components(rotate(point(hip_row) + way - point(ankle_row), into_parent), out.data());
    for (std::size_t i = 0; i < count; ++i) {
      const float scale = rows[scale_above_ankle_row * block_size + i];
      if (scale == 0) continue;
      shift_joint(pose, (i == 0 ? first : second).joints.ankle,
                  Vec3f{out[i], out[block_size + i], out[2 * block_size + i]} / scale);
    }
  }
}

HWY_FLATTEN void walk_plain_legs(std::span<const LegData> legs, const Pose& pose, float* rows) {
  for (std::size_t i = 0; i < legs.size(); i += lanes)
    walk_side_by_side(legs[i], legs.back(), pose, rows + i);
}

HWY_FLATTEN void place_plain_feet(std::span<const LegData> legs, const float* rows,
                                  const FootTarget* targets, Pose& pose) {
  for (std::size_t i = 0; i < legs.size(); i += lanes)
    place_side_by_side(legs[i], legs.back(), rows + i, targets + i, std::min(lanes, legs.size()),
                       pose);
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {

HWY_EXPORT(walk_plain_legs);
HWY_EXPORT(place_plain_feet);

// NOLINTNEXTLINE(*-member-init): the walk fills the lanes, and clearing them would take as long.
LegPair::LegPair(const Skeleton& skeleton, std::span<const LegData> legs, const Pose& pose,
                 Workspace& workspace)
    : skeleton_(skeleton), legs_(legs.first(1)) {
  const LegData& leg = legs[0];
  if (leg.is_plain) {
    if (legs.size() > 1 && legs[1].is_plain && legs[1].end == leg.end && legs[1].stops == leg.stops)
      legs_ = legs.first(2);
    HWY_DYNAMIC_DISPATCH(walk_plain_legs)(legs_, pose, lanes_.values.data());
    return;
  }
  const auto state_of = [&](std::uint32_t joint) {
    return world_state(skeleton, pose, joint, workspace);
  };
  const WorldStatef ankle = state_of(leg.joints.ankle);
  const auto numbers = std::bit_cast<std::array<float, sizeof(LegPose) / sizeof(float)>>(
      LegPose{state_of(leg.joints.hip).origin, ankle.origin, state_of(leg.joints.toe).origin,
              world_rotation(ankle)});
  for (std::size_t row = 0; row < numbers.size(); ++row)
    lanes_.values[row * block_size] = numbers[row];
}

void LegPair::place_feet(const std::array<FootTarget, 2>& targets, Pose& pose,
                         Workspace& workspace) const {
  const LegData& leg = legs_[0];
  if (leg.is_plain) {
    HWY_DYNAMIC_DISPATCH(place_plain_feet)(legs_, lanes_.values.data(), targets.data(), pose);
    return;
  }
  const Vec3f target = (*this)[0].hip + targets[0].way;
  if (!is_finite(target) || !is_finite(targets[0].rotation)) return;
  reach(skeleton_, {leg.joints.hip, leg.joints.knee, leg.joints.ankle, leg.hinge},
        {.target = target, .rotation = targets[0].rotation}, pose, workspace);
}

}  // namespace rigor::detail
#endif
