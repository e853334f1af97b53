/// One `AnimationStack`: its layers, its span, and the properties that it animates.
#pragma once

#include <algorithm>
#include <bit>
#include <deque>
#include <limits>

#include "fbx/motion/layers.hpp"
#include "rigor/tracks/fit.hpp"

namespace rigor::fbx {

/// One layer's hold on one property. Its curves are still in the file.
struct Binding {
  const AnimationLayer* layer;
  std::string_view property;
  const Object* curve_node;
};

/// Curves are decoded as they are asked for, so that few are in memory at once.
class Stack {
 public:
  /// Refuses a stack that plays further from time 0 than the limit.
  Stack(const Object& stack, const CurveFormat& format, Budget& budget, Warnings& warnings);

  /// By the object that they animate, and for each in the layers' order.
  [[nodiscard]] const std::map<const Object*, std::vector<Binding>>& bindings() const {
    return bindings_;
  }

  /// Where the clip's times count from, in the file's seconds. It is 0 unless the clip starts so
  /// late that floats would blur its keys.
  [[nodiscard]] double time_offset() const { return origin_ / format_.ticks_per_second; }

  /// A time of the file's, as the clip has it.
  [[nodiscard]] float seconds(double ticks) const {
    return static_cast<float>((ticks - origin_) / format_.ticks_per_second);
  }

  [[nodiscard]] const TimeSpan& span() const { return span_; }

  /// The times of the whole frames in its span, or none if `fps` is 0. `cost` is spent for each.
  std::vector<double> frames(double fps, std::size_t cost);

  /// A component without a curve has the curve node's value, or failing that `fallback`.
  Curve read_curve(const Object& curve_node, std::string_view component, double fallback);

  /// Every curve of a curve node, whatever it drives.
  std::vector<Curve> read_curves(const Object& curve_node);

  /// The times between which the curves are all smooth, from the clip's start to its end.
  std::vector<double> knots_of(std::span<const Curve* const> curves);

  /// Keys for a value of `target` that follows from `curves`, between their keys too. The tolerance
  /// is a share of the value's greatest size, or of `least_size` if that is more.
  template <KeyValue Value, class ValueAt>
  KeyData sample(const Object& target, std::span<const Curve* const> curves, double least_size,
                 const ValueAt& value_at) {
    // Each layer has up to three curves and a weight.
    const std::size_t layers = (curves.size() + 3) / 4;
    const auto checked_value_at = [&](double time) {
      budget_.spend(layers, stack_);
      const Value value = value_at(time + origin_);
      for (const double number :
           std::bit_cast<std::array<double, Keys<Value>::floats_per_value>>(value)) {
        if (!(std::abs(number) <= std::numeric_limits<float>::max()))
          refuse(target, "a curve reaches a value that is not finite");
      }
      return value;
    };
    Signal<Value> signal{.at = checked_value_at,
                         .knots = knots_of(curves),
                         .ticks_per_second = format_.ticks_per_second,
                         .may_jump = std::ranges::any_of(curves, &Curve::may_jump)};
    for (double& knot : signal.knots) knot -= origin_;
    std::optional<KeyData> keys = fit(
        signal, {.absolute = tolerance * least_size, .of_value = tolerance, .of_peak = tolerance});
    if (!keys) refuse(target, "it turns too many times between two keys to be sampled");
    return *std::move(keys);
  }

  /// Accounts for keys that are copied, such as those of a blend shape that many nodes share.
  void spend(std::size_t amount) { budget_.spend(amount, stack_); }

 private:
  /// In radians for a rotation, otherwise as a share of the value's size.
  static constexpr double tolerance = 2e-5;

  [[noreturn]] void refuse(const Object& target, const std::string& cause) const;
  void read_layers();
  void bind(const Object& curve_node);
  TimeSpan span_of_keys();
  TimeSpan read_span();

  const Object& stack_;
  const CurveFormat& format_;
  Budget& budget_;
  Warnings& warnings_;
  std::deque<AnimationLayer> layers_;
  std::map<const Object*, std::vector<Binding>> bindings_;
  TimeSpan span_;
  double origin_ = 0;  // In ticks.
};

}  // namespace rigor::fbx
