/// Poses that no clip has, and that a game will show all the same.
#pragma once

#include "rigor/analysis/converted.hpp"
#include "rigor/analysis/detail/correspondence.hpp"

namespace rigor::detail {

/// The rest pose of each, and then poses in which the joints of the source's skins, and their
/// partners, are bent alike by 30° in all directions.
[[nodiscard]] std::vector<std::array<Pose, 2>> bent_poses(const Asset& source, const Asset& other,
                                                          const Partners& partners);

/// The clips of both have the same indices. Empty with fewer than two.
[[nodiscard]] std::optional<CrossFade> worst_cross_fade(const Asset& source, const Asset& other,
                                                        const Correspondence& matches,
                                                        std::span<const Engine> engines,
                                                        double tolerance);

}  // namespace rigor::detail
