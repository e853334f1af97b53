#pragma once

#include <functional>

#include "skinning/skin_data.hpp"
#include "workspace_data.hpp"

namespace rigor::detail {

/// What the palette kernels work from.
struct PaletteJob {
  const SkeletonData& skeleton;
  const SkinData& skin;
  WorkspaceData& scratch;
  std::size_t count;
  /// The local poses of at most `most_together` characters, which are valid until the next call.
  std::function<const Pose*(std::size_t first, std::size_t count)> poses_from;
};

}  // namespace rigor::detail
