#include "gait/timeline.hpp"

#include <algorithm>
#include <cmath>

namespace rigor::edit {
namespace {

/// Sparse keys say little of how smooth the motion between them is meant to be.
double frames_a_second(const doc::Clip& clip) {
  const double rate = frame_rate(clip);
  if (!(rate > 0) || rate > 250) return 30;
  return rate < 11 ? rate * std::ceil(24 / rate) : rate;
}

}  // namespace

Timeline::Timeline(const doc::Clip& clip) : times{clip.start} {
  constexpr double most_frames = 1 << 17;
  const double duration = double{clip.end} - clip.start;
  if (!(duration > 0)) return;
  const double frames = std::clamp(std::round(duration * frames_a_second(clip)), 1.0, most_frames);
  if (frames < most_frames)
    per_frame = static_cast<std::size_t>(std::max(std::round(60 * duration / frames), 1.0));
  const std::size_t steps = static_cast<std::size_t>(frames) * per_frame;
  step = duration / static_cast<double>(steps);
  for (std::size_t i = 1; i < steps; ++i)
    times.push_back(clip.start + step * static_cast<double>(i));
  times.push_back(clip.end);
}

std::size_t Timeline::steps_in(double duration) const {
  return static_cast<std::size_t>(
      std::clamp(std::round(duration / step), 1.0, static_cast<double>(size())));
}

double Timeline::share(std::size_t sample) const {
  return last() == 0 ? 0 : static_cast<double>(sample) / static_cast<double>(last());
}

std::vector<Span> spans_of(const std::vector<bool>& flags, std::size_t gap) {
  std::vector<Span> spans;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (!flags[i]) continue;
    if (spans.empty() || i - spans.back().last > gap + 1) spans.push_back({i, i});
    spans.back().last = i;
  }
  return spans;
}

}  // namespace rigor::edit
