/// A small rig with every kind of record in it. data/version-1.rig was written from this, before
/// it had materials, so the rest of what it describes must never change.
#pragma once

#include <cstring>

#include "rigor/runtime.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::test {

/// Joint 0 turns 1 radian a second about z, and joint 1 slides along a parabola.
inline std::vector<Track> sample_rig_tracks() {
  Track turn{0, Part::rotation};
  Track slide{1, Part::translation};
  for (int frame = 0; frame <= 60; ++frame) {
    const double time = frame / 30.0;
    for (Track* track : {&turn, &slide}) track->times.push_back(static_cast<float>(time));
    append_value(turn.values, from_axis_angle(Vec3d{0, 0, 1}, time));
    append_value(slide.values, Vec3d{1, time * time, 0});
  }
  return {turn, slide};
}

/// Steps at unrelated times, which make a staggered group.
inline std::vector<Track> sample_rig_steps() {
  std::vector<Track> tracks;
  for (std::uint32_t joint = 0; joint < 3; ++joint) {
    Track& track = tracks.emplace_back(Track{joint, Part::scale, Interpolation::step});
    for (std::uint32_t key = 0; key < 4; ++key) {
      track.times.push_back(static_cast<float>(4 * key + joint) / 16);
      append_value(track.values, Vec3d{1.0 + key, 1, 1});
    }
  }
  tracks.push_back({2,
                    Part::translation,
                    Interpolation::cubic,
                    {0, 1},
                    {0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 0, 0}});
  return tracks;
}

/// No number in it is its default.
inline RigMaterial sample_rig_material() {
  return {.name = "cloth",
          .base_color = {0.1F, 0.2F, 0.3F, 0.4F},
          .metallic = 0.5F,
          .roughness = 0.6F,
          .emissive = {0.7F, 0.8F, 0.9F},
          .emissive_strength = 2,
          .normal_scale = 3,
          .occlusion_strength = 0.25F,
          .transmission = 0.75F,
          .base_color_texture = {1},
          .occlusion_texture =
              {0, 1, TextureWrap::clamp, TextureWrap::mirror, 9728, 9987, {4, 5}, 6, {7, 8}},
          .alpha_mode = Transparency::mask,
          .alpha_cutoff = 0.125F,
          .double_sided = true,
          .unlit = true};
}

inline std::vector<std::byte> write_sample_rig() {
  const Skeleton skeleton = *Skeleton::build({
      {.name = "a shoulder with a long name", .rest = {.scale = {2, 1, 1}}},
      {.name = "elbow",
       .parent = 0,
       .rule = ScaleRule::compensate,
       .rest = {.translation = {1, 0, 0}}},
      {.name = "hand", .parent = 1, .shear = {{1, 0.5F, 0}, {0, 1, 0}, {0, 0, 1}}},
  });
  const std::array travel{
      Track{0, Part::translation, Interpolation::linear, {0, 2}, {0, 0, 0, 0, 0, 3}}};
  const std::array bulge{ChannelTrack{0, Interpolation::linear, {0, 2}, {0, 1}}};
  const std::array events{Event{0.5F, "step"}};
  const std::array clips{*pack(*Clip::build(skeleton, sample_rig_tracks()))
                              ->clip.with({"swing", travel, bulge, events}),
                         *Clip::build(skeleton, sample_rig_steps())->with({"steps"})};
  const std::array skins{*Skin::build(skeleton, std::array{1U, 0U},
                                      std::array{Affinef{.origin = {-2, 0, 0}}, Affinef{}})};
  const std::array channels{Channel{"bulge", 1, 0.25F}};

  const std::array positions{Vec3f{2, 0, 0}, Vec3f{3, 0, 0}, Vec3f{2, 1, 0}};
  const std::vector<Vec3f> normals(3, {0, 0, 1});
  const std::vector<Influences> influences(3);
  const std::vector<std::array<float, 4>> fours(3, {1, 0, 0, 1});
  const std::vector<std::array<float, 2>> uvs{{0, 0}, {1, 0}, {0, 1}};
  const std::array indices{0U, 1U, 2U};
  const std::array targets{MorphTarget{0, std::span(indices).last(1), std::span(normals).first(1)}};
  const std::array meshes{RigMesh{"sleeve",
                                  "cloth",
                                  0,
                                  0,
                                  {positions, normals, influences, targets},
                                  fours,
                                  uvs,
                                  fours,
                                  indices,
                                  0,
                                  uvs}};
  const std::array materials{sample_rig_material()};
  const std::array images{RigImage{"weave", std::as_bytes(std::span("pixels").first(6))},
                          RigImage{"found by name.png"}};
  const std::vector<std::vector<std::uint32_t>> carried{{2, 1}, {}};
  return *write_rig({skeleton, clips, skins, channels, meshes, materials, images, carried});
}

