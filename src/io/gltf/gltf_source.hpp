#pragma once

#include "gltf/file.hpp"
#include "source.hpp"

namespace rigor::detail {

/// A glTF file, kept whole so that the writer can carry over what a document does not model.
struct GltfSource final : Source, std::enable_shared_from_this<GltfSource> {
  GltfSource(std::string_view bytes, Folder home);

  [[nodiscard]] Document read(Scope scope) const override;

  /// Everything but the bytes of the images: what the writer compares an edited document with.
  [[nodiscard]] Document read_without_images() const;

  /// An image that is a file of its own is added to `read`.
  [[nodiscard]] std::string read_image(std::size_t index,
                                       std::vector<std::filesystem::path>& read) const;

  Folder folder;
  gltf::File file;
  std::uint32_t number;  ///< The `Provenance::file` of its elements.
};

}  // namespace rigor::detail
