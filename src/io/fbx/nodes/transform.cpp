#include "fbx/nodes/transform.hpp"

#include <algorithm>
#include <limits>

namespace rigor::fbx {
namespace {

/// In the order of `Input`.
constexpr std::array<std::string_view, 9> input_names{
    "Lcl Translation", "Lcl Rotation",   "Lcl Scaling",  "PreRotation",  "PostRotation",
    "RotationPivot",   "RotationOffset", "ScalingPivot", "ScalingOffset"};

/// One side of the limits on `part`. Each axis has a switch, and so has the part as a whole.
Vec3d read_limit(const Properties& node, const std::string& part, const char* side, double none) {
  Vec3d limit{none, none, none};
  if (node.integer(part + "Active") == 0) return limit;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (node.integer(part + side + "XYZ"[axis]) != 0) limit[axis] = node.vector(part + side)[axis];
  }
  return limit;
}

}  // namespace

bool is_euler_order(std::int64_t order) {
  return order >= 0 && order <= static_cast<std::int64_t>(EulerOrder::zyx);
}

std::optional<Input> find_input(std::string_view property) {
  const auto found = std::find(input_names.begin(), input_names.end(), property);
  if (found == input_names.end()) return std::nullopt;
  return static_cast<Input>(found - input_names.begin());
}

Quatd from_euler_degrees(const Vec3d& angles, EulerOrder order) {
  return from_euler(angles * radians(1.0), order);
}

NodeTransform::NodeTransform(const Object& model)
    : has_rotation_space_(model.properties.integer("RotationActive", 1) != 0 &&
                          model.properties.integer("RotationSpaceForLimitOnly") == 0) {
  const std::int64_t order = model.properties.integer("RotationOrder");
  if (has_rotation_space_ && is_euler_order(order)) order_ = static_cast<EulerOrder>(order);
  for (std::size_t i = 0; i < input_names.size(); ++i) {
    const auto input = static_cast<Input>(i);
    const Vec3d identity = input == Input::scaling ? Vec3d{1, 1, 1} : Vec3d{};
    set(input, model.properties.vector(input_names[i], identity));
  }
  constexpr std::array parts{"Translation", "Rotation", "Scaling"};
  constexpr double none = std::numeric_limits<double>::infinity();
  for (std::size_t i = 0; i < parts.size(); ++i) {
    limits_[i] = {read_limit(model.properties, parts[i], "Min", -none),
                  read_limit(model.properties, parts[i], "Max", none)};
  }
}

Vec3d NodeTransform::limited(Input input) const {
  const auto& [least, most] = limits_[static_cast<std::size_t>(input)];
  Vec3d value = get(input);
  for (std::size_t axis = 0; axis < 3; ++axis)
    value[axis] = std::min(std::max(value[axis], least[axis]), most[axis]);
  return value;
}

bool NodeTransform::passes_limits() const {
  return std::ranges::any_of(
      std::array{Input::translation, Input::rotation, Input::scaling},
      [&](Input input) { return length(limited(input) - get(input)) > 0.01; });
}

void warn_of_limits(const Object& model, Warnings& warnings) {
  warnings.warn(WarningKind::transform, model.place(),
                "its values pass its limits, so it stops at them");
}

void NodeTransform::set(Input input, const Vec3d& value) {
  inputs_[static_cast<std::size_t>(input)] = value;
  if (!has_rotation_space_) return;
  if (input == Input::pre_rotation) pre_rotation_ = from_euler_degrees(value);
  if (input == Input::post_rotation) inverse_post_rotation_ = inverse(from_euler_degrees(value));
}

Quatd NodeTransform::rotation() const {
  const Quatd local = from_euler_degrees(limited(Input::rotation), order_);
  return mul(mul(inverse_post_rotation_, local), pre_rotation_);
}

Vec3d NodeTransform::translation() const {
  // The origin is scaled about one pivot and turned about the other, each with its offset.
  const Vec3d& scaling_pivot = get(Input::scaling_pivot);
  const Vec3d& rotation_pivot = get(Input::rotation_pivot);
  const Vec3d scaled = scaling_pivot - scaling_pivot * scale() + get(Input::scaling_offset);
  const Vec3d arm = scaled - rotation_pivot;
  const Vec3d turned = arm == Vec3d{} ? arm : transform_vector(arm, rotation());
  return turned + rotation_pivot + get(Input::rotation_offset) + limited(Input::translation);
}

double NodeTransform::pivot_reach() const {
  return std::max({length(get(Input::rotation_pivot)), length(get(Input::rotation_offset)),
                   length(get(Input::scaling_pivot)), length(get(Input::scaling_offset))});
}

Affined geometric_transform(const Object& model) {
  return to_affine(
      VQVd{.rotation = from_euler_degrees(model.properties.vector("GeometricRotation")),
           .translation = model.properties.vector("GeometricTranslation"),
           .scale = model.properties.vector("GeometricScaling", {1, 1, 1})});
}

}  // namespace rigor::fbx
