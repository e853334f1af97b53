/// Edits that mend what some engine's importer trips over. None moves a node or a vertex, and each
/// keeps the indices of the nodes and the clips.
#pragma once

#include "rigor/edit/edited.hpp"

namespace rigor::edit {

/// The nodes that an edit changed or, for `skin_skeletons`, made joints of.
struct NodesCost {
  std::vector<std::uint32_t> nodes{};
};

/// Gives each skeleton of a document without meshes a skin, since importers make bones only of a
/// skin's joints. Such a file is played on another's model, so each clip that is not plainly
/// partial also gets a key for every joint whose rotation it leaves to the rest pose.
Result<Edited<NodesCost>> skin_skeletons(Document document);

/// Numbers the names that siblings share, as `leg` and `leg-2`. Bevy binds a track by the path of
/// names to its node, so it would play one sibling's tracks on both. In a file that has a `leg_1`,
/// it numbers every `leg`, since three.js would make up that name a second time.
Result<Edited<NodesCost>> rename_siblings(Document document);

/// Gives a new parent the transform and the tracks of a skinned mesh's node, and its place in any
/// skin, if it is animated or is a joint. Babylon.js moves the mesh by such tracks, against glTF,
/// and both it and three.js misplace vertices that follow their own mesh's node.
Result<Edited<NodesCost>> lift_skinned_mesh_tracks(Document document);

/// Gives a node that draws a skinned mesh without the skin a copy of it that has no weights, and
/// takes the skin off a node whose mesh has none. three.js throws when it poses either.
Result<Edited<NodesCost>> separate_unskinned_meshes(Document document);

/// Brings each skinned mesh whose vertices are thousands of times too large, as quantisation leaves
/// them, to about the size that it is drawn at. Its bind matrices undo that much less. Blender
/// builds its bones from those, and would put them kilometres away, where floats are coarse.
Result<Edited<NodesCost>> rescale_skinned_meshes(Document document);

/// A clip is plainly partial if it is meant to play over another: it keys one branch of the rig,
/// such as the upper body, or only morph targets, or only some of the file's objects.
enum class PartialClips : std::uint8_t { keep, complete };

struct CompleteCost {
  std::size_t keys_added = 0;
  std::vector<std::size_t> partial_clips{};  ///< Those that were left partial.
};

/// Makes the clips key the same parts, with one key at the rest value where a clip had none. Some
/// engines leave an unkeyed part where the last clip did. A mirrored node gets both its rotation
/// and its scale keyed, or neither: Godot splits a mirror between the two in a way of its own.
Result<Edited<CompleteCost>> complete_clips(Document document,
                                            PartialClips partial = PartialClips::keep);

}  // namespace rigor::edit
