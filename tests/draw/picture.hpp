/// Reads an SVG back, as a reader with a ruler would.
#pragma once

#include <pugixml.hpp>

#include "rigor/draw.hpp"
#include "support/near.hpp"

namespace rigor::test {

/// Fails the test if it does not parse.
DrawnTransform typed(std::string_view text);

/// A chain along x, one unit a bone: a stretched shoulder, an elbow turned by `bend` degrees, and
/// then straight on. The last node has one vertex at its origin.
Asset stretched_arm(std::vector<std::string> names, float stretch = 2, float bend = 90);

class Picture {
 public:
  /// Fails the test unless it is well-formed XML.
  explicit Picture(const Result<std::string>& svg);

  [[nodiscard]] std::size_t panels() const;

  /// The points, in pixels with y up, of each element that has all of `classes`.
  [[nodiscard]] std::vector<std::vector<Vec3d>> marks(std::size_t panel,
                                                      const std::string& classes) const;

  /// The end grid of a panel, measured against the start grid's y axis, which is `unit` long.
  [[nodiscard]] Affined end_space(std::size_t panel, double unit = 2) const;

  [[nodiscard]] std::vector<std::string> texts(std::size_t panel) const;
  [[nodiscard]] std::size_t count(const char* xpath) const;

  /// Every number is finite, and every mark and label is inside its viewport.
  void expect_tidy() const;

 private:
  [[nodiscard]] pugi::xml_node panel_node(std::size_t panel) const;
  pugi::xml_document document_;
};

/// Gives an asset that has only a skeleton its one clip.
inline void add_clip(Asset& asset, const doc::Clip& clip) {
  asset.storage = std::make_shared<const Document>(Document{.clips = {clip}});
  asset.clip_info = asset.storage->clips;
  asset.clips = {*Clip::build(asset.skeleton, clip.tracks)};
}

}  // namespace rigor::test
