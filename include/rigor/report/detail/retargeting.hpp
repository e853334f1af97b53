/// The words for clips that were retargeted, which the text and the page share.
#pragma once

#include "rigor/report/detail/wording.hpp"

namespace rigor::detail {

/// Such as "from another humanoid, whose joints were found by their names; travel is 112% of ...".
[[nodiscard]] std::string how_retargeted(const edit::MergeCost& cost);

/// Such as "foot slide".
[[nodiscard]] std::string_view title_of(edit::RetargetAspect aspect);

/// A value or a limit of that aspect, with its unit.
[[nodiscard]] std::string amount_of(edit::RetargetAspect aspect, double value);

/// What is off and by how much, with the clip, the time and the joint.
[[nodiscard]] std::string worst_of(const Wording& wording, const edit::RetargetMeasure& measure);

/// The measures that are past their limits, and what to do.
[[nodiscard]] std::string retargeting_advice(const Wording& wording, const Converted& output);

}  // namespace rigor::detail
