/// The types and formulas of `math` with a different transform in each SIMD lane. They cannot share
/// its templates, because each instruction set needs its own functions with its own attributes.
/// The guard below lets Highway include a file again for each of them.
#if defined(RIGOR_SIMD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_SIMD_LANES_INL
#undef RIGOR_SIMD_LANES_INL
#else
#define RIGOR_SIMD_LANES_INL
#endif

#include <hwy/highway.h>

#include "flush_subnormals.hpp"
#include "layout.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, block_size>;
using V = hn::Vec<Tag>;
inline constexpr Tag d;
inline constexpr std::size_t lanes = hn::MaxLanes(d);

using IntTag = hn::RebindToSigned<Tag>;
using Ints = hn::Vec<IntTag>;
inline constexpr IntTag ints;

struct V3 {
  V x, y, z;
};

struct V4 {
  V x, y, z, w;
};

struct M3 {
  V3 x, y, z;
};

struct Matrix {
  M3 axes;
  V3 origin;
};

/// The scale of a VQ.
struct Unit {};

/// A VQ, VQS or VQV, for a `Scale` of `Unit`, `V` or `V3`.
template <class Scale>
struct Parts {
  V4 rotation;
  V3 translation;
  Scale scale;
};

HWY_INLINE V all(float value) { return hn::Set(d, value); }
HWY_INLINE V3 all(const Vec3f& v) { return {all(v.x), all(v.y), all(v.z)}; }
HWY_INLINE M3 all(const Mat3f& m) { return {all(m.x), all(m.y), all(m.z)}; }
HWY_INLINE Matrix all(const Affinef& a) { return {all(axes(a)), all(a.origin)}; }

HWY_INLINE V sign_bit(V v) { return hn::And(v, hn::SignBit(d)); }

// Vectors and scales.

