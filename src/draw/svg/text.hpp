/// Numbers and users' text, made fit for a picture or a page.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace rigor::draw {

/// To a tenth of a pixel, and the same whatever the last bits of `pixels` are.
double round_pixels(double pixels);

/// For people: `digits` significant digits or a whole number, with a true minus sign.
std::string number(double value, int digits = 3);

std::string angle_text(double angle_in_radians);

/// Valid UTF-8 on one line: a stray byte or a control character becomes U+FFFD.
std::string legible(std::string_view text);

/// Legible, and safe as the content or as a quoted attribute of an XML or HTML element.
std::string escape(std::string_view text);

/// In pixels, erring on the wide side, for the pictures' font at `size` pixels.
double text_width(std::string_view text, double size);

/// A legible name of at most `most` characters. It loses its middle, as names in a rig tend to
/// differ at their ends.
std::string shorten(std::string_view name, std::size_t most);

/// Lines no wider than `width`, broken between words.
std::vector<std::string> wrap(std::string_view text, double size, double width);

}  // namespace rigor::draw
