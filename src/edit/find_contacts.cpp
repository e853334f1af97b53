#include <algorithm>

#include "gait/footwork.hpp"
#include "rigor/edit/contacts.hpp"

namespace rigor::edit {
namespace {

/// A toe that was named stands for its foot. A contact is on the ankle, where the leg ends.
Body with_whole_feet(const Document& document, const Body& named) {
  const Body found = find_body(document);
  std::vector<std::uint32_t> ankles;
  for (const Foot& foot : named.feet) {
    std::uint32_t ankle = foot.ankle();
    for (const Foot& whole : found.feet) {
      if (std::ranges::count(whole.points, foot.ankle()) > 0) ankle = whole.ankle();
    }
    if (std::ranges::count(ankles, ankle) == 0) ankles.push_back(ankle);
  }
  return find_body(document, ankles);
}

}  // namespace

void add_contact_channels(doc::Clip& clip, std::span<const std::uint32_t> feet,
                          std::span<const Contact> contacts) {
  // A contact includes its end, so the step down comes halfway to the next sample.
  const auto moment = static_cast<float>(Timeline(clip).step / 2);
  for (const std::uint32_t foot : feet) {
    const auto is_its_own = [&](const doc::Channel& channel) {
      return channel.node == foot && channel.name == contact_channel;
    };
    if (std::ranges::any_of(clip.channels, is_its_own)) continue;
    doc::Channel channel{.node = foot,
                         .name = std::string(contact_channel),
                         .interpolation = Interpolation::step,
                         .times = {clip.start},
                         .values = {0}};
    const auto step_to = [&](float time, float value) {
      if (time > clip.end) return;
      if (time > channel.times.back()) channel.times.push_back(time);
      channel.values.resize(channel.times.size());
      channel.values.back() = value;
    };
    for (const Contact& contact : contacts) {
      if (contact.foot != foot) continue;
      step_to(contact.start, 1);
      step_to(std::max(contact.end + moment, just_after(contact.end)), 0);
    }
    clip.channels.push_back(std::move(channel));
  }
}

Result<Edited<ContactsCost>> find_contacts(Document document, std::span<const std::string> feet) {
  if (const std::optional<Error> error = validate(document)) return *error;
  Result<Body> body = find_body(document, feet);
  if (!body) return body.error();
  if (!feet.empty()) body = with_whole_feet(document, *body);
  ContactsCost cost;
  for (const Foot& foot : body->feet) cost.feet.push_back(foot.ankle());
  for (doc::Clip& clip : document.clips) {
    ClipContacts& found = cost.clips.emplace_back();
    if (cost.feet.empty()) continue;
    const Footwork footwork(*body, clip, Motion(document.nodes, clip.tracks));
    found.contacts = list_contacts(footwork);
    for (const Vec3d& velocity : footwork.ground_velocities)
      found.ground_velocity += velocity / static_cast<double>(footwork.timeline.size());
    add_contact_channels(clip, cost.feet, found.contacts);
  }
  return Edited<ContactsCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
