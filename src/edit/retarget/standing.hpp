/// What the clips show of how a body stands, for a file that has no standing pose.
#pragma once

#include "retarget/humanoid.hpp"

namespace rigor::edit::retargeting {

/// How steeply the line from the ankle to the toe usually slopes in a foot that stands flat.
inline constexpr double usual_foot_slope = radians(32.0);

/// The lengths of the thigh and the shin together. The leg has an end.
[[nodiscard]] double leg_length(const Figure& figure, const Limb& leg);

/// Whether the toes point down, further than in any foot that stands flat.
[[nodiscard]] bool is_on_tiptoe(const Figure& figure, const Side& side, const Stance& stance);

/// The frames in which the foot is as low as it gets below its knee. There are none if it is never
/// flat, as in a fall, a swim or a walk on tiptoe.
[[nodiscard]] std::vector<const Stance*> frames_with_flat_foot(const Figure& figure,
                                                               const Side& side);

/// Whether the feet only sway below the hips all through the clips. A body that stands sways above
/// its feet, and one that walks on the spot swings them much further.
[[nodiscard]] bool hangs_in_the_air(const Figure& figure, std::span<const Limb> legs);

}  // namespace rigor::edit::retargeting
