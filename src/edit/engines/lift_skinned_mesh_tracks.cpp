#include <utility>

#include "rigor/edit/engines.hpp"
#include "support/hierarchy.hpp"

namespace rigor::edit {

Result<Edited<NodesCost>> lift_skinned_mesh_tracks(Document document) {
  if (const std::optional<Error> error = validate(document)) return *error;
  std::vector<doc::Node>& nodes = document.nodes;
  NodesCost cost;
  std::vector<doc::Index> carriers(nodes.size());
  for (doc::Clip& clip : document.clips) {
    for (Track& track : clip.tracks) {
      if (!nodes[track.joint].mesh || !nodes[track.joint].skin) continue;
      doc::Index& carrier = carriers[track.joint];
      if (!carrier) {
        carrier = static_cast<std::uint32_t>(nodes.size());
        cost.nodes.push_back(track.joint);
        doc::Node& node = nodes[track.joint];
        doc::Node parent{.name = label_of(nodes, track.joint) + ".motion",
                         .parent = std::exchange(node.parent, static_cast<std::int32_t>(*carrier)),
                         .rule = std::exchange(node.rule, ScaleRule::classic),
                         .rest = std::exchange(node.rest, {}),
                         .shear = std::exchange(node.shear, {})};
        nodes.push_back(std::move(parent));
      }
      track.joint = *carrier;
    }
  }
  return Edited<NodesCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
