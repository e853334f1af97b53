/// What importers do to a clip's keys.
#include <algorithm>

#include "rigor/analysis/detail/simulation.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::detail {
namespace {

/// Keys that are closer than this many seconds make a jump.
constexpr double jump_seconds = 2e-4;

/// A spline's segment is sampled at no more frames than this, however long it lasts.
constexpr double most_frames_a_segment = 256;

/// A cubic segment whose tangents are its chord is a straight line, and playing it normalises the
/// result. That is nlerp, exactly.
Track as_nlerp(const Track& track) {
  const Keys<Quatd> keys(track);
  Track cubic{track.joint, Part::rotation, Interpolation::cubic, track.times};
  Quatd from = normalize(keys.value(0));
  Quatd slope = from * 0.0;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    append_value(cubic.values, slope);
    append_value(cubic.values, from);
    if (key + 1 < keys.size()) {
      Quatd to = normalize(keys.value(key + 1));
      if (dot(from, to) < 0) to = to * -1.0;
      slope = (to - from) * (1 / std::max(double{track.times[key + 1]} - track.times[key], 1e-20));
      from = to;
    }
    append_value(cubic.values, slope);
  }
  return cubic;
}

/// Only the frames on each side of a key can differ from a linear track, so only those are made.
/// A jump stays one: that an engine spreads it over a frame is not held against the file.
Track resampled(const Track& track, double fps, float end) {
  const std::vector<float>& times = track.times;
  Track even{track.joint, track.part};
  for (std::size_t key = 0; key < times.size(); ++key) {
    const double gap = key + 1 < times.size() ? double{times[key + 1]} - times[key] : 0;
    if (gap > 0 && gap < jump_seconds)
      even.times.insert(even.times.end(), {times[key], times[key + 1]});
    const double first = std::floor(times[key] * fps);
    const double count = track.interpolation == Interpolation::cubic ? std::ceil(gap * fps) + 1 : 1;
    const double stride = std::ceil(count / most_frames_a_segment);
    for (int i = 0; i * stride <= count; ++i) {
      even.times.push_back(std::min(static_cast<float>((first + i * stride) / fps), end));
    }
  }
  std::ranges::sort(even.times);
  even.times.erase(std::unique(even.times.begin(), even.times.end()), even.times.end());
  visit_keys(track, [&](const auto& keys) {
    for (const float time : even.times) append_value(even.values, keys.at(time));
  });
  return even;
}

bool is_interpolated(const Track& track) {
  return track.times.size() > 1 && track.interpolation != Interpolation::step;
}

}  // namespace

std::vector<Track> imported_tracks(const doc::Clip& clip, const Simulation& how) {
  std::vector<Track> tracks = clip.tracks;
  float end = clip.end;
  for (const Track& track : tracks) end = std::max(end, track.times.back());
  for (Track& track : tracks) {
    if (!is_interpolated(track)) continue;
    if (how.fps > 0) track = resampled(track, how.fps, end);
    if (how.nlerp && track.part == Part::rotation && track.interpolation == Interpolation::linear)
      track = as_nlerp(track);
  }
  return tracks;
}

bool is_changed_by_resampling(const Asset& asset, double fps) {
  for (const doc::Clip& clip : asset.clip_info) {
    const auto is_off = [&](float time) {
      return time < clip.end && abs(time - std::round(time * fps) / fps) > 2e-7 * abs(time);
    };
    for (const Track& track : clip.tracks) {
      if (!is_interpolated(track)) continue;
      if (track.interpolation == Interpolation::cubic || std::ranges::any_of(track.times, is_off))
        return true;
    }
  }
  return false;
}

}  // namespace rigor::detail
