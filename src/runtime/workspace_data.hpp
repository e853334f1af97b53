#pragma once

#include "rigor/runtime/workspace.hpp"
#include "runtime/skeleton_data.hpp"

namespace rigor::detail {

/// The most floats that a crowd's walk keeps for one joint of one character: a `WorldState`.
inline constexpr std::size_t floats_per_slot = float_count<WorldStatef>;

struct WorkspaceData {
  std::size_t joints;

  // One character's walk. The entry past the joints is the identity above a root.
  std::vector<LocalMatrices> locals;
  std::vector<Line> frames;  ///< World matrices; under mixed rules, without their effective scale.
  std::vector<Scales> scales;

  // Blending.
  Pose pose;
  Pose layer;
  std::vector<Line> weights;

  // Walks that go depth first, by slot.
  std::vector<Line> crowd_slots;
  std::vector<WorldStated> state_slots;

  /// Stands in for the part of a crowd's last tile that lies past its joints.
  std::vector<Line> spare_tile;
};

inline WorkspaceData& scratch_for(const Skeleton& skeleton, Workspace& workspace) {
  WorkspaceData& data = Access::data(workspace);
  assert(data.joints == skeleton.size() &&
         data.state_slots.size() >= Access::data(skeleton).slots &&
         "this workspace was made for another skeleton");
  static_cast<void>(skeleton);
  return data;
}

}  // namespace rigor::detail
