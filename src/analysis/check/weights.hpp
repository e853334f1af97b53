/// What a file's skin weights ask of an engine.
#pragma once

#include "rigor/analysis/check.hpp"
#include "rigor/analysis/detail/simulation.hpp"

namespace rigor::detail {

/// A note, without any distance yet, if some vertex has more weights than some engine reads.
[[nodiscard]] std::optional<Note> note_weight_count(const Asset& asset);

/// Likewise, if some vertex's weights do not sum to 1.
[[nodiscard]] std::optional<Note> note_weight_sum(const Asset& asset);

}  // namespace rigor::detail
