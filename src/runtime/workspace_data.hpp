#pragma once

#include "rigor/runtime/workspace.hpp"
#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {

/// The most floats that a crowd's walk keeps for one joint of one character: a `WorldState`.
inline constexpr std::size_t floats_per_slot = float_count<WorldStatef>;

/// Palettes take at most this many characters down the hierarchy together. A
/// larger skeleton goes alone, to stay in the cache.
inline constexpr std::size_t most_together = block_size / 4;
inline constexpr std::size_t most_joints_together = 1024;

/// A node's state in a walk that takes one matrix across the lanes.
struct RowSlot {
  Line frame = identity_line;
  Scales scales;
};

/// The same for characters side by side, with a quad of each line for each.
struct SideBySideSlot {
  static constexpr Line repeated(const std::array<float, 4>& quad) {
    Line line;
    for (std::size_t i = 0; i < block_size; ++i) line.values[i] = quad[i % 4];
    return line;
  }

  std::array<Line, 3> frame{repeated({1, 0, 0, 0}), repeated({0, 1, 0, 0}), repeated({0, 0, 1, 0})};
  Line effective = repeated({1, 1, 1, 1});
  Line carried = effective;
};

struct WorkspaceData {
  WorkspaceData(const SkeletonData& skeleton, Memory memory);

  std::size_t joints;
  std::pmr::vector<LocalMatrices> locals;  ///< Room for as many characters as go together.

  // Blending.
  std::array<Pose, most_together> poses;
  std::array<Pose, most_together> faded;  ///< The second clip of each of those, in a cross-fade.
  Pose layer;
  Pose sums;
  Pose hemispheres;  ///< What the rotations of three or more layers take their signs from.
  Pose mixed;        ///< A player's layer, before it goes over those under it.
  std::pmr::vector<Line> weights;

  // The slots of the walks. Slot 0 stays the identity, except that a crowd puts its roots there.
  std::pmr::vector<RowSlot> interleaved_slots;
  std::pmr::vector<std::array<RowSlot, most_together>> deep_slots;
  std::pmr::vector<SideBySideSlot> side_by_side_slots;
  std::pmr::vector<Line> crowd_slots;
  std::pmr::vector<WorldStated> state_slots;

  std::pmr::vector<std::uint32_t> path;  ///< Room for the joints from one up to its root.
};

inline WorkspaceData& scratch_for(const Skeleton& skeleton, Workspace& workspace) {
  WorkspaceData& data = Access::data(workspace);
  const SkeletonData& plans = Access::data(skeleton);
  RIGOR_REQUIRE(data.joints == plans.rest.size() && data.state_slots.size() == plans.deep.slots &&
                data.interleaved_slots.size() == plans.interleaved.slots &&
                "this workspace was made for another skeleton");
  return data;
}

}  // namespace rigor::detail
