#include "support/hierarchy.hpp"

namespace rigor::edit {

Hierarchy::Hierarchy(std::span<const doc::Node> nodes)
    : positions_(nodes.size()), sizes_(nodes.size(), 1) {
  // Each node's children as a linked list, last first, so that a stack gives them back in order.
  std::vector<doc::Index> last_child(nodes.size());
  std::vector<doc::Index> previous_sibling(nodes.size());
  doc::Index last_root;
  for (std::uint32_t node = 0; node < nodes.size(); ++node) {
    const doc::Index parent = parent_of(nodes[node]);
    doc::Index& last = parent ? last_child[*parent] : last_root;
    previous_sibling[node] = last;
    last = node;
  }
  std::vector<std::uint32_t> stack;
  const auto push_siblings = [&](doc::Index node) {
    for (; node; node = previous_sibling[*node]) stack.push_back(*node);
  };
  for (push_siblings(last_root); !stack.empty();) {
    const std::uint32_t node = stack.back();
    stack.pop_back();
    positions_[node] = static_cast<std::uint32_t>(order_.size());
    order_.push_back(node);
    push_siblings(last_child[node]);
  }
  for (std::size_t i = order_.size(); i-- > 0;) {
    if (const doc::Index parent = parent_of(nodes[order_[i]])) sizes_[*parent] += sizes_[order_[i]];
  }
}

std::vector<WorldStated> rest_states(std::span<const doc::Node> nodes) {
  return detail::world_states(nodes, [&](std::uint32_t node) { return rest_of(nodes[node]); });
}

std::vector<bool> find_joints(const Document& document) {
  std::vector<bool> is_joint(document.nodes.size());
  for (const doc::Skin& skin : document.skins) {
    for (const std::uint32_t joint : skin.joints) is_joint[joint] = true;
  }
  return is_joint;
}

void mark_ancestors(std::span<const doc::Node> nodes, const Hierarchy& hierarchy,
                    std::vector<bool>& flags) {
  for (std::size_t i = nodes.size(); i-- > 0;) {
    const std::uint32_t node = hierarchy.order()[i];
    if (const doc::Index parent = parent_of(nodes[node]); parent && flags[node])
      flags[*parent] = true;
  }
}

void mark_descendants(std::span<const doc::Node> nodes, const Hierarchy& hierarchy,
                      std::vector<bool>& flags) {
  for (const std::uint32_t node : hierarchy.order()) {
    if (const doc::Index parent = parent_of(nodes[node]); parent && flags[*parent])
      flags[node] = true;
  }
}

std::string label_of(std::span<const doc::Node> nodes, std::uint32_t node) {
  return nodes[node].name.empty() ? "node" + std::to_string(node) : nodes[node].name;
}

}  // namespace rigor::edit
