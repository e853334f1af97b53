#pragma once

#include <algorithm>

#include "gltf/extensions.hpp"
#include "rigor/io/save.hpp"

namespace rigor::gltf {

[[nodiscard]] inline bool lacks(const GlbOptions& options, std::string_view extension) {
  // A compressed file needs one decoder.
  if (options.compress && (extension == draco_name || extension == "KHR_meshopt_compression"))
    return true;
  return std::ranges::count(options.lacked_extensions, extension) > 0;
}

/// The file of a valid document that conforms to glTF. Throws a `Refusal`.
[[nodiscard]] Glb write(const Document& document, const GlbOptions& options);

/// `conform_to_gltf`, for a valid document. Throws a `Refusal`.
void conform(Document& document, const GlbOptions& options = {});

}  // namespace rigor::gltf
