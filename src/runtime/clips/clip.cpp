/// Validates a clip's tracks, and puts its tables together.
#include <algorithm>

#include "clips/clip_data.hpp"
#include "retarget/retargeter_data.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor {
namespace {

std::optional<std::string> key_fault(std::span<const float> times, std::span<const float> values,
                                     std::size_t key) {
  if (!detail::is_finite(times[key])) return "its time is not finite";
  if (key > 0 && times[key] <= times[key - 1]) {
    return "its time, " + std::to_string(times[key]) + ", is not after that of the key before";
  }
  const std::size_t stride = values.size() / times.size();
  for (const float number : values.subspan(key * stride, stride)) {
    if (!detail::is_finite(number)) return "its value is not finite";
  }
  return std::nullopt;
}

std::optional<std::string> track_fault(const Track& track, std::size_t joints) {
  if (track.joint >= joints) return "the skeleton has " + std::to_string(joints) + " joints";
  if (track.part > Part::scale) return "its part is unknown";
  return detail::keys_fault(track.interpolation, track.times, track.values, components(track.part));
}

std::optional<Error> first_error(std::span<const Track> tracks, std::size_t joints) {
  std::vector<bool> driven(3 * joints);
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const Track& track = tracks[i];
    std::optional<std::string> fault = track_fault(track, joints);
    const std::size_t part = 3 * std::size_t{track.joint} + static_cast<std::size_t>(track.part);
    if (!fault && driven[part]) fault = "an earlier track drives the same part";
    if (fault) {
      return Error{"track " + std::to_string(i) + " (joint " + std::to_string(track.joint) +
                   "): " + *fault};
    }
    driven[part] = true;
  }
  return std::nullopt;
}

std::size_t count_tracks(const detail::KeyTables& keys, const detail::PackedTables& packed) {
  std::size_t count = 0;
  for (const detail::SharedGroup& group : keys.shared) count += group.members();
  for (const detail::StaggeredGroup& staggered : keys.staggered) count += staggered.group.members();
  for (const detail::PackedGroup& group : packed.groups) count += std::popcount(group.joints);
  return count;
}

}  // namespace

std::optional<std::string> detail::keys_fault(Interpolation interpolation,
                                              std::span<const float> times,
                                              std::span<const float> values, std::size_t width) {
  if (interpolation > Interpolation::cubic) return "its interpolation is unknown";
  if (times.empty()) return "it has no keys";
  const std::size_t wanted = times.size() * width * values_per_key(interpolation);
  if (values.size() != wanted) {
    return std::to_string(times.size()) + " keys need " + std::to_string(wanted) +
           " values, but it has " + std::to_string(values.size());
  }
  for (std::size_t key = 0; key < times.size(); ++key) {
    std::optional<std::string> fault = key_fault(times, values, key);
    if (!fault && width == 4 &&
        Keys<Quatd>(interpolation, times, values).value(key) == Quatd{0, 0, 0, 0})
      fault = "its rotation is all zeros";
    if (fault) return "key " + std::to_string(key) + ": " + *fault;
  }
  return std::nullopt;
}

Result<Clip> detail::assemble_clip(const Skeleton& skeleton, float start, float end,
                                   const KeyTables& keys, const PackedTables& packed) {
  ClipHeader header{packed.grid, start, end, count_tracks(keys, packed) == 3 * skeleton.size()};
  // The values go first, where their rows fall on cache lines. The small tables that every sample
  // reads lie together at the end, where they also stand in for the padding after the large ones.
  const auto for_each_table = [&](auto visit) {
    visit(header.values, keys.values);
    visit(header.times, keys.times);
    visit(header.key_index, keys.key_index);
    visit(header.segment_bytes, packed.segment_bytes);
    visit(header.added, packed.added);
    visit(header.ranges, packed.ranges);
    visit(header.segments, packed.segments);
    visit(header.packed, packed.groups);
    visit(header.shared, keys.shared);
    visit(header.staggered, keys.staggered);
    visit(header.timelines, keys.timelines);
  };
  // All are placed before any is filled, so that the keys are copied only once.
  TableWriter writer;
  for_each_table([&]<class Entry>(Table<Entry>& table, const std::vector<Entry>& entries) {
    table = writer.place<Entry>(entries.size());
  });
  if (writer.size() > 0) writer.pad_to(header.segments.first_word + overread_bytes / sizeof(Word));
  for_each_table([&]<class Entry>(Table<Entry> table, const std::vector<Entry>& entries) {
    writer.overwrite<Entry>(table, entries);
  });
  return finish_clip(skeleton, header, writer);
}

detail::RestingBranches detail::find_resting_branches(const ClipData& clip) {
  const SkeletonData& skeleton = Access::data(clip.skeleton);
  if (!RestingBranches::are_for(skeleton)) return {};
  // A bit for each joint that has a track.
  std::array<std::uint16_t, blocks_for(RestingBranches::most_joints)> moves{};
  const auto add = [&](const auto& group) { moves[group.block] |= group.joints; };
  for (const SharedGroup& group : clip[clip.header.shared]) add(group);
  for (const StaggeredGroup& staggered : clip[clip.header.staggered]) add(staggered.group);
  for (const PackedGroup& group : clip[clip.header.packed]) add(group);
  if (clip.links.binding) std::ranges::copy(clip.links.binding->workload.posed, moves.begin());

  RestingBranches resting;
  resting.bits.set() <<=
      RestingBranches::bit_of_block(0);  // Each block rests, until a joint moves.
  const std::span<const Step> steps = skeleton.deep.steps;
  std::size_t next_moving = steps.size();
  for (std::size_t i = steps.size(); i-- > 0;) {
    const std::size_t block = steps[i].joint / block_size;
    if ((moves[block] >> steps[i].joint % block_size & 1) != 0) next_moving = i;
    if (steps[i].subtree <= std::min(next_moving - i, RestingBranches::most_in_a_branch)) {
      resting.bits[i] = true;
    } else {
      resting.bits[RestingBranches::bit_of_block(block)] = false;
    }
  }
  return resting;
}

Result<Clip> detail::finish_clip(const Skeleton& skeleton, ClipHeader header,
                                 const TableWriter& writer, ClipLinks links) {
  if (!writer.fits()) return Error{"a clip holds less than 16 GiB", ErrorKind::limit};
  header.word_count = static_cast<std::uint32_t>(writer.size());
  auto data = std::make_shared<ClipData>(ClipData{header, nullptr, Access::data(skeleton).hierarchy,
                                                  skeleton, writer.finish(), std::move(links)});
  data->words = reinterpret_cast<const Word*>(data->storage.get());
  data->resting = find_resting_branches(*data);
  return Access::handle<Clip>(std::move(data));
}

Result<Clip> Clip::build(const Skeleton& skeleton, std::span<const Track> tracks) {
  if (std::optional<Error> error = first_error(tracks, skeleton.size())) return *std::move(error);
  float start = tracks.empty() ? 0 : tracks[0].times.front();
  float end = start;
  for (const Track& track : tracks) {
    start = std::min(start, track.times.front());
    end = std::max(end, track.times.back());
  }
  return detail::assemble_clip(skeleton, start, end, detail::group_keys(skeleton, tracks, start));
}

float Clip::start() const { return data_->header.start; }

float Clip::end() const { return data_->header.end; }

std::size_t Clip::size_in_bytes() const {
  return sizeof(*data_) + detail::blocks_for(data_->header.word_count) * sizeof(detail::Line);
}

}  // namespace rigor
