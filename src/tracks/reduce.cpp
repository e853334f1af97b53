#include "rigor/tracks/reduce.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "rigor/tracks/fit.hpp"
#include "values.hpp"

namespace rigor {
namespace tracks {
namespace {

template <class Value>
class Reducer {
 public:
  Reducer(std::span<const float> times, std::span<const Value> samples, const Tolerance& tolerance)
      : times_(times), samples_(samples), allowance_(tolerance, samples) {}

  /// The samples at which the value jumps, and the two ends. Empty if it also slides, unless it is
  /// `known_to_step`.
  [[nodiscard]] std::vector<std::size_t> steps(bool known_to_step) const {
    std::vector<std::size_t> keys{0};
    for (std::size_t i = 1; i < times_.size(); ++i) {
      if (allowance_.accepts(samples_[keys.back()], samples_[i])) continue;
      if (!known_to_step && times_[i] > just_after(times_[i - 1])) return {};
      keys.push_back(i);
    }
    if (keys.back() + 1 < times_.size()) keys.push_back(times_.size() - 1);
    return keys;
  }

  [[nodiscard]] std::vector<std::size_t> lines() const {
    std::vector<std::size_t> keys{0};
    while (keys.back() + 1 < times_.size()) keys.push_back(furthest_reach(keys.back()));
    return keys;
  }

  [[nodiscard]] KeyData write(Interpolation interpolation,
                              std::span<const std::size_t> keys) const {
    KeyData data{.interpolation = interpolation};
    Value value = samples_[0];
    for (const std::size_t key : keys) {
      value = continuing(samples_[key], value);
      data.times.push_back(times_[key]);
      append_value(data.values, value);
    }
    return data;
  }

 private:
  [[nodiscard]] bool reaches(std::size_t from, std::size_t to) const {
    if (to >= times_.size() || !has_one_straight_path(samples_[from], samples_[to])) return false;
    const double seconds = double{times_[to]} - times_[from];
    for (std::size_t i = from + 1; i < to; ++i) {
      const double share = (double{times_[i]} - times_[from]) / seconds;
      if (!passes(from, to, share, samples_[i])) return false;
    }
    if constexpr (std::same_as<Value, Quatd>) {
      // Normalised lerp strays furthest from slerp here, where there may be no sample.
      for (const double share : {0.2113, 0.7887}) {
        if (!passes(from, to, share, sample_at(times_[from] + share * seconds, from, to)))
          return false;
      }
    }
    return true;
  }

  /// Whether a line between two samples passes `wanted`. A rotation has to, whether the player
  /// turns by slerp or by normalised lerp.
  [[nodiscard]] bool passes(std::size_t from, std::size_t to, double share,
                            const Value& wanted) const {
    if constexpr (std::same_as<Value, Quatd>) {
      if (!allowance_.accepts(nlerp(samples_[from], samples_[to], share), wanted)) return false;
    }
    return allowance_.accepts(straight(samples_[from], samples_[to], share), wanted);
  }

  /// For a time between the samples `from` and `to`.
  [[nodiscard]] Value sample_at(double time, std::size_t from, std::size_t to) const {
    const std::span<const float> inner = times_.subspan(from + 1, to - from - 1);
    const std::size_t i =
        from + static_cast<std::size_t>(std::ranges::upper_bound(inner, time) - inner.begin());
    return straight(samples_[i], samples_[i + 1],
                    (time - times_[i]) / (double{times_[i + 1]} - times_[i]));
  }

  /// The furthest sample that a line from `from` can reach, or nearly: it is found by doubling and
  /// halving, so that a long straight run does not take quadratic time.
  [[nodiscard]] std::size_t furthest_reach(std::size_t from) const {
    std::size_t reached = from + 1;
    std::size_t stride = 1;
    for (; reaches(from, reached + stride); stride *= 2) reached += stride;
    for (stride /= 2; stride > 0; stride /= 2) {
      if (reaches(from, reached + stride)) reached += stride;
    }
    return reached;
  }

