/// Putting the clips of one file on the skeleton of another, and measuring how well that went.
#pragma once

#include <functional>

#include "rigor/edit/edited.hpp"
#include "rigor/edit/joint_map.hpp"

namespace rigor::edit {

/// What the clips' skeleton is to the model.
enum class Kinship : std::uint8_t {
  /// Its own, whatever the axes, units, rest pose or prefix. The motion is carried exactly.
  own_skeleton,
  /// The same joints with other proportions. Turns and animated stretches are carried.
  other_proportions,
  /// Another humanoid, mapped by role.
  other_humanoid
};

[[nodiscard]] constexpr std::string_view to_string(Kinship kinship) {
  constexpr std::array names{"own_skeleton", "other_proportions", "other_humanoid"};
  return names[static_cast<std::size_t>(kinship)];
}

/// Where a node of the model takes its motion from.
struct NodeSource {
  doc::Index node{};  ///< Of the clips' file.
  VQSd axes{};        ///< From the model's node's own space to that node's. It has no translation.
};

/// Where a morph target of the model takes its weight from.
struct MorphSource {
  std::uint32_t node = 0;
  std::uint32_t target = 0;
  std::uint32_t source_node = 0;
  std::uint32_t source_target = 0;
};

/// Both files are taken to be in glTF's units and axes, as `convert_to_gltf_space` leaves them.
struct MergeCost {
  /// Joints of the model that nothing drives. They keep their rest transforms.
  std::vector<std::string> unmatched_joints{};
  /// Animated nodes of the clips' file that the model lacks. What they did to the nodes below them
  /// is kept.
  std::vector<std::string> unmatched_nodes{};
  /// The furthest that a joint is from where the clips' own file has it. 0 if it was retargeted.
  double distance = 0;

  Kinship kinship = Kinship::own_skeleton;
  JointMap map{};
  /// From the world of the clips' file to the model's: other units, another way up, or longer legs.
  VQSd similarity{};
  /// One for each node of the result. On the model's own skeleton, a node's world matrix is
  /// `axes * (the world matrix of its source) * similarity` at all times.
  std::vector<NodeSource> sources{};
  std::vector<MorphSource> morphs{};
  /// The motion that had nowhere to go. It is a loss where it would have been seen on this body.
  std::vector<Warning> warnings{};

  [[nodiscard]] bool retargeted() const { return kinship != Kinship::own_skeleton; }
};

/// Appends the clips of `source` to `model`, in their order and at their own times, with the map of
/// `map_joints`. The model keeps its bone lengths, travel scales with its legs, and planted feet
/// stay planted. The result is in glTF's units and axes. The model's nodes keep their indices; it
/// gains one only where a node that it lacks shears those below.
Result<Edited<MergeCost>> merge_clips(Document model, Document source);

/// The same with a map of your own, which may pair any two skeletons.
Result<Edited<MergeCost>> retarget(Document model, Document source, const JointMap& map);

enum class RetargetAspect : std::uint8_t {
  bone_length,    ///< The change in a bone that the clip does not stretch, as a share of it.
  arm_direction,  ///< Of an upper arm or a forearm, against the source's, in degrees.
  leg_direction,  ///< The same of a thigh or a shin.
  trunk,          ///< The facing and tilt of the hips, chest and head, in degrees.
  foot_slide,     ///< Of a planted foot over one contact, beyond the source's, in metres.
  foot_height     ///< Of a planted foot above or below the ground, beyond the source's, in metres.
};

[[nodiscard]] constexpr std::string_view to_string(RetargetAspect aspect) {
  constexpr std::array names{"bone_length", "arm_direction", "leg_direction",
                             "trunk",       "foot_slide",    "foot_height"};
  return names[static_cast<std::size_t>(aspect)];
}

/// The worst of one aspect, and where it is.
struct RetargetMeasure {
  RetargetAspect aspect = RetargetAspect::bone_length;
  double value = 0;
  double limit = 0;      ///< 0.1%, 5°, 15°, 10°, and 1 cm for each 1.8 m of the model's height.
  std::size_t clip = 0;  ///< Of the clips' file.
  double time = 0;       ///< On that clip's own clock.
  std::uint32_t joint = 0;  ///< A node of the model.

  [[nodiscard]] bool holds() const { return value <= limit; }
};

/// A clip of the source, as it plays on the model in some output.
struct PlayedClip {
  std::size_t clip = 0;  ///< Of the clips' file.
  double start = 0;      ///< The span to measure, on that clip's own clock.
  double end = 0;
  /// The world matrix of each node of the model at such a time, in glTF's units and axes.
  std::function<std::vector<Affined>(double time)> world{};
};

/// Plays the clips beside their sources, at the source's frames and between them. There is a
/// measure for each aspect that applies: a dog has no arms, and a swim has no planted foot.
Result<std::vector<RetargetMeasure>> measure_retargeting(const Document& source,
                                                         const Document& model, const JointMap& map,
                                                         std::span<const PlayedClip> clips);

/// The same for the result of `retarget`, or a file that was saved from it: its last clips are the
/// source's, each timed from its start.
Result<std::vector<RetargetMeasure>> measure_retargeting(const Document& source,
                                                         const Document& result,
                                                         const JointMap& map);

}  // namespace rigor::edit
