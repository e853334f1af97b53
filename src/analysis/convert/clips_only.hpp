/// Files that hold only clips.
#pragma once

#include "rigor/document.hpp"

namespace rigor::detail {

/// What became of meshes and their looks does not matter to such a file.
void drop_warnings_about_meshes(Document& document);

/// Takes away the meshes and all that dresses them. glTF animates morph targets only on a mesh, so
/// one whose targets a clip drives stays, with their names and nothing to draw.
void keep_only_clips(Document& document);

}  // namespace rigor::detail
