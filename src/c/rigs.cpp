/// Opens a rig, and tells what is in it.
#include "runtime_handles.hpp"

using namespace rigor;
using namespace rigor::c;

namespace {

static_assert(sizeof(rigor_influences) == sizeof(Influences));

template <class Element>
const float* floats_of(std::span<const Element> elements) {
  return elements.empty() ? nullptr : reinterpret_cast<const float*>(elements.data());
}

std::uint32_t count_of(const auto& elements) { return static_cast<std::uint32_t>(elements.size()); }

std::span<const std::byte> bytes_at(const void* bytes, std::size_t size) {
  return array_at(static_cast<const std::byte*>(bytes), size, "bytes");
}

rigor_texture to_c_texture(const RigTexture& texture) {
  return {texture.image.value_or(RIGOR_NONE),
          texture.uv_set,
          static_cast<std::uint32_t>(texture.wrap_u),
          static_cast<std::uint32_t>(texture.wrap_v),
          texture.magnify,
          texture.minify,
          {texture.offset[0], texture.offset[1]},
          texture.rotation,
          {texture.scale[0], texture.scale[1]}};
}

}  // namespace

rigor_status rigor_rig_open(const void* bytes, size_t size, const rigor_allocator* allocator,
                            rigor_rig** rig) {
  return guarded(__func__, [&] {
    cleared(rig, "rig");
    const std::span<const std::byte> file = bytes_at(bytes, size);
    create(allocator_from(allocator), rig, [&](rigor_rig& own) {
      // The handle's memory frees the copy as it goes.
      auto* const copy = static_cast<std::byte*>(own.memory.allocate(size, 64));
      std::ranges::copy(file, copy);
      own.rig = value_of(Rig::open(std::span<const std::byte>(copy, size), &own.memory));
    });
  });
}

rigor_status rigor_rig_open_in_place(const void* bytes, size_t size,
                                     const rigor_allocator* allocator, rigor_rig** rig) {
  return guarded(__func__, [&] {
    cleared(rig, "rig");
    create(allocator_from(allocator), rig, [&](rigor_rig& own) {
      own.rig = value_of(Rig::open(bytes_at(bytes, size), &own.memory));
    });
  });
}

rigor_status rigor_rig_with_clips_of(const rigor_rig* rig, const rigor_rig* library,
                                     int32_t skip_missing, rigor_rig** both) {
  return guarded(__func__, [&] {
    cleared(both, "both");
    const Rig& clips = *checked(library, "library").rig;
    create(checked(rig, "rig").memory.allocator(), both, [&](rigor_rig& own) {
      own.keep(*rig);
      own.keep(*library);
      own.rig = value_of(rig->rig->with_clips_of(clips, {.skip_missing = skip_missing != 0}));
    });
  });
}

void rigor_rig_destroy(rigor_rig* rig) { destroy(rig); }

rigor_status rigor_rig_count(const rigor_rig* rig, rigor_rig_counts* counts) {
  return guarded(__func__, [&] {
    const Rig& own = rig_of(rig);
    pointee(counts, "counts") = {count_of(own.skeleton()), count_of(own.clips()),
                                 count_of(own.skins()),    count_of(own.channels()),
                                 count_of(own.meshes()),   count_of(own.materials()),
                                 count_of(own.images())};
  });
}

rigor_status rigor_rig_joint(const rigor_rig* rig, uint32_t index, rigor_joint* joint) {
  return guarded(__func__, [&] {
    const Skeleton& skeleton = rig_of(rig).skeleton();
    index_below(index, skeleton.size(), "index");
    pointee(joint, "joint") = {to_text(skeleton.name(index)),
                               static_cast<uint32_t>(skeleton.parent(index)),
                               std::bit_cast<rigor_transform>(skeleton.rest_pose().get(index))};
  });
}

rigor_status rigor_rig_clip(const rigor_rig* rig, uint32_t index, rigor_clip* clip) {
  return guarded(__func__, [&] {
    const Clip& own = element(rig_of(rig).clips(), index, "index");
    pointee(clip, "clip") = {to_text(own.name()), own.start(), own.end()};
  });
}

rigor_status rigor_rig_skin(const rigor_rig* rig, uint32_t index, rigor_skin* skin) {
  return guarded(__func__, [&] {
    const Skin& own = element(rig_of(rig).skins(), index, "index");
    pointee(skin, "skin") = {own.joints().data(), own.size()};
  });
}

rigor_status rigor_rig_channel(const rigor_rig* rig, uint32_t index, rigor_channel* channel) {
  return guarded(__func__, [&] {
    const Channel& own = element(rig_of(rig).channels(), index, "index");
    pointee(channel, "channel") = {to_text(own.name), own.joint, own.rest};
  });
}

