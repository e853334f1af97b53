/// Giving the files of one skeleton the same frames, so that their clips still play on each other.
#pragma once

#include "rigor/runtime/skeleton.hpp"

namespace rigor::detail {

/// Remembers skeletons, and nothing else of the files. `share_skeleton` says which are one.
class SharedFrames {
 public:
  /// Notes what one file needs. Returns the number of its skeleton.
  std::size_t add(const Skeleton& nodes, const std::vector<std::uint32_t>& splits);

  /// The nodes of a file that any file of its skeleton splits, but for those it has split already.
  [[nodiscard]] std::vector<std::uint32_t> splits_for(const Skeleton& nodes,
                                                      std::size_t skeleton) const;

 private:
  struct File {
    Skeleton nodes;
    std::vector<std::uint32_t> splits;
  };
  /// For each skeleton, its first file and the others that need a split.
  std::vector<std::vector<File>> skeletons_;
};

}  // namespace rigor::detail
