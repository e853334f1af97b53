/// Moving the vertices of meshes that several nodes may share.
#pragma once

#include <span>

#include "rigor/document.hpp"

namespace rigor::edit {

/// False if the node draws vertices that rigor could not read, or draws them through an extension.
[[nodiscard]] bool has_editable_mesh(const Document& document, const doc::Node& node);

/// Applies one matrix for each node to the mesh that it draws. Each keeps angles, and a mirror
/// reverses the winding too. A mesh is copied where its nodes disagree.
void transform_meshes(Document& document, std::span<const Mat3d> matrices);

/// Whether any node draws a mesh. A file of clips has none.
[[nodiscard]] bool has_meshes(const Document& document);

}  // namespace rigor::edit
