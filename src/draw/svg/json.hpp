/// The little JSON that the pages need, behind one translation unit.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace rigor::draw {

/// The same JSON, in a form that cannot end a script element.
std::string safe_in_script(std::string_view json);

/// A JSON array of strings that is safe inside a script element.
std::string json_strings(std::span<const std::string> strings);

}  // namespace rigor::draw
