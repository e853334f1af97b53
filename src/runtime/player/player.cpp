/// What a game tells a player, and asks of it.
#include <algorithm>
#include <memory>

#include "ik/turns.hpp"
#include "player/clocks.hpp"
#include "player/mixing.hpp"
#include "player/transition.hpp"

namespace rigor {
namespace {

using detail::LayerState;
using detail::limited;
using detail::nothing;
using detail::PartsOf;

template <class PlayerType>
auto& layer_of(PlayerType& player, std::uint32_t layer) {
  const auto layers = PartsOf(player).layers;
  RIGOR_REQUIRE(layer < layers.size() && "the layer is one of the set's");
  return layers[layer];
}

bool is_duration(float seconds) { return detail::is_finite(seconds) && seconds >= 0; }

VQd checked_place(const VQd& place) {
  RIGOR_REQUIRE(is_finite(place));
  const auto nearer = [](double x) {
    return std::clamp(x, -detail::most_distance, detail::most_distance);
  };
  const auto [x, y, z] = place.translation;
  return {normalize(place.rotation), {nearer(x), nearer(y), nearer(z)}};
}

/// Calls `visit(layer, clip, events)` for each clip that passed events, until it returns true.
template <class Visit>
void find_event_run(const Player& player, Visit visit) {
  const PartsOf parts(player);
  for (std::uint32_t layer = 0; layer < parts.state.layers_in_use; ++layer) {
    for (const detail::EventRun& run : parts.layers[layer].passed()) {
      const Clip& clip = parts.set.clips[run.clip].clip;
      if (visit(layer, clip, events_between(clip, run.from, run.to))) return;
    }
  }
}

}  // namespace

Player::Player(MotionSet motions, std::pmr::memory_resource* memory)
    : motions_(std::move(motions)),
      blocks_(detail::StateLayout(detail::Access::data(motions_)).size / sizeof(Line), memory) {
  const PartsOf parts(*this);
  std::construct_at(&parts.state)->signature = detail::signature_of(parts.set);
  std::ranges::uninitialized_value_construct(parts.layers);
  std::construct_at(&parts.body());
  std::ranges::uninitialized_value_construct(parts.feet());
}

void Player::play(std::uint32_t motion, const PlayOptions& options) {
  RIGOR_REQUIRE(motion < motions_.size() && options.ending <= Ending::hold);
  RIGOR_REQUIRE(detail::is_finite(options.speed) && is_duration(options.transition));
  RIGOR_REQUIRE(detail::is_share(options.weight) && detail::is_share(options.start.value_or(0)));
  const PartsOf parts(*this);
  LayerState& layer = layer_of(*this, options.layer);
  if (layer.motion == motion && options.ending == Ending::loop && !options.start &&
      static_cast<Ending>(layer.ending) == Ending::loop &&
      (options.layer == 0 || layer.mix.weight == options.weight)) {
    set_speed(options.speed, options.layer, options.transition);
    return;
  }
  // On a layer that was empty, a gait falls into step with the whole body's.
  const LayerState& shown = layer.motion != nothing ? layer : parts.layers[0];
  const std::optional<double> stride = detail::stride_phase(parts.set, shown);
  const bool is_standing = !stride && shown.motion != nothing;
  parts.state.layers_in_use = std::max(parts.state.layers_in_use, options.layer + 1);
  detail::note_change(layer, options.transition);
  detail::start_motion(parts.set, motion, options, stride, is_standing, layer);
}

bool Player::play(std::string_view name, const PlayOptions& options) {
  const std::optional<std::uint32_t> found = motions_.find(name);
  if (found) play(*found, options);
  return found.has_value();
}

void Player::stop(std::uint32_t layer, float transition) {
  RIGOR_REQUIRE(is_duration(transition));
  detail::stop_layer(layer_of(*this, layer), transition);
}

void Player::set_blend(BlendPoint point, std::uint32_t layer, float seconds) {
  RIGOR_REQUIRE(detail::is_finite(point.x) && detail::is_finite(point.y) && is_duration(seconds));
  LayerState& state = layer_of(*this, layer);
  // A motion that is about to start has its transition to smooth the way.
  state.blend_x.aim_at(limited(point.x, detail::most_blend), state.is_new != 0 ? 0 : seconds);
  state.blend_y.aim_at(limited(point.y, detail::most_blend), state.is_new != 0 ? 0 : seconds);
}

void Player::set_speed(float speed, std::uint32_t layer, float seconds) {
  RIGOR_REQUIRE(detail::is_finite(speed) && is_duration(seconds));
  LayerState& state = layer_of(*this, layer);
  state.speed.aim_at(limited(speed), state.is_new != 0 ? 0 : seconds);
}

std::optional<std::uint32_t> Player::motion(std::uint32_t layer) const {
  const std::uint32_t motion = layer_of(*this, layer).motion;
  return motion != nothing ? std::optional(motion) : std::nullopt;
}

float Player::progress(std::uint32_t layer) const {
  const detail::MotionSetData& set = detail::Access::data(motions_);
  const LayerState& state = layer_of(*this, layer);
  if (state.motion == nothing) return state.has_ended != 0 ? 1 : 0;
  double share = state.phase;
  if (set.space_of(state.motion) == nullptr) {
    const double duration = set.clips[set.clip_of(state.motion)].duration;
    share = duration > 0 ? state.time / duration : 1;
  }
  if (static_cast<Ending>(state.ending) == Ending::loop) share -= std::floor(share);
  return static_cast<float>(share);
}

bool Player::has_ended(std::uint32_t layer) const { return layer_of(*this, layer).has_ended != 0; }

VQf Player::root_motion() const {
  const detail::PlayerState& state = PartsOf(*this).state;
  return {state.root_turn, state.root_travel};
}

VQd Player::place() const { return PartsOf(*this).state.place.get(); }

void Player::set_place(const VQd& place) { PartsOf(*this).state.place = checked_place(place); }

void Player::turn(float angle) {
  const VQd before = place();
  set_place({mul(before.rotation, from_axis_angle(Vec3d{0, 1, 0}, angle)), before.translation});
}

void Player::carry_to(const VQd& place) {
  const PartsOf parts(*this);
  detail::Place& posed = parts.body().posed_place;
  const VQd since_pose = mul(posed.get(), inverse(this->place()));
  set_place(place);
  posed = normalize(mul(since_pose, this->place()));
}

void Player::set_foot_lock(bool is_on) { PartsOf(*this).state.locks_feet = is_on ? 1 : 0; }

bool Player::is_planted(std::size_t leg) const {
  const auto feet = PartsOf(*this).feet();
  RIGOR_REQUIRE(leg < feet.size());
  return feet[leg].is_planted != 0;
}

std::size_t PlayedEvents::size() const {
  std::size_t count = 0;
  find_event_run(*player_, [&](std::uint32_t /*layer*/, const Clip& /*clip*/, const auto& events) {
    count += events.size();
    return false;
  });
  return count;
}

PlayedEvent PlayedEvents::operator[](std::size_t index) const {
  PlayedEvent found;
  find_event_run(*player_, [&](std::uint32_t layer, const Clip& clip, const PassedEvents& events) {
    if (index >= events.size()) {
      index -= events.size();
      return false;
    }
    found = {events[index].name, events[index].time, &clip, layer};
    return true;
  });
  RIGOR_REQUIRE(found.clip != nullptr && "the index is less than the number of events");
  return found;
}

void sample(const Player& player, std::span<float> channels) {
  const PartsOf parts(player);
  RIGOR_REQUIRE(channels.size() == parts.set.channels.size());
  const float left = detail::Decay(parts.state.age, parts.state.duration).of_offset;
  // A change shows from the next `advance` on, with the transition that smooths it.
  const auto mix_of = [&](std::size_t layer) -> const detail::Mix& {
    return parts.layers[layer].is_new != 0 ? parts.layers[layer].outgoing : parts.layers[layer].mix;
  };
  for (std::uint32_t i = 0; i < channels.size(); ++i)
    channels[i] = detail::channel_value(parts.set, mix_of, i) + parts.channel_offsets()[i] * left;
  // A locked foot takes steps that its clips know nothing of.
  for (std::size_t leg = 0; leg < parts.set.legs.size() && parts.state.moves_feet != 0; ++leg)
    channels[parts.set.feet[parts.set.legs[leg].foot].channel] = player.is_planted(leg) ? 1 : 0;
}

}  // namespace rigor
