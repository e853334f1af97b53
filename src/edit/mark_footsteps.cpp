#include <algorithm>

#include "gait/footwork.hpp"
#include "rigor/edit/events.hpp"

namespace rigor::edit {
namespace {

/// Whether a foot that is planted as the clip starts has just come down: it does so each time the
/// clip loops if it ends in the air, close to the ground.
bool lands_at_start(const Footwork& footwork, const FootPath& foot) {
  const std::size_t last = footwork.timeline.last();
  const auto from_hips = [&](std::size_t i) { return foot.ankle(i) - footwork.hips[i].origin; };
  return foot.contacts.back().last < last &&
         length(from_hips(last) - from_hips(0)) < 0.08 * footwork.body.height;
}

}  // namespace

Result<Edited<FootstepCost>> mark_footsteps(Document document, std::span<const std::string> feet) {
  if (const std::optional<Error> error = validate(document)) return *error;
  FootstepCost cost{std::vector<std::size_t>(document.clips.size())};
  if (feet.empty()) return Edited<FootstepCost>{std::move(document), std::move(cost)};
  const Result<Body> body = find_body(document, feet);
  if (!body) return body.error();
  for (std::size_t i = 0; i < document.clips.size(); ++i) {
    doc::Clip& clip = document.clips[i];
    const Footwork footwork(*body, clip, Motion(document.nodes, clip.tracks));
    for (std::size_t foot = 0; foot < body->feet.size(); ++foot) {
      const std::string& name = document.nodes[body->feet[foot].ankle()].name;
      std::erase_if(clip.events, [&](const doc::Event& event) { return event.name == name; });
      for (const Span span : footwork.feet[foot].contacts) {
        if (span.first == 0 && !lands_at_start(footwork, footwork.feet[foot])) continue;
        clip.events.push_back({static_cast<float>(footwork.timeline.times[span.first]), name});
        ++cost.footsteps[i];
      }
    }
    std::ranges::stable_sort(clip.events, {}, &doc::Event::time);
  }
  return Edited<FootstepCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
