/// The characters of UTF-8 text. Names from files need not be valid, and nothing here minds.
#pragma once

#include <string_view>
#include <vector>

namespace rigor::detail {

/// Each is a leading byte with the bytes that continue it.
[[nodiscard]] inline std::vector<std::string_view> characters(std::string_view text) {
  std::vector<std::string_view> all;
  for (std::size_t start = 0, end = 1; start < text.size(); start = end++) {
    while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
    all.push_back(text.substr(start, end - start));
  }
  return all;
}

/// The number that Unicode gives one of `characters`.
[[nodiscard]] inline char32_t code_point(std::string_view character) {
  if (character.size() == 1) return static_cast<unsigned char>(character[0]);
  char32_t code = 0;
  unsigned mask = 0x7FU >> (character.size() % 8);
  for (const char byte : character) {
    code = code << 6 | (static_cast<unsigned char>(byte) & mask);
    mask = 0x3F;
  }
  return code;
}

/// Whether a terminal would obey it instead of showing it.
[[nodiscard]] constexpr bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0);
}

}  // namespace rigor::detail
