/// Evenly spaced times through a clip, and values at them.
#pragma once

#include <span>

#include "rigor/document.hpp"

namespace rigor::edit {

/// The clip's own frames, with enough times between them to make about 60 a second.
struct Timeline {
  /// `clip` gives the span and the rate. One of no length has a single time.
  explicit Timeline(const doc::Clip& clip);

  [[nodiscard]] std::size_t size() const { return times.size(); }
  [[nodiscard]] std::size_t last() const { return times.size() - 1; }
  [[nodiscard]] double seconds() const { return times.back() - times.front(); }
  [[nodiscard]] double frame_seconds() const { return step * static_cast<double>(per_frame); }

  /// How many steps make up about `duration`. At least one.
  [[nodiscard]] std::size_t steps_in(double duration) const;

  /// How far through the clip a sample is, from 0 to 1.
  [[nodiscard]] double share(std::size_t sample) const;

  std::vector<double> times;
  double step = 1;            ///< Seconds from one time to the next.
  std::size_t per_frame = 1;  ///< Steps from one frame to the next.
};

/// Samples of a timeline, with both ends included.
struct Span {
  std::size_t first = 0;
  std::size_t last = 0;

  [[nodiscard]] std::size_t steps() const { return last - first; }
  [[nodiscard]] std::size_t middle() const { return (first + last) / 2; }
};

/// The runs of set flags, joined where no more than `gap` flags between them are clear.
[[nodiscard]] std::vector<Span> spans_of(const std::vector<bool>& flags, std::size_t gap = 0);

/// Each value's mean with `reach` neighbours on either side. Past its ends the series goes on as
/// its own image turned about that end, so the ends stay as they are, and so does a straight line.
template <class Value>
[[nodiscard]] std::vector<Value> smoothed(const std::vector<Value>& values, std::size_t reach) {
  const std::ptrdiff_t last = std::ssize(values) - 1;
  const std::ptrdiff_t half = std::min(static_cast<std::ptrdiff_t>(reach), last);
  const auto at = [&](std::ptrdiff_t i) {
    if (i < 0) return values.front() * 2.0 - values[-i];
    return i > last ? values.back() * 2.0 - values[2 * last - i] : values[i];
  };
  std::vector<Value> means;
  for (std::ptrdiff_t i = 0; i <= last; ++i) {
    Value sum{};
    for (std::ptrdiff_t k = i - half; k <= i + half; ++k) sum += at(k);
    means.push_back(sum / static_cast<double>(2 * half + 1));
  }
  return means;
}

}  // namespace rigor::edit
