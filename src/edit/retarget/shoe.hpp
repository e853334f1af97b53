/// The mesh of a body, as far as the ground needs to know it.
#pragma once

#include <functional>

#include "retarget/figure.hpp"

namespace rigor::edit::retargeting {

/// Calls `visit(node, place)` for each vertex, with the node that moves it most and where it is in
/// that node's space, without scale.
void for_each_vertex(const Figure& figure,
                     const std::function<void(std::uint32_t node, const Vec3d& place)>& visit);

/// A rigid piece of a foot's mesh.
struct Shoe {
  std::uint32_t node = 0;
  std::vector<Vec3d> points{};  ///< Its outermost vertices, in the node's space without scale.

  /// The height of its lowest point when the node is at `world`. Without points it is infinite.
  [[nodiscard]] double lowest(const VQd& world) const;
};

[[nodiscard]] double lowest_of(std::span<const Shoe> shoes, const Stance& stance);

/// A shoe for each of `nodes` that has any vertices, its own or of nodes below it that are not
/// among them.
[[nodiscard]] std::vector<Shoe> find_shoes(const Figure& figure,
                                           std::span<const std::uint32_t> nodes);

}  // namespace rigor::edit::retargeting
