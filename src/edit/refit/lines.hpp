#pragma once

#include "rigor/tracks/reduce.hpp"

namespace rigor::edit {

/// As `reduce_keys`, but new keys go only where a line between the old ones is too far off:
/// halfway, and then halfway again. A refit gives hundreds of splines the same times, so their
/// lines have few different times between them. Those are quick to play, and to measure.
[[nodiscard]] Track lines_by_halving(const Track& track, const Tolerance& tolerance);

}  // namespace rigor::edit
