/// A node's transform: nine vectors that collapse to one scale, rotation and translation.
#pragma once

#include <array>
#include <optional>

#include "fbx/objects/objects.hpp"
#include "rigor/math.hpp"

namespace rigor::fbx {

/// The properties that make a local transform. A clip may drive any of them.
enum class Input : std::uint8_t {
  translation,
  rotation,
  scaling,
  pre_rotation,
  post_rotation,
  rotation_pivot,
  rotation_offset,
  scaling_pivot,
  scaling_offset
};

/// The input that a property of this name is, if any.
std::optional<Input> find_input(std::string_view property);

class NodeTransform {
 public:
  explicit NodeTransform(const Object& model);

  /// As in the file: angles are degrees.
  [[nodiscard]] const Vec3d& get(Input input) const {
    return inputs_[static_cast<std::size_t>(input)];
  }
  void set(Input input, const Vec3d& value);

  /// Of `Input::rotation`.
  [[nodiscard]] EulerOrder order() const { return order_; }

  [[nodiscard]] Vec3d scale() const { return limited(Input::scaling); }
  [[nodiscard]] Quatd rotation() const;
  [[nodiscard]] Vec3d translation() const;

  /// How far the pivots and offsets reach from the origin. Zero for a node that has none.
  [[nodiscard]] double pivot_reach() const;

  /// Whether the node's limits hold its translation, rotation or scale back by more than rounding.
  [[nodiscard]] bool passes_limits() const;

 private:
  struct Limits {
    Vec3d least;
    Vec3d most;
  };

  /// One of the first three inputs, within the node's limits.
  [[nodiscard]] Vec3d limited(Input input) const;

  std::array<Limits, 3> limits_;  // Infinite where there is none.
  std::array<Vec3d, 9> inputs_;
  bool has_rotation_space_;  // Whether the order and the pre- and post-rotation apply.
  EulerOrder order_ = EulerOrder::xyz;
  Quatd pre_rotation_;
  Quatd inverse_post_rotation_;
};

void warn_of_limits(const Object& model, Warnings& warnings);

/// Whether a `RotationOrder` is one of the six orders of axes.
bool is_euler_order(std::int64_t order);

Quatd from_euler_degrees(const Vec3d& angles, EulerOrder order = EulerOrder::xyz);

/// Moves a node's mesh, and is not inherited.
Affined geometric_transform(const Object& model);

}  // namespace rigor::fbx
