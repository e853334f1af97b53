#include "playback/loops.hpp"
#include "rigor/runtime/detail/unpack.hpp"

namespace rigor {

float wrap(const Clip& clip, double time) {
  return static_cast<float>(detail::split_into_loops(clip, time).time);
}

Cycle::Cycle(Clip clip) : clip_(std::move(clip)), times_{clip_.start(), clip_.end()} {}

Result<Cycle> Cycle::build(Clip clip, std::span<const std::string_view> markers) {
  if (markers.empty()) return Cycle(std::move(clip));
  std::vector<Event> events = detail::extras_of(clip).events;
  std::erase_if(events,
                [&](const Event& event) { return std::ranges::count(markers, event.name) == 0; });
  const auto refuse = [&](const std::string& cause) {
    return error_at("clip '" + std::string(clip.name()) + "'", cause);
  };
  for (const std::string_view marker : markers) {
    if (std::ranges::count(events, marker, &Event::name) == 0)
      return refuse("has no event called '" + std::string(marker) + "'");
  }

  // Phase 0 is the first of the first marker, so those before it come round after the end.
  const double duration = double{clip.end()} - clip.start();
  const auto first = static_cast<std::size_t>(std::ranges::find(events, markers[0], &Event::name) -
                                              events.begin());
  std::vector<double> times;
  for (std::size_t i = 0; i <= events.size(); ++i) {
    const Event& event = events[(first + i) % events.size()];
    times.push_back(event.time + (first + i >= events.size() ? duration : 0));
    if (event.name != markers[i % markers.size()] || (i > 0 && times[i] <= times[i - 1])) {
      return refuse("its markers do not take turns: '" + std::string(markers[i % markers.size()]) +
                    "' should come before '" + std::string(event.name) + "' at " +
                    std::to_string(event.time) + " s");
    }
  }
  Cycle cycle(std::move(clip));
  cycle.times_ = std::move(times);
  cycle.per_unit_ = markers.size();
  return cycle;
}

double Cycle::seconds() const { return detail::Markers{times_, per_unit_}.seconds(); }

double Cycle::time_at(double phase) const {
  return detail::Markers{times_, per_unit_}.time_at(phase);
}

double Cycle::phase_at(double time) const {
  return detail::Markers{times_, per_unit_}.phase_at(time);
}

Layer Cycle::play(double from, double to, float weight) const {
  const double time = time_at(to);
  return {.clip = &clip_,
          .time = wrap(clip_, time),
          .weight = weight,
          .overrides = true,
          .elapsed = static_cast<float>(time - time_at(from))};
}

}  // namespace rigor
