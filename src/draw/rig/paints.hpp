/// What a page keeps of a material: its base colour, the texture of that, and its transparency.
#pragma once

#include <map>

#include "rigor/document/document.hpp"

namespace rigor::draw {

/// The part of a material that a draw call sets. Plain opaque materials all share one.
struct Paint {
  doc::Index image{};  ///< One of `Paints::images`.
  doc::Sampler sampler{};
  doc::AlphaMode alpha_mode = doc::AlphaMode::opaque;
  float alpha_cutoff = 0;

  bool operator==(const Paint&) const = default;
};

/// The part that each vertex carries.
struct VertexLook {
  std::uint32_t paint = 0;
  /// Opacity, red, green and blue in five bits each, from the highest, encoded for a display.
  std::uint32_t colour = 0;
  std::array<float, 2> uv{};  ///< After the texture's transform. Zero without a texture.

  friend auto operator<=>(const VertexLook&, const VertexLook&) = default;
};

class Paints {
 public:
  /// The look of each vertex of one of the document's primitives, whose paint is added.
  std::vector<VertexLook> add(const Document& document, const doc::Primitive& primitive);

  [[nodiscard]] const std::vector<Paint>& all() const { return paints_; }
  /// Encoded, as the document has them.
  [[nodiscard]] const std::vector<std::string>& images() const { return images_; }

 private:
  std::vector<Paint> paints_;
  std::vector<std::string> images_;
  std::map<std::uint32_t, std::uint32_t> image_numbers_;  ///< From the document's to ours.
};

}  // namespace rigor::draw
