/// Puts a player's layers together: their poses, and anything else that blends as those do.
#pragma once

#include "clips/characters.hpp"
#include "player/state.hpp"

namespace rigor::detail {

/// How much of a joint a layer replaces.
[[nodiscard]] inline float share_of_joint(const MotionSetData& set, std::size_t layer,
                                          const Mix& mix, std::uint32_t joint) {
  if (mix.count == 0) return 0;
  return set.masks[layer].empty() ? mix.weight : mix.weight * set.masks[layer][joint];
}

/// Whether nothing of the layers under it shows.
[[nodiscard]] inline bool covers_all(const MotionSetData& set, std::size_t layer, const Mix& mix) {
  return mix.count > 0 && mix.weight == 1 && set.masks[layer].empty();
}

/// The lowest layer that shows. `mix_of` gives the mix of a layer by its number.
template <class MixOf>
[[nodiscard]] std::size_t lowest_shown(const MotionSetData& set, const MixOf& mix_of) {
  std::size_t layer = set.masks.size() - 1;
  while (layer > 0 && !covers_all(set, layer, mix_of(layer))) --layer;
  return layer;
}

/// The `mix_of` of what some layers show now.
[[nodiscard]] inline auto shown_by(std::span<const LayerState> layers) {
  return [layers](std::size_t layer) -> const Mix& { return layers[layer].mix; };
}

/// Blends `value_of(mix)` over the layers, under their masks at `joint`.
template <class Value, class MixOf, class ValueOf>
[[nodiscard]] Value blend_at_joint(const MotionSetData& set, const MixOf& mix_of,
                                   std::uint32_t joint, Value value, const ValueOf& value_of) {
  for (std::size_t layer = 0; layer < set.masks.size(); ++layer) {
    const Mix& mix = mix_of(layer);
    const float share = share_of_joint(set, layer, mix, joint);
    if (share > 0) value = value * (1 - share) + value_of(mix) * share;
  }
  return value;
}

template <class MixOf>
[[nodiscard]] float channel_value(const MotionSetData& set, const MixOf& mix_of,
                                  std::uint32_t index) {
  const Channel& channel = set.channels[index];
  return blend_at_joint(set, mix_of, channel.joint, channel.rest, [&](const Mix& mix) {
    float sum = 0;
    for (const Voice& voice : mix.playing()) {
      const auto& keys = set.clips[voice.clip].channels[index];
      sum += voice.weight * (keys ? static_cast<float>(keys->at(voice.time)) : channel.rest);
    }
    return sum;
  });
}

/// A mix as the stateless calls take it. `others` is room for all its clips but the first.
[[nodiscard]] Character character_of(const MotionSetData& set, const Mix& mix,
                                     std::span<Layer, 2> others);

/// Samples a layer over `pose`.
void sample_layer(const MotionSetData& set, std::size_t layer, const Mix& mix, Pose& pose,
                  WorkspaceData& scratch);

/// For a caller that flushes subnormals.
template <class MixOf>
void sample_layers(const MotionSetData& set, const MixOf& mix_of, Pose& pose,
                   Workspace& workspace) {
  RIGOR_REQUIRE(pose.size() == set.skeleton.size());
  WorkspaceData& scratch = scratch_for(set.skeleton, workspace);
  std::size_t layer = lowest_shown(set, mix_of);
  std::array<Layer, 3> others;
  Character character = character_of(set, mix_of(layer), std::span<Layer, 2>(others.data(), 2));
  // Clips are sampled fastest together, so the next layers go with them if each is one.
  for (++layer; layer < set.masks.size() && character.layers.size() < others.size(); ++layer) {
    const Mix& mix = mix_of(layer);
    if (mix.count > 1) break;
    if (mix.count == 0 || mix.weight == 0) continue;
    Layer& over = others[character.layers.size()];
    over = {&set.clips[mix.voices[0].clip].clip, mix.voices[0].time, mix.weight, set.masks[layer]};
    over.overrides = true;
    character.layers = std::span(others).first(character.layers.size() + 1);
  }
  sample_in_turn(Access::data(set.skeleton), {&character, 1}, 0, {&pose, 1}, scratch);
  for (; layer < set.masks.size(); ++layer) sample_layer(set, layer, mix_of(layer), pose, scratch);
}

}  // namespace rigor::detail
