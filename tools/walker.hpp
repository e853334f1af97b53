#pragma once

#include <cstddef>
#include <vector>

#include "rigor/runtime/playback.hpp"

namespace rigor::tools {

/// The `.rig` file of a generated humanoid, with a triangle on each of its 53 joints.
///
/// | Clip | Seconds | Metres |
/// |---|---|---|
/// | walk | 1.2 | 1.4 |
/// | run | 2/3 | 3 |
/// | crossarms | 5 | |
/// | idle | 2 | |
/// | jog | 0.8 | 2 |
///
/// Each has a contact channel for each foot, which stands still while it is planted. The gaits have
/// the events "LeftFoot" at their start and "RightFoot" halfway.
[[nodiscard]] std::vector<std::byte> write_walker();

/// Its parts, for another body. The clips suit any skeleton that has the same names and legs.
[[nodiscard]] std::vector<Joint> walker_joints();
[[nodiscard]] std::vector<Clip> walker_clips(const Skeleton& skeleton);
[[nodiscard]] std::vector<Channel> walker_channels(const Skeleton& skeleton);

}  // namespace rigor::tools
