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

namespace detail {
struct NotKept {
  bool operator==(const NotKept&) const = default;
};
}  // namespace detail

/// glTF's metallic-roughness model, with its defaults. Each factor multiplies its texture. A rig
/// and a document differ only in how they hold a name and a texture, and in the last two members.
template <class Name, class TextureUse, class Properties = detail::NotKept,
          class Provenance = detail::NotKept>
struct BasicMaterial {
  Name name{};
  std::array<float, 4> base_color{1, 1, 1, 1};  ///< Linear RGB, and opacity.
  float metallic = 1;
  float roughness = 1;
  Vec3f emissive{};  ///< Linear RGB, from 0 to 1.
  float emissive_strength = 1;
  float normal_scale = 1;
  float occlusion_strength = 1;
  float transmission = 0;  ///< The share of light that passes through, as it does through glass.

  TextureUse base_color_texture{};
  TextureUse metallic_roughness_texture{};  ///< Roughness in green, metalness in blue.
  TextureUse emissive_texture{};
  TextureUse normal_texture{};
  TextureUse occlusion_texture{};  ///< In red.

  Transparency alpha_mode = Transparency::opaque;
  float alpha_cutoff = 0.5F;  ///< For `mask`.
  bool double_sided = false;
  bool unlit = false;

  Properties properties{};
  Provenance provenance{};

  bool operator==(const BasicMaterial&) const = default;

  /// Every texture, for code that treats them alike.
  static constexpr auto textures() {
    return std::array{&BasicMaterial::base_color_texture,
                      &BasicMaterial::metallic_roughness_texture, &BasicMaterial::emissive_texture,
                      &BasicMaterial::normal_texture, &BasicMaterial::occlusion_texture};
  }
};

using RigMaterial = BasicMaterial<std::string_view, RigTexture>;
inline constexpr std::array rig_textures = RigMaterial::textures();

}  // namespace rigor
