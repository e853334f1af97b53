#include "mirror/sides.hpp"

#include <array>
#include <utility>

namespace rigor::edit {
namespace {

bool is_small_letter(char c) { return c >= 'a' && c <= 'z'; }
bool is_capital_letter(char c) { return c >= 'A' && c <= 'Z'; }

/// The length of the word that `text` starts with. Anything but a letter is a word by itself, and
/// the last capital of several starts the next word if small letters follow, as in `LArm`.
std::size_t word_length(std::string_view text) {
  std::size_t capitals = 0;
  while (capitals < text.size() && is_capital_letter(text[capitals])) ++capitals;
  std::size_t end = capitals;
  while (end < text.size() && is_small_letter(text[end])) ++end;
  if (capitals > 1) return end > capitals ? capitals - 1 : capitals;
  return end == 0 ? 1 : end;
}

std::string_view other_side(std::string_view word) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> sides{
      {{"Left", "Right"}, {"left", "right"}, {"LEFT", "RIGHT"}, {"L", "R"}, {"l", "r"}}};
  for (const auto& [left, right] : sides) {
    if (word == left) return right;
    if (word == right) return left;
  }
  return word;
}

}  // namespace

std::string with_sides_swapped(std::string_view name) {
  std::string swapped;
  while (!name.empty()) {
    const std::size_t length = word_length(name);
    swapped += other_side(name.substr(0, length));
    name.remove_prefix(length);
  }
  return swapped;
}

}  // namespace rigor::edit
