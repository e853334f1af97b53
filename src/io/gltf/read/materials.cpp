#include "gltf/extensions.hpp"
#include "gltf/read/reading.hpp"
#include "gltf/vocabulary.hpp"

namespace rigor::gltf {
namespace {

doc::Wrap read_wrap(const Field& code) {
  const auto index =
      std::ranges::find(wrap_codes, code.count_or(wrap_codes[0])) - wrap_codes.begin();
  if (index == std::ssize(wrap_codes)) code.refuse("is not a wrapping mode of glTF");
  return static_cast<doc::Wrap>(index);
}

void read_texture(const Field& root, const Field& record, doc::Texture& texture) {
  if (record["source"]) texture.image = record["source"].index_into(root["images"]);
  if (!record["sampler"]) return;
  const Field sampler = record["sampler"].element_of(root["samplers"]);
  texture.sampler = {read_wrap(sampler["wrapS"]), read_wrap(sampler["wrapT"]),
                     static_cast<doc::Filter>(sampler["magFilter"].count_or(0)),
                     static_cast<doc::Filter>(sampler["minFilter"].count_or(0))};
}

doc::TextureSlot read_slot(const Field& root, const Field& record) {
  if (!record) return {};
  const Field transform = record.extension("KHR_texture_transform");
  const std::uint64_t uv_set = transform["texCoord"].count_or(record["texCoord"].count_or(0));
  doc::TextureSlot slot{record["index"].index_into(root["textures"]),
                        static_cast<std::uint32_t>(uv_set)};
  transform["offset"].read_numbers(slot.transform.offset);
  transform["scale"].read_numbers(slot.transform.scale);
  slot.transform.rotation = transform["rotation"].float_or(0);
  return slot;
}

void read_material(const Field& root, const Field& record, doc::Material& material) {
  const auto places = texture_places(record);
  for (std::size_t i = 0; i < places.size(); ++i) {
    material.*doc::texture_slots[i] = read_slot(root, places[i]);
  }
  for_each_factor(record, [&](const Field& number, float doc::Material::*member) {
    material.*member = number.float_or(material.*member);
  });
  record["pbrMetallicRoughness"]["baseColorFactor"].read_numbers(material.base_color);
  if (const Field older = only_specular_glossiness(record)) {
    older["diffuseFactor"].read_numbers(material.base_color);
    material.base_color_texture = read_slot(root, older["diffuseTexture"]);
    material.metallic = 0;
    // A texture would vary the glossiness, and its factor is then usually left at a mirror's.
    const float most = older["specularGlossinessTexture"] ? 0.5F : 1;
    material.roughness = 1 - std::clamp(older["glossinessFactor"].float_or(1), 0.0F, most);
  }
  std::array<float, 3> emissive{};
  record["emissiveFactor"].read_numbers(emissive);
  material.emissive = {emissive[0], emissive[1], emissive[2]};
  if (const Field mode = record["alphaMode"]) {
    material.alpha_mode = static_cast<doc::AlphaMode>(mode.one_of(alpha_mode_names));
  }
  material.double_sided = record["doubleSided"].is_true();
  material.unlit = static_cast<bool>(record.extension("KHR_materials_unlit"));
  material.properties = read_properties(record);
}

}  // namespace

void read_materials(Reading& reading) {
  const Field& root = reading.root;
  Document& document = reading.document;
  read_list(reading, root["images"], WarningKind::material, document.images,
            [](const Field&, doc::Image&) {});
  read_list(reading, root["textures"], WarningKind::material, document.textures,
            [&](const Field& record, doc::Texture& into) { read_texture(root, record, into); });
  read_list(reading, root["materials"], WarningKind::material, document.materials,
            [&](const Field& record, doc::Material& into) { read_material(root, record, into); });
}

}  // namespace rigor::gltf
