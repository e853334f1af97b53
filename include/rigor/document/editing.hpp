/// The bookkeeping that edits share. Adding to a list of a document needs none of it, nor does
/// removing or reordering clips, which nothing refers to. An index that is out of range is a
/// misuse here, so `validate` a document that you do not trust.
#pragma once

#include <span>

#include "rigor/document/document.hpp"

namespace rigor {

/// Keeps the nodes that `order` lists, in that order, and renumbers all that refers to them. The
/// tracks and channels of the others go, and their children move up to the nearest node that stays,
/// with their local transforms unchanged. Refuses, changing nothing, a node that is out of range or
/// listed twice, and the loss of a skin's joint.
[[nodiscard]] std::optional<Error> keep_nodes(Document& document,
                                              std::span<const std::uint32_t> order);

/// Removes the meshes, skins, cameras and lights that no node carries, then the materials, textures
/// and images that nothing uses, and renumbers the rest. What an extension might use stays.
void remove_unused(Document& document);

/// Converts every number to glTF's units and axes, Y up and in metres, without adding scale to any
/// node. The units go into every length, and the roots are turned. Left-handed axes are made
/// right-handed by seeing every node in a mirror, which leaves its scale as it was.
void convert_to_gltf_space(Document& document);

/// Sets a clip's `start` and `end` to the times of its first and last key.
void fit_span_to_keys(doc::Clip& clip);

/// The frames a second that a clip was authored at, or 0 if that cannot be told. It is the rate
/// that its file states, unless the keys are evenly spaced at another. For uneven keys in a file
/// that states none, it is the lowest usual rate that has a frame at each.
[[nodiscard]] double frame_rate(const doc::Clip& clip);

/// Adds a clip's `time_offset` to all its times, and sets it to 0. Keys that would then fall on one
/// float are kept apart. Returns the most seconds by which rounding moved a key.
float apply_time_offset(doc::Clip& clip);

/// Makes every triangle face the other way. Normals stay as they are.
void reverse_winding(doc::Primitive& primitive);

/// The weights of a node's morph targets where no clip gives any: its own, or else its mesh's.
[[nodiscard]] std::vector<float> morph_weights_of(const Document& document, const doc::Node& node);

/// The nodes as the runtime's joints, for `Skeleton::build`.
[[nodiscard]] std::vector<Joint> to_joints(std::span<const doc::Node> nodes);

}  // namespace rigor
