/// What a `MotionSet` has measured of its clips and its legs.
#pragma once

#include <algorithm>

#include "playback/curves.hpp"
#include "playback/loops.hpp"
#include "player/blend_space.hpp"
#include "workspace_data.hpp"

namespace rigor::detail {

/// The value of a contact channel from which a foot counts as planted.
inline constexpr double planted_from = 0.5;

/// A toe that is no higher than this share of `Foot::size` is on the ground.
inline constexpr float touching_height = 0.025F;

/// A joint that has a contact channel.
struct Foot {
  std::uint32_t channel = 0;
  std::uint32_t joint = 0;
  std::uint32_t toe = 0;  ///< The joint below it that is on the ground, or else the same.
  Vec3f tip{};  ///< Where that meets the ground, in its own space. Zero but for a shin's end.
  /// What its steps are measured by: half the body's height, which is a person's leg.
  float size = 0;
  std::optional<float> standing{};  ///< The height of its toe in the clips that never lift it.
};

/// How a leg ends.
enum class LegEnd : std::uint8_t {
  ankle,  ///< In a foot that is below the knee.
  loose,  ///< At a foot that hangs from something else, as in a rig that was animated by IK.
  shin    ///< In no joint: it stands on the end of its shin.
};

/// A foot that can be locked.
struct LegData {
  Leg joints;
  LegEnd end = LegEnd::ankle;
  std::uint32_t foot = 0;
  Vec3f tip;         ///< As in `Foot`.
  Vec3f hinge;       ///< As in `TwoBone`, of unit length.
  float length = 0;  ///< From the hip to the knee to the ankle.
  /// From a root down to the knee, and on to the toe. A loose foot's part starts from a root again.
  std::pmr::vector<std::uint32_t> path;
  std::array<std::uint32_t, 4> stops{};  ///< Where the hip, knee, ankle and toe are in `path`.
  bool is_plain = true;                  ///< Whether a VQS holds every joint of it, in every clip.
};

/// One foot in one of the equal parts of a clip, which last about a sixtieth of a second.
struct FootInPart {
  float sweep = 0;  ///< How fast the clip moves the toe along the ground on purpose.
  bool is_down = false;
};

/// One foot in one clip.
struct FootInClip {
  std::pmr::vector<FootInPart> parts;
  float sole = 0;      ///< The median height of its toe while it is planted, or else the least.
  bool drags = false;  ///< Whether its toe stays on the ground between its contacts.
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

  /// How it moves the character between two unwrapped times. Only in a loop does a clip that was
  /// made on the spot travel by its feet: a hit or a throw may shuffle them just as a walk does.
  [[nodiscard]] VQf travel(double from, double to, bool loops) const {
    const auto seconds = static_cast<float>(to - from);
    if (is_steady) return {.translation = (loops ? velocity : velocity - treadmill) * seconds};
    const VQf own = cast<float>(root.between(from, to));
    return {own.rotation, own.translation + treadmill * (loops ? seconds : 0)};
  }

  /// Which of the `FootInClip::parts` a time is in.
  [[nodiscard]] std::size_t part_at(float time) const {
    const auto last = static_cast<double>(feet[0].parts.size() - 1);
    return static_cast<std::size_t>(std::clamp((time - start) * parts_a_second, 0.0, last));
  }

  Clip clip;
  double start;
  double duration;
  RootPath root;
  Vec3f velocity;          ///< On average, in the character's own space.
  Vec3f treadmill;         ///< The part of that which its feet show, and its root motion lacks.
  bool travels = false;    ///< Whether it is a gait that goes somewhere.
  bool is_steady = false;  ///< Whether it travels at just that velocity all along, with no turn.
  bool has_events = false;
  std::pmr::vector<std::optional<Keys<double>>> channels;

  std::pmr::vector<double> landings;  ///< The times of its `Markers`.
  std::size_t landings_per_stride = 1;
  double stride_seconds = 0;
  /// The phase at which the first foot is halfway through its contact. The feet pass each other
  /// there, so it is nearest to standing.
  double passing_phase = 0;
  std::pmr::vector<FootInClip> feet;
  double parts_a_second = 0;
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

[[nodiscard]] inline std::optional<float> median_of(std::pmr::vector<float> values) {
  if (values.empty()) return std::nullopt;
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

/// Fills in the toes and the legs of a set that has its clips and feet. `given` are valid.
void find_legs(MotionSetData& set, std::span<const Leg> given, Memory memory);

/// Fills in a clip's landings.
void find_landings(const MotionSetData& set, MotionClip& clip, Memory memory);

/// Fills in each clip's velocity, landings and feet, for a set that has its toes.
void measure_clips(MotionSetData& set, Memory memory);

}  // namespace rigor::detail
