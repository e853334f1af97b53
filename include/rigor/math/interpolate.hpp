/// Paths between two values. `t` runs from 0 to 1, and rotations take the shorter arc.
#pragma once

#include "rigor/math/widen.hpp"

namespace rigor {

enum class ScaleCurve : std::uint8_t {
  linear,
  /// Equal ratios in equal times, so that 1 to 4 passes 2. No such path reaches zero, so a scale
  /// that starts or ends there, or changes sign, is linear.
  exponential,
};

/// Gives `a` and `b` exactly at the ends.
template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> lerp(const Vec3<T>& a, const Vec3<T>& b, Scalar<T> t) {
  return a * (1 - t) + b * t;
}

template <std::floating_point T>
[[nodiscard]] constexpr Mat3<T> lerp(const Mat3<T>& a, const Mat3<T>& b, Scalar<T> t) {
  return {lerp(a.x, b.x, t), lerp(a.y, b.y, t), lerp(a.z, b.z, t)};
}

/// Entry by entry: every point moves in a straight line, so a turning shape shrinks on the way.
/// `slerp(polar(a), polar(b), t)` does not.
template <std::floating_point T>
[[nodiscard]] constexpr Affine<T> lerp(const Affine<T>& a, const Affine<T>& b, Scalar<T> t) {
  return to_affine(lerp(axes(a), axes(b), t), lerp(a.origin, b.origin, t));
}

/// The path of `slerp` at an uneven speed: up to 0.016 rad from it between rotations 90° apart.
template <std::floating_point T>
[[nodiscard]] Quat<T> nlerp(const Quat<T>& a, const Quat<T>& b, Scalar<T> t) {
  if constexpr (detail::four_lanes::serves<T>) return detail::four_lanes::quat_nlerp(a, b, t);
  return normalize(a * (1 - t) + same_hemisphere(b, a) * t);
}

/// `nlerp`, under the name that every other type uses.
template <std::floating_point T>
[[nodiscard]] Quat<T> lerp(const Quat<T>& a, const Quat<T>& b, Scalar<T> t) {
  return nlerp(a, b, t);
}

/// Turns at a constant speed.
template <std::floating_point T>
[[nodiscard]] Quat<T> slerp(const Quat<T>& a, const Quat<T>& b, Scalar<T> t) {
  if constexpr (detail::four_lanes::serves<T>) {
    if (t >= 0 && t <= 1) return detail::four_lanes::quat_slerp(a, b, t);
  }
  // Measured from the midpoint, the half angle comes from a chord, which is accurate when small.
  const Quat<T> middle = (same_hemisphere(b, a) + a) * T(0.5);
  const Quat<T> chord = middle - a;
  const T sine = std::sqrt(dot(chord, chord));
  if (sine < detail::epsilon<T>) return middle + chord * (2 * t - 1);
  const T angle = std::asin(sine) * (2 * t - 1);
  return middle * (std::cos(angle) / std::sqrt(dot(middle, middle))) +
         chord * (std::sin(angle) / sine);
}

template <std::floating_point T>
[[nodiscard]] T lerp_scale(T a, T b, Scalar<T> t, ScaleCurve curve) {
  const bool same_side = (a > 0 && b > 0) || (a < 0 && b < 0);
  if (curve == ScaleCurve::linear || !same_side) return a * (1 - t) + b * t;
  return detail::sign(a) * std::pow(detail::abs(a), 1 - t) * std::pow(detail::abs(b), t);
}

template <std::floating_point T>
[[nodiscard]] Vec3<T> lerp_scale(const Vec3<T>& a, const Vec3<T>& b, Scalar<T> t,
                                 ScaleCurve curve) {
  return {lerp_scale(a.x, b.x, t, curve), lerp_scale(a.y, b.y, t, curve),
          lerp_scale(a.z, b.z, t, curve)};
}

namespace detail {

template <class Transform>
concept HasScale = HasParts<Transform> && requires(const Transform& transform) {
  transform.scale;
};

template <class Transform, class T>
Transform lerp_parts(const Quat<T>& rotation, const Transform& a, const Transform& b, T t,
                     ScaleCurve curve) {
  if constexpr (four_lanes::serves<T> && std::same_as<Transform, VQS<T>>) {
    if (curve == ScaleCurve::linear) return four_lanes::vqs_lerp(rotation, a, b, t);
  }
  Transform result{.rotation = rotation, .translation = lerp(a.translation, b.translation, t)};
  if constexpr (HasScale<Transform>) {
    result.scale = lerp_scale(a.scale, b.scale, t, curve);
  } else if constexpr (std::same_as<Transform, VQM<T>>) {
    result.stretch = lerp(a.stretch, b.stretch, t);
  }
  return result;
}

}  // namespace detail

/// A VQ, VQS, VQV or VQM, part by part: `nlerp` for the rotation and straight lines for the rest.
template <detail::HasParts Transform>
[[nodiscard]] Transform lerp(const Transform& a, const Transform& b,
                             detail::PartScalar<Transform> t) {
  return detail::lerp_parts(nlerp(a.rotation, b.rotation, t), a, b, t, ScaleCurve::linear);
}

/// As `lerp`, turning at a constant speed.
template <detail::HasParts Transform>
[[nodiscard]] Transform slerp(const Transform& a, const Transform& b,
                              detail::PartScalar<Transform> t) {
  return detail::lerp_parts(slerp(a.rotation, b.rotation, t), a, b, t, ScaleCurve::linear);
}

/// A VQS or VQV with a choice of path for the scale.
template <detail::HasScale Transform>
[[nodiscard]] Transform lerp(const Transform& a, const Transform& b,
                             detail::PartScalar<Transform> t, ScaleCurve curve) {
  return detail::lerp_parts(nlerp(a.rotation, b.rotation, t), a, b, t, curve);
}

template <detail::HasScale Transform>
[[nodiscard]] Transform slerp(const Transform& a, const Transform& b,
                              detail::PartScalar<Transform> t, ScaleCurve curve) {
  return detail::lerp_parts(slerp(a.rotation, b.rotation, t), a, b, t, curve);
}

/// The normalised linear blend that dual quaternion skinning uses.
template <std::floating_point T>
[[nodiscard]] DualQuat<T> lerp(const DualQuat<T>& a, const DualQuat<T>& b, Scalar<T> t) {
  const T share = dot(a.real, b.real) < 0 ? -t : t;
  return normalize(
      DualQuat<T>{a.real * (1 - t) + b.real * share, a.dual * (1 - t) + b.dual * share});
}

/// Screw linear interpolation: turns about one fixed line while sliding along it. The rotations
/// are those of a VQ's `slerp`, but the origin follows a helix.
template <std::floating_point T>
[[nodiscard]] DualQuat<T> sclerp(const DualQuat<T>& a, const DualQuat<T>& b, Scalar<T> t) {
  const VQ<T> whole = to_vq(mul(inverse(a), b));
  const auto [axis, angle] = to_axis_angle(whole.rotation);
  // Across the axis the origin moves on a circle. The chord of a part of the arc is the whole
  // chord, shortened by a ratio of sines and turned back by half of the remaining angle.
  const Vec3<T> along = axis * dot(whole.translation, axis);
  const T ratio = angle > detail::epsilon<T> ? std::sin(t * angle / 2) / std::sin(angle / 2) : t;
  const Vec3<T> across =
      transform_vector(whole.translation - along, from_axis_angle(axis, (t - 1) * angle / 2));
  return mul(a, to_dual_quat(VQ<T>{from_axis_angle(axis, t * angle), along * t + across * ratio}));
}

}  // namespace rigor
