/// What the picture of a pose and the report both need to know about a rig.
#pragma once

#include <functional>

#include "rigor/io/asset.hpp"

namespace rigor::draw {

/// Short and legible. A nameless one goes by its index.
std::string node_name(const Asset& asset, std::size_t node);
std::string clip_name(const Asset& asset, std::size_t clip);

/// Up to `most` nodes: `seeds`, then those fewest bones away from them, then other trees. A lone
/// node that holds no vertex, such as a light, is left out: it would only crowd the rig out of
/// view.
std::vector<std::uint32_t> neighbourhood(const Asset& asset, std::span<const std::uint32_t> seeds,
                                         std::size_t most);

/// One node's hold on a vertex.
struct Pull {
  std::uint32_t node = 0;
  double weight = 0;
  Vec3d local;  ///< The vertex in that node's space.
};

/// Visits every vertex, or an even spread of them in a mesh too large to be worth drawing whole.
void for_each_vertex(const Asset& asset, const std::function<void(std::span<const Pull>)>& visit);

}  // namespace rigor::draw
