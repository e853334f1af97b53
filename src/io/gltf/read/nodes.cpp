/// Nodes, and the cameras and lights that they carry.
#include <bit>

#include "gltf/extensions.hpp"
#include "gltf/read/reading.hpp"
#include "gltf/vocabulary.hpp"
#include "limits.hpp"

namespace rigor::gltf {
namespace {

/// A vector or a quaternion.
template <class Value>
Value read_value(const Field& field, const Value& fallback) {
  auto numbers = std::bit_cast<std::array<double, sizeof(Value) / sizeof(double)>>(fallback);
  field.read_numbers(numbers);
  return std::bit_cast<Value>(numbers);
}

void read_matrix(Reading& reading, const Field& record, doc::Node& node) {
  const Field field = record["matrix"];
  std::array<float, 16> numbers{};
  field.read_numbers(numbers);
  const std::optional<Affinef> matrix = from_4x4(numbers);
  if (!matrix) field.refuse("is not affine; glTF stores the translation in elements 12 to 14");
  if (*matrix == Affinef{}) return;

  if (node.rest != VQVd{}) {
    reading.warn(WarningKind::transform, describe(record),
                 "has both a matrix and parts; the matrix is used");
  }
  const Fit<VQVf> parts = nearest_vqv(*matrix);
  if (!is_finite(parts.value)) field.refuse("its scale is too large for a float");
  node.rest = cast<double>(parts.value);
  if (parts.residual > default_tolerance<float>) {
    node.rest = {};
    node.shear = axes(*matrix);
    reading.warn(WarningKind::transform, describe(record),
                 "its matrix shears, which glTF forbids; it is kept, but many engines will drop "
                 "the shear");
  }
  node.rest.translation = {field.at(12).number(), field.at(13).number(), field.at(14).number()};
}

void read_rule(Reading& reading, const Field& name, doc::Node& node) {
  const auto rule = parse_scale_rule(name.type() == JsonType::text ? name.text() : "");
  node.rule = rule.value_or(ScaleRule::classic);
  if (rule) return;
  reading.warn(WarningKind::transform, name.place(),
               "is not classic, softimage, aligned or compensate; classic is used");
}

doc::Node read_node(Reading& reading, const Field& record) {
  if (!record) record.refuse("expected an object, found null");
  doc::Node node{
      .name = record["name"].text_or(""),
      .rest = {read_value(record["rotation"], Quatd{}), read_value(record["translation"], Vec3d{}),
               read_value(record["scale"], Vec3d{1, 1, 1})}};
  if (cast<float>(node.rest.rotation) == Quatf{0, 0, 0, 0}) {
    record["rotation"].refuse("is all zeros; no rotation is [0, 0, 0, 1]");
  }
  if (record["matrix"]) read_matrix(reading, record, node);
  if (const Field mesh = record["mesh"]) {
    node.mesh = mesh.index_into(reading.root["meshes"]);
    if (record["skin"]) node.skin = record["skin"].index_into(reading.root["skins"]);
  }
  if (const Field extras = record["extras"]) {
    if (const Field rule = extras.find(rule_key)) read_rule(reading, rule, node);
    node.properties = read_properties(record);
  }
  if (!record["camera"] && !record["extensions"]) return node;
  reading.attempt(WarningKind::file, [&] {
    const Field visible = record.extension(visibility_name)["visible"];
    node.visible = !visible || visible.is_true();
    if (record["camera"]) node.camera = record["camera"].index_into(reading.root["cameras"]);
    if (const Field light = record.extension(lights_name)["light"]) {
      node.light = light.index_into(reading.root.extension(lights_name)["lights"]);
    }
  });
  return node;
}

void link_children(const Field& records, std::vector<doc::Node>& nodes) {
  for (std::size_t parent = 0; parent < nodes.size(); ++parent) {
    const Field children = records.at(parent)["children"];
    for (std::size_t i = 0; i < children.size(); ++i) {
      const std::uint32_t child = children.at(i).index_into(records);
      if (nodes[child].parent != no_parent) {
        const Field first = records.at(static_cast<std::size_t>(nodes[child].parent));
        children.at(i).refuse(describe(records.at(child)) + " is already a child of " +
                              describe(first) + ", and cannot have two parents");
      }
      nodes[child].parent = static_cast<std::int32_t>(parent);
    }
  }
}

std::optional<double> optional_number(const Field& field) {
  return field ? std::optional(field.number_or(0)) : std::nullopt;
}

void read_camera(const Field& record, doc::Camera& camera) {
  const std::size_t type = record["type"].one_of(projection_names);
  const Field lens = record[projection_names[type]];
  camera.near_plane = lens["znear"].number_or(camera.near_plane);
  camera.far_plane = optional_number(lens["zfar"]);
  if (static_cast<doc::Projection>(type) == doc::Projection::perspective) {
    camera.vertical_fov = lens["yfov"].number_or(camera.vertical_fov);
    camera.aspect_ratio = optional_number(lens["aspectRatio"]);
    return;
  }
  camera.far_plane = lens["zfar"].number();
  camera.projection = doc::Projection::orthographic;
  camera.half_height = lens["ymag"].number_or(1);
  const double ratio = lens["xmag"].number_or(1) / camera.half_height;
  if (detail::is_finite(ratio)) camera.aspect_ratio = ratio;
}

void read_light(const Field& record, doc::Light& light) {
  light.type = static_cast<doc::LightType>(record["type"].one_of(light_type_names));
  light.color = cast<float>(read_value(record["color"], Vec3d{1, 1, 1}));
  light.intensity = record["intensity"].number_or(1);
  light.range = optional_number(record["range"]);
  light.inner_cone_angle = record["spot"]["innerConeAngle"].number_or(light.inner_cone_angle);
  light.outer_cone_angle = record["spot"]["outerConeAngle"].number_or(light.outer_cone_angle);
}

}  // namespace

void read_nodes(Reading& reading) {
  const Field records = reading.root["nodes"];
  if (records.size() > detail::max_nodes) {
    records.refuse("there are more than the limit of 16,777,216", ErrorKind::limit);
  }
  std::vector<doc::Node>& nodes = reading.document.nodes;
  nodes.reserve(records.size());
  for (std::size_t i = 0; i < records.size(); ++i) {
    nodes.push_back(read_node(reading, records.at(i)));
    nodes.back().provenance = reading.provenance(i);
  }
  link_children(records, nodes);

  const Field scenes = reading.root["scenes"];
  for (std::size_t scene = 0; scene < scenes.size(); ++scene) {
    const Field roots = scenes.at(scene)["nodes"];
    for (std::size_t i = 0; i < roots.size(); ++i) (void)roots.at(i).index_into(records);
  }
}

void read_cameras_and_lights(Reading& reading) {
  read_list(reading, reading.root["cameras"], WarningKind::camera, reading.document.cameras,
            read_camera);
  read_list(reading, reading.root.extension(lights_name).find("lights"), WarningKind::light,
            reading.document.lights, read_light);
}

}  // namespace rigor::gltf
