/// Clips that were fitted to another body, and their own test. All of it throws a `Refusal`.
#pragma once

#include <map>

#include "convert/inputs.hpp"

namespace rigor::detail {

/// Merges the clips of `source` into `model`, by the map of `options` if that has lines for it.
[[nodiscard]] edit::MergeCost merge_file(Document& model, const ExportSource& source,
                                         const AssembleOptions& options);

class Retargeted {
 public:
  /// Keeps `source`, the document of the last of `report.merged`, if its clips were retargeted.
  void add(AssemblyReport& report, const Document& source);

  /// Call it once the clips are chosen and cut, before any is changed further.
  void keep_clips(const Document& document);

  /// Measures each clip in the output. One that has changed since `keep_clips` has a test of its
  /// own for that change, and is measured as it was before. `document` still has its travel.
  [[nodiscard]] OwnTest test(const Document& document) &&;

  [[nodiscard]] bool empty() const { return sources_.empty(); }

 private:
  std::map<std::size_t, Document> sources_;  ///< By `ClipOrigin::file`.
  std::vector<doc::Clip> clips_;
};

}  // namespace rigor::detail
