/// The hips, legs and feet of a character, found from its shape and not from its names.
#pragma once

#include "support/motion.hpp"

namespace rigor::edit {

struct Foot {
  /// The ankle, and then the joints below it. Any of them may bear the weight.
  std::vector<std::uint32_t> points{};
  std::vector<double> heights{};  ///< Of each of those above the sole.
  Vec3d heel{};  ///< In the ankle's space. The foot lands on it, and rolls over it.
  /// The joints that bend to place the foot, if it has a leg. In an IK rig it is not below them.
  doc::Index thigh{};
  doc::Index knee{};
  bool is_loose = false;  ///< No leg carries it, so it is placed by its own translation.
  /// Nodes elsewhere in the skeleton that keep to the ankle, as the target of an engine's IK does.
  std::vector<std::uint32_t> markers{};

  [[nodiscard]] std::uint32_t ankle() const { return points[0]; }
};

struct Body {
  Vec3d up{0, 1, 0};
  /// From the lowest joint to the highest while it stands. Thresholds are shares of this.
  double height = 1;
  /// How high each node is above the lowest joint while the body stands.
  std::vector<double> heights{};
  /// The level of the lowest joint at rest, if the rest pose stands on the world's ground.
  std::optional<double> ground{};

  doc::Index hips{};  ///< Empty only if there are no nodes to choose from.
  std::vector<Foot> feet{};
  std::vector<std::uint32_t> joints{};  ///< The nodes of its skeleton, parents first.

  [[nodiscard]] double level(const Vec3d& point) const { return dot(point, up); }
  [[nodiscard]] Vec3d over_ground(const Vec3d& v) const { return v - up * level(v); }
};

/// The body that most of the document's joints belong to. Its feet are `ankles`, if any are given.
[[nodiscard]] Body find_body(const Document& document, std::span<const std::uint32_t> ankles = {});

/// The same, with the feet whose names fit `patterns`. Refuses a pattern that fits no node.
[[nodiscard]] Result<Body> find_body(const Document& document,
                                     std::span<const std::string> patterns);

/// For each node, whether it has a mesh without a skin, or a weight in a mesh with one.
[[nodiscard]] std::vector<bool> find_vertex_movers(const Document& document);

}  // namespace rigor::edit
