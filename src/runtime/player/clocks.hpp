/// A layer's time: which clips it plays, where in each it is, and how far they carry the character.
#pragma once

#include "player/state.hpp"

namespace rigor::detail {

/// The point of its stride that a layer is at, if it plays a gait in a loop.
[[nodiscard]] std::optional<double> stride_phase(const MotionSetData& set, const LayerState& layer);

/// Starts a motion. `stride` is the phase of the gait that shows now, if any; `is_standing` is
/// whether anything else shows.
void start_motion(const MotionSetData& set, std::uint32_t motion, const PlayOptions& options,
                  std::optional<double> stride, bool is_standing, LayerState& layer);

/// Moves a layer that has a motion on, adds to its runs of events, and returns its root motion.
/// With 0 seconds, it only brings the mix up to date.
VQf advance_layer(const MotionSetData& set, float seconds, LayerState& layer);

}  // namespace rigor::detail
