/// The tables of a packed clip.
///
/// A *channel* is one component of one joint's part. All channels are sampled at the same, evenly
/// spaced times, and the samples are cut into *segments*. A channel has a range over the whole
/// clip, in 255 steps. In each segment it covers only some of those steps, and divides them by as
/// many bits as it needs there:
///
///     value = origin + step * (base + extent * code / 2^width)
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <vector>

#include "rigor/tracks/track.hpp"

namespace rigor::detail {

static_assert(std::endian::native == std::endian::little);

/// The most samples of all joints together. Packing and unpacking hold them all as floats.
inline constexpr std::uint32_t most_joint_samples = 1 << 25;

/// Sample `i` is at `start + i * period`, rounded to a float. The last is at `end` instead.
struct SampleGrid {
  double period = 0;  ///< In seconds.
  double fps = 0;     ///< Its reciprocal.
  float start = 0;
  float end = 0;
  std::uint32_t samples = 0;  ///< None, or at least two.
  std::uint32_t samples_per_segment = 0;

  [[nodiscard]] float time_of(std::uint32_t sample) const {
    return sample + 1 >= samples ? end : static_cast<float>(start + sample * period);
  }

  /// Whether the times are near enough to 0 for floats to tell neighbouring samples apart.
  [[nodiscard]] bool has_distinct_times() const {
    return double{std::max(-start, end)} * std::numeric_limits<float>::epsilon() * fps <= 0.25;
  }

  /// The sample that starts the interval in which `time` lies. It is never the last.
  [[nodiscard]] std::uint32_t sample_before(float time) const {
    const double position = (double{time} - start) * fps;
    return static_cast<std::uint32_t>(std::min(position > 0 ? position : 0, samples - 2.0));
  }

  /// How far `time` is from `sample` to the next, from 0 to 1. Measuring from the samples' rounded
  /// times gives exactly a sample at each of those.
  [[nodiscard]] float share_after(std::uint32_t sample, float time) const {
    const float from = time_of(sample);
    const float share = (time - from) / (time_of(sample + 1) - from);
    return std::min(share > 0 ? share : 0, 1.0F);
  }
};

/// The packed tracks of one part in one block of 16 joints.
///
/// A block seldom has 16 tracks of a kind, so the groups of several blocks join in a *batch* of up
/// to 16 members, which is decoded as one. Its channels lie as `[component][member]`, after those
/// of the batch before.
struct PackedGroup {
  std::uint32_t block;
  std::uint16_t joints;  ///< A bit for each joint of the block that is a member.
  Part part;
  /// How many channels a member has. A rotation with three gets its fourth component, which is
  /// positive, from its unit length.
  std::uint8_t components : 4;

  // These two are 0, except in the first group of a batch.
  std::uint8_t later_members : 4;  ///< Those of the batch's other groups, which come next.
  /// Two bits for each member of a batch of rotations with three components: which of x, y, z and w
  /// it lacks. Where that is not w, w takes its place among the channels.
  std::uint32_t dropped;

  [[nodiscard]] std::size_t members() const { return std::popcount(joints); }
};

/// A channel's `origin` in the upper 20 bits and its `step` in the lower 12. Each is the leading
/// bits of a float.
struct ChannelRange {
  static constexpr int step_shift = 20;
  static constexpr std::uint32_t origin_mask = 0xFFFFF000;

  std::uint32_t bits;

  [[nodiscard]] float origin() const { return std::bit_cast<float>(bits & origin_mask); }
  [[nodiscard]] float step() const { return std::bit_cast<float>(bits << step_shift); }
};

/// Channels are decoded in quads, each from 16 bytes. Their number is padded to a multiple of this.
inline constexpr std::size_t channels_per_quad = 4;

/// With up to 7 bits before it in its first byte, a code still fits a positive 32-bit integer, and
/// converts to a float exactly.
inline constexpr unsigned most_code_bits = 24;

/// A segment's bytes are a zero; a byte for each channel of `end`, then of `base`, then of
/// `extent`; then a row for each sample. A row is the codes of all channels, lowest bit first.
///
/// `end` is the bit after the channel's code, counted from the byte in which its quad's first code
/// starts. So two neighbouring ends give a width, and a quad's last end leads to the next quad.
struct Segment {
  std::uint32_t first_byte;
  std::uint32_t row_bytes;
};

/// The bytes of a segment before its first row.
constexpr std::size_t segment_header_bytes(std::size_t channels) { return 1 + 3 * channels; }

/// The tables of the packed groups, while they are being built.
struct PackedTables {
  SampleGrid grid;
  std::vector<PackedGroup> groups;
  std::vector<ChannelRange> ranges;
  std::vector<Segment> segments;
  std::vector<std::uint8_t> segment_bytes;
  /// Empty, or for each sample the word at which the tree of the interval after it starts, and then
  /// those trees; see added_samples.hpp. The last sample has the end of the table.
  std::vector<std::uint32_t> added;
};

}  // namespace rigor::detail
