#include <algorithm>

#include "rigor/base/detail/names.hpp"
#include "rigor/edit/clips.hpp"
#include "rigor/edit/detail/take_names.hpp"
#include "support/channels.hpp"
#include "support/motion.hpp"

namespace rigor::edit {
namespace {

/// Exporters key a rest pose into the take that they must write. Any other still clip is a pose,
/// and so is the rest pose if the artist gave it a name.
bool animates_nothing(const doc::Clip& clip, std::span<const doc::Node> nodes) {
  const auto rests = [&](const Track& track) {
    return stays_at(track, rest_of(nodes[track.joint]));
  };
  if (!clip.channels.empty() || !clip.events.empty()) return false;
  return clip.tracks.empty() ||
         (is_default_take_name(clip.name) && std::ranges::all_of(clip.tracks, rests));
}

void start_at_zero(doc::Clip& clip) {
  for (Track& track : clip.tracks) {
    track = cut(track, clip.start, clip.end);
    shift_times(track.times, -double{clip.start});
  }
  for (doc::Channel& channel : clip.channels) {
    change_keys(channel, [&](const Keys<double>& keys) { return cut(keys, clip.start, clip.end); });
    shift_times(channel.times, -double{clip.start});
  }
  std::erase_if(clip.events, [&](const doc::Event& event) {
    return event.time < clip.start || event.time > clip.end;
  });
  for (doc::Event& event : clip.events) event.time -= clip.start;
  clip.end -= std::exchange(clip.start, 0.0F);
  clip.time_offset = 0;
}

}  // namespace

bool is_default_take_name(std::string_view name) {
  constexpr std::array<std::string_view, 9> patterns{
      "",      "*mixamo.com*", "Take 0??", "*|Take 0??*", "Take0??", "Default Take", "Unreal Take",
      "Scene", "Animation"};
  return std::ranges::any_of(
      patterns, [&](std::string_view pattern) { return detail::fits_pattern(name, pattern); });
}

Result<Edited<TrimCost>> trim_clips(Document document) {
  if (const std::optional<Error> error = validate(document)) return *error;
  TrimCost cost;
  for (doc::Clip& clip : std::exchange(document.clips, {})) {
    cost.starts.push_back(clip.time_offset + clip.start);
    if (animates_nothing(clip, document.nodes)) {
      cost.dropped.push_back(cost.starts.size() - 1);
      continue;
    }
    start_at_zero(document.clips.emplace_back(std::move(clip)));
  }
  return Edited<TrimCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
