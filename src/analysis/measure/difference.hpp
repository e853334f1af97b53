/// The one measure of how far an asset's motion is from its source's. Check, compare, bake and
/// export all use it.
#pragma once

#include <algorithm>

#include "rigor/analysis/detail/correspondence.hpp"
#include "rigor/analysis/detail/simulation.hpp"
#include "rigor/analysis/playback.hpp"

namespace rigor::detail {

struct Comparison;

/// Throws a `Refusal` unless it is from 1e-5 to 1.
void require_tolerance(double tolerance);

struct MeasureOptions {
  double tolerance = 0.001;
  Simulation other{};   ///< How to play the other asset, such as `simulation_of(engine)`.
  Simulation source{};  ///< How to play the source.
  Progress progress{};
  bool at_frames_only = false;  ///< Looks at the source's own frames, and not between them.
  /// Only `worst` is wanted, so `shares` may leave out vertices that cannot be the worst.
  bool worst_only = false;
};

/// The difference through one clip, or in the rest pose.
struct ClipDifference {
  Deviation worst{};
  /// One for each node that is over the tolerance, among those that the clip moves.
  std::vector<Deviation> nodes{};
  /// Indices into the rest pose's `nodes`, of those that this clip moves. The others stay as wrong
  /// as they are at rest, and count towards `worst` and `shares`.
  std::vector<std::uint32_t> moved_from_rest{};
  std::vector<float> times{};   ///< Those that were sampled, in order.
  std::vector<float> shares{};  ///< The worst joint or vertex at each.
};

struct Difference {
  ClipDifference rest{};
  std::vector<ClipDifference> clips{};  ///< One for each of `Correspondence::clips`.

  Deviation worst{};  ///< Over the clips, and the rest pose if that is judged.
};

/// Plays both at every key and between keys, on every core. Nodes, meshes and moments in the result
/// are the source's, and so are its units. Throws a `Refusal`.
[[nodiscard]] Difference measure_difference(const Comparison& comparison);

/// The worst difference over pairs of local poses, the source's first, such as the same cross-fade
/// in each. Morph targets have their default weights. A peak's time is the index of its pair.
[[nodiscard]] Deviation measure_poses(const Comparison& comparison,
                                      std::span<const std::array<Pose, 2>> poses);

}  // namespace rigor::detail
