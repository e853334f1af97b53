#include <algorithm>
#include <span>

#include "rigor/analysis/deviation.hpp"

namespace rigor {
namespace {

namespace gltf_extensions {

constexpr std::string_view draco = "KHR_draco_mesh_compression";
constexpr std::string_view meshopt = "EXT_meshopt_compression";
constexpr std::string_view newer_meshopt = "KHR_meshopt_compression";
constexpr std::string_view quantization = "KHR_mesh_quantization";
constexpr std::string_view instancing = "EXT_mesh_gpu_instancing";
constexpr std::string_view specular_glossiness = "KHR_materials_pbrSpecularGlossiness";
constexpr std::string_view pointer = "KHR_animation_pointer";
constexpr std::string_view node_visibility = "KHR_node_visibility";
constexpr std::string_view basis = "KHR_texture_basisu";
constexpr std::string_view webp = "EXT_texture_webp";
constexpr std::string_view avif = "EXT_texture_avif";
constexpr std::string_view anisotropy = "KHR_materials_anisotropy";
constexpr std::string_view clearcoat = "KHR_materials_clearcoat";
constexpr std::string_view dispersion = "KHR_materials_dispersion";
constexpr std::string_view ior = "KHR_materials_ior";
constexpr std::string_view iridescence = "KHR_materials_iridescence";
constexpr std::string_view sheen = "KHR_materials_sheen";
constexpr std::string_view specular = "KHR_materials_specular";
constexpr std::string_view transmission = "KHR_materials_transmission";
constexpr std::string_view variants = "KHR_materials_variants";
constexpr std::string_view volume = "KHR_materials_volume";

constexpr auto common = std::to_array<std::string_view>({draco,
                                                         meshopt,
                                                         newer_meshopt,
                                                         quantization,
                                                         instancing,
                                                         specular_glossiness,
                                                         pointer,
                                                         node_visibility,
                                                         basis,
                                                         webp,
                                                         avif,
                                                         anisotropy,
                                                         clearcoat,
                                                         dispersion,
                                                         ior,
                                                         iridescence,
                                                         sheen,
                                                         specular,
                                                         transmission,
                                                         variants,
                                                         volume,
                                                         "KHR_lights_punctual",
                                                         "KHR_materials_emissive_strength",
                                                         "KHR_materials_unlit",
                                                         "KHR_texture_transform"});

constexpr std::array three_lacks{specular_glossiness};
constexpr std::array godot_lacks{draco,      meshopt,      newer_meshopt, quantization,
                                 instancing, avif,         anisotropy,    clearcoat,
                                 dispersion, ior,          iridescence,   sheen,
                                 specular,   transmission, variants,      volume};
constexpr std::array unity_lacks{draco, meshopt, newer_meshopt, avif};
constexpr std::array unreal_lacks{meshopt, newer_meshopt, avif};
constexpr std::array bevy_lacks{
    draco,   meshopt, newer_meshopt, quantization, instancing, specular_glossiness,
    pointer, sheen,   basis,         webp,         avif};
constexpr std::array blender_lacks{meshopt,         webp,        newer_meshopt, instancing,
                                   node_visibility, basis,       avif,          anisotropy,
                                   dispersion,      iridescence, volume};

}  // namespace gltf_extensions

/// In the order of `Engine`.
constexpr std::array<EngineProfile, 10> profiles{{
    {.engine = Engine::three,
     .name = "three",
     .title = "three.js",
     .weights = {.per_vertex = 4},
     .needs_connected_joints = true,
     .plays_from_zero = true,
     .lacked_extensions = gltf_extensions::three_lacks,
     .ignores_hiding = true,
     .needs_whole_rigs = true},
    {.engine = Engine::babylon,
     .name = "babylon",
     .title = "Babylon.js",
     .weights = {.per_vertex = 8},
     .plays_from_zero = true,
     .moves_skinned_meshes = true,
     .keeps_last_pose = true},
    {.engine = Engine::godot,
     .name = "godot",
     .title = "Godot",
     .weights = {.per_vertex = 8},
     .plays_from_zero = true,
     .resamples = true,
     .lacked_extensions = gltf_extensions::godot_lacks},
    {.engine = Engine::unity,
     .name = "unity",
     .title = "Unity",
     .weights = {.per_vertex = 4},
     .plays_from_zero = true,
     .turns_by_nlerp = true,
     .lacked_extensions = gltf_extensions::unity_lacks,
     .ignores_hiding = true},
    {.engine = Engine::unreal,
     .name = "unreal",
     .title = "Unreal",
     .product = EngineProduct::unreal,
     .weights = {.per_vertex = 12, .keeps_heaviest = true},
     .needs_connected_joints = true,
     .needs_one_root = true,
     .plays_from_zero = true,
     .resamples = true,
     .lacked_extensions = gltf_extensions::unreal_lacks,
     .ignores_hiding = true},
    {.engine = Engine::bevy,
     .name = "bevy",
     .title = "Bevy",
     .weights = {.per_vertex = 4, .normalizes = false},
     .joints_per_skin = 256,
     .plays_from_zero = true,
     .lacked_extensions = gltf_extensions::bevy_lacks,
     .morphs_per_mesh = 256,
     .binds_by_path = true,
     .ignores_hiding = true},
    {.engine = Engine::blender,
     .name = "blender",
     .title = "Blender",
     .needs_connected_joints = true,
     .turns_by_nlerp = true,
     .lacked_extensions = gltf_extensions::blender_lacks,
     .ignores_hiding = true},
    {.engine = Engine::classic, .name = "classic", .title = "any engine that multiplies matrices"},
    {.engine = Engine::softimage,
     .name = "softimage",
     .title = "any engine that multiplies VQVs",
     .product = EngineProduct::vqv},
    {.engine = Engine::aligned,
     .name = "aligned",
     .title = "any engine with the aligned rule",
     .product = EngineProduct::aligned_vqv},
}};

/// The items of a list with commas, in its order and without repeats. Each is one of `all`.
template <class Item>
Result<std::vector<Item>> parse_list(std::string_view list, std::span<const Item> all) {
  std::vector<Item> items;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    std::string_view name = list.substr(start, end - start);
    while (name.starts_with(' ')) name.remove_prefix(1);
    start = end + 1;

    const auto found = std::ranges::find(all, name, [](Item item) { return to_string(item); });
    if (found == all.end()) {
      std::string message = "'" + std::string(name) + "' is not one of";
      for (const Item item : all)
        message.append(item == all[0] ? " " : ", ").append(to_string(item));
      return Error{message};
    }
    if (std::ranges::count(items, *found) == 0) items.push_back(*found);
  }
  return items;
}

}  // namespace

