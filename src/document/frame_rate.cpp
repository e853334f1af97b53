#include <algorithm>
#include <cmath>

#include "rigor/document/editing.hpp"

namespace rigor {
namespace {

constexpr std::array usual_rates{24.0,           25.0,           30.0,          48.0,  50.0,
                                 60.0,           90.0,           100.0,         120.0, 240.0,
                                 24000.0 / 1001, 30000.0 / 1001, 60000.0 / 1001};

using Timelines = std::vector<std::span<const float>>;

/// Whether nine keys in ten lie on frames. A reader adds keys of its own where a curve bends hard.
bool lies_on_frames(const Timelines& timelines, double start, double rate) {
  std::size_t keys = 0;
  std::size_t off = 0;
  for (const std::span<const float> times : timelines) {
    keys += times.size();
    for (const float time : times) {
      const double frame = (time - start) * rate;
      if (std::abs(frame - std::round(frame)) > 0.02 + 2e-7 * std::abs(time) * rate) ++off;
    }
  }
  return 10 * off <= keys;
}

/// The rate of `times` if they are a key on every frame. Otherwise 0.
double even_rate(std::span<const float> times) {
  constexpr std::size_t least_keys = 5;
  if (times.size() < least_keys) return 0;
  const double rate = static_cast<double>(times.size() - 1) / (double{times.back()} - times[0]);
  for (std::size_t key = 0; key < times.size(); ++key) {
    const double frame = (double{times[key]} - times[0]) * rate;
    if (std::abs(frame - static_cast<double>(key)) > 0.1) return 0;
  }
  const auto is_near = [&](double other) { return std::abs(other - rate) < 4e-4 * rate; };
  const auto usual = std::ranges::find_if(usual_rates, is_near);
  if (usual != usual_rates.end()) return *usual;
  return is_near(std::round(rate)) ? std::round(rate) : rate;
}

}  // namespace

double frame_rate(const doc::Clip& clip) {
  Timelines timelines;
  const auto add = [&](const std::vector<float>& times) {
    if (times.size() > 1) timelines.emplace_back(times);
  };
  for (const Track& track : clip.tracks) add(track.times);
  for (const doc::Channel& channel : clip.channels) add(channel.times);
  if (timelines.empty()) return clip.fps;

  const std::span<const float> longest =
      std::ranges::max(timelines, {}, [](std::span<const float> times) { return times.size(); });
  const auto fits = [&](double rate) { return lies_on_frames(timelines, longest[0], rate); };
  if (clip.fps > 0 && fits(clip.fps)) return clip.fps;
  constexpr double least_rate = 10;  // Keys further apart are poses, not frames.
  if (const double even = even_rate(longest); even >= least_rate) return even;
  if (clip.fps > 0) return clip.fps;
  const auto usual = std::ranges::find_if(usual_rates, fits);
  return usual == usual_rates.end() ? 0 : *usual;
}

}  // namespace rigor
