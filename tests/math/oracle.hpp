/// The tests' own matrices, in long double and from textbook formulas. They share no code with the
/// library, so agreement between the two means something.
#pragma once

#include <array>

#include "support/near.hpp"
#include "support/random.hpp"

namespace rigor::test {

using Scalars = testing::Types<float, double>;

/// `count` roundings of `T`.
template <class T>
constexpr double ulps(double count) {
  return count * std::numeric_limits<T>::epsilon();
}

template <class T = double>
Quat<T> about_z(double angle_in_degrees) {
  const double half = angle_in_degrees * std::numbers::pi / 360;
  return cast<T>(Quatd{0, 0, std::sin(half), std::cos(half)});
}

/// Rotations where formulas tend to divide by zero or lose digits, then random ones.
inline std::vector<Quatd> test_rotations(std::size_t random_count) {
  constexpr double pi = std::numbers::pi;
  std::vector<Quatd> rotations;
  for (const Vec3d& axis : {Vec3d{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {0, -3, 4}}) {
    for (const double angle : {0.0, 1e-9, 1e-4, pi / 2, pi - 1e-7, pi, 2 * pi - 1e-4}) {
      rotations.push_back(from_axis_angle(axis, angle));
    }
  }
  Random random(7);
  for (std::size_t i = 0; i < random_count; ++i) rotations.push_back(random.rotation());
  return rotations;
}

/// A homogeneous matrix for row vectors.
class Oracle {
 public:
  template <class T>
  explicit Oracle(const Affine<T>& a) {
    const std::array<Vec3<T>, 4> rows{a.x, a.y, a.z, a.origin};
    for (std::size_t r = 0; r < 4; ++r)
      m_[r] = {rows[r].x, rows[r].y, rows[r].z, r == 3 ? 1.0L : 0};
  }

  /// Rodrigues' formula: `cos I + (1 - cos) n nᵀ + sin [n]`.
  template <class T>
  explicit Oracle(const Quat<T>& q) : Oracle(Affined{}) {
    std::array<long double, 3> n{q.x, q.y, q.z};
    const long double size = std::hypot(n[0], n[1], n[2]);
    if (size == 0) return;
    for (long double& part : n) part /= size;
    const long double angle = 2 * std::atan2(size, static_cast<long double>(q.w));
    const long double cosine = std::cos(angle);
    const long double sine = std::sin(angle);
    for (std::size_t r = 0; r < 3; ++r) {
      for (std::size_t c = 0; c < 3; ++c) m_[r][c] = n[r] * n[c] * (1 - cosine);
      m_[r][r] += cosine;
      m_[r][(r + 1) % 3] += n[(r + 2) % 3] * sine;
      m_[r][(r + 2) % 3] -= n[(r + 1) % 3] * sine;
    }
  }

  /// The translation is `2 dual conjugate(real)`, in Hamilton's order.
  template <class T>
  explicit Oracle(const DualQuat<T>& dq) : Oracle(dq.real) {
    const Vec3d r{dq.real.x, dq.real.y, dq.real.z};
    const Vec3d d{dq.dual.x, dq.dual.y, dq.dual.z};
    const Vec3d t = (d * dq.real.w - r * dq.dual.w + cross(r, d)) * 2.0;
    m_[3] = {t.x, t.y, t.z, 1};
  }

  template <detail::HasParts Transform>
  explicit Oracle(const Transform& transform) : Oracle(Affined{}) {
    const VQMd parts = to_vqm(cast<double>(transform));
    const Mat3d& s = parts.stretch;
    *this = Oracle(Affined{s.x, s.y, s.z}) * Oracle(parts.rotation) *
            Oracle(Affined{.origin = parts.translation});
  }

  friend Oracle operator*(const Oracle& a, const Oracle& b) {
    Oracle product = a;
    for (std::size_t r = 0; r < 4; ++r) {
      for (std::size_t c = 0; c < 4; ++c) {
        product.m_[r][c] = 0;
        for (std::size_t k = 0; k < 4; ++k) product.m_[r][c] += a.m_[r][k] * b.m_[k][c];
      }
    }
    return product;
  }

  [[nodiscard]] Affined affine() const { return {row(0), row(1), row(2), row(3)}; }

  template <class T>
  [[nodiscard]] Vec3d point(const Vec3<T>& p) const {
    return (Oracle(Affine<T>{.origin = p}) * *this).row(3);
  }

  template <class T>
  [[nodiscard]] Vec3d vector(const Vec3<T>& v) const {
    return (Oracle(Affine<T>{.x = v}) * *this).row(0);
  }

 private:
  [[nodiscard]] Vec3d row(std::size_t r) const {
    return cast<double>(Vec3<long double>{m_[r][0], m_[r][1], m_[r][2]});
  }

  std::array<std::array<long double, 4>, 4> m_{};
};

/// The worst error of any axis, relative to that axis's own length. A zero axis must stay zero.
template <class T>
double axis_error(const Affine<T>& got, const Affine<T>& wanted) {
  double error = 0;
  for (std::size_t row = 0; row < 3; ++row) {
    const Vec3d axis = cast<double>(axes(wanted)[row]);
    const double miss = length(cast<double>(axes(got)[row]) - axis);
    error = worse(error, miss == 0 ? 0 : miss / length(axis));
  }
  return error;
}

}  // namespace rigor::test
