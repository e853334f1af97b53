#include <atomic>
#include <set>

#include "gltf/extensions.hpp"
#include "gltf/read/reading.hpp"
#include "gltf/targets.hpp"
#include "gltf/vocabulary.hpp"
#include "image_files.hpp"
#include "limits.hpp"
#include "rigor/document/detail/places.hpp"
#include "rigor/document/detail/vrm_bones.hpp"
#include "rigor/io/detail/needed_extensions.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::gltf {
namespace {

void warn_of_requirements(Reading& reading) {
  const Field least = reading.root["asset"]["minVersion"];
  if (least.type() == JsonType::text && least.text() != "2.0") {
    reading.warn(WarningKind::unmeasured, least.place(),
                 "the file needs a reader of glTF " + least.text().substr(0, 20) +
                     ", and rigor reads 2.0, so it may not move as it should");
  }
  for (const Field& name : reading.root["extensionsRequired"].elements()) {
    if (name.type() != JsonType::text || knowledge_of(name.text()) != Knowledge::unknown) continue;
    reading.document.extensions.push_back(name.text());
    reading.warn(WarningKind::unmeasured, name.place(),
                 "the file requires " + name.text().substr(0, 100) +
                     ", which rigor does not know; it is kept, but what it does is not played");
  }
}

/// The entries of a VRM or VRMA humanoid map, each with its bone's name in VRM 1.0. That version
/// keys them by name, and gave the first two joints of a thumb other names.
std::vector<std::pair<std::string, Field>> vrm_bones(const Field& record) {
  const Field listed = record.find("humanoid").find("humanBones");
  std::vector<std::pair<std::string, Field>> bones;
  for (const auto& [name, entry] : listed.members()) bones.emplace_back(name, entry);
  for (const Field& entry : listed.elements()) {
    if (entry.find("bone").type() != JsonType::text) continue;
    std::string name = entry["bone"].text();
    const std::string side = name.substr(0, name.find("Thumb"));
    if (name == side + "ThumbProximal") name = side + "ThumbMetacarpal";
    if (name == side + "ThumbIntermediate") name = side + "ThumbProximal";
    bones.emplace_back(name, entry);
  }
  return bones;
}

constexpr std::string_view volume_name = "KHR_materials_volume";

/// The record of a material of the mesh that has a thickness. That is a length in the mesh's own
/// space, so no edit may scale its vertices.
Field find_volume(const Field& root, doc::Index mesh) {
  if (!mesh || root["materials"].type() != JsonType::array) return {};
  for (const Field& primitive : root["meshes"].at(*mesh).find("primitives").elements()) {
    const Field material = primitive.find("material");
    if (!material.is_count() || material.count() >= root["materials"].size()) continue;
    Field volume = root["materials"].at(material.count()).extension(volume_name);
    if (volume.find("thicknessFactor")) return volume;
  }
  return {};
}

/// Fills the document's list of extensions, and those of its nodes.
void note_extensions(Reading& reading) {
  std::vector<doc::Node>& nodes = reading.document.nodes;
  const auto note = [&](std::size_t node, std::string_view name, const Field& place, bool relies,
                        std::string_view bone = {}) {
    if (node >= nodes.size()) return;
    std::vector<doc::ExtensionUse>& uses = nodes[node].extensions;
    if (!uses.empty() && uses.back().name == name) return;
    uses.push_back({std::string(name),
                    bone.empty() ? place.place() : detail::vrm_bone_place(place.place(), bone),
                    relies});
  };

  const Field listed = reading.root["nodes"];
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const Field node = listed.at(i);
    if (const Field volume = find_volume(reading.root, nodes[i].mesh))
      note(i, volume_name, volume, false);
    for (const auto& [name, record] : node["extensions"].members()) {
      const Knowledge knowledge = knowledge_of(name);
      if (knowledge != Knowledge::modelled) note(i, name, node, knowledge == Knowledge::hierarchy);
    }
  }
  for (const auto& [name, records] : find_extensions(reading.root)) {
    if (knowledge_of(name) == Knowledge::modelled) continue;
    if (std::ranges::count(reading.document.extensions, name) == 0)
      reading.document.extensions.push_back(name);
    for (const Field& record : records) {
      for (const auto& [bone, entry] : vrm_bones(record)) {
        if (name.starts_with("VRM") && entry.find("node").is_count())
          note(entry["node"].count(), name, entry, true, bone);
      }
      for (const auto& [list, index] : find_references(name, record)) {
        if (list == "nodes")
          note(index.count(), name, index, knowledge_of(name) == Knowledge::hierarchy);
      }
    }
    // A graph can compute the index of the node that it moves.
    if (name != interactivity_name) continue;
    for (std::size_t i = 0; i < nodes.size(); ++i) note(i, name, records[0], true);
  }
  for (const Field& animation : reading.root["animations"].elements()) {
    for (const Field& channel : animation["channels"].elements()) {
      if (!pointer_of(channel)) continue;
      const std::optional<Target> target = channel_target(channel, listed);
      if (target && !target->property.starts_with(weights_property) && !target->extra()) {
        note(target->node, pointer_name, channel, true);
      }
    }
  }
}

