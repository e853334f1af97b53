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

/// What became of meshes and their looks does not matter to a file that holds only clips.
void drop_warnings_about_meshes(Document& document);

/// Takes away the meshes and all that dresses them, for a file that holds only clips.
void keep_only_clips(Document& document);

}  // namespace rigor::detail
