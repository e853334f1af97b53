#include "convert/shared_frames.hpp"

#include <set>

#include "measure/asset_facts.hpp"
#include "rigor/analysis/detail/correspondence.hpp"

namespace rigor::detail {

std::size_t SharedFrames::add(const Skeleton& nodes, const std::vector<std::uint32_t>& splits) {
  std::size_t index = 0;
  while (index < skeletons_.size() && !share_skeleton(nodes, skeletons_[index][0].nodes)) ++index;
  if (index == skeletons_.size()) skeletons_.emplace_back();
  if (skeletons_[index].empty() || !splits.empty()) skeletons_[index].push_back({nodes, splits});
  return index;
}

std::vector<std::uint32_t> SharedFrames::splits_for(const Skeleton& nodes,
                                                    std::size_t skeleton) const {
  std::set<std::uint32_t> splits;
  for (const File& file : skeletons_[skeleton]) {
    const Partners partners = match_nodes(file.nodes, nodes);
    for (const std::uint32_t split : file.splits) {
      const std::optional<std::uint32_t> node = partners[split];
      const std::optional<std::uint32_t> parent = node ? parent_of(nodes, *node) : std::nullopt;
      const bool is_split_already =
          parent && nodes.joints()[*parent].name == nodes.joints()[*node].name + ".frame";
      if (node && !is_split_already) splits.insert(*node);
    }
  }
  return {splits.begin(), splits.end()};
}

}  // namespace rigor::detail
