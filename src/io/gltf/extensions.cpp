#include "gltf/extensions.hpp"

#include "gltf/vocabulary.hpp"

namespace rigor::gltf {
namespace {

/// By the start of the name. The first that matches counts.
constexpr auto known_extensions = std::to_array<std::pair<std::string_view, Knowledge>>({
    {draco_name, Knowledge::modelled},
    {lights_name, Knowledge::modelled},
    {pointer_name, Knowledge::modelled},
    {meshopt_name, Knowledge::modelled},
    {"KHR_meshopt_compression", Knowledge::modelled},
    {quantization_name, Knowledge::modelled},
    {"KHR_texture_transform", Knowledge::modelled},
    {"KHR_materials_emissive_strength", Knowledge::modelled},
    {"KHR_materials_unlit", Knowledge::modelled},
    {instancing_name, Knowledge::kept},
    {"KHR_materials_", Knowledge::kept},
    {"EXT_materials_", Knowledge::kept},
    {"VRMC_materials_", Knowledge::kept},
    {"KHR_texture_", Knowledge::kept},
    {"EXT_texture_", Knowledge::kept},
    {"MSFT_texture_dds", Knowledge::kept},
    {"KHR_xmp", Knowledge::kept},
    {"KHR_implicit_shapes", Knowledge::kept},
    {interactivity_name, Knowledge::hierarchy},
    {"KHR_node_", Knowledge::hierarchy},
    {"KHR_physics_", Knowledge::hierarchy},
    {"MSFT_lod", Knowledge::hierarchy},
    {"OMI_physics_", Knowledge::hierarchy},
    {"VRM", Knowledge::hierarchy},
});

/// The list that the numbers under `key` are indices into, or nothing. `owner` is the key above.
std::string_view list_named_by(std::string_view extension, const Field& record,
                               std::string_view owner, std::string_view key) {
  constexpr Names<7> node_keys{"node",   "connectedNode", "node_a",         "node_b",
                               "center", "bones",         "firstPersonBone"};
  if (std::ranges::find(node_keys, key) != node_keys.end()) return "nodes";
  if (key == "source") return extension == "VRMC_node_constraint" ? "nodes" : "images";
  if (key == "ids") return record.place().starts_with("nodes") ? "nodes" : "materials";
  if (key == "mesh") return "meshes";
  if (key == "material") return "materials";
  if (key == "thumbnailImage") return "images";
  const bool is_texture = key == "texture" || owner == "textureProperties" ||
                          (key == "index" && owner.ends_with("Texture"));
  return is_texture ? "textures" : "";
}

struct ReferenceSearch {
  void search(const Field& value, std::string_view owner, std::string_view key) {
    if (value.is_count()) {
      const std::string_view list = list_named_by(extension, record, owner, key);
      if (!list.empty()) found.push_back({list, value});
    }
    for (const Field& element : value.elements()) search(element, owner, key);
    for (const auto& [name, member] : value.members()) {
      if (name != "extras" && name != "extensions") search(member, key, name);
    }
  }

  std::string_view extension;
  const Field& record;
  std::vector<Reference> found{};
};

}  // namespace

Knowledge knowledge_of(std::string_view name) {
  for (const auto& [start, knowledge] : known_extensions) {
    if (name.starts_with(start)) return knowledge;
  }
  return Knowledge::unknown;
}

Field meshopt_extension(const Field& owner) {
  const Field first_name = owner.extension(meshopt_name);
  return first_name ? first_name : owner.extension("KHR_meshopt_compression");
}

Field only_specular_glossiness(const Field& material) {
  const bool has_both = !material.find("pbrMetallicRoughness").members().empty();
  return has_both ? Field() : material.extension(specular_glossiness_name);
}

std::map<std::string, std::vector<Field>> find_extensions(const Field& root) {
  std::map<std::string, std::vector<Field>> found;
  for (const Field& extensions : root.find_everywhere("extensions")) {
    for (const auto& [name, record] : extensions.members())
      found[std::string(name)].push_back(record);
  }
  return found;
}

std::vector<Reference> find_references(std::string_view name, const Field& record) {
  // An interactivity graph has "nodes" of its own, and names the file's by JSON pointers.
  if (knowledge_of(name) < Knowledge::kept || name == interactivity_name) return {};
  ReferenceSearch search{name, record};
  search.search(record, {}, {});
  return std::move(search.found);
}

}  // namespace rigor::gltf
