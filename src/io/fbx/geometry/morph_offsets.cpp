#include "fbx/geometry/morph_offsets.hpp"

#include <algorithm>
#include <cmath>

#include "fbx/geometry/triangulate.hpp"

namespace rigor::fbx {
namespace {

/// A normal that changes by less than this, in radians, is not worth storing.
constexpr float least_turn = 1e-4F;

/// How far a normal that the file gives may be from the one that the polygons give: about 30°.
constexpr float greatest_misfit = 0.5F;

void sort_and_drop_repeats(std::vector<std::uint32_t>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

}  // namespace

MorphSpreader::MorphSpreader(const Surface& surface, const Vertices& vertices,
                             std::span<const Vec3f> positions)
    : surface_(surface),
      vertices_(vertices),
      positions_(positions),
      moved_positions_(positions.begin(), positions.end()) {
  std::vector<Vec3d> outline;
  for (std::size_t polygon = 0; polygon < surface.material_slots.size(); ++polygon) {
    surface.trace(polygon, positions, outline);
    faces_.push_back(area_normal(outline));
  }
  moved_faces_ = faces_;
}

std::vector<std::uint32_t> MorphSpreader::move(const doc::MorphTarget& target,
                                               std::vector<std::uint32_t>& polygons) {
  std::vector<std::uint32_t> points = target.vertices;
  for (std::size_t i = 0; i < points.size(); ++i) {
    if (target.positions[i] == Vec3f{}) continue;
    moved_positions_[points[i]] = positions_[points[i]] + target.positions[i];
    for (const std::uint32_t corner : vertices_.corners_at(points[i]))
      polygons.push_back(surface_.corners[corner].polygon);
  }
  sort_and_drop_repeats(polygons);
  std::vector<Vec3d> outline;
  for (const std::uint32_t polygon : polygons) {
    surface_.trace(polygon, moved_positions_, outline);
    moved_faces_[polygon] = area_normal(outline);
    for (const CornerNumbers& corner : surface_.polygon(polygon)) points.push_back(corner.point);
  }
  sort_and_drop_repeats(points);
  return points;
}

Vec3f MorphSpreader::turn_of_normal(std::span<const std::uint32_t> corners) const {
  Vec3d before;
  Vec3d after;
  for (const std::uint32_t corner : corners) {
    before = before + faces_[surface_.corners[corner].polygon];
    after = after + moved_faces_[surface_.corners[corner].polygon];
  }
  if (!std::isnormal(dot(before, before)) || !std::isnormal(dot(after, after))) return {};
  // A reflection in `from` and one in the vector half way to `to` make the shortest turn.
  const Vec3d normal = cast<double>(surface_.normals[corners[0]]);
  const Vec3d from = normalize(before);
  const Vec3d half_way = from + normalize(after);
  const auto reflect = [](const Vec3d& v, const Vec3d& n) {
    return v - n * (2 * dot(v, n) / dot(n, n));
  };
  const bool is_reversed = dot(half_way, half_way) < 1e-12;
  const Vec3d mirrored = reflect(normal, from);
  return cast<float>((is_reversed ? mirrored : reflect(mirrored, half_way)) - normal);
}

bool MorphSpreader::has_fitting_normals(const doc::MorphTarget& target) const {
  if (target.normals.empty() || surface_.normals.empty()) return false;
  for (std::size_t i = 0; i < target.vertices.size(); ++i) {
    const std::span<const std::uint32_t> corners = vertices_.corners_at(target.vertices[i]);
    const bool is_smooth =
        !corners.empty() && surface_.normals[corners.front()] == surface_.normals[corners.back()];
    if (is_smooth && length(target.normals[i] - turn_of_normal(corners)) > greatest_misfit)
      return false;
  }
  return true;
}

std::vector<VertexOffset> MorphSpreader::spread(const doc::MorphTarget& target, const Object& model,
                                                Budget& budget) {
  const bool has_normals = !surface_.normals.empty();
  std::vector<VertexOffset> offsets;
  std::vector<std::uint32_t> polygons;
  std::size_t listed = 0;  // How many of the target's points have been passed.
  std::size_t visits = 0;
  const std::vector<std::uint32_t> points = move(target, polygons);
  const bool trusts_normals = has_fitting_normals(target);
  for (const std::uint32_t point : points) {
    Vec3f position;
    Vec3f given_normal;
    if (listed < target.vertices.size() && target.vertices[listed] == point) {
      position = target.positions[listed];
      if (!target.normals.empty()) given_normal = target.normals[listed];
      ++listed;
    }
    const std::span<const std::uint32_t> corners = vertices_.corners_at(point);
    visits += corners.size();
    for (auto first = corners.begin(); first != corners.end();) {
      const auto last = std::find_if(first, corners.end(), [&](std::uint32_t corner) {
        return has_normals && surface_.normals[corner] != surface_.normals[*first];
      });
      const std::span<const std::uint32_t> smooth(first, last);
      first = last;
      const bool is_given = trusts_normals && smooth.size() == corners.size();
      Vec3f normal;
      if (has_normals) normal = is_given ? given_normal : turn_of_normal(smooth);
      if (length(normal) < least_turn) normal = {};
      if (position == Vec3f{} && normal == Vec3f{}) continue;
      for (const std::uint32_t corner : smooth) {
        if (vertices_.leader(corner) == corner) offsets.push_back({corner, position, normal});
      }
    }
  }
  for (const std::uint32_t point : target.vertices) moved_positions_[point] = positions_[point];
  for (const std::uint32_t polygon : polygons) moved_faces_[polygon] = faces_[polygon];
  budget.spend(offsets.size() + visits / 4, model);
  return offsets;
}

}  // namespace rigor::fbx
