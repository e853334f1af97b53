#include "measure/times.hpp"

#include <algorithm>

#include "rigor/math.hpp"

namespace rigor::detail {
namespace {

constexpr int parts_of_a_clip = 128;
constexpr int parts_of_a_swing = 8;

/// The keys of a track or a channel.
struct Curve {
  std::span<const float> times;
  std::span<const float> values;
  std::size_t width = 1;
  Interpolation interpolation = Interpolation::linear;
  std::optional<Part> part{};  ///< Empty for a morph weight.
};

/// Whether the two ends and the middle of the segment before `key` could miss an extreme.
bool swings(const Curve& curve, std::size_t key, float tolerance) {
  const std::size_t width = curve.width;
  const bool is_cubic = curve.interpolation == Interpolation::cubic;
  const float* from = &curve.values[width * (is_cubic ? 3 * key - 2 : key - 1)];
  const float* to = from + (is_cubic ? 3 * width : width);
  float overlap = 0;
  float magnitude = curve.part ? 0 : 1;
  float change = 0;
  for (std::size_t i = 0; i < width; ++i) {
    overlap += from[i] * to[i];
    magnitude = std::max(magnitude, std::max(abs(from[i]), abs(to[i])));
    change = std::max(change, abs(to[i] - from[i]));
  }
  constexpr float cosine_of_10_degrees = 0.985F;  // Of the quaternion, so a turn of 20°.
  if (curve.part == Part::rotation && (is_cubic ? overlap : abs(overlap)) < cosine_of_10_degrees) {
    return true;
  }
  if (curve.part == Part::scale && change > magnitude / 3) return true;
  if (!is_cubic) return false;

  // A cubic strays from the parabola through its ends and its middle by up to a twentieth of its
  // leading coefficient.
  const float duration = curve.times[key] - curve.times[key - 1];
  for (std::size_t i = 0; i < width; ++i) {
    const float slopes = (from[width + i] + from[2 * width + i]) * duration;
    if (abs(2 * (from[i] - to[i]) + slopes) / 20 > tolerance / 4 * magnitude) return true;
  }
  return false;
}

/// A time worth sampling.
struct Instant {
  double time = 0;
  bool jumps = false;  ///< Some value is not continuous here.
};

/// Gathers the instants of curves. Most curves have the times of the one before, and cost little.
class InstantList {
 public:
  InstantList(std::vector<Instant>& instants, double offset, double tolerance)
      : instants_(instants), offset_(offset), tolerance_(static_cast<float>(tolerance)) {}

  void add(const doc::Clip& clip) {
    for (const Track& track : clip.tracks) {
      add({track.times, track.values, track.part == Part::rotation ? 4U : 3U, track.interpolation,
           track.part});
    }
    for (const doc::Channel& channel : clip.channels) {
      if (channel.kind != doc::ChannelKind::morph_weight) continue;
      add({channel.times, channel.values, 1, channel.interpolation});
    }
  }

 private:
  void add(const Curve& curve) {
    const std::span<const float> times = curve.times;
    if (!std::ranges::equal(times, last_times_)) {
      last_times_ = times;
      divided_.assign(times.size(), false);
      for (std::size_t key = 0; key < times.size(); ++key) {
        // Two keys with no time to speak of between them are how a linear track jumps.
        const bool jumps =
            key > 0 && times[key] - times[key - 1] <= 1e-6F * std::max(abs(times[key]), 1.0F);
        instants_.push_back({times[key] - offset_, jumps});
      }
      has_steps_ = false;
    }
    if (curve.interpolation == Interpolation::step) {
      for (std::size_t key = 1; !has_steps_ && key < times.size(); ++key) {
        instants_.push_back({std::nextafter(times[key], times[key - 1]) - offset_, true});
      }
      has_steps_ = true;
      return;
    }
    if (curve.part == Part::translation && curve.interpolation == Interpolation::linear) return;
    for (std::size_t key = 1; key < times.size(); ++key) {
      if (divided_[key] || !swings(curve, key, tolerance_)) continue;
      divided_[key] = true;
      for (int part = 1; part < parts_of_a_swing; ++part) {
        const double share = static_cast<double>(part) / parts_of_a_swing;
        instants_.push_back({std::lerp(double{times[key - 1]}, times[key], share) - offset_});
      }
    }
  }

