#pragma once

#include "rigor/math/vqm.hpp"

namespace rigor {

/// A transform as artists author it, with a scale for each axis: `p' = p S R + translation`.
/// VQVs are not a group: their products are in rules.hpp, and their inverse is a VQM.
template <std::floating_point T>
struct VQV {
  Quat<T> rotation{};
  Vec3<T> translation{};
  Vec3<T> scale{1, 1, 1};

  friend constexpr bool operator==(const VQV&, const VQV&) = default;
};

using VQVf = VQV<float>;
using VQVd = VQV<double>;

template <class T>
inline constexpr bool detail::has_parts<VQV<T>> = true;

template <std::floating_point T>
[[nodiscard]] constexpr bool is_finite(const VQV<T>& vqv) {
  return is_finite(vqv.rotation) && is_finite(vqv.translation) && is_finite(vqv.scale);
}

template <std::floating_point T>
[[nodiscard]] constexpr Affine<T> to_affine(const VQV<T>& vqv) {
  return to_affine(scale_rows(vqv.scale, to_mat3(vqv.rotation)), vqv.translation);
}

template <std::floating_point T>
[[nodiscard]] constexpr VQM<T> to_vqm(const VQV<T>& vqv) {
  return {vqv.rotation, vqv.translation, diagonal(vqv.scale)};
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> transform_vector(const Vec3<T>& v, const VQV<T>& vqv) {
  return transform_vector(v * vqv.scale, vqv.rotation);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> inverse_transform_vector(const Vec3<T>& v, const VQV<T>& vqv) {
  return transform_vector(v, inverse(vqv.rotation)) / vqv.scale;
}

template <std::floating_point T>
[[nodiscard]] Vec3<T> transform_normal(const Vec3<T>& normal, const VQV<T>& vqv) {
  return transform_normal(normal, to_vqm(vqv));
}

template <std::floating_point T>
[[nodiscard]] Vec3<T> inverse_transform_normal(const Vec3<T>& normal, const VQV<T>& vqv) {
  return normalize(transform_vector(normal, inverse(vqv.rotation)) * vqv.scale);
}

/// The inverse rotates first and scales second, which no VQV does. Requires no scale to be zero.
template <std::floating_point T>
[[nodiscard]] constexpr VQM<T> inverse(const VQV<T>& vqv) {
  return detail::vqm_inverse(to_vqm(vqv), diagonal(detail::splat(T(1)) / vqv.scale));
}

template <std::floating_point T>
[[nodiscard]] constexpr std::optional<VQM<T>> try_inverse(const VQV<T>& vqv) {
  return detail::has_reciprocal(vqv.scale) ? detail::if_finite(inverse(vqv)) : std::nullopt;
}

/// The inverse, as if each scale of magnitude `threshold` or less were `fallback_scale`.
template <std::floating_point T>
[[nodiscard]] constexpr VQM<T> inverse_or(VQV<T> vqv, Scalar<T> fallback_scale,
                                          Scalar<T> threshold = T(1e-8)) {
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (detail::abs(vqv.scale[axis]) <= threshold) vqv.scale[axis] = fallback_scale;
  }
  return inverse(vqv);
}

}  // namespace rigor
