/// The triangles of an asset, over the vertices that the library plays.
#pragma once

#include <compare>

#include "rig/paints.hpp"
#include "rigor/io/asset.hpp"

namespace rigor::draw {

struct MeshVertex {
  std::uint32_t mesh = 0;  ///< An index into `Asset::meshes`.
  std::uint32_t vertex = 0;

  friend auto operator<=>(const MeshVertex&, const MeshVertex&) = default;
};

struct Surface {
  std::vector<MeshVertex> vertices{};
  std::vector<VertexLook> looks{};       ///< One for each vertex.
  std::vector<std::uint32_t> corners{};  ///< Three indices into `vertices` for each triangle.
  Paints paints{};

  [[nodiscard]] std::size_t triangles() const { return corners.size() / 3; }
};

/// The indices of the meshes that no node hides.
std::vector<std::uint32_t> visible_meshes(const Asset& asset);

/// The triangles of these of the asset's meshes. There are none for an asset that was built by
/// hand, or whose triangles cannot be read.
Surface surface_of(const Asset& asset, std::span<const std::uint32_t> meshes);

/// At most `most` triangles that look like `surface` when its vertices are at `positions`. It has
/// only vertices that those use, in an order that packs well. Its paints are still `surface`'s.
Surface simplified(const Surface& surface, std::span<const Vec3f> positions, std::size_t most);

}  // namespace rigor::draw
