#pragma once

#include "rigor/runtime/skeleton.hpp"
#include "runtime/access.hpp"
#include "runtime/layout.hpp"

namespace rigor::detail {

/// One product of a single character's walk. Steps go in order of depth, so that neighbours do not
/// wait for each other.
struct LevelStep {
  std::uint32_t joint;
  std::uint32_t parent;  ///< The joint count for a root: an identity is kept there.
  std::uint32_t local;   ///< `LocalMatrices::offset(joint)`.
  ScaleRule rule;
};

/// One product of a crowd's walk. Steps go depth first, so that a parent's state is usually the
/// one just computed and still in registers. A state that is needed later waits in a slot.
struct DepthStep {
  static constexpr std::uint8_t no_slot = 255;

  std::uint32_t joint;
  std::uint8_t restore;  ///< The slot of the parent's state. Slot 0 is the state above a root.
  std::uint8_t save;     ///< The slot for this joint's state.
  ScaleRule rule;
  bool sheared;
};

struct SkeletonData {
  std::vector<Joint> joints;
  Pose rest;
  std::vector<Block<Mat3f>> shears;  ///< Empty when no joint has a shear.
  std::vector<std::uint32_t> roots;
  std::vector<std::uint32_t> depth_first;
  std::vector<LevelStep> level_steps;
  std::vector<DepthStep> depth_steps;
  std::size_t slots = 1;
  bool all_classic = true;  ///< Roots aside: every rule treats a root alike.
};

}  // namespace rigor::detail
