#include <algorithm>

#include "gait/footwork.hpp"
#include "rigor/edit/contacts.hpp"

namespace rigor::edit {
namespace {

ClipContacts list_contacts(const Footwork& footwork) {
  const std::vector<double>& times = footwork.timeline.times;
  ClipContacts list;
  for (std::size_t foot = 0; foot < footwork.feet.size(); ++foot) {
    for (const Span span : footwork.feet[foot].contacts) {
      list.contacts.push_back({.foot = footwork.body.feet[foot].ankle(),
                               .start = static_cast<float>(times[span.first]),
                               .end = static_cast<float>(times[span.last]),
                               .place = footwork.feet[foot].ankle(span.middle()),
                               .slide = footwork.slide(foot, span)});
    }
  }
  for (const Vec3d& velocity : footwork.ground_velocities)
    list.ground_velocity += velocity / static_cast<double>(times.size());
  return list;
}

}  // namespace

Result<Edited<ContactsCost>> find_contacts(Document document, std::span<const std::string> feet) {
  if (const std::optional<Error> error = validate(document)) return *error;
  const Result<Body> body = find_body(document, feet);
  if (!body) return body.error();
  ContactsCost cost;
  for (const Foot& foot : body->feet) cost.feet.push_back(foot.ankle());
  for (doc::Clip& clip : document.clips) {
    ClipContacts& found = cost.clips.emplace_back();
    if (cost.feet.empty()) continue;
    const Footwork footwork(*body, clip, Motion(document.nodes, clip.tracks));
    found = list_contacts(footwork);
    for (std::size_t foot = 0; foot < cost.feet.size(); ++foot) {
      const auto is_its_own = [&](const doc::Channel& channel) {
        return channel.node == cost.feet[foot] && channel.name == contact_name;
      };
      if (std::ranges::none_of(clip.channels, is_its_own))
        clip.channels.push_back(contact_channel_of(footwork, foot));
    }
  }
  return Edited<ContactsCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
