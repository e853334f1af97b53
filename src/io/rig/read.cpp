#include "rig/read.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

#include "limits.hpp"
#include "rig/root_motion.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "rigor/runtime/detail/copy_material.hpp"
#include "rigor/runtime/detail/unpack.hpp"
#include "source.hpp"

namespace rigor::rig_file {
namespace {

using detail::Refusal;

template <class T>
std::vector<T> copy_of(std::span<const T> elements) {
  return {elements.begin(), elements.end()};
}

doc::Primitive primitive_of(const RigMesh& mesh) {
  doc::Primitive primitive{.positions = copy_of(mesh.vertices.positions),
                           .normals = copy_of(mesh.vertices.normals),
                           .tangents = copy_of(mesh.tangents),
                           .indices = copy_of(mesh.indices)};
  if (!mesh.uvs.empty()) primitive.uv_sets = {copy_of(mesh.uvs)};
  if (!mesh.uvs.empty() && !mesh.second_uvs.empty())
    primitive.uv_sets.push_back(copy_of(mesh.second_uvs));
  if (!mesh.colors.empty()) primitive.color_sets = {copy_of(mesh.colors)};
  for (const Influences& set : mesh.vertices.influences) {
    primitive.joints.insert(primitive.joints.end(), set.entries.begin(), set.entries.end());
    primitive.weights.insert(primitive.weights.end(), set.weights.begin(), set.weights.end());
  }
  primitive.weights_per_vertex =
      static_cast<std::uint32_t>(primitive.weights.size() / primitive.positions.size());
  return primitive;
}

class Unpacker {
 public:
  Unpacker(const Rig& rig, std::size_t file_size)
      : rig_(rig), allowance_(detail::max_decoded_bytes(file_size)) {}

  Document run() && {
    if (rig_.skeleton().size() * rig_.clips().size() > detail::max_nodes_times_clips)
      throw Refusal("has more than 2^25 joints times clips", ErrorKind::limit);
    for (const Joint& joint : rig_.skeleton().joints()) {
      document_.nodes.push_back(
          {joint.name, joint.parent, joint.rule, cast<double>(joint.rest), joint.shear});
    }
    for (const Skin& skin : rig_.skins()) {
      doc::Skin& copy = document_.skins.emplace_back(doc::Skin{.joints = copy_of(skin.joints())});
      for (std::size_t i = 0; i < skin.size(); ++i)
        copy.inverse_binds.push_back(skin.inverse_bind(i));
    }
    uses_.resize(rig_.channels().size());
    read_materials();
    read_meshes();
    read_other_channels();
    read_clips();
    put_root_motion_back(rig_, document_, [&](std::uint64_t bytes) { spend(bytes); });
    detail::require_valid(document_);
    return std::move(document_);
  }

 private:
  void spend(std::uint64_t bytes) {
    if (bytes > allowance_)
      throw Refusal("unpacks to far more than a file of its size may", ErrorKind::limit);
    allowance_ -= bytes;
  }

  std::uint32_t add_node(doc::Node node) {
    document_.nodes.push_back(std::move(node));
    return static_cast<std::uint32_t>(document_.nodes.size() - 1);
  }

  /// Slots that have the same image and sampler share a texture.
  void read_materials() {
    for (const RigImage& image : rig_.images()) {
      document_.images.push_back(
          {std::string(image.name),
           {reinterpret_cast<const char*>(image.bytes.data()), image.bytes.size()}});
    }
    std::map<std::tuple<doc::Index, TextureWrap, TextureWrap, int, int>, std::uint32_t> textures;
    for (const RigMaterial& source : rig_.materials()) {
      doc::Material& material = document_.materials.emplace_back();
      material.name = source.name;
      detail::copy_factors(source, material);
      for (std::size_t i = 0; i < rig_textures.size(); ++i) {
        const RigTexture& used = source.*rig_textures[i];
        if (!used.image) continue;
        const auto [texture, is_new] = textures.emplace(
            std::tuple(used.image, used.wrap_u, used.wrap_v, used.magnify, used.minify),
            static_cast<std::uint32_t>(textures.size()));
        if (is_new) {
          document_.textures.push_back({.image = used.image});
          detail::copy_sampler(used, document_.textures.back().sampler);
        }
        doc::TextureSlot& slot = material.*doc::texture_slots[i];
        slot = {texture->second, used.uv_set};
        detail::copy_uv_transform(used, slot.transform);
      }
    }
  }

  /// A mesh may have only a name for its material, as all have in version 1.
  doc::Index material_of(const RigMesh& mesh) {
    if (mesh.material_index || mesh.material.empty()) return mesh.material_index;
    const auto [material, is_new] = named_materials_.emplace(
        mesh.material, static_cast<std::uint32_t>(document_.materials.size()));
    if (is_new) document_.materials.push_back({.name = std::string(mesh.material), .metallic = 0});
    return material->second;
  }

