#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <limits>
#include <numbers>
#include <type_traits>

namespace rigor {

/// A number that takes its type from the other arguments, so that `lerp(a, b, 0.5)` compiles for
/// floats too.
template <class T>
using Scalar = std::type_identity_t<T>;

/// The relative error below which predicates and checked conversions see only rounding.
template <std::floating_point T>
inline constexpr T default_tolerance = sizeof(T) == sizeof(float) ? T(1e-5) : T(1e-11);

template <std::floating_point T>
[[nodiscard]] constexpr T radians(T angle_in_degrees) {
  return angle_in_degrees * (std::numbers::pi_v<T> / 180);
}

template <std::floating_point T>
[[nodiscard]] constexpr T degrees(T angle_in_radians) {
  return angle_in_radians * (180 / std::numbers::pi_v<T>);
}

// <cmath> is not constexpr in C++20, and <algorithm> is slow to compile.
namespace detail {

template <class T>
inline constexpr T epsilon = std::numeric_limits<T>::epsilon();

/// The smallest magnitude whose reciprocal is safe.
template <class T>
inline constexpr T tiny = std::numeric_limits<T>::min();

/// The sign bit as 1 or -1. Never 0.
template <std::floating_point T>
constexpr T sign(T x) {
  return std::bit_cast<std::uint64_t>(static_cast<double>(x)) >> 63 ? T(-1) : T(1);
}

template <std::floating_point T>
constexpr T abs(T x) {
  return x < 0 ? -x : x + T(0);  // The sum turns -0 into 0.
}

template <std::floating_point T>
constexpr T max(T a, T b) {
  return a < b ? b : a;
}

template <std::floating_point T>
constexpr T min(T a, T b) {
  return b < a ? b : a;
}

template <std::floating_point T>
constexpr bool is_finite(T x) {
  return abs(x) <= std::numeric_limits<T>::max();
}

template <std::floating_point T>
constexpr bool has_reciprocal(T x) {
  return abs(x) >= tiny<T> && is_finite(x);
}

}  // namespace detail
}  // namespace rigor
