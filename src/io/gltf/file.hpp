/// Between the bytes of a `.gltf` or `.glb` file and its JSON and buffers.
#pragma once

#include "gltf/json.hpp"
#include "rigor/io/detail/files.hpp"

namespace rigor::gltf {

struct File {
  Json json{};
  /// The bytes of each of `json["buffers"]`. One that stands in for meshopt's output has none.
  std::vector<std::string> buffers{};
  bool was_binary = false;
  std::vector<std::filesystem::path> buffer_files{};
};

/// Views and chunks start at multiples of four bytes.
constexpr std::size_t aligned(std::size_t offset) { return (offset + 3) / 4 * 4; }

/// Whether the bytes start as a GLB or a JSON object does.
[[nodiscard]] bool is_gltf(std::string_view bytes);

/// Reads the buffers from `folder`, but not the images.
[[nodiscard]] File parse_file(std::string_view bytes, const detail::Folder& folder);

/// The bytes of a `data:` URI, or of the file in `folder` that a relative URI names, which is added
/// to `read`.
[[nodiscard]] std::string read_uri(const Field& uri, const detail::Folder& folder,
                                   std::vector<std::filesystem::path>& read);

/// The bytes of a view, or of anything else with a `buffer`, a `byteOffset` and a `byteLength`.
[[nodiscard]] std::string_view slice(const File& file, const Field& range);

void refuse_large_output(std::size_t bytes);

/// The first buffer becomes the binary chunk, and any others become data URIs.
[[nodiscard]] std::string encode_glb(File file);

}  // namespace rigor::gltf
