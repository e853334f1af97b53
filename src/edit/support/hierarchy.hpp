/// Walking the nodes of a valid document.
#pragma once

#include <span>

#include "rigor/document/detail/pass_down.hpp"
#include "rigor/edit/edited.hpp"

namespace rigor::edit {

using detail::longest_row;
using detail::max_abs;
using detail::min_abs;
using detail::splat;

[[nodiscard]] inline doc::Index parent_of(const doc::Node& node) {
  return node.parent == no_parent ? doc::Index{} : static_cast<std::uint32_t>(node.parent);
}

/// The node's rest transform, with a unit rotation.
[[nodiscard]] inline VQVd rest_of(const doc::Node& node) { return normalize(node.rest); }

/// The nodes in depth-first order, so that each subtree is a run of them.
class Hierarchy {
 public:
  explicit Hierarchy(std::span<const doc::Node> nodes);

  [[nodiscard]] std::span<const std::uint32_t> order() const { return order_; }
  [[nodiscard]] std::uint32_t position(std::uint32_t node) const { return positions_[node]; }

  /// `node` and then all its descendants.
  [[nodiscard]] std::span<const std::uint32_t> subtree(std::uint32_t node) const {
    return order().subspan(positions_[node], sizes_[node]);
  }
  [[nodiscard]] bool has_children(std::uint32_t node) const { return sizes_[node] > 1; }
  [[nodiscard]] bool is_at_or_above(std::uint32_t node, std::uint32_t other) const {
    return positions_[other] - positions_[node] < sizes_[node];
  }

 private:
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> positions_;
  std::vector<std::uint32_t> sizes_;
};

[[nodiscard]] std::vector<WorldStated> rest_states(std::span<const doc::Node> nodes);

/// For each node, whether it is a joint of any skin.
[[nodiscard]] std::vector<bool> find_joints(const Document& document);

/// Sets the flag of every node above one that has it.
void mark_ancestors(std::span<const doc::Node> nodes, const Hierarchy& hierarchy,
                    std::vector<bool>& flags);

/// Sets the flag of every node below one that has it.
void mark_descendants(std::span<const doc::Node> nodes, const Hierarchy& hierarchy,
                      std::vector<bool>& flags);

/// The node's name, or `node7` if it has none.
[[nodiscard]] std::string label_of(std::span<const doc::Node> nodes, std::uint32_t node);

}  // namespace rigor::edit
