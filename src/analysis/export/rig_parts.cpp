#include "export/rig_parts.hpp"

#include <algorithm>

#include "rigor/document/detail/places.hpp"
#include "rigor/document/detail/triangles.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "rigor/runtime/detail/copy_material.hpp"

namespace rigor::detail {
namespace {

float property_at_rest(const doc::Node& node, const std::string& name, std::size_t component) {
  const auto property = std::ranges::find(node.properties, name, &doc::Property::name);
  if (property == node.properties.end()) return 0;
  if (const auto* flag = std::get_if<bool>(&property->value)) return *flag ? 1.0F : 0.0F;
  if (const auto* number = std::get_if<double>(&property->value))
    return static_cast<float>(*number);
  const auto* list = std::get_if<std::vector<double>>(&property->value);
  return list && component < list->size() ? static_cast<float>((*list)[component]) : 0.0F;
}

/// Some rows of an attribute that has `width` elements in each. One that is absent stays empty.
template <class Element>
std::vector<Element> rows_at(const std::vector<Element>& attribute,
                             std::span<const std::uint32_t> rows, std::size_t width = 1) {
  std::vector<Element> chosen;
  if (attribute.empty()) return chosen;
  chosen.reserve(rows.size() * width);
  for (const std::uint32_t row : rows) {
    for (std::size_t k = 0; k < width; ++k) chosen.push_back(attribute[row * width + k]);
  }
  return chosen;
}

/// The primitive's triangles, with only the vertices that they use, in their order. Empty if they
/// use them all. The primitives of a glTF mesh often share arrays, and each draws a part of them.
std::optional<doc::Primitive> without_unused_vertices(const doc::Primitive& whole,
                                                      std::span<const std::uint32_t> triangles) {
  std::vector<doc::Index> new_index(whole.positions.size());
  for (const std::uint32_t vertex : triangles) new_index[vertex] = 0U;
  std::vector<std::uint32_t> used;
  for (std::uint32_t vertex = 0; vertex < new_index.size(); ++vertex) {
    if (!new_index[vertex]) continue;
    new_index[vertex] = static_cast<std::uint32_t>(used.size());
    used.push_back(vertex);
  }
  if (used.size() == new_index.size()) return std::nullopt;

  doc::Primitive part{.positions = rows_at(whole.positions, used),
                      .normals = rows_at(whole.normals, used),
                      .tangents = rows_at(whole.tangents, used),
                      .weights_per_vertex = whole.weights_per_vertex,
                      .joints = rows_at(whole.joints, used, whole.weights_per_vertex),
                      .weights = rows_at(whole.weights, used, whole.weights_per_vertex),
                      .material = whole.material};
  for (const auto& set : whole.uv_sets) part.uv_sets.push_back(rows_at(set, used));
  for (const auto& set : whole.color_sets) part.color_sets.push_back(rows_at(set, used));
  for (const std::uint32_t vertex : triangles) part.indices.push_back(*new_index[vertex]);
  for (const doc::MorphTarget& target : whole.morph_targets) {
    std::vector<std::uint32_t> vertices;
    std::vector<std::uint32_t> offsets;
    for (std::uint32_t i = 0; i < target.vertices.size(); ++i) {
      const doc::Index vertex = new_index[target.vertices[i]];
      if (!vertex) continue;
      vertices.push_back(*vertex);
      offsets.push_back(i);
    }
    part.morph_targets.push_back({std::move(vertices), rows_at(target.positions, offsets),
                                  rows_at(target.normals, offsets),
                                  rows_at(target.tangents, offsets)});
  }
  return part;
}

/// As few sets of four a vertex as hold the weights, which sum to 1. A
/// vertex without any follows the skin's first joint.
std::vector<Influences> influences_in_rows(const doc::Primitive& primitive) {
  const std::size_t width = primitive.weights_per_vertex;
  std::size_t sets = 1;
  for (std::size_t i = 0; i < primitive.weights.size(); ++i) {
    if (primitive.weights[i] > 0) sets = std::max(sets, i % width / 4 + 1);
  }
  std::vector<Influences> rows(primitive.positions.size() * sets, Influences{.weights = {}});
  for (std::size_t vertex = 0; vertex < primitive.positions.size(); ++vertex) {
    bool has_weight = false;
    for (std::size_t k = 0; k < width; ++k) {
      if (primitive.weights[vertex * width + k] <= 0) continue;
      Influences& set = rows[vertex * sets + k / 4];
      set.entries[k % 4] = primitive.joints[vertex * width + k];
      set.weights[k % 4] = primitive.weights[vertex * width + k];
      has_weight = true;
    }
    if (!has_weight) rows[vertex * sets] = {};
  }
  return rows;
}

}  // namespace

RigChannels::RigChannels(const Document& document) {
  using Kind = doc::ChannelKind;
  const auto add_visibility = [&](std::uint32_t node) {
    add({Kind::visibility, node, 0, {}}, std::string(visibility_channel),
        document.nodes[node].visible ? 1.0F : 0.0F);
  };
  for (std::uint32_t i = 0; i < document.nodes.size(); ++i) {
    const doc::Node& node = document.nodes[i];
    if (!node.visible) add_visibility(i);
    if (!node.mesh) continue;
    const std::vector<float> weights = morph_weights_of(document, node);
    for (std::uint32_t k = 0; k < weights.size(); ++k) {
      const std::string& name = document.meshes[*node.mesh].morphs[k].name;
      add({Kind::morph_weight, i, k, {}}, name.empty() ? "morph" + std::to_string(k) : name,
          weights[k]);
    }
  }
  for (const doc::Clip& clip : document.clips) {
    for (const doc::Channel& channel : clip.channels) {
      if (channel.kind == Kind::visibility) add_visibility(*channel.node);
      for (std::uint32_t k = 0; channel.kind == Kind::property && k < channel.width; ++k) {
        add(key_of(channel, k),
            channel.width == 1 ? channel.name : channel.name + '[' + std::to_string(k) + ']',
            property_at_rest(document.nodes[*channel.node], channel.name, k));
      }
    }
  }
}

RigChannels::Key RigChannels::key_of(const doc::Channel& channel, std::uint32_t component) {
  using Kind = doc::ChannelKind;
  if (channel.kind == Kind::property) return {channel.kind, *channel.node, component, channel.name};
  return {channel.kind, *channel.node, channel.kind == Kind::morph_weight ? channel.index : 0, {}};
}

void RigChannels::add(const Key& key, std::string name, float rest) {
  if (indices_.emplace(key, static_cast<std::uint32_t>(channels_.size())).second)
    channels_.push_back({names_.emplace_back(std::move(name)), std::get<1>(key), rest});
}

std::uint32_t RigChannels::of_morph(std::uint32_t node, std::uint32_t morph) const {
  return indices_.at({doc::ChannelKind::morph_weight, node, morph, {}});
}

std::vector<ChannelTrack> RigChannels::tracks_of(const doc::Clip& clip) const {
  std::vector<ChannelTrack> tracks;
  for (const doc::Channel& channel : clip.channels) {
    for (std::uint32_t k = 0; channel.kind != doc::ChannelKind::other && k < channel.width; ++k) {
      tracks.push_back({indices_.at(key_of(channel, k)), channel.interpolation, channel.times});
      for (std::size_t i = k; i < channel.values.size(); i += channel.width)
        tracks.back().values.push_back(channel.values[i]);
    }
  }
  return tracks;
}

RigMaterials::RigMaterials(const Document& document) {
  std::vector<doc::Index> new_index(document.images.size());
  for (const doc::Material& source : document.materials) {
    RigMaterial& material = materials_.emplace_back(RigMaterial{source.name});
    copy_factors(source, material);
    for (std::size_t i = 0; i < rig_textures.size(); ++i) {
      const doc::TextureSlot& slot = source.*doc::texture_slots[i];
      if (!slot.texture) continue;
      const doc::Texture& texture = document.textures[*slot.texture];
      if (!texture.image || slot.uv_set > 1) {
        ++left_out_;
        continue;
      }
      doc::Index& index = new_index[*texture.image];
      if (!index) {
        const doc::Image& image = document.images[*texture.image];
        index = static_cast<std::uint32_t>(images_.size());
        // Some exporters name an image by its path on the artist's machine.
        images_.push_back({std::string_view(image.name).substr(image.name.find_last_of("/\\") + 1),
                           std::as_bytes(std::span(image.bytes))});
      }
      RigTexture& used = material.*rig_textures[i];
      used = {index, slot.uv_set};
      copy_sampler(texture.sampler, used);
      copy_uv_transform(slot.transform, used);
    }
  }
}

RigMeshes::RigMeshes(const Document& document, const Skeleton& skeleton,
                     const RigChannels& channels)
    : document_(document), skeleton_(skeleton), channels_(channels) {
  for (const doc::Skin& skin : document.skins) {
    skins_.push_back(or_refuse(Skin::build(skeleton, skin.joints, skin.inverse_binds),
                               place_of("skins", skins_.size())));
  }
  for (std::uint32_t node = 0; node < document.nodes.size(); ++node) {
    if (const doc::Index mesh = document.nodes[node].mesh) {
      for (const doc::Primitive& primitive : document.meshes[*mesh].primitives)
        add(node, primitive);
    }
  }
}

void RigMeshes::add(std::uint32_t node, const doc::Primitive& whole) {
  Arrays& arrays = arrays_.emplace_back();
  arrays.indices = triangle_list(whole);
  if (arrays.indices.empty() || whole.positions.empty()) {
    ++left_out_;
    return;
  }
  arrays.used_part = without_unused_vertices(whole, arrays.indices);
  if (arrays.used_part) arrays.indices = std::move(arrays.used_part->indices);
  const doc::Primitive& primitive = arrays.used_part ? *arrays.used_part : whole;

  for (std::uint32_t i = 0; i < primitive.morph_targets.size(); ++i) {
    const doc::MorphTarget& target = primitive.morph_targets[i];
    const std::vector<Vec3f>& offsets =
        target.positions.empty() ? arrays.zero_offsets.emplace_back(target.vertices.size())
                                 : target.positions;
    arrays.morph_targets.push_back(
        {channels_.of_morph(node, i), target.vertices, offsets, target.normals});
  }

  const doc::Node& owner = document_.nodes[node];
  RigMesh mesh{.name = document_.meshes[*owner.mesh].name,
               .joint = node,
               .vertices = {primitive.positions, primitive.normals, {}, arrays.morph_targets},
               .tangents = primitive.tangents,
               .indices = arrays.indices};
  mesh.material_index = primitive.material;
  if (primitive.material) mesh.material = document_.materials[*primitive.material].name;
  if (!primitive.uv_sets.empty()) mesh.uvs = primitive.uv_sets[0];
  if (primitive.uv_sets.size() > 1) mesh.second_uvs = primitive.uv_sets[1];
  if (!primitive.color_sets.empty()) mesh.colors = primitive.color_sets[0];

  const std::string place = place_of("nodes", node, owner.name);
  SkinnedVertices measured{.vertices = mesh.vertices};
  if (owner.skin && primitive.weights_per_vertex > 0) {
    measured.skin = &skins_[*owner.skin];
    arrays.influences = influences_in_rows(primitive);
    for (const Influences& set : arrays.influences) {
      if (std::ranges::max(set.entries) >= measured.skin->size())
        throw Refusal(error_at(place, "its mesh uses a joint that its skin does not have"));
    }
    mesh.skin = owner.skin;
    mesh.vertices.influences = arrays.influences;
    mesh.vertices.influence_sets = arrays.influences.size() / primitive.positions.size();
  } else {
    measured.skin = &arrays.own_joint.emplace(or_refuse(Skin::build(skeleton_, {&node, 1}), place));
    arrays.influences.resize(primitive.positions.size());
  }
  measured.vertices.influences = arrays.influences;
  measured.vertices.influence_sets = mesh.vertices.influence_sets;
  measured_.push_back(measured);
  meshes_.push_back(mesh);
}

}  // namespace rigor::detail
