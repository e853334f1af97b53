/// Changing an asset's hierarchy and motion, and nothing else, without seeing its format.
#pragma once

#include "rigor/io/asset.hpp"

namespace rigor::detail {

/// A node whose local transform changes.
struct NodeEdit {
  std::uint32_t node = 0;
  VQVf rest;
  /// If set, the node is split. A new node of this name takes its place under its parent, with its
  /// rotation and translation and their tracks. The node keeps its scale, and is that frame's
  /// child.
  std::optional<std::string> frame_name;
  bool under_frame = false;  ///< It becomes a child of its parent's frame.
};

struct Edits {
  std::vector<NodeEdit> nodes;  ///< Frames are appended to the file's nodes in this order.
  /// For each clip, tracks that replace the node's own or are new. They name nodes, never frames.
  std::vector<std::vector<Track>> tracks;
};

/// The bytes of a GLB file. `asset` is one that `Source::as_gltf` returned. Refuses edits that
/// would change the meaning of something else in the file.
[[nodiscard]] std::string rewrite(const Asset& asset, const Edits& edits);

}  // namespace rigor::detail
