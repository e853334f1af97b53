#include "fbx/nodes/nodes.hpp"

#include <algorithm>
#include <cmath>

#include "fbx/nodes/transform.hpp"
#include "rigor/document/editing.hpp"

namespace rigor::fbx {
namespace {

/// The file's direction that `name` gives, or zero if it gives none.
Vec3d read_axis(const Properties& settings, const std::string& name, std::int64_t fallback) {
  const std::int64_t axis = settings.integer(name, fallback);
  if (axis < 0 || axis > 2) return {};
  return Mat3d{}[static_cast<std::size_t>(axis)] *
         (settings.integer(name + "Sign", 1) < 0 ? -1.0 : 1.0);
}

ScaleRule read_rule(const Object& model, Warnings& warnings) {
  switch (model.properties.integer("InheritType", 1)) {
    case 0: return ScaleRule::softimage;
    case 1: return ScaleRule::classic;
    case 2: return ScaleRule::compensate;
    default:
      warnings.warn(WarningKind::transform, model.place(),
                    "an unknown InheritType is read as classic");
      return ScaleRule::classic;
  }
}

/// Blender cannot export its own rules, so a custom property may name one, as it may in glTF.
void take_named_rule(const Object& model, doc::Node& node, Warnings& warnings) {
  constexpr std::string_view name = "rigor_rule";
  const auto is_rule = [&](const doc::Property& property) { return property.name == name; };
  if (std::erase_if(node.properties, is_rule) == 0) return;
  if (const std::optional<ScaleRule> rule = parse_scale_rule(model.properties.text(name))) {
    node.rule = *rule;
  } else {
    warnings.warn(WarningKind::transform, model.place(),
                  "rigor_rule names no rule, and is ignored");
  }
}

std::int32_t read_parent(const Object& model, Warnings& warnings) {
  const Object* const parent = model.owner("Model");
  for (const Link& link : model.destinations) {
    if (link.object->type() == "Model" && link.property.empty() && link.object != parent) {
      warnings.warn(WarningKind::transform, model.place(),
                    "of several parents, only the first is kept");
    }
  }
  return parent ? static_cast<std::int32_t>(parent->index) : no_parent;
}

doc::Node read_node(const Object& model, Warnings& warnings) {
  if (!is_euler_order(model.properties.integer("RotationOrder"))) {
    warnings.warn(WarningKind::transform, model.place(),
                  "a spherical or unknown RotationOrder is read as XYZ");
  }
  const NodeTransform transform(model);
  if (transform.passes_limits()) warn_of_limits(model, warnings);
  doc::Node node{.name = model.name(),
                 .parent = read_parent(model, warnings),
                 .rule = read_rule(model, warnings),
                 .rest = {transform.rotation(), transform.translation(), transform.scale()},
                 .properties = read_user_properties(model)};
  take_named_rule(model, node, warnings);
  if (const Record* const visibility = model.properties.find("Visibility")) {
    const std::size_t index = Properties::value_index(*visibility);
    const Value& value = visibility->values[index];
    node.visible =
        value.kind == Value::Kind::real ? value.real > 0 : !value.is_number() || value.integer > 0;
  }
  return node;
}

/// Maya and 3ds Max mark some bookkeeping of their own as the user's.
bool is_bookkeeping(std::string_view name) {
  return name.starts_with("mr displacement") ||
         is_one_of(name, {"currentUVSet", "lockInfluenceWeights", "filmboxTypeID", "MaxHandle"});
}

std::optional<doc::Property> read_user_property(const Record& record) {
  const std::size_t first = Properties::value_index(record);
  doc::Property property{plain_text(record, record.text())};
  std::vector<double> numbers;
  // An enumeration's labels, or a distance's unit, may follow the numbers.
  for (const Value& value : record.values.subspan(first)) {
    if (!value.is_number()) break;
    numbers.push_back(value.kind == Value::Kind::real ? value.real
                                                      : static_cast<double>(value.integer));
    if (!std::isfinite(numbers.back())) return std::nullopt;
  }
  const std::string_view type = record.text(1);
  const bool is_vector = type.starts_with("Color") || type.starts_with("Vector");
  if (numbers.empty()) {
    property.value = plain_text(record, record.text(first));
  } else if (is_one_of(type, {"bool", "Bool"})) {
    property.value = numbers[0] != 0;
  } else if (is_vector && numbers.size() > 1) {
    property.value = std::move(numbers);
  } else {
    property.value = numbers[0];  // Its least and greatest values may follow.
  }
  return property;
}

}  // namespace

doc::Space read_space(const Scene& scene, Warnings& warnings) {
  const Properties& settings = scene.settings();
  const auto assume = [&](const char* cause) {
    warnings.warn(WarningKind::space, "GlobalSettings", cause);
  };
  doc::Space space{.metres_per_unit = 0.01};
  warnings.attempt(WarningKind::space, "GlobalSettings", [&] {
    const double metres = settings.number("UnitScaleFactor", 1) / 100;
    if (metres > 0) space.metres_per_unit = metres;
    if (metres <= 0) assume("the unit is not positive, so centimetres are assumed");

    const Mat3d axes{read_axis(settings, "CoordAxis", 0), read_axis(settings, "UpAxis", 1),
                     read_axis(settings, "FrontAxis", 2)};
    if (determinant(axes) == 0)
      return assume("the three axes are not distinct, so Y up is assumed");
    space = {space.metres_per_unit, axes[0], axes[1], axes[2]};
  });
  return space;
}

std::vector<doc::Node> read_nodes(const Scene& scene, Warnings& warnings) {
  const std::span<const Object* const> models = scene.objects_of("Model");
  std::vector<doc::Node> nodes;
  nodes.reserve(models.size());
  for (const Object* const model : models) nodes.push_back(read_node(*model, warnings));
  return nodes;
}

std::vector<doc::Property> read_user_properties(const Object& object) {
  std::vector<doc::Property> properties;
  for (const Record* const record : object.properties.own()) {
    if (!Properties::is_user_defined(*record) || is_bookkeeping(record->text())) continue;
    std::optional<doc::Property> property = read_user_property(*record);
    const bool repeats =
        property && !properties.empty() && properties.back().name == property->name;
    if (property && !repeats) properties.push_back(*std::move(property));
  }
  return properties;
}

std::vector<bool> show_exempt_nodes(const Scene& scene, std::span<doc::Node> nodes) {
  std::vector<bool> uncovered(nodes.size());
  if (std::ranges::all_of(nodes, &doc::Node::visible)) return uncovered;
  const std::span<const Object* const> models = scene.objects_of("Model");
  const Skeleton skeleton = detail::or_refuse(Skeleton::build(to_joints(nodes)), "Models");
  const auto order = skeleton.depth_first();
  const auto parent_of = [&](std::uint32_t i) { return static_cast<std::size_t>(nodes[i].parent); };
  const auto may_be_shown = [](const Link& link) {
    return link.property == "Visibility" && !link.object->sources.empty();
  };

  std::vector<bool> hidden(nodes.size());  // In every clip.
  for (const std::uint32_t i : order) {
    const Object& model = *models[i];
    const bool inherits =
        nodes[i].parent != no_parent && model.properties.integer("Visibility Inheritance", 1) != 0;
    hidden[i] = (!nodes[i].visible && std::ranges::none_of(model.sources, may_be_shown)) ||
                (inherits && hidden[parent_of(i)]);
  }
  for (std::size_t k = order.size(); k > 0; --k) {
    const std::uint32_t i = order[k - 1];
    if (nodes[i].parent != no_parent && (!hidden[i] || uncovered[i]) && hidden[parent_of(i)])
      uncovered[parent_of(i)] = true;
  }
  for (const std::uint32_t i : order) {
    const bool under_uncovered = nodes[i].parent != no_parent && uncovered[parent_of(i)];
    if (hidden[i] && (uncovered[i] || under_uncovered)) nodes[i].visible = uncovered[i];
  }
  return uncovered;
}

}  // namespace rigor::fbx
