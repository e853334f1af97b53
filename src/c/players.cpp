/// Sets of motions, and their players.
#include "runtime_handles.hpp"

using namespace rigor;
using namespace rigor::c;

namespace {

BlendSpace to_blend_space(const rigor_blend_space& given, std::pmr::memory_resource* memory) {
  BlendSpace space{
      text_at(given.name, "a blend space's name"), std::pmr::vector<std::string_view>(memory),
      static_cast<BlendBy>(index_below(given.by, 2, "by")), std::pmr::vector<BlendPoint>(memory)};
  for (const char* const clip : array_at(given.clips, given.clip_count, "clips"))
    space.clips.push_back(text_at(clip, "a clip's name"));
  for (size_t i = 0; given.points != nullptr && i < given.clip_count; ++i)
    space.points.push_back({given.points[2 * i], given.points[2 * i + 1]});
  return space;
}

MotionSetOptions to_options(const rigor_motions_options& given, std::pmr::memory_resource* memory) {
  MotionSetOptions options{std::pmr::vector<BlendSpace>(memory),
                           std::pmr::vector<std::span<const float>>(memory),
                           std::pmr::vector<Leg>(memory)};
  for (const auto& space : array_at(given.blend_spaces, given.blend_space_count, "blend_spaces"))
    options.blend_spaces.push_back(to_blend_space(space, memory));
  for (const rigor_mask& mask : array_at(given.layers, given.layer_count, "layers"))
    options.layers.push_back(array_at(mask.weights, mask.size, "a mask"));
  for (const rigor_leg& leg : array_at(given.legs, given.leg_count, "legs"))
    options.legs.push_back(std::bit_cast<Leg>(leg));
  return options;
}

template <class Own>
auto& player_of(Own* player) {
  return *checked(player, "player").player;
}

uint32_t layer_in(const Player& player, uint32_t layer) {
  return index_below(layer, player.motions().layer_count(), "layer");
}

VQd to_place(const rigor_place* place) {
  const rigor_place& given = pointee(place, "place");
  return {to_rotation(given.rotation, "the rotation"),
          to_vec3(given.translation, "the translation")};
}

Ground to_ground(const rigor_ground* ground) {
  if (ground == nullptr) return {};
  if (ground->find == nullptr) refuse("the ground has no function");
  return [ground](const Vec3d& point) -> std::optional<GroundHit> {
    const std::array at{point.x, point.y, point.z};
    std::array normal{0.0F, 1.0F, 0.0F};
    double height = 0;
    if (ground->find(ground->user, at.data(), &height, normal.data()) == 0) return std::nullopt;
    return GroundHit{height, std::bit_cast<Vec3f>(normal)};
  };
}

/// Checks them all before any is changed.
std::span<rigor_player* const> checked_players(rigor_player* const* players, size_t count,
                                               const rigor_workspace* workspace) {
  checked(workspace, "workspace");
  const std::span<rigor_player* const> all = array_at(players, count, "players");
  for (rigor_player* const player : all) checked_with(player, "a player", workspace);
  return all;
}

}  // namespace

rigor_status rigor_motions_create(const rigor_rig* rig, const rigor_motions_options* options,
                                  rigor_motions** motions) {
  return guarded(__func__, [&] {
    cleared(motions, "motions");
    const Rig& source = rig_of(rig);
    create_from(*rig, source, motions, [&](rigor_motions& own) {
      own.motions = value_of(MotionSet::build(
          source, to_options(options != nullptr ? *options : rigor_motions_options{}, &own.memory),
          &own.memory));
    });
  });
}

void rigor_motions_destroy(rigor_motions* motions) { destroy(motions); }

rigor_status rigor_motions_find(const rigor_motions* motions, const char* name, uint32_t* motion) {
  return guarded(__func__, [&] {
    pointee(motion, "motion") = RIGOR_NONE;
    *motion =
        found(checked(motions, "motions").motions->find(text_at(name, "name")), "motion", name);
  });
}

rigor_status rigor_motions_legs(const rigor_motions* motions, rigor_leg* legs, size_t capacity,
                                size_t* count) {
  return guarded(__func__, [&] {
    const std::span<const Leg> own = checked(motions, "motions").motions->legs();
    const auto leg_at = [&](size_t i) { return std::bit_cast<rigor_leg>(own[i]); };
    write_list(own.size(), leg_at, legs, capacity, count, "legs");
  });
}

rigor_status rigor_player_create(const rigor_motions* motions, rigor_player** player) {
  return guarded(__func__, [&] {
    cleared(player, "player");
    const rigor_motions& source = checked(motions, "motions");
    create_from(source, *source.rig, player,
                [&](rigor_player& own) { own.player.emplace(*source.motions, &own.memory); });
  });
}

void rigor_player_destroy(rigor_player* player) { destroy(player); }

rigor_play_options rigor_play_defaults() {
  constexpr PlayOptions defaults;
  return {defaults.layer, RIGOR_LOOP, defaults.speed, defaults.transition, defaults.weight, -1};
}

rigor_status rigor_player_play(rigor_player* player, uint32_t motion,
                               const rigor_play_options* options) {
  return guarded(__func__, [&] {
    Player& own = player_of(player);
    const rigor_play_options given = options != nullptr ? *options : rigor_play_defaults();
    own.play(
        index_below(motion, own.motions().size(), "motion"),
        {layer_in(own, given.layer), static_cast<Ending>(index_below(given.ending, 3, "ending")),
         moderate(given.speed, "speed"), not_negative(given.transition, "transition"),
         share(given.weight, "weight"),
         given.start < 0 ? std::nullopt : std::optional(share(given.start, "start"))});
  });
}

