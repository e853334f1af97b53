#include "report/scene/textures.hpp"

#include <algorithm>

#include "rigor/io/detail/base64.hpp"
#include "rigor/io/detail/encode_image.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::draw {
namespace {

using detail::Pixels;

constexpr std::size_t longest_texture_side = 1024;

/// A pixel counts by its opacity, so that the colour of a cut-out's holes does not bleed into it.
Pixels::Rgba mean_of_pixels(const std::array<Pixels::Rgba, 4>& pixels) {
  std::array<unsigned, 4> sums{};
  for (const Pixels::Rgba& pixel : pixels) {
    const unsigned weight = pixel[3] + 1U;
    for (std::size_t channel = 0; channel < 3; ++channel) sums[channel] += pixel[channel] * weight;
    sums[3] += weight;
  }
  const auto mean = [&](std::size_t channel) {
    return static_cast<std::uint8_t>((sums[channel] + sums[3] / 2) / sums[3]);
  };
  return {mean(0), mean(1), mean(2), static_cast<std::uint8_t>(sums[3] / 4 - 1)};
}

Pixels halved(const Pixels& whole) {
  Pixels half{(whole.width + 1) / 2, (whole.height + 1) / 2, {}};
  half.data.reserve(half.width * half.height);
  const auto at = [&](std::size_t x, std::size_t y) {
    return whole.data[std::min(y, whole.height - 1) * whole.width + std::min(x, whole.width - 1)];
  };
  for (std::size_t y = 0; y < whole.height; y += 2) {
    for (std::size_t x = 0; x < whole.width; x += 2)
      half.data.push_back(mean_of_pixels({at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)}));
  }
  return half;
}

}  // namespace

std::vector<std::optional<Pixels>> decode_textures(const Paints& paints) {
  std::vector<std::optional<Pixels>> textures(paints.images().size());
  std::uint64_t pixels_left = std::uint64_t{1} << 27;
  for (std::uint32_t i = 0; i < textures.size(); ++i) {
    Result<Pixels> pixels = detail::catch_refusal(
        {}, [&] { return detail::decode_image(paints.images()[i], pixels_left); });
    if (!pixels) continue;
    const bool shows_alpha = std::ranges::any_of(paints.all(), [&](const Paint& paint) {
      return paint.image == i && paint.alpha_mode != doc::AlphaMode::opaque;
    });
    for (Pixels::Rgba& pixel : pixels->data) pixel[3] = shows_alpha ? pixel[3] : 255;
    while (std::max(pixels->width, pixels->height) > longest_texture_side)
      *pixels = halved(*pixels);
    textures[i] = *std::move(pixels);
  }
  return textures;
}

std::string texture_within(Pixels pixels, std::size_t room) {
  // Encoding is slow, and hardly any image takes less than this.
  constexpr std::size_t most_pixels_per_byte = 32;
  for (; pixels.data.size() > 1; pixels = halved(pixels)) {
    if (pixels.data.size() / most_pixels_per_byte > room) continue;
    std::string file = detail::to_base64(detail::encode_preview(pixels));
    if (file.size() <= room) return file;
  }
  return detail::to_base64(detail::encode_preview(pixels));
}

}  // namespace rigor::draw
