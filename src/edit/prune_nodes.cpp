#include <algorithm>

#include "rigor/base/detail/names.hpp"
#include "rigor/document/detail/hidden_meshes.hpp"
#include "rigor/document/detail/viewport_cameras.hpp"
#include "rigor/edit/nodes.hpp"
#include "support/hierarchy.hpp"

namespace rigor::edit {
namespace {

/// The views that MotionBuilder and Maya put in every scene.
bool is_default_camera(const doc::Node& node) {
  constexpr std::array<std::string_view, 4> mayas{"persp", "top", "front", "side"};
  if (node.mesh || node.parent != no_parent) return false;
  return detail::is_viewport_camera(node.name) ||
         (node.camera && std::ranges::count(mayas, node.name) > 0);
}

void show(std::vector<doc::Node>& nodes, const Hierarchy& hierarchy, std::vector<bool> wanted) {
  mark_ancestors(nodes, hierarchy, wanted);
  for (std::size_t i = 0; i < nodes.size(); ++i) nodes[i].visible |= wanted[i];
}

/// Takes the meshes off hidden nodes, and says which nodes those were.
std::vector<bool> remove_hidden_meshes(Document& document) {
  std::vector<bool> lost;
  lost.reserve(document.nodes.size());
  for (const doc::Node& node : document.nodes) lost.push_back(node.mesh.has_value());
  std::vector<Warning> warnings = document.warnings;  // The cost names them instead.
  detail::detach_hidden_meshes(document);
  document.warnings = std::move(warnings);
  for (std::size_t i = 0; i < lost.size(); ++i) lost[i] = lost[i] && !document.nodes[i].mesh;
  return lost;
}

/// Artists hide a skeleton to see the skin. In an engine that would hide whatever a game attaches
/// to it, so a joint is shown unless its visibility affects something that the file has.
void show_hidden_joints(Document& document, const Hierarchy& hierarchy,
                        const std::vector<bool>& is_joint) {
  std::vector<doc::Node>& nodes = document.nodes;
  std::vector<bool> matters(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i)
    matters[i] = nodes[i].mesh || nodes[i].light || !nodes[i].extensions.empty();
  for (const doc::Clip& clip : document.clips) {
    for (const doc::Channel& channel : clip.channels) {
      if (channel.kind == doc::ChannelKind::visibility) matters[*channel.node] = true;
    }
  }
  mark_ancestors(nodes, hierarchy, matters);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (is_joint[i] && !matters[i]) nodes[i].visible = true;
  }
}

}  // namespace

Result<Edited<PruneCost>> prune_nodes(Document document, std::span<const std::string> keep) {
  if (const std::optional<Error> error = validate(document)) return *error;
  std::vector<doc::Node>& nodes = document.nodes;
  const Hierarchy hierarchy(nodes);
  std::vector<bool> stays;
  stays.reserve(nodes.size());
  for (const doc::Node& node : nodes) {
    stays.push_back(std::ranges::any_of(keep, [&](const std::string& pattern) {
      return detail::fits_pattern(node.name, pattern);
    }));
  }
  show(nodes, hierarchy, stays);
  const std::vector<bool> was_hidden_mesh = remove_hidden_meshes(document);

  const std::vector<bool> is_joint = find_joints(document);
  show_hidden_joints(document, hierarchy, is_joint);
  std::vector<bool> is_on_model = is_joint;
  for (std::size_t i = 0; i < nodes.size(); ++i) is_on_model[i] = is_joint[i] || nodes[i].mesh;
  mark_descendants(nodes, hierarchy, is_on_model);
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const doc::Node& node = nodes[i];
    const bool is_useful = is_on_model[i] || document.skins.empty() || node.camera || node.light;
    stays[i] = stays[i] || is_joint[i] || !node.extensions.empty() ||
               (is_useful && !was_hidden_mesh[i] && !is_default_camera(node));
  }
  for (const doc::Clip& clip : document.clips) {
    for (const doc::Channel& channel : clip.channels) {
      if (channel.kind == doc::ChannelKind::other && channel.node) stays[*channel.node] = true;
    }
  }
  mark_ancestors(nodes, hierarchy, stays);

  PruneCost cost;
  std::vector<std::uint32_t>& kept = cost.kept;
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    if (stays[i]) kept.push_back(i);
    if (was_hidden_mesh[i]) {
      cost.hidden_meshes.push_back(label_of(nodes, i));
    } else if (!stays[i]) {
      (is_default_camera(nodes[i]) ? cost.cameras : cost.control_nodes)
          .push_back(label_of(nodes, i));
    }
  }
  if (const std::optional<Error> error = keep_nodes(document, kept)) return *error;
  remove_unused(document);
  return Edited<PruneCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
