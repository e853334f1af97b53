#pragma once

#include <span>

#include "rigor/document/document.hpp"

namespace rigor::detail {

/// For each node, whether it or an ancestor is hidden, and no clip shows it.
[[nodiscard]] std::vector<bool> hidden_nodes(std::span<const doc::Node> nodes,
                                             std::span<const doc::Clip> clips);

/// Takes the meshes off the nodes that are hidden and that no clip shows, with a warning, since few
/// engines can hide a node of a glTF file. The meshes stay in the document, which must be valid.
void detach_hidden_meshes(Document& document);

}  // namespace rigor::detail
