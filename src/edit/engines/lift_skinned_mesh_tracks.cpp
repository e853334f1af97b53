#include <utility>

#include "rigor/edit/engines.hpp"
#include "support/hierarchy.hpp"

namespace rigor::edit {

Result<Edited<NodesCost>> lift_skinned_mesh_tracks(Document document) {
  if (const std::optional<Error> error = validate(document)) return *error;
  std::vector<doc::Node>& nodes = document.nodes;
  NodesCost cost;
  std::vector<doc::Index> carriers(nodes.size());
  const auto lift = [&](std::uint32_t& index) {
    if (!nodes[index].mesh || !nodes[index].skin) return;
    doc::Index& carrier = carriers[index];
    if (!carrier) {
      carrier = static_cast<std::uint32_t>(nodes.size());
      cost.nodes.push_back(index);
      doc::Node& node = nodes[index];
      doc::Node parent{.name = label_of(nodes, index) + ".motion",
                       .parent = std::exchange(node.parent, static_cast<std::int32_t>(*carrier)),
                       .rule = std::exchange(node.rule, ScaleRule::classic),
                       .rest = std::exchange(node.rest, {}),
                       .shear = std::exchange(node.shear, {})};
      nodes.push_back(std::move(parent));
    }
    index = *carrier;
  };
  for (doc::Clip& clip : document.clips) {
    for (Track& track : clip.tracks) lift(track.joint);
  }
  // An FBX mesh is a joint of its own skin if some of its vertices have no weight.
  for (doc::Skin& skin : document.skins) {
    for (std::uint32_t& joint : skin.joints) lift(joint);
    if (skin.root && carriers[*skin.root]) skin.root = carriers[*skin.root];
  }
  for (doc::Node& node : nodes) {
    const doc::Index parent = parent_of(node);
    if (parent && *parent < carriers.size() && carriers[*parent])
      node.parent = static_cast<std::int32_t>(*carriers[*parent]);
  }
  return Edited<NodesCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
