/// What the scenes of a glTF source say about a document's nodes. Other formats have one scene,
/// which holds them all.
#pragma once

#include "rigor/document/document.hpp"

namespace rigor::detail {

/// False for a glTF file that is only a library of parts, of which an engine shows nothing.
[[nodiscard]] bool has_scene(const Document& document);

/// For each node, whether it is in the scene that the file opens with. If there is none, all are.
[[nodiscard]] std::vector<bool> nodes_in_scene(const Document& document);

/// The root of a rig that is in two scenes, or that is not in the scene of a mesh that it deforms.
[[nodiscard]] doc::Index find_rig_across_scenes(const Document& document);

}  // namespace rigor::detail
