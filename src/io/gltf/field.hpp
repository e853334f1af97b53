/// Reading JSON that nobody has checked.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>
#include <string_view>

namespace rigor::detail::gltf {

using Json = nlohmann::ordered_json;

/// JSON in UTF-8, or in UTF-16 with a byte order mark, nested at most `max_nesting` deep.
[[nodiscard]] Json parse_json(std::string_view bytes);

/// A value and its place, such as `nodes[3].scale`. It may be absent, and so may its members.
/// Asking for a type that it does not have is a refusal that names the place.
class Field {
 public:
  explicit Field(const Json& root) : value_(&root) {}

  /// Whether it is present. `null` counts as absent.
  explicit operator bool() const;

  [[nodiscard]] Field operator[](std::string_view key) const;
  [[nodiscard]] Field at(std::size_t index) const;
  [[nodiscard]] Field extension(std::string_view name) const { return (*this)["extensions"][name]; }

  /// The length of an array. An absent one is empty.
  [[nodiscard]] std::size_t size() const;

  [[nodiscard]] std::string text() const;
  [[nodiscard]] std::string text_or(const std::string& fallback) const;
  [[nodiscard]] bool is_true() const;

  /// A whole number from 0 to 2^32 - 1, so that sums and products of two cannot overflow.
  [[nodiscard]] std::uint64_t count() const;
  [[nodiscard]] std::uint64_t count_or(std::uint64_t fallback) const;

  /// An index into `array`, and the element that it names.
  [[nodiscard]] std::uint32_t index_into(const Field& array) const;
  [[nodiscard]] Field element_of(const Field& array) const { return array.at(index_into(array)); }

  /// The position of this text among `choices`.
  [[nodiscard]] std::size_t one_of(std::initializer_list<std::string_view> choices) const;

  /// Fills `out` from an array of as many numbers, each within the range of a float.
  void read_numbers(std::span<float> out) const;

  [[nodiscard]] const std::string& place() const { return place_; }
  [[noreturn]] void refuse(const std::string& cause) const;

 private:
  Field(const Json* value, std::string place) : value_(value), place_(std::move(place)) {}
  [[noreturn]] void refuse_type(const std::string& wanted) const;

  const Json* value_;
  std::string place_;
};

}  // namespace rigor::detail::gltf
