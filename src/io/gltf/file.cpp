#include "gltf/file.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cstring>
#include <optional>

#include "gltf/extensions.hpp"
#include "limits.hpp"
#include "rigor/io/detail/base64.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::gltf {
namespace {

using detail::max_file_bytes;
using detail::Refusal;

static_assert(std::endian::native == std::endian::little, "glTF's numbers are copied as they lie");

constexpr std::string_view glb_magic = "glTF";
constexpr std::string_view json_chunk = "JSON";
constexpr std::string_view binary_chunk{"BIN\0", 4};
constexpr std::size_t glb_header_size = 12;
constexpr std::size_t chunk_header_size = 8;

struct Chunks {
  std::string_view json;
  std::optional<std::string_view> binary;
};

std::uint32_t word_at(std::string_view bytes, std::size_t offset) {
  if (offset + 4 > bytes.size()) {
    throw Refusal("offset " + std::to_string(offset) + ": the file is cut short");
  }
  std::uint32_t word = 0;
  std::memcpy(&word, bytes.data() + offset, 4);
  return word;
}

std::string word(std::size_t number) {
  const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(number));
  return {bytes.begin(), bytes.end()};
}

[[noreturn]] void refuse_version(const std::string& version) {
  throw Refusal("is glTF " + version + ", and only glTF 2 is read; export it again as glTF 2.0",
                ErrorKind::unsupported);
}

Chunks split_glb(std::string_view bytes) {
  if (word_at(bytes, 4) != 2) refuse_version(std::to_string(word_at(bytes, 4)) + ".0");
  const std::size_t length = word_at(bytes, 8);
  if (length > bytes.size()) {
    throw Refusal("offset 8: the file is cut short: its header promises " + std::to_string(length) +
                  " bytes, and it has " + std::to_string(bytes.size()));
  }
  bytes = bytes.substr(0, length);

  Chunks chunks;
  std::size_t offset = glb_header_size;
  do {
    const std::string place = "offset " + std::to_string(offset);
    const std::size_t size = word_at(bytes, offset);
    if (offset + chunk_header_size + size > length) {
      throw Refusal(place + ": the chunk runs past the end of the file");
    }
    const std::string_view type = bytes.substr(offset + 4, 4);
    const std::string_view data = bytes.substr(offset + chunk_header_size, size);
    if (offset == glb_header_size) {
      if (type != json_chunk) throw Refusal(place + ": the first chunk is not JSON");
      chunks.json = data;
    } else if (type == binary_chunk && !chunks.binary) {
      chunks.binary = data;
    }
    offset += chunk_header_size + size;
  } while (offset + chunk_header_size <= length);
  return chunks;
}

void check_version(const Field& root) {
  if (!root["asset"]) throw Refusal("is JSON, but not glTF: it has no 'asset' record");
  const std::string version = root["asset"]["version"].text();
  if (version != "2" && !version.starts_with("2.")) refuse_version(version.substr(0, 20));
}

/// For each buffer, whether it may be without data, because it stands in for what meshopt views
/// decode to. The `fallback` tag that says so is optional.
std::vector<bool> find_placeholders(const Field& root) {
  const Field buffers = root["buffers"];
  std::vector<bool> placeholders(buffers.size());
  for (const Field& view : root["bufferViews"].elements()) {
    if (meshopt_extension(view) && view["buffer"]) {
      placeholders[view["buffer"].index_into(buffers)] = true;
    }
  }
  for (std::size_t i = 0; i < placeholders.size(); ++i) {
    if (meshopt_extension(buffers.at(i))["fallback"].is_true()) placeholders[i] = true;
  }
  return placeholders;
}

std::vector<std::string> read_buffers(const Field& root, const Chunks& chunks,
                                      const detail::Folder& folder,
                                      std::vector<std::filesystem::path>& read) {
  const Field buffers = root["buffers"];
  const std::vector<bool> placeholders = find_placeholders(root);
  std::vector<std::string> all(buffers.size());
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < all.size(); ++i) {
    const Field buffer = buffers.at(i);
    // glTF-Transform leaves such a buffer in a file that has no data.
    if (!buffer["byteLength"] && !buffer["uri"] && root["bufferViews"].size() == 0) continue;
    const std::uint64_t length = buffer["byteLength"].count();
    if (buffer["uri"]) {
      all[i] = read_uri(buffer["uri"], folder, read);
    } else if (i == 0 && chunks.binary && !meshopt_extension(buffer)["fallback"].is_true()) {
      all[i] = *chunks.binary;
    } else if (placeholders[i]) {
      continue;
    } else {
      buffer.refuse("has no uri, and no binary chunk stands for it");
    }
    if (all[i].size() < length) {
      buffer.refuse("is cut short: its byteLength is " + std::to_string(length) + ", and it has " +
                    std::to_string(all[i].size()) + " bytes");
    }
    total += all[i].size();
    if (total > max_file_bytes)
      buffer.refuse("the buffers together pass the limit of 2 GiB", ErrorKind::limit);
    all[i].resize(length);
  }
  return all;
}

