/// A character that plays itself. The game says what plays; the player keeps the clocks, smooths
/// each change, and holds planted feet still. Each frame, call `advance`, and then `sample` or
/// `animate`. Only making a player allocates.
#pragma once

#include <functional>

#include "rigor/runtime/motions.hpp"

namespace rigor {

class Player;

/// What a motion does when it comes to its end.
enum class Ending : std::uint8_t {
  loop,
  once,  ///< Its layer stops, so those under it show again. Layer 0 holds the last pose.
  hold   ///< It holds its last pose, on any layer.
};

struct PlayOptions {
  std::uint32_t layer = 0;
  Ending ending = Ending::loop;
  float speed = 1;           ///< Negative plays backwards, from the end.
  float transition = 0.25F;  ///< The seconds over which the old pose dies away. 0 is a cut.
  float weight = 1;          ///< From 0 to 1: how far it replaces those under it. Not for layer 0.
  /// The share of the motion to skip, from 0 to 1. Without one, a gait goes on with the foot that
  /// is down, and all else plays from its start.
  std::optional<float> start{};
};

/// An event that a player passed.
struct PlayedEvent {
  std::string_view name{};
  float time = 0;  ///< In its clip.
  const Clip* clip = nullptr;
  std::uint32_t layer = 0;
};

/// The ground at some point, in the world.
struct GroundHit {
  double height = 0;
  Vec3f normal{0, 1, 0};
};

/// Gives the ground over or under a point of the world, or nothing where there is none. It is asked
/// once a frame for each foot. Without one, the ground is level with the character's place.
using Ground = std::function<std::optional<GroundHit>(const Vec3d& point)>;

/// The events of a player's last `advance`: layer by layer, and each clip's in the order that they
/// were passed. It refers to the player.
class PlayedEvents {
 public:
  class Iterator {
   public:
    using value_type = PlayedEvent;
    using difference_type = std::int64_t;

    PlayedEvent operator*() const { return (*events_)[index_]; }
    Iterator& operator++() {
      ++index_;
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++index_;
      return before;
    }
    bool operator==(const Iterator&) const = default;

   private:
    friend PlayedEvents;
    const PlayedEvents* events_ = nullptr;
    std::size_t index_ = 0;
  };

  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] PlayedEvent operator[](std::size_t index) const;
  [[nodiscard]] Iterator begin() const { return at(0); }
  [[nodiscard]] Iterator end() const { return at(size()); }

 private:
  friend Player;
  explicit PlayedEvents(const Player& player) : player_(&player) {}

  [[nodiscard]] Iterator at(std::size_t index) const {
    Iterator iterator;
    iterator.events_ = this;
    iterator.index_ = index;
    return iterator;
  }

  const Player* player_;
};

