/// Puts a player's layers together: their poses, and anything else that blends as those do.
#pragma once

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

/// Samples a layer: into `pose` if it is the lowest, and else over it.
void sample_layer(const MotionSetData& set, std::size_t layer, const Mix& mix, bool is_lowest,
                  Pose& pose, Workspace& workspace);

template <class MixOf>
void sample_layers(const MotionSetData& set, const MixOf& mix_of, Pose& pose,
                   Workspace& workspace) {
  const std::size_t lowest = lowest_shown(set, mix_of);
  for (std::size_t layer = lowest; layer < set.masks.size(); ++layer)
    sample_layer(set, layer, mix_of(layer), layer == lowest, pose, workspace);
}

}  // namespace rigor::detail
