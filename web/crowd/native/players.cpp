/// The exports that play a crowd. Only `spawn`, `reserve` and `joint` allocate. The JavaScript
/// checks every argument.
#include "native/players.hpp"

#include <algorithm>

namespace rigor::web {
namespace {

/// A page that was hidden for an hour should not hear an hour of footsteps.
constexpr std::size_t most_events = 16;

void tell_events(std::size_t index) {
  const PlayedEvents events = players->all[index].events();
  const std::size_t count = events.size();
  for (std::size_t i = count - std::min(count, most_events); i < count; ++i) {
    const PlayedEvent event = events[i];
    const std::string_view clip = event.clip->name();
    tell_event(index, event.name.data(), event.name.size(), clip.data(), clip.size(), event.layer);
  }
}

}  // namespace

RIGOR_EXPORT(spawn) void spawn() {
  players->all.emplace_back(players->motions).set_foot_lock(false);
  players->stances.emplace_back();
}

/// The last player takes its place.
RIGOR_EXPORT(despawn) void despawn(std::size_t index) {
  std::swap(players->all[index], players->all.back());
  players->stances[index] = players->stances.back();
  players->all.pop_back();
  players->stances.pop_back();
}

/// Makes room to draw so many players, and a texture of so many matrices.
RIGOR_EXPORT(reserve) void reserve(std::size_t count, std::size_t matrices) {
  players->order.resize(count);
  players->drawn.resize(count);
  players->channels.resize(count * players->motions.channel_count());
  players->palettes.resize(matrices);
}

RIGOR_EXPORT(stances) const Stance* stances() { return players->stances.data(); }
RIGOR_EXPORT(order) const std::uint32_t* order() { return players->order.data(); }
RIGOR_EXPORT(palettes) const Float3x4* palettes() { return players->palettes.data(); }
RIGOR_EXPORT(channels) const float* channels() { return players->channels.data(); }

/// A negative `start` leaves it to the player.
RIGOR_EXPORT(play)
void play(std::size_t index, std::uint32_t motion, std::uint32_t layer, Ending ending, float speed,
          float transition, float weight, float start) {
  players->all[index].play(motion, {.layer = layer,
                                    .ending = ending,
                                    .speed = speed,
                                    .transition = transition,
                                    .weight = weight,
                                    .start = start < 0 ? std::nullopt : std::optional(start)});
}

RIGOR_EXPORT(stop) void stop(std::size_t index, std::uint32_t layer, float transition) {
  players->all[index].stop(layer, transition);
}

RIGOR_EXPORT(setBlend)
void set_blend(std::size_t index, float x, float y, std::uint32_t layer, float seconds) {
  players->all[index].set_blend({x, y}, layer, seconds);
}

RIGOR_EXPORT(setSpeed)
void set_speed(std::size_t index, float speed, std::uint32_t layer, float seconds) {
  players->all[index].set_speed(speed, layer, seconds);
}

/// Puts the player where the JavaScript has written in its stance.
RIGOR_EXPORT(place) void place(std::size_t index, bool carries_feet) {
  const Stance& stance = players->stances[index];
  const VQd place{stance.rotation, stance.translation};
  carries_feet ? players->all[index].carry_to(place) : players->all[index].set_place(place);
}

/// -1 for none.
RIGOR_EXPORT(motion) int motion(std::size_t index, std::uint32_t layer) {
  return static_cast<int>(players->all[index].motion(layer).value_or(-1));
}

RIGOR_EXPORT(progress) float progress(std::size_t index, std::uint32_t layer) {
  return players->all[index].progress(layer);
}

RIGOR_EXPORT(hasEnded) bool has_ended(std::size_t index, std::uint32_t layer) {
  return players->all[index].has_ended(layer);
}

RIGOR_EXPORT(advance) void advance_all(float seconds, bool tells_events) {
  advance(players->all, seconds, *setup->workspace);
  for (std::size_t i = 0; i < players->all.size(); ++i) {
    Stance& stance = players->stances[i];
    if (stance.follows_root_motion == 0) place(i, false);
    const VQd now = players->all[i].place();
    stance.rotation = now.rotation;
    stance.translation = now.translation;
    if (tells_events) tell_events(i);
  }
}

/// Fills in the palettes, and perhaps the channels, of the first `count` players of `order`.
RIGOR_EXPORT(pose) void pose(std::size_t count, bool with_channels) {
  const Skin& skin = setup->merged->skin;
  const std::span drawn = std::span(players->drawn).first(count);
  for (std::size_t i = 0; i < count; ++i) drawn[i] = &players->all[players->order[i]];
  animate(skin, drawn, std::span(players->palettes).first(count * skin.size()), *setup->workspace);
  const std::size_t width = players->motions.channel_count();
  for (std::size_t i = 0; with_channels && i < count; ++i)
    sample(*drawn[i], std::span(players->channels).subspan(i * width, width));
}

/// The joint's matrix in the player's own space. The first call for each joint allocates.
RIGOR_EXPORT(joint) const Float3x4* joint_matrix(std::size_t index, std::uint32_t joint) {
  std::optional<Skin>& alone = players->joints[joint];
  if (!alone) alone = or_fail(Skin::build(setup->rig->skeleton(), {&joint, 1}));
  animate(*alone, std::span(players->all).subspan(index, 1), std::span(&players->joint, 1),
          *setup->workspace);
  return &players->joint;
}

}  // namespace rigor::web
