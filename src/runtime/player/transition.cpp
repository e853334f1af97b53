/// Inertialization. Only the new motion plays. What the old pose had more than the new is kept as
/// an offset with a velocity, and dies away. An offset that is still there is part of the old pose,
/// so one transition may interrupt another at no cost.
#include "player/transition.hpp"

#include <hwy/base.h>

#include <algorithm>

#include "player/clocks.hpp"
#include "player/mixing.hpp"
#include "player/offsets.hpp"

namespace rigor::detail {
namespace {

/// Velocities are measured over this long.
constexpr float velocity_seconds = 1.0F / 60;

/// The mix at the start (0) or the end (1) of the moment over which its velocity is measured. That
/// is the next, unless a clip would pass its end: a seam is no velocity, nor is a sudden stop.
Mix mix_at_probe(const MotionSetData& set, Mix mix, float share) {
  for (Voice& voice : std::span(mix.voices).first(mix.count)) {
    const MotionClip& clip = set.clips[voice.clip];
    const float step = voice.rate * velocity_seconds;
    const double last =
        std::clamp<double>(voice.time + step, clip.start, clip.start + clip.duration);
    voice.time = static_cast<float>(last) - step * (1 - share);
  }
  return mix;
}

template <class MixOf>
RootVelocity root_velocity(const MotionSetData& set, const MixOf& mix_of) {
  const auto mix_velocity = [&](const Mix& mix) {
    const Mix first = mix_at_probe(set, mix, 0);
    RootVelocity sum;
    for (const Voice& voice : first.playing()) {
      const VQf step = set.clips[voice.clip].travel(
          voice.time, voice.time + voice.rate * velocity_seconds, mix.loops != 0);
      const auto [axis, angle] = to_axis_angle(step.rotation);
      sum = sum + RootVelocity{step.translation, axis * angle} * (voice.weight / velocity_seconds);
    }
    return sum;
  };
  return blend_at_joint(set, mix_of, set.root_joint, RootVelocity{}, mix_velocity);
}

void measure_offsets(const PlayerParts& player, Workspace& workspace) {
  const MotionSetData& set = player.set;
  const PlayerState& state = player.state;
  const auto new_mix = shown_by(player.layers);
  const auto old_mix = [&](std::size_t layer) -> const Mix& {
    return player.layers[layer].is_new != 0 ? player.layers[layer].outgoing : new_mix(layer);
  };

  // What the old pose has more than the new: now, and at both ends of the next moment.
  const std::span<Pose, 4> poses = scratch_for(set.skeleton, workspace).poses;
  for (std::size_t i = 0; i < 3; ++i) {
    const float share = i == 2 ? 1 : 0;
    const auto sample_then = [&](const auto& mix_of, Pose& pose) {
      const auto then = [&](std::size_t layer) {
        return i == 0 ? mix_of(layer) : mix_at_probe(set, mix_of(layer), share);
      };
      sample_layers(set, then, pose, workspace);
    };
    sample_then(old_mix, poses[i]);
    if (state.is_in_transition())
      add_offsets(player.offsets(), {state.age + share * velocity_seconds, state.duration},
                  poses[i]);
    sample_then(new_mix, poses[3]);
    subtract_pose(poses[3], poses[i]);
  }
  store_offsets(poses[0], poses[1], poses[2], velocity_seconds, player.offsets());

  const float left = Decay(state.age, state.duration).of_offset;
  RootVelocity& root_offset = player.body().root_offset;
  root_offset = root_offset * left + root_velocity(set, old_mix) + root_velocity(set, new_mix) * -1;
  for (std::uint32_t i = 0; i < set.channels.size(); ++i) {
    float& offset = player.channel_offsets()[i];
    offset = offset * left + channel_value(set, old_mix, i) - channel_value(set, new_mix, i);
  }
  for (const Foot& foot : set.feet) player.channel_offsets()[foot.channel] = 0;
}

}  // namespace

void note_change(LayerState& layer, float transition) {
  if (layer.is_new == 0) layer.outgoing = layer.mix;
  layer.is_new = 1;
  layer.transition = limited(transition);
}

void stop_layer(LayerState& layer, float transition) {
  if (layer.motion == nothing) return;
  note_change(layer, transition);
  layer.motion = nothing;
  layer.mix.count = 0;
}

HWY_NOINLINE void start_transition(const PlayerParts& player, Workspace& workspace) {
  PlayerState& state = player.state;
  // One offset serves all the layers, so a brief change to one must not cut short another's.
  float duration = player.layers[0].is_new != 0 ? 0 : std::max(state.duration - state.age, 0.0F);
  bool is_any_new = false;
  for (LayerState& layer : player.layers) {
    if (layer.is_new == 0) continue;
    is_any_new = true;
    duration = std::max(duration, layer.transition);
    if (layer.motion != nothing) advance_layer(player.set, 0, layer);
  }
  if (!is_any_new) return;
  if (state.has_advanced == 0) duration = 0;
  if (duration > 0) {
    measure_offsets(player, workspace);
  } else {
    state.since_pose = huge<float>;  // The feet take the cut too.
  }
  state.age = 0;
  state.duration = duration;
  for (LayerState& layer : player.layers) layer.is_new = 0;
}

}  // namespace rigor::detail
