#pragma once

#include "rigor/runtime/clip.hpp"
#include "rigor/runtime/workspace.hpp"

namespace rigor {

/// A clip at a time, or a ready pose, to mix into a character.
struct Layer {
  const Clip* clip = nullptr;
  float time = 0;
  float weight = 1;               ///< Finite, not negative. For an additive layer, at most 2.
  std::span<const float> mask{};  ///< A factor on the weight for each joint. Empty means all 1.
  const Pose* pose = nullptr;     ///< Used when `clip` is null.
  /// Makes the layer additive: it adds its difference from this pose, times its weight.
  const Pose* difference_from = nullptr;
  /// Makes the layer replace all that is under it, as far as its weight and mask say, instead of
  /// sharing with the other layers. Ignored for an additive layer.
  bool overrides = false;
  float elapsed = 0;  ///< As in `Character`.
  /// The value of each channel that an additive layer measures its own from. If this is empty, they
  /// are the clip's at the frame that `difference_from` was sampled from, or the rest values where
  /// that pose is not one of this clip's.
  std::span<const float> channels_from{};
};

/// What one character plays, from clips that were built for its skeleton. For each joint, the
/// ordinary layers take their weights, scaled down if these sum past 1, and `clip` takes what is
/// left. Overriding and additive layers then apply in order. An additive one puts its rotation
/// before the joint's own, and adds its translation as a sum and its scale as a ratio.
///
/// The result is continuous in the weights, and the same for any order of the ordinary layers. For
/// that, one of weight 0 still has a say in which way round the others meet, and is sampled.
struct Character {
  const Clip* clip = nullptr;  ///< Null for the rest pose.
  float time = 0;
  std::span<const Layer> layers{};
  /// Subtracted from the translation of each root joint, before any product. Where a file or a clip
  /// carries the character far away, an origin near it keeps the precision of the results.
  Vec3d origin{};
  /// For `root_motion`: the seconds of `clip` that were played to reach `time`, since the last
  /// frame. They may go back across a loop, and are negative for a clip that plays backwards.
  /// For a clip that plays once, clamp `time`, and give the change in the clamped time.
  float elapsed = 0;
};

/// A mask that is `weight` for a joint and all below it, and 0 for the others.
[[nodiscard]] std::vector<float> subtree_mask(const Skeleton& skeleton, std::uint32_t joint,
                                              float weight = 1);

/// The same into `mask`, which has the skeleton's size.
void subtree_mask(const Skeleton& skeleton, std::uint32_t joint, std::span<float> mask,
                  float weight = 1);

/// Samples and blends one character into `pose`, which no layer may refer to.
void sample(const Skeleton& skeleton, const Character& character, Pose& pose, Workspace& workspace);

}  // namespace rigor
