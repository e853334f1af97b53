#pragma once

#include "rigor/math/vq.hpp"

namespace rigor {

/// A rigid transform with one scale: `p' = p scale R + translation`. A negative scale reflects
/// through the origin.
template <std::floating_point T>
struct alignas(16) VQS {
  Quat<T> rotation{};
  Vec3<T> translation{};
  T scale = 1;

  friend constexpr bool operator==(const VQS&, const VQS&) = default;
};

using VQSf = VQS<float>;
using VQSd = VQS<double>;

template <class T>
inline constexpr bool detail::has_parts<VQS<T>> = true;

template <std::floating_point T>
[[nodiscard]] constexpr bool is_finite(const VQS<T>& vqs) {
  return is_finite(vqs.rotation) && is_finite(vqs.translation) && detail::is_finite(vqs.scale);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> transform_vector(const Vec3<T>& v, const VQS<T>& vqs) {
  if constexpr (detail::four_lanes::serves<T>) {
    if (!std::is_constant_evaluated()) return detail::four_lanes::vqs_vector(v, vqs);
  }
  return transform_vector(v * vqs.scale, vqs.rotation);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> inverse_transform_vector(const Vec3<T>& v, const VQS<T>& vqs) {
  return transform_vector(v, inverse(vqs.rotation)) * (1 / vqs.scale);
}

/// Keeps the normal's length, and its side of the surface under a negative scale.
template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> transform_normal(const Vec3<T>& normal, const VQS<T>& vqs) {
  return transform_vector(normal * detail::sign(vqs.scale), vqs.rotation);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> inverse_transform_normal(const Vec3<T>& normal, const VQS<T>& vqs) {
  return transform_vector(normal * detail::sign(vqs.scale), inverse(vqs.rotation));
}

/// Applies `child`, then `parent`. Exact for every scale, negative and zero included, because a
/// scalar commutes with a rotation.
template <std::floating_point T>
[[nodiscard]] constexpr VQS<T> mul(const VQS<T>& child, const VQS<T>& parent) {
  if constexpr (detail::four_lanes::serves<T>) {
    if (!std::is_constant_evaluated()) return detail::four_lanes::vqs_product(child, parent);
  }
  return {.rotation = mul(child.rotation, parent.rotation),
          .translation = transform_point(child.translation, parent),
          .scale = child.scale * parent.scale};
}

/// Requires a scale other than zero.
template <std::floating_point T>
[[nodiscard]] constexpr VQS<T> inverse(const VQS<T>& vqs) {
  if constexpr (detail::four_lanes::serves<T>) {
    if (!std::is_constant_evaluated()) return detail::four_lanes::vqs_inverse(vqs);
  }
  return {.rotation = inverse(vqs.rotation),
          .translation = -inverse_transform_vector(vqs.translation, vqs),
          .scale = 1 / vqs.scale};
}

template <std::floating_point T>
[[nodiscard]] constexpr std::optional<VQS<T>> try_inverse(const VQS<T>& vqs) {
  return detail::has_reciprocal(vqs.scale) ? detail::if_finite(inverse(vqs)) : std::nullopt;
}

/// The inverse, as if a scale of magnitude `threshold` or less were `fallback_scale`.
template <std::floating_point T>
[[nodiscard]] constexpr VQS<T> inverse_or(VQS<T> vqs, Scalar<T> fallback_scale,
                                          Scalar<T> threshold = T(1e-8)) {
  if (detail::abs(vqs.scale) <= threshold) vqs.scale = fallback_scale;
  return inverse(vqs);
}

template <std::floating_point T>
[[nodiscard]] constexpr Affine<T> to_affine(const VQS<T>& vqs) {
  if constexpr (detail::four_lanes::serves<T>) {
    if (!std::is_constant_evaluated()) return detail::four_lanes::vqs_matrix<Affine<T>>(vqs);
  }
  return to_affine(scale_rows(detail::splat(vqs.scale), to_mat3(vqs.rotation)), vqs.translation);
}

}  // namespace rigor
