/// `cast<float>(x)` and `cast<double>(x)` change the scalar of any type.
#pragma once

#include "rigor/math/rules.hpp"

namespace rigor {

template <std::floating_point To, class T>
[[nodiscard]] constexpr Vec3<To> cast(const Vec3<T>& v) {
  return {static_cast<To>(v.x), static_cast<To>(v.y), static_cast<To>(v.z)};
}

template <std::floating_point To, class T>
[[nodiscard]] constexpr Quat<To> cast(const Quat<T>& q) {
  return detail::quat(cast<To>(detail::vector_part(q)), static_cast<To>(q.w));
}

template <std::floating_point To, class T>
[[nodiscard]] constexpr Mat3<To> cast(const Mat3<T>& m) {
  return {cast<To>(m.x), cast<To>(m.y), cast<To>(m.z)};
}

template <std::floating_point To, class T>
[[nodiscard]] constexpr Affine<To> cast(const Affine<T>& a) {
  return to_affine(cast<To>(axes(a)), cast<To>(a.origin));
}

template <std::floating_point To, class T>
[[nodiscard]] constexpr VQ<To> cast(const VQ<T>& vq) {
  return {cast<To>(vq.rotation), cast<To>(vq.translation)};
}

template <std::floating_point To, class T>
[[nodiscard]] constexpr VQS<To> cast(const VQS<T>& vqs) {
  return {cast<To>(vqs.rotation), cast<To>(vqs.translation), static_cast<To>(vqs.scale)};
}

template <std::floating_point To, class T>
[[nodiscard]] constexpr VQV<To> cast(const VQV<T>& vqv) {
  return {cast<To>(vqv.rotation), cast<To>(vqv.translation), cast<To>(vqv.scale)};
}

template <std::floating_point To, class T>
[[nodiscard]] constexpr VQM<To> cast(const VQM<T>& vqm) {
  return {cast<To>(vqm.rotation), cast<To>(vqm.translation), cast<To>(vqm.stretch)};
}

template <std::floating_point To, class T>
[[nodiscard]] constexpr DualQuat<To> cast(const DualQuat<T>& dq) {
  return {cast<To>(dq.real), cast<To>(dq.dual)};
}

template <std::floating_point To, class T>
[[nodiscard]] constexpr WorldState<To> cast(const WorldState<T>& s) {
  return {cast<To>(s.frame), cast<To>(s.carried), cast<To>(s.scale), cast<To>(s.origin)};
}

}  // namespace rigor
