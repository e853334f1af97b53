/// The two ways to put a clip's tracks on the model.
#pragma once

#include "retarget/match.hpp"

namespace rigor::edit::retargeting {

struct Carried {
  std::vector<std::vector<Track>> tracks{};  ///< For each clip of the source.
  /// For each node of the model, and then for each of `new_nodes`.
  std::vector<NodeSource> sources{};
  /// Nodes to append to the model, and the parents that its own then have.
  std::vector<doc::Node> new_nodes{};
  std::vector<std::pair<std::uint32_t, std::uint32_t>> new_parents{};
  VQSd similarity{};    ///< From the source of the match, which is already turned.
  double distance = 0;  ///< As in `MergeCost`.
};

/// On the model's own skeleton every node goes where its source is, and keys stay as they are.
[[nodiscard]] Result<Carried> carry_exactly(const Pairing& pairing);

/// On any other, the model is posed frame by frame.
[[nodiscard]] Carried carry_by_posing(const Pairing& pairing);

}  // namespace rigor::edit::retargeting
