#include <algorithm>

#include "rig/bounds.hpp"
#include "rig/format.hpp"
#include "rig/scans.hpp"
#include "rigor/runtime/detail/copy_material.hpp"
#include "skinning/skin_data.hpp"

namespace rigor::detail {
namespace {

class RigWriter {
 public:
  /// Writes all but the bounds, which are left empty.
  explicit RigWriter(const RigContents& contents) {
    tables_.append<RigHeader>({&header_, 1});
    header_.joints = append_each<JointRecord>(contents.skeleton.joints());
    if (!Access::data(contents.skeleton).shears.empty()) {
      std::vector<Mat3f> shears;
      for (const Joint& joint : contents.skeleton.joints()) shears.push_back(joint.shear);
      header_.shears = tables_.append<Mat3f>(shears);
    }
    header_.clips = append_each<ClipRecord>(contents.clips);
    reaches_.resize(contents.clips.size());
    for (std::size_t i = 0; i < contents.carried_joints.size(); ++i)
      reaches_[i].carried_joints = append_topmost(contents.carried_joints[i], contents.skeleton);
    header_.reaches = tables_.append<ClipReach>(reaches_);
    header_.skins = append_each<SkinRecord>(contents.skins);
    header_.channels = append_each<ChannelRecord>(contents.channels);
    header_.meshes = append_each<MeshRecord>(contents.meshes);
    header_.draws = tables_.append<DrawRecord>(draws_);
    header_.materials = append_each<MaterialRecord>(contents.materials);
    header_.images = append_each<ImageRecord>(contents.images);
    header_.text = tables_.append<char>(text_);
  }

  /// Measures `rig`, which was opened from this writer's bytes and is of no use afterwards.
  void add_bounds(RigData& rig) {
    measure_mesh_bounds(rig);
    for (std::size_t i = 0; i < reaches_.size(); ++i)
      reaches_[i].bounds = measure_clip_bounds(rig, rig.clips[i]);
    tables_.overwrite<ClipReach>(header_.reaches, reaches_);
    for (std::size_t i = 0; i < draws_.size(); ++i)
      draws_[i].bounds = tables_.append(rig.meshes[i].bounds);
    tables_.overwrite<DrawRecord>(header_.draws, draws_);
  }

  /// The file so far, with its length and its checksum.
  Result<std::span<const std::byte>> bytes() {
    start_line();
    if (!tables_.fits()) return Error{"a .rig file holds less than 16 GiB", ErrorKind::limit};
    header_.word_count = static_cast<std::uint32_t>(tables_.size());
    tables_.overwrite<RigHeader>({0, 1}, {&header_, 1});
    header_.checksum = checksum_of(tables_.words());
    tables_.overwrite<RigHeader>({0, 1}, {&header_, 1});
    return std::as_bytes(tables_.words());
  }

 private:
  void start_line() { tables_.pad_to(blocks_for(tables_.size()) * block_size); }

  Table<std::uint32_t> append_topmost(std::vector<std::uint32_t> joints, const Skeleton& skeleton) {
    std::ranges::sort(joints);
    std::vector<std::uint32_t> topmost;
    for (const std::uint32_t joint : joints) {
      const std::int32_t parent =
          joint < skeleton.size() ? skeleton.joints()[joint].parent : no_parent;
      if (!std::ranges::binary_search(joints, static_cast<std::uint32_t>(parent)) ||
          parent == no_parent)
        topmost.push_back(joint);
    }
    return tables_.append<std::uint32_t>(topmost);
  }

  JointRecord record_of(const Joint& joint) {
    return {append_text(text_, joint.name), joint.parent, static_cast<std::uint32_t>(joint.rule),
            std::bit_cast<decltype(JointRecord::rest)>(joint.rest)};
  }

  ClipRecord record_of(const Clip& clip) {
    const ClipData& data = Access::data(clip);
    start_line();
    return {std::bit_cast<decltype(ClipRecord::header)>(data.header),
            tables_.append(std::span(data.words, data.header.word_count)).first_word};
  }

