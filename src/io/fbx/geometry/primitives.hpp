#pragma once

#include "fbx/geometry/surface.hpp"
#include "rigor/document/mesh.hpp"

namespace rigor::fbx {

/// The triangles of a surface, as one primitive for each of its material slots, which is left in
/// `material`. `points` holds the control points, with their weights and morph targets.
std::vector<doc::Primitive> to_primitives(const Surface& surface, const doc::Primitive& points,
                                          const Object& model, Budget& budget);

/// Three control points for each triangle.
std::vector<std::uint32_t> to_triangles(const Surface& surface, std::span<const Vec3f> positions,
                                        const Object& model, Budget& budget);

}  // namespace rigor::fbx
