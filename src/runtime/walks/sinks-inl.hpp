/// Where a palette's matrices go: into entries of each of its three types.
#if defined(RIGOR_WALKS_SINKS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_WALKS_SINKS_INL
#undef RIGOR_WALKS_SINKS_INL
#else
#define RIGOR_WALKS_SINKS_INL
#endif

#include <algorithm>
#include <utility>

#include "simd/rows-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

/// Takes the entries of a matrix palette as they come.
template <class Entry>
struct Sink {
  HWY_INLINE void put(const Rows& matrix, Entry& to) { store(matrix, to); }
  HWY_INLINE float finish() { return 0; }
};

/// Collects a vector's worth of matrices, and then converts them together.
template <>
struct Sink<DualQuatf> {
  Line matrices[lanes];
  DualQuatf* places[lanes];
  std::size_t count = 0;
  float lost = 0;

  HWY_INLINE void put(const Rows& matrix, DualQuatf& to) {
    store(matrix, matrices[count]);
    places[count] = &to;
    if (++count == lanes) finish();
  }

  /// Returns the furthest that any axis moved in becoming rigid.
  HWY_NOINLINE HWY_FLATTEN float finish() {
    if (count == 0) return lost;
    const std::size_t last = std::exchange(count, 0) - 1;  // Lanes past it repeat it.
    const Matrix m =
        gather_rows([&](std::size_t lane) { return matrices[std::min(lane, last)].values.data(); });
    const V4 real =
        from_rotation_rows({normalize(m.axes.x), normalize(m.axes.y), normalize(m.axes.z)});
    const V4 dual = mul(real, quat(m.origin * all(0.5F), all(0)));
    store_quads(real, [&](std::size_t lane) { return &places[std::min(lane, last)]->real.x; });
    store_quads(dual, [&](std::size_t lane) { return &places[std::min(lane, last)]->dual.x; });

    const M3 rigid = rotation_rows(real);
    const V3 x = rigid.x - m.axes.x;
    const V3 y = rigid.y - m.axes.y;
    const V3 z = rigid.z - m.axes.z;
    const V worst = hn::MaxOfLanes(d, hn::Max(hn::Max(dot(x, x), dot(y, y)), dot(z, z)));
    return lost = std::max(lost, std::sqrt(hn::GetLane(worst)));
  }
};

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
