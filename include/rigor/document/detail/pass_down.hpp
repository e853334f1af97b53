#pragma once

#include <span>

#include "rigor/document/node.hpp"

namespace rigor::detail {

/// A value for each node, made from its parent's, in time that follows the number of nodes.
/// `derive(node, of_parent)` is given `above_roots` for a root.
template <class Value, class Derive>
std::vector<Value> pass_down(std::span<const doc::Node> nodes, Value above_roots, Derive derive) {
  std::vector<Value> values(nodes.size(), above_roots);
  std::vector<bool> reached(nodes.size());
  std::vector<std::size_t> chain;
  for (std::size_t first = 0; first < nodes.size(); ++first) {
    // `no_parent` becomes the largest size, which ends the climb.
    std::size_t node = first;
    for (; node < nodes.size() && !reached[node];
         node = static_cast<std::size_t>(nodes[node].parent)) {
      reached[node] = true;
      chain.push_back(node);
    }
    Value value = node < nodes.size() ? Value(values[node]) : above_roots;
    for (; !chain.empty(); chain.pop_back()) {
      value = derive(chain.back(), value);
      values[chain.back()] = value;
    }
  }
  return values;
}

/// The world state of every node, where `local(node)` gives its local transform.
template <class Local>
[[nodiscard]] std::vector<WorldStated> world_states(std::span<const doc::Node> nodes, Local local) {
  return pass_down(nodes, WorldStated{}, [&](std::size_t node, const WorldStated& parent) {
    return world_from_local(local(static_cast<std::uint32_t>(node)), parent, nodes[node].rule,
                            cast<double>(nodes[node].shear));
  });
}

/// For each node, the root of its tree.
[[nodiscard]] inline std::vector<std::uint32_t> roots_of(std::span<const doc::Node> nodes) {
  return pass_down(nodes, UINT32_MAX, [](std::size_t node, std::uint32_t above) {
    return above == UINT32_MAX ? static_cast<std::uint32_t>(node) : above;
  });
}

}  // namespace rigor::detail
