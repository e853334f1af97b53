/// The stateless calls: clips at times that the caller keeps.
#include "runtime_handles.hpp"

using namespace rigor;
using namespace rigor::c;

namespace {

const Clip* clip_or_none(const Rig& rig, uint32_t index) {
  return index == RIGOR_NONE ? nullptr : &element(rig.clips(), index, "a clip");
}

Layer to_layer(const rigor_layer& given, const rigor_workspace& workspace) {
  const auto pose_or_none = [&](const rigor_pose* pose) {
    return pose == nullptr ? nullptr : &checked_with(pose, "a layer's pose", &workspace).pose;
  };
  const std::size_t joints = given.mask != nullptr ? workspace.rig->skeleton().size() : 0;
  const Layer layer{.clip = clip_or_none(*workspace.rig, given.clip),
                    .time = moderate(given.time, "a layer's time"),
                    .weight = not_negative(given.weight, "a layer's weight"),
                    .mask = buffer_at(given.mask, given.mask_size, joints, "a layer's mask"),
                    .pose = pose_or_none(given.pose),
                    .difference_from = pose_or_none(given.difference_from),
                    .overrides = given.overrides != 0};
  if (layer.clip == nullptr && layer.pose == nullptr) refuse("a layer needs a clip or a pose");
  if (layer.difference_from != nullptr) require_between(layer.weight, 0, 2, "an additive weight");
  return layer;
}

/// Its layers go in the workspace's room for that character of a batch.
Character to_character(const rigor_character* character, rigor_workspace* workspace,
                       std::size_t slot = 0) {
  const Rig& rig = *checked(workspace, "workspace").rig;
  const rigor_character& given = pointee(character, "character");
  if (given.layer_count > most_layers)
    refuse("a character has at most " + std::to_string(most_layers) + " layers", RIGOR_LIMIT);
  Layer* const layers = &workspace->layers[slot * most_layers];
  std::ranges::transform(array_at(given.layers, given.layer_count, "layers"), layers,
                         [&](const rigor_layer& layer) { return to_layer(layer, *workspace); });
  return {clip_or_none(rig, given.clip), moderate(given.time, "time"), {layers, given.layer_count}};
}

}  // namespace

rigor_status rigor_sample(const rigor_character* character, rigor_workspace* workspace,
                          rigor_pose* pose) {
  return guarded(__func__, [&] {
    Pose& own = checked_with(pose, "pose", workspace).pose;
    const Character played = to_character(character, workspace);
    for (const Layer& layer : played.layers) {
      if (layer.pose == &own || layer.difference_from == &own)
        refuse("a layer may not use the pose that is written");
    }
    sample(workspace->rig->skeleton(), played, own, *workspace->workspace);
  });
}

rigor_status rigor_sample_channels(const rigor_character* character, rigor_workspace* workspace,
                                   float* values, size_t capacity) {
  return guarded(__func__, [&] {
    const Character played = to_character(character, workspace);
    const std::span<const Channel> channels = workspace->rig->channels();
    sample(channels, played, buffer_at(values, capacity, channels.size(), "values"));
  });
}

rigor_status rigor_animate(const rigor_character* characters, size_t count,
                           rigor_workspace* workspace, uint32_t skin, rigor_palette_format format,
                           float* palettes, size_t capacity) {
  return guarded(__func__, [&] {
    array_at(characters, count, "characters");
    std::array<Character, batch_size> batch;
    PaletteRequest{checked(workspace, "workspace"), skin, format, palettes, capacity}.write(
        count, [&](const Skin& chosen, size_t first, size_t size, auto entries) {
          for (size_t i = 0; i < size; ++i)
            batch[i] = to_character(characters + first + i, workspace, i);
          static_cast<void>(animate(workspace->rig->skeleton(), chosen,
                                    std::span(batch).first(size), entries, *workspace->workspace));
        });
  });
}

rigor_status rigor_clip_root_motion(const rigor_rig* rig, uint32_t clip, double from, double to,
                                    rigor_place* motion) {
  return guarded(__func__, [&] {
    pointee(motion, "motion") = to_c(cast<double>(root_motion(
        element(rig_of(rig).clips(), clip, "clip"), moderate(from, "from"), moderate(to, "to"))));
  });
}

rigor_status rigor_clip_root_start(const rigor_rig* rig, uint32_t clip, rigor_place* place) {
  return guarded(__func__, [&] {
    pointee(place, "place") =
        to_c(cast<double>(root_start(element(rig_of(rig).clips(), clip, "clip"))));
  });
}

rigor_status rigor_clip_events(const rigor_rig* rig, uint32_t clip, double from, double to,
                               rigor_event* events, size_t capacity, size_t* count) {
  return guarded(__func__, [&] {
    const PassedEvents passed = events_between(element(rig_of(rig).clips(), clip, "clip"),
                                               moderate(from, "from"), moderate(to, "to"));
    const auto event_at = [&](size_t i) {
      return rigor_event{to_text(passed[i].name), passed[i].time, 0};
    };
    write_list(passed.size(), event_at, events, capacity, count, "events");
  });
}
