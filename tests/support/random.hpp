#pragma once

#include <cstdint>
#include <random>

#include "rigor/math.hpp"

namespace rigor::test {

/// Which scales `Random` draws. Their sizes are from 0.5 to 2.
enum class Scales : std::uint8_t {
  one,       ///< Rigid.
  uniform,   ///< Equal on the three axes, and positive.
  positive,  ///< Different on each axis.
  mirrored,  ///< As `positive`, with each axis negative half of the time.
  awkward,   ///< As `mirrored`, with each axis zero one time in five.
};

/// Seeded values that are the same on every platform, which the standard distributions are not.
/// They are doubles: `cast<float>` them.
class Random {
 public:
  explicit Random(std::uint64_t seed = 1) : bits_(seed) {}

  double between(double low, double high) {
    return low + (high - low) * static_cast<double>(bits_() >> 11) * 0x1p-53;
  }

  /// From 0 up to but not including `count`.
  std::size_t index(std::size_t count) { return bits_() % count; }

  double sign() { return index(2) == 0 ? 1 : -1; }

  ScaleRule rule() { return scale_rules[index(scale_rules.size())]; }

  Vec3d vec3(double reach = 2) {
    return {between(-reach, reach), between(-reach, reach), between(-reach, reach)};
  }

  Vec3d direction() { return transform_vector(Vec3d{1, 0, 0}, rotation()); }

  /// Uniform over all rotations, in either hemisphere.
  Quatd rotation() {
    for (;;) {
      const Quatd q{between(-1, 1), between(-1, 1), between(-1, 1), between(-1, 1)};
      if (dot(q, q) <= 1) return normalize(q);
    }
  }

  Vec3d scale(Scales kind = Scales::positive) {
    if (kind == Scales::one) return {1, 1, 1};
    if (kind == Scales::uniform) return Vec3d{1, 1, 1} * size();
    Vec3d scale;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      scale[axis] = size();
      if (kind == Scales::awkward && index(5) == 0) scale[axis] = 0;
      if (kind != Scales::positive) scale[axis] *= sign();
    }
    return scale;
  }

  VQd vq() { return {rotation(), vec3()}; }

  VQSd vqs() { return {rotation(), vec3(), size()}; }

  VQVd vqv(Scales kind = Scales::positive) { return {rotation(), vec3(), scale(kind)}; }

  /// Sheared, mirrored half of the time, and far from singular.
  VQMd vqm() {
    const Vec3d stretch = scale(Scales::mirrored);
    return {rotation(), vec3(), mul(to_mat3(rotation()), diagonal(stretch))};
  }

  Affined affine() { return to_affine(vqm()); }

 private:
  double size() { return std::exp2(between(-1, 1)); }

  std::mt19937_64 bits_;
};

}  // namespace rigor::test