  std::span<const float> times_;
  std::span<const Value> samples_;
  Allowance allowance_;
};

/// Linear keys through the samples.
template <class Value>
KeyData lines_through(std::span<const float> times, std::span<const Value> samples,
                      const Tolerance& tolerance) {
  const Reducer<Value> reducer(times, samples, tolerance);
  return reducer.write(Interpolation::linear, reducer.lines());
}

/// Over a turn by `angle`, normalised lerp strays from slerp by about `0.0041 angle³`. Samples that
/// are too far apart for that get more between them.
KeyData lines_through(std::span<const float> times, std::span<const Quatd> samples,
                      const Tolerance& tolerance) {
  constexpr double finest = 1e-6;
  const double allowed =
      std::max({tolerance.absolute, tolerance.of_value, tolerance.of_peak, finest});
  const double widest = std::cbrt(allowed / 0.0045);
  std::vector<float> close_times{times[0]};
  std::vector<Quatd> close_samples{samples[0]};
  for (std::size_t i = 1; i < times.size(); ++i) {
    const double seconds = double{times[i]} - times[i - 1];
    const double angle = angle_between(samples[i - 1], samples[i]);
    const int pieces = angle > widest ? static_cast<int>(std::ceil(angle / widest)) : 1;
    for (int piece = 1; piece < pieces; ++piece) {
      const auto time = static_cast<float>(times[i - 1] + seconds * piece / pieces);
      if (time <= just_after(close_times.back()) || time >= just_before(times[i])) continue;
      close_times.push_back(time);
      close_samples.push_back(
          slerp(samples[i - 1], samples[i], (double{time} - times[i - 1]) / seconds));
    }
    close_times.push_back(times[i]);
    close_samples.push_back(samples[i]);
  }
  return lines_through<Quatd>(close_times, close_samples, tolerance);
}

}  // namespace
}  // namespace tracks

float just_after(float seconds) {
  // Next to zero, floats lie so close that the reciprocal of their distance would overflow.
  constexpr float least_gap = 0x1p-30F;
  return std::max(std::nextafter(seconds, std::numeric_limits<float>::infinity()),
                  seconds + least_gap);
}

template <KeyValue Value>
KeyData reduce_samples(std::span<const float> times, std::span<const Value> samples,
                       const Tolerance& tolerance) {
  RIGOR_REQUIRE(!times.empty() && times.size() == samples.size());
  const tracks::Reducer<Value> reducer(times, samples, tolerance);
  const std::vector<std::size_t> steps = reducer.steps(false);
  return steps.empty() ? tracks::lines_through(times, samples, tolerance)
                       : reducer.write(Interpolation::step, steps);
}

template <KeyValue Value>
KeyData reduce_keys(const Keys<Value>& keys, const Tolerance& tolerance) {
  const std::span<const float> times = keys.times();
  if (keys.interpolation() == Interpolation::cubic) {
    const Signal<Value> spline{.at = [&](double time) { return keys.at(time); },
                               .knots = {times.begin(), times.end()}};
    // A tolerance too fine to be met is loosened until it can be. A cubic is soon straight.
    for (Tolerance loose = tolerance;; loose.of_peak = std::max(4 * loose.of_peak, 1e-7)) {
      if (std::optional<KeyData> lines = fit(spline, loose, Curves::lines))
        return *std::move(lines);
      if (loose.of_peak > 1) break;  // It is not finite.
    }
  }
  std::vector<Value> samples;
  samples.reserve(times.size());
  for (std::size_t key = 0; key < times.size(); ++key) samples.push_back(keys.at(times[key], key));
  if (keys.interpolation() != Interpolation::step)
    return reduce_samples<Value>(times, samples, tolerance);
  const tracks::Reducer<Value> reducer(times, samples, tolerance);
  return reducer.write(Interpolation::step, reducer.steps(true));
}

Track reduce_keys(const Track& track, const Tolerance& tolerance) {
  return to_track(visit_keys(track, [&](const auto& keys) { return reduce_keys(keys, tolerance); }),
                  track.joint, track.part);
}

template KeyData reduce_samples(std::span<const float>, std::span<const double>, const Tolerance&);
template KeyData reduce_samples(std::span<const float>, std::span<const Vec3d>, const Tolerance&);
template KeyData reduce_samples(std::span<const float>, std::span<const Quatd>, const Tolerance&);
template KeyData reduce_keys(const Keys<double>&, const Tolerance&);
template KeyData reduce_keys(const Keys<Vec3d>&, const Tolerance&);
template KeyData reduce_keys(const Keys<Quatd>&, const Tolerance&);

}  // namespace rigor
