/// What the tests of the player share: a character, some simple clips, and a player that runs.
#pragma once

#include "fixture.hpp"
#include "walker.hpp"

namespace rigor::test {

inline constexpr float tick = 1.0F / 60;

inline const Rig& walker() {
  static const std::vector<std::byte> bytes = tools::write_walker();
  static const Rig rig = built(Rig::open(bytes));
  return rig;
}

/// Layer 1 is the upper body, and layer 2 the whole.
inline const MotionSet& walker_motions() {
  static const MotionSet motions = built(MotionSet::build(
      walker(),
      {.blend_spaces = {{"move", {"run", "idle", "jog", "walk"}}},
       .layers = {subtree_mask(walker().skeleton(), *walker().skeleton().find("Spine2")), {}}}));
  return motions;
}

/// A player, with what it takes to run it.
struct Actor {
  explicit Actor(const MotionSet& motions = walker_motions())
      : skeleton(motions.skeleton()), player(motions) {}

  void run(int frames, float seconds = tick) {
    for (int i = 0; i < frames; ++i) {
      advance(player, seconds, workspace);
      sample(player, pose, workspace, ground);
      for (const PlayedEvent event : player.events()) heard += event.name[0];
    }
  }

  Vec3d at(std::string_view joint) {
    const Vec3f own = world_state(skeleton, pose, *skeleton.find(joint), workspace).origin;
    return transform_point(cast<double>(own), player.place());
  }

  [[nodiscard]] float x(std::size_t joint = 0) const { return pose.get(joint).translation.x; }

  Skeleton skeleton;
  Player player;
  Workspace workspace{skeleton};
  Pose pose{skeleton.size()};
  Ground ground;
  std::string heard;  ///< The first letter of each event.
};

inline const Skeleton& two_joints() {
  static const Skeleton skeleton = built(Skeleton::build({{}, {.parent = 0}}));
  return skeleton;
}

/// Both joints and channel 0 go from one x to another in a second. The events a, m and z are at its
/// start, middle and end.
inline Clip ramp(std::string_view name, float from, float to, const Vec3f& travel = {}) {
  const Track first{0, Part::translation, Interpolation::linear, {0, 1}, {from, 0, 0, to, 0, 0}};
  Track second = first;
  second.joint = 1;
  const std::array root{Track{0,
                              Part::translation,
                              Interpolation::linear,
                              {0, 1},
                              {0, 0, 0, travel.x, travel.y, travel.z}}};
  const std::array channels{ChannelTrack{0, Interpolation::linear, {0, 1}, {from, to}}};
  const std::array events{Event{0, "a"}, Event{0.5F, "m"}, Event{1, "z"}};
  return built(built(Clip::build(two_joints(), std::array{first, second}))
                   .with({name, root, channels, events}));
}

inline MotionSet ramps(const MotionSetOptions& options = {}) {
  const std::array clips{ramp("rise", 0, 1), ramp("five", 5, 5), ramp("nine", 9, 9, {0, 0, 4})};
  return built(MotionSet::build(two_joints(), clips, std::array{Channel{"glow", 1}}, options));
}

}  // namespace rigor::test
