/// What rigor knows of glTF's extensions: above all, which of their numbers are indices.
#pragma once

#include <map>

#include "gltf/json.hpp"

namespace rigor::gltf {

inline constexpr std::string_view draco_name = "KHR_draco_mesh_compression";
inline constexpr std::string_view instancing_name = "EXT_mesh_gpu_instancing";
inline constexpr std::string_view interactivity_name = "KHR_interactivity";
inline constexpr std::string_view lights_name = "KHR_lights_punctual";
inline constexpr std::string_view meshopt_name = "EXT_meshopt_compression";
inline constexpr std::string_view pointer_name = "KHR_animation_pointer";
inline constexpr std::string_view quantization_name = "KHR_mesh_quantization";
inline constexpr std::string_view specular_glossiness_name = "KHR_materials_pbrSpecularGlossiness";
inline constexpr std::string_view visibility_name = "KHR_node_visibility";

enum class Knowledge : std::uint8_t {
  unknown,    ///< It could refer to anything.
  modelled,   ///< A document holds all that it says.
  kept,       ///< It is carried over, and does not mind how the nodes are arranged.
  hierarchy,  ///< It is carried over, and relies on its nodes' parents, children or transforms.
};

[[nodiscard]] Knowledge knowledge_of(std::string_view name);

/// The compression record of a buffer or a view, under either of its names.
[[nodiscard]] Field meshopt_extension(const Field& owner);

/// A material's record of the older specular-glossiness model, if that is all that it has.
[[nodiscard]] Field only_specular_glossiness(const Field& material);

/// Each extension that is present anywhere in the file, with all of its records.
[[nodiscard]] std::map<std::string, std::vector<Field>> find_extensions(const Field& root);

/// An index inside an extension's record.
struct Reference {
  std::string_view list;  ///< "nodes", "meshes", "materials", "textures" or "images".
  Field index;
};

/// The indices in a record of an extension that is `kept` or relies on the hierarchy.
[[nodiscard]] std::vector<Reference> find_references(std::string_view name, const Field& record);

}  // namespace rigor::gltf
