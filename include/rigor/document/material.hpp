#pragma once

#include <array>

#include "rigor/document/common.hpp"
#include "rigor/runtime/material.hpp"

namespace rigor::doc {

struct Image {
  std::string name{};
  /// An encoded file: PNG or JPEG, unless a glTF extension allows more. Empty if a glTF file names
  /// an image that could not be read, and the writer then refuses the document.
  std::string bytes{};
  Provenance provenance{};

  bool operator==(const Image&) const = default;
};

using Wrap = TextureWrap;

/// The values are OpenGL's, as in glTF. `automatic` leaves it to the engine.
enum class Filter : std::uint16_t {
  automatic = 0,
  nearest = 9728,
  linear = 9729,
  nearest_mipmap_nearest = 9984,
  linear_mipmap_nearest = 9985,
  nearest_mipmap_linear = 9986,
  linear_mipmap_linear = 9987
};

struct Sampler {
  Wrap wrap_u = Wrap::repeat;
  Wrap wrap_v = Wrap::repeat;
  Filter magnify = Filter::automatic;
  Filter minify = Filter::automatic;

  bool operator==(const Sampler&) const = default;
};

struct Texture {
  std::string name{};
  Index image{};  ///< Empty where only a glTF extension gives the image.
  Sampler sampler{};
  Provenance provenance{};

  bool operator==(const Texture&) const = default;
};

/// Scales texture coordinates, turns them and then offsets them, as `KHR_texture_transform` does.
struct UvTransform {
  std::array<float, 2> offset{};
  float rotation = 0;  ///< Radians, anticlockwise.
  std::array<float, 2> scale{1, 1};

  bool operator==(const UvTransform&) const = default;
};

/// A material's use of a texture.
struct TextureSlot {
  Index texture{};  ///< Empty if the slot is not used.
  std::uint32_t uv_set = 0;
  UvTransform transform{};

  bool operator==(const TextureSlot&) const = default;
};

using AlphaMode = Transparency;

/// glTF's metallic-roughness model. `BasicMaterial` lists its members.
using Material = BasicMaterial<std::string, TextureSlot, std::vector<Property>, Provenance>;
inline constexpr std::array texture_slots = Material::textures();

}  // namespace rigor::doc
