/// How a clip lies in memory: a header, and tables in one run of 32-bit words. Nothing in either is
/// a pointer, so a file can hold them as they are.
///
/// A pose is stored in blocks of 16 joints. The tracks that drive one part in one block form
/// groups, which are sampled across the SIMD lanes. A group is one of three kinds:
///
/// - A `SharedGroup` has exact keys on one timeline.
/// - A `StaggeredGroup` has exact keys, at times of each track's own.
/// - A `PackedGroup` has evenly spaced, quantised samples; see packed_format.hpp.
#pragma once

#include <bit>

#include "access.hpp"
#include "clips/added_samples.hpp"
#include "clips/packed_format.hpp"
#include "clips/resting_branches.hpp"
#include "layout.hpp"
#include "rigor/runtime/detail/unpack.hpp"
#include "skeleton/skeleton_data.hpp"
#include "tables.hpp"

namespace rigor::detail {

/// Where a part starts among the components of a VQV.
constexpr std::size_t first_component(Part part) {
  return (static_cast<std::size_t>(part) * 7 + 1) / 2;  // 0, 4 and 7, without a branch.
}

constexpr std::size_t floats_per_key(Part part, Interpolation interpolation) {
  return components(part) * values_per_key(interpolation);
}

/// Keys of a rotation that are at most 36° apart take a cheaper slerp.
inline constexpr double gentle_cosine = 0.951;

/// A run of `ClipHeader::times`, which increase.
struct Timeline {
  std::uint32_t first;
  std::uint32_t count;
  float keys_per_second;  ///< On average. It finds an evenly spaced key without a search.
};

/// What both kinds of exact group have.
struct KeyGroup {
  std::uint32_t timeline;
  std::uint32_t first_value;
  std::uint32_t block;
  std::uint16_t joints;  ///< A bit for each joint of the block that is a member.
  Part part;
  Interpolation interpolation;
  /// 1 if no two neighbouring rotations have a dot product under `gentle_cosine`.
  std::uint32_t gentle;

  [[nodiscard]] std::size_t members() const { return std::popcount(joints); }
};

/// Its values lie as `[key][component][member]`, so sampling them all is one search and two runs of
/// loads.
struct SharedGroup : KeyGroup {};

/// The members' keys lie one after another, as in their tracks. Each member ends with a copy of its
/// last key at `never`, so that every key has a next one.
///
/// The timeline is an index, which spares each member a search of its own. For each of its times
/// there is a row of `ClipHeader::key_index` with every member's current key. The times are so
/// close that no member passes more than one key between two of them.
struct StaggeredGroup {
  static constexpr float never = 1e30F;
  static constexpr std::size_t most_keys = 0xFFFF;

  KeyGroup group;
  std::uint32_t first_time;
  std::uint32_t keys;
  std::uint32_t first_index;
};

/// The keys of a channel or of root motion, laid out as in `Track`: their times, then their values.
struct Curve {
  /// The `target`s that are not channels.
  static constexpr std::uint32_t root_translation = 0xFFFFFFFE;
  static constexpr std::uint32_t root_rotation = 0xFFFFFFFF;

  std::uint32_t target;
  std::uint32_t interpolation;
  std::uint32_t keys;
  std::uint32_t first_float;

  [[nodiscard]] std::size_t floats_per_key() const {
    const std::size_t width = target == root_rotation ? 4 : target == root_translation ? 3 : 1;
    return width * values_per_key(static_cast<Interpolation>(interpolation));
  }
};

struct EventRecord {
  float time;
  TextRun name;
};

/// The tables of `ClipExtras`. A clip that has any keeps this in a table of its own.
struct ExtrasHeader {
  Table<Curve> curves;  ///< In the order of their targets.
  Table<float> curve_floats;
  Table<EventRecord> events;  ///< In the order of their times.
  Table<char> text;
  TextRun name;
  std::uint32_t root_joint = 0;
};

struct ClipHeader {
  SampleGrid grid;
  float start = 0;
  float end = 0;
  std::uint32_t drives_everything = 0;  ///< If it is 0, sampling starts from the rest pose.
  std::uint32_t word_count = 0;

  Table<float> values;
  Table<float> times;
  Table<Timeline> timelines;
  Table<SharedGroup> shared;  ///< Those of one timeline are neighbours.
  Table<StaggeredGroup> staggered;
  Table<std::uint16_t> key_index;

  Table<PackedGroup> packed;
  Table<ChannelRange> ranges;
  Table<Segment> segments;
  Table<std::uint8_t> segment_bytes;

  Table<ExtrasHeader> extras;  ///< None or one. It comes before its tables, after all the others.

  Table<Word> added;  ///< `PackedTables::added`. Version 1 of the file ends before this.
};

/// A kernel loads whole vectors, so it may read this far past the end of `values`, `times`,
/// `ranges` and `segment_bytes`. What it finds there does not matter.
inline constexpr std::size_t overread_bytes = 64;

struct Binding;
struct ChannelList;

/// What a clip refers to beyond its words and its skeleton.
struct ClipLinks {
  /// Set if its poses are those of another skeleton's clip. It then has no groups of its own.
  std::shared_ptr<const Binding> binding{};
  /// The channels that its curves' targets count, if it is a rig's clip.
  std::shared_ptr<const ChannelList> channels{};
};

struct ClipData {
  ClipHeader header;
  const Word* words = nullptr;
  std::uint64_t hierarchy = 0;  ///< The skeleton's, here so that checking it costs no cache miss.
  Skeleton skeleton;
  std::unique_ptr<Line[]> storage{};  ///< Holds the words, unless they belong to a file.
  ClipLinks links{};
  RestingBranches resting{};

