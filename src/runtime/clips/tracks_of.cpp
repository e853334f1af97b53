/// Takes a clip's tracks out of their groups again.
#include "clips/clip_data.hpp"
#include "retarget/retargeter_data.hpp"

namespace rigor::detail {
namespace {

/// Appends a track without keys for each member of the group, and returns those.
template <class Group>
std::span<Track> append_members(const Group& group, Interpolation interpolation,
                                std::vector<Track>& tracks) {
  const std::size_t first = tracks.size();
  for (std::uint32_t lane = 0; lane < block_size; ++lane) {
    if ((group.joints >> lane & 1) == 0) continue;
    tracks.push_back({group.block * std::uint32_t{block_size} + lane, group.part, interpolation});
  }
  return std::span(tracks).subspan(first);
}

void append_shared(const ClipData& clip, const SharedGroup& group, std::vector<Track>& tracks) {
  const Timeline& timeline = clip[clip.header.timelines][group.timeline];
  const auto times = clip[clip.header.times].subspan(timeline.first, timeline.count);
  const float* column = &clip[clip.header.values][group.first_value];
  const std::span<Track> members = append_members(group, group.interpolation, tracks);
  for (Track& track : members) {
    track.times.assign(times.begin(), times.end());
    track.values.resize(times.size() * floats_per_key(group.part, group.interpolation));
    for (std::size_t i = 0; i < track.values.size(); ++i)
      track.values[i] = column[i * members.size()];
    ++column;
  }
}

void append_staggered(const ClipData& clip, const StaggeredGroup& staggered,
                      std::vector<Track>& tracks) {
  const KeyGroup& group = staggered.group;
  const std::size_t stride = floats_per_key(group.part, group.interpolation);
  const float* times = &clip[clip.header.times][staggered.first_time];
  const float* values = &clip[clip.header.values][group.first_value];
  for (Track& track : append_members(group, group.interpolation, tracks)) {
    std::size_t count = 1;
    while (times[count] != StaggeredGroup::never) ++count;
    track.times.assign(times, times + count);
    track.values.assign(values, values + count * stride);
    times += count + 1;
    values += (count + 1) * stride;
  }
}

/// The times of all the samples of the packed groups. Beside an added sample a rotation does not
/// keep to the shortest arc, so there each step is halved.
std::vector<float> times_of_samples(const ClipData& clip) {
  const SampleGrid& grid = clip.header.grid;
  if (clip.header.packed.count == 0) return {};
  std::vector<float> times{grid.time_of(0)};
  for (std::uint32_t sample = 0; sample + 1 < grid.samples; ++sample) {
    const double from = times.back();
    const float to = grid.time_of(sample + 1);
    double last_share = 0;
    const auto reach = [&](double share) {
      for (const double step : {(last_share + share) / 2, share}) {
        const auto time = static_cast<float>(std::lerp(from, double{to}, step));
        if (time > times.back() && time < to) times.push_back(time);
      }
      last_share = share;
    };
    for_each_added_sample(added_after(clip, sample),
                          [&](const AddedSample& /*added*/, double share) { reach(share); });
    if (last_share > 0) reach(1);
    times.push_back(to);
  }
  return times;
}

/// The packed tracks, with a linear key at each sample.
std::vector<Track> unpacked_tracks(const ClipData& clip) {
  const ClipHeader& header = clip.header;
  std::vector<Track> tracks;
  for (const PackedGroup& group : clip[header.packed])
    append_members(group, Interpolation::linear, tracks);
  Pose pose(tracks.empty() ? 0 : clip.skeleton.size());
  for (const float time : times_of_samples(clip)) {
    sample_clip(clip, time, pose);
    for (Track& track : tracks) {
      const auto local = std::bit_cast<std::array<float, 10>>(pose.get(track.joint));
      const auto value =
          std::span(local).subspan(first_component(track.part), components(track.part));
      track.times.push_back(time);
      track.values.insert(track.values.end(), value.begin(), value.end());
    }
  }
  return tracks;
}

/// A packed clip turns by nlerp between its samples, and a track by slerp. In a step of θ radians
/// that is cut into n, the two are at most θ³ / 32n² apart, so only a flick needs more keys.
void follow_nlerp(Track& track) {
  constexpr float gap = 5e-5F;
  constexpr float most_pieces = 16;
  const auto key = [&](std::size_t i) {
    const float* q = &track.values[4 * i];
    return Quatf{q[0], q[1], q[2], q[3]};
  };
  Track cut{track.joint, track.part, track.interpolation};
  const auto add = [&](float time, const Quatf& q) {
    if (!cut.times.empty() && time <= cut.times.back()) return;
    cut.times.push_back(time);
    cut.values.insert(cut.values.end(), {q.x, q.y, q.z, q.w});
  };
  add(track.times[0], key(0));
  for (std::size_t i = 1; i < track.times.size(); ++i) {
    const float turn = 2 * std::acos(std::min(abs(dot(key(i - 1), key(i))), 1.0F));
    const float cube = turn * turn * turn;
    // In one piece they are nearer still: θ³ / 250.
    const int pieces = cube > 250 * gap
                           ? static_cast<int>(std::min(std::sqrt(cube / 32 / gap) + 1, most_pieces))
                           : 1;
    for (int piece = 1; piece < pieces; ++piece) {
      const float share = static_cast<float>(piece) / static_cast<float>(pieces);
      const float time = std::lerp(track.times[i - 1], track.times[i], share);
      if (time < track.times[i]) add(time, nlerp(key(i - 1), key(i), share));
    }
    add(track.times[i], key(i));
  }
  track = std::move(cut);
}

}  // namespace

std::vector<Track> tracks_of(const Clip& clip) {
  const ClipData& data = Access::data(clip);
  if (data.links.binding) return bound_tracks(data);
  std::vector<Track> tracks = unpacked_tracks(data);
  for (Track& track : tracks) {
    if (track.part == Part::rotation) follow_nlerp(track);
  }
  for (const SharedGroup& group : data[data.header.shared]) append_shared(data, group, tracks);
  for (const StaggeredGroup& group : data[data.header.staggered])
    append_staggered(data, group, tracks);
  return tracks;
}

std::uint64_t unpacked_track_bytes(const Clip& clip) {
  const ClipData& data = Access::data(clip);
  const ClipHeader& header = data.header;
  std::uint64_t floats = 0;
  const auto add = [&](std::uint64_t keys, Part part, Interpolation interpolation) {
    floats += keys * (1 + floats_per_key(part, interpolation));
  };
  const std::size_t samples = times_of_samples(data).size();
  for (const PackedGroup& group : data[header.packed]) {
    const auto members = static_cast<std::uint64_t>(std::popcount(group.joints));
    add(members * samples, group.part, Interpolation::linear);
  }
  for (const SharedGroup& group : data[header.shared]) {
    const std::uint64_t times = data[header.timelines][group.timeline].count;
    add(group.members() * times, group.part, group.interpolation);
  }
  for (const StaggeredGroup& staggered : data[header.staggered])
    add(staggered.keys, staggered.group.part, staggered.group.interpolation);
  return floats * sizeof(float);
}

}  // namespace rigor::detail
