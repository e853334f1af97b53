/// The size that each error is measured against: that of the thing which it distorts.
///
/// Skins that share a joint are one object, with whatever hangs from their joints. Elsewhere an
/// object starts at a node that moves, or whose scale the rules pass on differently, and takes in
/// all below it. The nodes above objects only place and group them, and never add to their size.
#pragma once

#include "rigor/io/asset.hpp"

namespace rigor::detail {

/// Each size is the diagonal of a box around the rest pose, and is never zero.
struct Objects {
  std::vector<float> node_sizes;
  std::vector<float> mesh_sizes;
  /// Of the largest skin, or else of the largest object that moves, or else of all that is drawn.
  double size = 1;
};

/// Throws a `Refusal` if a vertex or a size overflows.
[[nodiscard]] Objects find_objects(const Asset& asset);

/// The size of the smallest object that a clip moves, or else of the main one.
[[nodiscard]] double smallest_moving_size(const Asset& asset);

}  // namespace rigor::detail
