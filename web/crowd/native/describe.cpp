#include "native/describe.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace rigor::web {
namespace {

void tell_box(const Bounds& box) { tell_copy("box", Shape::floats, &box, sizeof box); }

void tell_texture(const char* key, const RigTexture& texture) {
  if (!texture.image) return;
  begin_value(key, Shape::object);
  tell("image", *texture.image);
  tell("uvSet", texture.uv_set);
  tell("wrapU", static_cast<int>(texture.wrap_u));
  tell("wrapV", static_cast<int>(texture.wrap_v));
  tell("magnify", texture.magnify);
  tell("minify", texture.minify);
  tell_array("offset", Shape::floats, texture.offset);
  tell("rotation", texture.rotation);
  tell_array("scale", Shape::floats, texture.scale);
  end_value();
}

void tell_material(const RigMaterial& material) {
  tell("name", material.name);
  tell_array("baseColor", Shape::floats, material.base_color);
  tell("metallic", material.metallic);
  tell("roughness", material.roughness);
  tell_copy("emissive", Shape::floats, &material.emissive, sizeof material.emissive);
  tell("emissiveStrength", material.emissive_strength);
  tell("normalScale", material.normal_scale);
  tell("occlusionStrength", material.occlusion_strength);
  tell("transmission", material.transmission);
  tell_texture("baseColorTexture", material.base_color_texture);
  tell_texture("metallicRoughnessTexture", material.metallic_roughness_texture);
  tell_texture("emissiveTexture", material.emissive_texture);
  tell_texture("normalTexture", material.normal_texture);
  tell_texture("occlusionTexture", material.occlusion_texture);
  tell("blends", material.alpha_mode == Transparency::blend ? 1 : 0);
  tell("alphaCutoff", material.alpha_mode == Transparency::mask ? material.alpha_cutoff : 0);
  tell("doubleSided", material.double_sided ? 1 : 0);
  tell("unlit", material.unlit ? 1 : 0);
}

/// A list of sets, each with four words a vertex: an entry in the high half and its weight in the
/// low. It is the running sum that is rounded, so that the weights still sum to 1.
void tell_influences(const RigMesh& mesh, std::span<const std::uint32_t> entries) {
  constexpr float whole_weight = 65535;
  const BindVertices& vertices = mesh.vertices;
  const std::size_t count = vertices.positions.size();
  const std::size_t sets = mesh.skin ? vertices.influence_sets : 1;
  const auto rounded = [](float sum) {
    return static_cast<std::uint32_t>(std::rint(std::clamp(sum, 0.0F, 1.0F) * whole_weight));
  };
  std::vector<float> sums(count);
  std::vector<std::uint32_t> words(4 * count);
  begin_value("influences", Shape::list);
  for (std::size_t set = 0; set < sets; ++set) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      const Influences own = mesh.skin ? vertices.influences[i / 4 * sets + set] : Influences{};
      const std::uint32_t before = rounded(sums[i / 4]);
      sums[i / 4] += std::max(own.weights[i % 4], 0.0F);
      words[i] = entries[own.entries[i % 4]] << 16 | (rounded(sums[i / 4]) - before);
    }
    tell_array(nullptr, Shape::words, words);
  }
  end_value();
}

/// The channels that hide the mesh while any of them is 0.
void tell_visibility(const Setup& loaded, const RigMesh& mesh) {
  begin_value("shownBy", Shape::list);
  for (auto joint = static_cast<std::int32_t>(mesh.joint); joint != no_parent;
       joint = loaded.rig->skeleton().parent(static_cast<std::uint32_t>(joint))) {
    for (std::size_t i = 0; i < loaded.channels.size(); ++i) {
      const Channel& channel = loaded.channels[i];
      if (std::cmp_equal(channel.joint, joint) && channel.name == visibility_channel)
        tell(nullptr, i);
    }
  }
  end_value();
}

