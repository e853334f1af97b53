/// What a `MotionSet` has measured of its clips and its legs.
#pragma once

#include "playback/curves.hpp"
#include "playback/loops.hpp"
#include "player/blend_space.hpp"
#include "workspace_data.hpp"

namespace rigor::detail {

/// The value of a contact channel from which a foot counts as planted.
inline constexpr double planted_from = 0.5;

/// A joint that has a contact channel.
struct Foot {
  std::uint32_t channel = 0;
  std::uint32_t joint = 0;
  std::uint32_t toe = 0;  ///< The joint below it that is on the ground, or else the same.
};

/// A foot that can be locked.
struct LegData {
  Leg joints;
  std::uint32_t foot = 0;
  Vec3f hinge;                           ///< As in `TwoBone`, of unit length.
  float length = 0;                      ///< From the hip to the knee to the ankle.
  std::pmr::vector<std::uint32_t> path;  ///< From a root down to the toe.
  bool is_plain = true;                  ///< Whether a VQS holds every joint of it, in every clip.
};

/// One foot in one clip.
struct FootInClip {
  std::optional<Keys<double>> contact;
  float sole = 0;  ///< The median height of its toe while it is planted, or else the least.
};

struct MotionClip {
  MotionClip(Clip played, Memory memory)
      : clip(std::move(played)),
        start(clip.start()),
        duration(double{clip.end()} - start),
        root(&clip),
        channels(memory),
        landings(memory),
        feet(memory) {}

  /// Whether its feet take steps.
  [[nodiscard]] bool is_gait() const { return !landings.empty(); }

  Clip clip;
  double start;
  double duration;
  RootPath root;
  Vec3f velocity;          ///< On average, in the character's own space.
  bool is_steady = false;  ///< Whether it travels at just that velocity all along, with no turn.
  bool has_events = false;
  std::pmr::vector<std::optional<Keys<double>>> channels;

  std::pmr::vector<double> landings;  ///< The times of its `Markers`.
  std::size_t landings_per_stride = 1;
  /// The phase at which the first foot is halfway through its contact. The feet pass each other
  /// there, so it is nearest to standing.
  double passing_phase = 0;
  std::pmr::vector<FootInClip> feet;
};

struct Space {
  std::pmr::string name;
  std::pmr::vector<std::uint32_t> clips;
  BlendMesh mesh;
  bool is_measured = false;
  bool has_gait = false;
};

struct MotionSetData {
  MotionSetData(Skeleton played, Memory memory)
      : skeleton(std::move(played)),
        clips(memory),
        spaces(memory),
        masks(memory),
        channels(memory),
        feet(memory),
        legs(memory),
        leg_joints(memory) {}

  /// The blend space of that number, or null for a clip.
  [[nodiscard]] const Space* space_of(std::uint32_t motion) const {
    return motion < spaces.size() ? &spaces[motion] : nullptr;
  }
  [[nodiscard]] std::uint32_t clip_of(std::uint32_t motion) const {
    return motion - static_cast<std::uint32_t>(spaces.size());
  }

  Skeleton skeleton;
  std::size_t joint_blocks = blocks_for(skeleton.size());
  std::pmr::vector<MotionClip> clips;
  std::pmr::vector<Space> spaces;
  std::pmr::vector<std::pmr::vector<float>> masks;  ///< For each layer. That of layer 0 is empty.
  std::pmr::vector<Channel> channels;               ///< Without their names.
  std::pmr::vector<Foot> feet;
  std::pmr::vector<LegData> legs;
  std::pmr::vector<Leg> leg_joints;
  std::uint32_t root_joint = 0;  ///< Whose masks say how much each layer moves the character.
};

/// Fills in the toes and the legs of a set that has its clips and feet. `given` are valid.
void find_legs(MotionSetData& set, std::span<const Leg> given, Memory memory);

/// Fills in each clip's velocity, landings and feet, for a set that has its toes.
void measure_clips(MotionSetData& set, Memory memory);

}  // namespace rigor::detail
