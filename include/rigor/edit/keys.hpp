/// Edits that replace keys. Their error is measured at every node, at a point on each of its axes
/// 5% of the rig's size away, and at the outermost vertices that each node moves. It is the greater
/// of that under slerp, which glTF asks for, and under the normalised lerp that Unity and Blender
/// use.
#pragma once

#include "rigor/edit/edited.hpp"

namespace rigor::edit {

struct KeysCost {
  std::size_t keys_before = 0;
  std::size_t keys_after = 0;
  double distance = 0;  ///< The furthest that a measured point moved, at a key or between two.
};

/// Linear keys, as few as keep the points within `distance`. Steps stay steps. A part that no clip
/// moves from its rest value loses its tracks, unless the document has no meshes.
Result<Edited<KeysCost>> reduce_keys(Document document, double distance);

/// Linear keys at `fps` a second from each clip's start, and one at its end. `fps` is from 1 to
/// 1000. A step moves to the next key's time.
Result<Edited<KeysCost>> resample_keys(Document document, double fps);

}  // namespace rigor::edit
