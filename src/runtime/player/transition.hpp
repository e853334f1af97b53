#pragma once

#include "player/state.hpp"

namespace rigor::detail {

/// If any layer was changed, starts the transition from what the player showed to what it plays
/// now. It uses the workspace's `poses`.
void start_transition(const PlayerParts& player, Workspace& workspace);

/// Leaves a layer empty, with a transition of that length to come.
void stop_layer(LayerState& layer, float transition);

/// Keeps what a layer shows for its transition, before it is changed.
void note_change(LayerState& layer, float transition);

}  // namespace rigor::detail
