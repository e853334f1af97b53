/// A player's state as bytes, and the checks that make it safe to take such bytes back.
#include <algorithm>
#include <cstring>

#include "player/state.hpp"

namespace rigor {
namespace detail {
namespace {

// A member that leaves padding would make equal players differ in their bytes.
static_assert(sizeof(PlayerState) == 128 && sizeof(BodyState) == 96 && sizeof(LayerState) == 280 &&
              sizeof(FootState) == 128);

template <class Part>
Part read_part(std::span<const std::byte> bytes, std::size_t first) {
  Part part;
  std::memcpy(static_cast<void*>(&part), bytes.data() + first, sizeof part);
  return part;
}

/// A NaN is within no range.
bool are_within(double most, std::initializer_list<double> numbers) {
  return std::ranges::all_of(numbers, [&](double number) { return std::abs(number) <= most; });
}

/// Whether every word is, as a float. A flag reads as one that is nearly zero.
bool are_within(float most, std::span<const std::byte> bytes) {
  bool is_each = true;
  for (std::size_t i = 0; i < bytes.size(); i += sizeof(float))
    is_each &= std::abs(read_part<float>(bytes, i)) <= most;
  return is_each;
}

bool is_time(float seconds, float most = 2 * most_argument) {
  return seconds >= 0 && seconds <= most;
}

/// No clock or place gets here by adding steps of the greatest size.
constexpr double most_sum = 1e100;
/// No length in a pose does, nor any such length over the shortest frame.
constexpr float most_length = 1e15F;

bool is_sound(const Eased& eased, double most) {
  return are_within(4 * most, {eased.value, eased.target}) && is_time(eased.rate, 1e5F) &&
         are_within(1e6 * most, {eased.velocity});
}

bool is_sound(const Quatd& rotation) { return std::abs(dot(rotation, rotation) - 1) < 0.01; }

bool is_sound(const Place& place) {
  const auto [x, y, z] = place.translation;
  return are_within(most_sum, {x, y, z}) && is_sound(place.rotation);
}

bool is_sound(const MotionSetData& set, const PlayerState& state) {
  return is_sound(state.place) && is_sound(cast<double>(state.root_turn)) &&
         is_finite(state.root_travel) && is_time(state.age) && is_time(state.duration) &&
         is_time(state.since_pose, huge<float>) && are_within(8, {state.own_turn}) &&
         state.layers_in_use > 0 && state.layers_in_use <= set.masks.size();
}

bool is_sound(const BodyState& body) {
  const auto& [linear, angular] = body.root_offset;
  return are_within(1e6 * most_length, {length(linear), length(angular)}) &&
         is_sound(body.posed_place) && is_sound(body.crouch, most_length);
}

bool is_sound(const MotionSetData& set, const Mix& mix) {
  const auto is_sound_voice = [&](const Voice& voice) {
    return voice.clip < set.clips.size() && voice.weight >= 0 && voice.weight <= 2 &&
           are_within(1e24, {voice.time, voice.rate});
  };
  return mix.count <= mix.voices.size() && mix.weight >= 0 && mix.weight <= 1 &&
         std::ranges::all_of(mix.playing(), is_sound_voice);
}

bool is_sound(const MotionSetData& set, const LayerState& layer) {
  const auto is_sound_run = [&](const EventRun& run) {
    return run.clip < set.clips.size() && are_within(most_sum, {run.from, run.to});
  };
  const auto is_clip = [&](std::uint32_t clip) {
    return clip == nothing || clip < set.clips.size();
  };
  return (layer.motion == nothing || layer.motion < set.spaces.size() + set.clips.size()) &&
         is_clip(layer.leader) && is_clip(layer.in_step.heaviest) &&
         are_within(1e12, {layer.in_step.rate, layer.in_step.weight}) &&
         layer.run_count <= layer.runs.size() &&
         layer.ending <= static_cast<std::uint32_t>(Ending::hold) &&
         are_within(most_sum, {layer.time, layer.phase}) && is_time(layer.transition) &&
         are_within(most_argument, {layer.blend_pace}) && is_sound(layer.speed, most_argument) &&
         is_sound(layer.blend_x, most_blend) && is_sound(layer.blend_y, most_blend) &&
         is_sound(set, layer.mix) && is_sound(set, layer.outgoing) &&
         std::ranges::all_of(layer.passed(), is_sound_run);
}

}  // namespace

std::uint64_t signature_of(const MotionSetData& set) {
  constexpr std::uint64_t layout_version = 2;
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

  const StateLayout layout(set);
  bool is_whole = is_sound(set, read_part<PlayerState>(state, 0)) &&
                  is_sound(read_part<BodyState>(state, layout.body)) &&
                  are_within(most_length, state.first(layout.channels).subspan(layout.feet)) &&
                  are_within(huge<float>, state.first(layout.offsets).subspan(layout.channels)) &&
                  are_within(most_length, state.subspan(layout.offsets));
  for (std::size_t i = 0; i < set.masks.size(); ++i) {
    is_whole = is_whole && is_sound(set, read_part<LayerState>(
                                             state, StateLayout::layers + i * sizeof(LayerState)));
  }
  if (!is_whole) return error_at("player's state", "is damaged");
  std::memmove(blocks_.data(), state.data(), state.size());
  return std::nullopt;
}

}  // namespace rigor