  template <class Entry>
  [[nodiscard]] std::span<const Entry> operator[](Table<Entry> table) const {
    return table.in(words);
  }

  [[nodiscard]] const ExtrasHeader& extras() const {
    static constexpr ExtrasHeader none;
    return header.extras.count == 0 ? none : (*this)[header.extras][0];
  }

  /// How many words come before the extras.
  [[nodiscard]] std::size_t pose_words() const {
    return header.extras.count == 0 ? header.word_count : header.extras.first_word;
  }

  [[nodiscard]] std::string_view text(TextRun run) const {
    return {(*this)[extras().text].data() + run.first, run.count};
  }
};

struct CurveKeys {
  Interpolation interpolation;
  std::span<const float> times;
  std::span<const float> values;
};

inline CurveKeys keys_of(const ClipData& clip, const Curve& curve) {
  const auto floats = clip[clip.extras().curve_floats].subspan(curve.first_float);
  return {static_cast<Interpolation>(curve.interpolation), floats.first(curve.keys),
          floats.subspan(curve.keys, curve.keys * curve.floats_per_key())};
}

/// One sample's place in its segment.
struct SampleRow {
  const std::uint8_t* ends;  ///< The segment's table of them.
  const std::uint8_t* codes;
};

/// The rows of `sample` and of the one after it.
inline std::array<SampleRow, 2> rows_from(const ClipData& clip, std::uint32_t sample) {
  const ClipHeader& header = clip.header;
  const auto row_in = [&](const Segment& segment, std::size_t row) {
    const std::uint8_t* const first = clip[header.segment_bytes].data() + segment.first_byte;
    return SampleRow{first + 1,
                     first + segment_header_bytes(header.ranges.count) + row * segment.row_bytes};
  };
  const Segment* const segment = &clip[header.segments][sample / header.grid.samples_per_segment];
  const std::uint32_t row = sample % header.grid.samples_per_segment;
  const bool is_last = row + 1 == header.grid.samples_per_segment;
  return {row_in(*segment, row), row_in(segment[is_last ? 1 : 0], is_last ? 0 : row + 1)};
}

/// The samples that are added between `sample` and the one after it.
inline SampleTree added_after(const ClipData& clip, std::uint32_t sample) {
  if (clip.header.added.count == 0) return {};
  const std::span<const Word> table = clip[clip.header.added];
  return table.subspan(table[sample], table[sample + 1] - table[sample]);
}

/// What lies behind `clip`, which must be one that plays on `skeleton`.
inline const ClipData& data_for(const SkeletonData& skeleton, const Clip& clip) {
  const ClipData& data = Access::data(clip);
  RIGOR_REQUIRE(data.hierarchy == skeleton.hierarchy &&
                "a clip plays on the skeleton that it was built for, or on one with its parents");
  return data;
}

/// The tables of the exact groups, while they are being built.
struct KeyTables {
  std::vector<float> values;
  std::vector<float> times;
  std::vector<Timeline> timelines;
  std::vector<SharedGroup> shared;
  std::vector<StaggeredGroup> staggered;
  std::vector<std::uint16_t> key_index;
};

/// What is wrong with keys of `width` floats each, if anything. A width of 4 is a rotation.
[[nodiscard]] std::optional<std::string> keys_fault(Interpolation interpolation,
                                                    std::span<const float> times,
                                                    std::span<const float> values,
                                                    std::size_t width);

/// Groups valid tracks, and leaves out those that only hold the rest value. A constant track
/// gets one key at the clip's `start`, so that no key lies outside the clip.
[[nodiscard]] KeyTables group_keys(const Skeleton& skeleton, std::span<const Track> tracks,
                                   float start);

/// Copies the tables into a clip. It is refused if they are too large for 32-bit offsets.
[[nodiscard]] Result<Clip> assemble_clip(const Skeleton& skeleton, float start, float end,
                                         const KeyTables& keys, const PackedTables& packed = {});

/// For `ClipData::resting`. The clip's groups must be valid.
[[nodiscard]] RestingBranches find_resting_branches(const ClipData& clip);

/// The clip whose tables `writer` holds.
[[nodiscard]] Result<Clip> finish_clip(const Skeleton& skeleton, ClipHeader header,
                                       const TableWriter& writer, ClipLinks links = {});

/// `poses`, with the extras of `other`. `root_joint` is that of its root motion, if the skeletons
/// differ.
[[nodiscard]] Result<Clip> with_extras_of(const Clip& other, const Clip& poses,
                                          std::optional<std::uint32_t> root_joint = {});

/// `sample_clip`, into blocks that need hold nothing yet.
void sample_blocks(const ClipData& clip, float time, Block<VQVf>* pose);

/// `sample`, for a caller that has checked the pose's size and flushes subnormals.
void sample_clip(const ClipData& clip, float time, Pose& pose);

/// Starts to bring into the cache what sampling a packed clip at `time` will read.
void prefetch_clip(const ClipData& clip, float time);

}  // namespace rigor::detail