const EngineProfile& profile_of(Engine engine) {
  return profiles.at(static_cast<std::size_t>(engine));
}

bool is_common_extension(std::string_view name) {
  return std::ranges::count(gltf_extensions::common, name) > 0;
}

bool lacks_extension(Engine engine, std::string_view name) {
  return is_common_extension(name)
             ? std::ranges::count(profile_of(engine).lacked_extensions, name) > 0
             : std::ranges::count(named_engines, engine) > 0;
}

bool reads_compressed(Engine engine) {
  return !lacks_extension(engine, gltf_extensions::meshopt) &&
         !lacks_extension(engine, gltf_extensions::quantization);
}

std::string_view to_string(Engine engine) { return profile_of(engine).name; }

Result<std::vector<Engine>> parse_engines(std::string_view list) {
  std::array<Engine, profiles.size()> all{};
  std::ranges::transform(profiles, all.begin(), &EngineProfile::engine);
  return parse_list<Engine>(list, all);
}

Result<std::vector<WarningKind>> parse_kinds(std::string_view list) {
  return parse_list<WarningKind>(list, warning_kinds);
}

std::vector<WarningKind> lost_kinds(const std::vector<Warning>& diagnostics,
                                    const std::vector<WarningKind>& accepted) {
  std::vector<WarningKind> lost;
  for (const Warning& one : diagnostics) {
    const bool is_known =
        std::ranges::count(lost, one.kind) + std::ranges::count(accepted, one.kind) > 0;
    if (one.severity == Severity::loss && !is_known) lost.push_back(one.kind);
  }
  return lost;
}

}  // namespace rigor
