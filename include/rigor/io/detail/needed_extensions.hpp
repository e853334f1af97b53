#pragma once

#include "rigor/document/document.hpp"

namespace rigor::detail {

/// The extensions without which an engine may refuse the glTF file that a document came from, or
/// leave out its meshes: those that it requires, `KHR_animation_pointer` if a channel has a pointer
/// in place of a node, and `EXT_mesh_gpu_instancing` if a node has it.
[[nodiscard]] std::vector<std::string> needed_extensions(const Document& document);

}  // namespace rigor::detail
