#pragma once

#include "rigor/runtime/palette.hpp"

namespace rigor::detail {

struct SkinData {
  std::size_t skeleton_size;
  std::vector<std::uint32_t> joints;
  std::vector<Float3x4> inverse_binds;
};

}  // namespace rigor::detail