  SkinRecord record_of(const Skin& skin) {
    return {tables_.append(skin.joints()),
            tables_.append<Affinef>(Access::data(skin).inverse_binds)};
  }

  ChannelRecord record_of(const Channel& channel) {
    return {append_text(text_, channel.name), channel.joint, channel.rest};
  }

  MorphRecord record_of(const MorphTarget& target) {
    return {target.channel, tables_.append(target.vertices), tables_.append(target.positions),
            tables_.append(target.normals)};
  }

  MeshRecord record_of(const RigMesh& mesh) {
    const BindVertices& vertices = mesh.vertices;
    draws_.push_back({mesh.material_index.value_or(no_record), tables_.append(mesh.second_uvs)});
    return {append_text(text_, mesh.name),
            append_text(text_, mesh.material),
            mesh.joint,
            mesh.skin.value_or(no_record),
            tables_.append(vertices.positions),
            tables_.append(vertices.normals),
            tables_.append(vertices.influences),
            tables_.append(mesh.tangents),
            tables_.append(mesh.uvs),
            tables_.append(mesh.colors),
            tables_.append(mesh.indices),
            append_each<MorphRecord>(vertices.morph_targets)};
  }

  MaterialRecord record_of(const RigMaterial& material) {
    MaterialRecord record{append_text(text_, material.name)};
    copy_factors(material, record);
    for (std::size_t i = 0; i < rig_textures.size(); ++i) {
      const RigTexture& texture = material.*rig_textures[i];
      record.textures[i] = {texture.image.value_or(no_record),
                            static_cast<std::uint16_t>(std::min(texture.uv_set, 0xFFFFU))};
      copy_sampler(texture, record.textures[i]);
      copy_uv_transform(texture, record.textures[i]);
    }
    return record;
  }

  ImageRecord record_of(const RigImage& image) {
    return {append_text(text_, image.name), tables_.append(image.bytes)};
  }

  /// Appends what each element refers to, and then their records.
  template <class Record, class Element>
  Table<Record> append_each(std::span<const Element> elements) {
    std::vector<Record> records;
    records.reserve(elements.size());
    for (const Element& element : elements) records.push_back(record_of(element));
    return tables_.append<Record>(records);
  }

  TableWriter tables_;
  RigHeader header_;
  std::vector<ClipReach> reaches_;
  std::vector<DrawRecord> draws_;
  std::string text_;
};

}  // namespace

}  // namespace rigor::detail

rigor::Result<std::vector<std::byte>> rigor::write_rig(const RigContents& contents) {
  for (const Clip& clip : contents.clips) {
    const detail::ClipData& data = detail::data_for(detail::Access::data(contents.skeleton), clip);
    if (data.links.binding) {
      return error_at("clip '" + std::string(clip.name()) + "'",
                      "is bound, so it has no keys of its own. Pack it first.");
    }
    // In a file, a part without keys takes the rest value of the file's skeleton.
    if (!std::ranges::equal(data.skeleton.joints(), contents.skeleton.joints(), {}, &Joint::rest,
                            &Joint::rest))
      return error_at("clip '" + std::string(clip.name()) + "'", "was built for another rest pose");
  }
  for (const Skin& skin : contents.skins) RIGOR_REQUIRE(detail::fits(skin, contents.skeleton));
  RIGOR_REQUIRE(contents.carried_joints.empty() ||
                contents.carried_joints.size() == contents.clips.size());
  detail::RigWriter writer(contents);
  // Only what has been opened is sure to be safe to measure.
  const Result<std::span<const std::byte>> draft = writer.bytes();
  const Result<Rig> opened = draft ? Rig::open(*draft) : draft.error();
  if (!opened) return opened.error();
  detail::RigData measured = detail::Access::data(*opened);
  writer.add_bounds(measured);
  const Result<std::span<const std::byte>> bytes = writer.bytes();
  if (!bytes) return bytes.error();
  return std::vector(bytes->begin(), bytes->end());
}
