/// `.rig` files: all that a character needs, laid out as the runtime uses it. `rigor export` writes
/// them, and docs/rig-format.md describes them.
#pragma once

#include <memory_resource>
#include <ranges>

#include "rigor/runtime/bounds.hpp"
#include "rigor/runtime/material.hpp"
#include "rigor/runtime/playback.hpp"
#include "rigor/runtime/retarget.hpp"
#include "rigor/runtime/skinning.hpp"

namespace rigor {
namespace detail {
struct RigData;
}

/// The name of the channel that is 1 while a foot is planted. Its joint is that foot.
inline constexpr std::string_view contact_channel = "contact";
/// The name of the channel that is 0 while its joint's meshes are hidden.
inline constexpr std::string_view visibility_channel = "visible";

/// The triangles of one draw call. Each attribute is empty, or has an element for each position.
struct RigMesh {
  std::string_view name{};
  std::string_view material{};  ///< Its name.
  std::uint32_t joint = 0;      ///< The joint that carries it, if it has no skin.
  std::optional<std::uint32_t> skin{};
  BindVertices vertices{};  ///< Without a skin it has no influences.
  /// A unit direction, then 1 or -1: the bitangent is `cross(normal, direction)` times that.
  std::span<const std::array<float, 4>> tangents{};
  std::span<const std::array<float, 2>> uvs{};     ///< With v running down the image.
  std::span<const std::array<float, 4>> colors{};  ///< Linear RGBA.
  std::span<const std::uint32_t> indices{};        ///< Three a triangle, anticlockwise.
  std::optional<std::uint32_t> material_index{};   ///< One of the rig's materials, if it has one.
  std::span<const std::array<float, 2>> second_uvs{};
  std::span<const EntryBounds> bounds{};  ///< `write_rig` measures these, and ignores any given.
};

/// A box that holds every vertex of an open rig's mesh, as `deform` puts it with this palette. That
/// is for morph weights from 0 to 1, and any others that the clips of its file reach. For a mesh
/// without a skin, the palette is its joint's world matrix alone.
[[nodiscard]] Bounds bounds_of(const RigMesh& mesh, std::span<const Float3x4> palette);

/// An open `.rig` file, in metres with Y up. It refers to the file's bytes, and so do its skeleton
/// and every clip of that skeleton. It is cheap to copy, and safe to share between threads.
class Rig {
 public:
  /// Checks the whole file, so that nothing in it can crash the runtime. Refuses one that is cut
  /// short, damaged or of a newer version, and bytes that do not start at a multiple of 4. No key,
  /// vertex or name is copied. What else it needs comes from `memory`. Both that and the bytes must
  /// outlive the rig, its skeleton and their clips.
  static Result<Rig> open(std::span<const std::byte> bytes,
                          std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  /// The same, but it takes the bytes, and frees them with the last rig, skeleton or clip.
  static Result<Rig> open(std::vector<std::byte>&& bytes,
                          std::pmr::memory_resource* memory = std::pmr::get_default_resource());

  /// Any other temporary would be gone before the rig is used. Keep it in a variable.
  template <std::ranges::contiguous_range Temporary>
  requires(!std::ranges::borrowed_range<Temporary>) static Result<Rig> open(
      Temporary&& bytes, std::pmr::memory_resource* memory = nullptr) = delete;

  [[nodiscard]] const Skeleton& skeleton() const;
  [[nodiscard]] std::span<const Clip> clips() const;
  [[nodiscard]] std::span<const Skin> skins() const;
  [[nodiscard]] std::span<const Channel> channels() const;
  [[nodiscard]] std::span<const RigMesh> meshes() const;
  [[nodiscard]] std::span<const RigMaterial> materials() const;  ///< None in a file of version 1.
  [[nodiscard]] std::span<const RigImage> images() const;

  /// The first clip of that name, or null. It stays where it is while any rig has that clip.
  [[nodiscard]] const Clip* find_clip(std::string_view name) const;

  /// The joints that the root motion of `clips()[clip]` was taken from, each with all below it. The
  /// others, such as a prop on the floor, did not travel. Empty if the file does not say.
  [[nodiscard]] std::span<const std::uint32_t> carried_joints(std::size_t clip) const;

  /// This rig, with the clips of `library` after its own. They are bound to its skeleton by a
  /// `Retargeter`, and their poses' keys are not copied. Channels bind by name: the rig's keep
  /// their numbers, and those that only the library has come after them. Refuses a library with a
  /// clip that moves a joint which this rig lacks, and names the joint.
  Result<Rig> with_clips_of(const Rig& library, const RetargetOptions& options = {}) const;

  /// This rig without the clips that `library` gave it. Its channels stay as they are.
  [[nodiscard]] Rig without_clips_of(const Rig& library) const;

  /// A box that holds every vertex of every mesh at all times of a clip, before root motion. The
  /// file has it for its own clips. Any other clip, or one of version 1, is played through to find
  /// it, so ask once and keep the answer.
  [[nodiscard]] Bounds bounds(const Clip& clip) const;

  /// A box that holds every vertex of every mesh, given each joint's world matrix.
  [[nodiscard]] Bounds bounds(std::span<const Affinef> world) const;

 private:
  friend detail::Access;
  explicit Rig(std::shared_ptr<const detail::RigData> data) : data_(std::move(data)) {}
  std::shared_ptr<const detail::RigData> data_;
};

/// What `write_rig` puts in a file. The clips and skins are the skeleton's. A file of clips alone
/// has no skins, meshes, materials or images.
struct RigContents {
  Skeleton skeleton{};
  std::span<const Clip> clips{};
  std::span<const Skin> skins{};
  std::span<const Channel> channels{};
  std::span<const RigMesh> meshes{};
  std::span<const RigMaterial> materials{};
  std::span<const RigImage> images{};
  /// `Rig::carried_joints` for each clip, or for none. A joint whose parent is listed is left out.
  std::span<const std::vector<std::uint32_t>> carried_joints{};
};

/// The bytes of a `.rig` file. Refuses contents that `Rig::open` would, such as an index out of
/// range.
Result<std::vector<std::byte>> write_rig(const RigContents& contents);

}  // namespace rigor
