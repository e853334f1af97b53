#pragma once

#include <mutex>

#include "access.hpp"
#include "layout.hpp"
#include "rigor/runtime/skeleton.hpp"
#include "skeleton/children.hpp"

namespace rigor::detail {

/// One product of a walk down the hierarchy. The parent's state is usually the one just computed,
/// and still in registers. A state that is needed again later waits in a slot.
struct Step {
  static constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();
  static constexpr std::uint32_t idle = none - 1;

  std::uint32_t joint = 0;
  std::uint32_t local = 0;       ///< `LocalMatrices::offset(joint)`.
  std::uint32_t restore = none;  ///< The slot of the parent's state. Slot 0 is above a root.
  std::uint32_t save = none;     ///< The slot for this joint's state.
  ScaleRule rule = ScaleRule::classic;
  bool sheared = false;
  std::uint32_t subtree =
      1;  ///< In the `deep` plan, how many steps take this joint and all below it.
};

struct Plan {
  explicit Plan(Memory memory) : steps(memory) {}

  std::pmr::vector<Step> steps;
  std::size_t slots = 1;
};

/// A product takes about five times as long to finish as to start, so one character keeps the CPU
/// busy only by following this many chains of joints at once.
inline constexpr std::size_t strands = 5;

struct SkeletonData {
  SkeletonData(std::pmr::vector<Joint> described, Memory memory);

  /// Those of a file have no names until `Skeleton::joints` is first called. Nothing else changes.
  mutable std::pmr::vector<Joint> joints;
  std::pmr::vector<std::string_view> names_in_file;
  mutable std::once_flag names_copied;
  /// The file's bytes, if a rig took them. Every clip holds its skeleton, and so holds these.
  mutable std::shared_ptr<const void> file;

  Pose rest;
  std::pmr::vector<Block<Mat3f>> shears;  ///< Empty when no joint has a shear.
  std::pmr::vector<std::uint32_t> roots;
  std::pmr::vector<std::uint32_t> depth_first;
  /// Depth first, with at most log2(joints) + 1 slots. For many characters at once.
  Plan deep;
  std::pmr::vector<std::uint32_t> step_of_joint;  ///< In `deep`.
  /// In rounds of one step for each strand, whose `restore` is `idle` if it has nothing to do.
  Plan interleaved;
  bool all_classic = true;  ///< Roots aside: every rule treats a root alike.
  /// A hash of the parents. Clips and skins play on any skeleton that has the same.
  std::uint64_t hierarchy = 0;
  /// No other skeleton of this process has it, not even after this one is gone.
  std::uint64_t serial;
  TransformType rest_type = TransformType::vq;  ///< `Skeleton::world_type` without clips.

  /// The steps of `deep` that take `joint` and all below it.
  [[nodiscard]] std::span<const Step> subtree_of(std::uint32_t joint) const {
    const std::uint32_t first = step_of_joint[joint];
    return std::span(deep.steps).subspan(first, deep.steps[first].subtree);
  }

  /// Whether `joint` is `top`, or is below it.
  [[nodiscard]] bool is_in_subtree(std::uint32_t joint, std::uint32_t top) const {
    return step_of_joint[joint] - step_of_joint[top] < deep.steps[step_of_joint[top]].subtree;
  }
};

/// `Skeleton::build`, in the memory that `joints` are in. `names_in_file` is empty, or stands for
/// their names.
[[nodiscard]] Result<Skeleton> build_skeleton(
    std::pmr::vector<Joint> joints, std::pmr::vector<std::string_view> names_in_file = {});

/// `Skeleton::world_type`, given the narrowest type that holds each joint's own scales.
[[nodiscard]] TransformType world_type_of(const SkeletonData& skeleton,
                                          std::span<const TransformType> own, Memory scratch);

/// The narrowest type that holds `scale`, given the value that counts as no scale: 1 for a key, 0
/// for a tangent.
[[nodiscard]] TransformType type_for_scale(const Vec3f& scale, float neutral = 1);

/// Fills in the plans of a skeleton that has its joints, and no cycle.
void plan_walks(SkeletonData& data, const Children& children);

}  // namespace rigor::detail
