#pragma once

#include "rigor/io/asset.hpp"

namespace rigor {

struct LoadOptions {
  /// Reads every node under this rule instead of the file's own.
  std::optional<ScaleRule> rule{};
  /// Lets the file refer to files outside its own folder.
  bool allow_outside_files = false;
};

/// Reads a glTF, GLB or FBX file, told apart by content. An error names the file, the place and
/// the cause.
Result<Asset> load(const std::filesystem::path& path, const LoadOptions& options = {});

}  // namespace rigor
