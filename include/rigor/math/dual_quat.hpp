#pragma once

#include "rigor/math/vq.hpp"

namespace rigor {

/// A rigid transform as a unit dual quaternion. It holds what a VQ holds, but blends along screws.
template <std::floating_point T>
struct DualQuat {
  Quat<T> real{};
  Quat<T> dual{0, 0, 0, 0};

  friend constexpr bool operator==(const DualQuat&, const DualQuat&) = default;
};

using DualQuatf = DualQuat<float>;
using DualQuatd = DualQuat<double>;

template <std::floating_point T>
[[nodiscard]] constexpr DualQuat<T> to_dual_quat(const VQ<T>& vq) {
  return {vq.rotation, mul(vq.rotation, detail::quat(vq.translation * T(0.5), 0))};
}

template <std::floating_point T>
[[nodiscard]] constexpr VQ<T> to_vq(const DualQuat<T>& dq) {
  return {dq.real, detail::vector_part(mul(inverse(dq.real), dq.dual)) * T(2)};
}

template <std::floating_point T>
[[nodiscard]] constexpr Affine<T> to_affine(const DualQuat<T>& dq) {
  return to_affine(to_vq(dq));
}

template <std::floating_point T>
[[nodiscard]] constexpr bool is_finite(const DualQuat<T>& dq) {
  return is_finite(dq.real) && is_finite(dq.dual);
}

/// Applies `child`, then `parent`.
template <std::floating_point T>
[[nodiscard]] constexpr DualQuat<T> mul(const DualQuat<T>& child, const DualQuat<T>& parent) {
  return {mul(child.real, parent.real),
          mul(child.real, parent.dual) + mul(child.dual, parent.real)};
}

template <std::floating_point T>
[[nodiscard]] constexpr DualQuat<T> inverse(const DualQuat<T>& dq) {
  return {inverse(dq.real), inverse(dq.dual)};
}

/// Gives `real` unit length and makes `dual` orthogonal to it. Zero becomes the identity.
template <std::floating_point T>
[[nodiscard]] DualQuat<T> normalize(const DualQuat<T>& dq) {
  const Quat<T> real = normalize(dq.real);
  const T size = dot(real, dq.real);
  if (!detail::has_reciprocal(size)) return {};
  const Quat<T> dual = dq.dual * (1 / size);
  return {real, dual - real * dot(real, dual)};
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> transform_point(const Vec3<T>& p, const DualQuat<T>& dq) {
  return transform_point(p, to_vq(dq));
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> transform_vector(const Vec3<T>& v, const DualQuat<T>& dq) {
  return transform_vector(v, dq.real);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> transform_normal(const Vec3<T>& normal, const DualQuat<T>& dq) {
  return transform_vector(normal, dq);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> inverse_transform_point(const Vec3<T>& p, const DualQuat<T>& dq) {
  return inverse_transform_point(p, to_vq(dq));
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> inverse_transform_vector(const Vec3<T>& v, const DualQuat<T>& dq) {
  return transform_vector(v, inverse(dq.real));
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> inverse_transform_normal(const Vec3<T>& normal,
                                                         const DualQuat<T>& dq) {
  return inverse_transform_vector(normal, dq);
}

}  // namespace rigor
