/// Materials, textures and images.
#include "gltf/extensions.hpp"
#include "gltf/write/writing.hpp"

namespace rigor::gltf {
namespace {

/// Empty for a format that glTF does not know.
std::string_view image_type(std::string_view bytes) {
  if (bytes.starts_with("\x89PNG")) return "image/png";
  if (bytes.starts_with("\xFF\xD8")) return "image/jpeg";
  if (bytes.starts_with("\xABKTX")) return "image/ktx2";
  if (bytes.starts_with("DDS ")) return "image/vnd-ms.dds";
  if (bytes.size() >= 12 && bytes.substr(8, 4) == "WEBP") return "image/webp";
  if (bytes.size() >= 12 && bytes.substr(8, 4) == "avif") return "image/avif";
  return "";
}

void write_image(Writing& writing, const Slot& record, const doc::Image& image,
                 const doc::Image& before) {
  const detail::GltfSource* source = writing.document.gltf_source.get();
  const Field field = record.field();
  std::string reread;
  if (before.provenance && (image.bytes.empty() || !field["uri"])) {
    // This refuses an image that could not be read, and says why.
    std::vector<std::filesystem::path> files;
    reread = source->read_image(before.provenance.index, files);
    if (!field["uri"] && reread == image.bytes) return;
  }
  const std::string& bytes = image.bytes.empty() ? reread : image.bytes;
  const std::string_view type = image_type(bytes);
  if (bytes.empty()) field.refuse("has no data");
  if (type.empty() && !field["mimeType"]) {
    field.refuse("is in no format that glTF knows, and gives no mimeType");
  }
  record["uri"].erase();
  if (!type.empty()) record["mimeType"].set(type);
  record["bufferView"].set(writing.accessors.add_view(bytes));
}

Json sampler_record(const doc::Sampler& sampler) {
  Json record;
  if (sampler.magnify != doc::Filter::automatic)
    record["magFilter"].set(static_cast<int>(sampler.magnify));
  if (sampler.minify != doc::Filter::automatic)
    record["minFilter"].set(static_cast<int>(sampler.minify));
  record["wrapS"].set(wrap_codes[static_cast<std::size_t>(sampler.wrap_u)]);
  record["wrapT"].set(wrap_codes[static_cast<std::size_t>(sampler.wrap_v)]);
  return record;
}

void write_textures(Writing& writing) {
  Json& json = writing.file.json;
  std::map<std::string, std::size_t> samplers;  // By their JSON.
  writing.write_list(
      json["textures"], "textures", &Document::textures,
      [&](const Slot& record, const doc::Texture& texture, const doc::Texture& before, auto) {
        if (texture.image != before.image) write_index(record["source"], texture.image);
        if (texture.sampler == before.sampler) return;
        Json sampler = sampler_record(texture.sampler);
        const auto [entry, is_new] = samplers.try_emplace(sampler.dump());
        if (is_new) entry->second = json["samplers"].append(std::move(sampler));
        record["sampler"].set(entry->second);
      });
}

void write_slot(const Slot& record, const doc::TextureSlot& slot, const doc::TextureSlot& before) {
  if (slot == before) return;
  if (!slot.texture) return record.erase();
  record["index"].set(*slot.texture);
  record["texCoord"].set_or_erase(slot.uv_set != 0, slot.uv_set);
  const Slot transform = record.extension("KHR_texture_transform");
  const auto& [offset, rotation, scale] = slot.transform;
  const doc::UvTransform identity;
  transform["texCoord"].erase();
  transform["offset"].set_or_erase(offset != identity.offset, Json::array(offset));
  transform["rotation"].set_or_erase(rotation != identity.rotation, rotation);
  transform["scale"].set_or_erase(scale != identity.scale, Json::array(scale));
}

void write_material(const Slot& record, const doc::Material& material,
                    const doc::Material& before) {
  const doc::Material plain;
  // glTF has nowhere to put a factor of something that is not in use.
  doc::Material factors = material;
  if (!material.normal_texture.texture) factors.normal_scale = plain.normal_scale;
  if (!material.occlusion_texture.texture) factors.occlusion_strength = plain.occlusion_strength;
  if (material.alpha_mode != doc::AlphaMode::mask && material.alpha_mode != before.alpha_mode) {
    factors.alpha_cutoff = plain.alpha_cutoff;
  }

  if (material.base_color != before.base_color) {
    record["pbrMetallicRoughness"]["baseColorFactor"].set(Json::array(material.base_color));
  }
  const auto places = texture_places(record);
  for (std::size_t i = 0; i < places.size(); ++i) {
    write_slot(places[i], material.*doc::texture_slots[i], before.*doc::texture_slots[i]);
  }
  for_each_factor(record, [&](const Slot& number, float doc::Material::*member) {
    if (factors.*member == before.*member) return;
    number.set_or_erase(factors.*member != plain.*member, factors.*member);
  });
  if (const auto [r, g, b] = material.emissive; material.emissive != before.emissive) {
    record["emissiveFactor"].set(Json::array(std::array{r, g, b}));
  }
  if (material.alpha_mode != before.alpha_mode) {
    record["alphaMode"].set(alpha_mode_names[static_cast<std::size_t>(material.alpha_mode)]);
  }
  if (material.double_sided != before.double_sided)
    record["doubleSided"].set(material.double_sided);
  if (material.unlit != before.unlit) {
    record.extension("KHR_materials_unlit").set_or_erase(material.unlit, Json());
  }
  write_properties(record, material.properties, before.properties);
}

/// An engine without the specular-glossiness model draws such a material plain white, so it gets
/// the metallic-roughness one that the reader made of it as well.
void write_with_fallback(Writing& writing, const Slot& record, const doc::Material& material,
                         doc::Material before) {
  if (only_specular_glossiness(record.field()) &&
      (writing.avoids(specular_glossiness_name) || material != before)) {
    const doc::Material plain;
    before.base_color = plain.base_color;
    before.base_color_texture = {};
    before.metallic = plain.metallic;
    before.roughness = plain.roughness;
    writing.warn(WarningKind::material, Severity::warning, record.field().place(),
                 "engines that lack its specular-glossiness model get its colour, and no metal");
  }
  write_material(record, material, before);
}

}  // namespace

void write_materials(Writing& writing) {
  Json& json = writing.file.json;
  writing.write_list(
      json["materials"], "materials", &Document::materials,
      [&](const Slot& record, const doc::Material& material, const doc::Material& before, auto) {
        write_with_fallback(writing, record, material, before);
      });
  write_textures(writing);
  writing.write_list(json["images"], "images", &Document::images,
                     [&](const Slot& record, const doc::Image& image, const doc::Image& before,
                         auto) { write_image(writing, record, image, before); });
}

}  // namespace rigor::gltf
