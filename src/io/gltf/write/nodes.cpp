/// Nodes, scenes, cameras and lights.
#include <set>

#include "gltf/extensions.hpp"
#include "gltf/scenes.hpp"
#include "gltf/write/writing.hpp"
#include "rigor/document/detail/pass_down.hpp"
#include "rigor/document/detail/places.hpp"

namespace rigor::gltf {
namespace {

/// A float, unless that would lose more than a micrometre, as it does far from the origin.
Json coordinate(double metres) {
  const auto rounded = static_cast<float>(metres);
  return std::abs(rounded - metres) > 1e-6 ? Json(metres) : Json(rounded);
}

void write_matrix(const Slot& record, const doc::Node& node) {
  const Mat3d turn = to_mat3(normalize(node.rest.rotation));
  const Mat3d linear = scale_rows(node.rest.scale, mul(cast<double>(node.shear), turn));
  const std::array<float, 16> numbers = to_4x4(to_affine(cast<float>(linear), Vec3f{}));
  Json matrix = Json::array(std::span(numbers).first(12));
  const auto [x, y, z] = node.rest.translation;
  for (const double number : {x, y, z, 1.0}) matrix.push_back(coordinate(number));
  record["matrix"].set(std::move(matrix));
  for (const std::string_view part : part_names) record[part].erase();
}

/// Identities are left out. glTF lets only a node without a matrix be animated.
void write_rest(const Slot& record, const doc::Node& node, const doc::Node& before, bool animated) {
  const bool had_matrix = static_cast<bool>(record["matrix"].field());
  const bool is_same = node.rest == before.rest && node.shear == before.shear;
  if (node.shear != Mat3f{}) return is_same ? void() : write_matrix(record, node);
  if (is_same && !(had_matrix && animated)) return;

  record["matrix"].erase();
  if (had_matrix || node.rest.translation != before.rest.translation) {
    const auto [x, y, z] = node.rest.translation;
    Json translation = Json::array();
    for (const double number : {x, y, z}) translation.push_back(coordinate(number));
    record["translation"].set_or_erase(node.rest.translation != Vec3d{}, std::move(translation));
  }
  if (had_matrix || node.rest.rotation != before.rest.rotation) {
    // One that is already of unit length, as far as floats can tell, keeps its digits.
    const Quatd& exact = node.rest.rotation;
    const bool is_in_range =
        std::max({std::abs(exact.x), std::abs(exact.y), std::abs(exact.z), std::abs(exact.w)}) <= 1;
    const bool is_unit = is_in_range && std::abs(dot(exact, exact) - 1) < 1e-6;
    const Quatf q = cast<float>(is_unit ? exact : normalize(exact));
    record["rotation"].set_or_erase(q != Quatf{}, Json::array(std::array{q.x, q.y, q.z, q.w}));
  }
  if (had_matrix || node.rest.scale != before.rest.scale) {
    const Vec3f s = cast<float>(node.rest.scale);
    record["scale"].set_or_erase(s != Vec3f{1, 1, 1}, Json::array(std::array{s.x, s.y, s.z}));
  }
}

/// What the clips do to a node.
struct Animated {
  bool transform = false;
  bool visibility = false;
};

std::vector<Animated> find_animated(const Document& document) {
  std::vector<Animated> animated(document.nodes.size());
  for (const doc::Clip& clip : document.clips) {
    for (const Track& track : clip.tracks) animated[track.joint].transform = true;
    for (const doc::Channel& channel : clip.channels) {
      if (channel.kind == doc::ChannelKind::visibility) animated[*channel.node].visibility = true;
    }
  }
  return animated;
}

void write_node(const Slot& record, const doc::Node& node, const doc::Node& before,
                Animated animated) {
  write_rest(record, node, before, animated.transform);
  if (node.mesh != before.mesh) write_index(record["mesh"], node.mesh);
  write_index(record["skin"], node.mesh ? node.skin : std::nullopt);
  if (node.camera != before.camera) write_index(record["camera"], node.camera);
  if (node.light != before.light) write_index(record.extension(lights_name)["light"], node.light);
  if (node.morph_weights != before.morph_weights) {
    record["weights"].set_or_erase(!node.morph_weights.empty(), Json::array(node.morph_weights));
  }
  if (node.visible != before.visible || animated.visibility) {
    record.extension(visibility_name)["visible"].set_or_erase(!node.visible || animated.visibility,
                                                              node.visible);
  }
  if (node.rule != before.rule) {
    record["extras"][rule_key].set_or_erase(node.rule != ScaleRule::classic, to_string(node.rule));
  }
  write_properties(record, node.properties, before.properties);
}

/// Children keep the order that the source gave them, and new ones follow.
void write_children(Writing& writing) {
  const std::vector<doc::Node>& nodes = writing.document.nodes;
  const std::vector<doc::Index>& new_index = writing.renumberings["nodes"].new_index;
  std::vector<std::vector<std::uint32_t>> children(nodes.size());
  std::vector<bool> listed(nodes.size());
  const Slot records = writing.file.json["nodes"];
  for (std::size_t parent = 0; parent < nodes.size(); ++parent) {
    for (const Field& old : records.at(parent)["children"].field().elements()) {
      const doc::Index child = new_index[old.count()];
      if (!child || static_cast<std::size_t>(nodes[*child].parent) != parent) continue;
      children[parent].push_back(*child);
      listed[*child] = true;
    }
  }
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    if (listed[i] || nodes[i].parent == no_parent) continue;
    children[static_cast<std::size_t>(nodes[i].parent)].push_back(i);
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    records.at(i)["children"].set_or_erase(!children[i].empty(), Json::array(children[i]));
  }
}

/// A scene gets the trees that now hold the nodes which it had. A tree of new nodes alone goes to
/// the default scene.
void write_scenes(Writing& writing) {
  const std::vector<doc::Index>& new_index = writing.renumberings["nodes"].new_index;
  const std::vector<std::uint32_t> roots = detail::roots_of(writing.document.nodes);
  const std::vector<std::uint32_t> old_roots = detail::roots_of(writing.original.nodes);
  std::map<std::uint32_t, std::set<std::uint32_t>> became;  // From old roots to new ones.
  std::vector<bool> has_old_nodes(roots.size());
  for (std::size_t old = 0; old < old_roots.size(); ++old) {
    if (!new_index[old]) continue;
    became[old_roots[old]].insert(roots[*new_index[old]]);
    has_old_nodes[roots[*new_index[old]]] = true;
  }

  const Slot scenes = writing.file.json["scenes"];
  const std::vector<Field> old_scenes = writing.source_root["scenes"].elements();
  for (std::size_t i = 0; i < old_scenes.size(); ++i) {
    if (!old_scenes[i]["nodes"]) continue;
    std::vector<std::uint32_t> members;
    std::set<std::uint32_t> seen;
    for (const Field& old : old_scenes[i]["nodes"].elements()) {
      for (const std::uint32_t root : became[old_roots[old.count()]]) {
        if (seen.insert(root).second) members.push_back(root);
      }
    }
    scenes.at(i)["nodes"].set_or_erase(!members.empty(), Json::array(members));
  }

  if (writing.original.nodes.empty() && old_scenes.empty() &&
      (!roots.empty() || !writing.source_root)) {
    writing.file.json["scene"].set(scenes.append(Json()));
  }
  const std::size_t shown = Scenes(writing.file.json.root()).shown;
  if (shown >= scenes.field().size()) return;
  for (std::uint32_t i = 0; i < roots.size(); ++i) {
    if (roots[i] == i && !has_old_nodes[i]) scenes.at(shown)["nodes"].append(i);
  }
}

/// See `GlbOptions::mend_scenes`.
void mend_scenes(Writing& writing) {
  const std::vector<doc::Node>& nodes = writing.document.nodes;
  Json& json = writing.file.json;
  Scenes scenes(json.root());
  if (scenes.roots.empty()) {
    json["scenes"].append(Json());
    std::vector<std::uint32_t>& roots = scenes.roots.emplace_back();
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
      if (nodes[i].parent == no_parent) roots.push_back(i);
    }
  }
  for (const std::uint32_t root : keep_rigs_whole(scenes, writing.document)) {
    writing.warn(WarningKind::file, Severity::warning,
                 detail::place_of("nodes", root, nodes[root].name),
                 "three.js needs a rig to be in one scene, with its meshes, so it is now only in "
                 "the first to open that uses it");
  }
  json["scene"].set(scenes.shown);
  for (std::size_t i = 0; i < scenes.roots.size(); ++i)
    json["scenes"].at(i)["nodes"].set_or_erase(!scenes.roots[i].empty(),
                                               Json::array(scenes.roots[i]));
}

