/// Conversions to and from GLM. The numbers keep their order in memory, but products read the other
/// way: `to_glm(mul(a, b))` is `to_glm(b) * to_glm(a)`.
#pragma once

#include <glm/gtc/quaternion.hpp>
#include <glm/mat3x3.hpp>
#include <glm/mat4x4.hpp>

#include "rigor/math/widen.hpp"

namespace rigor {

template <std::floating_point T>
[[nodiscard]] glm::vec<3, T> to_glm(const Vec3<T>& v) {
  return {v.x, v.y, v.z};
}

template <std::floating_point T>
[[nodiscard]] glm::qua<T> to_glm(const Quat<T>& q) {
  return {q.w, to_glm(detail::vector_part(q))};
}

template <std::floating_point T>
[[nodiscard]] glm::mat<3, 3, T> to_glm(const Mat3<T>& m) {
  return {to_glm(m.x), to_glm(m.y), to_glm(m.z)};
}

/// Any type with a translation becomes a 4×4 matrix.
template <detail::AnyTransform Transform, class T = detail::ScalarOf<Transform>>
[[nodiscard]] glm::mat<4, 4, T> to_glm(const Transform& transform) {
  const Affine<T> a = to_affine(transform);
  return glm::mat<4, 4, T>(
      glm::mat<4, 3, T>(to_glm(a.x), to_glm(a.y), to_glm(a.z), to_glm(a.origin)));
}

template <std::floating_point T, glm::qualifier Q>
[[nodiscard]] Vec3<T> from_glm(const glm::vec<3, T, Q>& v) {
  return {v.x, v.y, v.z};
}

template <std::floating_point T, glm::qualifier Q>
[[nodiscard]] Quat<T> from_glm(const glm::qua<T, Q>& q) {
  return {q.x, q.y, q.z, q.w};
}

template <std::floating_point T, glm::qualifier Q>
[[nodiscard]] Mat3<T> from_glm(const glm::mat<3, 3, T, Q>& m) {
  return {from_glm(m[0]), from_glm(m[1]), from_glm(m[2])};
}

/// Empty for a projection.
template <std::floating_point T, glm::qualifier Q>
[[nodiscard]] std::optional<Affine<T>> from_glm(const glm::mat<4, 4, T, Q>& m) {
  std::array<T, 16> numbers{};
  for (int i = 0; i < 16; ++i) numbers[static_cast<std::size_t>(i)] = m[i / 4][i % 4];
  return from_4x4(numbers);
}

}  // namespace rigor