  std::vector<Instant>& instants_;
  double offset_;
  float tolerance_;
  std::span<const float> last_times_;
  std::vector<bool> divided_;  ///< For each of `last_times_`, the segment before it.
  bool has_steps_ = false;
};

void sort_and_merge(std::vector<float>& times) {
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
}

/// Two files round one time differently, and at a jump that would look like a difference. So times
/// within `margin` of each other count as one, and a jump is sampled from a margin on each side.
std::vector<float> merge_near(std::vector<Instant>& instants, double margin) {
  std::ranges::sort(instants, {}, &Instant::time);
  std::vector<float> times;
  for (std::size_t first = 0, end = 0; first < instants.size(); first = end) {
    bool jumps = instants[end++].jumps;
    for (; end < instants.size() && instants[end].time - instants[first].time <= margin; ++end) {
      jumps |= instants[end].jumps;
    }
    times.push_back(static_cast<float>(instants[first].time - (jumps ? margin : 0)));
    if (jumps) times.push_back(static_cast<float>(instants[end - 1].time + margin));
  }
  return times;
}

}  // namespace

std::vector<float> times_to_sample(const doc::Clip& source, const doc::Clip& other,
                                   const ClipPair& pair, bool shares_times, double tolerance) {
  std::vector<Instant> instants{{pair.start}, {pair.end}};
  InstantList(instants, 0, tolerance).add(source);
  if (&other != &source) InstantList(instants, pair.offset, tolerance).add(other);

  const double latest = std::max(abs(pair.start), abs(pair.end)) + abs(pair.offset);
  const double margin = shares_times ? 0 : 2e-6 * std::max(latest, 1.0);
  std::erase_if(instants, [&](const Instant& instant) {
    return instant.time < pair.start - margin || instant.time > pair.end + margin;
  });
  std::vector<float> times = merge_near(instants, margin);
  // Before a clip that was cut out of a longer one lies motion that was not asked for.
  for (float& time : times)
    time = time < pair.start ? static_cast<float>(pair.start + margin) : time;
  sort_and_merge(times);

  const std::size_t keys = times.size();
  const double span = double{pair.end} - pair.start;
  for (std::size_t i = 1; i < keys; ++i) {
    const double from = times[i - 1];
    const double gap = times[i] - from;
    if (gap <= 4 * margin) continue;
    const int parts = std::max(2, static_cast<int>(std::ceil(gap / span * parts_of_a_clip - 1e-3)));
    for (int part = 1; part < parts; ++part) {
      times.push_back(static_cast<float>(from + gap * part / parts));
    }
  }
  sort_and_merge(times);
  return times;
}

std::vector<float> frames_among(std::span<const float> times, const doc::Clip& source,
                                const ClipPair& pair) {
  std::vector<float> frames;
  const double rate = frame_rate(source);
  for (const Track& track : source.tracks) {
    if (rate == 0) frames.insert(frames.end(), track.times.begin(), track.times.end());
  }
  for (std::size_t i = 0; rate > 0 && i < times.size(); ++i) {
    const double frame = pair.start + std::round((double{times[i]} - pair.start) * rate) / rate;
    frames.push_back(static_cast<float>(frame));
  }
  std::erase_if(frames, [&](float time) { return time < pair.start || time > pair.end; });
  frames.insert(frames.end(), {pair.start, pair.end});
  // Where `times` keeps clear of the instant of a jump, so does its frame.
  for (float& frame : frames) {
    const float near = 1e-5F * std::max(abs(frame), 1.0F);
    const auto after = std::ranges::upper_bound(times, frame + near);
    if (after != times.begin() && after[-1] >= frame - near) frame = after[-1];
  }
  sort_and_merge(frames);
  return frames;
}

}  // namespace rigor::detail
