/// How the meshes of a `.rig` file look. The runtime only hands this to your renderer.
#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "rigor/math.hpp"

namespace rigor {

struct RigImage {
  std::string_view name{};  ///< An export gives it no folder.
  /// An encoded file, as a rule PNG or JPEG. Empty if the game is to find the image by its name.
  std::span<const std::byte> bytes{};
};

enum class TextureWrap : std::uint8_t { repeat, clamp, mirror };

/// A material's use of an image.
struct RigTexture {
  std::optional<std::uint32_t> image{};  ///< One of the rig's. Empty if the slot is not used.
  std::uint32_t uv_set = 0;              ///< 0 for a mesh's `uvs`, 1 for its `second_uvs`.
  TextureWrap wrap_u = TextureWrap::repeat;
  TextureWrap wrap_v = TextureWrap::repeat;
  std::uint16_t magnify = 0;  ///< OpenGL's number for the filter, as in glTF. 0 leaves it to you.
  std::uint16_t minify = 0;
  /// UVs are scaled, turned and then offset, as `KHR_texture_transform` does.
  std::array<float, 2> offset{};
  float rotation = 0;  ///< Radians, anticlockwise.
  std::array<float, 2> scale{1, 1};

  bool operator==(const RigTexture&) const = default;
};

enum class Transparency : std::uint8_t { opaque, mask, blend };

/// glTF's metallic-roughness model, with its defaults. Each factor multiplies its texture.
struct RigMaterial {
  std::string_view name{};
  std::array<float, 4> base_color{1, 1, 1, 1};  ///< Linear RGB, and opacity.
  float metallic = 1;
  float roughness = 1;
  Vec3f emissive{};  ///< Linear RGB, from 0 to 1.
  float emissive_strength = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float transmission = 0;  ///< The share of light that passes through, as it does through glass.

  RigTexture base_color_texture{};
  RigTexture metallic_roughness_texture{};  ///< Roughness in green, metalness in blue.
  RigTexture emissive_texture{};
  RigTexture normal_texture{};
  RigTexture occlusion_texture{};  ///< In red.

  Transparency alpha_mode = Transparency::opaque;
  float alpha_cutoff = 0.5F;  ///< For `mask`.
  bool double_sided = false;
  bool unlit = false;

  bool operator==(const RigMaterial&) const = default;
};

/// Every texture of a material, for code that treats them alike.
inline constexpr std::array rig_textures{
    &RigMaterial::base_color_texture, &RigMaterial::metallic_roughness_texture,
    &RigMaterial::emissive_texture, &RigMaterial::normal_texture, &RigMaterial::occlusion_texture};

}  // namespace rigor
