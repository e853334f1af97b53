/// Keeping the feet that are planted in the source planted on the model.
#pragma once

#include "retarget/poser.hpp"

namespace rigor::edit::retargeting {

/// For each of `times`, what keeps the feet on the model's ground with the least change to the
/// directions of its legs. A clip that ends in the pose that it starts in still does.
[[nodiscard]] std::vector<Footing> plant_feet(const Plan& plan, const ContactReader& contacts,
                                              const doc::Clip& clip, std::span<const double> times);

/// Whether a clip has changed the size of `node` or of one above it by more than `share`.
[[nodiscard]] bool is_resized(const Figure& figure, const Posture& posture, std::uint32_t node,
                              double share);

/// A foot that is resized by more than this has left its ground behind, and is not planted.
inline constexpr double most_planted_resize = 0.25;

}  // namespace rigor::edit::retargeting
