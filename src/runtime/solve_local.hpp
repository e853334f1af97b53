#pragma once

#include "rigor/math.hpp"

namespace rigor::detail {

/// The VQV that comes nearest to the local matrix `exact`, with the signs of `hint` and, where
/// that leaves a choice, the rotation nearest to its.
inline Fit<VQVd> fit_local(const Affined& exact, const VQVf& hint) {
  return nearest_vqv(exact,
                     {.signs = cast<double>(hint.scale), .rotation = cast<double>(hint.rotation)});
}

}  // namespace rigor::detail
