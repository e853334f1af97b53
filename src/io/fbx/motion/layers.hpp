/// How the layers of a stack combine into the value of one property.
#pragma once

#include <functional>

#include "fbx/motion/curve.hpp"
#include "fbx/nodes/transform.hpp"

namespace rigor::fbx {

/// One `AnimationLayer`.
struct AnimationLayer {
  enum class Mode : std::uint8_t { add, replace, blend };

  /// The first layer of a stack sets values, whatever its mode and weight.
  AnimationLayer(const Object& layer, bool is_first);

  /// The shares that the layers below and this one have in a value at `time`.
  [[nodiscard]] std::pair<double, double> shares(double time) const;

  Mode mode = Mode::replace;
  Curve weight;             ///< In percent.
  bool composes_rotations;  ///< As quaternions, rather than angle by angle.
  bool multiplies_scales;   ///< With the weight as exponent, rather than adding them.
};

/// What one layer does to one input of one node.
struct Driver {
  const AnimationLayer* layer = nullptr;
  Input input = Input::translation;
  std::array<Curve, 3> curves;
  EulerOrder order = EulerOrder::xyz;  ///< In which a layer that composes rotations reads angles.

  [[nodiscard]] bool composes_rotations() const {
    return input == Input::rotation && layer->composes_rotations &&
           layer->mode != AnimationLayer::Mode::replace;
  }

  /// Combines the curves at `time` with what the layers below have left in `transform`.
  void apply(double time, NodeTransform& transform) const;
};

/// Sets the `order` of a node's drivers, which is the node's own as a rule. But Maya composes
/// layers in a blend node, whose order stays XYZ where it is not tied to the node's, as on a
/// duplicate. The file does not record that. It does have the node's angles at the frame that it
/// was saved on, so XYZ is taken if only that gives those angles at one of `frames`, which are
/// times in ticks.
void choose_layer_order(std::span<Driver> drivers, const NodeTransform& saved,
                        const std::function<std::vector<double>()>& frames);

}  // namespace rigor::fbx
