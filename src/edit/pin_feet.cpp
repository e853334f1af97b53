#include <algorithm>

#include "gait/planting.hpp"
#include "gait/travel.hpp"
#include "rigor/edit/contacts.hpp"
#include "support/clip_names.hpp"

namespace rigor::edit {
namespace {

double longest_slide(const Footwork& footwork) {
  double longest = 0;
  for (const Contact& contact : list_contacts(footwork)) longest = std::max(longest, contact.slide);
  return longest;
}

PinnedClip pin_clip(const Body& body, std::span<const doc::Node> nodes, doc::Clip& clip) {
  Motion motion(nodes, clip.tracks);
  Footwork footwork(body, clip, motion);
  PinnedClip pinned{.slide_before = longest_slide(footwork), .contacts = list_contacts(footwork)};
  std::optional<double> loop_turn;
  if (compare_ends(footwork, motion).are_alike)
    loop_turn = find_travel(footwork, motion, true).headings.back();
  const Planting planting(footwork, loop_turn);
  std::vector<FootChange> changes;
  for (std::size_t foot = 0; foot < body.feet.size(); ++foot) {
    InContacts drifts;
    for (const Span span : footwork.feet[foot].contacts)
      drifts.push_back(footwork.drift(foot, span));
    changes.push_back({planting.against(foot, std::move(drifts))});
  }
  planting.bend_legs(changes, motion);
  footwork.resample(motion);
  pinned.slide_after = longest_slide(footwork);
  if (pinned.slide_after < pinned.slide_before) clip.tracks = std::move(motion).take_tracks();
  pinned.slide_after = std::min(pinned.slide_after, pinned.slide_before);
  return pinned;
}

}  // namespace

Result<Edited<PinCost>> pin_feet(Document document, std::span<const std::string> patterns,
                                 std::span<const std::string> feet) {
  if (const std::optional<Error> error = validate(document)) return *error;
  const Result<std::vector<bool>> chosen = choose_clips(document.clips, patterns, "pin feet");
  if (!chosen) return chosen.error();
  PinCost cost;
  if (patterns.empty()) return Edited<PinCost>{std::move(document), std::move(cost)};
  const Result<Body> body = find_body(document, feet);
  if (!body) return body.error();
  if (body->feet.empty())
    return error_at("pin feet", "no limb of the skeleton reaches down to the ground");
  for (std::size_t i = 0; i < chosen->size(); ++i) {
    if (!(*chosen)[i]) continue;
    cost.clips.push_back(pin_clip(*body, document.nodes, document.clips[i]));
    cost.clips.back().clip = i;
  }
  return Edited<PinCost>{std::move(document), std::move(cost)};
}

Result<double> measure_slide(const Document& document, std::size_t clip,
                             std::span<const Contact> contacts) {
  if (const std::optional<Error> error = validate(document)) return *error;
  if (clip >= document.clips.size()) return error_at("clip", "is out of range");
  std::vector<std::uint32_t> ankles;
  doc::Clip marked = document.clips[clip];
  marked.channels.clear();
  for (const Contact& contact : contacts) {
    if (contact.foot >= document.nodes.size()) return error_at("foot", "is out of range");
    if (std::ranges::count(ankles, contact.foot) == 0) ankles.push_back(contact.foot);
  }
  add_contact_channels(marked, ankles, contacts);
  if (ankles.empty()) return 0.0;
  const Body body = find_body(document, ankles);
  return longest_slide(Footwork(body, marked, Motion(document.nodes, marked.tracks)));
}

}  // namespace rigor::edit
