/// Left and right in names.
#pragma once

#include <string>
#include <string_view>

namespace rigor::edit {

/// The name with each word for a side changed to the other: `LeftArm`, `arm.L`, `l_arm`, `LArm`,
/// `lShin` and `eyeBlinkLeft` all have one, and `Upright` and `Leg` have none.
[[nodiscard]] std::string with_sides_swapped(std::string_view name);

}  // namespace rigor::edit
