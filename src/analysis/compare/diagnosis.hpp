#pragma once

#include "measure/pose_meter.hpp"
#include "rigor/analysis/compare.hpp"

namespace rigor::detail {

/// Where and why the difference starts that has these worst cases, one of which is over the
/// tolerance.
[[nodiscard]] Diagnosis diagnose(const Comparison& comparison, const Deviation& worst);

}  // namespace rigor::detail
