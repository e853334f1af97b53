#pragma once

#include <cassert>
#include <span>

#include "rigor/math/interpolate.hpp"

namespace rigor {
namespace detail {

template <class Transform>
constexpr auto rotation_of(const Transform& transform) {
  if constexpr (HasParts<Transform>) {
    return transform.rotation;
  } else if constexpr (requires { transform.real; }) {
    return transform.real;
  } else {
    return transform;
  }
}

}  // namespace detail

/// The weighted mean of many transforms of one type, from any contiguous range, part by part. For
/// two it equals `lerp`. Weights are not negative and need not sum to 1; the result is empty if
/// they sum to 0. Rotations join the heaviest one's hemisphere, so the order does not matter.
template <class Range, detail::AnyTransform Transform = typename Range::value_type>
[[nodiscard]] std::optional<Transform> blend(const Range& transforms,
                                             std::span<const detail::ScalarOf<Transform>> weights) {
  using T = detail::ScalarOf<Transform>;
  assert(transforms.size() == weights.size());
  T total = 0;
  std::size_t heaviest = 0;
  for (std::size_t i = 0; i < weights.size(); ++i) {
    assert(!(weights[i] < 0));
    total += weights[i];
    if (weights[i] > weights[heaviest]) heaviest = i;
  }
  if (!detail::has_reciprocal(total)) return std::nullopt;

  const auto mean = [&](auto part) {
    auto sum = part(transforms[0]) * (weights[0] / total);
    for (std::size_t i = 1; i < weights.size(); ++i) {
      sum = sum + part(transforms[i]) * (weights[i] / total);
    }
    return sum;
  };
  const auto mean_rows = [&](auto part) {
    const auto row = [&](std::size_t r) { return mean([&](auto& one) { return part(one)[r]; }); };
    return Mat3<T>{row(0), row(1), row(2)};
  };

  if constexpr (std::same_as<Transform, Affine<T>>) {
    return to_affine(mean_rows([](auto& one) { return axes(one); }),
                     mean([](auto& one) { return one.origin; }));
  } else {
    const Quat<T> reference = detail::rotation_of(transforms[heaviest]);
    const Quat<T> rotation =
        mean([&](auto& one) { return same_hemisphere(detail::rotation_of(one), reference); });
    if constexpr (std::same_as<Transform, Quat<T>>) {
      return normalize(rotation);
    } else if constexpr (std::same_as<Transform, DualQuat<T>>) {
      const auto dual = [&](auto& one) {
        return dot(one.real, reference) < 0 ? -one.dual : one.dual;
      };
      return normalize(Transform{rotation, mean(dual)});
    } else {
      Transform result{normalize(rotation), mean([](auto& one) { return one.translation; })};
      if constexpr (detail::HasScale<Transform>) {
        result.scale = mean([](auto& one) { return one.scale; });
      } else if constexpr (std::same_as<Transform, VQM<T>>) {
        result.stretch = mean_rows([](auto& one) { return one.stretch; });
      }
      return result;
    }
  }
}

}  // namespace rigor
