#pragma once

#include <bitset>

#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {

/// The branches of a skeleton in which a clip has no track at all: fingers that motion capture did
/// not record, a face, the ends of limbs. Each moves as one piece with the joint that it hangs
/// from, so the walk to a palette need not go down it. By default there are none.
struct RestingBranches {
  static constexpr std::size_t most_joints = 240;

  /// A skin keeps a matrix for each entry of each branch that could rest. This bounds their number.
  static constexpr std::size_t most_in_a_branch = 32;

  /// Other skeletons have none.
  static bool are_for(const SkeletonData& skeleton) {
    return skeleton.all_classic && skeleton.joints.size() <= most_joints;
  }

  /// For each step of the skeleton's `deep` plan, whether its joint and all below it rest. Then for
  /// each block of a pose, whether it has no other joints. One set keeps every clip small.
  std::bitset<most_joints + most_joints / block_size> bits{};

  static constexpr std::size_t bit_of_block(std::size_t block) { return most_joints + block; }

  [[nodiscard]] bool has_step(std::size_t step) const { return step < most_joints && bits[step]; }

  [[nodiscard]] bool has_block(std::size_t block) const {
    return bit_of_block(block) < bits.size() && bits[bit_of_block(block)];
  }

  /// Those that rest in both.
  RestingBranches operator&(const RestingBranches& other) const { return {bits & other.bits}; }
};

inline constexpr RestingBranches none_resting;

}  // namespace rigor::detail
