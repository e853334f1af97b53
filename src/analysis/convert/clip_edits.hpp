/// Looping, pinning and mirroring as steps of an assembly, each with its test of the output. All of
/// it throws a `Refusal`.
#pragma once

#include "convert/inputs.hpp"

namespace rigor::detail {

/// Loops, pins and mirrors the clips that `options` names, in that order, so that an image has what
/// was done to its source. It marks them as changed in `report`, and returns their tests.
[[nodiscard]] std::vector<OwnTest> edit_clips(Document& document, const AssembleOptions& options,
                                              AssemblyReport& report);

/// Notes each clip's seam and contacts in `report`, while the clips still have their travel.
void survey_clips(Document& document, AssemblyReport& report);

/// As `options.root_motion` asks. A clip that was looped gives up its turn too, or it would not
/// loop.
void take_out_travel(Document& document, const AssembleOptions& options, AssemblyReport& report);

}  // namespace rigor::detail
