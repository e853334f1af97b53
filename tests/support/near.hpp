/// Matchers for values that are equal up to rounding: `EXPECT_THAT(got, IsNear(wanted, 1e-6))`.
/// The two sides may have different scalars. A NaN never matches.
#pragma once

#include <gmock/gmock.h>

#include "rigor/math.hpp"
#include "rigor/math/print.hpp"

namespace rigor::test {

/// The larger of two errors, keeping a NaN.
inline double worse(double a, double b) { return std::isnan(a) || a > b ? a : b; }

/// The distance between two values: absolute up to a size of 1, and relative to `wanted` above it.
inline double gap(const Vec3d& got, const Vec3d& wanted) {
  return length(got - wanted) / worse(1, length(wanted));
}

/// `q` and `-q` are equal.
inline double gap(const Quatd& got, const Quatd& wanted) {
  const Quatd difference = same_hemisphere(got, wanted) - wanted;
  return std::sqrt(dot(difference, difference));
}

inline double gap(const Mat3d& got, const Mat3d& wanted) {
  return worse(worse(gap(got.x, wanted.x), gap(got.y, wanted.y)), gap(got.z, wanted.z));
}

inline double gap(const Affined& got, const Affined& wanted) {
  return worse(gap(axes(got), axes(wanted)), gap(got.origin, wanted.origin));
}

inline double gap(const VQMd& got, const VQMd& wanted) {
  return worse(worse(gap(got.rotation, wanted.rotation), gap(got.stretch, wanted.stretch)),
               gap(got.translation, wanted.translation));
}

/// A VQ, VQS, VQV or DualQuat.
template <detail::AtMost<detail::Rung::vqv> Transform>
double gap(const Transform& got, const Transform& wanted) {
  return gap(to_vqm(got), to_vqm(wanted));
}

/// Compares two values of one kind, part by part.
MATCHER_P2(IsNear, wanted, tolerance, "") {
  const double error = gap(cast<double>(arg), cast<double>(wanted));
  *result_listener << "which is off by " << error;
  return error <= tolerance;
}

/// Compares the matrices of two transforms of any types.
MATCHER_P2(IsSameMap, wanted, tolerance, "") {
  const Affined matrix = to_affine(cast<double>(arg));
  const double error = gap(matrix, to_affine(cast<double>(wanted)));
  *result_listener << "whose matrix " << matrix << " is off by " << error;
  return error <= tolerance;
}

}  // namespace rigor::test
