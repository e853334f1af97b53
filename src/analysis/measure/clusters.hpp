/// The vertices of a pair of meshes, arranged so that most of them never need to be skinned.
///
/// Let `B` be an entry of the source's palette, and `B'` the same with the other's joint in place
/// of the source's. A vertex `p` with weights `w` in the source and `w'` in the other is off by
///
///     Σ w' p (B' - B)  +  Σ (w' - w) p B  +  Σ w' (the difference of its two bind positions).
///
/// The first sum is bounded by how far each joint's error can take a box around its vertices. The
/// second is zero unless weights changed, and the third is known before anything is played.
#pragma once

#include "measure/geometry.hpp"
#include "rigor/analysis/detail/correspondence.hpp"
#include "rigor/analysis/detail/skinning.hpp"

namespace rigor::detail {

/// Vertices of one mesh, copied out in the order of their clusters.
struct ClusteredSide {
  Positions positions;                           ///< With the default morph weights.
  std::shared_ptr<const InfluenceSets> weights;  ///< Null without a skin.
  std::vector<std::uint32_t> indices;  ///< Each one's index in its mesh. Empty if that is its own.

  [[nodiscard]] std::uint32_t index(std::size_t i) const {
    return indices.empty() ? static_cast<std::uint32_t>(i) : indices[i];
  }
};

/// How much one entry of the source's palette matters to a cluster.
struct ClusterEntry {
  std::uint32_t entry = 0;
  float weight = 0;  ///< The greatest `w'`.
  float change = 0;  ///< The greatest `|w' - w|`.
};

/// A run of vertices that lean most on one joint.
struct Cluster {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint32_t main_entry = 0;
  Bounds bounds{};
  std::vector<ClusterEntry> entries{};
  float sum_change = 0;  ///< The greatest `|Σ w' - Σ w|`.
  bool reweighted = false;
  bool morphs = false;     ///< A clip morphs some of its vertices.
  bool unbounded = false;  ///< The sums above do not hold, as when a joint has no partner.
};

struct ClusteredMesh {
  std::array<ClusteredSide, 2> sides;  ///< The source, then the other.
  std::vector<Cluster> clusters;
  /// For each entry of the source's palette: a box around the vertices that it moves in the other,
  /// and the greatest difference of their bind positions, in its joint's space.
  std::vector<Bounds> entry_bounds;
  std::vector<float> entry_slack;
  bool joints_bound_all = true;  ///< No cluster is reweighted or unbounded.
  bool morphs = false;

  /// A few vertices that tend to be the worst, to tell cheaply which poses deserve a full look.
  std::array<ClusteredSide, 2> probes;
};

/// What `cluster_mesh` needs to know of one side.
struct MeshSide {
  const Asset& asset;
  const Mesh& mesh;
  std::shared_ptr<const InfluenceSets> weights;  ///< As they are played. Null without a skin.
};

/// `partners` gives the source's node for each of the other's. With `only_reweighted`, vertices
/// that have the same weights on both sides are left out.
[[nodiscard]] ClusteredMesh cluster_mesh(const MeshSide& source, const MeshSide& other,
                                         const MeshPair& pair, std::span<const Mat3f> turns,
                                         std::span<const std::optional<std::uint32_t>> partners,
                                         bool only_reweighted);

}  // namespace rigor::detail
