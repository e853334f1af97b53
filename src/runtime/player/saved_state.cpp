/// A player's state as bytes, and the checks that make it safe to take such bytes back.
#include <algorithm>
#include <cstring>

#include "player/state.hpp"

namespace rigor {
namespace detail {
namespace {

// A member that leaves padding would make equal players differ in their bytes.
static_assert(sizeof(PlayerState) == 216 && sizeof(LayerState) == 256 && sizeof(FootState) == 112);

/// Whether they are all so far inside a float's range that playing on keeps them finite.
bool are_moderate(std::initializer_list<double> numbers) {
  return std::ranges::all_of(numbers, [](double number) { return std::abs(number) < 1e15; });
}

bool is_sound(const Eased& eased) {
  return are_moderate({eased.value, eased.velocity, eased.target, eased.rate}) && eased.rate >= 0;
}

bool is_sound(const Place& place) {
  const auto [x, y, z] = place.translation;
  return are_moderate({x, y, z}) && std::abs(dot(place.rotation, place.rotation) - 1) < 0.01;
}

bool is_sound(const MotionSetData& set, const Mix& mix) {
  const auto is_sound_voice = [&](const Voice& voice) {
    return voice.clip < set.clips.size() && voice.weight >= 0 && voice.weight <= 2 &&
           are_moderate({voice.time, voice.rate});
  };
  return mix.count <= mix.voices.size() && mix.weight >= 0 && mix.weight <= 1 &&
         std::ranges::all_of(mix.playing(), is_sound_voice);
}

bool is_sound(const MotionSetData& set, const LayerState& layer) {
  const auto is_sound_run = [&](const EventRun& run) {
    return run.clip == nothing || (run.clip < set.clips.size() && are_moderate({run.from, run.to}));
  };
  const Space* const space = set.space_of(layer.motion);
  return (layer.motion == nothing || layer.motion < set.spaces.size() + set.clips.size()) &&
         (layer.leader == nothing || space == nullptr || layer.leader < space->clips.size()) &&
         are_moderate({layer.time, layer.phase, layer.transition, layer.blend_pace}) &&
         is_sound(layer.speed) && is_sound(layer.blend_x) && is_sound(layer.blend_y) &&
         is_sound(set, layer.mix) && is_sound(set, layer.outgoing) &&
         std::ranges::all_of(layer.events, is_sound_run);
}

template <class Part>
Part read_part(std::span<const std::byte> bytes, std::size_t first) {
  Part part;
  std::memcpy(static_cast<void*>(&part), bytes.data() + first, sizeof part);
  return part;
}

}  // namespace

std::uint64_t signature_of(const MotionSetData& set) {
  constexpr std::uint64_t layout_version = 1;
  std::uint64_t signature = Access::data(set.skeleton).hierarchy;
  for (const std::uint64_t count :
       std::initializer_list<std::uint64_t>{layout_version, set.spaces.size(), set.masks.size(),
                                            set.legs.size(), set.channels.size()})
    signature = signature * 1000003 + count;
  return signature;
}

}  // namespace detail

std::span<const std::byte> Player::state() const { return std::as_bytes(std::span(blocks_)); }

std::optional<Error> Player::restore(std::span<const std::byte> state) {
  using namespace detail;
  const MotionSetData& set = Access::data(motions_);
  if (state.size() != this->state().size() ||
      read_part<PlayerState>(state, 0).signature != signature_of(set))
    return error_at("player's state", "is of other motions, or of another version of rigor");

  // What is not checked here, such as an offset, can spoil a pose but never stop the program.
  const auto whole = read_part<PlayerState>(state, 0);
  bool is_whole = is_sound(whole.place) && is_sound(whole.posed_place) && is_sound(whole.crouch) &&
                  are_moderate({whole.age, whole.duration, length(whole.root_offset.linear),
                                length(whole.root_offset.angular)});
  for (std::size_t i = 0; i < set.masks.size(); ++i) {
    is_whole = is_whole && is_sound(set, read_part<LayerState>(
                                             state, StateLayout::layers + i * sizeof(LayerState)));
  }
  if (!is_whole) return error_at("player's state", "is damaged");
  std::memmove(blocks_.data(), state.data(), state.size());
  return std::nullopt;
}

}  // namespace rigor
