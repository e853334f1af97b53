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
    mask_ = (each(1) << high_bit) - (each(1) << low_bit);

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

  /// Decodes the first channels of the samples around `time`. If `added` is set, it stands
  /// for the samples that the clip adds between those.
  HWY_INLINE void open(const ClipData& clip, float time, const SampleTree* added) {
    const std::uint32_t sample = clip.header.grid.sample_before(time);
    ranges_ = clip[clip.header.ranges];
    rows_ = rows_from(clip, sample);
    added_ = added != nullptr ? *added : added_after(clip, sample);
    t_ = clip.header.grid.share_after(sample, time);
    quad_bytes_ = {};
    first_ = next_ = 0;
    fill();
  }

  /// How far the time is from the first sample to the second.
  [[nodiscard]] HWY_INLINE float share() const { return t_; }

  /// The next `count` channels of the first sample. Those of the second are `to_next` floats on.
  HWY_INLINE const float* take(std::size_t count) {
    if (HWY_UNLIKELY(next_ + count > end_)) refill();
    next_ += count;
    return values_ + (next_ - count - first_);
  }

  static constexpr std::size_t to_next = size + block_size;

 private:
  HWY_INLINE void refill() {
    // Go back to the quad of the first channel that was not taken.
    first_ = next_ / channels_per_quad * channels_per_quad;
    for (; end_ > first_; end_ -= channels_per_quad) {
      for (const std::size_t i : {0, 1}) quad_bytes_[i] -= bytes_of_quad(rows_[i].ends[end_ - 1]);
    }
    fill();
  }

  HWY_INLINE void fill() {
    end_ = std::min(first_ + size, ranges_.size());
    if (HWY_LIKELY(rows_[0].ends == rows_[1].ends)) {
      decode<true>();
    } else {
      decode<false>();
    }
    // An added sample corrects both alike.
    for_each_correction(added_, t_, [&](std::size_t channel, float amount) {
      const std::size_t i = channel - first_;
      if (HWY_UNLIKELY(i >= end_ - first_)) return;
      values_[i] += amount;
      values_[i + to_next] += amount;
    });
  }

  template <bool InOneSegment>
  HWY_INLINE void decode() {
    const std::span<const ChannelRange> ranges = ranges_;
    const auto [before, after] = rows_;
    auto [byte_before, byte_after] = quad_bytes_;
    float* to = values_;
    for (std::size_t channel = first_, end = end_; channel < end; channel += lanes, to += lanes) {
      ChannelCodes codes(ranges.data(), before.ends, ranges.size(), channel, byte_before);
      hn::Store(codes.values_in(before.codes), d, to);
      if constexpr (!InOneSegment)
        codes = ChannelCodes(ranges.data(), after.ends, ranges.size(), channel, byte_after);
      hn::Store(codes.values_in(after.codes), d, to + to_next);
    }
    hn::Store(all(0), d, to);  // The last group's vectors reach this far.
    hn::Store(all(0), d, to + to_next);
    quad_bytes_ = {byte_before, InOneSegment ? byte_before : byte_after};
  }

  alignas(64) float values_[2 * to_next];
  std::span<const ChannelRange> ranges_;
  std::array<SampleRow, 2> rows_;
  SampleTree added_;
  float t_;
  std::array<std::size_t, 2> quad_bytes_;  ///< Where the quad of channel `end_` starts in each.
  std::size_t first_;  ///< The channels from here up to `end_` are in `values_`.
  std::size_t end_;
  std::size_t next_;
};

/// The unit quaternion with these three components, and a fourth that is positive.
HWY_INLINE V4 with_fourth(const V3& v) {
  return quat(v, hn::Sqrt(hn::Max(all(1) - dot(v, v), all(0))));
}

/// Between two rotations that are up to about 30° apart, a series does what a square root and a
/// division would, and sooner. Only the first `count` lanes matter.
HWY_INLINE V4 normalize_near_unit(const V4& q, std::size_t count) {
  const V shortfall = all(1) - dot(q, q);
  if (HWY_UNLIKELY(
          !hn::AllFalse(d, hn::And(shortfall > all(0.02F), hn::FirstN(d, std::min(count, lanes))))))
    return normalize(q);
  return q * polynomial(shortfall, std::array{1.0F, 0.5F, 0.375F, 0.3125F});
}

/// Swaps each lane's w with the component that its two bits of `dropped` name.
HWY_INLINE V4 put_in_order(const V4& q, std::uint32_t dropped) {
  const Words which = hn::And(each(dropped) >> hn::ShiftLeft<1>(hn::Iota(words, 0)), each(3));
  const auto x = hn::RebindMask(d, which == each(0));
  const auto y = hn::RebindMask(d, which == each(1));
  const auto z = hn::RebindMask(d, which == each(2));
  return {hn::IfThenElse(x, q.w, q.x), hn::IfThenElse(y, q.w, q.y), hn::IfThenElse(z, q.w, q.z),
          hn::IfThenElse(x, q.x, hn::IfThenElse(y, q.y, hn::IfThenElse(z, q.z, q.w)))};
}

/// `window` is open on the clip that `groups` are of.
HWY_INLINE void sample_packed_groups(std::span<const PackedGroup> groups, ChannelWindow& window,
                                     Block<VQVf>* pose) {
  const V t = all(window.share());
  for (const PackedGroup *group = groups.data(), *end = group + groups.size(); group != end;) {
    const std::size_t members = hwy::PopCount(group->joints) + group->later_members;
    const float* const before = window.take(group->components * members);
    HWY_FENCE;  // Without it GCC carries the group's 16 bits across the stack, and stalls on them.
    const float* const after = before + ChannelWindow::to_next;
    if (group->part != Part::rotation) {
      group = store_batch(group, members, pose, [&](std::size_t i) HWY_ATTR {
        return lerp(load_components<V3>(before + i, members),
                    load_components<V3>(after + i, members), t);
      });
    } else if (HWY_LIKELY(group->components == 3)) {
      group =
          store_batch(group, members, pose, [&, dropped = group->dropped](std::size_t i) HWY_ATTR {
            const V4 from = with_fourth(load_components<V3>(before + i, members));
            const V4 to = with_fourth(load_components<V3>(after + i, members));
            return put_in_order(normalize_near_unit(lerp(from, to, t), members - i),
                                dropped >> 2 * i);
          });
    } else {
      group = store_batch(group, members, pose, [&](std::size_t i) HWY_ATTR {
        return normalize_or_identity(lerp(load_components<V4>(before + i, members),
                                          load_components<V4>(after + i, members), t));
      });
    }
  }
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
