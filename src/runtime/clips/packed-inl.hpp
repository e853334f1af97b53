/// Samples a clip's packed groups, whose layout is in packed_format.hpp. The channels of the two
/// samples around the time are decoded first, a vector at a time and whatever they belong to. Each
/// batch then takes its own from those.
#if defined(RIGOR_CLIPS_PACKED_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_CLIPS_PACKED_INL
#undef RIGOR_CLIPS_PACKED_INL
#else
#define RIGOR_CLIPS_PACKED_INL
#endif

#include <algorithm>
#include <cstring>

#include "clips/sample_queue.hpp"
#include "simd/groups-inl.hpp"
#include "simd/interpolate-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

using WordTag = hn::RebindToUnsigned<Tag>;
using Words = hn::Vec<WordTag>;
inline constexpr WordTag words;

HWY_INLINE Words each(std::uint32_t word) { return hn::Set(words, word); }

HWY_INLINE Words load_bytes(const std::uint8_t* from) {
  return hn::PromoteTo(words, hn::LoadU(hn::Rebind<std::uint8_t, WordTag>(), from));
}

HWY_INLINE V to_float(Words integer) { return hn::ConvertTo(d, hn::BitCast(ints, integer)); }

/// From the `end` of a quad's last channel. A vector may run past the last quad, where that is any
/// byte at all, so it is kept to what `overread_bytes` allows.
constexpr std::size_t bytes_of_quad(std::uint8_t last_end) { return last_end / 8 % 16; }

/// The bits from `low`, which is under 8, up to but not including `high`.
HWY_INLINE Words bits_between(Words low, Words high) {
#if HWY_TARGET == HWY_WASM
  // It cannot shift each lane by its own count, so each byte looks up how many bits it has.
  constexpr hn::Repartition<std::uint8_t, Tag> bytes;
  const auto lowest_bits =
      hn::Dup128VecFromValues(bytes, 0, 1, 3, 7, 15, 31, 63, 127, 255, 0, 0, 0, 0, 0, 0, 0);
  const auto in_each_byte = hn::BitCast(
      bytes, hn::TableLookupBytes(
                 high, hn::Dup128VecFromValues(words, 0, 0x04040404, 0x08080808, 0x0C0C0C0C)));
  const auto counts = hn::SaturatedSub(in_each_byte, hn::BitCast(bytes, each(0x18100800)));
  const auto below_high = hn::TableLookupBytes(lowest_bits, hn::Min(counts, hn::Set(bytes, 8)));
  return hn::BitCast(words, below_high) - hn::TableLookupBytes(lowest_bits, low);
#else
  return (each(1) << high) - (each(1) << low);
#endif
}

/// How to get the values of a vector of channels from any row of one segment.
class ChannelCodes {
 public:
  /// `ends` is the segment's table of them, and `quad_byte` is where in a row the quad of `channel`
  /// starts. It is moved on to the quad of the next vector.
  HWY_INLINE ChannelCodes(const ChannelRange* ranges, const std::uint8_t* ends,
                          std::size_t channels, std::size_t channel, std::size_t& quad_byte) {
    ends += channel;
    for (std::size_t quad = 0; quad < quads; ++quad) {
      quad_bytes_[quad] = quad_byte;
      if (lanes > 1 || channel % channels_per_quad == channels_per_quad - 1)
        quad_byte += bytes_of_quad(ends[std::min(lanes, (quad + 1) * channels_per_quad) - 1]);
    }

    // A code starts where the one before it ends. For a quad's first, that is counted anew.
    alignas(16) static constexpr std::uint32_t kept_bits[] = {7, 255, 255, 255};
    const Words start = hn::And(load_bytes(ends - 1),
                                hn::LoadDup128(words, kept_bits + (lanes == 1 ? channel % 4 : 0)));
    const Words low_bit = hn::And(start, each(7));
    const Words high_bit = load_bytes(ends) - (start - low_bit);
    first_byte_ = hn::ShiftRight<3>(start);
    mask_ = bits_between(low_bit, high_bit);

    // A code stays where it is in its word, and the scale takes it down to a fraction instead.
    const V to_fraction = hn::BitCast(d, hn::BitCast(words, all(1)) - hn::ShiftLeft<23>(high_bit));
    const Words range = hn::LoadU(words, &ranges[channel].bits);
    const V origin = hn::BitCast(d, hn::And(range, each(ChannelRange::origin_mask)));
    const V step = hn::BitCast(d, hn::ShiftLeft<ChannelRange::step_shift>(range));
    offset_ = mul_add(to_float(load_bytes(ends + channels)), step, origin);
    scale_ = to_float(load_bytes(ends + 2 * channels)) * step * to_fraction;
  }

