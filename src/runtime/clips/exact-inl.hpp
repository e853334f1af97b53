/// Samples a clip's exact groups.
#if defined(RIGOR_CLIPS_EXACT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_CLIPS_EXACT_INL
#undef RIGOR_CLIPS_EXACT_INL
#else
#define RIGOR_CLIPS_EXACT_INL
#endif

#include <algorithm>

#include "clips/sample_queue.hpp"
#include "simd/groups-inl.hpp"
#include "simd/interpolate-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

/// Where a time falls on a timeline. Outside it, both keys are the nearest end.
struct KeyPair {
  std::size_t key;
  std::size_t next;
  float t;
  float seconds;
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

/// `at` has a pair for each pose.
template <class Value>
HWY_INLINE void sample_shared(const KeyGroup& group, const float* values, const KeyPair* at,
                              PoseRun& poses) {
  const std::size_t members = hwy::PopCount(group.joints);
  const std::size_t floats_per_row = sizeof(Value) / sizeof(V) * members;
  const std::size_t floats_per_key = floats_per_row * values_per_key(group.interpolation);
  values += group.first_value;
  poses.store(group, 0, [&](std::size_t pose, std::size_t member) HWY_ATTR {
    const auto rows_of = [&](std::size_t key) HWY_ATTR {
      return [=, first = values + key * floats_per_key + member](std::size_t row)
                 HWY_ATTR { return load_components<Value>(first + row * floats_per_row, members); };
    };
    const KeyPair& pair = at[pose];
    return interpolate<Value>(group, rows_of(pair.key), rows_of(pair.next), all(pair.t),
                              all(pair.seconds));
  });
}

/// Most exact groups of a packed clip are these.
template <class Value>
HWY_INLINE void store_constants(const KeyGroup& group, const float* values, PoseRun& poses) {
  const std::size_t members = hwy::PopCount(group.joints);
  values += group.first_value;
  poses.store(group, 0, [&](std::size_t /*pose*/, std::size_t member) HWY_ATTR {
    return load_components<Value>(values + member, members);
  });
}

/// `clip_times` has a time for each pose, here and below.
template <class Value>
HWY_INLINE void sample_staggered(const ClipData& clip, const StaggeredGroup& staggered,
                                 const float* clip_times, PoseRun& poses) {
  constexpr std::size_t floats_per_row = sizeof(Value) / sizeof(V);
  const ClipHeader& header = clip.header;
  const KeyGroup& group = staggered.group;
  const std::size_t floats_per_key = floats_per_row * values_per_key(group.interpolation);
  const float* const times = clip[header.times].data() + staggered.first_time;
  const float* const values = clip[header.values].data() + group.first_value;
  const Timeline& timeline = clip[header.timelines][group.timeline];
  const float* const index_times = clip[header.times].data() + timeline.first;
  const std::size_t members = hwy::PopCount(group.joints);

  float clamped[SampleQueue::capacity];
  std::uint32_t keys_of[SampleQueue::capacity][block_size + lanes];
  for (std::size_t pose = 0; pose < poses.size(); ++pose) {
    const float time = clamped[pose] =
        std::min(clip_times[pose] > index_times[0] ? clip_times[pose] : index_times[0],
                 index_times[timeline.count - 1]);
    const std::uint16_t* const index = clip[header.key_index].data() + staggered.first_index +
                                       locate(clip, timeline, time).key * members;
    std::ranges::fill(keys_of[pose], 0);  // Lanes past the last member read the first key.
    for (std::size_t member = 0; member < members; ++member)
      keys_of[pose][member] = index[member] + (times[index[member] + 1] <= time ? 1 : 0);
  }

  poses.store(group, 0, [&](std::size_t pose, std::size_t member) HWY_ATTR {
    const std::uint32_t* const keys = keys_of[pose] + member;
    const auto rows_of = [&](std::size_t keys_on) HWY_ATTR {
      return [&, keys_on](std::size_t row) HWY_ATTR -> Value {
        const float* const first = values + keys_on * floats_per_key + row * floats_per_row;
        const V4 quads =
            load_quads([&](std::size_t lane) { return first + keys[lane] * floats_per_key; });
        if constexpr (std::same_as<Value, V4>) {
          return quads;
        } else {
          return vector_part(quads);
        }
      };
    };
    const V4 around = load_quads([&](std::size_t lane) { return times + keys[lane]; });
    const V seconds = hn::Max(around.y - around.x, all(tiny<float>));
    const V t = hn::Max(all(clamped[pose]) - around.x, all(0)) / seconds;
    return interpolate<Value>(group, rows_of(0), rows_of(1), t, seconds);
  });
}

/// Samples `shared`, and the staggered groups. It is not inlined, so that a
/// clip which has only constants does not pay for its setup.
static HWY_NOINLINE HWY_FLATTEN PoseRun sample_keys(const ClipData& clip, const float* clip_times,
                                                    std::span<const SharedGroup> shared,
                                                    PoseRun poses) {
  const ClipHeader& header = clip.header;
  const float* const values = clip[header.values].data();
  std::size_t timeline = header.timelines.count;
  KeyPair at[SampleQueue::capacity];
  for (const SharedGroup& group : shared) {
    if (group.timeline != timeline) {
      timeline = group.timeline;
      for (std::size_t pose = 0; pose < poses.size(); ++pose)
        at[pose] = locate(clip, clip[header.timelines][timeline], clip_times[pose]);
    }
    if (group.part == Part::rotation) {
      sample_shared<V4>(group, values, at, poses);
    } else {
      sample_shared<V3>(group, values, at, poses);
    }
  }
  for (const StaggeredGroup& staggered : clip[header.staggered]) {
    if (staggered.group.part == Part::rotation) {
      sample_staggered<V4>(clip, staggered, clip_times, poses);
    } else {
      sample_staggered<V3>(clip, staggered, clip_times, poses);
    }
  }
  return poses;
}

HWY_INLINE void sample_exact_groups(const ClipData& clip, const float* clip_times, PoseRun& poses) {
  const Timeline* const timelines = clip[clip.header.timelines].data();
  const float* const values = clip[clip.header.values].data();
  const std::span<const SharedGroup> shared = clip[clip.header.shared];
  auto group = shared.begin();
  for (; group != shared.end() && timelines[group->timeline].count == 1 &&
         group->interpolation == Interpolation::step;
       ++group) {
    if (group->part == Part::rotation) {
      store_constants<V4>(*group, values, poses);
    } else {
      store_constants<V3>(*group, values, poses);
    }
  }
  if (group != shared.end() || clip.header.staggered.count > 0)
    poses = sample_keys(clip, clip_times, {group, shared.end()}, poses);
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
