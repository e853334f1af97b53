#pragma once

#include <filesystem>
#include <memory>

#include "rigor/base/warning.hpp"
#include "rigor/document/clip.hpp"
#include "rigor/document/material.hpp"
#include "rigor/document/mesh.hpp"
#include "rigor/document/node.hpp"

namespace rigor {
namespace detail {
struct GltfSource;
}

/// A rig with all that it takes to draw and play it. Elements refer to each other by their
/// positions in these lists. Change anything; `validate` says whether the result holds together.
struct Document {
  std::string format{};  ///< Of the file that it came from, for people. Empty if there was none.
  doc::Space space{};

  std::vector<doc::Node> nodes{};
  std::vector<doc::Clip> clips{};
  std::vector<doc::Skin> skins{};
  std::vector<doc::Mesh> meshes{};
  std::vector<doc::Material> materials{};
  std::vector<doc::Texture> textures{};
  std::vector<doc::Image> images{};
  std::vector<doc::Camera> cameras{};
  std::vector<doc::Light> lights{};

  std::vector<Warning> warnings{};  ///< What was mended, approximated or left out so far.

  /// The extensions of a glTF source that rigor keeps without modelling them, by name.
  std::vector<std::string> extensions{};
  /// The glTF file that it came from, if any, which the writer takes everything else from. Copies
  /// of a document share it.
  std::shared_ptr<const detail::GltfSource> gltf_source{};

  /// Whether each skin is meant to list every bone between its joints, as in glTF. An FBX skin
  /// lists only those with weights, and importers find the rest by their type.
  bool skins_list_every_bone = true;

  /// The file that it was loaded from, then the buffers and images that this refers to and that
  /// exist. Empty for a model in memory.
  std::vector<std::filesystem::path> files{};

  /// Neither the file nor the user gave this part of `space`, as a BVH file cannot.
  bool unit_is_assumed = false;
  bool axes_are_assumed = false;
};

}  // namespace rigor
