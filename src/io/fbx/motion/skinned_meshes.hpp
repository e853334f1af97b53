/// In a document, a skinned mesh ignores its own node. Two authoring programs do otherwise.
#pragma once

#include "fbx/geometry/meshes.hpp"

namespace rigor::fbx {

/// Makes each skinned mesh go where the program that wrote the file draws it.
/// - Maya moves the skinned vertices by as much as their node has moved since it was bound. Such a
///   mesh, and so each instance, gets a copy of its joints and their tracks below its node.
/// - Blender moves the vertices by their node before it skins them. So a linked duplicate gets bind
///   matrices of its own.
/// - Blender writes a mesh without its parent, the armature. Where that moves and some vertices
/// have
///   no weight, so that they follow the mesh's node, the parent is put back.
void place_skinned_meshes(const Scene& scene, std::span<const SkinnedNode> skinned,
                          Document& document, Warnings& warnings);

}  // namespace rigor::fbx
