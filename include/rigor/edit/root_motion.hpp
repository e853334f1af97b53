/// Telling a character's travel from the rest of its motion.
#pragma once

#include "rigor/edit/edited.hpp"

namespace rigor::edit {

struct RootMotionOptions {
  /// Take the turn about the up axis as well as the travel.
  bool turn = false;
  /// Give what is taken to a joint at the top of the skeleton, so that no vertex moves. The joint
  /// is added, as "root", unless the skeleton has one that moves no vertex itself.
  bool to_root_joint = false;
  /// Patterns of the names of clips that stay as they are. Each must fit some clip.
  std::vector<std::string> keep_travel{};
  /// Patterns of the clips that give up their turn even without `turn`, as one that repeats must.
  std::vector<std::string> take_turn{};
};

/// What was taken out of one clip. It starts as the identity. Applied after the new world transform
/// of a node in `carried`, and followed by a move of `origin`, it gives the old one. A clip that
/// was left as it was has one key in each track.
struct RootMotion {
  Track translation{};  ///< In world space. Its `joint` is the hips. It rises only in a climb.
  Track rotation{};     ///< About the up axis.
  /// Where the clip began, if that was across the stage. It now begins at the rest pose
  /// instead or, with `to_root_joint`, the root begins under it.
  Vec3d origin{};
  double distance = 0;  ///< From the start to the end, in a straight line.
  double turn = 0;      ///< Radians, anticlockwise from above.
  /// The nodes that lost the travel, in increasing order. All others move as they did, but for the
  /// root joint. Empty with `to_root_joint`, where that joint gives them the travel back.
  std::vector<std::uint32_t> carried{};

  /// The rotation, then the translation, then the move of `origin`.
  [[nodiscard]] VQd at(double time) const;
};

struct RootMotionCost {
  doc::Index root_joint{};          ///< The node that now has the travel, with `to_root_joint`.
  std::vector<RootMotion> clips{};  ///< One for each clip.
};

/// Takes the travel out of every clip. Travel is what carries the feet from one footprint to the
/// next, up a stair too. While they stay where they are, a shift of the hips is sway, and is kept.
/// A steady cycle travels along a line or an arc at one speed, and any other clip follows its hips
/// at their own pace. Where the animator has moved a root joint along the ground, that is the
/// travel.
Result<Edited<RootMotionCost>> extract_root_motion(Document document,
                                                   const RootMotionOptions& options = {});

}  // namespace rigor::edit
