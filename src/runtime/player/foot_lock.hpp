#pragma once

#include "player/state.hpp"

namespace rigor::detail {

/// Whether `lock_feet` has anything to do.
[[nodiscard]] inline bool needs_foot_lock(const PlayerParts& player) {
  return !player.set.legs.empty() && (player.state.locks_feet | player.state.moves_feet) != 0;
}

/// Plants and lifts the player's feet, and bends the legs of `pose` to where they are.
void lock_feet(const PlayerParts& player, const Ground& ground, Pose& pose, Workspace& workspace);

}  // namespace rigor::detail
