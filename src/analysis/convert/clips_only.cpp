#include "convert/clips_only.hpp"

#include <algorithm>

#include "rigor/document/detail/places.hpp"

namespace rigor::detail {
namespace {

/// It has as many primitives as the mesh, since three.js names a track after each of those.
doc::Mesh without_surface(const doc::Mesh& mesh) {
  const doc::Primitive speck{.positions = std::vector<Vec3f>(3),
                             .morph_targets = std::vector<doc::MorphTarget>(mesh.morphs.size())};
  return {mesh.name, std::vector(mesh.primitives.size(), speck), mesh.morphs};
}

void drop_other_channels(Document& document) {
  const auto is_other = [](const doc::Channel& one) { return one.kind == doc::ChannelKind::other; };
  for (std::size_t i = 0; i < document.clips.size(); ++i) {
    doc::Clip& clip = document.clips[i];
    if (std::erase_if(clip.channels, is_other) == 0) continue;
    document.warnings.push_back({WarningKind::property, Severity::loss,
                                 place_of("clips", i, clip.name),
                                 "a file of clips holds no animation of anything but a node"});
  }
}

}  // namespace

void drop_warnings_about_meshes(Document& document) {
  std::erase_if(document.warnings, [](const Warning& warning) {
    return warning.kind == WarningKind::mesh || warning.kind == WarningKind::material ||
           warning.kind == WarningKind::texture || warning.kind == WarningKind::deformer;
  });
}

void keep_only_clips(Document& document) {
  drop_warnings_about_meshes(document);
  drop_other_channels(document);
  std::vector<bool> morphs(document.nodes.size());
  for (const doc::Clip& clip : document.clips) {
    for (const doc::Channel& channel : clip.channels) {
      if (channel.kind == doc::ChannelKind::morph_weight) morphs[*channel.node] = true;
    }
  }
  std::vector<doc::Mesh> meshes;
  std::vector<doc::Index> new_index(document.meshes.size());
  for (std::size_t i = 0; i < morphs.size(); ++i) {
    doc::Node& node = document.nodes[i];
    node.skin.reset();
    if (!morphs[i]) {
      node.mesh.reset();
      node.morph_weights.clear();
      continue;
    }
    doc::Index& index = new_index[*node.mesh];
    if (!index) {
      index = static_cast<std::uint32_t>(meshes.size());
      meshes.push_back(without_surface(document.meshes[*node.mesh]));
    }
    node.mesh = index;
  }
  document.meshes = std::move(meshes);
  document.materials.clear();
  document.textures.clear();
  document.images.clear();
}

}  // namespace rigor::detail
