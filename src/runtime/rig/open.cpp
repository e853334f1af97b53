/// Opens a `.rig` file of any version, and checks all that the runtime takes on trust.
#include <algorithm>

#include "rig/bounds.hpp"
#include "rig/format.hpp"
#include "rig/rig_data.hpp"
#include "rig/scans.hpp"
#include "rigor/runtime/detail/copy_material.hpp"
#include "skinning/skin_data.hpp"

namespace rigor {
namespace detail {
namespace {

/// `bytes` hold a whole header. The tables that its version lacks are empty.
RigHeader header_of(std::span<const std::byte> bytes) {
  RigHeader header;
  std::memcpy(static_cast<void*>(&header), bytes.data(), version_1_header_bytes);
  if (header.version > 1) std::memcpy(&header, bytes.data(), sizeof header);
  return header;
}

/// The words of a file whose header is sound, or why it is not.
Result<std::span<const Word>> words_of(std::span<const std::byte> bytes) {
  const std::span<const std::byte> magic = std::as_bytes(std::span(rig_magic));
  const std::size_t compared = std::min(bytes.size(), magic.size());
  if (!std::ranges::equal(bytes.first(compared), magic.first(compared)))
    return Error{"it is not a .rig file, or it was copied as text", ErrorKind::unsupported};
  const auto cut_short = [&](const std::string& wanted) {
    return Error{"the .rig file is cut short: it has " + std::to_string(bytes.size()) +
                 " bytes of " + wanted};
  };
  // A file is whole cache lines, so even one of version 1 is longer than the latest header.
  if (bytes.size() < sizeof(RigHeader))
    return cut_short("at least " + std::to_string(sizeof(RigHeader)));
  const RigHeader header = header_of(bytes);
  if (header.version > rig_version) {
    return Error{"the .rig file has version " + std::to_string(header.version) +
                     ", which is newer than this rigor reads (" + std::to_string(rig_version) + ")",
                 ErrorKind::unsupported};
  }
  if (header.word_count > bytes.size() / sizeof(Word))
    return cut_short(std::to_string(std::uint64_t{header.word_count} * sizeof(Word)));
  if (reinterpret_cast<std::uintptr_t>(bytes.data()) % alignof(Word) != 0)
    return Error{"the bytes of a .rig file must start at an address that is a multiple of 4"};

  const std::span words(reinterpret_cast<const Word*>(bytes.data()), header.word_count);
  if (header.version == 0 || words.size_bytes() < sizeof header || words.size() % block_size != 0 ||
      checksum_of(words) != header.checksum) {
    return Error{"the .rig file is damaged: its checksum is wrong"};
  }
  return words;
}

bool are_below(std::span<const std::uint32_t> indices, std::size_t limit) {
  return indices.empty() || highest_field(indices, ~Word{0}) < limit;
}

std::optional<std::uint32_t> index_or_none(std::uint32_t index) {
  return index == no_record ? std::nullopt : std::optional(index);
}

/// Reads the records of a file. One that points outside the file reads as empty, and is remembered.
class RigReader {
 public:
  RigReader(std::span<const Word> words, Memory memory)
      : words_(words),
        header_(header_of(std::as_bytes(words))),
        memory_(memory),
        allowance_(words.size_bytes()),
        text_(read(header_.text)),
        text_runs_(text_.size()) {}

  [[nodiscard]] const RigHeader& header() const { return header_; }
  [[nodiscard]] bool went_outside() const { return went_outside_; }

  /// Tables may not add up to more than the file, so a few bytes cannot be made to ask for endless
  /// work.
  template <class Entry>
  std::span<const Entry> read(Table<Entry> table) {
    if (table.fits(words_.size()) && table.in(words_.data()).size_bytes() <= allowance_) {
      allowance_ -= table.in(words_.data()).size_bytes();
      return table.in(words_.data());
    }
    went_outside_ = true;
    return {};
  }

  std::string_view read(TextRun run) {
    if (text_runs_.take(run.first, run.count)) return {text_.data() + run.first, run.count};
    went_outside_ = true;
    return {};
  }

  Result<Skeleton> skeleton() {
    const std::span<const JointRecord> records = read(header_.joints);
    const std::span<const Mat3f> shears = read(header_.shears);
    if (!shears.empty() && shears.size() != records.size())
      return Error{"only some joints have a shear"};
    std::pmr::vector<Joint> joints(records.size(), memory_);
    std::pmr::vector<std::string_view> names(records.size(), memory_);
    for (std::size_t i = 0; i < records.size(); ++i) {
      names[i] = read(records[i].name);
      joints[i].parent = records[i].parent;
      joints[i].rule = static_cast<ScaleRule>(std::min(records[i].rule, 0xFFU));
      joints[i].rest = std::bit_cast<VQVf>(records[i].rest);
      if (!shears.empty()) joints[i].shear = shears[i];
    }
    return build_skeleton(std::move(joints), std::move(names));
  }

