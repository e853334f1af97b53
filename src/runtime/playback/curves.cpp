/// Root motion and channels: what plays beside the pose, and blends as the pose does.
#include "playback/curves.hpp"

#include <numeric>

#include "clips/characters.hpp"
#include "playback/loops.hpp"
#include "rig/rig_data.hpp"

namespace rigor {
namespace {

using detail::ClipData;
using detail::Curve;
using detail::find_keys;
using detail::RootPath;

double weight_at(const Layer& layer, std::uint32_t joint) {
  detail::require_valid_weight(layer);
  if (layer.mask.empty()) return layer.weight;
  RIGOR_REQUIRE(joint < layer.mask.size());
  return double{layer.weight} * layer.mask[joint];
}

// A weighted sum, as layers.cpp makes of each part of a pose.

double add_share(double sum, double value, double weight) { return sum + value * weight; }
double finish_sum(double sum, double total) { return sum / total; }

VQd add_share(const VQd& sum, const VQd& value, double weight) {
  // Each step turns from where the character faces now, whatever the other steps do.
  return {sum.rotation + same_hemisphere(value.rotation, Quatd{}) * weight,
          sum.translation + value.translation * weight};
}
VQd finish_sum(const VQd& sum, double total) {
  return {dot(sum.rotation, sum.rotation) > 0 ? normalize(sum.rotation) : Quatd{},
          sum.translation / total};
}

/// Blends `value_of(layer)` over the character's layers by their weights at `joint`. `zero` is an
/// empty sum, and `add(blended, layer, weight)` applies an additive layer.
template <class Value, class ValueOf, class Add>
Value blend_layers(const Character& character, std::uint32_t joint, const Value& zero,
                   ValueOf value_of, Add add) {
  Value sum = zero;
  double total = 0;
  for (const Layer& layer : character.layers) {
    const double weight = weight_at(layer, joint);
    if (!detail::is_ordinary(layer) || weight == 0) continue;
    sum = add_share(sum, value_of(layer), weight);
    total += weight;
  }
  const Layer own{.clip = character.clip, .time = character.time, .elapsed = character.elapsed};
  Value blended = total >= 1  ? finish_sum(sum, total)
                  : total > 0 ? finish_sum(add_share(sum, value_of(own), 1 - total), 1)
                              : value_of(own);

  for (const Layer& layer : character.layers) {
    const double weight = weight_at(layer, joint);
    if (detail::is_ordinary(layer) || weight == 0) continue;
    if (layer.difference_from != nullptr) {
      blended = add(blended, layer, weight);
    } else if (weight >= 1) {
      blended = value_of(layer);
    } else {
      blended =
          finish_sum(add_share(add_share(zero, value_of(layer), weight), blended, 1 - weight), 1);
    }
  }
  return blended;
}

/// `Keys::at`, by a search with no branch. Each character of a crowd is at a time of its own, so
/// the CPU would guess half of the branches wrong.
template <class Value>
Value search_keys(const Keys<Value>& keys, double time) {
  const float* const times = keys.times().data();
  std::size_t key = 0;
  for (std::size_t left = keys.size(); left > 1; left -= left / 2)
    key += static_cast<std::size_t>(times[key + left / 2] <= time) * (left / 2);
  return keys.at(time, key);
}

/// `step`, taken `count` times over, or back.
VQd repeated(VQd step, std::int64_t count) {
  if (count < 0) step = inverse(step);
  VQd whole;
  for (count = std::abs(count); count > 0; count /= 2, step = normalize(mul(step, step))) {
    if (count % 2 != 0) whole = mul(step, whole);
  }
  return whole;
}

/// The joint that the root motion was taken from, in the first of the clips that has any.
std::optional<std::uint32_t> root_joint_of(const Character& character) {
  for (std::size_t i = 0; i <= character.layers.size(); ++i) {
    const Clip* const clip = i == 0 ? character.clip : character.layers[i - 1].clip;
    if (clip == nullptr) continue;
    const ClipData& data = detail::Access::data(*clip);
    const std::span<const Curve> curves = data[data.extras().curves];
    if (!curves.empty() && curves.back().target >= Curve::root_translation)
      return data.extras().root_joint;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Keys<double>> detail::channel_keys(const Clip* clip, const Channel& channel,
                                                 std::uint32_t index) {
  const auto* const own = clip ? detail::Access::data(*clip).links.channels.get() : nullptr;
  const std::optional<std::uint32_t> target = own ? own->find(channel, index) : index;
  return target ? find_keys<double>(clip, *target) : std::nullopt;
}

RootPath::RootPath(const Clip* clip)
    : translation_(find_keys<Vec3d>(clip, Curve::root_translation)),
      rotation_(find_keys<Quatd>(clip, Curve::root_rotation)),
      start_(clip != nullptr ? clip->start() : 0),
      end_(clip != nullptr ? clip->end() : 0) {}

VQd RootPath::place_at(double time) const {
  return {rotation_ ? search_keys(*rotation_, time) : Quatd{},
          translation_ ? search_keys(*translation_, time) : Vec3d{}};
}

bool RootPath::is_steady() const {
  if (!moves() || end_ == start_) return true;
  const VQd first = place_at(start_);
  const Vec3d travel = place_at(end_).translation - first.translation;
  const auto is_on_line = [&](double time) {
    const VQd place = place_at(time);
    const Vec3d even = first.translation + travel * ((time - start_) / (end_ - start_));
    constexpr double rounding = 4e-6;  // Of the floats of the keys, and of their times.
    return angle_between(place.rotation, first.rotation) <= rounding &&
           length(place.translation - even) <= rounding * length(travel);
  };
  // However keys are joined, their ends and two points between them settle the curve.
  const auto keeps_to_line = [&](const auto& keys) {
    for (std::size_t i = 1; keys && i < keys->size(); ++i) {
      for (const double share : {0.0, 0.3, 0.7, 1.0}) {
        if (!is_on_line(std::lerp(double{keys->times()[i - 1]}, double{keys->times()[i]}, share)))
          return false;
      }
    }
    return true;
  };
  return is_on_line(std::midpoint(start_, end_)) && keeps_to_line(translation_) &&
         keeps_to_line(rotation_);
}

VQd RootPath::between(double from, double to) const {
  if (!moves() || from == to) return {};
  const detail::LoopTime first = detail::split_into_loops(from, start_, end_ - start_);
  const detail::LoopTime last = detail::split_into_loops(to, start_, end_ - start_);
  if (!rotation_ && last.loop == first.loop)
    return {.translation =
                search_keys(*translation_, last.time) - search_keys(*translation_, first.time)};
  VQd place = place_at(last.time);
  if (last.loop != first.loop) {
    // Each loop starts where the one before it ended.
    const VQd one_loop = mul(inverse(place_at(start_)), place_at(end_));
    place = mul(place, repeated(one_loop, last.loop - first.loop));
  }
  return mul(place, inverse(place_at(first.time)));
}

VQf root_motion(const Clip& clip, double from, double to) {
  return cast<float>(RootPath(&clip).between(from, to));
}

VQf root_start(const Clip& clip) { return cast<float>(RootPath(&clip).place_at(clip.start())); }

VQf root_motion(const Character& character) {
  const std::optional<std::uint32_t> joint = root_joint_of(character);
  if (!joint) return {};
  const auto travel_of = [](const Layer& layer) {
    return RootPath(layer.clip).between(double{layer.time} - layer.elapsed, layer.time);
  };
  const auto add_nothing = [](const VQd& blended, const Layer& /*layer*/, double /*weight*/) {
    return blended;
  };
  return cast<float>(
      blend_layers(character, *joint, VQd{.rotation = {0, 0, 0, 0}}, travel_of, add_nothing));
}

void sample(std::span<const Channel> channels, const Character& character,
            std::span<float> values) {
  RIGOR_REQUIRE(values.size() == channels.size());
  for (const Layer& layer : character.layers)
    RIGOR_REQUIRE(layer.channels_from.empty() || layer.channels_from.size() == channels.size());
  for (std::uint32_t i = 0; i < channels.size(); ++i) {
    const double rest = channels[i].rest;
    const auto value_of = [&](const Layer& layer) {
      const auto keys = detail::channel_keys(layer.clip, channels[i], i);
      return keys ? keys->at(layer.time) : rest;
    };
    const auto reference_of = [&](const Layer& layer) -> double {
      if (!layer.channels_from.empty()) return layer.channels_from[i];
      const detail::PoseSource& source = detail::Access::source(*layer.difference_from);
      const bool is_own =
          layer.clip != nullptr && source.clip == detail::Access::identity(*layer.clip);
      return is_own ? value_of({.clip = layer.clip, .time = source.time}) : rest;
    };
    const auto add = [&](double blended, const Layer& layer, double weight) {
      return blended + (value_of(layer) - reference_of(layer)) * std::min(weight, 2.0);
    };
    values[i] = static_cast<float>(blend_layers(character, channels[i].joint, 0.0, value_of, add));
  }
}

}  // namespace rigor