rigor_status rigor_rig_mesh(const rigor_rig* rig, uint32_t index, rigor_mesh* mesh) {
  return guarded(__func__, [&] {
    const RigMesh& own = element(rig_of(rig).meshes(), index, "index");
    const BindVertices& vertices = own.vertices;
    pointee(mesh, "mesh") = {
        .name = to_text(own.name),
        .joint = own.joint,
        .skin = own.skin.value_or(RIGOR_NONE),
        .material = own.material_index.value_or(RIGOR_NONE),
        .morph_target_count = count_of(vertices.morph_targets),
        .vertex_count = vertices.positions.size(),
        .positions = floats_of(vertices.positions),
        .normals = floats_of(vertices.normals),
        .tangents = floats_of(own.tangents),
        .uvs = floats_of(own.uvs),
        .second_uvs = floats_of(own.second_uvs),
        .colors = floats_of(own.colors),
        .influences = reinterpret_cast<const rigor_influences*>(floats_of(vertices.influences)),
        .influence_sets = vertices.influences.empty() ? 0 : vertices.influence_sets,
        .indices = own.indices.data(),
        .index_count = own.indices.size()};
  });
}

rigor_status rigor_rig_morph_target(const rigor_rig* rig, uint32_t mesh, uint32_t index,
                                    rigor_morph_target* target) {
  return guarded(__func__, [&] {
    const MorphTarget& own =
        element(element(rig_of(rig).meshes(), mesh, "mesh").vertices.morph_targets, index, "index");
    pointee(target, "target") = {own.channel, own.vertices.size(), own.vertices.data(),
                                 floats_of(own.positions), floats_of(own.normals)};
  });
}

rigor_status rigor_rig_material(const rigor_rig* rig, uint32_t index, rigor_material* material) {
  return guarded(__func__, [&] {
    const RigMaterial& own = element(rig_of(rig).materials(), index, "index");
    const auto [red, green, blue, alpha] = own.base_color;
    pointee(material, "material") = {
        .name = to_text(own.name),
        .base_color = {red, green, blue, alpha},
        .metallic = own.metallic,
        .roughness = own.roughness,
        .emissive = {own.emissive.x, own.emissive.y, own.emissive.z},
        .emissive_strength = own.emissive_strength,
        .normal_scale = own.normal_scale,
        .occlusion_strength = own.occlusion_strength,
        .transmission = own.transmission,
        .base_color_texture = to_c_texture(own.base_color_texture),
        .metallic_roughness_texture = to_c_texture(own.metallic_roughness_texture),
        .emissive_texture = to_c_texture(own.emissive_texture),
        .normal_texture = to_c_texture(own.normal_texture),
        .occlusion_texture = to_c_texture(own.occlusion_texture),
        .alpha_mode = static_cast<uint32_t>(own.alpha_mode),
        .alpha_cutoff = own.alpha_cutoff,
        .double_sided = own.double_sided,
        .unlit = own.unlit};
  });
}

rigor_status rigor_rig_image(const rigor_rig* rig, uint32_t index, rigor_image* image) {
  return guarded(__func__, [&] {
    const RigImage& own = element(rig_of(rig).images(), index, "index");
    pointee(image, "image") = {to_text(own.name), own.bytes.empty() ? nullptr : own.bytes.data(),
                               own.bytes.size()};
  });
}

rigor_status rigor_rig_find_joint(const rigor_rig* rig, const char* name, uint32_t* joint) {
  return guarded(__func__, [&] {
    pointee(joint, "joint") = RIGOR_NONE;
    *joint = found(rig_of(rig).skeleton().find(text_at(name, "name")), "joint", name);
  });
}

rigor_status rigor_rig_find_clip(const rigor_rig* rig, const char* name, uint32_t* clip) {
  return guarded(__func__, [&] {
    pointee(clip, "clip") = RIGOR_NONE;
    const std::span<const Clip> clips = rig_of(rig).clips();
    const auto own = std::ranges::find(clips, text_at(name, "name"), &Clip::name);
    const auto index = static_cast<uint32_t>(own - clips.begin());
    *clip = found(own != clips.end() ? std::optional(index) : std::nullopt, "clip", name);
  });
}

rigor_status rigor_rig_clip_bounds(const rigor_rig* rig, uint32_t clip, rigor_bounds* bounds) {
  return guarded(__func__, [&] {
    const Rig& own = rig_of(rig);
    pointee(bounds, "bounds") =
        std::bit_cast<rigor_bounds>(own.bounds(element(own.clips(), clip, "clip")));
  });
}

rigor_status rigor_rig_subtree_mask(const rigor_rig* rig, uint32_t joint, float* mask,
                                    size_t capacity) {
  return guarded(__func__, [&] {
    const Skeleton& skeleton = rig_of(rig).skeleton();
    subtree_mask(skeleton, index_below(joint, skeleton.size(), "joint"),
                 buffer_at(mask, capacity, skeleton.size(), "mask"));
  });
}