  template <std::size_t HeaderWords>
  Result<Clip> clip(const ClipRecordOf<HeaderWords>& record, const RigData& rig) {
    decltype(ClipRecord::header) whole{};
    std::ranges::copy(record.header, whole.begin());
    const auto header = std::bit_cast<ClipHeader>(whole);
    const std::span<const Word> words = read(Table<Word>{record.first_word, header.word_count});
    if (went_outside_) return Error{"it lies outside the file"};
    auto data = std::allocate_shared<ClipData>(
        std::pmr::polymorphic_allocator<>(memory_),
        ClipData{header, words.data(), Access::data(rig.skeleton).hierarchy, rig.skeleton});
    data->links.channels = rig.channels;
    if (const char* const fault = clip_fault(*data, header_.channels.count, memory_))
      return Error{fault};
    data->resting = find_resting_branches(*data);
    return Access::handle<Clip>(std::move(data));
  }

  Result<RigMaterial> material(const MaterialRecord& record) {
    if (record.alpha_mode > static_cast<unsigned>(Transparency::blend))
      return Error{"its alpha mode is unknown"};
    RigMaterial material{read(record.name)};
    copy_factors(record, material);
    for (std::size_t i = 0; i < rig_textures.size(); ++i) {
      const TextureRecord& stored = record.textures[i];
      RigTexture& texture = material.*rig_textures[i];
      texture = {index_or_none(stored.image), stored.uv_set};
      copy_sampler(stored, texture);
      copy_uv_transform(stored, texture);
      if (texture.image >= header_.images.count)
        return Error{"a texture's image is not one of the rig's"};
      if (texture.uv_set > 1 || std::max(texture.wrap_u, texture.wrap_v) > TextureWrap::mirror)
        return Error{"a texture's UV set or wrapping is unknown"};
    }
    return material;
  }

  Result<RigMesh> mesh(const MeshRecord& record, const DrawRecord& draw,
                       std::span<const Skin> skins, std::pmr::vector<MorphTarget>& targets) {
    const std::size_t count = record.positions.count;
    const auto is_optional_for = [](std::size_t size, std::size_t wanted) {
      return size == 0 || size == wanted;
    };
    for (const MorphRecord& morph : read(record.morph_targets)) {
      const MorphTarget& target = targets.emplace_back(MorphTarget{
          morph.channel, read(morph.vertices), read(morph.positions), read(morph.normals)});
      if (target.channel >= header_.channels.count || !are_below(target.vertices, count) ||
          target.positions.size() != target.vertices.size() ||
          !is_optional_for(target.normals.size(), target.vertices.size())) {
        return Error{"a morph target does not fit it"};
      }
    }
    RigMesh mesh{read(record.name),
                 read(record.material),
                 record.joint,
                 index_or_none(record.skin),
                 {read(record.positions), read(record.normals), read(record.influences), targets},
                 read(record.tangents),
                 read(record.uvs),
                 read(record.colors),
                 read(record.indices),
                 index_or_none(draw.material),
                 read(draw.second_uvs),
                 read(draw.bounds)};
    for (const std::size_t size : {record.normals.count, record.tangents.count, record.uvs.count,
                                   record.colors.count, draw.second_uvs.count}) {
      if (!is_optional_for(size, count)) return Error{"its attributes differ in length"};
    }
    if (mesh.indices.size() % 3 != 0 || !are_below(mesh.indices, count))
      return Error{"its indices are not triangles of its vertices"};
    if (mesh.joint >= header_.joints.count) return Error{"its joint is not one of the skeleton's"};
    if (mesh.material_index >= header_.materials.count)
      return Error{"its material is not one of the rig's"};
    if (mesh.skin >= skins.size()) return Error{"its skin is not one of the rig's"};
    const std::size_t entries = mesh.skin ? skins[*mesh.skin].size() : 1;
    for (const EntryBounds& bounds : mesh.bounds) {
      if (bounds.entry >= entries) return Error{"its bounds do not fit its skin"};
    }
    if (!mesh.skin) {
      if (!mesh.vertices.influences.empty()) return Error{"it has weights, but no skin"};
      return mesh;
    }
    if (count > 0) mesh.vertices.influence_sets = record.influences.count / count;
    if (highest_entry(mesh.vertices.influences) >= entries ||
        !has_influences_for_each_vertex(mesh.vertices))
      return Error{"its weights do not fit its skin"};
    return mesh;
  }