  [[nodiscard]] HWY_INLINE V values_in(const std::uint8_t* row) const {
    return mul_add(to_float(hn::And(words_in(row), mask_)), scale_, offset_);
  }

 private:
  static constexpr std::size_t quads = (lanes + channels_per_quad - 1) / channels_per_quad;

  /// For each channel, the four bytes that start with the first of its code.
#if HWY_TARGET == HWY_SCALAR
  [[nodiscard]] HWY_INLINE Words words_in(const std::uint8_t* row) const {
    std::uint32_t word = 0;
    std::memcpy(&word, row + quad_bytes_[0] + hn::GetLane(first_byte_), sizeof word);
    return each(word);
  }
#else
  [[nodiscard]] HWY_INLINE Words words_in(const std::uint8_t* row) const {
    constexpr hn::Repartition<std::uint8_t, Tag> bytes;
    alignas(16) static constexpr std::uint32_t lowest_bytes[] = {0, 0x04040404, 0x08080808,
                                                                 0x0C0C0C0C};
    const Words repeated = hn::TableLookupBytes(first_byte_, hn::LoadDup128(words, lowest_bytes));
    return hn::TableLookupBytes(load_quads_of(bytes, row, 0), repeated + each(0x03020100));
  }

  template <class Width>
  HWY_INLINE hn::Vec<Width> load_quads_of(Width width, const std::uint8_t* row,
                                          std::size_t quad) const {
    if constexpr (hn::MaxLanes(Width()) == 16) {
      return hn::LoadU(width, row + quad_bytes_[quad]);
    } else {
      constexpr hn::Half<Width> half;
      return hn::Combine(width, load_quads_of(half, row, quad + hn::MaxLanes(half) / 16),
                         load_quads_of(half, row, quad));
    }
  }
#endif

  std::size_t quad_bytes_[quads];
  Words first_byte_;
  Words mask_;
  V scale_;
  V offset_;
};

/// The decoded channels of two neighbouring samples. It holds a window onto them, so that a clip of
/// any size needs no memory but the stack.
class ChannelWindow {
 public:
  static constexpr std::size_t size = 256;

  /// From a channel of the first sample to the same of the second, in floats.
  static constexpr std::size_t to_next = size + block_size;

  /// Finds the samples around `time`. If `added` is set, it stands for the samples that the clip
  /// adds between those.
  HWY_INLINE void seek(const ClipData& clip, float time, const SampleTree* added) {
    const std::uint32_t sample = clip.header.grid.sample_before(time);
    const SampleTree tree = added != nullptr ? *added : added_after(clip, sample);
    ranges_ = clip[clip.header.ranges].data();
    channels_ = clip.header.ranges.count;
    rows_ = rows_from(clip, sample);
    added_ = tree.data();
    added_words_ = tree.size();
    t_ = clip.header.grid.share_after(sample, time);
  }

  /// How far the time is from the first sample to the second.
  [[nodiscard]] HWY_INLINE float share() const { return t_; }

  /// The channel at `place` in the window.
  [[nodiscard]] HWY_INLINE const float* at(std::size_t place) const { return values_ + place; }

  /// Decodes the first channels.
  HWY_INLINE void open() { fill(0, {}); }

