/// A clip's mirror image.
#pragma once

#include <span>

#include "rigor/edit/edited.hpp"

namespace rigor::edit {

struct MirrorChoice {
  std::string pattern{};  ///< Of the names of the clips to mirror.
  std::string name{};     ///< Of the new clip. Empty adds "_mirrored" to the old one's.
};

struct MirroredClip {
  std::size_t clip = 0;    ///< The new one.
  std::size_t source = 0;  ///< The one that it is the image of.
};

struct MirrorCost {
  std::vector<MirroredClip> clips{};
  /// For each node, the one whose motion it takes: its twin on the other side, or else itself.
  std::vector<std::uint32_t> twins{};
  std::vector<std::uint32_t> paired_joints{};  ///< The joints of the skeleton that have twins.
  /// The mirror: a point in it, and the unit vector that is square to it.
  Vec3d point{};
  Vec3d normal{1, 0, 0};
  /// The furthest that a joint of the skeleton is from the mirror image of its twin, at rest. Each
  /// keeps its own bone's length, so a mirrored clip is about that far from a true image.
  double asymmetry = 0;
};

/// Appends the mirror image of each chosen clip. Left and right joints are paired by their names or
/// else by their places, and their axes may point any way. Events, contacts, and morph targets with
/// a side in their names change sides too. Mirroring the image gives the clip again.
///
/// Refuses a pattern that fits no clip, a name that is taken, and a skeleton that is symmetric
/// neither at rest nor in its bind pose.
Result<Edited<MirrorCost>> mirror_clips(Document document, std::span<const MirrorChoice> choices);

}  // namespace rigor::edit
