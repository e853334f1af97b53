#pragma once

#include "fbx/geometry/vertices.hpp"
#include "rigor/document/mesh.hpp"

namespace rigor::fbx {

/// What a morph target adds to one vertex, which is known by its leading corner.
struct VertexOffset {
  std::uint32_t corner = 0;
  Vec3f position;
  Vec3f normal;
};

/// Spreads morph targets from control points to vertices, and works out what they do to normals.
///
/// Most files give no normals for a shape, and none can give two along a hard edge. So a normal
/// turns as the polygons that share it do, unless the file says otherwise for a smooth point. Some
/// exporters write normals that belong to no such shape, and would light it in dark blotches.
class MorphSpreader {
 public:
  MorphSpreader(const Surface& surface, const Vertices& vertices, std::span<const Vec3f> positions);

  /// The vertices that change, in no particular order. The work done is charged to `model`.
  std::vector<VertexOffset> spread(const doc::MorphTarget& target, const Object& model,
                                   Budget& budget);

 private:
  /// The points that `target` lists, and all that share a polygon with one. Also sets the moved
  /// normals of the polygons that it changes, and lists those in `polygons`.
  std::vector<std::uint32_t> move(const doc::MorphTarget& target,
                                  std::vector<std::uint32_t>& polygons);

  /// Whether the target has normals, and all are near those of the polygons that `move` has moved.
  [[nodiscard]] bool has_fitting_normals(const doc::MorphTarget& target) const;

  [[nodiscard]] Vec3f turn_of_normal(std::span<const std::uint32_t> corners) const;

  const Surface& surface_;
  const Vertices& vertices_;
  std::span<const Vec3f> positions_;
  std::vector<Vec3d> faces_;  // Each polygon's area along its normal.
  // Equal to the two above between calls, so that a small shape of a large mesh is little work.
  std::vector<Vec3f> moved_positions_;
  std::vector<Vec3d> moved_faces_;
};

}  // namespace rigor::fbx
