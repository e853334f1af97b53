/// Edits of whole clips.
#pragma once

#include "rigor/edit/edited.hpp"

namespace rigor::edit {

struct MergeCost {
  /// Joints of the model that the clips' file lacks. They keep their rest transforms.
  std::vector<std::string> unmatched_joints{};
  /// Animated nodes of the clips' file that the model lacks. What they did to the nodes below them
  /// is kept.
  std::vector<std::string> unmatched_nodes{};
  /// The furthest that a joint is from where the clips' own file has it.
  double distance = 0;
};

/// Appends the clips of `source` to `model`, on the model's nodes, matched by name with prefixes
/// aside. The two may differ in units, in axes, in the transform above their skeletons and in the
/// way their bones are turned. The result is in glTF's units and axes. Refuses a skeleton with
/// other names, parents or proportions: this is no retargeting.
Result<Edited<MergeCost>> merge_clips(Document model, Document source);

struct TrimCost {
  std::vector<std::size_t> dropped{};  ///< The old indices of the clips that animated nothing.
  std::vector<double> starts{};        ///< When each clip used to start, by its old index.
};

/// Removes empty clips, and the keys outside each clip's span, and starts each clip at zero. To cut
/// a clip, set its `start` and `end` first. A clip that only holds the rest pose is empty unless
/// it has a name of its own, such as "TPose".
Result<Edited<TrimCost>> trim_clips(Document document);

}  // namespace rigor::edit
