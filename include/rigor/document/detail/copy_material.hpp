#pragma once

#include "rigor/document/document.hpp"

namespace rigor::detail {

/// Gives `document` one of the materials of `source`, with its textures and images, unless it has
/// their equals. Returns its index there. A mesh taken from another document needs this for each
/// of its primitives.
std::uint32_t copy_material(Document& document, const Document& source, std::uint32_t material);

}  // namespace rigor::detail