  /// The meshes of one joint and one skin become the primitives of one mesh.
  void read_meshes() {
    std::map<std::pair<std::uint32_t, doc::Index>, std::vector<const RigMesh*>> groups;
    for (const RigMesh& mesh : rig_.meshes()) {
      if (!mesh.indices.empty()) groups[{mesh.joint, mesh.skin}].push_back(&mesh);
    }
    for (const auto& [owner, meshes] : groups) {
      std::uint32_t node = owner.first;
      if (document_.nodes[node].mesh)
        node = add_node({std::string(meshes[0]->name), static_cast<std::int32_t>(node)});
      document_.nodes[node].mesh = static_cast<std::uint32_t>(document_.meshes.size());
      document_.nodes[node].skin = owner.second;
      document_.meshes.push_back(join_meshes(meshes, node));
    }
  }

  doc::Mesh join_meshes(std::span<const RigMesh* const> parts, std::uint32_t node) {
    doc::Mesh mesh{.name = std::string(parts[0]->name)};
    std::map<std::uint32_t, std::uint32_t> morph_of_channel;
    for (const RigMesh* part : parts) {
      for (const MorphTarget& target : part->vertices.morph_targets) {
        const auto morph = static_cast<std::uint32_t>(mesh.morphs.size());
        if (!morph_of_channel.emplace(target.channel, morph).second) continue;
        const Channel& channel = rig_.channels()[target.channel];
        spend(channel.name.size());
        mesh.morphs.push_back({std::string(channel.name), channel.rest});
        uses_[target.channel].push_back({doc::ChannelKind::morph_weight, node, morph});
      }
    }
    for (const RigMesh* part : parts) {
      doc::Primitive& primitive = mesh.primitives.emplace_back(primitive_of(*part));
      spend(mesh.morphs.size() * sizeof(doc::MorphTarget));
      primitive.morph_targets.resize(mesh.morphs.size());
      for (const MorphTarget& target : part->vertices.morph_targets) {
        primitive.morph_targets[morph_of_channel[target.channel]] = {
            copy_of(target.vertices), copy_of(target.positions), copy_of(target.normals)};
      }
      primitive.material = material_of(*part);
    }
    return mesh;
  }

  /// A channel that weighs no morph target is its joint's visibility, or a property of it.
  void read_other_channels() {
    std::set<std::pair<std::uint32_t, std::string>> taken;
    for (std::size_t i = 0; i < uses_.size(); ++i) {
      if (!uses_[i].empty()) continue;
      const Channel& channel = rig_.channels()[i];
      std::string name(channel.name);
      while (!taken.emplace(channel.joint, name).second) name += '_' + std::to_string(i);
      doc::Node& node = document_.nodes[channel.joint];
      if (name == visibility_channel) {
        node.visible = channel.rest != 0;
        uses_[i].push_back({doc::ChannelKind::visibility, channel.joint});
      } else {
        node.properties.push_back({name, double{channel.rest}});
        uses_[i].push_back({doc::ChannelKind::property, channel.joint, 0, name});
      }
    }
  }

  void read_clips() {
    for (const Clip& source : rig_.clips()) {
      spend(detail::unpacked_track_bytes(source));
      doc::Clip clip{.name = std::string(source.name()),
                     .start = source.start(),
                     .end = source.end(),
                     .tracks = detail::tracks_of(source)};
      const detail::UnpackedExtras extras = detail::extras_of(source);
      for (const ChannelTrack& track : extras.channels) {
        for (doc::Channel channel : uses_[track.channel]) {
          spend(sizeof channel + channel.name.size() + track.values.size() * sizeof(float));
          channel.interpolation = track.interpolation;
          channel.times = track.times;
          channel.values = track.values;
          clip.channels.push_back(std::move(channel));
        }
      }
      for (const Event& event : extras.events)
        clip.events.push_back({event.time, std::string(event.name)});
      document_.clips.push_back(std::move(clip));
    }
  }

  const Rig& rig_;
  std::uint64_t allowance_;
  Document document_{.format = "rig"};
  std::map<std::string_view, std::uint32_t> named_materials_;
  /// For each of the file's channels, the document's channels that it drives, without their keys.
  std::vector<std::vector<doc::Channel>> uses_;
};

}  // namespace

Document read(std::string_view bytes) {
  // A string's bytes need not start at a multiple of 4.
  std::vector<std::byte> aligned(bytes.size());
  std::memcpy(aligned.data(), bytes.data(), bytes.size());
  const Result<Rig> rig = Rig::open(aligned);
  if (!rig) throw Refusal(rig.error());
  return Unpacker(*rig, bytes.size()).run();
}

}  // namespace rigor::rig_file
