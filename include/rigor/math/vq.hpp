#pragma once

#include "rigor/math/affine.hpp"
#include "rigor/math/quat.hpp"

namespace rigor {

/// A rigid transform: `p' = p R + translation`.
template <std::floating_point T>
struct alignas(16) VQ {
  Quat<T> rotation{};
  Vec3<T> translation{};

  friend constexpr bool operator==(const VQ&, const VQ&) = default;
};

using VQf = VQ<float>;
using VQd = VQ<double>;

namespace detail {

template <class Transform>
inline constexpr bool has_parts = false;
template <class T>
inline constexpr bool has_parts<VQ<T>> = true;

/// VQ, VQS, VQV and VQM: a linear part that ends in a rotation, then a translation. Each gives
/// its own functions for vectors, and shares those below. Types opt in, because those functions
/// would drop the other members of a type that only looked alike.
template <class Transform>
concept HasParts = has_parts<Transform>;

/// The scalar of any type with parts.
template <HasParts Transform>
using PartScalar = decltype(Transform{}.rotation.w);

}  // namespace detail

template <detail::HasParts Transform>
[[nodiscard]] constexpr auto transform_point(const Vec3<detail::PartScalar<Transform>>& p,
                                             const Transform& transform) {
  return transform_vector(p, transform) + transform.translation;
}

/// Undoes `transform_point`. Requires an invertible transform.
template <detail::HasParts Transform>
[[nodiscard]] constexpr auto inverse_transform_point(const Vec3<detail::PartScalar<Transform>>& p,
                                                     const Transform& transform) {
  return inverse_transform_vector(p - transform.translation, transform);
}

/// Restores the rotation's unit length, which long chains of products wear away.
template <detail::HasParts Transform>
[[nodiscard]] Transform normalize(Transform transform) {
  transform.rotation = normalize(transform.rotation);
  return transform;
}

template <std::floating_point T>
[[nodiscard]] constexpr bool is_finite(const VQ<T>& vq) {
  return is_finite(vq.rotation) && is_finite(vq.translation);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> transform_vector(const Vec3<T>& v, const VQ<T>& vq) {
  return transform_vector(v, vq.rotation);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> inverse_transform_vector(const Vec3<T>& v, const VQ<T>& vq) {
  return transform_vector(v, inverse(vq.rotation));
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> transform_normal(const Vec3<T>& normal, const VQ<T>& vq) {
  return transform_vector(normal, vq);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> inverse_transform_normal(const Vec3<T>& normal, const VQ<T>& vq) {
  return inverse_transform_vector(normal, vq);
}

/// Applies `child`, then `parent`.
template <std::floating_point T>
[[nodiscard]] constexpr VQ<T> mul(const VQ<T>& child, const VQ<T>& parent) {
  return {.rotation = mul(child.rotation, parent.rotation),
          .translation = transform_point(child.translation, parent)};
}

template <std::floating_point T>
[[nodiscard]] constexpr VQ<T> inverse(const VQ<T>& vq) {
  if constexpr (detail::four_lanes::serves<T>) {
    if (!std::is_constant_evaluated()) return detail::four_lanes::vq_inverse(vq);
  }
  return {.rotation = inverse(vq.rotation),
          .translation = -inverse_transform_vector(vq.translation, vq)};
}

template <std::floating_point T>
[[nodiscard]] constexpr Affine<T> to_affine(const VQ<T>& vq) {
  if constexpr (detail::four_lanes::serves<T>) {
    if (!std::is_constant_evaluated()) return detail::four_lanes::vq_matrix<Affine<T>>(vq);
  }
  return to_affine(to_mat3(vq.rotation), vq.translation);
}

}  // namespace rigor
