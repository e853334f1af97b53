/// Edits of whole clips.
#pragma once

#include "rigor/edit/edited.hpp"

namespace rigor::edit {

struct TrimCost {
  std::vector<std::size_t> dropped{};  ///< The old indices of the clips that animated nothing.
  std::vector<double> starts{};        ///< When each clip used to start, by its old index.
};

/// Removes empty clips, and the keys outside each clip's span, and starts each clip at zero. To cut
/// a clip, set its `start` and `end` first. A clip that only holds the rest pose is empty unless
/// it has a name of its own, such as "TPose".
Result<Edited<TrimCost>> trim_clips(Document document);

}  // namespace rigor::edit
