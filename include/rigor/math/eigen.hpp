/// Conversions to and from Eigen, whose points are columns. Rows here are columns there, and
/// products read the other way: `to_eigen(mul(a, b))` is `to_eigen(b) * to_eigen(a)`.
#pragma once

#include <Eigen/Geometry>
#include <algorithm>

#include "rigor/math/widen.hpp"

namespace rigor {

template <std::floating_point T>
[[nodiscard]] Eigen::Matrix<T, 3, 1> to_eigen(const Vec3<T>& v) {
  return {v.x, v.y, v.z};
}

template <std::floating_point T>
[[nodiscard]] Eigen::Quaternion<T> to_eigen(const Quat<T>& q) {
  return {q.w, q.x, q.y, q.z};
}

template <std::floating_point T>
[[nodiscard]] Eigen::Matrix<T, 3, 3> to_eigen(const Mat3<T>& m) {
  Eigen::Matrix<T, 3, 3> result;
  result << to_eigen(m.x), to_eigen(m.y), to_eigen(m.z);
  return result;
}

/// A VQ or a DualQuat becomes an `Isometry3`, and any wider type an `Affine3`.
template <detail::AnyTransform Transform, class T = detail::ScalarOf<Transform>>
[[nodiscard]] auto to_eigen(const Transform& transform) {
  constexpr bool rigid = detail::AtMost<Transform, detail::Rung::vq>;
  const std::array<T, 16> numbers = to_4x4(to_affine(transform));
  return Eigen::Transform < T, 3,
         rigid ? Eigen::Isometry
               : Eigen::Affine > (Eigen::Matrix<T, 4, 4, Eigen::ColMajor>(numbers.data()));
}

template <class Derived, class T = typename Derived::Scalar>
[[nodiscard]] Quat<T> from_eigen(const Eigen::QuaternionBase<Derived>& q) {
  return {q.x(), q.y(), q.z(), q.w()};
}

/// A matrix or an expression of fixed size, in either storage order. 3×1 gives a Vec3 and 3×3 a
/// Mat3. 4×4 gives an optional Affine, which is empty for a projection.
template <class Derived, class T = typename Derived::Scalar>
[[nodiscard]] auto from_eigen(const Eigen::MatrixBase<Derived>& expression) {
  constexpr int rows = Derived::RowsAtCompileTime;
  constexpr int columns = Derived::ColsAtCompileTime;
  const Eigen::Matrix<T, rows, columns, Eigen::ColMajor> m = expression;
  if constexpr (rows == 3 && columns == 1) {
    return Vec3<T>{m.x(), m.y(), m.z()};
  } else if constexpr (rows == 3 && columns == 3) {
    return Mat3<T>{from_eigen(m.col(0)), from_eigen(m.col(1)), from_eigen(m.col(2))};
  } else {
    static_assert(rows == 4 && columns == 4, "from_eigen takes 3x1, 3x3 and 4x4");
    std::array<T, 16> numbers{};
    std::copy_n(m.data(), numbers.size(), numbers.begin());
    return from_4x4(numbers);
  }
}

/// For a `Projective3`, pass its `matrix()`.
template <class T, int Mode, int Options>
requires(Mode != Eigen::Projective)
    [[nodiscard]] Affine<T> from_eigen(const Eigen::Transform<T, 3, Mode, Options>& transform) {
  return to_affine(from_eigen(transform.linear()), from_eigen(transform.translation()));
}

}  // namespace rigor
