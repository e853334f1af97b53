/// A document's channels, materials and meshes, laid out as a `.rig` file holds them. All refer to
/// the document, which is valid and must outlive them.
#pragma once

#include <deque>
#include <map>
#include <tuple>

#include "rigor/document.hpp"
#include "rigor/runtime/pack.hpp"
#include "rigor/runtime/rig.hpp"

namespace rigor::detail {

/// One channel for each morph target of each node, for each number of a property that a clip
/// animates, and for the visibility of each node that is ever hidden.
class RigChannels {
 public:
  explicit RigChannels(const Document& document);

  [[nodiscard]] std::span<const Channel> all() const { return channels_; }
  [[nodiscard]] std::uint32_t of_morph(std::uint32_t node, std::uint32_t morph) const;
  [[nodiscard]] std::vector<ChannelTrack> tracks_of(const doc::Clip& clip) const;

 private:
  /// The kind, the node, the morph target or the component, and a property's name.
  using Key = std::tuple<doc::ChannelKind, std::uint32_t, std::uint32_t, std::string_view>;

  static Key key_of(const doc::Channel& channel, std::uint32_t component);
  void add(const Key& key, std::string name, float rest);

  std::map<Key, std::uint32_t> indices_;
  std::deque<std::string> names_;
  std::vector<Channel> channels_;
};

/// Every material, in the document's order, and the images that they use.
class RigMaterials {
 public:
  explicit RigMaterials(const Document& document);

  [[nodiscard]] std::span<const RigMaterial> all() const { return materials_; }
  [[nodiscard]] std::span<const RigImage> images() const { return images_; }
  /// Those whose image only a glTF extension gives, or that use a third set of UVs.
  [[nodiscard]] std::size_t textures_left_out() const { return left_out_; }

 private:
  std::vector<RigMaterial> materials_;
  std::vector<RigImage> images_;
  std::size_t left_out_ = 0;
};

/// The skins, and one mesh for each primitive of triangles that a node draws. Throws a `Refusal`.
class RigMeshes {
 public:
  RigMeshes(const Document& document, const Skeleton& skeleton, const RigChannels& channels);

  [[nodiscard]] std::span<const Skin> skins() const { return skins_; }
  [[nodiscard]] std::span<const RigMesh> all() const { return meshes_; }
  /// Every mesh as `pack` takes it, where one without a skin has a skin of its own joint.
  [[nodiscard]] std::span<const SkinnedVertices> measured() const { return measured_; }
  [[nodiscard]] std::size_t primitives_left_out() const { return left_out_; }

 private:
  /// What a mesh refers to that the document does not have in that form.
  struct Arrays {
    std::optional<doc::Primitive>
        used_part;  ///< If the primitive has vertices that it never draws.
    std::vector<std::uint32_t> indices;
    std::vector<Influences> influences;
    std::vector<MorphTarget> morph_targets;
    std::deque<std::vector<Vec3f>> zero_offsets;
    std::optional<Skin> own_joint;
  };

  void add(std::uint32_t node, const doc::Primitive& whole);

  const Document& document_;
  const Skeleton& skeleton_;
  const RigChannels& channels_;
  std::vector<Skin> skins_;
  std::deque<Arrays> arrays_;
  std::vector<RigMesh> meshes_;
  std::vector<SkinnedVertices> measured_;
  std::size_t left_out_ = 0;
};

}  // namespace rigor::detail
