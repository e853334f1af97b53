#pragma once

#include "clips/sparse_pose.hpp"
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

inline void require_valid(const Layer& layer, std::size_t joints) {
  require_valid_weight(layer);
  RIGOR_REQUIRE(layer.mask.empty() || layer.mask.size() == joints);
}

/// Blends `layers` over `pose`, for a caller that flushes subnormals.
void blend_over(const SkeletonData& skeleton, std::span<const Layer> layers, Pose& pose,
                WorkspaceData& scratch);

/// Samples and blends the characters from `first` on, one into each of at most `most_together`
/// poses, for a caller that flushes subnormals and goes through them in order. If `sparse` is set,
/// the results are there, and `poses` are only their room.
void sample_in_turn(const SkeletonData& skeleton, std::span<const Character> characters,
                    std::size_t first, std::span<Pose> poses, WorkspaceData& scratch,
                    SparsePose* sparse = nullptr);

/// The branches that `sample_in_turn` leaves as they are in the skeleton's rest pose, in all of
/// `characters`. It may miss some. The result may be in `room`.
[[nodiscard]] const RestingBranches& resting_in(const SkeletonData& skeleton,
                                                std::span<const Character> characters,
                                                RestingBranches& room);

}  // namespace rigor::detail
