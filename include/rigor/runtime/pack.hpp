/// Packed clips: a small share of the memory, within an error that you choose.
#pragma once

#include "rigor/runtime/clip.hpp"
#include "rigor/runtime/skinning.hpp"

namespace rigor {

/// A mesh, and the skin that deforms it.
struct SkinnedVertices {
  const Skin* skin = nullptr;
  BindVertices vertices{};
};

/// Lengths are in the skeleton's units. The defaults suit a character in metres.
struct PackOptions {
  /// No point is further than this from its place at any frame, in world space.
  double precision = 0.0001;
  /// The error is measured at every point within this distance of a joint, as a stand-in for its
  /// skin. The distance is in world space, in the rest pose or as the clip plays.
  double reach = 0.03;
  /// Frames a second. 0 takes the rate at which the clip was keyed, or if that is under 24, the
  /// lowest multiple of it that is not.
  double fps = 0;
  /// The error is also measured at the vertices of these.
  std::span<const SkinnedVertices> meshes{};
  /// No point is further than this from its place at any time. Samples are added between the frames
  /// where that needs them. 0 for no bound between frames.
  double tolerance = 0;
  /// The `reach` for the tolerance, if it is to be more than that for the precision.
  double tolerance_reach = 0;
};

struct Packed {
  Clip clip;
  double error = 0;  ///< The furthest that a point is from its place at a frame.
  /// No point is further than this from its place at any time. Between frames a packed clip moves
  /// straight and its source may not, so without a `tolerance` it can be far more than `error`.
  double error_between_samples = 0;
  double fps = 0;
  std::size_t added_samples = 0;  ///< Between frames, to hold the tolerance.
};

/// Samples `clip` at each frame, and keeps as few bits as stay within the precision under each
/// joint's scale rule. Tracks that step, and scales that reach zero, keep their own keys. Refuses
/// options that are negative or not finite, and more than 2^25 frames of all joints together. If a
/// bound is too fine for any number of bits, the clip comes back as it is.
Result<Packed> pack(const Clip& clip, const PackOptions& options = {});

}  // namespace rigor
