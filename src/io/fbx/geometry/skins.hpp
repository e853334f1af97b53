#pragma once

#include "fbx/objects/objects.hpp"
#include "rigor/document/mesh.hpp"

namespace rigor::fbx {

struct SkinDeformer {
  doc::Skin skin;
  /// Control points without a weight follow the node that draws them. If there are any, that node
  /// has to be added after the skin's joints.
  bool needs_own_node = false;
  /// Where the mesh's node was in the world when it was bound, if every cluster says the same.
  std::optional<Affined> bound_at{};
  double size = 0;  ///< How far the control points reach from the first.
};

/// Whether a mesh of that size looks the same under either matrix.
[[nodiscard]] bool is_same_place(const Affined& a, const Affined& b, double size);

/// The skin of a geometry that `model` draws, if it has one. Fills in the joints and weights of
/// `points`, its control points: normalised, and heaviest first, since many engines read only four.
std::optional<SkinDeformer> read_skin(const Object& model, const Object& geometry,
                                      doc::Primitive& points, Budget& budget, Warnings& warnings);

}  // namespace rigor::fbx
