/// The kernels of inertialization. A rotation's offset is held as its axis times the tangent of a
/// quarter of its angle. That is nearly linear up to a half turn, and needs no trigonometry.
#pragma once

#include "player/state.hpp"

namespace rigor::detail {

/// Adds what is left of the offsets to a pose.
void add_offsets(std::span<const OffsetBlock> offsets, const Decay& decay, Pose& pose);

/// Leaves in `pose` what it has more than `other`.
void subtract_pose(const Pose& other, Pose& pose);

/// Keeps the difference `now` as the offsets. Their velocities are from the difference `first` to
/// the difference `second`, which is `seconds` later.
void store_offsets(const Pose& now, const Pose& first, const Pose& second, float seconds,
                   std::span<OffsetBlock> offsets);

}  // namespace rigor::detail
