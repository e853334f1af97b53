/// What can be told about an asset's nodes and keys without playing it.
#pragma once

#include <algorithm>

#include "rigor/edit/detail/varies.hpp"
#include "rigor/io/asset.hpp"

namespace rigor::detail {

/// The index of a node's parent, if it has one.
[[nodiscard]] inline std::optional<std::uint32_t> parent_of(const Skeleton& skeleton,
                                                            std::size_t node) {
  const std::int32_t parent = skeleton.joints()[node].parent;
  return parent == no_parent ? std::nullopt : std::optional(static_cast<std::uint32_t>(parent));
}

[[nodiscard]] inline bool is_camera_or_light(const Asset& asset, std::size_t node) {
  return node < asset.nodes.size() && (asset.nodes[node].camera || asset.nodes[node].light);
}

/// How many ancestors each node has.
[[nodiscard]] std::vector<std::uint32_t> depths_of(const Skeleton& skeleton);

/// Those of a file's warnings that are of motion which is not played, for people.
[[nodiscard]] std::vector<std::string> unmeasured_parts(const std::vector<Warning>& warnings);

[[nodiscard]] std::size_t count_vertices(const Asset& asset);

[[nodiscard]] inline bool has_dual_quaternions(const Asset& asset) {
  return std::ranges::any_of(asset.meshes,
                             [](const Mesh& mesh) { return mesh.dual_quaternion > 0; });
}

/// Whether anything changes during the clip: a transform, a morph weight or another channel.
[[nodiscard]] bool has_motion(const Asset& asset, std::size_t clip);
[[nodiscard]] bool has_any_motion(const Asset& asset);

/// How far a scale is from uniform, as a share of its greatest part.
[[nodiscard]] float unevenness(const Vec3f& scale);

/// Which scales an asset's nodes ever have, at rest and in its clips.
struct ScalesUsed {
  bool uneven = false;    ///< Some scale is not uniform, or some node has a sheared matrix.
  bool negative = false;  ///< Some scale has a part below zero.
  bool any = false;       ///< Some scale is not 1.
};

[[nodiscard]] ScalesUsed scales_used(const Asset& asset);

/// Whether a scale of the clip comes near zero, compared with its own greatest value.
[[nodiscard]] bool collapses(const doc::Clip& clip);

}  // namespace rigor::detail
