#include "packing/sample_rate.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace rigor::detail {
namespace {

/// Below this, straight lines between samples show, so a slower source is sampled at a multiple.
constexpr double lowest_rate = 24;

/// The keys that say something about the rate: a step keeps its own times, and two keys are the
/// ends.
bool tells_rate(const Track& track) {
  return track.interpolation != Interpolation::step && track.times.size() > 2;
}

/// The share of the keys with that interpolation that lie on a frame. Each track counts alike, so
/// one that an edit has given finer keys does not outvote the others.
double share_on_frames(std::span<const Track> tracks, Interpolation interpolation, float start,
                       float end, double rate) {
  double counted = 0;
  double shares = 0;
  for (const Track& track : tracks) {
    if (!tells_rate(track) || track.interpolation != interpolation) continue;
    double keys = 0;
    double on_frames = 0;
    for (const float time : track.times) {
      if (time == start || time == end) continue;  // These are samples at any rate.
      const double frame = (double{time} - start) * rate;
      const double rounding = 2 * std::numeric_limits<float>::epsilon() * std::abs(time) * rate;
      on_frames += std::abs(frame - std::round(frame)) <= 0.002 + rounding ? 1 : 0;
      ++keys;
    }
    shares += on_frames / keys;
    ++counted;
  }
  return counted > 0 ? shares / counted : 1;
}

double middle_value(std::vector<double> numbers) {
  const auto median = numbers.begin() + std::ssize(numbers) / 2;
  std::nth_element(numbers.begin(), median, numbers.end());
  return *median;
}

/// From the median gap between the track's keys, evened out over all but the last, which a clip's
/// end may have cut short.
double rate_of(const Track& track) {
  std::vector<double> gaps;
  for (std::size_t key = 1; key + 1 < track.times.size(); ++key)
    gaps.push_back(double{track.times[key]} - track.times[key - 1]);
  const double span = double{track.times[gaps.size()]} - track.times.front();
  const double rate = std::round(span / middle_value(std::move(gaps))) / span;
  return std::abs(rate - std::round(rate)) < 1e-5 * rate ? std::round(rate) : rate;
}

}  // namespace

double own_sample_rate(std::span<const Track> tracks, float start, float end,
                       bool samples_are_added) {
  std::vector<double> track_rates;
  std::size_t most_keys = 0;
  for (const Track& track : tracks) {
    if (tells_rate(track)) track_rates.push_back(rate_of(track));
    most_keys = std::max(most_keys, track.times.size());
  }
  if (track_rates.empty()) return lowest_rate;

  std::vector<double> rates{24, 25, 30, 48, 50, 60, 90, 100, 120};
  const double keys_per_second = static_cast<double>(most_keys) / (double{end} - start);
  double usual = middle_value(std::move(track_rates));
  // Tracks that are mostly jumps have gaps of next to nothing.
  if (!(usual < std::max(240.0, 4 * keys_per_second))) usual = lowest_rate;
  rates.push_back(usual * std::ceil(0.99 * lowest_rate / usual));
  std::sort(rates.begin(), rates.end());
  for (const double rate : rates) {
    // A linear key is a corner, which a sample must hit. A cubic one may only refine a curve.
    if (rate > 0.99 * usual &&
        share_on_frames(tracks, Interpolation::linear, start, end, rate) >=
            (samples_are_added ? 0.7 : 0.98) &&
        share_on_frames(tracks, Interpolation::cubic, start, end, rate) >= 0.3) {
      return rate;
    }
  }
  return samples_are_added ? 30 : std::clamp(std::ceil(keys_per_second), 30.0, 240.0);
}

}  // namespace rigor::detail
