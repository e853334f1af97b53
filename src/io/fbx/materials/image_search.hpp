#pragma once

#include <map>
#include <optional>

#include "rigor/io/detail/files.hpp"

namespace rigor::fbx {

/// Finds the image that a file means. Its path is often one on the artist's machine, where case
/// did not matter, and may name a Photoshop file that was saved as a PNG for the game.
class ImageSearch {
 public:
  explicit ImageSearch(const detail::Folder& folder) : folder_(folder) {}

  /// The references to try, best first. If the folder is on disk, only those that are files and may
  /// be read, spelt as they are there.
  [[nodiscard]] std::vector<std::string> candidates(const std::string& reference);

 private:
  /// `reference` as it is on disk, whatever its case.
  std::optional<std::string> respelt(const std::string& reference);
  const std::map<std::string, std::string>& names_in(const std::filesystem::path& folder);

  const detail::Folder& folder_;
  /// For each folder, what it holds, by name in lower case.
  std::map<std::filesystem::path, std::map<std::string, std::string>> listings_;
};

}  // namespace rigor::fbx
