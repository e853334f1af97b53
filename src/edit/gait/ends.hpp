/// How a clip's last pose compares with its first.
#pragma once

#include "gait/footwork.hpp"

namespace rigor::edit {

/// The joints that show a body's pose: those below its hips, and its feet.
[[nodiscard]] std::vector<std::uint32_t> posed_joints(const Body& body,
                                                      std::span<const doc::Node> nodes);

/// How far something has turned about `up` since the first of its `poses`, in radians. While it is
/// upside down or has no size it has no heading, and the angle goes evenly from before to after.
[[nodiscard]] std::vector<double> headings_of(std::span<const Affined> poses, const Vec3d& up);

struct Ends {
  /// The body is posed alike at both ends, wherever it is and whichever way it faces.
  bool are_alike = false;
  /// The last frame is the one before the first, so that a loop takes a frame more than the clip.
  bool lack_closing_frame = false;
};

[[nodiscard]] Ends compare_ends(const Footwork& footwork, const Motion& motion);

}  // namespace rigor::edit
