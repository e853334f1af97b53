/// A file's skeleton, with the poses that the file shows it in.
#pragma once

#include "support/motion.hpp"

namespace rigor::edit::retargeting {

/// The rotation and the origin of every node in the world, without scale.
using Stance = std::vector<VQd>;

/// The angle between two directions, or 0 if one is zero.
[[nodiscard]] inline double angle_of(const Vec3d& a, const Vec3d& b) {
  return std::atan2(length(cross(a, b)), dot(a, b));
}

/// The part of `v` that is at right angles to the unit vector `axis`.
[[nodiscard]] inline Vec3d across(const Vec3d& v, const Vec3d& axis) {
  return v - axis * dot(v, axis);
}

/// From 1 at 0 down to 0 at 1, level at both ends.
[[nodiscard]] inline double fade(double x) {
  return x <= 0 ? 1 : x >= 1 ? 0 : 1 - x * x * (3 - 2 * x);
}

/// The largest number from 0 to 1 that `fits`, to a thousandth. All smaller ones fit too.
template <class Fits>
[[nodiscard]] double largest_share(Fits fits) {
  double share = 0;
  for (int halving = 1; halving <= 10; ++halving) {
    if (const double more = share + std::ldexp(1.0, -halving); fits(more)) share = more;
  }
  return share;
}

/// The turn about the unit vector `axis` that brings `from` nearest to `to`.
[[nodiscard]] Quatd turn_about(const Vec3d& axis, const Vec3d& from, const Vec3d& to);

/// The 24 rotations that take axes to axes.
[[nodiscard]] std::span<const Quatd> axis_rotations();
[[nodiscard]] Quatd nearest_axis_rotation(const Quatd& rotation);

[[nodiscard]] inline Vec3d line_in(const Stance& stance, std::uint32_t from, std::uint32_t to) {
  return stance[to].translation - stance[from].translation;
}

/// Turns `part` as one piece about the origin of its first node.
void turn_part(Stance& stance, std::span<const std::uint32_t> part, const Quatd& turn);

/// Local transforms, and what follows from them. The rotations in `world` are chained apart from
/// the scales, so they survive a scale of zero.
struct Posture {
  /// At rest, and not yet placed. `of_nodes` must outlive it.
  explicit Posture(std::span<const doc::Node> of_nodes);

  /// Brings one node up to date with its local transform, once its parent is.
  void place(std::uint32_t node);
  void place_all(const Hierarchy& hierarchy);
  /// Takes the pose of a clip. Parts that the clip leaves alone stay as they are.
  void play(const doc::Clip& clip, double time, const Hierarchy& hierarchy);

  /// The local rotation that gives `node` this one in the world.
  [[nodiscard]] Quatd local_rotation(std::uint32_t node, const Quatd& in_world) const;
  /// The local translation that puts it there. It stays as it is under a scale of zero.
  [[nodiscard]] Vec3d local_translation(std::uint32_t node, const Vec3d& in_world) const;

  std::span<const doc::Node> nodes;
  std::vector<VQVd> locals;
  std::vector<WorldStated> states;
  std::vector<Vec3d> mirrors;  ///< The signs of each node's scale in the world.
  Stance world;
};

/// Which parts of a node the clips change, over time or from one clip to another.
struct Animated {
  bool rotation = false;
  bool translation = false;
  bool scale = false;
};

struct Figure {
  /// The document is valid and in glTF's space. Both arguments must outlive the figure.
  Figure(const Document& of_document, std::span<const doc::Clip> of_clips);

  [[nodiscard]] std::size_t size() const { return nodes.size(); }
  [[nodiscard]] doc::Index parent(std::uint32_t node) const { return parent_of(nodes[node]); }
  /// The node, or its parent if it is not the file's own.
  [[nodiscard]] std::uint32_t in_file(std::uint32_t node) const {
    return node < own_size ? node : *parent(node);
  }
  [[nodiscard]] bool is_below(std::uint32_t node, std::uint32_t upper) const {
    return node != upper && hierarchy.is_at_or_above(upper, node);
  }
  [[nodiscard]] double distance(std::uint32_t a, std::uint32_t b) const {
    return length(line_in(rest.world, a, b));
  }
  /// A node that only marks where its parent's bone ends.
  [[nodiscard]] bool is_tip(std::uint32_t node) const {
    return children[node].empty() && !moves_vertices[node] && !animated[node].rotation;
  }
  /// The pose that the skin was bound in, or else the rest pose.
  [[nodiscard]] const Stance& reference() const { return bind ? *bind : rest.world; }
  /// A pose that a body could be in. In some files every bone rests along one axis.
  [[nodiscard]] const Stance& lifelike() const {
    return bind || frames.empty() ? reference() : frames[0];
  }

  [[nodiscard]] doc::Index common_ancestor(std::uint32_t a, std::uint32_t b) const;
  /// The nodes after `upper` down to `lower`, which is the last. None if it is not below `upper`.
  [[nodiscard]] std::vector<std::uint32_t> path(std::uint32_t upper, std::uint32_t lower) const;
  /// The child that the longest chain goes through.
  [[nodiscard]] doc::Index main_child(std::uint32_t node) const;

  const Document& document;
  std::span<const doc::Node> nodes;
  std::span<const doc::Clip> clips;
  std::size_t own_size;  ///< How many of the nodes are the file's. A `Match` may add some.
  Hierarchy hierarchy;
  std::vector<bool> is_joint;        ///< Of a skin, or any node if there is no skin.
  std::vector<bool> moves_vertices;  ///< By its weights, or by a rigid mesh that it carries.
  std::vector<Animated> animated;
  /// Each node's children, without those that only carry a mesh, a camera or a light.
  std::vector<std::vector<std::uint32_t>> children;
  std::vector<double> reach;  ///< The length of the longest chain below each node.
  /// The rest pose, with the clips' own translations where they all hold one, or where it has none.
  Posture rest;
  std::optional<Stance> bind;
  std::vector<Stance> first_frames;  ///< Of some of the clips.
  std::vector<Stance> frames;        ///< From all through them.
};

}  // namespace rigor::edit::retargeting
