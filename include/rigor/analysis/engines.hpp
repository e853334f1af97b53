/// What each engine does with a rig. docs/engines.md says how each fact is known.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "rigor/base/result.hpp"

namespace rigor {

enum class Engine : std::uint8_t {
  three,
  babylon,
  godot,
  unity,
  unreal,
  bevy,
  blender,
  // Each of these stands for any engine that follows that scale rule, and has no other limit.
  classic,
  softimage,
  aligned,
};

/// The real engines.
inline constexpr std::array named_engines{Engine::three,  Engine::babylon, Engine::godot,
                                          Engine::unity,  Engine::unreal,  Engine::bevy,
                                          Engine::blender};

/// How an engine combines a node's local transform with its parent's world transform.
enum class EngineProduct : std::uint8_t {
  matrices,     ///< The `classic` rule.
  vqv,          ///< The `softimage` rule.
  aligned_vqv,  ///< The `aligned` rule.
  /// As `vqv` until a scale is negative. Then it multiplies matrices and decomposes the result.
  unreal,
};

/// How an engine reads skin weights.
struct WeightLimit {
  std::uint32_t per_vertex = 0;  ///< 0 is any number.
  bool keeps_heaviest = false;   ///< Otherwise it keeps those that come first in the file.
  bool normalizes = true;        ///< It scales the weights that it keeps to a sum of 1.

  friend constexpr bool operator==(const WeightLimit&, const WeightLimit&) = default;
};

struct EngineProfile {
  Engine engine = Engine::classic;
  std::string_view name{};   ///< As `--for` takes it.
  std::string_view title{};  ///< As people write it, such as "three.js".
  EngineProduct product = EngineProduct::matrices;
  WeightLimit weights{};
  std::uint32_t joints_per_skin = 0;  ///< 0 is any number.
  /// Every node between two joints of a skin must be a joint too.
  bool needs_connected_joints = false;
  bool needs_one_root = false;   ///< One joint of a skin must be above all its others.
  bool plays_from_zero = false;  ///< A clip that starts later holds its first key until then.
  /// Between two keys it blends quaternions in a straight line, so a long turn runs unevenly.
  bool turns_by_nlerp = false;
  /// It replaces a clip's keys with evenly spaced ones on import, at a rate that the user can set.
  bool resamples = false;
  /// The glTF extensions that stop it from loading a file that needs them, as it comes.
  std::span<const std::string_view> lacked_extensions{};
  std::uint32_t morphs_per_mesh = 0;  ///< 0 is any number.
  bool binds_by_path = false;         ///< Siblings of one name get each other's tracks.
  bool ignores_hiding = false;        ///< It shows a node that a clip hides.
  bool moves_skinned_meshes = false;  ///< A track on a skinned mesh's node moves the mesh.
  bool keeps_last_pose = false;  ///< A part that a clip does not key stays where the last left it.
  /// It throws on a skinned mesh that is drawn without its skin, and on a rig in two scenes.
  bool needs_whole_rigs = false;
};

/// The rate of an engine that resamples unless it is told otherwise, and the most that is advised.
inline constexpr double default_import_fps = 30;
inline constexpr double most_import_fps = 120;

[[nodiscard]] const EngineProfile& profile_of(Engine engine);

/// Whether most engines read this glTF extension, so that `lacked_extensions` says which do not.
[[nodiscard]] bool is_common_extension(std::string_view name);

/// Whether the engine may refuse a file that needs it. A named engine lacks all that are not
/// common.
[[nodiscard]] bool lacks_extension(Engine engine, std::string_view name);

/// Whether it loads a file that `ExportOptions::compress` made.
[[nodiscard]] bool reads_compressed(Engine engine);

/// The enumerator's own name, which `--for`, JSON and Python use too.
[[nodiscard]] std::string_view to_string(Engine engine);

/// A list with commas, such as "three,unreal", in its order and without repeats.
Result<std::vector<Engine>> parse_engines(std::string_view list);

}  // namespace rigor
