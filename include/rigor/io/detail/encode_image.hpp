#pragma once

#include <string>

#include "rigor/io/detail/pixels.hpp"

namespace rigor::detail {

/// A file to be looked at: a JPEG of a large opaque image, and a PNG of any other.
std::string encode_preview(const Pixels& pixels);

}  // namespace rigor::detail
