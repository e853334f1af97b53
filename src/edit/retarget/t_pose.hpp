/// Bringing a humanoid into one known pose, whatever it rests in. Two skeletons in that pose show
/// how the axes of each joint of one lie in the other's.
#pragma once

#include "retarget/humanoid.hpp"

namespace rigor::edit::retargeting {

/// The axis of the world that is nearest to the line from the knees to the shoulders.
[[nodiscard]] Vec3d upright_axis(const Stance& stance, const Humanoid& humanoid);

/// A pose in which the file has the body stand straight, with its two sides alike and its arms in
/// any position. Null if it has none.
[[nodiscard]] const Stance* find_neutral_pose(const Figure& figure, const Humanoid& humanoid);

/// Upright and facing +Z, with straight legs, flat feet, and arms along X with their palms down.
/// The trunk keeps the posture of the neutral pose. The clips have Y up.
[[nodiscard]] Stance t_pose(const Figure& figure, const Humanoid& humanoid);

/// The figure's nodes, with each of `anchors` moved below its anchor, where `stance` has it. An
/// anchor that would make a cycle is dropped from the list.
[[nodiscard]] std::vector<doc::Node> attached(const Figure& figure, const Stance& stance,
                                              std::map<std::uint32_t, std::uint32_t>& anchors);

}  // namespace rigor::edit::retargeting
