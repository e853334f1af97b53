/// All that a player remembers. It lies in one run of bytes, with no pointer and no padding, so
/// equal players have equal bytes. Flags are whole words for that reason.
#pragma once

#include "player/motion_set_data.hpp"
#include "rigor/runtime/player.hpp"

namespace rigor::detail {

inline constexpr std::uint32_t nothing = 0xFFFFFFFF;

/// A longer time, and a higher speed, count as this. Whatever a player is given, its state then
/// stays within the ranges that `restore` takes.
inline constexpr float most_argument = 1e6F;
inline constexpr float most_blend = 1e12F;
inline constexpr double most_distance = 1e30;

[[nodiscard]] inline float limited(float number, float most = most_argument) {
  return std::clamp(number, -most, most);
}

/// The angle of a small rotation about Y.
[[nodiscard]] inline float small_turn(const Quatf& rotation) {
  return 2 * same_hemisphere(rotation, {}).y;
}

/// A number that follows its target as a critically damped spring does.
struct Eased {
  /// It will be within 4% of the new target after `seconds`.
  void aim_at(float wanted, float seconds) {
    target = wanted;
    rate = seconds > 1e-4F ? 5 / seconds : 0;
    if (rate == 0) settle();
  }

  void settle() {
    value = target;
    velocity = 0;
  }

  [[nodiscard]] bool is_settled() const { return value == target && velocity == 0; }

  void advance(float seconds) {
    if (is_settled()) return;
    const float gap = value - target;
    const float drift = (velocity + rate * gap) * seconds;
    const float left = std::exp(-rate * seconds);
    value = target + (gap + drift) * left;
    velocity = (velocity - rate * drift) * left;
    if (std::abs(value - target) + std::abs(velocity) <= 1e-5F * (1 + std::abs(target))) settle();
  }

  /// Keeps only a share of its last move, which was from `before`.
  void hold_back(float before, float share) {
    value = before + (value - before) * share;
    velocity *= share;
  }

  float value = 0;
  float velocity = 0;
  float target = 0;
  float rate = 0;
};

/// How much is left of an offset, and of the velocity that it began with, `age` seconds into the
/// `duration` over which it dies away. They are the cubics that end at 0 with no slope. However
/// long that is, the velocity is spent soon: a limb that kept it would swing far past its place.
struct Decay {
  Decay(float age, float duration) {
    if (!(age < duration)) return;
    const float done = age / duration;
    const float left = 1 - done;
    of_offset = left * left * (1 + 2 * done);
    constexpr float longest_drift = 0.4F;
    const float drift_left =
        duration > longest_drift ? std::max(1 - age / longest_drift, 0.0F) : left;
    of_velocity = age * drift_left * drift_left;
  }

  /// The integral of `of_offset` from the start.
  static float offset_until(float age, float duration) {
    const float done = age < duration ? age / duration : 1;
    return duration * done * (1 - done * done * (1 - done / 2));
  }

  float of_offset = 0;
  float of_velocity = 0;  ///< In seconds.
};

/// A clip that is part of what a layer shows.
struct Voice {
  std::uint32_t clip = 0;
  float time = 0;  ///< Within the clip.
  float rate = 0;  ///< How many of its seconds pass in one.
  float weight = 0;
};

/// What a layer shows at one moment.
struct Mix {
  [[nodiscard]] std::span<const Voice> playing() const { return {voices.data(), count}; }

  std::uint16_t count = 0;
  std::uint16_t loops = 0;
  float weight = 1;  ///< Against the layers under it.
  std::array<Voice, 3> voices{};
};

/// The unwrapped times between which a clip's events were passed.
struct EventRun {
  std::uint32_t clip = 0;
  std::uint32_t unused = 0;
  double from = 0;
  double to = 0;
};

/// The clips of a blend that keep step.
struct InStep {
  double rate = 0;  ///< Units of phase a second.
  float weight = 0;
  std::uint32_t heaviest = nothing;  ///< The clip with the most weight.
};

/// What every frame needs comes first, so that a layer that only plays a clip takes two cache
/// lines.
struct LayerState {
  /// The clips that passed events in the last `advance`.
  [[nodiscard]] std::span<const EventRun> passed() const { return {runs.data(), run_count}; }

  std::uint32_t motion = nothing;
  std::uint32_t ending = 0;
  std::uint32_t has_ended = 0;
  std::uint32_t is_new = 0;  ///< Whether it was changed since the last `advance`.
  double time = 0;           ///< The seconds since the start of a clip that keeps its own time.
  Eased speed{1, 0, 1};
  std::uint32_t run_count = 0;
  float transition = 0;  ///< As it was asked for.
  Mix mix;

  // These are for a blend space.
  double phase = 0;  ///< Of the clips that keep step.
  InStep in_step;
  Eased blend_x;
  Eased blend_y;
  BlendPoint mixed_at;             ///< The point that `in_step` and the mix's weights are for.
  float blend_pace = 0;            ///< How much weight a second its point has been moving.
  std::uint32_t leader = nothing;  ///< The clip that gives the events of the steps.

  std::array<EventRun, 2> runs{};  ///< Of the clips that keep step, and of another.
  Mix outgoing;                    ///< While it `is_new`: what it showed at the last `advance`.
};

/// A place, without the padding of a `VQd`.
struct Place {
  Place(const VQd& place = {}) : rotation(place.rotation), translation(place.translation) {}
  [[nodiscard]] VQd get() const { return {rotation, translation}; }

