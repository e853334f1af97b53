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

}  // namespace rigor::edit