 private:
  std::span<const Word> words_;
  RigHeader header_;
  Memory memory_;
  std::size_t allowance_;
  bool went_outside_ = false;
  std::span<const char> text_;
  RunBudget text_runs_;
};

Error damaged(const std::string& place, const std::string& cause) {
  return {"the .rig file is damaged: " + place + ": " + cause, ErrorKind::invalid, place};
}

/// Makes an element of each record, or says what is wrong with the first that it cannot.
template <class Record, class Element, class Make>
std::optional<Error> read_each(std::span<const Record> records, const char* kind,
                               std::pmr::vector<Element>& elements, Make make) {
  elements.reserve(records.size());
  for (const Record& record : records) {
    Result<Element> element = make(record);
    if (!element)
      return damaged(kind + (' ' + std::to_string(elements.size())), element.error().message);
    elements.push_back(*std::move(element));
  }
  return std::nullopt;
}

std::optional<Error> read_channels(RigReader& reader, RigData& rig) {
  const auto list = std::allocate_shared<ChannelList>(rig.clips.get_allocator(), rig.memory());
  rig.channels = list;
  return read_each(reader.read(reader.header().channels), "channel", list->all,
                   [&](const ChannelRecord& record) -> Result<Channel> {
                     if (record.joint >= rig.skeleton.size() || !is_finite(record.rest))
                       return Error{"its joint or its rest value is out of range"};
                     return Channel{reader.read(record.name), record.joint, record.rest};
                   });
}

std::optional<Error> read_clips(RigReader& reader, RigData& rig) {
  const RigHeader& header = reader.header();
  const auto clip = [&](const auto& record) { return reader.clip(record, rig); };
  if (header.version == 1) {
    const Table<Version1ClipRecord> records{header.clips.first_word, header.clips.count};
    return read_each(reader.read(records), "clip", rig.clips, clip);
  }
  rig.reaches = reader.read(header.reaches);
  if (header.reaches.count != header.clips.count) return damaged("clips", "only some have bounds");
  for (const ClipReach& reach : rig.reaches) {
    if (!are_below(reader.read(reach.carried_joints), rig.skeleton.size()))
      return damaged("clips", "one carries a joint that is not one of the skeleton's");
  }
  return read_each(reader.read(header.clips), "clip", rig.clips, clip);
}

std::optional<Error> read_skins(RigReader& reader, RigData& rig) {
  return read_each(reader.read(reader.header().skins), "skin", rig.skins,
                   [&](const SkinRecord& record) {
                     return build_skin(rig.skeleton, reader.read(record.joints),
                                       reader.read(record.inverse_binds), rig.memory());
                   });
}

std::optional<Error> read_materials(RigReader& reader, RigData& rig) {
  const std::span<const ImageRecord> images = reader.read(reader.header().images);
  rig.images.reserve(images.size());
  for (const ImageRecord& record : images)
    rig.images.push_back({reader.read(record.name), reader.read(record.bytes)});
  return read_each(reader.read(reader.header().materials), "material", rig.materials,
                   [&](const MaterialRecord& record) { return reader.material(record); });
}

std::optional<Error> read_meshes(RigReader& reader, RigData& rig) {
  const std::span<const MeshRecord> meshes = reader.read(reader.header().meshes);
  const std::span<const DrawRecord> draws = reader.read(reader.header().draws);
  if (reader.header().version > 1 && draws.size() != meshes.size())
    return damaged("meshes", "only some have bounds");
  rig.morph_targets.resize(meshes.size());
  return read_each(meshes, "mesh", rig.meshes, [&](const MeshRecord& record) {
    const std::size_t i = rig.meshes.size();
    return reader.mesh(record, draws.empty() ? DrawRecord{} : draws[i], rig.skins,
                       rig.morph_targets[i]);
  });
}

}  // namespace
}  // namespace detail

Result<Rig> Rig::open(std::span<const std::byte> bytes, std::pmr::memory_resource* memory) {
  using namespace detail;
  const Result<std::span<const Word>> words = words_of(bytes);
  if (!words) return words.error();
  RigReader reader(*words, memory);
  Result<Skeleton> skeleton = reader.skeleton();
  if (!skeleton) return damaged("skeleton", skeleton.error().message);
  auto rig = std::allocate_shared<RigData>(std::pmr::polymorphic_allocator<>(memory),
                                           *std::move(skeleton), memory);
  rig->words = words->data();
  for (const auto read : {read_channels, read_clips, read_skins, read_materials, read_meshes}) {
    if (std::optional<Error> error = read(reader, *rig)) return *std::move(error);
  }
  if (reader.went_outside()) return damaged("tables", "one lies outside the file, or over another");
  if (reader.header().version == 1) measure_mesh_bounds(*rig);
  return Rig(std::move(rig));
}

Result<Rig> Rig::open(std::vector<std::byte>&& bytes, std::pmr::memory_resource* memory) {
  const auto file = std::allocate_shared<std::vector<std::byte>>(
      std::pmr::polymorphic_allocator<>(memory), std::move(bytes));
  Result<Rig> rig = open(*file, memory);
  if (rig) detail::Access::data(rig->skeleton()).file = file;
  return rig;
}

}  // namespace rigor
