#pragma once

#include <algorithm>
#include <cmath>

#include "rigor/runtime/playback.hpp"

namespace rigor::detail {

/// An unwrapped time, taken apart.
struct LoopTime {
  std::int64_t loop;  ///< 0 is the clip's own span.
  double time;        ///< Within that span.
};

/// For a number that fits. `std::floor` is a call to the library on a plain x86-64.
inline std::int64_t floor_of(double number) {
  const auto whole = static_cast<std::int64_t>(number);
  return whole - (static_cast<double>(whole) > number ? 1 : 0);
}

inline LoopTime split_into_loops(double time, double start, double duration) {
  RIGOR_REQUIRE(is_finite(time));
  if (time >= start && time < start + duration) return {0, time};
  // A clip with no length has one loop before its instant, and one from then on.
  if (!(duration > 0)) return {time > start ? 1 : 0, start};
  constexpr double most_loops = 1U << 30;
  const std::int64_t loop =
      floor_of(std::clamp((time - start) / duration, -most_loops, most_loops));
  return {loop, std::clamp(time - static_cast<double>(loop) * duration, start, start + duration)};
}

inline LoopTime split_into_loops(const Clip& clip, double time) {
  return split_into_loops(time, clip.start(), double{clip.end()} - clip.start());
}

/// The moments of a loop that a phase passes at even steps, as in `Cycle`.
struct Markers {
  /// How long one unit of phase takes, on average.
  [[nodiscard]] double seconds() const {
    return (times.back() - times.front()) * static_cast<double>(per_unit) /
           static_cast<double>(times.size() - 1);
  }

  [[nodiscard]] double time_at(double phase) const {
    const std::size_t count = times.size() - 1;
    const auto [loop, passed] =
        split_into_loops(phase * static_cast<double>(per_unit), 0, static_cast<double>(count));
    const std::size_t last = std::min(static_cast<std::size_t>(passed), count - 1);
    return static_cast<double>(loop) * (times.back() - times.front()) + times[last] +
           (times[last + 1] - times[last]) * (passed - static_cast<double>(last));
  }

  [[nodiscard]] double phase_at(double time) const {
    const double duration = times.back() - times.front();
    if (duration == 0) return 0;
    const auto [loop, within] = split_into_loops(time, times.front(), duration);
    const auto next = std::upper_bound(times.begin() + 1, times.end() - 1, within);
    const std::int64_t passed = loop * (std::ssize(times) - 1) + (next - times.begin() - 1);
    return (static_cast<double>(passed) + (within - next[-1]) / (next[0] - next[-1])) /
           static_cast<double>(per_unit);
  }

  std::span<const double> times;  ///< Of the markers of one loop, then of the first in the next.
  std::size_t per_unit;           ///< How many one unit of phase passes.
};

}  // namespace rigor::detail