void write_number(const Slot& slot, std::optional<double> number) {
  slot.set_or_erase(number.has_value(), number.value_or(0));
}

void write_camera(const Slot& record, const doc::Camera& camera) {
  const auto type = static_cast<std::size_t>(camera.projection);
  record["type"].set(projection_names[type]);
  record[projection_names[1 - type]].erase();
  const Slot lens = record[projection_names[type]];
  if (camera.projection == doc::Projection::perspective) {
    lens["yfov"].set(camera.vertical_fov);
    write_number(lens["aspectRatio"], camera.aspect_ratio);
  } else {
    lens["xmag"].set(camera.half_height * camera.aspect_ratio.value_or(1));
    lens["ymag"].set(camera.half_height);
  }
  lens["znear"].set(camera.near_plane);
  write_number(lens["zfar"], camera.far_plane);
}

void write_light(const Slot& record, const doc::Light& light) {
  record["type"].set(light_type_names[static_cast<std::size_t>(light.type)]);
  record["color"].set(Json::array(std::array{light.color.x, light.color.y, light.color.z}));
  record["intensity"].set(light.intensity);
  write_number(record["range"],
               light.type == doc::LightType::directional ? std::nullopt : light.range);
  if (light.type != doc::LightType::spot) return record["spot"].erase();
  record["spot"]["innerConeAngle"].set(light.inner_cone_angle);
  record["spot"]["outerConeAngle"].set(light.outer_cone_angle);
}

}  // namespace

void write_nodes(Writing& writing) {
  const std::vector<Animated> animated = find_animated(writing.document);
  writing.write_list(writing.file.json["nodes"], "nodes", &Document::nodes,
                     [&](const Slot& record, const doc::Node& node, const doc::Node& before,
                         std::uint32_t i) { write_node(record, node, before, animated[i]); });
  write_children(writing);
  write_scenes(writing);
  if (writing.options.mend_scenes) mend_scenes(writing);
}

void write_cameras_and_lights(Writing& writing) {
  Json& json = writing.file.json;
  writing.write_list(
      json["cameras"], "cameras", &Document::cameras,
      [](const Slot& record, const doc::Camera& camera, const doc::Camera& before, auto) {
        if (!before.provenance || camera != before) write_camera(record, camera);
      });
  writing.write_list(
      json["extensions"][lights_name]["lights"], "extensions/KHR_lights_punctual/lights",
      &Document::lights,
      [](const Slot& record, const doc::Light& light, const doc::Light& before, auto) {
        if (!before.provenance || light != before) write_light(record, light);
      });
}

}  // namespace rigor::gltf
