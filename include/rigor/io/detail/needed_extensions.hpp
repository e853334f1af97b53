#pragma once

#include "rigor/document/document.hpp"

namespace rigor::detail {

/// The extensions without which an engine may refuse the glTF file that a document came from: those
/// that it requires, and `KHR_animation_pointer` if a channel has a pointer in place of a node.
[[nodiscard]] std::vector<std::string> needed_extensions(const Document& document);

}  // namespace rigor::detail
