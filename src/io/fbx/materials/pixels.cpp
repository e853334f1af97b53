#include "fbx/materials/pixels.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <memory>

#include "rigor/io/detail/encode_image.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "rigor/math.hpp"

// stb is compiled here and nowhere else, with no symbol that could clash with a program's own copy.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#define STBI_NO_STDIO
#define STBI_ONLY_BMP
#define STBI_ONLY_JPEG
#define STBI_ONLY_PNG
#define STBI_ONLY_TGA
#include <stb_image.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace rigor::detail {
namespace {

constexpr std::uint64_t max_image_pixels = std::uint64_t{8192} * 8192;

/// The most pixels that a file of this size can hold. The decoder fills in what is missing, so a
/// header alone could otherwise claim a vast image.
std::uint64_t most_pixels_in(std::string_view bytes) {
  return std::uint64_t{bytes.size()} * (fbx::is_png_or_jpeg(bytes) ? 8 * 1032 : 64);
}

void append_to_string(void* file, void* bytes, int size) {
  static_cast<std::string*>(file)->append(static_cast<const char*>(bytes),
                                          static_cast<std::size_t>(size));
}

}  // namespace

bool Pixels::has_alpha() const {
  return std::ranges::any_of(data, [](const Rgba& pixel) { return pixel[3] < 255; });
}

Pixels decode_image(std::string_view bytes, std::uint64_t& allowance) {
  const auto* const file = reinterpret_cast<const stbi_uc*>(bytes.data());
  const auto size = static_cast<int>(std::min<std::size_t>(bytes.size(), INT32_MAX));
  int width = 0;
  int height = 0;
  int channels = 0;
  if (stbi_info_from_memory(file, size, &width, &height, &channels) == 0)
    throw Refusal("is not a PNG, JPEG, TGA or BMP image");
  // A BMP that is stored from the top down has a negative height.
  const auto count = static_cast<std::uint64_t>(std::abs(std::int64_t{width} * height));
  if (count == 0 || count > most_pixels_in(bytes)) throw Refusal("is damaged");
  if (count > max_image_pixels)
    throw Refusal("has to be converted, and passes the limit of 8192 by 8192 pixels");
  if (count > allowance)
    throw Refusal("has to be converted, and the model's images pass the limit for that");
  allowance -= count;

  const std::unique_ptr<stbi_uc, void (*)(void*)> decoded(
      stbi_load_from_memory(file, size, &width, &height, &channels, 4), stbi_image_free);
  if (!decoded) throw Refusal("is damaged");
  Pixels pixels{static_cast<std::size_t>(width), static_cast<std::size_t>(height), {}};
  pixels.data.resize(pixels.width * pixels.height);
  std::memcpy(pixels.data.data(), decoded.get(), 4 * pixels.data.size());
  return pixels;
}

std::string encode_preview(const Pixels& pixels) {
  if (pixels.data.size() <= std::size_t{256} * 256 || pixels.has_alpha())
    return fbx::encode_png(pixels);
  constexpr int quality = 88;
  std::string file;
  stbi_write_jpg_to_func(append_to_string, &file, static_cast<int>(pixels.width),
                         static_cast<int>(pixels.height), 4, pixels.data.data(), quality);
  return file;
}

}  // namespace rigor::detail

namespace rigor::fbx {

bool is_png_or_jpeg(std::string_view bytes) {
  return bytes.starts_with("\x89PNG\r\n\x1a\n") || bytes.starts_with("\xFF\xD8\xFF");
}

std::string encode_png(const Pixels& pixels) {
  const int channels = pixels.has_alpha() ? 4 : 3;
  std::vector<std::uint8_t> packed;
  packed.reserve(pixels.data.size() * static_cast<std::size_t>(channels));
  for (const Pixels::Rgba& pixel : pixels.data)
    packed.insert(packed.end(), pixel.begin(), pixel.begin() + channels);

  std::string file;
  if (stbi_write_png_to_func(detail::append_to_string, &file, static_cast<int>(pixels.width),
                             static_cast<int>(pixels.height), channels, packed.data(), 0) == 0) {
    throw std::bad_alloc();
  }
  return file;
}

bool looks_like_normal_map(const Pixels& pixels) {
  const auto blue = std::ranges::count_if(pixels.data, [](const Pixels::Rgba& pixel) {
    return pixel[2] > std::max(pixel[0], pixel[1]) + 16;
  });
  return 2 * static_cast<std::size_t>(blue) > pixels.data.size();
}

Pixels normals_of_heights(const Pixels& heights) {
  // A file does not say how high white is. This is about what a viewport shows.
  constexpr double pixels_from_black_to_white = 4;
  const auto height_at = [&](std::size_t x, std::size_t y) {
    const Pixels::Rgba& pixel =
        heights.data[y % heights.height * heights.width + x % heights.width];
    return brightness(pixel) * (pixels_from_black_to_white / 255);
  };
  const auto to_byte = [](double x) {
    return static_cast<std::uint8_t>(std::lround(127.5 * (x + 1)));
  };
  Pixels normals{heights.width, heights.height, {}};
  normals.data.reserve(heights.data.size());
  // Counting from one width and height in keeps the neighbours' coordinates positive.
  for (std::size_t y = heights.height; y < 2 * heights.height; ++y) {
    for (std::size_t x = heights.width; x < 2 * heights.width; ++x) {
      const Vec3d n = normalize(Vec3d{height_at(x - 1, y) - height_at(x + 1, y),
                                      height_at(x, y + 1) - height_at(x, y - 1), 2});
      normals.data.push_back({to_byte(n.x), to_byte(n.y), to_byte(n.z), 255});
    }
  }
  return normals;
}

}  // namespace rigor::fbx
