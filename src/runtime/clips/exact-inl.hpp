/// Samples a clip's exact groups.
#if defined(RIGOR_CLIPS_EXACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_CLIPS_EXACT_INL
#undef RIGOR_CLIPS_EXACT_INL
#else
#define RIGOR_CLIPS_EXACT_INL
#endif

#include <algorithm>

#include "simd/groups-inl.hpp"
#include "simd/interpolate-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

/// Where a time falls on a timeline. Outside it, both keys are the nearest end.
struct KeyPair {
  std::size_t key = 0;
  std::size_t next = 0;
  float t = 0;
  float seconds = 0;
};

/// The last key that is not after `time`, which lies strictly between the first key and the last.
HWY_INLINE std::size_t find_key(const float* times, const Timeline& timeline, float time) {
  const std::size_t last = timeline.count - 1;
  const double guess = (double{time} - times[0]) * timeline.keys_per_second;
  std::size_t key = std::min(static_cast<std::size_t>(static_cast<std::int64_t>(guess)), last - 1);
  if (time >= times[key] && time < times[key + 1]) return key;

  // A binary search with no branch on the data, so that a seek costs what playing does.
  key = 0;
  for (std::size_t left = last; left > 1; left -= left / 2) {
    key += times[key + left / 2] <= time ? left / 2 : 0;
  }
  return key;
}

HWY_INLINE KeyPair locate(const ClipData& clip, const Timeline& timeline, float time) {
  const float* const times = clip[clip.header.times].data() + timeline.first;
  const std::size_t last = timeline.count - 1;
  if (last == 0 || !(time > times[0])) return {};
  if (time >= times[last]) return {last, last};
  const std::size_t key = find_key(times, timeline, time);
  const double seconds = double{times[key + 1]} - times[key];
  return {key, key + 1, static_cast<float>((double{time} - times[key]) / seconds),
          static_cast<float>(seconds)};
}

/// The value at the share `t` of the `seconds` between two keys. `before(i)` and `after(i)` give
/// row `i` of each: a cubic key has three, which are its in-tangent, its value and its out-tangent.
/// `Value` is `V4` for rotations and `V3` otherwise.
template <class Value, class Before, class After>
HWY_INLINE Value interpolate(const KeyGroup& group, Before before, After after, V t, V seconds) {
  constexpr bool is_rotation = std::same_as<Value, V4>;
  if (HWY_LIKELY(group.interpolation == Interpolation::linear)) {
    const Value from = before(0);
    const Value to = after(0);
    if constexpr (is_rotation) {
      return group.gentle != 0 ? gentle_slerp(from, to, t) : slerp(from, to, t);
    } else {
      return lerp(from, to, t);
    }
  }
  if (group.interpolation == Interpolation::step) return before(0);

  const V s = all(1) - t;
  const V bend = t * s * seconds;
  Value value = lerp(before(1), after(1), t * t * (all(1) + s + s));
  value = mul_add(before(2), bend * s, value);
  value = mul_add(after(0), hn::Neg(bend * t), value);
  if constexpr (is_rotation) return normalize_or_identity(value);
  return value;
}

template <class Value>
HWY_INLINE void sample_shared(const KeyGroup& group, const float* values, const KeyPair& at,
                              Block<VQVf>* pose) {
  const std::size_t members = hwy::PopCount(group.joints);
  const std::size_t floats_per_row = sizeof(Value) / sizeof(V) * members;
  const std::size_t floats_per_key = floats_per_row * values_per_key(group.interpolation);
  store_group(group, pose, [&](std::size_t member) HWY_ATTR {
    const auto rows_of = [&](std::size_t key) HWY_ATTR {
      return [=, first = values + key * floats_per_key + member](std::size_t row)
                 HWY_ATTR { return load_components<Value>(first + row * floats_per_row, members); };
    };
    return interpolate<Value>(group, rows_of(at.key), rows_of(at.next), all(at.t), all(at.seconds));
  });
}

template <class Value>
HWY_INLINE void sample_staggered(const ClipData& clip, const StaggeredGroup& staggered, float time,
                                 Block<VQVf>* pose) {
  constexpr std::size_t floats_per_row = sizeof(Value) / sizeof(V);
  const ClipHeader& header = clip.header;
  const KeyGroup& group = staggered.group;
  const std::size_t floats_per_key = floats_per_row * values_per_key(group.interpolation);
  const float* const times = clip[header.times].data() + staggered.first_time;
  const float* const values = clip[header.values].data() + group.first_value;

  const Timeline& timeline = clip[header.timelines][group.timeline];
  const float* const index_times = clip[header.times].data() + timeline.first;
  time = std::min(time > index_times[0] ? time : index_times[0], index_times[timeline.count - 1]);
  const std::size_t members = hwy::PopCount(group.joints);
  const std::uint16_t* const index = clip[header.key_index].data() + staggered.first_index +
                                     locate(clip, timeline, time).key * members;

  // Lanes past the last member read the first key.
  std::uint32_t keys[block_size + lanes] = {};
  for (std::size_t member = 0; member < members; ++member)
    keys[member] = index[member] + (times[index[member] + 1] <= time ? 1 : 0);

  store_group(group, pose, [&](std::size_t member) HWY_ATTR {
    const auto rows_of = [&](std::size_t keys_on) HWY_ATTR {
      return [&, keys_on](std::size_t row) HWY_ATTR -> Value {
        const float* const first = values + keys_on * floats_per_key + row * floats_per_row;
        const V4 quads = load_quads(
            [&](std::size_t lane) { return first + keys[member + lane] * floats_per_key; });
        if constexpr (std::same_as<Value, V4>) {
          return quads;
        } else {
          return vector_part(quads);
        }
      };
    };
    const V4 around = load_quads([&](std::size_t lane) { return times + keys[member + lane]; });
    const V seconds = hn::Max(around.y - around.x, all(tiny<float>));
    const V t = hn::Max(all(time) - around.x, all(0)) / seconds;
    return interpolate<Value>(group, rows_of(0), rows_of(1), t, seconds);
  });
}

HWY_INLINE void sample_exact_groups(const ClipData& clip, float time, Block<VQVf>* pose) {
  const ClipHeader& header = clip.header;
  std::size_t timeline = header.timelines.count;
  KeyPair at;
  for (const SharedGroup& group : clip[header.shared]) {
    if (group.timeline != timeline) {
      timeline = group.timeline;
      at = locate(clip, clip[header.timelines][timeline], time);
    }
    const float* const values = clip[header.values].data() + group.first_value;
    if (group.part == Part::rotation) {
      sample_shared<V4>(group, values, at, pose);
    } else {
      sample_shared<V3>(group, values, at, pose);
    }
  }
  for (const StaggeredGroup& staggered : clip[header.staggered]) {
    if (staggered.group.part == Part::rotation) {
      sample_staggered<V4>(clip, staggered, time, pose);
    } else {
      sample_staggered<V3>(clip, staggered, time, pose);
    }
  }
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
