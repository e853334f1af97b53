#pragma once

#include <string_view>

namespace rigor::detail {

/// The property of a node that only repeats another's motion. It holds that node's name. The FBX
/// reader makes such copies for a mesh that was moved away from its skeleton.
inline constexpr std::string_view copy_of_property = "rigor_copy_of";

}  // namespace rigor::detail
