#pragma once

#include "rigor/io/asset.hpp"

namespace rigor::detail {

/// A mesh of an asset, with three indices into its positions for each triangle.
struct TriangleMesh {
  Mesh mesh;
  std::vector<std::uint32_t> corners;
};

/// `load` reads no faces, so this asks the asset's source for them, and for no clip, normal or
/// image. The vertices may be numbered otherwise than the asset's. Throws a `Refusal`.
[[nodiscard]] std::vector<TriangleMesh> read_triangles(const Asset& asset);

}  // namespace rigor::detail
