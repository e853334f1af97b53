#include "rig/paints.hpp"

#include <algorithm>
#include <cmath>

namespace rigor::draw {
namespace {

std::uint32_t packed_colour(const std::array<float, 4>& linear) {
  constexpr float display_gamma = 2.2F;
  const auto five_bits = [](float value, float gamma) {
    const float share = value > 0 ? std::min(value, 1.0F) : 0;
    return static_cast<std::uint32_t>(std::lround(31 * std::pow(share, 1 / gamma)));
  };
  std::uint32_t colour = five_bits(linear[3], 1);
  for (std::size_t channel = 0; channel < 3; ++channel)
    colour = colour * 32 + five_bits(linear[channel], display_gamma);
  return colour;
}

std::array<float, 2> transformed_uv(std::array<float, 2> uv, const doc::UvTransform& transform) {
  const float u = uv[0] * transform.scale[0];
  const float v = uv[1] * transform.scale[1];
  const float cosine = std::cos(transform.rotation);
  const float sine = std::sin(transform.rotation);
  uv = {cosine * u + sine * v + transform.offset[0], cosine * v - sine * u + transform.offset[1]};
  return detail::is_finite(uv[0] + uv[1]) ? uv : std::array<float, 2>{};
}

}  // namespace

std::vector<VertexLook> Paints::add(const Document& document, const doc::Primitive& primitive) {
  const doc::Material material = primitive.material
                                     ? document.materials[*primitive.material]
                                     : doc::Material{.base_color = {0.6F, 0.6F, 0.6F, 1}};
  const doc::TextureSlot& slot = material.base_color_texture;
  const doc::Texture texture = slot.texture ? document.textures[*slot.texture] : doc::Texture{};

  Paint paint{.alpha_mode = material.alpha_mode};
  if (material.alpha_mode == doc::AlphaMode::mask) paint.alpha_cutoff = material.alpha_cutoff;
  if (texture.image && slot.uv_set < primitive.uv_sets.size()) {
    const auto [number, is_new] =
        image_numbers_.try_emplace(*texture.image, static_cast<std::uint32_t>(images_.size()));
    if (is_new) images_.push_back(document.images[*texture.image].bytes);
    paint.image = number->second;
    paint.sampler = texture.sampler;
  }
  const auto index =
      static_cast<std::uint32_t>(std::ranges::find(paints_, paint) - paints_.begin());
  if (index == paints_.size()) paints_.push_back(paint);

  std::vector<VertexLook> looks(primitive.positions.size());
  for (std::size_t vertex = 0; vertex < looks.size(); ++vertex) {
    std::array<float, 4> colour = material.base_color;
    for (std::size_t channel = 0; channel < 4 && !primitive.color_sets.empty(); ++channel)
      colour[channel] *= primitive.color_sets[0][vertex][channel];
    looks[vertex] = {index, packed_colour(colour)};
    if (paint.image)
      looks[vertex].uv = transformed_uv(primitive.uv_sets[slot.uv_set][vertex], slot.transform);
  }
  return looks;
}

}  // namespace rigor::draw
