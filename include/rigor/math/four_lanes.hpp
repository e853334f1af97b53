/// Four-lane versions of the float operations where they measure faster than the plain formulas,
/// which remain the definitions. They use the vector extension of GCC and Clang, so they need no
/// header and follow the includer's target: SSE, AVX or NEON. Nothing here is public.
#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <cstring>

namespace rigor::detail {

/// For floats, slerp needs no trigonometric call. With 2φ between the two quaternions and u from
/// -1 to 1, it lies along `middle + chord tan(uφ) / tan(φ)`. These polynomials, constant term
/// first, are a Chebyshev fit to `φ² / sin²φ` in `sin²φ`, and a Padé approximant to `tan(x) / x` in
/// `x²`. Both are within rounding up to φ = 45°, which is a half turn.
inline constexpr std::array<float, 6> angle_over_sine{0.999998042F, 0.333605486F,   0.171791475F,
                                                      0.161114048F, -0.0757400987F, 0.273408107F};
inline constexpr std::array<float, 3> tangent_above{945, -105, 1};
inline constexpr std::array<float, 3> tangent_below{945, -420, 15};

}  // namespace rigor::detail

namespace rigor::detail::four_lanes {

// clang-format off
template <class Quat> Quat quat_product(const Quat& a, const Quat& b);
template <class Vec3, class Quat> Vec3 rotated(const Vec3& v, const Quat& q);
template <class VQS> VQS vqs_product(const VQS& child, const VQS& parent);
template <class VQ> VQ vq_inverse(const VQ& vq);
template <class VQS> VQS vqs_inverse(const VQS& vqs);
template <class Vec3, class VQS> Vec3 vqs_vector(const Vec3& v, const VQS& vqs);
template <class Affine, class VQ> Affine vq_matrix(const VQ& vq);
template <class Affine, class VQS> Affine vqs_matrix(const VQS& vqs);
template <class Vec3, class Affine> Vec3 affine_point(const Vec3& p, const Affine& a);
template <class Affine> Affine affine_product(const Affine& child, const Affine& parent);
template <class Affine> Affine affine_inverse(const Affine& a);
template <class Quat> Quat quat_nlerp(const Quat& a, const Quat& b, float t);
template <class Quat> Quat quat_slerp(const Quat& a, const Quat& b, float t);
template <class VQS, class Quat> VQS vqs_lerp(const Quat& turn, const VQS& a, const VQS& b, float t);
// clang-format on

/// Whether the functions above are defined for this scalar.
template <class T>
inline constexpr bool serves = false;

#if defined(__clang__) || __GNUC__ >= 12

template <>
inline constexpr bool serves<float> = true;

using F4 = float __attribute__((vector_size(16)));

template <int X, int Y, int Z, int W>
F4 pick(F4 a, F4 b) {
  return __builtin_shufflevector(a, b, X, Y, Z, W);
}

template <int X, int Y = X, int Z = X, int W = X>
F4 pick(F4 a) {
  return pick<X, Y, Z, W>(a, a);
}

/// The floats from float `first` of `from`.
template <class Vector = F4, class From>
Vector load(const From& from, std::size_t first = 0) {
  Vector v;
  std::memcpy(&v, reinterpret_cast<const char*>(&from) + first * sizeof(float), sizeof v);
  return v;
}

/// A `To` that consists of these vectors.
template <class To, class... Vectors>
To make(Vectors... vectors) {
  static_assert(sizeof(To) == (sizeof(Vectors) + ...));
  To result;
  char* to = reinterpret_cast<char*>(&result);
  ((std::memcpy(to, &vectors, sizeof vectors), to += sizeof vectors), ...);
  return result;
}

inline F4 yzx(F4 v) { return pick<1, 2, 0, 3>(v); }
inline F4 zxy(F4 v) { return pick<2, 0, 1, 3>(v); }

/// The cross product as z, x, y.
inline F4 turned_cross(F4 a, F4 b) { return a * yzx(b) - yzx(a) * b; }

/// Hamilton's `b a`, as `(w + z k) a + j (y + x k) a`. A product by `j` or `k` only moves and
/// negates lanes.
inline F4 hamilton(F4 a, F4 b) {
  const F4 ka = pick<1, 0, 3, 2>(a) * F4{-1, 1, 1, -1};
  const F4 after_j = pick<1>(b) * a + pick<0>(b) * ka;
  return pick<2, 3, 0, 1>(after_j) * F4{1, 1, -1, -1} + (pick<3>(b) * a + pick<2>(b) * ka);
}

/// What a rotation adds to `v`. The fourth lane is meaningless.
inline F4 rotation_step(F4 v, F4 q) {
  const F4 swing = turned_cross(q, v + v);
  return pick<3>(q) * yzx(swing) + yzx(q) * swing - zxy(q) * zxy(swing);
}

template <class Quat>
Quat quat_product(const Quat& a, const Quat& b) {
  return make<Quat>(hamilton(load(a), load(b)));
}

template <class Vec3, class Quat>
Vec3 rotated(const Vec3& v, const Quat& q) {
  const F4 start{v.x, v.y, v.z, 0};
  const F4 result = start + rotation_step(start, load(q));
  return {result[0], result[1], result[2]};
}

template <class VQS>
VQS vqs_product(const VQS& child, const VQS& parent) {
  // The scale lies in the translation's fourth lane, so one product scales both.
  const F4 offset = load(parent, 4);
  const F4 scaled = load(child, 4) * pick<3>(offset);
  const F4 moved = scaled + offset + rotation_step(scaled, load(parent));
  return make<VQS>(hamilton(load(child), load(parent)), pick<0, 1, 2, 7>(moved, scaled));
}

/// A VQ's last four bytes are padding, so they are neither read nor written.
template <class VQ>
VQ vq_inverse(const VQ& vq) {
  const F4 back = load(vq) * F4{-1, -1, -1, 1};
  const F4 offset = pick<1, 2, 3, 3>(load(vq, 3));
  const F4 moved = rotation_step(-offset, back) - offset;
  return {make<decltype(vq.rotation)>(back), {moved[0], moved[1], moved[2]}};
}

template <class VQS>
VQS vqs_inverse(const VQS& vqs) {
  const F4 back = load(vqs) * F4{-1, -1, -1, 1};
  const F4 scale = 1 / pick<3>(load(vqs, 4));
  const F4 offset = load(vqs, 4);
  return make<VQS>(back, pick<0, 1, 2, 7>(-(offset + rotation_step(offset, back)) * scale, scale));
}

template <class Vec3, class VQS>
Vec3 vqs_vector(const Vec3& v, const VQS& vqs) {
  const F4 scaled = F4{v.x, v.y, v.z, 0} * vqs.scale;
  const F4 result = scaled + rotation_step(scaled, load(vqs));
  return {result[0], result[1], result[2]};
}

/// A rotation's matrix as its three wrapped diagonals: xx, yy, zz; xy, yz, zx; and yx, zy, xz.
struct Diagonals {
  F4 main, above, below;
};

inline Diagonals diagonals_of(F4 q) {
  const F4 twice = q + q;
  const F4 squares = q * twice;
  const F4 pairs = q * yzx(twice);
  const F4 turns = pick<3>(q) * zxy(twice);
  return {1 - (yzx(squares) + zxy(squares)), pairs + turns, pairs - turns};
}

/// `origin` is in the last three lanes.
template <class Affine>
Affine from_diagonals(const Diagonals& m, F4 origin) {
  const F4 low = pick<0, 4, 1, 5>(m.main, m.above);
  return make<Affine>(pick<0, 1, 6, 4>(low, m.below),
                      pick<2, 3, 4, 6>(low, pick<2, 2, 5, 5>(m.above, m.below)),
                      pick<4, 1, 2, 3>(origin, pick<2>(m.main)));
}

template <class Affine, class VQ>
Affine vq_matrix(const VQ& vq) {
  return from_diagonals<Affine>(diagonals_of(load(vq)), load(vq, 3));
}

template <class Affine, class VQS>
Affine vqs_matrix(const VQS& vqs) {
  const Diagonals m = diagonals_of(load(vqs));
  const F4 scale = pick<3>(load(vqs, 4));
  return from_diagonals<Affine>({m.main * scale, m.above * scale, m.below * scale}, load(vqs, 3));
}

/// In every lane.
inline F4 dot4(F4 a, F4 b) {
  const F4 terms = a * b;
  const F4 pairs = terms + pick<1, 0, 3, 2>(terms);
  return pairs + pick<2, 3, 0, 1>(pairs);
}

/// `-q` if `cosine` is negative.
inline F4 in_hemisphere(F4 q, F4 cosine) {
  using Bits = int __attribute__((vector_size(16)));
  const Bits sign = (cosine < 0) & load<Bits>(-F4{});
  return load(load<Bits>(q) ^ sign);
}

/// `normalize`, which is left to itself where squares could be out of range.
template <class Quat>
Quat normalized(F4 q) {
  const float square = dot4(q, q)[0];
  if (__builtin_expect(square > 1e-30F && square < 1e30F, 1))
    return make<Quat>(q * (1 / std::sqrt(square)));
  return normalize(make<Quat>(q));
}

template <class Quat>
Quat quat_nlerp(const Quat& a, const Quat& b, float t) {
  return normalized<Quat>(load(a) * (1 - t) + in_hemisphere(load(b) * t, dot4(load(a), load(b))));
}

/// For `t` from 0 to 1. The ratio of tangents has its four polynomials in the four lanes, and its
/// denominator is multiplied out.
template <class Quat>
Quat quat_slerp(const Quat& a, const Quat& b, float t) {
  const F4 end = in_hemisphere(load(b), dot4(load(a), load(b)));
  const F4 chord = end - load(a);
  const F4 x = dot4(chord, chord) * 0.25F;
  const auto& c = angle_over_sine;
  const F4 x2 = x * x;
  const float u = 2 * t - 1;
  const F4 squares = x * F4{u * u, u * u, 1, 1} *
                     (c[0] + c[1] * x + x2 * (c[2] + c[3] * x + x2 * (c[4] + c[5] * x)));
  const auto term = [](std::size_t i) {
    return F4{tangent_above[i], tangent_below[i], tangent_below[i], tangent_above[i]};
  };
  const F4 tangents = term(0) + squares * (term(1) + squares * term(2));
  const F4 shares = tangents * pick<2, 3, 0, 1>(tangents);
  return normalized<Quat>(chord * u * pick<0>(shares) + (end + load(a)) * pick<1>(shares));
}

template <class VQS, class Quat>
VQS vqs_lerp(const Quat& turn, const VQS& a, const VQS& b, float t) {
  return make<VQS>(load(turn), load(a, 4) * (1 - t) + load(b, 4) * t);
}

/// An affine matrix's rows, each with a meaningless fourth lane.
struct Rows {
  F4 x, y, z, origin;
};

template <class Affine>
Rows rows_of(const Affine& a) {
  return {load(a), load(a, 3), load(a, 6), pick<1, 2, 3, 3>(load(a, 8))};
}

template <class Affine>
Affine from_rows(const Rows& r) {
  return make<Affine>(pick<0, 1, 2, 4>(r.x, r.y), pick<1, 2, 4, 5>(r.y, r.z),
                      pick<2, 4, 5, 6>(r.z, r.origin));
}

template <class Vec3, class Affine>
Vec3 affine_point(const Vec3& p, const Affine& a) {
  const Rows r = rows_of(a);
  const F4 result = r.origin + r.x * p.x + r.y * p.y + r.z * p.z;
  return {result[0], result[1], result[2]};
}

/// Float `i` of a product is row `i / 3` of the child times column `i % 3` of the parent. Computing
/// the twelve where they lie wastes no lane, and leaves nothing to pack.
template <class Affine>
Affine affine_product(const Affine& child, const Affine& parent) {
  F4 last = pick<4, 1, 2, 3>(load(parent, 8), F4{});
#ifdef __AVX2__
  using F8 = float __attribute__((vector_size(32)));
  F8 first = -F8{};  // Adding to -0 costs nothing.
#pragma GCC unroll 3
  for (std::size_t k = 0; k < 3; ++k) {
    const auto rows = load<F8>(child, k);
    const F4 axis = load(parent, 3 * k);
    const F8 columns = __builtin_shufflevector(axis, axis, 0, 1, 2, 0, 1, 2, 0, 1);
    first += __builtin_shufflevector(rows, rows, 0, 0, 0, 3, 3, 3, 6, 6) * columns;
    last += pick<0, 3, 3, 3>(load(child, 6 + k)) *
            pick<2, 0, 1, 2>(__builtin_shufflevector(columns, columns, 0, 1, 2, 3));
  }
  return make<Affine>(first, last);
#else
  F4 first = -F4{};  // Adding to -0 costs nothing.
  F4 middle = -F4{};
#pragma GCC unroll 3
  for (std::size_t k = 0; k < 3; ++k) {
    const F4 axis = load(parent, 3 * k);
    first += pick<0, 0, 0, 3>(load(child, k)) * pick<0, 1, 2, 0>(axis);
    middle += pick<0, 0, 3, 3>(load(child, 3 + k)) * pick<1, 2, 0, 1>(axis);
    last += pick<0, 3, 3, 3>(load(child, 6 + k)) * pick<2, 0, 1, 2>(axis);
  }
  return make<Affine>(first, middle, last);
#endif
}

template <class Affine>
Affine affine_inverse(const Affine& a) {
  const Rows r = rows_of(a);
  // The cofactors of each row, as z, x, y; then their transpose, which is the adjugate.
  const F4 cx = turned_cross(r.y, r.z);
  const F4 cy = turned_cross(r.z, r.x);
  const F4 cz = turned_cross(r.x, r.y);
  const F4 low = pick<0, 4, 1, 5>(cx, cy);
  const F4 x = pick<2, 3, 5, 5>(low, cz);
  const F4 y = pick<0, 1, 6, 6>(pick<2, 6, 3, 7>(cx, cy), cz);
  const F4 z = pick<0, 1, 4, 4>(low, cz);
  const F4 terms = zxy(r.x) * cx;
  const F4 scale = 1 / (pick<0>(terms) + pick<1>(terms) + pick<2>(terms));
  const Rows back{x * scale, y * scale, z * scale, F4{}};
  return from_rows<Affine>(
      {back.x, back.y, back.z, -(back.x * a.origin.x + back.y * a.origin.y + back.z * a.origin.z)});
}

#endif

}  // namespace rigor::detail::four_lanes