  Quatd rotation;
  Vec3d translation;
};

/// How fast a character travels and turns, in its own space.
struct RootVelocity {
  friend RootVelocity operator*(const RootVelocity& a, float share) {
    return {a.linear * share, a.angular * share};
  }
  friend RootVelocity operator+(const RootVelocity& a, const RootVelocity& b) {
    return {a.linear + b.linear, a.angular + b.angular};
  }

  Vec3f linear;
  Vec3f angular;  ///< An axis, times radians a second.
};

struct PlayerState {
  [[nodiscard]] bool is_in_transition() const { return age < duration; }

  std::uint64_t signature = 0;  ///< Of this layout and of the set: see `signature_of`.
  Place place;
  Quatf root_turn;
  Vec3f root_travel;
  std::uint32_t has_advanced = 0;
  float age = 0;  ///< Of the transition.
  float duration = 0;
  std::uint32_t locks_feet = 1;
  std::uint32_t moves_feet = 0;  ///< Whether the last pose's feet were anywhere but in its clips'.
  float since_pose = huge<float>;
  float own_turn = 0;  ///< How far its clips have turned it about Y since the last pose.
  /// The layers from this one on are empty, and have been since before the last `advance`.
  std::uint32_t layers_in_use = 1;
  std::uint32_t unused = 0;
};

/// What only transitions and the foot lock need.
struct BodyState {
  RootVelocity root_offset;  ///< What the old motions had more than the new, at a transition.
  Place posed_place;         ///< The place of the last pose. The feet are in its space.
  Eased crouch;              ///< How far the body is lowered, so that the legs reach.
};

/// A *slip* is how far a foot is from where its clips have it: x and z along the ground, and in y
/// its turn about the vertical, in radians.
struct FootState {
  Vec3f toe;       ///< In the last pose, before the ground raised it.
  Vec3f velocity;  ///< Of the toe.
  Vec3f lag;       ///< How far the toe is behind its path, where that has a jolt.
  Vec3f slip;
  Vec3f slip_velocity;

  // Since it was let go, it has been on its way back to the clips.
  Vec3f first_slip;
  Vec3f first_slip_velocity;
  float age = 1;
  float first_lift = 0;
  float lift = 0;  ///< How high it is raised on the way.

  float clearance = 0;  ///< How far it is raised to keep it off the ground.
  float roll = 0;       ///< How far its heel is raised so that the leg reaches.
  float knee = 0;       ///< How much further out the knee is than its clips have it.
  float ground = 0;     ///< The height of the ground under it.
  float slope_x = 0;
  float slope_z = 0;
  std::uint32_t is_planted = 0;
  std::uint32_t is_stepping = 0;  ///< Whether it was let go although its clips have it planted.
};

/// What the old pose had more than the new, for a block of joints: three numbers each for rotation,
/// translation and scale, and then how fast those were changing.
struct OffsetBlock {
  static constexpr std::size_t components = 9;
  alignas(64) std::array<float, components * block_size> offsets{};
  std::array<float, components * block_size> velocities{};
};

/// Where each part lies in a player's bytes.
struct StateLayout {
  explicit StateLayout(const MotionSetData& set)
      : body(layers + set.masks.size() * sizeof(LayerState)),
        feet(body + sizeof(BodyState)),
        channels(feet + set.legs.size() * sizeof(FootState)),
        offsets((channels + set.channels.size() * sizeof(float) + sizeof(Line) - 1) / sizeof(Line) *
                sizeof(Line)),
        size(offsets + set.joint_blocks * sizeof(OffsetBlock)) {}

  static constexpr std::size_t layers = sizeof(PlayerState);
  std::size_t body;
  std::size_t feet;
  std::size_t channels;
  std::size_t offsets;
  std::size_t size;
};

/// The parts of a player, which may be const.
template <class PlayerType>
class PartsOf {
  template <class Part>
  using Like = std::conditional_t<std::is_const_v<PlayerType>, const Part, Part>;

 public:
  explicit PartsOf(PlayerType& player)
      : set(Access::data(player.motions())),
        state(*reinterpret_cast<Like<PlayerState>*>(Access::blocks(player))),
        layers(run<LayerState>(StateLayout::layers, set.masks.size())) {}

  [[nodiscard]] auto layers_in_use() const { return layers.first(state.layers_in_use); }
  [[nodiscard]] auto& body() const { return run<BodyState>(StateLayout(set).body, 1)[0]; }
  [[nodiscard]] auto feet() const { return run<FootState>(StateLayout(set).feet, set.legs.size()); }
  [[nodiscard]] auto channel_offsets() const {
    return run<float>(StateLayout(set).channels, set.channels.size());
  }
  [[nodiscard]] auto offsets() const {
    return run<OffsetBlock>(StateLayout(set).offsets, set.joint_blocks);
  }

  const MotionSetData& set;
  Like<PlayerState>& state;
  const std::span<Like<LayerState>> layers;

 private:
  template <class Part>
  [[nodiscard]] std::span<Like<Part>> run(std::size_t first_byte, std::size_t count) const {
    return {reinterpret_cast<Like<Part>*>(reinterpret_cast<Like<std::byte>*>(&state) + first_byte),
            count};
  }
};

using PlayerParts = PartsOf<Player>;

/// A number that differs between sets whose players cannot swap their states.
[[nodiscard]] std::uint64_t signature_of(const MotionSetData& set);

}  // namespace rigor::detail
