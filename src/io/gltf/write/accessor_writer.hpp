#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "gltf/file.hpp"
#include "gltf/vocabulary.hpp"

namespace rigor::gltf {

/// What an accessor is for. That settles its view's target and whether it states its bounds.
enum class Use : std::uint8_t { data, times, matrices, attribute, positions, indices };

template <class Element>
[[nodiscard]] std::string_view bytes_of(const std::vector<Element>& elements) {
  return {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)};
}

/// An accessor that has no data yet.
[[nodiscard]] Json accessor_record(ComponentType type, std::size_t count, std::size_t width);

/// `floats` are elements of `width` numbers. `with_zero` counts an element of zeros among them.
void state_bounds(Json& accessor, std::string_view floats, std::size_t width, bool with_zero);

/// Marks a view of vertices or of indices as such.
void state_target(const Slot& view, Use use);

/// Appends views and accessors to a file. Equal data is stored once.
class AccessorWriter {
 public:
  explicit AccessorWriter(File& file) : file_(file) {}

  /// Points `reference` at an accessor of `elements`, which are made of numbers of type `Number`.
  /// `width` numbers make one element of the accessor. There is at least one.
  template <class Number = float, class Element>
  void write(const Slot& reference, const std::vector<Element>& elements, std::size_t width,
             Use use) {
    constexpr ComponentType type = std::is_same_v<Number, float> ? single_float
                                   : sizeof(Number) == 4         ? unsigned_int
                                   : sizeof(Number) == 2         ? unsigned_short
                                                                 : unsigned_byte;
    const std::string_view bytes = bytes_of(elements);
    point(reference, add(bytes, {type, bytes.size() / sizeof(Number) / width, width, use}));
  }

  /// The same for `count` vectors that are zero but for `offsets`, which belong to `vertices`. The
  /// accessor is sparse where that is smaller.
  void write_offsets(const Slot& reference, std::size_t count, std::vector<std::uint32_t> vertices,
                     std::vector<Vec3f> offsets, Use use);

  std::size_t add_view(std::string_view bytes);

  /// Points a view that exists at a new copy of `bytes`.
  void fill_view(const Slot& view, std::string_view bytes);

  /// Writes the data that is still pending. Call it once, last.
  void finish();

  /// For each accessor that a reference was taken from, the first that took its place.
  [[nodiscard]] const std::map<std::size_t, std::size_t>& successors() const { return successors_; }

 private:
  struct Format {
    ComponentType type;
    std::size_t count;
    std::size_t width;
    Use use;
    bool operator==(const Format&) const = default;
  };
  struct Written {
    Format format;
    std::size_t offset;  ///< In `packed_` for data and times, otherwise in the buffer.
    std::size_t index;
  };

  std::size_t add(std::string_view bytes, const Format& format);
  void point(const Slot& reference, std::size_t accessor);
  void pack(const Slot& owner, std::string_view bytes);

  File& file_;
  std::optional<std::size_t> buffer_;
  /// Keys and sparse data share one view, which keeps the JSON short.
  std::string packed_;
  std::optional<std::size_t> packed_view_;
  std::unordered_multimap<std::size_t, Written> by_hash_;
  std::map<std::size_t, std::size_t> successors_;
};

}  // namespace rigor::gltf
