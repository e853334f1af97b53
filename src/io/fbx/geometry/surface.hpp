/// A mesh's polygons, with what each of their corners has.
#pragma once

#include "fbx/geometry/layer_element.hpp"
#include "rigor/math.hpp"

namespace rigor::fbx {

/// Each attribute is empty, or has an element for each corner, as `doc::Primitive` wants it.
struct Surface {
  /// Polygon after polygon, each anticlockwise. A corner's `polygon` counts only those here.
  std::vector<CornerNumbers> corners;
  /// The first corner of each polygon, and then the count of corners.
  std::vector<std::uint32_t> polygon_starts{0};
  /// For each polygon, the place of its material among the node's own.
  std::vector<std::uint32_t> material_slots;

  std::vector<Vec3f> normals;
  std::vector<std::array<float, 4>> tangents;
  std::vector<std::vector<std::array<float, 2>>> uv_sets;
  std::vector<std::vector<std::array<float, 4>>> color_sets;
  std::vector<std::string_view> uv_names;

  [[nodiscard]] std::span<const CornerNumbers> polygon(std::size_t index) const {
    return std::span(corners).subspan(polygon_starts[index],
                                      polygon_starts[index + 1] - polygon_starts[index]);
  }

  /// Sets `outline` to where a polygon's corners are.
  void trace(std::size_t index, std::span<const Vec3f> positions,
             std::vector<Vec3d>& outline) const;
};

/// `positions` are the control points of `geometry`, which the node's geometric transform has
/// already moved. It moves the normals too, and turns the polygons over if it mirrors.
Surface read_surface(const Object& model, const Record& geometry, std::span<const Vec3f> positions,
                     bool has_srgb_colors, Budget& budget, Warnings& warnings);

/// The same with only `corners` and `polygon_starts`.
Surface read_polygons(const Object& model, const Record& geometry, std::span<const Vec3f> positions,
                      Budget& budget, Warnings& warnings);

}  // namespace rigor::fbx
