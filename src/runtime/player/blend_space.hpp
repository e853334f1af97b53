/// Which clips a point of a blend space plays, and how much of each.
#pragma once

#include "layout.hpp"
#include "rigor/runtime/motions.hpp"

namespace rigor::detail {

/// Up to three of a blend space's points, with weights above 0 that sum to 1.
struct Shares {
  std::array<std::uint32_t, 3> points{};
  std::array<float, 3> weights{};
  std::uint32_t count = 0;
};

/// Points joined into triangles, or into a chain if they lie on one line. Weights are continuous,
/// and the weighted sum of the points is the point that was asked for, or the nearest there is.
class BlendMesh {
 public:
  /// Requires at least one point, and no two alike.
  BlendMesh(std::pmr::vector<BlendPoint> points, Memory memory);

  [[nodiscard]] std::span<const BlendPoint> points() const { return points_; }
  [[nodiscard]] Shares shares_at(BlendPoint point) const;

 private:
  using Edge = std::array<std::uint32_t, 2>;
  using Triangle = std::array<std::uint32_t, 3>;

  [[nodiscard]] bool is_clear(const Edge& edge) const;
  [[nodiscard]] std::array<double, 3> weights_in(const Triangle& triangle, BlendPoint point) const;

  std::pmr::vector<BlendPoint> points_;
  std::pmr::vector<Edge> edges_;
  std::pmr::vector<Triangle> triangles_;
};

}  // namespace rigor::detail
