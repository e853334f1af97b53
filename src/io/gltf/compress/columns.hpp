/// The numbers of an accessor, rounded and laid out as `EXT_meshopt_compression` takes them. Its
/// codec stores each byte as a difference from the element before, so coarse numbers take few bits.
#pragma once

#include <span>

#include "gltf/vocabulary.hpp"

namespace rigor::gltf {

/// What the elements are once they are decoded, and how they get there.
struct ColumnFormat {
  ComponentType type = single_float;
  std::size_t width = 1;
  bool normalized = false;
  std::size_t stride = sizeof(float);
  MeshoptFilter filter = MeshoptFilter::none;
  MeshoptMode mode = MeshoptMode::attributes;

  auto operator<=>(const ColumnFormat&) const = default;
};

struct Column {
  ColumnFormat format{};
  std::string bytes{};

  [[nodiscard]] std::size_t count() const { return bytes.size() / format.stride; }
  [[nodiscard]] std::string_view element(std::size_t index) const {
    return std::string_view(bytes).substr(index * format.stride, format.stride);
  }
};

/// Floats that are multiples of the greatest power of two up to `step`. They keep every digit if
/// that is 0, or too fine for the largest of them.
[[nodiscard]] Column float_column(std::span<const float> numbers, std::size_t width,
                                  double step = 0);

/// The nearest numbers of that type. Normalised ones run up to 1.
[[nodiscard]] Column integer_column(std::span<const float> numbers, std::size_t width,
                                    ComponentType type, bool normalized);

/// Normals, or tangents with their signs, each turned by no more than `angle`.
[[nodiscard]] Column direction_column(std::span<const float> numbers, std::size_t width,
                                      double angle);

/// Quaternions, each turned by no more than about `angle`. Any may change its sign.
[[nodiscard]] Column rotation_column(std::span<const float> numbers, double angle);

/// `mode` is `triangles` for a list of those, whose corners may then come back rotated.
[[nodiscard]] Column index_column(std::span<const std::uint32_t> indices, MeshoptMode mode);

/// The numbers of a `float_column`, as a reader gets them.
[[nodiscard]] std::vector<float> floats_of(Column column);

/// The bitstream, in the versions that the extension specifies and every decoder reads.
[[nodiscard]] std::string encode_meshopt(const Column& column);

}  // namespace rigor::gltf
