#include "svg/text.hpp"

#include <fmt/format.h>

#include <cmath>

#include "rigor/base/detail/utf8.hpp"
#include "rigor/io/detail/text.hpp"
#include "rigor/math/scalar.hpp"

namespace rigor::draw {
namespace {

using detail::characters;

/// In ems, by the classes of width in Helvetica and its look-alikes.
double character_width(std::string_view character) {
  const auto among = [&](std::string_view set) {
    return set.find(character) != std::string_view::npos;
  };
  if (among(" ,.:;'!|ijlftI/")) return 0.29;
  if (among("r()-°")) return 0.4;
  if (among("−×")) return 0.6;
  if (among("mwMW%@") || character.size() > 2) return character.size() > 3 ? 1.3 : 1.02;
  const bool small_or_digit = among("abcdeghknopqsuvxyz0123456789_");
  return small_or_digit ? 0.57 : 0.78;
}

}  // namespace

double round_pixels(double pixels) {
  // Round inputs land exactly halfway between two tenths, where the last bit would decide.
  constexpr double off_centre = 0.5137;
  return std::floor(pixels * 10 + off_centre) / 10 + 0.0;
}

std::string number(double value, int digits) {
  const double size = std::abs(value) * (1 + 1e-9);  // Off the ties, as in `round_pixels`.
  const bool whole = size >= std::pow(10, digits - 1) && size < 1e6;
  const std::string text =
      whole ? fmt::format("{:.0f}", size) : fmt::format("{:.{}g}", size, digits);
  return value < 0 ? "−" + text : text;
}

std::string angle_text(double angle_in_radians) {
  return number(std::round(degrees(angle_in_radians) * 10 + 1e-6) / 10, 4) + "°";
}

std::string legible(std::string_view text) {
  const std::string valid = detail::valid_utf8(text);
  std::string result;
  for (const std::string_view character : characters(valid)) {
    const char32_t code = detail::code_point(character);
    const bool is_forbidden_in_xml = code == 0xFFFE || code == 0xFFFF;
    result += detail::is_control(code) || is_forbidden_in_xml ? "\xEF\xBF\xBD" : character;
  }
  return result;
}

std::string escape(std::string_view text) {
  std::string result;
  for (const char c : legible(text)) {
    switch (c) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      default: result += c;
    }
  }
  return result;
}

double text_width(std::string_view text, double size) {
  double ems = 0;
  for (const std::string_view character : characters(text)) ems += character_width(character);
  return round_pixels(ems * size);
}

std::string shorten(std::string_view name, std::size_t most) {
  std::string whole = legible(name);
  const std::vector<std::string_view> all = characters(whole);
  if (all.size() <= most) return whole;
  const auto offset = [&](std::size_t i) {
    return static_cast<std::size_t>(all[i].data() - whole.data());
  };
  return whole.substr(0, offset((most - 1) / 2)) + "…" +
         whole.substr(offset(all.size() - most / 2));
}

std::vector<std::string> wrap(std::string_view text, double size, double width) {
  std::vector<std::string> lines;
  while (!text.empty()) {
    const std::string word(text.substr(0, text.find(' ')));
    text.remove_prefix(std::min(word.size() + 1, text.size()));
    if (!lines.empty() && text_width(lines.back() + ' ' + word, size) <= width) {
      lines.back() += ' ' + word;
    } else {
      lines.push_back(word);
    }
  }
  return lines;
}

}  // namespace rigor::draw
