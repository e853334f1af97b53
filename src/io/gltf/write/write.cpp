#include "gltf/write/write.hpp"

#include "gltf/extensions.hpp"
#include "gltf/write/writing.hpp"

namespace rigor::gltf {
namespace {

using Extensions = std::map<std::string, std::vector<Field>>;

/// The records of extensions still hold the source's indices, so this brings them up to date.
void renumber_extensions(Writing& writing, const Extensions& extensions) {
  const bool any_changed = std::ranges::any_of(
      writing.renumberings, [](const auto& entry) { return entry.second.changed; });
  if (!any_changed) return;
  for (const auto& [name, records] : extensions) {
    if (name == interactivity_name) {
      records[0].refuse("its graph names things by index, so none can be removed or reordered");
    }
    if (knowledge_of(name) == Knowledge::unknown) {
      writing.warn(WarningKind::extension, Severity::warning, records[0].place(),
                   "things were removed or reordered, and rigor does not know this extension, so "
                   "any indices in it may now be wrong");
    }
    for (const Field& record : records) {
      for (const auto& [list, index] : find_references(name, record)) {
        const std::vector<doc::Index>& new_index = writing.renumberings[list].new_index;
        const std::uint64_t old = index.count();
        if (old >= new_index.size()) continue;
        if (!new_index[old]) {
          index.refuse("names " + std::string(list) + '[' + std::to_string(old) +
                       "], which was removed");
        }
        writing.file.json.replace(index, *new_index[old]);
      }
    }
  }
}

/// Whether a file still makes sense to an engine that ignores the extension.
bool has_fallback(std::string_view name) {
  if (name == "KHR_texture_transform") return true;
  return name != draco_name && name != instancing_name &&
         name.find("_texture_") == std::string_view::npos;
}

/// Lists the extensions that writing added, and unlists those that it took the last use of.
/// Those that it avoids are no longer required.
void declare_extensions(Writing& writing) {
  const Extensions before = find_extensions(writing.source_root);
  const Extensions after = find_extensions(writing.file.json.root());
  for (const bool is_required : {false, true}) {
    const Slot list = writing.file.json[is_required ? "extensionsRequired" : "extensionsUsed"];
    std::vector<std::string> listed;
    for (const Field& name : list.field().elements()) {
      if (name.type() == JsonType::text) listed.push_back(name.text());
    }
    std::vector<std::string> names = listed;
    std::erase_if(names, [&](const std::string& name) {
      if (!after.contains(name)) return before.contains(name) || writing.avoids(name);
      return is_required && writing.avoids(name) && has_fallback(name);
    });
    for (const auto& [name, records] : after) {
      if (is_required || before.contains(name) || std::ranges::count(names, name) > 0) continue;
      names.push_back(name);
    }
    for (const std::string& name : writing.required) {
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (names != listed) list.set_or_erase(!names.empty(), Json::array(names));
  }
}

}  // namespace

Writing::Writing(const Document& edited, const GlbOptions& wanted)
    : document(edited), options(wanted) {
  if (const detail::GltfSource* source = document.gltf_source.get()) {
    original = source->read_without_images();
    source_root = source->file.json.root();
    file = {source_root, source->file.buffers};
  } else {
    file.json["asset"]["version"].set("2.0");
    file.json["asset"]["generator"].set("rigor");
  }
}

void Writing::arrange(const Slot& list, std::string_view name, std::span<const doc::Index> sources,
                      std::size_t source_count) {
  Renumbering& renumbering = renumberings[name];
  renumbering.new_index.resize(source_count);
  for (std::uint32_t i = 0; i < sources.size(); ++i) {
    if (sources[i] && !renumbering.new_index[*sources[i]]) renumbering.new_index[*sources[i]] = i;
  }
  for (std::uint32_t i = 0; i < source_count; ++i) {
    if (renumbering.new_index[i] != i) renumbering.changed = true;
  }
  if (!renumbering.changed && sources.size() == source_count) return;

  const Field records = list.field();
  Json arranged = Json::array();
  for (const doc::Index source : sources)
    arranged.push_back(source ? Json(records.at(*source)) : Json());
  list.set_or_erase(!sources.empty(), std::move(arranged));
}

void write_index(const Slot& reference, doc::Index index) {
  index ? reference.set(*index) : reference.erase();
}

void write_properties(const Slot& record, std::span<const doc::Property> properties,
                      std::span<const doc::Property> before) {
  if (std::ranges::equal(properties, before)) return;
  std::map<std::string_view, const doc::Property*> old;
  for (const doc::Property& property : before) old[property.name] = &property;
  for (const doc::Property& property : properties) {
    const auto same_name = old.extract(property.name);
    if (same_name && *same_name.mapped() == property) continue;
    const auto to_json = []<class Value>(const Value& value) {
      if constexpr (std::is_same_v<Value, std::vector<double>>) {
        return Json::array(value);
      } else {
        return Json(value);
      }
    };
    record["extras"][property.name].set(std::visit(to_json, property.value));
  }
  for (const auto& [name, removed] : old) record["extras"][name].erase();
}

Glb write(const Document& document, const GlbOptions& options) {
  Writing writing(document, options);
  decode_compressed_views(writing);
  write_nodes(writing);
  write_cameras_and_lights(writing);
  write_meshes(writing);
  write_skins(writing);
  write_materials(writing);
  write_clips(writing);
  writing.accessors.finish();
  if (options.compress) compress(writing);

  const Extensions extensions = find_extensions(writing.file.json.root());
  const bool has_unknown = std::ranges::any_of(extensions, [](const auto& entry) {
    return knowledge_of(entry.first) == Knowledge::unknown;
  });
  renumber_extensions(writing, extensions);
  drop_unused_data(writing, has_unknown);
  declare_extensions(writing);
  return {encode_glb(std::move(writing.file)), std::move(writing.warnings)};
}

}  // namespace rigor::gltf
