/// Moves transforms between memory and lanes: from blocks, where each component is already a row of
/// lanes, and from ordinary arrays of structs, four floats (a quad) at a time.
#if defined(RIGOR_SIMD_MEMORY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_SIMD_MEMORY_INL
#undef RIGOR_SIMD_MEMORY_INL
#else
#define RIGOR_SIMD_MEMORY_INL
#endif

#include <hwy/cache_control.h>

#include "access.hpp"
#include "rigor/runtime/pose.hpp"
#include "simd/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

// clang-format off
template <class Transform> struct LaneType;
template <> struct LaneType<VQf> { using type = Parts<Unit>; };
template <> struct LaneType<VQSf> { using type = Parts<V>; };
template <> struct LaneType<VQVf> { using type = Parts<V3>; };
template <> struct LaneType<Mat3f> { using type = M3; };
template <> struct LaneType<Affinef> { using type = Matrix; };
// clang-format on

template <class Transform>
using LanesOf = typename LaneType<Transform>::type;

/// Calls `visit` on each vector of `value`, in the order of the members of its type in `math`.
template <class Value, class Visit>
HWY_INLINE void for_each_component(Value& value, Visit&& visit) {
  using Plain = std::remove_const_t<Value>;
  if constexpr (std::same_as<Plain, V>) {
    visit(value);
  } else if constexpr (std::same_as<Plain, V4>) {
    visit(value.x), visit(value.y), visit(value.z), visit(value.w);
  } else if constexpr (std::same_as<Plain, Matrix>) {
    for_each_component(value.axes, visit);
    for_each_component(value.origin, visit);
  } else if constexpr (!std::same_as<Plain, Unit>) {
    auto& [first, second, third] = value;
    for_each_component(first, visit);
    for_each_component(second, visit);
    for_each_component(third, visit);
  }
}

/// Reads components that lie `stride` floats apart.
template <class Value>
HWY_INLINE Value load_components(const float* from, std::size_t stride = block_size) {
  Value value;
  for_each_component(value, [&](V& component) HWY_ATTR {
    component = hn::LoadU(d, from);
    from += stride;
  });
  return value;
}

template <class Value>
HWY_INLINE void store_components(const Value& value, float* to, std::size_t stride = block_size) {
  for_each_component(value, [&](const V& component) HWY_ATTR {
    hn::Store(component, d, to);
    to += stride;
  });
}

/// The vector of transforms that starts at `lane` of a block.
template <class Transform>
HWY_INLINE LanesOf<Transform> load(const Block<Transform>& block, std::size_t lane) {
  return load_components<LanesOf<Transform>>(block.values.data() + lane);
}

template <class Transform>
HWY_INLINE void store(const LanesOf<Transform>& value, Block<Transform>& block, std::size_t lane) {
  store_components(value, block.values.data() + lane);
}

/// As `store`, past the cache. Call `hwy::FlushStream` before another thread reads the block.
template <class Transform>
HWY_INLINE void stream(const LanesOf<Transform>& value, Block<Transform>& block, std::size_t lane) {
  float* to = block.values.data() + lane;
  for_each_component(value, [&](const V& component) HWY_ATTR {
    hn::Stream(component, d, to);
    to += block_size;
  });
}

/// The vector of a pose's joints that starts at `joint`.
HWY_INLINE Parts<V3> load_joints(const Pose& pose, std::size_t joint) {
  return load(Access::blocks(pose)[joint / block_size], joint % block_size);
}

HWY_INLINE void store_joints(const Parts<V3>& value, Pose& pose, std::size_t joint) {
  store(value, Access::blocks(pose)[joint / block_size], joint % block_size);
}

HWY_INLINE const char* address_past(const void* from, std::size_t bytes) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): a pointer may not be moved past its array.
  return reinterpret_cast<const char*>(reinterpret_cast<std::uintptr_t>(from) + bytes);
}

/// Asks for the cache line that is `bytes` past `from`. It need not exist.
HWY_INLINE void prefetch(const void* from, std::size_t bytes) {
  hwy::Prefetch(address_past(from, bytes));
}

/// The same for a line that is not needed yet, which stays out of the smallest cache.
HWY_INLINE void prefetch_far(const void* from, std::size_t bytes) {
#if defined(__GNUC__)
  __builtin_prefetch(address_past(from, bytes), 0, 2);
#else
  prefetch(from, bytes);
#endif
}

#if HWY_TARGET == HWY_SCALAR

template <class Address>
HWY_INLINE V4 load_quads(Address address) {
  return load_components<V4>(address(0), 1);
}

template <class Address>
HWY_INLINE void store_quads(const V4& quads, Address address) {
  float* to = address(0);
  for_each_component(quads, [&](V component) { *to++ = hn::GetLane(component); });
}

HWY_INLINE void store_local_row(const V4& quads, float* row, std::size_t lane) {
  store_quads(quads, [&](std::size_t /*lane*/) { return row + LocalMatrices::offset(lane); });
}

#else

/// Transposes each 4×4 square that the four vectors form.
HWY_INLINE V4 transpose_quads(const V4& v) {
  constexpr hn::Repartition<std::uint64_t, Tag> pairs;
  const auto xy_low = hn::BitCast(pairs, hn::InterleaveLower(d, v.x, v.y));
  const auto zw_low = hn::BitCast(pairs, hn::InterleaveLower(d, v.z, v.w));
  const auto xy_high = hn::BitCast(pairs, hn::InterleaveUpper(d, v.x, v.y));
  const auto zw_high = hn::BitCast(pairs, hn::InterleaveUpper(d, v.z, v.w));
  return {hn::BitCast(d, hn::InterleaveLower(pairs, xy_low, zw_low)),
          hn::BitCast(d, hn::InterleaveUpper(pairs, xy_low, zw_low)),
          hn::BitCast(d, hn::InterleaveLower(pairs, xy_high, zw_high)),
          hn::BitCast(d, hn::InterleaveUpper(pairs, xy_high, zw_high))};
}

