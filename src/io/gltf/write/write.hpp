#pragma once

#include "rigor/io/save.hpp"

namespace rigor::gltf {

/// The file of a valid document that conforms to glTF. Throws a `Refusal`.
[[nodiscard]] Glb write(const Document& document, const GlbOptions& options);

/// `conform_to_gltf`, for a valid document. Throws a `Refusal`.
void conform(Document& document);

}  // namespace rigor::gltf
