#pragma once

#include "clips/characters.hpp"
#include "skinning/skin_data.hpp"

namespace rigor::detail {

/// What the palette kernels work from: poses that are given, or characters to sample.
struct PaletteJob {
  const SkeletonData& skeleton;
  const SkinData& skin;
  WorkspaceData& scratch;
  std::span<const Pose> locals;
  std::span<const Character> characters;

  [[nodiscard]] std::size_t count() const { return locals.size() + characters.size(); }

  /// The local poses of at most `most_together` characters, which are valid until the next call.
  void get_poses(std::size_t first, std::span<SparsePose> poses) const {
    if (locals.empty()) {
      sample_in_turn(skeleton, characters, first, std::span(scratch.poses).first(poses.size()),
                     scratch, poses.data());
    } else {
      for (SparsePose& pose : poses) pose = SparsePose(locals[first++]);
    }
  }

  /// Branches that rest in all of those, and that the skin has shortcuts for. The result may be in
  /// `room`.
  const RestingBranches& resting(std::size_t first, std::size_t count,
                                 RestingBranches& room) const {
    if (characters.empty() || skin.shortcuts.empty() || skin.skeleton_serial != skeleton.serial)
      return none_resting;
    return resting_in(skeleton, characters.subspan(first, count), room);
  }
};

}  // namespace rigor::detail