  /// Moves a full window on, so that it starts with the quad of the channel at `place`.
  HWY_NOINLINE HWY_FLATTEN void move_to(std::size_t place) {
    const std::size_t first = first_ + place / channels_per_quad * channels_per_quad;
    for (std::size_t end = first_ + size; end > first; end -= channels_per_quad) {
      for (const std::size_t i : {0, 1}) quad_bytes_[i] -= bytes_of_quad(rows_[i].ends[end - 1]);
    }
    fill(first, quad_bytes_);
  }

 private:
  /// Where a quad starts in each of the two rows.
  using QuadBytes = std::array<std::size_t, 2>;

  HWY_INLINE void fill(std::size_t first, QuadBytes quad_bytes) {
    const std::size_t count = std::min(size, channels_ - first);
    if (HWY_LIKELY(rows_[0].ends == rows_[1].ends)) {
      decode<true>(first, first + count, quad_bytes);
    } else {
      decode<false>(first, first + count, quad_bytes);
    }
    first_ = first;
    // An added sample corrects both alike.
    for_each_correction({added_, added_words_}, t_, [&](std::size_t channel, float amount) {
      const std::size_t i = channel - first;
      if (HWY_UNLIKELY(i >= count)) return;
      values_[i] += amount;
      values_[i + to_next] += amount;
    });
  }

  template <bool InOneSegment>
  HWY_INLINE void decode(std::size_t channel, std::size_t end, QuadBytes quad_bytes) {
    const ChannelRange* const ranges = ranges_;
    const std::size_t channels = channels_;
    const auto [before, after] = rows_;
    auto [byte_before, byte_after] = quad_bytes;
    float* to = values_;
    for (; channel < end; channel += lanes, to += lanes) {
      ChannelCodes codes(ranges, before.ends, channels, channel, byte_before);
      hn::Store(codes.values_in(before.codes), d, to);
      if constexpr (!InOneSegment)
        codes = ChannelCodes(ranges, after.ends, channels, channel, byte_after);
      hn::Store(codes.values_in(after.codes), d, to + to_next);
    }
    hn::Store(all(0), d, to);  // The last group's vectors reach this far.
    hn::Store(all(0), d, to + to_next);
    quad_bytes_ = {byte_before, InOneSegment ? byte_before : byte_after};
  }

  alignas(64) float values_[2 * to_next];
  const ChannelRange* ranges_;
  std::size_t channels_;
  std::array<SampleRow, 2> rows_;
  const Word* added_;
  std::size_t added_words_;
  float t_;
  QuadBytes quad_bytes_;  ///< Of the channel after the window.
  std::size_t first_;     ///< The channel that `values_` start with.
};

/// The fourth component of a unit quaternion, which is positive.
HWY_INLINE V fourth_of(const V3& v) {
  const V square =
      hn::NegMulAdd(v.z, v.z, hn::NegMulAdd(v.y, v.y, hn::NegMulAdd(v.x, v.x, all(1))));
  return hn::Sqrt(hn::Max(square, all(0)));
}

/// Swaps each lane's w with the component that its two bits of `dropped` name.
HWY_INLINE V4 put_in_order(const V4& q, std::uint32_t dropped) {
  alignas(64) static constexpr auto fields = [] {
    std::array<std::array<std::uint32_t, block_size>, 4> table{};
    for (std::uint32_t value = 0; value < 4; ++value) {
      for (std::size_t lane = 0; lane < block_size; ++lane) table[value][lane] = value << 2 * lane;
    }
    return table;
  }();
  const Words which = hn::And(each(dropped), hn::Load(words, fields[3].data()));
  const auto x = hn::RebindMask(d, which == each(0));
  const auto y = hn::RebindMask(d, which == hn::Load(words, fields[1].data()));
  const auto z = hn::RebindMask(d, which == hn::Load(words, fields[2].data()));
  return {hn::IfThenElse(x, q.w, q.x), hn::IfThenElse(y, q.w, q.y), hn::IfThenElse(z, q.w, q.z),
          hn::IfThenElse(x, q.x, hn::IfThenElse(y, q.y, hn::IfThenElse(z, q.z, q.w)))};
}

