/// Keeping the feet that are planted in the source planted on the model.
#pragma once

#include "retarget/poser.hpp"

namespace rigor::edit::retargeting {

/// For each of `times`, what keeps the feet on the model's ground with the least change to the
/// directions of its legs. A clip that ends in the pose that it starts in still does.
[[nodiscard]] std::vector<Footing> plant_feet(const Plan& plan, const ContactReader& contacts,
                                              const doc::Clip& clip, std::span<const double> times);

/// Whether a clip has changed the size of `node` or of one above it by more than a quarter, as when
/// a character grows from nothing. Its feet are then not planted.
[[nodiscard]] bool is_resized(const Figure& figure, const Posture& posture, std::uint32_t node);

}  // namespace rigor::edit::retargeting
