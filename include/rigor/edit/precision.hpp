/// How many digits a model needs.
#pragma once

#include "rigor/document/precision.hpp"
#include "rigor/edit/edited.hpp"

namespace rigor::edit {

struct PrecisionOptions {
  double tolerance = 0.001;  ///< How far anything may be off in all, as a share of its size.
  double size = 1;           ///< Of the smallest object that a clip moves.
  /// Scales the rounding of all that moves a vertex. At 1 it takes about half of the tolerance.
  double budget = 1;
};

/// What `GlbOptions::compress` takes. A small rotation error at the hips moves a hand a long way,
/// so joints with more below them keep more bits. Weights get 8 bits if the clips allow that. The
/// errors are estimates: `export_glb` measures the file, and tries again with a smaller budget.
Result<doc::Precision> choose_precision(const Document& document,
                                        const PrecisionOptions& options = {});

}  // namespace rigor::edit
