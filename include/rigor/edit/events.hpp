/// Events for clips that came without any, as motion capture does.
#pragma once

#include "rigor/edit/edited.hpp"

namespace rigor::edit {

struct FootstepCost {
  std::vector<std::size_t> footsteps{};  ///< How many were marked in each clip.
};

/// Gives every clip an event at the start of each contact of one of `feet`, as `find_contacts`
/// finds them. It is named after that joint, and replaces any of that name. `feet` are patterns of
/// names. A foot that is already planted as the clip starts makes no step.
Result<Edited<FootstepCost>> mark_footsteps(Document document, std::span<const std::string> feet);

}  // namespace rigor::edit
