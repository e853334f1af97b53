/// What can be told of an image file without decoding it.
#pragma once

#include <string_view>

namespace rigor::detail {

inline constexpr const char* cut_short_cause = "is damaged: the image is cut short";

/// Whether a PNG, JPEG, BMP or TGA file ends before its pixels do. Decoders fill in the rest with
/// black, and say nothing. False for any other format.
[[nodiscard]] bool is_cut_short(std::string_view bytes);

}  // namespace rigor::detail