/// The quads of elements `first`, `first + 4` and so on, side by side.
template <class Width, class Address>
HWY_INLINE hn::Vec<Width> join_quads(Width width, Address address, std::size_t first) {
  if constexpr (hn::MaxLanes(Width()) == 4) {
    return hn::LoadU(width, address(first));
  } else {
    constexpr hn::Half<Width> half;
    return hn::Combine(width, join_quads(half, address, first + hn::MaxLanes(half)),
                       join_quads(half, address, first));
  }
}

template <class Width, class Address>
HWY_INLINE void split_quads(Width width, hn::Vec<Width> v, Address address, std::size_t first) {
  if constexpr (hn::MaxLanes(Width()) == 4) {
    hn::StoreU(v, width, address(first));
  } else {
    constexpr hn::Half<Width> half;
    split_quads(half, hn::LowerHalf(half, v), address, first);
    split_quads(half, hn::UpperHalf(half, v), address, first + hn::MaxLanes(half));
  }
}

/// Lane `i` of the result holds the four floats at `address(i)`.
template <class Address>
HWY_INLINE V4 load_quads(Address address) {
  return transpose_quads({join_quads(d, address, 0), join_quads(d, address, 1),
                          join_quads(d, address, 2), join_quads(d, address, 3)});
}

template <class Address>
HWY_INLINE void store_quads(const V4& quads, Address address) {
  std::size_t first = 0;
  const V4 transposed = transpose_quads(quads);
  for_each_component(transposed, [&](V v) HWY_ATTR { split_quads(d, v, address, first++); });
}

/// Quad `i` of the result holds four neighbouring transforms of a block, from `address(i)` on.
template <class Value, class Address>
HWY_INLINE Value load_side_by_side(Address address) {
  Value value;
  std::size_t offset = 0;
  for_each_component(value, [&](V& component) HWY_ATTR {
    component = join_quads(
        d, [&](std::size_t lane) { return address(lane / 4) + offset; }, 0);
    offset += block_size;
  });
  return value;
}

/// Writes one row of `LocalMatrices`, for the vector that starts at `lane`.
HWY_INLINE void store_local_row(const V4& quads, float* row, std::size_t lane) {
  store_components(transpose_quads(quads), row + lane);
}

#endif

/// Where the quad that holds `component` starts. The last one overlaps its neighbour rather than
/// run past the struct.
template <class Transform>
constexpr std::size_t quad_start(std::size_t component) {
  const std::size_t last = sizeof(Transform) / sizeof(float) - 4;
  return component / 4 * 4 < last ? component / 4 * 4 : last;
}

/// Lane `i` of the result holds the transform at `address(i)`.
template <class Transform, class Address>
HWY_INLINE LanesOf<Transform> gather(Address address) {
  V components[12];
  HWY_UNROLL(3)
  for (std::size_t i = 0; i < float_count<Transform>; i += 4) {
    std::size_t next = quad_start<Transform>(i);
    const V4 quads = load_quads(
        [&](std::size_t lane) { return reinterpret_cast<const float*>(address(lane)) + next; });
    for_each_component(quads, [&](V v) HWY_ATTR { components[next++] = v; });
  }
  LanesOf<Transform> value;
  std::size_t next = 0;
  for_each_component(value, [&](V& v) HWY_ATTR { v = components[next++]; });
  return value;
}

template <class Transform>
HWY_INLINE LanesOf<Transform> load_array(const Transform* from) {
  return gather<Transform>([from](std::size_t lane) { return from + lane; });
}

/// Writes lane `i` to the transform at `address(i)`.
template <class Transform, class Address>
HWY_INLINE void scatter(const LanesOf<Transform>& value, Address address) {
  V components[12];
  components[7] = all(0);  // A VQ's padding.
  std::size_t next = 0;
  for_each_component(value, [&](V v) HWY_ATTR { components[next++] = v; });
  HWY_UNROLL(3)
  for (std::size_t i = 0; i < float_count<Transform>; i += 4) {
    const std::size_t start = quad_start<Transform>(i);
    const V* quad = components + start;
    store_quads({quad[0], quad[1], quad[2], quad[3]},
                [&](std::size_t lane) { return reinterpret_cast<float*>(address(lane)) + start; });
  }
}

template <class Transform>
HWY_INLINE void store_array(const LanesOf<Transform>& value, Transform* to) {
  scatter<Transform>(value, [to](std::size_t lane) { return to + lane; });
}

/// Lane `i` of the result holds the matrix whose three `Float3x4` rows start at `address(i)`.
template <class Address>
HWY_INLINE Matrix gather_rows(Address address) {
  const V4 x = load_quads(address);
  const V4 y = load_quads([&](std::size_t lane) { return address(lane) + 4; });
  const V4 z = load_quads([&](std::size_t lane) { return address(lane) + 8; });
  return {transpose({vector_part(x), vector_part(y), vector_part(z)}), {x.w, y.w, z.w}};
}

/// The reverse of `gather_rows`.
template <class Address>
HWY_INLINE void scatter_rows(const Matrix& m, Address address) {
  const M3 rows = transpose(m.axes);
  store_quads(quat(rows.x, m.origin.x), address);
  store_quads(quat(rows.y, m.origin.y), [&](std::size_t lane) { return address(lane) + 4; });
  store_quads(quat(rows.z, m.origin.z), [&](std::size_t lane) { return address(lane) + 8; });
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
