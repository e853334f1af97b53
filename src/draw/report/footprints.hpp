/// Where each clip of an export goes, seen from above.
#pragma once

#include <string>

#include "rigor/analysis/converted.hpp"

namespace rigor::draw {

/// A picture of the root's path and the footprints for each of the first clips that go somewhere,
/// under a heading. Empty if none does.
[[nodiscard]] std::string footprints_html(const Converted& output);

}  // namespace rigor::draw