/// The nlerp of two rotations that are stored as three components each. Only the first `count`
/// lanes matter.
HWY_INLINE V4 nlerp_of_three(const V3& from, const V3& to, V t, std::uint32_t dropped,
                             std::size_t count) {
  const V4 a = quat(from, fourth_of(from));
  const V4 chord = quat(to, fourth_of(to)) - a;
  const V4 q = put_in_order(mul_add(chord, t, a), dropped);
  // The square of its length is 1 - `shortfall`. Up to about 30° apart, a series then does what a
  // square root and a division would, and sooner.
  const V shortfall = hn::NegMulAdd(t, t, t) *
                      mul_add(chord.w, chord.w, dot(vector_part(chord), vector_part(chord)));
  if (HWY_UNLIKELY(
          !hn::AllFalse(d, hn::And(shortfall > all(0.02F), hn::FirstN(d, std::min(count, lanes))))))
    return normalize(q);
  return q * polynomial(shortfall, std::array{1.0F, 0.5F, 0.375F, 0.3125F});
}

/// Works out the `members` of the batch that starts at `group` for each pose, and then stores them.
/// `members_from` is as for `PoseRun::store`. Returns the group after the batch.
template <class MembersFrom>
HWY_INLINE const PackedGroup* store_batch(const PackedGroup* group, std::size_t members,
                                          PoseRun& poses, MembersFrom members_from) {
  using Value = decltype(members_from(0, 0));
  alignas(64) float batches[SampleQueue::capacity + 1][4 * block_size];  // A vector may run over.
  for (std::size_t pose = 0; pose < poses.size(); ++pose) {
    std::size_t i = 0;
    do {
      store_components(members_from(pose, i), batches[pose] + i);
    } while (lanes < block_size && (i += lanes) < members);
  }
  std::size_t done = 0;
  do {
    const std::size_t first = std::exchange(done, done + hwy::PopCount(group->joints));
    poses.store(*group++, first, [&](std::size_t pose, std::size_t i) HWY_ATTR {
      return load_components<Value>(batches[pose] + i);
    });
  } while (done < members);
  return group;
}

/// `windows` has one for each pose, which is open on the clip that `groups` are of.
HWY_INLINE void sample_packed_groups(std::span<const PackedGroup> groups, ChannelWindow* windows,
                                     PoseRun& poses) {
  std::size_t next = 0;
  for (const PackedGroup *group = groups.data(), *end = group + groups.size(); group != end;) {
    const std::size_t members = hwy::PopCount(group->joints) + group->later_members;
    const std::size_t channels = group->components * members;
    if (HWY_UNLIKELY(next + channels > ChannelWindow::size)) {
      for (std::size_t pose = 0; pose < poses.size(); ++pose) windows[pose].move_to(next);
      next %= channels_per_quad;
    }
    const std::size_t place = std::exchange(next, next + channels);
    // `between(from, to, t, i)` interpolates the members from `i` on.
    const auto store = [&]<class Stored>(std::type_identity<Stored>, auto between) HWY_ATTR {
      group = store_batch(group, members, poses, [&](std::size_t pose, std::size_t i) HWY_ATTR {
        const float* const before = windows[pose].at(place + i);
        return between(load_components<Stored>(before, members),
                       load_components<Stored>(before + ChannelWindow::to_next, members),
                       all(windows[pose].share()), i);
      });
    };
    if (group->part != Part::rotation) {
      store(std::type_identity<V3>(), [](const V3& from, const V3& to, V t, std::size_t /*i*/)
                                          HWY_ATTR { return lerp(from, to, t); });
    } else if (HWY_LIKELY(group->components == 3)) {
      store(std::type_identity<V3>(),
            [&, dropped = group->dropped](const V3& from, const V3& to, V t, std::size_t i)
                HWY_ATTR { return nlerp_of_three(from, to, t, dropped >> 2 * i, members - i); });
    } else {
      store(std::type_identity<V4>(),
            [](const V4& from, const V4& to, V t, std::size_t /*i*/)
                HWY_ATTR { return normalize_or_identity(lerp(from, to, t)); });
    }
  }
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
