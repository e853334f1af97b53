/// Clips that repeat.
#pragma once

#include <span>

#include "rigor/edit/edited.hpp"

namespace rigor::edit {

/// What happens when a clip goes from its end back to its start, travel aside.
struct Seam {
  /// The body is posed about alike at both ends, so the clip may be meant to loop.
  bool is_cycle = false;
  /// Its last frame is the one before its first, where an engine needs the first frame again.
  bool lacks_closing_frame = false;
  double distance = 0;     ///< The furthest that a joint jumps.
  std::uint32_t node = 0;  ///< That joint.
  /// The most that a joint's velocity jumps, in units a second, beyond how it changes nearby.
  double speed = 0;
  double turn = 0;  ///< Radians of the travel's turn, which is no part of the jump.
};

/// One for each clip.
Result<std::vector<Seam>> measure_seams(const Document& document);

/// How much more some joint's velocity jumps at the clip's seam than it does anywhere else in the
/// clip, in units a second. Refuses a clip that is out of range.
Result<double> measure_jolt(const Document& document, std::size_t clip);

struct LoopedClip {
  std::size_t clip = 0;
  Seam before{};
  Seam after{};
  double jolt = 0;  ///< What is left, as `measure_jolt` gives it.
};

struct LoopCost {
  std::vector<LoopedClip> clips{};
};

/// Closes the seam of each clip whose name fits one of `patterns`. A clip that only lacks its
/// closing frame gets it, and is a frame longer. In any other the jump in pose is spread over the
/// whole clip and the jump in speed over a fifth of a second, and the legs bend so that no planted
/// foot slides more than it did. The travel stays. Refuses a pattern that fits no clip.
Result<Edited<LoopCost>> loop_clips(Document document, std::span<const std::string> patterns);

}  // namespace rigor::edit
