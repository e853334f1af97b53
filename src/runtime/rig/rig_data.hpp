#pragma once

#include "rig/format.hpp"

namespace rigor::detail {

/// A rig's channels. Its clips hold on to them, since their curves go by these numbers.
struct ChannelList {
  explicit ChannelList(Memory memory) : all(memory) {}

  std::pmr::vector<Channel> all;
  /// The names of those that libraries added, which outlive the libraries' files.
  std::vector<std::shared_ptr<const std::string>> added_names;

  /// The number here of `channel`, which is number `index` of some other list.
  [[nodiscard]] std::optional<std::uint32_t> find(const Channel& channel,
                                                  std::uint32_t index) const;
};

/// The clips of another rig, bound to a character.
struct BoundLibrary {
  std::shared_ptr<const RigData> library;
  std::vector<Clip> clips{};
};

/// What opening a file makes. The spans and names in it point into the file.
struct RigData {
  RigData(Skeleton built, Memory memory)
      : skeleton(std::move(built)),
        clips(memory),
        skins(memory),
        meshes(memory),
        morph_targets(memory),
        measured_bounds(memory),
        materials(memory),
        images(memory) {}

  [[nodiscard]] Memory memory() const { return clips.get_allocator().resource(); }

  Skeleton skeleton;
  std::pmr::vector<Clip> clips;
  std::span<const ClipReach> reaches;  ///< One for each of the file's clips, or none in version 1.
  const Word* words = nullptr;         ///< The whole file.
  std::pmr::vector<Skin> skins;
  std::shared_ptr<const ChannelList> channels;
  std::pmr::vector<RigMesh> meshes;
  std::pmr::vector<std::pmr::vector<MorphTarget>> morph_targets;    ///< For each mesh.
  std::pmr::vector<std::pmr::vector<EntryBounds>> measured_bounds;  ///< The same, in version 1.
  std::pmr::vector<RigMaterial> materials;
  std::pmr::vector<RigImage> images;

  /// In a rig that has had other files' clips added: the one that was opened, of which this is a
  /// copy. `clips` are then that one's, followed by those of each of `libraries`.
  std::shared_ptr<const RigData> file;
  std::vector<std::shared_ptr<const BoundLibrary>> libraries;
};

}  // namespace rigor::detail
