/// The answers to an artist's first questions about a file.
#pragma once

#include "layout.hpp"

namespace rigor::detail {

struct Contents {
  double height = 0;  ///< Of the rest pose, in the file's units: its meshes, or else its skeleton.
  std::size_t meshes = 0;  ///< Those that are drawn, and the same for the next three.
  std::size_t triangles = 0;
  std::size_t most_weights = 0;
  std::vector<std::string> morph_targets{};
  std::vector<std::string> materials{};
  std::vector<std::string> textures{};
  std::vector<std::string> missing_textures{};
  /// For each clip, how far its character goes, in the file's units. Empty if that cannot be told.
  std::vector<double> travel{};
  std::vector<Warning> warnings{};  ///< Of the whole file, which has more than its asset.
};

/// Reads the rest of the asset's file. If that fails, it has a warning and what the asset tells.
[[nodiscard]] Contents contents_of(const Asset& asset);

void list_contents(const Asset& asset, const Contents& contents, Lines& lines);
[[nodiscard]] Json contents_json(const Asset& asset, const Contents& contents);

}  // namespace rigor::detail