Document read_source(const detail::GltfSource& source, detail::Scope scope) {
  Reading reading(source, scope);
  reading.document.format = "glTF " + reading.root["asset"]["version"].text() +
                            (source.file.was_binary ? ", binary" : "");
  warn_of_requirements(reading);
  read_nodes(reading);
  read_skins(reading);
  read_meshes(reading);
  if (scope == detail::Scope::faces) return std::move(reading.document);
  read_clips(reading);
  note_extensions(reading);
  if (scope == detail::Scope::everything) read_materials(reading);
  read_cameras_and_lights(reading);
  return std::move(reading.document);
}

std::uint32_t next_source_number() {
  static std::atomic<std::uint32_t> count = 0;
  return ++count;
}

}  // namespace

Reading::Reading(const detail::GltfSource& file_source, detail::Scope wanted)
    : source(file_source),
      scope(wanted),
      root(source.file.json.root()),
      required(source.file),
      optional(source.file) {}

bool Reading::attempt(WarningKind kind, const std::function<void()>& step) {
  try {
    step();
    return true;
  } catch (const detail::Refusal& refusal) {
    const Error& error = refusal.error;
    const std::string cause =
        error.message.substr(error.place.empty() ? 0 : error.place.size() + 2);
    warn(kind, error.place, cause + "; it is kept as it is, but not read");
    return false;
  }
}

void Reading::warn(WarningKind kind, const std::string& place, const std::string& cause) {
  document.warnings.push_back({kind, Severity::warning, place, cause});
}

std::string name_of(const Field& element) {
  const Field name = element.find("name");
  return name.type() == JsonType::text ? name.text() : "";
}

std::string describe(const Field& element) {
  const std::string name = name_of(element);
  return name.empty() ? element.place() : element.place() + " (\"" + name + "\")";
}

std::vector<doc::Property> read_properties(const Field& element) {
  std::vector<doc::Property> properties;
  for (const auto& [key, value] : element.find("extras").members()) {
    if (key == rule_key) continue;
    const std::string name(key);
    if (value.type() == JsonType::boolean) properties.push_back({name, value.is_true()});
    if (value.type() == JsonType::number) properties.push_back({name, value.number()});
    if (value.type() == JsonType::text) properties.push_back({name, value.text()});
    if (value.type() != JsonType::array) continue;
    std::vector<double> numbers;
    for (const Field& number : value.elements()) {
      if (number.type() == JsonType::number) numbers.push_back(number.number());
    }
    if (numbers.size() == value.size()) properties.push_back({name, std::move(numbers)});
  }
  return properties;
}

}  // namespace rigor::gltf

namespace rigor::detail {

GltfSource::GltfSource(std::string_view bytes, Folder home)
    : folder(std::move(home)),
      file(gltf::parse_file(bytes, folder)),
      number(gltf::next_source_number()) {}

Document GltfSource::read_without_images() const {
  return gltf::read_source(*this, Scope::everything);
}

std::string GltfSource::read_image(std::size_t index,
                                   std::vector<std::filesystem::path>& read) const {
  const gltf::Field root = file.json.root();
  const gltf::Field image = root["images"].at(index);
  if (image["uri"]) return gltf::read_uri(image["uri"], folder, read);
  return std::string(gltf::slice(file, image["bufferView"].element_of(root["bufferViews"])));
}

Document GltfSource::read(Scope scope) const {
  Document document = gltf::read_source(*this, scope);
  document.gltf_source = shared_from_this();
  document.files = file.buffer_files;
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < document.images.size(); ++i) {
    try {
      doc::Image& image = document.images[i];
      image.bytes = read_image(i, document.files);
      if (is_cut_short(image.bytes))
        throw Refusal(error_at(place_of("images", i, tail_of(image.name)), cut_short_cause));
    } catch (const Refusal& refusal) {
      document.warnings.push_back({WarningKind::texture, Severity::loss, "", refusal.what()});
    }
    total += document.images[i].bytes.size();
    if (total > max_file_bytes) {
      throw Refusal(error_at("images", "together they pass the limit of 2 GiB", ErrorKind::limit));
    }
  }
  return document;
}

std::vector<std::string> needed_extensions(const Document& document) {
  if (!document.gltf_source) return {};
  const gltf::Field root = document.gltf_source->file.json.root();
  std::set<std::string> names;
  for (const gltf::Field& name : root["extensionsRequired"].elements()) {
    if (name.type() == gltf::JsonType::text) names.insert(name.text());
  }
  for (const gltf::Field& animation : root["animations"].elements()) {
    const auto has_pointer = [](const gltf::Field& channel) { return !!gltf::pointer_of(channel); };
    if (std::ranges::any_of(animation["channels"].elements(), has_pointer))
      names.emplace(gltf::pointer_name);
  }
  // Instancing has no fallback: an engine without it draws one of the instances.
  for (const doc::Node& node : document.nodes) {
    if (std::ranges::count(node.extensions, gltf::instancing_name, &doc::ExtensionUse::name) > 0)
      names.emplace(gltf::instancing_name);
  }
  return {names.begin(), names.end()};
}

}  // namespace rigor::detail
