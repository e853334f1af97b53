#pragma once

#include "support/hierarchy.hpp"

namespace rigor::edit {

/// For each clip, whether it is meant to play over another. Its tracks all lie in one branch of the
/// rig while another clip keys a different branch, or it has channels and no tracks.
[[nodiscard]] std::vector<bool> find_partial_clips(const Document& document,
                                                   const Hierarchy& hierarchy);

}  // namespace rigor::edit
