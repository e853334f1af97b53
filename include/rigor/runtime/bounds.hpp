/// Boxes that hold a character's vertices, for culling.
#pragma once

#include <limits>

#include "rigor/math.hpp"

namespace rigor {

/// A box along the axes. The default is empty.
struct Bounds {
  Vec3f min = detail::splat((std::numeric_limits<float>::max)());
  Vec3f max = detail::splat(std::numeric_limits<float>::lowest());

  [[nodiscard]] constexpr bool empty() const { return min.x > max.x; }

  friend constexpr bool operator==(const Bounds&, const Bounds&) = default;
};

/// The smallest box that holds both.
[[nodiscard]] Bounds merge(const Bounds& a, const Bounds& b);

/// The smallest box that holds all of `bounds` once it is moved, such as to a character's place.
[[nodiscard]] Bounds transform_bounds(const Bounds& bounds, const Affinef& transform);

/// Holds the vertices of a mesh that one entry of its skin moves, in the bind pose.
struct EntryBounds {
  std::uint32_t entry = 0;  ///< 0 for a mesh without a skin.
  Bounds bounds{};
};

}  // namespace rigor
