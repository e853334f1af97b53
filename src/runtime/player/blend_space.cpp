#include "player/blend_space.hpp"

#include <algorithm>

namespace rigor::detail {
namespace {

Vec3d in_plane(BlendPoint point) { return {point.x, point.y, 0}; }

/// Twice the triangle's area, which is negative if it runs clockwise.
double signed_area(BlendPoint a, BlendPoint b, BlendPoint c) {
  return cross(in_plane(b) - in_plane(a), in_plane(c) - in_plane(a)).z;
}

/// The point of a segment that is nearest to another point.
struct NearestOnEdge {
  NearestOnEdge(BlendPoint from, BlendPoint to, BlendPoint point) {
    const Vec3d along = in_plane(to) - in_plane(from);
    const Vec3d offset = in_plane(point) - in_plane(from);
    share = std::clamp(dot(offset, along) / dot(along, along), 0.0, 1.0);
    const Vec3d gap = offset - along * share;
    square_gap = dot(gap, gap);
  }

  double share;
  double square_gap;
};

/// Leaves out the points that have next to no weight, since each costs a sample.
Shares shares_of(const std::array<std::uint32_t, 3>& points, const std::array<double, 3>& weights) {
  Shares shares;
  float total = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    if (weights[i] < 1e-5) continue;
    shares.points[shares.count] = points[i];
    shares.weights[shares.count] = static_cast<float>(weights[i]);
    total += shares.weights[shares.count++];
  }
  for (float& weight : shares.weights) weight /= total;
  return shares;
}

}  // namespace

/// A greedy triangulation: the shortest edges first, and each only if it crosses none so far.
BlendMesh::BlendMesh(std::pmr::vector<BlendPoint> points, Memory memory)
    : points_(std::move(points)), edges_(memory), triangles_(memory) {
  std::pmr::vector<std::pair<double, Edge>> by_length(memory);
  for (std::uint32_t b = 0; b < points_.size(); ++b) {
    for (std::uint32_t a = 0; a < b; ++a)
      by_length.push_back({length(in_plane(points_[b]) - in_plane(points_[a])), {a, b}});
  }
  std::ranges::sort(by_length);
  for (const auto& [distance, edge] : by_length) {
    if (is_clear(edge)) edges_.push_back(edge);
  }

  const auto is_edge = [&](const Edge& edge) { return std::ranges::count(edges_, edge) > 0; };
  for (const auto& [a, b] : edges_) {
    for (std::uint32_t c = b + 1; c < points_.size(); ++c) {
      if (!is_edge({a, c}) || !is_edge({b, c})) continue;
      const Triangle triangle{a, b, c};
      const auto is_inside = [&](BlendPoint point) {
        return std::ranges::min(weights_in(triangle, point)) > 1e-9;
      };
      if (std::ranges::none_of(points_, is_inside)) triangles_.push_back(triangle);
    }
  }
}

/// Whether the edge crosses no other, and passes close by no point. Measured points are never quite
/// in line, and an edge from the idle to the run must not slip past the walk.
bool BlendMesh::is_clear(const Edge& edge) const {
  constexpr double least_gap = 0.05;  // Of the way to the nearer end.
  const BlendPoint from = points_[edge[0]];
  const BlendPoint to = points_[edge[1]];
  const double span = length(in_plane(to) - in_plane(from));
  const auto is_close = [&](BlendPoint point) {
    const NearestOnEdge nearest(from, to, point);
    return std::sqrt(nearest.square_gap) <
           least_gap * span * std::min(nearest.share, 1 - nearest.share);
  };
  const auto crosses = [&](const Edge& other) {
    const BlendPoint a = points_[other[0]];
    const BlendPoint b = points_[other[1]];
    return signed_area(from, to, a) * signed_area(from, to, b) < 0 &&
           signed_area(a, b, from) * signed_area(a, b, to) < 0;
  };
  return std::ranges::none_of(points_, is_close) && std::ranges::none_of(edges_, crosses);
}

std::array<double, 3> BlendMesh::weights_in(const Triangle& triangle, BlendPoint point) const {
  const BlendPoint a = points_[triangle[0]];
  const BlendPoint b = points_[triangle[1]];
  const BlendPoint c = points_[triangle[2]];
  const double whole = signed_area(a, b, c);
  return {signed_area(point, b, c) / whole, signed_area(a, point, c) / whole,
          signed_area(a, b, point) / whole};
}

Shares BlendMesh::shares_at(BlendPoint point) const {
  for (const Triangle& triangle : triangles_) {
    const std::array<double, 3> weights = weights_in(triangle, point);
    if (std::ranges::min(weights) >= 0) return shares_of(triangle, weights);
  }
  Edge best{};
  double share = 0;
  double least = huge<double>;
  for (const Edge& edge : edges_) {
    const NearestOnEdge nearest(points_[edge[0]], points_[edge[1]], point);
    if (nearest.square_gap >= least) continue;
    best = edge;
    share = nearest.share;
    least = nearest.square_gap;
  }
  return shares_of({best[0], best[1], 0}, {1 - share, share, 0});
}

}  // namespace rigor::detail
