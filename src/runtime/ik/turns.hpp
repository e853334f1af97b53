/// The rotations that both solvers are made of.
#pragma once

#include "walks/one_joint.hpp"

namespace rigor::detail {

/// The part of `v` that is square to the unit vector `axis`.
template <std::floating_point T>
[[nodiscard]] Vec3<T> across(const Vec3<T>& v, const Vec3<T>& axis) {
  return v - axis * dot(v, axis);
}

/// `swing`, for directions that are nearly opposite or zero.
[[nodiscard]] Quatd swing_back(const Vec3d& from, const Vec3d& to, const Vec3d& fallback);

/// The shortest turn from one direction to another. A half turn is about `fallback` where it can
/// be.
template <std::floating_point T>
[[nodiscard]] Quat<T> swing(const Vec3<T>& from, const Vec3<T>& to, const Vec3<T>& fallback) {
  const T lengths = std::sqrt(dot(from, from) * dot(to, to));
  const T cosine = dot(from, to);
  if (cosine > T(-0.99) * lengths) return normalize(quat(cross(from, to), lengths + cosine));
  return cast<T>(swing_back(cast<double>(from), cast<double>(to), cast<double>(fallback)));
}

/// The turn about the unit vector `axis` that takes `from` nearest to `to`. There is none if either
/// lies along the axis.
[[nodiscard]] Quatd roll(const Vec3d& from, const Vec3d& to, const Vec3d& axis);

inline void set_rotation(Pose& pose, std::uint32_t joint, const Quatf& rotation) {
  float* const to = &Access::blocks(pose)[joint / block_size].values[joint % block_size];
  to[0] = rotation.x;
  to[block_size] = rotation.y;
  to[2 * block_size] = rotation.z;
  to[3 * block_size] = rotation.w;
}

/// Sets the joint's rotation the share `weight` of the way to `wanted`, and returns it.
Quatd turn_joint(Pose& pose, std::uint32_t joint, const Quatd& wanted, double weight);

inline bool is_share(float value) { return is_finite(value) && value >= 0 && value <= 1; }

}  // namespace rigor::detail
