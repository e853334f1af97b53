/// Interpolation, with a different pair in each lane.
#if defined(RIGOR_SIMD_INTERPOLATE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_SIMD_INTERPOLATE_INL
#undef RIGOR_SIMD_INTERPOLATE_INL
#else
#define RIGOR_SIMD_INTERPOLATE_INL
#endif

#include "runtime/simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

/// Exact where `a` equals `b`, so a value that is held does not waver.
template <class Value>
HWY_INLINE Value lerp(const Value& a, const Value& b, V t) {
  return mul_add(b - a, t, a);
}

HWY_INLINE Unit lerp(Unit a, Unit /*b*/, V /*t*/) { return a; }

/// Horner's rule. The constant term comes first.
template <class... Higher>
HWY_INLINE V polynomial(V x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return all(constant);
  } else {
    return mul_add(polynomial(x, higher...), x, all(constant));
  }
}

/// Requires unit rotations in one hemisphere. Within rounding of the true slerp for keys up to
/// 180° apart, with no branch and no trigonometric call.
HWY_INLINE V4 slerp(const V4& a, const V4& b, V t) {
  // With 2φ between a and b, and u from -1 to 1, the result lies along
  //   (a + b) + (b - a) tan(uφ) / tan(φ).
  // A Padé approximant gives tan(x) / x as a ratio. Its denominators can be multiplied out, since
  // the sum is normalised anyway.
  const V4 chord = b - a;
  const V sine_squared = dot(chord, chord) * all(0.25F);
  // A Chebyshev fit to (asin(s) / s)² for s² up to a half.
  const V whole = sine_squared * polynomial(sine_squared, 0.999998042F, 0.333605486F, 0.171791475F,
                                            0.161114048F, -0.0757400987F, 0.273408107F);
  const V u = hn::MulSub(t, all(2), all(1));
  const V part = whole * (u * u);
  const auto numerator = [](V x2) HWY_ATTR { return polynomial(x2, 945, -105, 1); };
  const auto denominator = [](V x2) HWY_ATTR { return polynomial(x2, 945, -420, 15); };
  return normalize(mul_add(chord, u * numerator(part) * denominator(whole),
                           (a + b) * (denominator(part) * numerator(whole))));
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
