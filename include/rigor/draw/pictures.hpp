/// A picture is flat while its transforms keep to the xy plane, and a 3D view otherwise. Every
/// function refuses a number that is not finite or is beyond 1e50.
#pragma once

#include <span>

#include "rigor/draw/drawn_transform.hpp"
#include "rigor/io/asset.hpp"

namespace rigor {

Result<std::string> draw_transform(const DrawnTransform& transform);

/// The child, the parent and their product: step by step under `rule`, or under all four rules
/// side by side. A sheared transform enters as a matrix, as it does in `world_from_local`.
Result<std::string> draw_product(const DrawnTransform& child, const DrawnTransform& parent,
                                 std::optional<ScaleRule> rule = std::nullopt);

/// From the product back to the parent: the right way, and the shortcuts that can miss. Refuses
/// shear, and a child with a zero scale.
Result<std::string> draw_way_back(const DrawnTransform& child, const DrawnTransform& parent,
                                  ScaleRule rule = ScaleRule::softimage);

/// The products of a translation, a rotation, a scale, and all three with a uniform and with a
/// non-uniform scale.
[[nodiscard]] std::string draw_table();

/// Each of 1 to 16 transforms beside its inverse. Refuses one that has none.
Result<std::string> draw_inverse(std::span<const DrawnTransform> transforms);

/// The paths of a matrix lerp, a slerp with linear and with exponential scale, and ScLERP. Refuses
/// shear, which only the first could carry.
Result<std::string> draw_interpolation(const DrawnTransform& from, const DrawnTransform& to);

/// The axis that points at the reader.
enum class ViewAxis : std::uint8_t { x, y, z };

struct DrawPoseOptions {
  std::optional<std::size_t> clip{};  ///< An index into `Asset::clips`. Without one, the rest pose.
  float time = 0;
  /// Each applies to every node. An empty one stands for the asset's own rules.
  std::optional<ScaleRule> first = ScaleRule::classic;
  std::optional<ScaleRule> second = ScaleRule::softimage;
  std::optional<ViewAxis> view{};  ///< Without one, the axis that shows the most.
};

/// A rig under two rules, overlaid, with the largest difference marked.
Result<std::string> draw_pose(const Asset& asset, const DrawPoseOptions& options = {});

}  // namespace rigor
