/// glTF's names and codes, for the reader and the writer. Lists follow the order of rigor's enums.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "gltf/json.hpp"
#include "rigor/document.hpp"

namespace rigor::gltf {

template <std::size_t N>
using Names = std::array<std::string_view, N>;

enum ComponentType : std::uint16_t {
  signed_byte = 5120,
  unsigned_byte = 5121,
  signed_short = 5122,
  unsigned_short = 5123,
  unsigned_int = 5125,
  single_float = 5126
};

/// The types of accessor that rigor reads, and how many numbers an element of each has.
inline constexpr Names<5> accessor_types{"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4"};
inline constexpr std::array<std::size_t, 5> accessor_widths{1, 2, 3, 4, 16};

constexpr std::string_view accessor_type(std::size_t width) {
  return accessor_types[std::min<std::size_t>(width - 1, 4)];
}

inline constexpr Names<3> part_names{"rotation", "translation", "scale"};
inline constexpr Names<3> interpolation_names{"STEP", "LINEAR", "CUBICSPLINE"};
inline constexpr Names<3> alpha_mode_names{"OPAQUE", "MASK", "BLEND"};
inline constexpr Names<2> projection_names{"perspective", "orthographic"};
inline constexpr Names<3> light_type_names{"directional", "point", "spot"};
inline constexpr std::array<std::uint32_t, 3> wrap_codes{10497, 33071, 33648};

enum class MeshoptMode : std::uint8_t { attributes, triangles, indices };
enum class MeshoptFilter : std::uint8_t { none, octahedral, quaternion, exponential, color };
inline constexpr Names<3> meshopt_mode_names{"ATTRIBUTES", "TRIANGLES", "INDICES"};
inline constexpr Names<5> meshopt_filter_names{"NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL",
                                               "COLOR"};

/// The members of `extras` that are rigor's own.
inline constexpr std::string_view rule_key = "rigor_rule";
inline constexpr std::string_view channels_key = "rigor_channels";
inline constexpr std::string_view events_key = "rigor_events";

/// Where each of `doc::texture_slots` is, in a material that is a `Field` or a `Slot`.
template <class Place>
std::array<Place, doc::texture_slots.size()> texture_places(const Place& material) {
  const Place surface = material["pbrMetallicRoughness"];
  return {surface["baseColorTexture"], surface["metallicRoughnessTexture"],
          material["emissiveTexture"], material["normalTexture"], material["occlusionTexture"]};
}

/// Calls `visit(place, member)` for each single number of a material, likewise.
template <class Place, class Visit>
void for_each_factor(const Place& material, Visit visit) {
  using doc::Material;
  visit(material["pbrMetallicRoughness"]["metallicFactor"], &Material::metallic);
  visit(material["pbrMetallicRoughness"]["roughnessFactor"], &Material::roughness);
  visit(material["normalTexture"]["scale"], &Material::normal_scale);
  visit(material["occlusionTexture"]["strength"], &Material::occlusion_strength);
  visit(material["alphaCutoff"], &Material::alpha_cutoff);
  visit(material.extension("KHR_materials_emissive_strength")["emissiveStrength"],
        &Material::emissive_strength);
  visit(material.extension("KHR_materials_transmission")["transmissionFactor"],
        &Material::transmission);
}

}  // namespace rigor::gltf
