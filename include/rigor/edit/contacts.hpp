/// When a character's feet are on the ground.
#pragma once

#include <span>

#include "rigor/edit/edited.hpp"

namespace rigor::edit {

/// A span of time in which a foot is planted: from when its heel stops until its toe leaves.
struct Contact {
  std::uint32_t foot = 0;  ///< A node: the ankle.
  float start = 0;
  float end = 0;
  Vec3d place{};  ///< Of the ankle in the world, halfway through.
  /// How far the foot strays over the ground. Rolling or pivoting on a heel or a toe is no slide.
  double slide = 0;
};

struct ClipContacts {
  std::vector<Contact> contacts{};  ///< By foot, and then by time.
  /// How fast the ground passes under a clip that walks on the spot, on average. Otherwise zero.
  Vec3d ground_velocity{};
};

struct ContactsCost {
  std::vector<std::uint32_t> feet{};  ///< Nodes. None for a model that does not stand on legs.
  std::vector<ClipContacts> clips{};  ///< One for each clip.
};

/// Finds when each foot is planted, which is while it is low and still against the ground. Each
/// clip gets a channel called "contact" on each foot, which is 1 then and 0 otherwise. A clip that
/// has such a channel keeps it, and every edit that needs contacts takes them from there.
///
/// `feet` are patterns of node names. Without any, the feet are the ends of the limbs that the
/// skeleton stands on, whatever they are called and however many they are.
Result<Edited<ContactsCost>> find_contacts(Document document,
                                           std::span<const std::string> feet = {});

/// Gives the clip those channels for contacts that are known already, such as those of the same
/// clip before its travel was taken out. The contacts of each foot are in order.
void add_contact_channels(doc::Clip& clip, std::span<const std::uint32_t> feet,
                          std::span<const Contact> contacts);

struct PinnedClip {
  std::size_t clip = 0;
  /// The longest slide of any contact.
  double slide_before = 0;
  double slide_after = 0;
  std::vector<Contact> contacts{};  ///< Those that were pinned, as they were before.
};

struct PinCost {
  std::vector<PinnedClip> clips{};
};

/// Takes the slide out of the planted feet of each clip whose name fits one of `patterns`. The legs
/// bend, and the hips come down a little where a leg would be too short. A foot keeps its tilt and
/// its height, and a cycle still loops. In a walk on the spot the feet get one even speed.
/// `feet` is as in `find_contacts`. Refuses a pattern that fits no clip, and a model with no feet.
Result<Edited<PinCost>> pin_feet(Document document, std::span<const std::string> patterns,
                                 std::span<const std::string> feet = {});

/// The longest slide in a clip during `contacts`, which may have been found in another version of
/// it. Refuses a clip or a foot that is out of range.
Result<double> measure_slide(const Document& document, std::size_t clip,
                             std::span<const Contact> contacts);

}  // namespace rigor::edit
