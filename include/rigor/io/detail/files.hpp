/// Every read and write of the file system. Bytes travel as `std::string`; failure is a `Refusal`
/// that gives the cause and leaves it to the caller to name the file.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "rigor/base/result.hpp"

namespace rigor::detail {

[[nodiscard]] std::string to_utf8(const std::filesystem::path& path);
/// On Windows, text that is not valid UTF-8 is a `Refusal`.
[[nodiscard]] std::filesystem::path from_utf8(std::string_view text);

/// The whole of a regular file of at most `max_file_bytes`.
[[nodiscard]] std::string read_file(const std::filesystem::path& path);

/// Where the files that a model refers to may be.
struct Folder {
  std::filesystem::path path;  ///< The model's own folder. Empty is the working directory.
  bool allow_outside_files = false;
  /// If set, it stands for the folder, and the file system is not used.
  std::function<Result<std::string>(const std::string& name)> read_file{};
};

/// The file that `reference` names, relative to `folder`, with either kind of slash. Refuses one
/// that lies outside the folder, whether by `..`, by an absolute path or through a link. The file
/// need not exist.
[[nodiscard]] std::filesystem::path resolve(const Folder& folder, std::string_view reference);

/// The bytes of the file that `reference` names, from the folder or from its `read_file`. One from
/// the folder is added to `read`.
[[nodiscard]] std::string read_reference(const Folder& folder, std::string_view reference,
                                         std::vector<std::filesystem::path>& read);

/// The last `parts` of a path from any system, with either kind of slash.
[[nodiscard]] std::string tail_of(std::string_view path, int parts = 1);

/// Writes a temporary file beside `path` and renames it, so `path` is either whole or as it was.
void write_file(const std::filesystem::path& path, std::string_view bytes);

}  // namespace rigor::detail