void tell_mesh(const Setup& loaded, const RigMesh& mesh, std::span<const std::uint32_t> entries,
               std::span<const Float3x4> rest_palette) {
  tell("name", mesh.name.empty() ? loaded.rig->skeleton().name(mesh.joint) : mesh.name);
  if (mesh.material_index) tell("material", *mesh.material_index);
  tell_array("positions", Shape::floats, mesh.vertices.positions);
  tell_array("normals", Shape::floats, mesh.vertices.normals);
  tell_array("tangents", Shape::floats, mesh.tangents);
  tell_array("uvs", Shape::floats, mesh.uvs);
  tell_array("secondUvs", Shape::floats, mesh.second_uvs);
  tell_array("colors", Shape::floats, mesh.colors);
  tell_array("indices", Shape::words, mesh.indices);
  tell_influences(mesh, entries);
  tell_visibility(loaded, mesh);
  tell_objects("morphs", mesh.vertices.morph_targets, [](const MorphTarget& target) {
    tell("channel", target.channel);
    tell_array("vertices", Shape::words, target.vertices);
    tell_array("positions", Shape::floats, target.positions);
    tell_array("normals", Shape::floats, target.normals);
  });
  tell_objects("bounds", mesh.bounds, [&](const EntryBounds& part) {
    tell("entry", entries[part.entry]);
    tell_box(part.bounds);
  });
  const bool is_mirrored = std::ranges::all_of(mesh.bounds, [&](const EntryBounds& part) {
    const Affinef matrix = to_affine(rest_palette[entries[part.entry]]);
    return dot(cross(matrix.x, matrix.y), matrix.z) < 0;
  });
  tell("mirrored", is_mirrored ? 1 : 0);
}

/// Holds the meshes at rest, and at 60 moments a second of each clip. `Rig::bounds` would leave no
/// gaps between those, but takes a tenth of the module's size, and a crowd adds a margin for
/// blends.
Bounds reach_of(Setup& loaded) {
  constexpr float most_steps = 4096;
  const Rig& rig = *loaded.rig;
  const OneSkin& merged = *loaded.merged;
  std::vector<Bounds> boxes(merged.skin.size());
  for (std::size_t mesh = 0; mesh < rig.meshes().size(); ++mesh) {
    for (const auto& [entry, bounds] : rig.meshes()[mesh].bounds) {
      Bounds& box = boxes[merged.entries[mesh][entry]];
      box = merge(box, bounds);
    }
  }
  Bounds reach;
  std::vector<Float3x4> palette(boxes.size());
  const auto add = [&](const Character& character) {
    animate(rig.skeleton(), merged.skin, {&character, 1}, palette, *loaded.workspace);
    for (std::size_t i = 0; i < boxes.size(); ++i)
      reach = merge(reach, transform_bounds(boxes[i], to_affine(palette[i])));
  };
  add({});
  for (const Clip& clip : loaded.clips) {
    const float seconds = clip.end() - clip.start();
    const float steps = std::ceil(std::clamp(60 * seconds, 1.0F, most_steps));
    for (int i = 0; i <= static_cast<int>(steps); ++i)
      add({&clip, clip.start() + seconds * static_cast<float>(i) / steps});
  }
  return reach;
}

}  // namespace

void describe(Setup& loaded) {
  const Rig& rig = *loaded.rig;
  const OneSkin& merged = *loaded.merged;
  const Skeleton& skeleton = rig.skeleton();
  std::vector<Float3x4> rest_palette(merged.skin.size());
  make_palette(skeleton, merged.skin, skeleton.rest_pose(), rest_palette, *loaded.workspace);

  tell("paletteSize", merged.skin.size());
  begin_value("joints", Shape::list);
  for (std::uint32_t joint = 0; joint < skeleton.size(); ++joint)
    tell(nullptr, skeleton.name(joint));
  end_value();
  tell_objects("clips", loaded.clips, [](const Clip& clip) {
    tell("name", clip.name());
    tell("duration", clip.end() - clip.start());
  });
  tell_objects("channels", loaded.channels, [](const Channel& one) { tell("name", one.name); });
  tell_objects("images", rig.images(), [](const RigImage& image) {
    tell("name", image.name);
    tell_array("bytes", Shape::bytes, image.bytes);
  });
  tell_objects("materials", rig.materials(), tell_material);
  std::size_t index = 0;
  tell_objects("meshes", rig.meshes(), [&](const RigMesh& mesh) {
    tell_mesh(loaded, mesh, merged.entries[index++], rest_palette);
  });

  tell_box(reach_of(loaded));
}

}  // namespace rigor::web
