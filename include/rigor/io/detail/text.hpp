#pragma once

#include <string>
#include <string_view>

namespace rigor::detail {

/// `bytes`, with U+FFFD in place of whatever is not UTF-8.
[[nodiscard]] std::string valid_utf8(std::string_view bytes);

}  // namespace rigor::detail
