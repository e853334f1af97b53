/// Levels of detail: a distant character plays fewer joints, and fills the same palettes.
#pragma once

#include "rigor/runtime/pack.hpp"

namespace rigor {

/// Lengths are in the skeleton's units. The defaults suit a character in metres.
struct LodOptions {
  /// How far a point may be from its place: about the size of a pixel, where the level is used.
  double tolerance = 0.02;
  /// The points that count are those within this distance of a skin's joint, in the rest pose.
  double reach = 0.03;
  std::span<const SkinnedVertices> meshes{};  ///< The vertices of these count too.
  /// Joints to keep whatever they do, such as a hand that holds a prop.
  std::span<const std::uint32_t> keep{};
};

/// A smaller rig, which every call of the runtime takes.
struct Lod {
  Skeleton skeleton{};
  /// Each has the entries of the skin that it was made from, in their order, so a mesh needs no
  /// change. The entry of a joint that is gone follows the nearest joint above it that is left.
  std::vector<Skin> skins{};
  std::vector<Clip> clips{};  ///< Packed, with their names, root motion, channels and events.
  /// For each joint of `skeleton`, its index in the whole one. They increase.
  std::vector<std::uint32_t> joints{};
  double error = 0;  ///< No point is further than this from its place.
};

/// Leaves out each branch of the skeleton that can stand still on its parent through all of `clips`
/// within the tolerance, and each that moves no skin. What leaving out a branch costs is measured
/// at every key, and 60 times a second. Refuses options that are negative or not finite, a joint
/// out of range, and what `pack` refuses.
Result<Lod> make_lod(const Skeleton& skeleton, std::span<const Skin> skins,
                     std::span<const Clip> clips, const LodOptions& options = {});

}  // namespace rigor
