#include "gltf/compress/columns.hpp"

#include <meshoptimizer.h>

#include <cmath>
#include <cstring>
#include <mutex>

#include "gltf/file.hpp"

namespace rigor::gltf {
namespace {

template <class Stored>
void store_at(std::string& bytes, std::size_t offset, Stored number) {
  std::memcpy(&bytes[offset], &number, sizeof number);
}

template <class Stored, class Number>
Column column_as(std::span<const Number> numbers, ColumnFormat format) {
  constexpr double largest = std::numeric_limits<Stored>::max();
  constexpr double least = std::numeric_limits<Stored>::lowest();
  const std::size_t width = format.width;
  const std::size_t size = width * sizeof(Stored);
  format.stride = format.mode == MeshoptMode::attributes ? aligned(size) : size;
  Column column{format, std::string(numbers.size() / width * format.stride, '\0')};
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    double number = numbers[i];
    if (std::is_integral_v<Stored>)
      number = std::round(format.normalized ? number * largest : number);
    store_at(column.bytes, i / width * format.stride + i % width * sizeof(Stored),
             static_cast<Stored>(std::clamp(number, least, largest)));
  }
  return column;
}

/// How many bits a signed number needs for the angle to hold, where one of `bits` is off by up to
/// `spread / 2^(bits - 1)`.
int bits_for(double angle, double spread) {
  return angle > spread / (1 << 24) ? static_cast<int>(std::ceil(std::log2(spread / angle))) + 1
                                    : 32;
}

std::vector<unsigned> indices_of(const Column& column) {
  std::vector<unsigned> indices(column.count());
  for (std::size_t i = 0; i < indices.size(); ++i)
    std::memcpy(&indices[i], column.element(i).data(), column.format.stride);
  return indices;
}

}  // namespace

Column float_column(std::span<const float> numbers, std::size_t width, double step) {
  // The exponential filter has an exponent of 8 bits over a mantissa of 24.
  constexpr double largest_mantissa = (1 << 23) - 1;
  constexpr int largest_exponent = 100;
  Column column = column_as<float>(numbers, {single_float, width});
  const int exponent = step > 0 ? std::ilogb(step) : largest_exponent + 1;
  if (std::abs(exponent) > largest_exponent) return column;
  const double scale = std::ldexp(1.0, -exponent);
  if (std::ranges::any_of(numbers, [&](float x) { return std::abs(x * scale) > largest_mantissa; }))
    return column;
  column.format.filter = MeshoptFilter::exponential;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const auto mantissa = static_cast<std::uint32_t>(std::lround(numbers[i] * scale));
    store_at(column.bytes, i * sizeof(float),
             (mantissa & 0xFFFFFFU) | (static_cast<std::uint32_t>(exponent) << 24U));
  }
  return column;
}

Column integer_column(std::span<const float> numbers, std::size_t width, ComponentType type,
                      bool normalized) {
  const ColumnFormat format{type, width, normalized};
  switch (type) {
    case signed_byte: return column_as<std::int8_t>(numbers, format);
    case unsigned_byte: return column_as<std::uint8_t>(numbers, format);
    case signed_short: return column_as<std::int16_t>(numbers, format);
    case unsigned_short: return column_as<std::uint16_t>(numbers, format);
    default: return float_column(numbers, width);
  }
}

Column direction_column(std::span<const float> numbers, std::size_t width, double angle) {
  const int bits = std::max(bits_for(angle, 2.2), 8);
  if (bits > 16) return float_column(numbers, width);
  const std::size_t count = numbers.size() / width;
  std::vector<float> fours(4 * count);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const bool is_sign = i % width == 3;
    fours[i / width * 4 + i % width] = !is_sign ? numbers[i] : numbers[i] < 0 ? -1.0F : 1.0F;
  }
  const std::size_t stride = bits > 8 ? 8 : 4;
  Column column{
      {bits > 8 ? signed_short : signed_byte, width, true, stride, MeshoptFilter::octahedral},
      std::string(count * stride, '\0')};
  meshopt_encodeFilterOct(column.bytes.data(), count, stride, bits, fours.data());
  return column;
}

Column rotation_column(std::span<const float> numbers, double angle) {
  const int bits = std::max(bits_for(angle, 1.25), 8);
  // They decode to 16 bits, and engines do not make them unit again. That shows in any finer ones.
  if (bits > 14) return float_column(numbers, 4);
  std::vector<float> units;
  units.reserve(numbers.size());
  for (std::size_t i = 0; i < numbers.size(); i += 4) {
    const Quatf q = normalize(Quatf{numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]});
    units.insert(units.end(), {q.x, q.y, q.z, q.w});
  }
  constexpr std::size_t stride = 8;
  Column column{{signed_short, 4, true, stride, MeshoptFilter::quaternion},
                std::string(units.size() / 4 * stride, '\0')};
  meshopt_encodeFilterQuat(column.bytes.data(), column.count(), stride, bits, units.data());
  return column;
}

Column index_column(std::span<const std::uint32_t> indices, MeshoptMode mode) {
  // The largest value of a type is reserved, to restart a strip.
  return std::ranges::max(indices) < UINT16_MAX
             ? column_as<std::uint16_t>(indices, {.type = unsigned_short, .mode = mode})
             : column_as<std::uint32_t>(indices, {.type = unsigned_int, .mode = mode});
}

std::vector<float> floats_of(Column column) {
  if (column.format.filter == MeshoptFilter::exponential)
    meshopt_decodeFilterExp(column.bytes.data(), column.count(), column.format.stride);
  std::vector<float> numbers(column.bytes.size() / sizeof(float));
  std::memcpy(numbers.data(), column.bytes.data(), column.bytes.size());
  return numbers;
}

std::string encode_meshopt(const Column& column) {
  // The versions are global settings of meshoptimizer, and its defaults change between releases.
  static std::mutex settings;
  const std::scoped_lock lock(settings);
  meshopt_encodeVertexVersion(0);
  meshopt_encodeIndexVersion(1);

  const std::size_t count = column.count();
  const std::size_t stride = column.format.stride;
  std::vector<unsigned char> packed;
  if (column.format.mode == MeshoptMode::attributes) {
    packed.resize(meshopt_encodeVertexBufferBound(count, stride));
    packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), column.bytes.data(),
                                             count, stride));
    return {packed.begin(), packed.end()};
  }
  const std::vector<unsigned> indices = indices_of(column);
  const std::size_t vertices = std::size_t{std::ranges::max(indices)} + 1;
  if (column.format.mode == MeshoptMode::triangles) {
    packed.resize(meshopt_encodeIndexBufferBound(count, vertices));
    packed.resize(meshopt_encodeIndexBuffer(packed.data(), packed.size(), indices.data(), count));
  } else {
    packed.resize(meshopt_encodeIndexSequenceBound(count, vertices));
    packed.resize(meshopt_encodeIndexSequence(packed.data(), packed.size(), indices.data(), count));
  }
  return {packed.begin(), packed.end()};
}

}  // namespace rigor::gltf