HWY_INLINE V3 splat(V s) { return {s, s, s}; }
HWY_INLINE V3 operator-(const V3& v) { return {hn::Neg(v.x), hn::Neg(v.y), hn::Neg(v.z)}; }
HWY_INLINE V3 operator+(const V3& a, const V3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
HWY_INLINE V3 operator-(const V3& a, const V3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
HWY_INLINE V3 operator*(const V3& a, const V3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
HWY_INLINE V3 operator*(const V3& v, V s) { return v * splat(s); }
HWY_INLINE V3 operator*(const V3& v, Unit /*scale*/) { return v; }
HWY_INLINE Unit operator*(Unit /*a*/, Unit /*b*/) { return {}; }

HWY_INLINE V mul_add(V a, V s, V b) { return hn::MulAdd(a, s, b); }
HWY_INLINE V3 mul_add(const V3& a, V s, const V3& b) {
  return {mul_add(a.x, s, b.x), mul_add(a.y, s, b.y), mul_add(a.z, s, b.z)};
}

HWY_INLINE V3 abs(const V3& v) { return {hn::Abs(v.x), hn::Abs(v.y), hn::Abs(v.z)}; }
HWY_INLINE V3 sign_bit(const V3& v) { return {sign_bit(v.x), sign_bit(v.y), sign_bit(v.z)}; }

/// Negates each component whose bit is set in `signs`.
HWY_INLINE V3 flip(const V3& v, const V3& signs) {
  return {hn::Xor(v.x, signs.x), hn::Xor(v.y, signs.y), hn::Xor(v.z, signs.z)};
}

HWY_INLINE Unit reciprocal(Unit scale) { return scale; }
HWY_INLINE V reciprocal(V scale) { return all(1) / scale; }

HWY_INLINE V dot(const V3& a, const V3& b) {
  return mul_add(a.x, b.x, mul_add(a.y, b.y, a.z * b.z));
}

HWY_INLINE V3 cross(const V3& a, const V3& b) {
  return {hn::MulSub(a.y, b.z, a.z * b.y), hn::MulSub(a.z, b.x, a.x * b.z),
          hn::MulSub(a.x, b.y, a.y * b.x)};
}

/// `a × b + c`.
HWY_INLINE V3 cross_add(const V3& a, const V3& b, const V3& c) {
  return {mul_add(a.y, b.z, hn::NegMulAdd(a.z, b.y, c.x)),
          mul_add(a.z, b.x, hn::NegMulAdd(a.x, b.z, c.y)),
          mul_add(a.x, b.y, hn::NegMulAdd(a.y, b.x, c.z))};
}

/// Zero stays zero.
HWY_INLINE V3 normalize(const V3& v) {
  const V square = dot(v, v);
  if (HWY_LIKELY(hn::AllTrue(d, hn::And(square > all(1e-30F), square < all(1e30F))))) {
    return v * reciprocal(hn::Sqrt(square));
  }
  // Dividing by the largest component first keeps the squares in range.
  const V3 size = abs(v);
  const V largest = hn::Max(hn::Max(size.x, size.y), hn::Max(size.z, all(tiny<float>)));
  const V3 scaled = v * hn::ApproximateReciprocal(largest);
  return scaled * reciprocal(hn::Sqrt(hn::Max(dot(scaled, scaled), all(tiny<float>))));
}

// Quaternions.

HWY_INLINE V3 vector_part(const V4& q) { return {q.x, q.y, q.z}; }
HWY_INLINE V4 quat(const V3& v, V w) { return {v.x, v.y, v.z, w}; }
HWY_INLINE V4 identity_rotation() { return quat(splat(all(0)), all(1)); }

HWY_INLINE V4 operator+(const V4& a, const V4& b) {
  return quat(vector_part(a) + vector_part(b), a.w + b.w);
}
HWY_INLINE V4 operator-(const V4& a, const V4& b) {
  return quat(vector_part(a) - vector_part(b), a.w - b.w);
}
HWY_INLINE V4 operator*(const V4& q, V s) { return quat(vector_part(q) * s, q.w * s); }

HWY_INLINE V4 mul_add(const V4& a, V s, const V4& b) {
  return quat(mul_add(vector_part(a), s, vector_part(b)), mul_add(a.w, s, b.w));
}

HWY_INLINE V dot(const V4& a, const V4& b) {
  return mul_add(a.x, b.x, a.y * b.y) + mul_add(a.z, b.z, a.w * b.w);
}

HWY_INLINE V4 select(hn::Mask<Tag> mask, const V4& yes, const V4& no) {
  return {hn::IfThenElse(mask, yes.x, no.x), hn::IfThenElse(mask, yes.y, no.y),
          hn::IfThenElse(mask, yes.z, no.z), hn::IfThenElse(mask, yes.w, no.w)};
}

/// Requires a length that is not near zero.
HWY_INLINE V4 normalize(const V4& q) {
  const V square = dot(q, q);
  return q * reciprocal(square) * hn::Sqrt(square);  // The root and the quotient run side by side.
}

HWY_INLINE V4 normalize_or_identity(const V4& q) {
  return select(dot(q, q) > all(tiny<float>), normalize(q), identity_rotation());
}

HWY_INLINE V4 inverse(const V4& q) { return quat(-vector_part(q), q.w); }

HWY_INLINE V4 same_hemisphere(const V4& q, const V4& reference) {
  return q * hn::IfThenElse(dot(q, reference) < all(0), all(-1), all(1));
}

/// Applies `a`, then `b`.
HWY_INLINE V4 mul(const V4& a, const V4& b) {
  const V3 u = vector_part(a);
  const V3 v = vector_part(b);
  return quat(cross_add(v, u, mul_add(u, b.w, v * a.w)), hn::MulSub(a.w, b.w, dot(u, v)));
}

/// `v R + offset`.
HWY_INLINE V3 rotate_add(const V3& v, const V4& q, const V3& offset) {
  const V3 half_swing = cross(vector_part(q), v);
  const V3 swing = half_swing + half_swing;
  return cross_add(vector_part(q), swing, mul_add(swing, q.w, v + offset));
}

HWY_INLINE V3 rotate(const V3& v, const V4& q) { return rotate_add(v, q, splat(all(-0.0F))); }

/// The rotation as seen in a mirror that negates the axes whose bits are set in `signs`.
HWY_INLINE V4 mirror(const V4& q, const V3& signs) {
  const V3 others = flip({signs.y, signs.z, signs.x}, {signs.z, signs.x, signs.y});
  return quat(flip(vector_part(q), others), q.w);
}

// Matrices.

HWY_INLINE M3 rotation_rows(const V4& q) {
  const V3 v2 = vector_part(q) + vector_part(q);
  const V3 turn = v2 * q.w;
  const V rest_x = hn::NegMulAdd(q.x, v2.x, all(1));
  return {
      {hn::NegMulAdd(q.y, v2.y, hn::NegMulAdd(q.z, v2.z, all(1))), mul_add(q.x, v2.y, turn.z),
       hn::MulSub(q.x, v2.z, turn.y)},
      {hn::MulSub(q.x, v2.y, turn.z), hn::NegMulAdd(q.z, v2.z, rest_x), mul_add(q.y, v2.z, turn.x)},
      {mul_add(q.x, v2.z, turn.y), hn::MulSub(q.y, v2.z, turn.x),
       hn::NegMulAdd(q.y, v2.y, rest_x)}};
}

/// `from_rotation_matrix` in math/quat.hpp, but for its sign.
HWY_INLINE V4 from_rotation_rows(const M3& m) {
  const V3 sum{m.y.z + m.z.y, m.z.x + m.x.z, m.x.y + m.y.x};
  const V3 difference{m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x};
  const V one = all(1);
  const V4 by_x{one + m.x.x - m.y.y - m.z.z, sum.z, sum.y, difference.x};
  const V4 by_y{sum.z, one - m.x.x + m.y.y - m.z.z, sum.x, difference.y};
  const V4 by_z{sum.y, sum.x, one - m.x.x - m.y.y + m.z.z, difference.z};
  const V4 by_w = quat(difference, one + m.x.x + m.y.y + m.z.z);
  return normalize(select(m.z.z < all(0), select(m.x.x > m.y.y, by_x, by_y),
                          select(m.x.x + m.y.y < all(0), by_z, by_w)));
}

HWY_INLINE M3 scale_rows(const V3& s, const M3& m) { return {m.x * s.x, m.y * s.y, m.z * s.z}; }
HWY_INLINE M3 scale_rows(V s, const M3& m) { return scale_rows(splat(s), m); }
HWY_INLINE M3 scale_rows(Unit /*scale*/, const M3& m) { return m; }

HWY_INLINE M3 transpose(const M3& m) {
  return {{m.x.x, m.y.x, m.z.x}, {m.x.y, m.y.y, m.z.y}, {m.x.z, m.y.z, m.z.z}};
}

HWY_INLINE M3 cofactors(const M3& m) { return {cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)}; }

HWY_INLINE V3 transform_vector(const V3& v, const M3& m) {
  return mul_add(m.z, v.z, mul_add(m.y, v.y, m.x * v.x));
}

HWY_INLINE V3 transform_point(const V3& p, const Matrix& m) {
  return mul_add(m.axes.z, p.z, mul_add(m.axes.y, p.y, mul_add(m.axes.x, p.x, m.origin)));
}

HWY_INLINE M3 mul(const M3& a, const M3& b) {
  return {transform_vector(a.x, b), transform_vector(a.y, b), transform_vector(a.z, b)};
}

HWY_INLINE Matrix mul(const Matrix& child, const Matrix& parent) {
  return {mul(child.axes, parent.axes), transform_point(child.origin, parent)};
}

// Transforms with parts.

template <class Scale>
HWY_INLINE Matrix to_matrix(const Parts<Scale>& parts) {
  return {scale_rows(parts.scale, rotation_rows(parts.rotation)), parts.translation};
}

/// Exact for a VQ and a VQS. For a VQV it is the product under `softimage`.
template <class Scale>
HWY_INLINE Parts<Scale> mul(const Parts<Scale>& child, const Parts<Scale>& parent) {
  return {mul(child.rotation, parent.rotation),
          rotate_add(child.translation * parent.scale, parent.rotation, parent.translation),
          child.scale * parent.scale};
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