/// Makes the checksum right for the bytes as they are, by the rule in docs/rig-format.md.
inline void set_rig_checksum(std::span<std::byte> bytes) {
  if (bytes.size() < 64) return;
  std::memset(&bytes[16], 0, 8);
  std::array<std::array<std::uint32_t, 16>, 2> sums{};
  for (std::size_t i = 0; i < bytes.size() / 64 * 16; ++i) {
    std::uint32_t word = 0;
    std::memcpy(&word, &bytes[4 * i], 4);
    sums[1][i % 16] += sums[0][i % 16] += word;
  }
  for (std::size_t half = 0; half < 2; ++half) {
    std::uint32_t hash = 0;
    for (const std::uint32_t sum : sums[half]) hash = (hash ^ sum) * 16777619U;
    std::memcpy(&bytes[16 + 4 * half], &hash, 4);
  }
}

/// Reads all that a game would read of a rig.
inline void play_everything(const Rig& rig) {
  const Skeleton& skeleton = rig.skeleton();
  Workspace workspace(skeleton);
  Pose pose = skeleton.rest_pose();
  std::vector<float> channels(rig.channels().size());
  for (const Clip& clip : rig.clips()) {
    for (const float share : {0.0F, 0.3F, 0.52F, 1.0F}) {
      const Character character{
          .clip = &clip, .time = std::lerp(clip.start(), clip.end(), share), .elapsed = 0.7F};
      sample(skeleton, character, pose, workspace);
      sample(rig.channels(), character, channels);
      static_cast<void>(root_motion(character));
    }
    for (const Event event : events_between(clip, clip.start(), clip.end()))
      static_cast<void>(skeleton.find(event.name));
    static_cast<void>(skeleton.world_type({&clip, 1}));
  }
  for (const RigMesh& mesh : rig.meshes()) {
    if (!mesh.skin) continue;
    std::vector<Float3x4> palette(rig.skins()[*mesh.skin].size());
    make_palette(skeleton, rig.skins()[*mesh.skin], pose, palette, workspace);
    std::vector<Vec3f> positions(mesh.vertices.positions.size());
    std::vector<Vec3f> normals(mesh.vertices.normals.size());
    deform(mesh.vertices, palette, positions, normals, channels);
    static_cast<void>(bounds_of(mesh, palette));
    if (mesh.material_index)
      static_cast<void>(skeleton.find(rig.materials()[*mesh.material_index].name));
  }
  for (const RigMaterial& material : rig.materials()) {
    for (const auto texture : rig_textures) {
      const std::optional<std::uint32_t> image = (material.*texture).image;
      if (image)
        static_cast<void>(
            std::vector(rig.images()[*image].bytes.begin(), rig.images()[*image].bytes.end()));
    }
  }
  static_cast<void>(rig.bounds(std::vector<Affinef>(skeleton.size())));
}

/// Plays its clips on the sample, and the sample's on it.
inline void exchange_clips_with_the_sample(const Rig& rig) {
  static const Rig sample = *Rig::open(write_sample_rig());
  for (const Result<Rig>& bound : {sample.with_clips_of(rig, {.skip_missing = true}),
                                   rig.with_clips_of(sample, {.skip_missing = true})}) {
    if (bound) play_everything(*bound);
  }
}

}  // namespace rigor::test
