#include "fbx/materials/materials.hpp"

#include <algorithm>

#include "fbx/nodes/nodes.hpp"

namespace rigor::fbx {
namespace {

float within(double number, double most) {
  return static_cast<float>(number > 0 ? std::min(number, most) : 0);
}

/// A texture replaces an FBX value, where it multiplies a glTF one.
Vec3d factor_of(const ShadingInput& input, bool has_texture) {
  return (has_texture ? Vec3d{1, 1, 1} : input.value) * input.weight;
}

float level_factor_of(const ShadingInput& input, bool has_texture) {
  const Vec3d factor = factor_of(input, has_texture);
  return within((factor.x + factor.y + factor.z) / 3, 1);
}

}  // namespace

MaterialReader::MaterialReader(const Scene& scene, const detail::Folder& folder, Document& document,
                               Warnings& warnings)
    : scene_(scene),
      document_(document),
      warnings_(warnings),
      finder_(scene, folder, document.files, warnings),
      images_(document.images) {}

std::uint32_t MaterialReader::read(const Object* material,
                                   std::span<const std::string_view> uv_names) {
  if (!drafts_.contains(material)) drafts_.emplace(material, read_draft(material));
  const Draft& draft = drafts_.at(material);
  PerSlot<std::uint32_t> sets{};
  for (std::size_t slot = 0; slot < sets.size(); ++slot) {
    const std::string_view name = draft.uv_names[slot];
    const auto found = std::ranges::find(uv_names, name);
    if (found != uv_names.end() && !name.empty()) {
      sets[slot] = static_cast<std::uint32_t>(found - uv_names.begin());
    } else if (material && uv_names.size() > 1 && !is_one_of(name, {"", "default"})) {
      warnings_.warn(WarningKind::material, material->place(),
                     "a texture whose UV set the mesh does not have is given the first");
    }
  }
  const auto [entry, is_new] = materials_.try_emplace(
      {material, sets}, static_cast<std::uint32_t>(document_.materials.size()));
  if (is_new) {
    doc::Material& added = document_.materials.emplace_back(draft.material);
    for (std::size_t slot = 0; slot < sets.size(); ++slot)
      (added.*doc::texture_slots[slot]).uv_set = sets[slot];
  }
  return entry->second;
}

MaterialReader::Draft MaterialReader::read_draft(const Object* material) {
  Draft draft{{.name = "default", .base_color = {0.8F, 0.8F, 0.8F, 1}, .metallic = 0}};
  if (!material) return draft;
  draft.material.name = material->name();
  draft.material.properties = read_user_properties(*material);
  warnings_.attempt(WarningKind::material, material->place(), [&] {
    const Shading shading = read_shading(*material, scene_.is_from_blender(), warnings_);
    draft.material.transmission = within(shading.transmission, 1);
    draft.material.double_sided = shading.double_sided;
    draft.material.unlit = shading.unlit;
    read_colour_and_opacity(shading, draft);
    read_roughness_and_metalness(shading, draft);
    read_emission(shading, draft);
    read_normal_and_occlusion(shading, draft);
  });
  return draft;
}

template <class Make>
std::optional<ImageMaker::Made> MaterialReader::fill(Draft& draft,
                                                     doc::TextureSlot doc::Material::*slot,
                                                     const FileTexture& texture, Make make) {
  if (!texture) return std::nullopt;
  try {
    const ImageMaker::Made made = make();
    const auto [entry, is_new] = textures_.try_emplace(
        {texture.object, made.image}, static_cast<std::uint32_t>(document_.textures.size()));
    if (is_new)
      document_.textures.push_back(
          {detail::tail_of(texture.object->name()), made.image, texture.sampler});
    draft.material.*slot = {.texture = entry->second, .transform = texture.transform};
    const auto position = std::ranges::find(doc::texture_slots, slot) - doc::texture_slots.begin();
    draft.uv_names.at(static_cast<std::size_t>(position)) = texture.uv_set;
    return made;
  } catch (const detail::Refusal& cause) {
    warnings_.lose(WarningKind::texture, texture.object->place(),
                   std::string("not carried, because ") + cause.what());
    return std::nullopt;
  }
}

void MaterialReader::warn_if_placed_differently(const FileTexture& kept, const FileTexture& other) {
  if (kept && other && (kept.transform != other.transform || kept.uv_set != other.uv_set)) {
    warnings_.lose(WarningKind::material, other.object->place(),
                   "it is packed into one image with another texture, and takes that one's "
                   "placement and UV set");
  }
}

void MaterialReader::read_colour_and_opacity(const Shading& shading, Draft& draft) {
  constexpr auto slot = &doc::Material::base_color_texture;
  const FileTexture colour = finder_.find(shading.base_color, shading);
  const FileTexture opacity = finder_.find(shading.opacity, shading);
  std::optional<ImageMaker::Made> both;
  if (opacity) {
    both = fill(draft, slot, colour ? colour : opacity,
                [&] { return images_.with_opacity(colour.file, *opacity.file); });
    warn_if_placed_differently(colour, opacity);
  }
  // The number beside an opacity texture means nothing, even if that texture is missing.
  const float alpha = level_factor_of(shading.opacity, shading.opacity.texture != nullptr);
  const auto colour_alone = [&] {
    return alpha < 1 ? images_.opaque(*colour.file) : images_.plain(*colour.file);
  };
  const bool has_colour = colour && (both || fill(draft, slot, colour, colour_alone));

  // A program that shows the texture ignores the colour, which is often left black. So is the
  // weight at times, and a texture is never there to be hidden.
  ShadingInput base = shading.base_color;
  if (base.texture && !(base.weight > 0)) base.weight = 1;
  if (base.texture && base.value == Vec3d{}) base.value = Shading{}.base_color.value;
  const Vec3d rgb = factor_of(base, has_colour);

  doc::Material& material = draft.material;
  material.base_color = {within(rgb.x, 1), within(rgb.y, 1), within(rgb.z, 1), alpha};
  const doc::AlphaMode plain_mode = alpha < 1 ? doc::AlphaMode::blend : doc::AlphaMode::opaque;
  material.alpha_mode = shading.alpha_mode.value_or(both ? both->alpha_mode : plain_mode);
  if (material.alpha_mode == doc::AlphaMode::mask)
    material.alpha_cutoff = within(shading.alpha_cutoff, 1);
}

void MaterialReader::read_roughness_and_metalness(const Shading& shading, Draft& draft) {
  const FileTexture roughness = finder_.find(shading.roughness, shading);
  const FileTexture metalness = finder_.find(shading.metalness, shading);
  // Where nothing is metal, it does not matter what is in blue.
  const bool ignores_blue = !metalness && level_factor_of(shading.metalness, false) == 0;
  const auto pack = [&] {
    return images_.metallic_roughness(roughness.file, shading.texture_is_glossiness,
                                      ignores_blue ? roughness.file : metalness.file);
  };
  const bool packed = fill(draft, &doc::Material::metallic_roughness_texture,
                           roughness ? roughness : metalness, pack)
                          .has_value();
  warn_if_placed_differently(roughness, metalness);
  draft.material.roughness = level_factor_of(shading.roughness, packed && roughness);
  draft.material.metallic = level_factor_of(shading.metalness, packed && metalness);
}

void MaterialReader::read_emission(const Shading& shading, Draft& draft) {
  if (!(shading.emission.weight > 0)) return;
  const FileTexture texture = finder_.find(shading.emission, shading);
  const bool has_texture = fill(draft, &doc::Material::emissive_texture, texture, [&] {
                             return images_.plain(*texture.file);
                           }).has_value();
  // Without its texture, a surface that glowed in places would glow all over.
  if (shading.emission.texture && !has_texture) return;
  const Vec3d rgb = factor_of(shading.emission, has_texture);
  const float strength = within(std::max({1.0, rgb.x, rgb.y, rgb.z}), 1e6);
  draft.material.emissive = {within(rgb.x / strength, 1), within(rgb.y / strength, 1),
                             within(rgb.z / strength, 1)};
  draft.material.emissive_strength = strength;
}

void MaterialReader::read_normal_and_occlusion(const Shading& shading, Draft& draft) {
  const FileTexture normal = finder_.find(shading.normal, shading);
  if (const auto made = fill(draft, &doc::Material::normal_texture, normal, [&] {
        return images_.normal_map(*normal.file, shading.normal_may_be_height,
                                  shading.normal_green_is_down);
      })) {
    draft.material.normal_scale = static_cast<float>(std::clamp(shading.normal.weight, -1e3, 1e3));
    if (made->was_height) {
      warnings_.warn(WarningKind::material, normal.object->place(),
                     "a bump map becomes a normal map, whose depth is a guess");
    }
  }
  const FileTexture occlusion = finder_.find(shading.occlusion, shading);
  if (fill(draft, &doc::Material::occlusion_texture, occlusion,
           [&] { return images_.plain(*occlusion.file); })) {
    draft.material.occlusion_strength = within(shading.occlusion.weight, 1);
  }
}

}  // namespace rigor::fbx