rigor_status rigor_player_stop(rigor_player* player, uint32_t layer, float transition) {
  return guarded(__func__, [&] {
    Player& own = player_of(player);
    own.stop(layer_in(own, layer), not_negative(transition, "transition"));
  });
}

rigor_status rigor_player_set_blend(rigor_player* player, float x, float y, uint32_t layer,
                                    float seconds) {
  return guarded(__func__, [&] {
    Player& own = player_of(player);
    own.set_blend({moderate(x, "x"), moderate(y, "y")}, layer_in(own, layer),
                  not_negative(seconds, "seconds"));
  });
}

rigor_status rigor_player_set_speed(rigor_player* player, float speed, uint32_t layer,
                                    float seconds) {
  return guarded(__func__, [&] {
    Player& own = player_of(player);
    own.set_speed(moderate(speed, "speed"), layer_in(own, layer), not_negative(seconds, "seconds"));
  });
}

rigor_status rigor_player_set_foot_lock(rigor_player* player, int32_t is_on) {
  return guarded(__func__, [&] { player_of(player).set_foot_lock(is_on != 0); });
}

rigor_status rigor_player_set_place(rigor_player* player, const rigor_place* place) {
  return guarded(__func__, [&] { player_of(player).set_place(to_place(place)); });
}

rigor_status rigor_player_carry_to(rigor_player* player, const rigor_place* place) {
  return guarded(__func__, [&] { player_of(player).carry_to(to_place(place)); });
}

rigor_status rigor_player_turn(rigor_player* player, float angle) {
  return guarded(__func__, [&] { player_of(player).turn(moderate(angle, "angle")); });
}

rigor_status rigor_player_layer(const rigor_player* player, uint32_t layer,
                                rigor_layer_status* status) {
  return guarded(__func__, [&] {
    const Player& own = player_of(player);
    layer_in(own, layer);
    pointee(status, "status") = {own.motion(layer).value_or(RIGOR_NONE), own.progress(layer),
                                 own.has_ended(layer)};
  });
}

rigor_status rigor_player_place(const rigor_player* player, rigor_place* place) {
  return guarded(__func__, [&] { pointee(place, "place") = to_c(player_of(player).place()); });
}

rigor_status rigor_player_root_motion(const rigor_player* player, rigor_place* motion) {
  return guarded(__func__, [&] {
    pointee(motion, "motion") = to_c(cast<double>(player_of(player).root_motion()));
  });
}

rigor_status rigor_player_is_planted(const rigor_player* player, uint32_t leg,
                                     int32_t* is_planted) {
  return guarded(__func__, [&] {
    const Player& own = player_of(player);
    pointee(is_planted, "is_planted") =
        own.is_planted(index_below(leg, own.motions().legs().size(), "leg"));
  });
}

rigor_status rigor_player_channels(const rigor_player* player, float* values, size_t capacity) {
  return guarded(__func__, [&] {
    const Player& own = player_of(player);
    sample(own, buffer_at(values, capacity, own.motions().channel_count(), "values"));
  });
}

rigor_status rigor_player_events(const rigor_player* player, rigor_event* events, size_t capacity,
                                 size_t* count) {
  return guarded(__func__, [&] {
    const PlayedEvents played = player_of(player).events();
    const auto event_at = [&](size_t i) {
      const PlayedEvent event = played[i];
      return rigor_event{to_text(event.name), event.time, event.layer};
    };
    write_list(played.size(), event_at, events, capacity, count, "events");
  });
}

rigor_status rigor_player_save(const rigor_player* player, void* state, size_t capacity,
                               size_t* size) {
  return guarded(__func__, [&] {
    const std::span<const std::byte> bytes = player_of(player).state();
    pointee(size, "size") = bytes.size();
    std::ranges::copy(
        bytes, buffer_at(static_cast<std::byte*>(state), capacity, bytes.size(), "state").begin());
  });
}

rigor_status rigor_player_restore(rigor_player* player, const void* state, size_t size) {
  return guarded(__func__, [&] {
    const auto bytes = array_at(static_cast<const std::byte*>(state), size, "state");
    if (const std::optional<Error> error = player_of(player).restore(bytes)) refuse(*error);
  });
}

rigor_status rigor_players_advance(rigor_player* const* players, size_t count, float seconds,
                                   rigor_workspace* workspace) {
  return guarded(__func__, [&] {
    not_negative(seconds, "seconds");
    for (rigor_player* const player : checked_players(players, count, workspace))
      advance(*player->player, seconds, *workspace->workspace);
  });
}

rigor_status rigor_player_sample(rigor_player* player, rigor_workspace* workspace,
                                 const rigor_ground* ground, rigor_pose* pose) {
  return guarded(__func__, [&] {
    Player& own = *checked_with(player, "player", workspace).player;
    sample(own, checked_with(pose, "pose", workspace).pose, *workspace->workspace,
           to_ground(ground));
  });
}

rigor_status rigor_players_animate(rigor_player* const* players, size_t count,
                                   rigor_workspace* workspace, const rigor_ground* ground,
                                   uint32_t skin, rigor_palette_format format, float* palettes,
                                   size_t capacity) {
  return guarded(__func__, [&] {
    checked_players(players, count, workspace);
    const Ground under = to_ground(ground);
    std::array<Player*, batch_size> batch{};
    PaletteRequest{*workspace, skin, format, palettes, capacity}.write(
        count, [&](const Skin& chosen, size_t first, size_t size, auto entries) {
          for (size_t i = 0; i < size; ++i) batch[i] = &*players[first + i]->player;
          static_cast<void>(animate(chosen, std::span<Player* const>(batch.data(), size), entries,
                                    *workspace->workspace, under));
        });
  });
}
