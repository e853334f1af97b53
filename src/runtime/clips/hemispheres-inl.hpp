/// Which sign each of several rotations takes in a blend. `q` and `-q` are one rotation, but blend
/// different ways round. Two take the short way. Three may have no signs that give every pair its
/// short way, and a choice that went by their weights or order would jump as those changed. So each
/// takes the hemisphere of the rotation that is nearest to them all, whatever their weights.
#if defined(RIGOR_CLIPS_HEMISPHERES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_CLIPS_HEMISPHERES_INL
#undef RIGOR_CLIPS_HEMISPHERES_INL
#else
#define RIGOR_CLIPS_HEMISPHERES_INL
#endif

#include "simd/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

/// A rotation to take signs from, and how far from it the others have been.
struct Hemisphere {
  V4 centre;
  V furthest;  ///< The least square of a dot product with the centre,
  V second;    ///< and the next least.

  [[nodiscard]] HWY_INLINE Hemisphere with(const V4& rotation) const {
    const V cosine = dot(rotation, centre);
    const V square = cosine * cosine;
    return {centre, hn::Min(furthest, square), hn::Min(second, hn::Max(furthest, square))};
  }

  /// Whether, in the first `count` lanes, these signs give every pair its short way. They do if the
  /// two widest angles from the centre sum to less than a right angle.
  [[nodiscard]] HWY_INLINE bool holds_every_pair(std::size_t count) const {
    return hn::AllFalse(
        d, hn::And(furthest + second <= all(1), hn::FirstN(d, std::min(count, lanes))));
  }
};

// A pose serves as room for ten numbers a joint: a `Hemisphere`, or a `Spread`.

HWY_INLINE Hemisphere load_hemisphere(const Pose& room, std::size_t joint) {
  const Parts<V3> numbers = load_joints(room, joint);
  return {numbers.rotation, numbers.translation.x, numbers.translation.y};
}

HWY_INLINE void store_hemisphere(const Hemisphere& side, Pose& room, std::size_t joint) {
  float* const to = &Access::blocks(room)[joint / block_size].values[joint % block_size];
  store_components(side.centre, to);
  store_components(V3{side.furthest, side.second, all(0)}, to + 4 * block_size);
}

/// The sum of `qᵀ q` over some rotations, which their signs do not change. Of this symmetric 4×4
/// matrix, `rotation` holds the last row, `translation` xx, yy and zz, and `scale` xy, yz and zx.
using Spread = Parts<V3>;

HWY_INLINE Spread spread_of(const V4& q) {
  const V3 v = vector_part(q);
  return {q * q.w, v * v, v * V3{v.y, v.z, v.x}};
}

HWY_INLINE Spread sum_of(const Spread& a, const Spread& b) {
  return {a.rotation + b.rotation, a.translation + b.translation, a.scale + b.scale};
}

HWY_INLINE std::array<V4, 4> rows_of(const Spread& m) {
  return {V4{m.translation.x, m.scale.x, m.scale.z, m.rotation.x},
          V4{m.scale.x, m.translation.y, m.scale.y, m.rotation.y},
          V4{m.scale.z, m.scale.y, m.translation.z, m.rotation.z}, m.rotation};
}

/// The rotation with the greatest sum of squared dot products: the matrix's first eigenvector.
/// Squaring the matrix again and again leaves every row a multiple of that.
HWY_INLINE V4 centre_of(Spread m) {
  for (int squaring = 0; squaring < 10; ++squaring) {
    const V share = reciprocal(m.translation.x + m.translation.y + m.translation.z + m.rotation.w);
    const std::array<V4, 4> rows = rows_of(m);
    m = spread_of(rows[0] * share);
    for (std::size_t i = 1; i < 4; ++i) m = sum_of(m, spread_of(rows[i] * share));
  }
  V4 longest = m.rotation;
  for (const V4& row : rows_of(m))
    longest = select(dot(row, row) > dot(longest, longest), row, longest);
  return longest;
}

HWY_INLINE void start_spread(const Pose& pose, Pose& room) {
  for (std::size_t joint = 0; joint < room.size(); joint += lanes)
    store_joints(spread_of(load_joints(pose, joint).rotation), room, joint);
}

HWY_INLINE void add_to_spread(const Pose& pose, Pose& room) {
  for (std::size_t joint = 0; joint < room.size(); joint += lanes) {
    store_joints(sum_of(load_joints(room, joint), spread_of(load_joints(pose, joint).rotation)),
                 room, joint);
  }
}

HWY_INLINE void spread_to_hemispheres(Pose& room) {
  for (std::size_t joint = 0; joint < room.size(); joint += lanes)
    store_hemisphere({centre_of(load_joints(room, joint)), all(1), all(1)}, room, joint);
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