/// One character's clocks, transition and feet. A copy plays on exactly as the original does, and
/// assigning one player of a set to another allocates nothing. Every number that it is given must
/// be finite, and every motion and layer one of its set's. A speed or a number of seconds past a
/// million counts as a million.
class Player {
 public:
  /// It starts at the origin in the rest pose, with nothing playing.
  explicit Player(MotionSet motions,
                  std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  [[nodiscard]] const MotionSet& motions() const { return motions_; }

  /// Changes a layer's motion, whatever is under way. If that loop plays there already at that
  /// weight, and no `start` is given, only its speed changes: so this may be called every frame.
  void play(std::uint32_t motion, const PlayOptions& options = {});

  /// The same by name. False if no motion has it, and then nothing changes.
  bool play(std::string_view name, const PlayOptions& options = {});

  /// Leaves a layer empty. An empty layer 0 is the rest pose.
  void stop(std::uint32_t layer, float transition = PlayOptions{}.transition);

  /// Moves to a point of the layer's blend space, smoothly, in about `seconds`. The layer keeps the
  /// point for the next blend space that it plays. A point outside the clips plays as the nearest
  /// among them.
  void set_blend(BlendPoint point, std::uint32_t layer = 0, float seconds = 0.5F);

  /// Changes the speed of the layer's motion, smoothly, in about `seconds`.
  void set_speed(float speed, std::uint32_t layer = 0, float seconds = PlayOptions{}.transition);

  /// What the layer plays, if anything.
  [[nodiscard]] std::optional<std::uint32_t> motion(std::uint32_t layer = 0) const;

  /// How far the layer is through its motion, from 0 to 1. A blend of gaits counts one stride.
  [[nodiscard]] float progress(std::uint32_t layer = 0) const;

  /// True from the `advance` in which the layer's one-shot came to its end, until the next `play`.
  [[nodiscard]] bool has_ended(std::uint32_t layer = 0) const;

  /// How the last `advance` moved the character, in its own space as it was before.
  [[nodiscard]] VQf root_motion() const;

  /// Of a blend of gaits, one clip gives the events, so that each step sounds once.
  [[nodiscard]] PlayedEvents events() const { return PlayedEvents(*this); }

  /// Where the character is in the world. `advance` moves it by the root motion.
  [[nodiscard]] VQd place() const;

  /// Moves the character, as steering or a collision does. Planted feet stay where they are.
  void set_place(const VQd& place);

  /// Turns it on the spot in that way, about Y. A quarter turn takes +z to +x.
  void turn(float angle);

  /// Moves the character and its planted feet, as a teleport or a moving platform does.
  void carry_to(const VQd& place);

  /// It is on at first. Turn it off in the air, and for a distant character, which then costs no
  /// more than its clips do. The feet let go smoothly.
  void set_foot_lock(bool is_on);

  /// Whether the last pose held the foot of `motions().legs()[leg]` on the ground.
  [[nodiscard]] bool is_planted(std::size_t leg) const;

  /// All that the player remembers, as bytes with no pointer in them: for a replay or a rollback.
  [[nodiscard]] std::span<const std::byte> state() const;

  /// Goes back to a `state` of any player of the same motions, from this version of rigor. Refuses
  /// other bytes, and then changes nothing.
  [[nodiscard]] std::optional<Error> restore(std::span<const std::byte> state);

 private:
  friend detail::Access;
  struct alignas(64) Line {
    std::array<std::byte, 64> bytes;
  };

  MotionSet motions_;
  std::pmr::vector<Line> blocks_;
};

/// Players of one skeleton: an array of them, or of pointers to them. It refers to that array.
class PlayerList {
 public:
  template <std::convertible_to<std::span<Player>> Players>
  PlayerList(Players&& players) : players_(players) {}
  template <std::convertible_to<std::span<Player* const>> Pointers>
  PlayerList(Pointers&& pointers) : pointers_(pointers) {}

  [[nodiscard]] std::size_t size() const { return players_.size() + pointers_.size(); }
  [[nodiscard]] Player& operator[](std::size_t index) const {
    return pointers_.empty() ? players_[index] : *pointers_[index];
  }

 private:
  std::span<Player> players_;
  std::span<Player* const> pointers_;
};

/// Moves the clocks and the place on by `seconds`, which is not negative. It samples poses only as
/// a transition starts, so a server, or a character that is out of sight, needs no more than this.
void advance(Player& player, float seconds, Workspace& workspace);
void advance(const PlayerList& players, float seconds, Workspace& workspace);

/// The player's pose, relative to its place. This is where feet are planted and let go, so move the
/// character first.
void sample(Player& player, Pose& pose, Workspace& workspace, const Ground& ground = {});

/// The value of each of the set's channels, blended and smoothed as the pose is. While feet are
/// locked, a contact says whether the last pose held that foot.
void sample(const Player& player, std::span<float> channels);

/// The palettes of many players, as `animate` gives those of `Character`s.
void animate(const Skin& skin, const PlayerList& players, std::span<Float3x4> palettes,
             Workspace& workspace, const Ground& ground = {});
void animate(const Skin& skin, const PlayerList& players, std::span<Float4x4> palettes,
             Workspace& workspace, const Ground& ground = {});
[[nodiscard]] float animate(const Skin& skin, const PlayerList& players,
                            std::span<DualQuatf> palettes, Workspace& workspace,
                            const Ground& ground = {});

}  // namespace rigor
