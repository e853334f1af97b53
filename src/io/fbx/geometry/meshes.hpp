#pragma once

#include "fbx/geometry/blend_shapes.hpp"
#include "fbx/materials/materials.hpp"
#include "source.hpp"

namespace rigor::fbx {

/// A node whose geometry has a skin, whether or not it is drawn.
struct SkinnedNode {
  std::uint32_t node = 0;
  std::uint32_t skin = 0;
  const Object* geometry = nullptr;  ///< Instances share it.
  /// These are as in `SkinDeformer`.
  bool is_own_joint = false;
  std::optional<Affined> bound_at{};
  double size = 0;
};

struct MeshUses {
  MorphUses morphs;
  std::vector<SkinnedNode> skinned;
};

/// Adds the meshes and skins to `document` and to its nodes, with each node's geometric transform
/// folded into its vertices.
///
/// With `materials`, meshes are whole, and the nodes in `undrawn` get none. Without, each is only
/// its control points, which is all that it takes to say where its vertices go, and for
/// `Scope::faces` the triangles between them.
MeshUses read_meshes(const Scene& scene, detail::Scope scope, MaterialReader* materials,
                     const std::vector<bool>& undrawn, Document& document, Warnings& warnings);

}  // namespace rigor::fbx
