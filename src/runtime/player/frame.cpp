/// A player's frame: its clocks, then its pose or its palette.
#include <hwy/cache_control.h>

#include <algorithm>

#include "clips/characters.hpp"
#include "flush_subnormals.hpp"
#include "player/clocks.hpp"
#include "player/foot_lock.hpp"
#include "player/mixing.hpp"
#include "player/offsets.hpp"
#include "player/transition.hpp"

namespace rigor {
namespace detail {
namespace {

bool has_change(const PlayerParts& player) {
  return std::ranges::any_of(player.layers_in_use(),
                             [](const LayerState& layer) { return layer.is_new; });
}

/// Each player's state is a block of its own, so the CPU cannot guess where the next one is.
void prefetch_clocks(const PlayerList& players, std::size_t index) {
  if (index >= players.size()) return;
  const auto* const lines = Access::blocks(players[index]);
  for (std::size_t i = 0;
       i < (sizeof(PlayerState) + offsetof(LayerState, phase)) / sizeof(Line) + 1; ++i)
    hwy::Prefetch(lines + i);
}

/// Moves every layer on, and returns the root motion of them all.
VQf advance_layers(const PlayerParts& player, float seconds) {
  VQf travel;
  std::size_t lowest = 0;
  const std::span<LayerState> layers = player.layers_in_use();
  player.state.layers_in_use = 1;
  for (std::uint32_t i = 0; i < layers.size(); ++i) {
    LayerState& layer = layers[i];
    layer.run_count = 0;
    if (layer.motion == nothing) continue;
    player.state.layers_in_use = i + 1;
    if (seconds == 0) continue;
    const VQf own = advance_layer(player.set, seconds, layer);
    const float share =
        i == 0 ? 1 : share_of_joint(player.set, i, layer.mix, player.set.root_joint);
    if (share > 0) travel = share == 1 ? own : lerp(travel, own, share);
    if (i > 0 && covers_all(player.set, i, layer.mix)) lowest = i;
  }
  for (LayerState& hidden : layers.first(lowest)) hidden.run_count = 0;
  return travel;
}

void advance_player(const PlayerParts& player, float seconds, Workspace& workspace) {
  PlayerState& state = player.state;
  for (LayerState& layer : player.layers_in_use().subspan(1)) {
    if (layer.has_ended != 0 && static_cast<Ending>(layer.ending) == Ending::once)
      stop_layer(layer, layer.transition);
  }
  if (has_change(player)) start_transition(player, workspace);
  state.has_advanced = 1;
  state.since_pose += seconds;

  VQf travel = advance_layers(player, seconds);
  if (state.is_in_transition()) {
    const float carried = Decay::offset_until(state.age + seconds, state.duration) -
                          Decay::offset_until(state.age, state.duration);
    const auto& [linear, angular] = player.body().root_offset;
    travel = {mul(travel.rotation, from_axis_angle(angular, length(angular) * carried)),
              travel.translation + linear * carried};
    state.age += seconds;
  }
  state.root_turn = travel.rotation;
  state.root_travel = travel.translation;
  Place& place = state.place;
  place.translation = transform_point(cast<double>(travel.translation), place.get());
  if (travel.rotation == Quatf{}) return;
  place.rotation = normalize(mul(cast<double>(travel.rotation), place.rotation));
  state.own_turn = limited(state.own_turn + small_turn(travel.rotation), 8);
}

void pose_player(const PlayerParts& player, const Ground& ground, Pose& pose,
                 Workspace& workspace) {
  sample_layers(player.set, shown_by(player.layers), pose, workspace);
  const PlayerState& state = player.state;
  if (state.is_in_transition()) add_offsets(player.offsets(), {state.age, state.duration}, pose);
  if (needs_foot_lock(player)) lock_feet(player, ground, pose, workspace);
}

/// Whether its pose is only that of its layer 0.
bool only_plays(const PlayerParts& player) {
  return player.state.layers_in_use == 1 && player.layers[0].is_new == 0 &&
         !player.state.is_in_transition() && !needs_foot_lock(player);
}

/// The scale that palettes lost, from a call that returns it or from one that has none to return.
template <class Call>
float loss_of(const Call& call) {
  if constexpr (std::is_void_v<decltype(call())>) {
    call();
    return 0;
  } else {
    return call();
  }
}

/// Runs of players that only play go to `animate` as they are. The others are posed first, as many
/// at a time as go down the hierarchy side by side.
template <class Entry>
float animate_players(const Skin& skin, const PlayerList& players, std::span<Entry> palettes,
                      Workspace& workspace, const Ground& ground) {
  RIGOR_REQUIRE(palettes.size() == players.size() * skin.size());
  if (players.size() == 0) return 0;
  const Skeleton& skeleton = players[0].motions().skeleton();
  WorkspaceData& scratch = scratch_for(skeleton, workspace);
  const FlushSubnormals flush;
  const std::size_t entries = skin.size();
  std::array<Character, 16> characters;
  std::array<std::array<Layer, 2>, characters.size()> layers;
  float loss = 0;
  for (std::size_t first = 0, count = 0; first < players.size(); first += count) {
    const std::size_t left = players.size() - first;
    for (count = 0; count < std::min(left, characters.size()); ++count) {
      prefetch_clocks(players, first + count + 8);
      const PlayerParts player(players[first + count]);
      if (!only_plays(player)) break;
      characters[count] = character_of(player.set, player.layers[0].mix, layers[count]);
    }
    if (count < left) count -= count % scratch.poses.size();
    if (count > 0) {
      loss =
          std::max(loss, loss_of([&] {
                     return animate(skeleton, skin, std::span(characters).first(count),
                                    palettes.subspan(first * entries, count * entries), workspace);
                   }));
      continue;
    }
    count = std::min(left, scratch.poses.size());
    // A transition borrows the same poses, so they all start before any is sampled.
    for (std::size_t i = 0; i < count; ++i) {
      const PlayerParts player(players[first + i]);
      if (has_change(player)) start_transition(player, workspace);
    }
    for (std::size_t i = 0; i < count; ++i)
      pose_player(PlayerParts(players[first + i]), ground, scratch.poses[i], workspace);
    loss = std::max(loss, loss_of([&] {
                      return make_palettes(skeleton, skin, std::span(scratch.poses).first(count),
                                           palettes.subspan(first * entries, count * entries),
                                           workspace);
                    }));
  }
  return loss;
}

}  // namespace

Character character_of(const MotionSetData& set, const Mix& mix, std::span<Layer, 2> others) {
  if (mix.count == 0) return {};
  for (std::size_t i = 1; i < mix.count; ++i) {
    const Voice& voice = mix.voices[i];
    others[i - 1] = {&set.clips[voice.clip].clip, voice.time, voice.weight};
  }
  return {&set.clips[mix.voices[0].clip].clip, mix.voices[0].time, others.first(mix.count - 1)};
}

void sample_layer(const MotionSetData& set, std::size_t layer, const Mix& mix, Pose& pose,
                  WorkspaceData& scratch) {
  if (mix.count == 0 || mix.weight == 0) return;
  const SkeletonData& skeleton = Access::data(set.skeleton);
  std::array<Layer, 2> others;
  const Character character = character_of(set, mix, others);
  sample_in_turn(skeleton, {&character, 1}, 0, {&scratch.mixed, 1}, scratch);
  Layer over{.weight = mix.weight, .mask = set.masks[layer]};
  over.overrides = true;
  over.pose = &scratch.mixed;
  blend_over(skeleton, {&over, 1}, pose, scratch);
}

}  // namespace detail

void advance(Player& player, float seconds, Workspace& workspace) {
  advance(PlayerList(std::span(&player, 1)), seconds, workspace);
}

HWY_FLATTEN void advance(const PlayerList& players, float seconds, Workspace& workspace) {
  RIGOR_REQUIRE(detail::is_finite(seconds) && seconds >= 0);
  const detail::FlushSubnormals flush;
  for (std::size_t i = 0; i < players.size(); ++i) {
    detail::prefetch_clocks(players, i + 6);
    detail::advance_player(detail::PlayerParts(players[i]), detail::limited(seconds), workspace);
  }
}

void sample(Player& player, Pose& pose, Workspace& workspace, const Ground& ground) {
  const detail::FlushSubnormals flush;
  const detail::PlayerParts parts(player);
  if (detail::has_change(parts)) detail::start_transition(parts, workspace);
  detail::pose_player(parts, ground, pose, workspace);
}

void animate(const Skin& skin, const PlayerList& players, std::span<Float3x4> palettes,
             Workspace& workspace, const Ground& ground) {
  detail::animate_players(skin, players, palettes, workspace, ground);
}

void animate(const Skin& skin, const PlayerList& players, std::span<Float4x4> palettes,
             Workspace& workspace, const Ground& ground) {
  detail::animate_players(skin, players, palettes, workspace, ground);
}

float animate(const Skin& skin, const PlayerList& players, std::span<DualQuatf> palettes,
              Workspace& workspace, const Ground& ground) {
  return detail::animate_players(skin, players, palettes, workspace, ground);
}

}  // namespace rigor
