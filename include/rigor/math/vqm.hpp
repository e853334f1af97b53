#pragma once

#include "rigor/math/vq.hpp"

namespace rigor {

/// Any affine map, with its rotation kept apart so that it interpolates:
/// `p' = p stretch R + translation`. The stretch holds scale, shear and mirrors.
template <std::floating_point T>
struct VQM {
  Quat<T> rotation{};
  Vec3<T> translation{};
  Mat3<T> stretch{};

  friend constexpr bool operator==(const VQM&, const VQM&) = default;
};

using VQMf = VQM<float>;
using VQMd = VQM<double>;

template <class T>
inline constexpr bool detail::has_parts<VQM<T>> = true;

template <std::floating_point T>
[[nodiscard]] constexpr bool is_finite(const VQM<T>& vqm) {
  return is_finite(vqm.rotation) && is_finite(vqm.translation) && is_finite(vqm.stretch);
}

template <std::floating_point T>
[[nodiscard]] constexpr Affine<T> to_affine(const VQM<T>& vqm) {
  return to_affine(mul(vqm.stretch, to_mat3(vqm.rotation)), vqm.translation);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> transform_vector(const Vec3<T>& v, const VQM<T>& vqm) {
  return transform_vector(transform_vector(v, vqm.stretch), vqm.rotation);
}

template <std::floating_point T>
[[nodiscard]] constexpr Vec3<T> inverse_transform_vector(const Vec3<T>& v, const VQM<T>& vqm) {
  return transform_vector(transform_vector(v, inverse(vqm.rotation)), inverse(vqm.stretch));
}

template <std::floating_point T>
[[nodiscard]] Vec3<T> transform_normal(const Vec3<T>& normal, const VQM<T>& vqm) {
  return transform_vector(transform_normal(normal, vqm.stretch), vqm.rotation);
}

template <std::floating_point T>
[[nodiscard]] Vec3<T> inverse_transform_normal(const Vec3<T>& normal, const VQM<T>& vqm) {
  return inverse_transform_normal(normal, to_affine(vqm));
}

namespace detail {

/// `R m Rᵀ`: what must come before the rotation to equal `m` after it.
template <class T>
constexpr Mat3<T> move_before(const Mat3<T>& m, const Quat<T>& rotation) {
  const Mat3<T> r = to_mat3(rotation);
  return mul(mul(r, m), transpose(r));
}

template <class T>
constexpr VQM<T> vqm_inverse(const VQM<T>& vqm, const Mat3<T>& inverse_stretch) {
  const Quat<T> back = inverse(vqm.rotation);
  return {
      .rotation = back,
      .translation = -transform_vector(transform_vector(vqm.translation, back), inverse_stretch),
      .stretch = move_before(inverse_stretch, back)};
}

}  // namespace detail

/// Applies `child`, then `parent`: `M1 R1 M2 R2 = (M1 R1 M2 R1ᵀ) (R1 R2)`.
template <std::floating_point T>
[[nodiscard]] constexpr VQM<T> mul(const VQM<T>& child, const VQM<T>& parent) {
  return {.rotation = mul(child.rotation, parent.rotation),
          .translation = transform_point(child.translation, parent),
          .stretch = mul(child.stretch, detail::move_before(parent.stretch, child.rotation))};
}

/// Requires an invertible stretch.
template <std::floating_point T>
[[nodiscard]] constexpr VQM<T> inverse(const VQM<T>& vqm) {
  return detail::vqm_inverse(vqm, inverse(vqm.stretch));
}

template <std::floating_point T>
[[nodiscard]] constexpr std::optional<VQM<T>> try_inverse(const VQM<T>& vqm) {
  const std::optional<Mat3<T>> back = try_inverse(vqm.stretch);
  return back ? detail::if_finite(detail::vqm_inverse(vqm, *back)) : std::nullopt;
}

}  // namespace rigor
