/// The ladder Quat → VQ → VQS → VQV → VQM → Affine. Going up is exact and copies the parts as they
/// are, and a product of two different types climbs no further than it must. A DualQuat stands
/// beside VQ.
#pragma once

#include "rigor/math/dual_quat.hpp"
#include "rigor/math/vqs.hpp"
#include "rigor/math/vqv.hpp"

namespace rigor {
namespace detail {

enum class Rung { quat, vq, vqs, vqv, vqm, affine };

template <class T, Rung R>
struct OnRung {
  using scalar = T;
  static constexpr Rung rung = R;
};

// clang-format off
template <class Transform> struct Ladder {};
template <class T> struct Ladder<Quat<T>> : OnRung<T, Rung::quat> {};
template <class T> struct Ladder<VQ<T>> : OnRung<T, Rung::vq> {};
template <class T> struct Ladder<DualQuat<T>> : OnRung<T, Rung::vq> {};
template <class T> struct Ladder<VQS<T>> : OnRung<T, Rung::vqs> {};
template <class T> struct Ladder<VQV<T>> : OnRung<T, Rung::vqv> {};
template <class T> struct Ladder<VQM<T>> : OnRung<T, Rung::vqm> {};
template <class T> struct Ladder<Affine<T>> : OnRung<T, Rung::affine> {};
// clang-format on

template <class Transform>
using ScalarOf = typename Ladder<Transform>::scalar;

template <class Transform, Rung R>
concept AtMost = (Ladder<Transform>::rung <= R);

template <class Transform>
concept AnyTransform = AtMost<Transform, Rung::affine>;

template <class A, class B>
concept DifferentTypes = std::same_as<ScalarOf<A>, ScalarOf<B>> && !std::same_as<A, B>;

}  // namespace detail

template <std::floating_point T>
[[nodiscard]] constexpr VQ<T> to_vq(const Quat<T>& rotation) {
  return {.rotation = rotation};
}

template <std::floating_point T>
[[nodiscard]] constexpr VQ<T> to_vq(const VQ<T>& vq) {
  return vq;
}

template <detail::AtMost<detail::Rung::vqs> Transform>
[[nodiscard]] constexpr VQS<detail::ScalarOf<Transform>> to_vqs(const Transform& transform) {
  if constexpr (detail::AtMost<Transform, detail::Rung::vq>) {
    const auto vq = to_vq(transform);
    return {vq.rotation, vq.translation};
  } else {
    return transform;
  }
}

template <detail::AtMost<detail::Rung::vqv> Transform>
[[nodiscard]] constexpr VQV<detail::ScalarOf<Transform>> to_vqv(const Transform& transform) {
  if constexpr (detail::AtMost<Transform, detail::Rung::vqs>) {
    const auto vqs = to_vqs(transform);
    return {vqs.rotation, vqs.translation, detail::splat(vqs.scale)};
  } else {
    return transform;
  }
}

template <detail::AtMost<detail::Rung::vqm> Transform>
[[nodiscard]] constexpr VQM<detail::ScalarOf<Transform>> to_vqm(const Transform& transform) {
  if constexpr (detail::AtMost<Transform, detail::Rung::vqs>) {
    return to_vqm(to_vqv(transform));
  } else {
    return transform;
  }
}

template <std::floating_point T>
[[nodiscard]] constexpr Affine<T> to_affine(const Quat<T>& rotation) {
  return to_affine(to_mat3(rotation));
}

/// A Quat, VQ or DualQuat: empty only for numbers that are not finite. It is here for generic code.
template <detail::AtMost<detail::Rung::vq> Rigid>
[[nodiscard]] constexpr std::optional<Rigid> try_inverse(const Rigid& rigid) {
  return detail::if_finite(inverse(rigid));
}

namespace detail {

/// Scales multiply per axis and rotations multiply. This is `softimage`; it is also the exact
/// product when the parent's scale is uniform.
template <class T>
constexpr VQV<T> mul_parts(const VQV<T>& child, const VQV<T>& parent) {
  return {.rotation = mul(child.rotation, parent.rotation),
          .translation = transform_point(child.translation, parent),
          .scale = child.scale * parent.scale};
}

}  // namespace detail

/// Applies `child`, then `parent`, in the narrowest type that holds the result exactly. A VQV
/// parent can shear its child, so that product is a VQM.
template <detail::AnyTransform Child, detail::DifferentTypes<Child> Parent>
[[nodiscard]] constexpr auto mul(const Child& child, const Parent& parent) {
  using detail::AtMost;
  using detail::Rung;
  if constexpr (AtMost<Child, Rung::vq> && AtMost<Parent, Rung::vq>) {
    return mul(to_vq(child), to_vq(parent));
  } else if constexpr (AtMost<Child, Rung::vqs> && AtMost<Parent, Rung::vqs>) {
    return mul(to_vqs(child), to_vqs(parent));
  } else if constexpr (AtMost<Child, Rung::vqv> && AtMost<Parent, Rung::vqs>) {
    return detail::mul_parts(child, to_vqv(parent));
  } else if constexpr (AtMost<Child, Rung::vqm> && AtMost<Parent, Rung::vqm>) {
    return mul(to_vqm(child), to_vqm(parent));
  } else {
    return mul(to_affine(child), to_affine(parent));
  }
}

/// Two VQVs have four products. Name one: `mul<ScaleRule::softimage>(child, parent)`.
template <std::floating_point T>
void mul(const VQV<T>& child, const VQV<T>& parent) = delete;

/// `a * b` is `mul(a, b)`: `a` applies first.
template <detail::AnyTransform A, detail::AnyTransform B>
[[nodiscard]] constexpr auto operator*(const A& a, const B& b) -> decltype(mul(a, b)) {
  return mul(a, b);
}

template <std::floating_point T>
[[nodiscard]] constexpr Mat3<T> operator*(const Mat3<T>& a, const Mat3<T>& b) {
  return mul(a, b);
}

}  // namespace rigor
