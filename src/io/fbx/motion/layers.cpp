#include "fbx/motion/layers.hpp"

#include <algorithm>
#include <cmath>

namespace rigor::fbx {
namespace {

/// Keeps the sign, so that a mirror survives a fractional weight.
Vec3d scale_power(Vec3d scale, double exponent) {
  if (exponent == 0) return {1, 1, 1};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    scale[axis] = std::copysign(std::pow(std::abs(scale[axis]), exponent), scale[axis]);
  }
  return scale;
}

}  // namespace

AnimationLayer::AnimationLayer(const Object& layer, bool is_first)
    : weight(layer.properties.number("Weight", 100)),
      composes_rotations(layer.properties.integer("RotationAccumulationMode") == 0),
      multiplies_scales(layer.properties.integer("ScaleAccumulationMode") == 0) {
  const std::int64_t blend_mode = layer.properties.integer("BlendMode");
  if (!is_first && blend_mode == 0) mode = Mode::add;
  if (!is_first && blend_mode == 2) mode = Mode::blend;
}

std::pair<double, double> AnimationLayer::shares(double time) const {
  if (mode == Mode::replace) return {0, 1};
  const double share = std::clamp(weight.at(time) / 100, 0.0, 1.0);
  return {mode == Mode::add ? 1 : 1 - share, share};
}

void Driver::apply(double time, NodeTransform& transform) const {
  const Vec3d value{curves[0].at(time), curves[1].at(time), curves[2].at(time)};
  if (layer->mode == AnimationLayer::Mode::replace) return transform.set(input, value);

  const bool adds = layer->mode == AnimationLayer::Mode::add;
  const auto [kept, weight] = layer->shares(time);
  const Vec3d below = transform.get(input);
  if (composes_rotations()) {
    const Quatd base = from_euler_degrees(below, order);
    const Quatd turn = from_euler_degrees(value, order);
    const Quatd both = adds ? mul(slerp(Quatd{}, turn, weight), base) : slerp(base, turn, weight);
    transform.set(input, to_euler(both, order) * degrees(1.0));
  } else if (input == Input::scaling && layer->multiplies_scales) {
    transform.set(input, scale_power(below, kept) * scale_power(value, weight));
  } else {
    transform.set(input, below * kept + value * weight);
  }
}

void choose_layer_order(std::span<Driver> drivers, const NodeTransform& saved,
                        const std::function<std::vector<double>()>& frames) {
  const auto take = [&](EulerOrder order) {
    for (Driver& driver : drivers) driver.order = order;
  };
  take(saved.order());
  if (saved.order() == EulerOrder::xyz ||
      std::ranges::none_of(drivers, &Driver::composes_rotations))
    return;

  const auto is_saved_frame = [&](double time) {
    NodeTransform played = saved;
    for (const Driver& driver : drivers) driver.apply(time, played);
    return angle_between(played.rotation(), saved.rotation()) < 1e-4;
  };
  const std::vector<double> times = frames();
  if (std::ranges::any_of(times, is_saved_frame)) return;
  take(EulerOrder::xyz);
  if (std::ranges::none_of(times, is_saved_frame)) take(saved.order());
}

}  // namespace rigor::fbx
