#include "fbx/materials/shading.hpp"

#include <algorithm>
#include <cmath>
#include <set>

namespace rigor::fbx {
namespace {

Vec3d grey(double level) { return {level, level, level}; }
double level_of(const Vec3d& colour) { return (colour.x + colour.y + colour.z) / 3; }

/// A material's properties and textures, under the prefix that its kind gives their names. It
/// remembers which textures were asked for.
class Inputs {
 public:
  Inputs(const Object& material, Warnings& warnings) : material_(material), warnings_(warnings) {}

  /// Takes `prefix` if the material has a property `marker` under it.
  bool is_kind(std::string_view prefix, std::string_view marker) {
    prefix_ = prefix;
    if (has(marker)) return true;
    prefix_.clear();
    return false;
  }

  [[nodiscard]] const Object& material() const { return material_; }
  [[nodiscard]] bool has(std::string_view name) const {
    return material_.properties.find_own(full(name)) != nullptr;
  }
  [[nodiscard]] double number(std::string_view name, double fallback = 0) const {
    return material_.properties.number(full(name), fallback);
  }

  /// A property of one number is a grey, and one of two is padded with a zero.
  [[nodiscard]] Vec3d colour(std::string_view name, const Vec3d& fallback = {}) const {
    const Record* const property = material_.properties.find(full(name));
    if (!property) return fallback;
    const std::size_t first = Properties::value_index(*property);
    Vec3d value = grey(property->number(first));
    const std::size_t count = property->values.size() - first;
    if (count > 1) value = {value.x, property->number(first + 1), 0};
    if (count > 2) value.z = property->number(first + 2);
    return value;
  }

  /// Null unless a texture is connected there, and the property `enabled` is missing or not 0.
  const Object* texture(std::string_view name, std::string_view enabled = {}) {
    const std::string input = full(name);
    for (const Link& link : material_.sources) {
      if (link.property != input || !link.object->type().ends_with("Texture")) continue;
      asked_for_.insert(link.object);
      return enabled.empty() || number(enabled, 1) != 0 ? link.object : nullptr;
    }
    return nullptr;
  }

  /// The first of these inputs that has a texture.
  const Object* first_texture(std::initializer_list<std::string_view> names) {
    for (const std::string_view name : names) {
      if (const Object* const found = texture(name)) return found;
    }
    return nullptr;
  }

  /// Warns if an effect that cannot be carried has a weight above 0.
  void lose_if_used(std::string_view weight, const std::string& effect) {
    if (number(weight) > 0)
      warnings_.lose(WarningKind::material, material_.place(), effect + " is not carried");
  }

  void note(const std::string& cause) {
    warnings_.note(WarningKind::material, material_.place(), cause);
  }

  void name_other_textures() {
    std::set<std::string_view> inputs;
    for (const Link& link : material_.sources) {
      // A physical material repeats its textures under older names, and Stingray adds its
      // preview's.
      const bool is_repeat = !link.property.starts_with(prefix_) ||
                             link.property.substr(prefix_.size()).starts_with("mapM");
      const bool is_preview =
          link.property.starts_with("Maya|TEX_global_") || link.property == "Maya|TEX_brdf_lut";
      if (link.object->type().ends_with("Texture") && !asked_for_.contains(link.object) &&
          !is_repeat && !is_preview) {
        inputs.insert(link.property.substr(link.property.rfind('|') + 1, 80));
      }
    }
    std::string list;
    for (const std::string_view input : inputs) list.append(list.empty() ? "" : ", ").append(input);
    if (!list.empty()) {
      warnings_.lose(WarningKind::material, material_.place(),
                     "textures are not carried for " + list);
    }
  }

 private:
  [[nodiscard]] std::string full(std::string_view name) const {
    return prefix_ + std::string(name);
  }

