#pragma once

#include <optional>

#include "rigor/runtime/hierarchy.hpp"
#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {

/// `world_to_local` on SIMD, for the usual pose, in which each local matrix is a VQV with the signs
/// of its hint. No joint then depends on how another was fitted. Where rules mix, the scales must
/// also be uniform and positive. Empty for any other pose, and `local` then holds nothing of use.
[[nodiscard]] std::optional<PoseFit> solve_plain_locals(const SkeletonData& skeleton,
                                                        std::span<const Affinef> world,
                                                        const Pose& hints, Pose& local);

}  // namespace rigor::detail
