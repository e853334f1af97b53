/// The records of a `.rig` file. docs/rig-format.md describes them for other programs. Once
/// released, they and the records of clip_data.hpp must never change: a new layout is a new
/// version. Version 2 only adds fields at the ends of the file's header and a clip's, and zeros
/// there mean what version 1 did.
#pragma once

#include <cstddef>

#include "clips/clip_data.hpp"
#include "rigor/runtime/rig.hpp"

namespace rigor::detail {

/// As in PNG, a transfer that treats the file as text changes these bytes.
inline constexpr std::array<char, 8> rig_magic{'\x89', 'R', 'I', 'G', '\r', '\n', '\x1A', '\n'};
inline constexpr std::uint32_t rig_version = 2;

/// Stands in a record for a skin, a material or an image that is not there.
inline constexpr std::uint32_t no_record = 0xFFFFFFFF;

struct JointRecord {
  TextRun name;
  std::int32_t parent;
  std::uint32_t rule;
  std::array<float, 10> rest;  ///< A `VQVf`.
};

/// `HeaderWords` is how much of a `ClipHeader` the version has.
template <std::size_t HeaderWords>
struct ClipRecordOf {
  std::array<Word, HeaderWords> header;
  std::uint32_t first_word;  ///< The offsets in its header count from here.
};

using ClipRecord = ClipRecordOf<sizeof(ClipHeader) / sizeof(Word)>;
using Version1ClipRecord = ClipRecordOf<34>;

struct SkinRecord {
  Table<std::uint32_t> joints;
  Table<Affinef> inverse_binds;
};

struct ChannelRecord {
  TextRun name;
  std::uint32_t joint;
  float rest;
};

struct MorphRecord {
  std::uint32_t channel;
  Table<std::uint32_t> vertices;
  Table<Vec3f> positions;
  Table<Vec3f> normals;
};

struct MeshRecord {
  TextRun name;
  TextRun material;
  std::uint32_t joint;
  std::uint32_t skin;
  Table<Vec3f> positions;
  Table<Vec3f> normals;
  Table<Influences> influences;
  Table<std::array<float, 4>> tangents;
  Table<std::array<float, 2>> uvs;
  Table<std::array<float, 4>> colors;
  Table<std::uint32_t> indices;
  Table<MorphRecord> morph_targets;
};

/// What version 2 says of a clip, beside its keys.
struct ClipReach {
  Bounds bounds;
  Table<std::uint32_t> carried_joints;
};

/// What version 2 adds to a mesh.
struct DrawRecord {
  std::uint32_t material = no_record;
  Table<std::array<float, 2>> second_uvs;
  Table<EntryBounds> bounds;
};

struct TextureRecord {
  std::uint32_t image;
  std::uint16_t uv_set;
  std::uint8_t wrap_u;
  std::uint8_t wrap_v;
  std::uint16_t magnify;
  std::uint16_t minify;
  std::array<float, 2> offset;
  float rotation;
  std::array<float, 2> scale;
};

struct MaterialRecord {
  TextRun name;
  std::array<float, 4> base_color;
  float metallic;
  float roughness;
  Vec3f emissive;
  float emissive_strength;
  float normal_scale;
  float occlusion_strength;
  float transmission;
  float alpha_cutoff;
  std::uint16_t alpha_mode;
  std::uint8_t double_sided;
  std::uint8_t unlit;
  std::array<TextureRecord, rig_textures.size()> textures;
};

struct ImageRecord {
  TextRun name;
  Table<std::byte> bytes;
};

/// At the start of the file. Every version starts with the magic bytes and the version.
struct RigHeader {
  std::array<char, 8> magic = rig_magic;
  std::uint32_t version = rig_version;
  std::uint32_t word_count = 0;  ///< Of the whole file. It is a multiple of 16.
  std::array<std::uint32_t, 2> checksum{};

  Table<char> text;
  Table<JointRecord> joints;
  Table<Mat3f> shears;  ///< One for each joint, or none.
  Table<ClipRecord> clips;
  Table<SkinRecord> skins;
  Table<ChannelRecord> channels;
  Table<MeshRecord> meshes;

  // From version 2 on.
  Table<DrawRecord> draws;   ///< One for each mesh.
  Table<ClipReach> reaches;  ///< One for each clip.
  Table<MaterialRecord> materials;
  Table<ImageRecord> images;
};

inline constexpr std::size_t version_1_header_bytes = offsetof(RigHeader, draws);

// No record has padding, so each has the same bytes from every compiler.
static_assert(version_1_header_bytes == 80 && sizeof(JointRecord) == 56 &&
              sizeof(ClipRecord) == 148 && sizeof(SkinRecord) == 16 &&
              sizeof(ChannelRecord) == 16 && sizeof(MorphRecord) == 28 &&
              sizeof(MeshRecord) == 88 && sizeof(Influences) == 24 && sizeof(Affinef) == 48 &&
              sizeof(Mat3f) == 36 && alignof(Affinef) == 4 && alignof(Mat3f) == 4);
static_assert(sizeof(RigHeader) == 112 && sizeof(DrawRecord) == 20 && sizeof(EntryBounds) == 28 &&
              sizeof(TextureRecord) == 32 && sizeof(MaterialRecord) == 228 &&
              sizeof(ImageRecord) == 16 && sizeof(ClipReach) == 32);
static_assert(sizeof(SampleGrid) == 32 && sizeof(Timeline) == 12 && sizeof(SharedGroup) == 20 &&
              sizeof(StaggeredGroup) == 32 && sizeof(PackedGroup) == 12 && sizeof(Segment) == 8 &&
              sizeof(ExtrasHeader) == 44 && sizeof(Curve) == 16 && sizeof(EventRecord) == 12);

/// Checks the runs of one table that records refer to. Together they may be no longer than the
/// table, so that many records cannot ask for the same work again and again.
class RunBudget {
 public:
  explicit RunBudget(std::uint64_t table_size) : size_(table_size), left_(table_size) {}

  /// Whether the run is within the table, and within what the runs before it have left.
  [[nodiscard]] bool take(std::uint64_t first, std::uint64_t count) {
    if (!is_within(first, count, size_) || count > left_) return false;
    left_ -= count;
    return true;
  }

 private:
  std::uint64_t size_;
  std::uint64_t left_;
};

/// What makes the clip unsafe to play or to take apart, if anything. Its words are within the file.
[[nodiscard]] const char* clip_fault(const ClipData& clip, std::size_t channels, Memory scratch);

}  // namespace rigor::detail
