/// Checks a clip that came from a file for all that the sampling kernels take on trust.
#include <algorithm>
#include <utility>

#include "rig/format.hpp"
#include "rig/scans.hpp"

namespace rigor::detail {
namespace {

constexpr Word exponent_bits = 0x7F800000;

/// The highest of one field, in a table whose entries are a word each.
template <class Entry>
Word highest_in(const ClipData& clip, Table<Entry> table, Word mask) {
  static_assert(sizeof(Entry) == sizeof(Word));
  return table.count == 0 ? 0 : highest_field({clip.words + table.first_word, table.count}, mask);
}

template <class Entry>
bool are_finite(const ClipData& clip, Table<Entry> floats) {
  return highest_in(clip, floats, exponent_bits) < exponent_bits;
}

/// It has no early exit, so that it is vectorised.
bool increase(std::span<const float> times) {
  unsigned faults = 0;
  for (std::size_t i = 1; i < times.size(); ++i) faults |= times[i - 1] < times[i] ? 0 : 1;
  return faults == 0;
}

bool tables_fit(const ClipData& clip) {
  const ClipHeader& h = clip.header;
  if (h.extras.count > 1 || !h.extras.fits(h.word_count)) return false;
  const std::size_t words = clip.pose_words();
  return h.values.fits(words, overread_bytes) && h.times.fits(words, overread_bytes) &&
         h.ranges.fits(words, overread_bytes) && h.segment_bytes.fits(words, overread_bytes) &&
         h.timelines.fits(words) && h.shared.fits(words) && h.staggered.fits(words) &&
         h.key_index.fits(words) && h.packed.fits(words) && h.segments.fits(words) &&
         h.added.fits(words);
}

/// `times` increase, and there is at least one.
bool lie_in_clip(const ClipData& clip, std::span<const float> times) {
  return times.front() >= clip.header.start && times.back() <= clip.header.end;
}

/// For the tables that the exact groups share.
struct KeyBudgets {
  RunBudget values;
  RunBudget times;
  RunBudget key_index;
};

template <class Group>
bool has_valid_members(const Group& group, std::size_t joints) {
  return group.joints != 0 && group.part <= Part::scale &&
         is_within(std::uint64_t{group.block} * block_size, std::bit_width(group.joints), joints);
}

bool is_valid(const ClipData& clip, const Timeline& timeline, KeyBudgets& budgets) {
  if (timeline.count == 0 || !budgets.times.take(timeline.first, timeline.count)) return false;
  const auto times = clip[clip.header.times].subspan(timeline.first, timeline.count);
  // The rate gives a first guess at a key, which must be a number that an integer can hold.
  return increase(times) && lie_in_clip(clip, times) && is_finite(timeline.keys_per_second) &&
         timeline.keys_per_second >= 0 &&
         (double{times.back()} - times.front()) * timeline.keys_per_second <= 2.0 * timeline.count;
}

/// `keys` is how many it has over all its members.
bool is_valid(const ClipData& clip, const KeyGroup& group, std::uint64_t keys,
              KeyBudgets& budgets) {
  return has_valid_members(group, clip.skeleton.size()) &&
         group.interpolation <= Interpolation::cubic &&
         budgets.values.take(group.first_value,
                             keys * floats_per_key(group.part, group.interpolation));
}

bool is_valid(const ClipData& clip, const SharedGroup& group, KeyBudgets& budgets) {
  if (group.timeline >= clip.header.timelines.count) return false;
  const std::uint64_t times = clip[clip.header.timelines][group.timeline].count;
  return is_valid(clip, group, times * group.members(), budgets);
}

bool is_valid(const ClipData& clip, const StaggeredGroup& staggered, KeyBudgets& budgets) {
  const ClipHeader& header = clip.header;
  const KeyGroup& group = staggered.group;
  if (group.timeline >= header.timelines.count || !is_valid(clip, group, staggered.keys, budgets))
    return false;
  const Timeline& timeline = clip[header.timelines][group.timeline];
  const std::uint64_t entries = std::uint64_t{timeline.count} * group.members();
  if (!budgets.times.take(staggered.first_time, staggered.keys) ||
      !budgets.key_index.take(staggered.first_index, entries) ||
      clip[header.times][timeline.first + timeline.count - 1] >= StaggeredGroup::never) {
    return false;
  }

  // Each member has a key or more, and then its end key.
  const auto times = clip[header.times].subspan(staggered.first_time, staggered.keys);
  auto first = times.begin();
  for (std::size_t member = 0; member < group.members(); ++member) {
    const auto end = std::find(first, times.end(), StaggeredGroup::never);
    if (end == first || end == times.end() || !increase({first, end + 1}) ||
        !lie_in_clip(clip, {first, end}))
      return false;
    first = end + 1;
  }
  return first == times.end() &&
         std::ranges::all_of(clip[header.key_index].subspan(staggered.first_index, entries),
                             [&](std::size_t key) {
                               return key + 1 < times.size() && times[key] != StaggeredGroup::never;
                             });
}

bool is_valid(const ClipData& clip, const Segment& segment, std::uint64_t samples,
              RunBudget& bytes) {
  const std::size_t channels = clip.header.ranges.count;
  if (!bytes.take(segment.first_byte, segment_header_bytes(channels) + samples * segment.row_bytes))
    return false;
  const std::uint8_t* const ends = &clip[clip.header.segment_bytes][segment.first_byte] + 1;
  Word row_bits = 0;  // A valid grid leaves too few channels for this to overflow.
  // Four widths at a time, a byte each. One that is negative borrows, and comes out too wide.
  constexpr Word each_byte = 0x01010101;
  Word faults = ends[-1];
  for (std::size_t index = 0; index < channels / channels_per_quad; ++index) {
    const std::size_t i = index * channels_per_quad;
    Word starts = 0;
    Word quad = 0;
    std::memcpy(&starts, ends + i - 1, sizeof starts);
    std::memcpy(&quad, ends + i, sizeof quad);
    starts &= 0xFFFFFF07;  // The first starts within its byte.
    const Word widths = quad - starts;
    faults |= (widths | (widths + (127 - most_code_bits) * each_byte)) & 128 * each_byte;
    row_bits += (quad >> 24) - (starts & 7);
  }
  return faults == 0 && (row_bits + 7) / 8 == segment.row_bytes;
}

bool is_valid(const ClipData& clip, const SampleGrid& grid) {
  if (!is_finite(grid.start) || !is_finite(grid.end) || !is_finite(grid.fps) ||
      !is_finite(grid.period))
    return false;
  return grid.samples >= 2 && grid.samples_per_segment > 0 &&
         std::uint64_t{grid.samples} * clip.skeleton.size() <= most_joint_samples &&
         grid.period > 0 && grid.period <= 1e6 && std::abs(grid.fps * grid.period - 1) < 1e-9 &&
         grid.has_distinct_times() && grid.time_of(grid.samples - 2) <= grid.end &&
         lie_in_clip(clip, std::array{grid.start, grid.end});
}

/// The grid and the other tables are valid.
bool added_samples_are_valid(const ClipData& clip) {
  const ClipHeader& header = clip.header;
  if (header.added.count == 0) return true;
  const std::uint32_t on_grid = header.grid.samples;
  if (header.added.count < on_grid) return false;
  const std::span<const Word> starts = clip[header.added].first(on_grid);
  Word faults = (starts.front() ^ on_grid) | (starts.back() ^ header.added.count);
  for (std::size_t i = 1; i < starts.size(); ++i) faults |= starts[i - 1] > starts[i] ? 1 : 0;
  if (faults != 0) return false;

  // Sampling keeps within a tree, whatever its counts say. So the trees need no walk if every word
  // would pass as a correction, and as a sample.
  const auto fit = [&](std::uint64_t samples) {
    return samples * clip.skeleton.size() <= most_joint_samples;
  };
  const Table<Word> trees{header.added.first_word + on_grid, header.added.count - on_grid};
  if (fit(header.added.count) && are_finite(clip, trees) &&
      highest_in(clip, trees, Correction::channel_mask) < header.ranges.count)
    return true;

  std::uint64_t samples = on_grid;
  const auto check = [&](const AddedSample& added, double /*share*/) {
    ++samples;
    for (const Word word : added.corrections) {
      const Correction correction{word};
      faults |=
          correction.channel() < header.ranges.count && is_finite(correction.amount()) ? 0 : 1;
    }
  };
  for (std::uint32_t sample = 0; sample + 1 < on_grid; ++sample)
    faults |= for_each_added_sample(added_after(clip, sample), check) ? 0 : 1;
  return faults == 0 && fit(samples);
}

/// Whether the later groups of each batch are of its kind, and have the members that it counts.
bool batches_are_whole(std::span<const PackedGroup> groups) {
  const PackedGroup* first = nullptr;
  std::size_t left = 0;
  for (const PackedGroup& group : groups) {
    if (left == 0) {
      first = &group;
      left = group.members() + group.later_members;
    }
    if (left > block_size || group.members() > left || group.part != first->part ||
        group.components != first->components)
      return false;
    left -= group.members();
  }
  return left == 0;
}

bool packed_tables_are_valid(const ClipData& clip) {
  const ClipHeader& header = clip.header;
  if (header.packed.count == 0) return header.added.count == 0;
  std::uint64_t channels = 0;
  if (!batches_are_whole(clip[header.packed])) return false;
  for (const PackedGroup& group : clip[header.packed]) {
    if (!has_valid_members(group, clip.skeleton.size())) return false;
    if (group.components != 3 && group.components != components(group.part)) return false;
    channels += group.components * group.members();
  }
  if (header.ranges.count !=
      (channels + channels_per_quad - 1) / channels_per_quad * channels_per_quad)
    return false;
  // A value is an origin and up to 512 steps, and must be finite.
  const ChannelRange widest{
      highest_in(clip, header.ranges, exponent_bits) |
      highest_in(clip, header.ranges, exponent_bits >> ChannelRange::step_shift)};
  if (!is_finite(2 * widest.origin() + 1024 * widest.step()) || !is_valid(clip, header.grid))
    return false;

  const std::uint64_t length = header.grid.samples_per_segment;
  std::uint64_t left = header.grid.samples;
  if (header.segments.count != (left + length - 1) / length) return false;
  RunBudget bytes(header.segment_bytes.count);
  for (const Segment& segment : clip[header.segments]) {
    const std::uint64_t samples = std::min(length, left);
    if (!is_valid(clip, segment, samples, bytes)) return false;
    left -= samples;
  }
  return added_samples_are_valid(clip);
}

/// Whether no part of a joint is in two groups, and each is in one if the header says so. Otherwise
/// sampling would leave some of a pose as it found it.
bool drives_each_part_once(const ClipData& clip, Memory scratch) {
  const ClipHeader& header = clip.header;
  // For each group: its block, its part, and a bit for each member.
  std::pmr::vector<std::uint64_t> groups(scratch);
  groups.reserve(std::size_t{header.shared.count} + header.staggered.count + header.packed.count);
  std::size_t parts = 0;
  const auto add = [&](const auto& group) {
    const std::uint64_t family = std::uint64_t{group.block} * 3 + static_cast<unsigned>(group.part);
    groups.push_back(family << block_size | group.joints);
    parts += static_cast<std::size_t>(std::popcount(group.joints));
  };
  for (const SharedGroup& group : clip[header.shared]) add(group);
  for (const StaggeredGroup& staggered : clip[header.staggered]) add(staggered.group);
  for (const PackedGroup& group : clip[header.packed]) add(group);
  std::ranges::sort(groups);

  // Each takes in the members of those before it that have its block and its part.
  for (std::size_t i = 1; i < groups.size(); ++i) {
    if (groups[i] >> block_size != groups[i - 1] >> block_size) continue;
    if (static_cast<std::uint16_t>(groups[i] & groups[i - 1]) != 0) return false;
    groups[i] |= groups[i - 1];
  }
  return header.drives_everything == 0 || parts == 3 * clip.skeleton.size();
}

bool extras_are_valid(const ClipData& clip, std::size_t channels) {
  const ExtrasHeader& extras = clip.extras();
  const std::size_t words = clip.header.word_count;
  RunBudget floats(extras.curve_floats.count);
  RunBudget text(extras.text.count);
  const auto is_text = [&](TextRun run) { return text.take(run.first, run.count); };
  if (!extras.curves.fits(words) || !extras.curve_floats.fits(words) ||
      !extras.events.fits(words) || !extras.text.fits(words) || !is_text(extras.name) ||
      !are_finite(clip, extras.curve_floats)) {
    return false;
  }
  std::int64_t last_target = -1;
  for (const Curve& curve : clip[extras.curves]) {
    const bool has_target = curve.target < Curve::root_translation
                                ? curve.target < channels
                                : extras.root_joint < clip.skeleton.size();
    if (!has_target || curve.target <= std::exchange(last_target, curve.target) ||
        curve.keys == 0 || curve.interpolation > static_cast<std::uint32_t>(Interpolation::cubic) ||
        !floats.take(curve.first_float, std::uint64_t{curve.keys} * (1 + curve.floats_per_key()))) {
      return false;
    }
    const std::span<const float> times = keys_of(clip, curve).times;
    if (!increase(times) || !lie_in_clip(clip, times)) return false;
  }
  float last_time = clip.header.start;
  return std::ranges::all_of(clip[extras.events], [&](const EventRecord& event) {
    return is_text(event.name) && is_finite(event.time) &&
           std::exchange(last_time, event.time) <= event.time && event.time <= clip.header.end;
  });
}

}  // namespace

const char* clip_fault(const ClipData& clip, std::size_t channels, Memory scratch) {
  const ClipHeader& header = clip.header;
  KeyBudgets budgets{RunBudget(header.values.count), RunBudget(header.times.count),
                     RunBudget(header.key_index.count)};
  const auto all_valid = [&](auto table) {
    return std::ranges::all_of(clip[table],
                               [&](const auto& entry) { return is_valid(clip, entry, budgets); });
  };
  if (!tables_fit(clip)) return "its tables do not fit in it";
  if (!is_finite(header.start) || !is_finite(header.end) || header.start > header.end ||
      !are_finite(clip, header.times) || !are_finite(clip, header.values)) {
    return "a time or a value is not finite";
  }
  if (!all_valid(header.timelines) || !all_valid(header.shared) || !all_valid(header.staggered))
    return "its keys do not hold together";
  if (!packed_tables_are_valid(clip)) return "its samples do not hold together";
  if (!drives_each_part_once(clip, scratch))
    return "a part of a joint has two tracks, or lacks one";
  if (!extras_are_valid(clip, channels))
    return "its root motion, channels or events do not hold together";
  return nullptr;
}

}  // namespace rigor::detail
