#include "fbx/geometry/primitives.hpp"

#include <algorithm>
#include <limits>

#include "fbx/geometry/morph_offsets.hpp"
#include "fbx/geometry/triangulate.hpp"

namespace rigor::fbx {
namespace {

/// Calls `visit(polygon, corner)` for the three corners of each triangle.
template <class Visit>
void for_each_corner(const Surface& surface, std::span<const Vec3f> positions, const Object& model,
                     Budget& budget, Visit visit) {
  // Testing a point against a triangle is far cheaper than storing a corner.
  const std::function<void(std::size_t)> spend = [&](std::size_t tests) {
    budget.spend(static_cast<double>(tests) / 16, model);
  };
  std::vector<Vec3d> outline;
  for (std::size_t polygon = 0; polygon + 1 < surface.polygon_starts.size(); ++polygon) {
    surface.trace(polygon, positions, outline);
    for (const std::uint32_t corner : triangulate(outline, spend))
      visit(polygon, surface.polygon_starts[polygon] + corner);
  }
}

class PrimitiveBuilder {
 public:
  PrimitiveBuilder(const Surface& surface, const doc::Primitive& points, const Object& model,
                   Budget& budget)
      : surface_(surface),
        points_(points),
        model_(model),
        budget_(budget),
        vertices_(surface, points.positions.size()),
        indices_(surface.corners.size(), unused) {}

  std::vector<doc::Primitive> build() && {
    for_each_corner(surface_, points_.positions, model_, budget_,
                    [this](std::size_t polygon, std::uint32_t corner) {
                      add_corner(primitive_for(surface_.material_slots[polygon]), corner);
                    });
    if (!points_.morph_targets.empty()) add_morph_targets();

    std::vector<doc::Primitive> primitives;
    primitives.reserve(by_slot_.size());
    for (auto& entry : by_slot_) primitives.push_back(std::move(entry.second));
    return primitives;
  }

 private:
  static constexpr std::uint32_t unused = std::numeric_limits<std::uint32_t>::max();

  doc::Primitive& primitive_for(std::uint32_t slot) {
    const auto [entry, is_new] = by_slot_.try_emplace(slot);
    doc::Primitive& primitive = entry->second;
    if (!is_new) return primitive;
    budget_.spend(16 + 4 * points_.morph_targets.size(), model_);
    primitive.uv_sets.resize(surface_.uv_sets.size());
    primitive.color_sets.resize(surface_.color_sets.size());
    primitive.weights_per_vertex = points_.weights_per_vertex;
    primitive.morph_targets.resize(points_.morph_targets.size());
    primitive.material = slot;
    return primitive;
  }

  void add_corner(doc::Primitive& primitive, std::uint32_t corner) {
    std::uint32_t& index = indices_[vertices_.leader(corner)];
    if (index == unused) {
      index = static_cast<std::uint32_t>(primitive.positions.size());
      add_vertex(primitive, corner);
    }
    primitive.indices.push_back(index);
  }

  void add_vertex(doc::Primitive& primitive, std::uint32_t corner) {
    const std::size_t point = surface_.corners[corner].point;
    primitive.positions.push_back(points_.positions[point]);
    if (!surface_.normals.empty()) primitive.normals.push_back(surface_.normals[corner]);
    if (!surface_.tangents.empty()) primitive.tangents.push_back(surface_.tangents[corner]);
    for (std::size_t set = 0; set < surface_.uv_sets.size(); ++set)
      primitive.uv_sets[set].push_back(surface_.uv_sets[set][corner]);
    for (std::size_t set = 0; set < surface_.color_sets.size(); ++set)
      primitive.color_sets[set].push_back(surface_.color_sets[set][corner]);
    const std::size_t width = points_.weights_per_vertex;
    budget_.spend(width / 4, model_);
    for (std::size_t i = point * width; i < (point + 1) * width; ++i) {
      primitive.joints.push_back(points_.joints[i]);
      primitive.weights.push_back(points_.weights[i]);
    }
  }

  void add_morph_targets() {
    MorphSpreader spreader(surface_, vertices_, points_.positions);
    for (std::size_t morph = 0; morph < points_.morph_targets.size(); ++morph) {
      std::vector<VertexOffset> offsets =
          spreader.spread(points_.morph_targets[morph], model_, budget_);
      std::ranges::sort(offsets, {}, [&](const VertexOffset& v) { return indices_[v.corner]; });
      for (const VertexOffset& offset : offsets) {
        const std::uint32_t slot = surface_.material_slots[surface_.corners[offset.corner].polygon];
        doc::MorphTarget& target = by_slot_.at(slot).morph_targets[morph];
        target.vertices.push_back(indices_[offset.corner]);
        target.positions.push_back(offset.position);
        if (!surface_.normals.empty()) target.normals.push_back(offset.normal);
      }
    }
  }

  const Surface& surface_;
  const doc::Primitive& points_;
  const Object& model_;
  Budget& budget_;
  Vertices vertices_;
  std::vector<std::uint32_t> indices_;  // For each leading corner, its vertex in its primitive.
  std::map<std::uint32_t, doc::Primitive> by_slot_;
};

}  // namespace

std::vector<std::uint32_t> to_triangles(const Surface& surface, std::span<const Vec3f> positions,
                                        const Object& model, Budget& budget) {
  std::vector<std::uint32_t> points;
  for_each_corner(surface, positions, model, budget, [&](std::size_t, std::uint32_t corner) {
    points.push_back(surface.corners[corner].point);
  });
  return points;
}

std::vector<doc::Primitive> to_primitives(const Surface& surface, const doc::Primitive& points,
                                          const Object& model, Budget& budget) {
  return PrimitiveBuilder(surface, points, model, budget).build();
}

}  // namespace rigor::fbx