  const Object& material_;
  Warnings& warnings_;
  std::string prefix_;
  std::set<const Object*> asked_for_;
};

void set_glossiness(Shading& shading) {
  shading.roughness.value = grey(1) - shading.roughness.value;
  shading.texture_is_glossiness = true;
}

/// What Lambert, Phong and Blender's materials have in common.
Shading read_classic_colours(Inputs& in) {
  // Old files may give only the product of a colour and its factor.
  const auto weighted = [&](const std::string& name, const Vec3d& fallback) {
    const bool is_product = !in.has(name + "Color") && !in.has(name + "Factor") && in.has(name);
    return ShadingInput{in.colour(is_product ? name : name + "Color", fallback),
                        in.first_texture({name + "Color", name}),
                        is_product ? 1 : in.number(name + "Factor", 1)};
  };
  Shading shading{.base_color = weighted("Diffuse", grey(0.8)),
                  .emission = weighted("Emissive", {})};
  if (!shading.emission.texture) shading.emission.texture = in.texture("EmissiveFactor");
  shading.opacity.texture = in.first_texture({"TransparentColor", "TransparencyFactor"});
  shading.normal.texture = in.texture("NormalMap");
  if (!shading.normal.texture) {
    shading.normal.texture = in.texture("Bump");
    shading.normal_may_be_height = true;
  }
  return shading;
}

Shading read_lambert_or_phong(Inputs& in) {
  Shading shading = read_classic_colours(in);
  // Maya varies the colour and 3ds Max the factor, and both state the result.
  const double transparency =
      in.number("TransparencyFactor") * level_of(in.colour("TransparentColor"));
  shading.opacity.value = grey(in.has("Opacity") ? in.number("Opacity") : 1 - transparency);

  const std::string_view model = in.material().record->child("ShadingModel").text();
  if (is_one_of(model, {"lambert", "Lambert"})) return shading;
  shading.roughness.texture = in.first_texture({"ShininessExponent", "Shininess"});
  shading.texture_is_glossiness = true;
  if (level_of(in.colour("SpecularColor", grey(0.2))) * in.number("SpecularFactor", 1) > 0) {
    if (in.has("SpecularColor")) in.note("a highlight keeps its width, and not its colour");
    // A Phong lobe is as wide as a microfacet one with alpha² = 2 / (exponent + 2), and alpha is
    // the square of roughness.
    const double exponent = in.has("Shininess") && !in.has("ShininessExponent")
                                ? in.number("Shininess")
                                : in.number("ShininessExponent", 20);
    shading.roughness.value = grey(std::pow(2 / (std::max(exponent, 0.0) + 2), 0.25));
  }
  return shading;
}

/// Blender writes its Principled material into the inputs of a Phong one.
Shading read_blender(Inputs& in) {
  Shading shading = read_classic_colours(in);
  shading.opacity.value = grey(1 - in.number("TransparencyFactor"));
  shading.roughness = {grey(1 - std::sqrt(std::max(in.number("Shininess", 20), 0.0)) / 10),
                       in.first_texture({"ShininessExponent", "Shininess"})};
  shading.metalness = {grey(in.number("ReflectionFactor")), in.texture("ReflectionFactor")};
  if (in.number("BumpFactor") > 0) shading.normal.weight = in.number("BumpFactor");
  return shading;
}

/// Maya's Standard Surface, and Arnold's.
Shading read_standard_surface(Inputs& in) {
  const auto input = [&](std::string_view name, double fallback, double weight = 1) {
    return ShadingInput{in.colour(name, grey(fallback)), in.texture(name), weight};
  };
  in.lose_if_used("coat", "a clear coat");
  in.lose_if_used("sheen", "sheen");
  in.lose_if_used("subsurface", "subsurface scattering");
  return {.base_color = input("baseColor", 0.8, in.number("base", 1)),
          .opacity = input("opacity", 1),
          .emission = input("emissionColor", 1, in.number("emission")),
          .roughness = input("specularRoughness", 0.2),
          .metalness = input("metalness", 0),
          .normal = input("normalCamera", 0),
          .normal_may_be_height = true,
          .transmission = in.number("transmission")};
}

Shading read_stingray(Inputs& in) {
  const auto map = [&](const std::string& name) {
    return in.texture("TEX_" + name + "_map", "use_" + name + "_map");
  };
  const Vec3d scale = in.colour("uv_scale", grey(1));
  const Vec3d offset = in.colour("uv_offset");
  Shading shading{
      .base_color = {in.colour("base_color", grey(0.5)), map("color")},
      .opacity = {in.colour("opacity", grey(1))},
      .emission = {in.colour("emissive"), map("emissive"), in.number("emissive_intensity", 1)},
      .roughness = {in.colour("roughness", grey(0.33)), map("roughness")},
      .metalness = {in.colour("metallic"), map("metallic")},
      .normal = {.texture = map("normal")},
      .occlusion = {.texture = map("ao")},
      .uv_scale = {scale.x, scale.y},
      .uv_offset = {offset.x, offset.y}};
  if (in.number("use_opacity_map") != 0) shading.opacity.texture = shading.base_color.texture;
  if (in.has("mask_threshold")) {
    shading.alpha_mode = doc::AlphaMode::mask;
    shading.alpha_cutoff = in.number("mask_threshold");
  }
  return shading;
}

/// 3ds Max's Physical and OpenPBR materials, which differ in their names.
Shading read_max_physical(Inputs& in) {
  const bool is_open = in.has("base_metalness");
  const auto input = [&](const std::string& name, double fallback, double weight = 1) {
    return ShadingInput{in.colour(name, grey(fallback)),
                        in.texture(name + "_map", name + "_map_on"), weight};
  };
  in.lose_if_used(is_open ? "coat_weight" : "coating", "a clear coat");
  in.lose_if_used(is_open ? "fuzz_weight" : "sheen", "sheen");
  in.lose_if_used(is_open ? "subsurface_weight" : "scattering", "subsurface scattering");
  Shading shading{.base_color = input("base_color", 0.5, in.number("base_weight", 1)),
                  .opacity = input(is_open ? "geometry_opacity" : "cutout", 1),
                  .emission = input(is_open ? "emission_color" : "emit_color", 0,
                                    in.number(is_open ? "emission_weight" : "emission")),
                  .roughness = input(is_open ? "specular_roughness" : "roughness", 0),
                  .metalness = input(is_open ? "base_metalness" : "metalness", 0),
                  .normal = input("bump", 0, in.number("bump_map_amt", 1)),
                  .normal_may_be_height = true,
                  .transmission = in.number(is_open ? "transmission_weight" : "transparency")};
  if (!shading.normal.texture) shading.normal = input("geometry_normal", 0);
  if (in.number("roughness_inv") != 0) set_glossiness(shading);
  return shading;
}

/// 3ds Max's two PBR materials: metal and roughness, or specular and glossiness.
Shading read_max_pbr(Inputs& in) {
  Shading shading{
      .base_color = {in.colour("baseColor", in.colour("basecolor", grey(0.5))),
                     in.texture("base_color_map")},
      .opacity = {grey(1), in.texture("opacity_map")},
      .emission = {in.colour("emit_color"), in.texture("emit_color_map")},
      .roughness = {in.colour("roughness", in.colour("glossiness")),
                    in.first_texture({"roughness_map", "Roughness_Map", "glossiness_map"})},
      .metalness = {in.colour("metalness"), in.texture("metalness_map")},
      .normal = {{}, in.texture("norm_map"), in.number("bump_map_amt", 1)},
      .occlusion = {.texture = in.texture("ao_map")},
      .normal_green_is_down =
          in.material().properties.number("3dsMax|settings|normal_flip_green") != 0};
  if (in.number("useGlossiness") == 1) set_glossiness(shading);
  return shading;
}

Shading read_max_gltf(Inputs& in) {
  const auto input = [&](const std::string& name) {
    return ShadingInput{in.colour("main|" + name), in.texture("main|" + name + "Map")};
  };
  const auto strength = [&](const std::string& name) {
    return ShadingInput{{}, in.texture("main|" + name + "Map"), in.number("main|" + name, 1)};
  };
  in.lose_if_used("extension|enableClearCoat", "a clear coat");
  in.lose_if_used("extension|enableSheen", "sheen");
  const double mode = in.number("main|alphaMode");
  const bool transmits = in.number("extension|enableTransmission") != 0;
  return {.base_color = input("baseColor"),
          .opacity = {grey(1), in.texture("main|AlphaMap")},
          .emission = {in.colour("main|emissionColor"), in.texture("main|emissionMap")},
          .roughness = input("roughness"),
          .metalness = input("metalness"),
          .normal = strength("normal"),
          .occlusion = strength("ambientOcclusion"),
          .transmission = transmits ? in.number("extension|transmission") : 0,
          .alpha_mode = mode == 2   ? doc::AlphaMode::mask
                        : mode == 3 ? doc::AlphaMode::blend
                                    : doc::AlphaMode::opaque,
          .alpha_cutoff = in.number("main|alphaCutoff", 0.5),
          .double_sided = in.number("main|DoubleSided") != 0,
          .unlit = in.number("extension|unlit") != 0};
}

/// A physical material has the classic inputs too, as a fallback, so those come last.
Shading read_by_kind(Inputs& in, bool is_from_blender) {
  if (in.is_kind("Maya|", "baseColor")) return read_standard_surface(in);
  if (in.is_kind("Maya|", "base_color")) return read_stingray(in);
  if (in.is_kind("3dsMax|Parameters|", "base_color")) return read_max_physical(in);
  if (in.is_kind("3dsMax|", "main|alphaMode")) return read_max_gltf(in);
  if (in.is_kind("3dsMax|main|", "baseColor") || in.is_kind("3dsMax|main|", "basecolor"))
    return read_max_pbr(in);
  return is_from_blender ? read_blender(in) : read_lambert_or_phong(in);
}

}  // namespace

Shading read_shading(const Object& material, bool is_from_blender, Warnings& warnings) {
  Inputs inputs(material, warnings);
  const Shading shading = read_by_kind(inputs, is_from_blender);
  inputs.name_other_textures();
  return shading;
}

}  // namespace rigor::fbx
