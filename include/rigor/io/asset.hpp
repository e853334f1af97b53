#pragma once

#include <filesystem>

#include "rigor/runtime.hpp"

namespace rigor {
namespace detail {
struct Source;
}

/// A clip as its file describes it.
struct ClipInfo {
  std::string name{};
  float start = 0;  ///< The span that the file says to play, in its own seconds.
  float end = 0;
  std::vector<Track> tracks{};  ///< The keys as authored. For FBX, as sampled from its curves.
};

/// One drawn piece of geometry, with as much as it takes to say where its vertices go.
struct Mesh {
  std::uint32_t node = 0;
  /// In the node's space, or in the skin's bind pose. Nodes that draw one mesh share them.
  std::shared_ptr<const std::vector<Vec3f>> positions{};
  /// An index into `Asset::skins`. A skinned mesh ignores its node's transform.
  std::optional<std::uint32_t> skin{};
  /// For a skinned mesh, one or more sets of four with an element for each position. A vertex's
  /// weights sum to 1 over all the sets, so its position is the sum of what each set gives.
  std::shared_ptr<const std::vector<std::vector<Influences>>> influences{};
};

/// The transforms of a glTF or FBX file, in the file's own axes, units and order.
struct Asset {
  std::filesystem::path path{};
  std::string format{};  ///< For people, such as "glTF 2.0" or "FBX 7500, binary".

  Skeleton skeleton{};  ///< Every node of the file.
  std::vector<Clip> clips{};
  std::vector<ClipInfo> clip_info{};  ///< One for each clip.
  std::vector<Skin> skins{};
  std::vector<std::string> skin_names{};  ///< One for each skin.
  std::vector<Mesh> meshes{};

  /// What was mended, approximated or left out. Each names its place in the file.
  std::vector<std::string> warnings{};

  std::shared_ptr<const detail::Source> source{};  ///< What a rewrite needs to lose nothing.
};

}  // namespace rigor
