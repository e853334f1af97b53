/// What each joint of the model does with the source's motion, worked out once for all clips.
#pragma once

#include "retarget/legs.hpp"

namespace rigor::edit::retargeting {

/// Gives a node of the model the rotation in the world `turn * (that of the source's node)`.
struct Follow {
  std::uint32_t node = 0;
  Quatd turn{};

  [[nodiscard]] Quatd in(const Stance& source) const { return mul(turn, source[node].rotation); }
};

/// What moves a node's origin.
enum class Shift : std::uint8_t {
  none,     ///< It keeps its bone.
  stretch,  ///< Its bone stretches as its source's does.
  travel    ///< It goes where its source goes, scaled by the legs.
};

struct Drive {
  Follow first{};
  /// A joint of a spine or a neck lies `share` of the way from one joint of the source to the next.
  Follow second{};
  double share = 0;
  bool is_paired = true;  ///< `first.node` is its partner in the map, which gives it its scale too.
  bool leads = false;     ///< It keeps its rotation when the limb above it is turned.

  /// For a bone of a limb: the source's node at its end, and the same line in this node's space.
  doc::Index aim{};
  Vec3d bone{};

  Shift shift = Shift::none;
  double stretch = 1;  ///< Its bone's length over its source's.
  /// In travel, a point in its space is at `offset` from the scaled `source_point` in its source's.
  Vec3d point{};
  Vec3d source_point{};
  Vec3d offset{};
};

/// A forearm, and the joints that share the twist of its hand.
struct Forearm {
  Limb arm{};
  std::vector<std::pair<std::uint32_t, double>> shares{};
};

struct Plan {
  /// `of_pairing` must outlive it, and is not of the model's own skeleton.
  explicit Plan(const Pairing& of_pairing);

  const Pairing& pairing;
  MatchedPoses poses;
  Legs legs;
  /// The joints that hang from something other than their parents, such as the feet of an IK rig.
  std::map<std::uint32_t, std::uint32_t> anchors;
  std::vector<doc::Node> nodes;  ///< The model's, with those joints below their anchors.
  Hierarchy hierarchy;
  std::vector<std::optional<Drive>> drives;  ///< For each node.
  std::vector<Forearm> forearms;
  doc::Index hips;  ///< The node that carries the legs, if it travels.
};

}  // namespace rigor::edit::retargeting
