#pragma once

#include "rigor/document/clip.hpp"

namespace rigor::edit {

/// Whether the track changes over time by more than an exporter's rounding. `unit` is the smallest
/// size that a translation is judged against.
[[nodiscard]] bool varies(const Track& track, double unit = 0);

}  // namespace rigor::edit
