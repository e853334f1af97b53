/// Accounts for the objects that no other part of the reader looks at.
#pragma once

#include "fbx/objects/objects.hpp"
#include "rigor/document/document.hpp"

namespace rigor::fbx {

/// What would move nodes or vertices, and so matters to every use of the file. `document` has the
/// scene's nodes, meshes and skins.
void warn_of_what_is_not_evaluated(const Scene& scene, const Document& document,
                                   Warnings& warnings);

/// The rest, which matters only when the file is saved in another format.
void warn_of_what_is_not_carried(const Scene& scene, Warnings& warnings);

}  // namespace rigor::fbx