void append_chunk(std::string& file, std::string_view type, std::string_view data, char padding) {
  const std::size_t padded = aligned(data.size());
  file.append(word(padded)).append(type).append(data).append(padded - data.size(), padding);
}

/// A `%` without two hex digits stands for itself, as some exporters do not encode names at all.
std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t i = 0; i < text.size(); ++i) {
    std::uint8_t byte = 0;
    const char* digits = text.data() + i + 1;
    const bool escape = text[i] == '%' && i + 2 < text.size() &&
                        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    decoded.push_back(escape ? static_cast<char>(byte) : text[i]);
    if (escape) i += 2;
  }
  return decoded;
}

std::string read_data_uri(const std::string& uri) {
  const std::size_t comma = uri.find(',');
  if (comma == std::string::npos || !uri.substr(0, comma).ends_with(";base64")) {
    throw Refusal("must be in base64");
  }
  return detail::from_base64(uri.substr(comma + 1));
}

}  // namespace

bool is_gltf(std::string_view bytes) {
  constexpr std::string_view marks_and_spaces{"\xEF\xBB\xBF\xFE\xFF\0 \t\r\n", 10};
  const std::size_t first = bytes.find_first_not_of(marks_and_spaces);
  return bytes.starts_with(glb_magic) || (first != std::string_view::npos && bytes[first] == '{');
}

File parse_file(std::string_view bytes, const detail::Folder& folder) {
  const bool is_binary = bytes.starts_with(glb_magic);
  const Chunks chunks = is_binary ? split_glb(bytes) : Chunks{.json = bytes};
  File file{.json = Json::parse(chunks.json), .was_binary = is_binary};
  check_version(file.json.root());
  file.buffers = read_buffers(file.json.root(), chunks, folder, file.buffer_files);
  return file;
}

std::string read_uri(const Field& uri, const detail::Folder& folder,
                     std::vector<std::filesystem::path>& read) {
  const std::string text = uri.text();
  const bool is_data = text.starts_with("data:");
  try {
    if (is_data) return read_data_uri(text);
    if (text.find("://") != std::string::npos) {
      throw Refusal("is a URL, and nothing is fetched; put the file beside the model",
                    ErrorKind::file_access);
    }
    return detail::read_reference(folder, percent_decoded(text), read);
  } catch (const Refusal& cause) {
    uri.refuse((is_data ? "the data "
                        : "'" + detail::tail_of(percent_decoded(text)).substr(0, 200) + "' ") +
                   cause.what(),
               cause.error.kind);
  }
}

std::string_view slice(const File& file, const Field& range) {
  const std::string_view buffer =
      file.buffers[range["buffer"].index_into(file.json.root()["buffers"])];
  const std::uint64_t offset = range["byteOffset"].count_or(0);
  const std::uint64_t length = range["byteLength"].count();
  if (offset + length > buffer.size()) {
    range.refuse("ends at byte " + std::to_string(offset + length) + ", and its buffer has " +
                 std::to_string(buffer.size()));
  }
  return buffer.substr(offset, length);
}

void refuse_large_output(std::size_t bytes) {
  if (bytes > max_file_bytes) {
    throw Refusal("the output would pass the limit of 2 GiB", ErrorKind::limit);
  }
}

std::string encode_glb(File file) {
  for (std::size_t i = 0; i < file.buffers.size(); ++i) {
    if (file.buffers[i].empty()) continue;
    const Slot uri = file.json["buffers"].at(i)["uri"];
    if (i == 0) uri.erase();
    if (i > 0)
      uri.set("data:application/octet-stream;base64," + detail::to_base64(file.buffers[i]));
  }

  std::string bytes = std::string(glb_magic) + word(2) + word(0);
  append_chunk(bytes, json_chunk, file.json.dump(), ' ');
  if (!file.buffers.empty() && !file.buffers[0].empty()) {
    append_chunk(bytes, binary_chunk, file.buffers[0], '\0');
  }
  refuse_large_output(bytes.size());
  bytes.replace(8, 4, word(bytes.size()));
  return bytes;
}

}  // namespace rigor::gltf
