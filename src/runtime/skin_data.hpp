#pragma once

#include "rigor/runtime/palette.hpp"

namespace rigor::detail {

/// One entry of a palette, and the step of the skeleton's `deep` plan after which it is due.
struct Binding {
  Float3x4 inverse_bind;
  std::uint32_t step;
  std::uint32_t entry;
};

struct SkinData {
  std::size_t skeleton_size;
  std::vector<std::uint32_t> joints;
  std::vector<Affinef> inverse_binds;
  std::vector<Binding> bindings;  ///< In order of their steps, then one that is never due.
};

}  // namespace rigor::detail
