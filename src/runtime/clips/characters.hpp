#pragma once

#include "rigor/runtime/layers.hpp"
#include "workspace_data.hpp"

namespace rigor::detail {

/// Whether the layer shares its weight with others, rather than apply over them.
inline bool is_ordinary(const Layer& layer) {
  return layer.difference_from == nullptr && !layer.overrides;
}

inline void require_valid_weight(const Layer& layer) {
  RIGOR_REQUIRE(is_finite(layer.weight) && layer.weight >= 0);
}

/// Blends `layers` over `pose`, for a caller that flushes subnormals.
void blend_over(const SkeletonData& skeleton, std::span<const Layer> layers, Pose& pose,
                WorkspaceData& scratch);

/// Samples and blends the characters from `first` on, one into each of at most `most_together`
/// poses, for a caller that flushes subnormals and goes through them in order.
void sample_in_turn(const SkeletonData& skeleton, std::span<const Character> characters,
                    std::size_t first, std::span<Pose> poses, WorkspaceData& scratch);

}  // namespace rigor::detail
