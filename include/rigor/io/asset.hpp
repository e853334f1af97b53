#pragma once

#include <filesystem>

#include "rigor/document.hpp"
#include "rigor/runtime.hpp"

namespace rigor {
namespace detail {
struct Source;
}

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
  /// What each vertex's weights summed to in the file. Null if that was 1 for all of them.
  std::shared_ptr<const std::vector<float>> weight_sums{};
  /// Their offsets of `positions`, which apply before the skin. Null if the mesh has none.
  std::shared_ptr<const std::vector<doc::MorphTarget>> morph_targets{};
  std::vector<float> morph_weights{};  ///< One for each target, where no channel gives one.
  /// One for each target, which is empty if the file gives it none. Null if there are no targets.
  std::shared_ptr<const std::vector<std::string>> morph_names{};
  float dual_quaternion = 0;  ///< As in `doc::Skin`.
  /// False if its node is hidden and no clip shows it, or is not in the scene that a glTF file
  /// opens with.
  bool is_shown = true;
};

/// A file built for playing and measuring, in its own axes, units and order. To edit or draw it,
/// get its document.
struct Asset {
  std::filesystem::path path{};
  std::string format{};  ///< For people, such as "glTF 2.0" or "FBX 7500, binary".

  Skeleton skeleton{};  ///< Every node of the file.
  std::vector<Clip> clips{};
  /// One for each clip: its name, its span and its keys as authored, on the file's own clock.
  std::span<const doc::Clip> clip_info{};
  std::vector<Skin> skins{};
  std::vector<std::string> skin_names{};  ///< One for each skin.
  std::vector<Mesh> meshes{};

  std::shared_ptr<const detail::Source> source{};  ///< What `to_document` reads.

  std::vector<Warning> diagnostics{};  ///< What was mended, approximated or left out.
  doc::Space space{};
  /// One for each joint of `skeleton`, as the file has it: which carry a camera or a light, which
  /// are hidden, and so on. For rules and poses, go by `skeleton`.
  std::span<const doc::Node> nodes{};
  bool skins_list_every_bone = true;  ///< As in `Document`.
  /// Owns `clip_info` and `nodes`. Copies share it, and it is never null.
  std::shared_ptr<const Document> storage = std::make_shared<const Document>();
};

/// Builds a valid document for playing. The asset keeps the document, for `to_document`.
Result<Asset> to_asset(Document document);

/// The whole of the asset's file, with the rules that `asset.skeleton` has now. This is when
/// normals, materials and images are read, so it can fail or warn where `load` did not.
Result<Document> to_document(const Asset& asset);

}  // namespace rigor
