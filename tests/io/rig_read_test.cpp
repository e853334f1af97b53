#include <gmock/gmock.h>

#include "rigor/io.hpp"
#include "rigor/tracks/keys.hpp"
#include "runtime/sample_rig.hpp"
#include "support/near.hpp"

namespace rigor::test {
namespace {

Document document_of_rig(const std::vector<std::byte>& bytes) {
  return *read_document_from_memory({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

TEST(RigRead, MaterialsAndImagesComeBack) {
  const Document document = document_of_rig(write_sample_rig());
  EXPECT_THAT(document.images,
              testing::ElementsAre(doc::Image{"weave", "pixels"}, doc::Image{"found by name.png"}));
  const doc::Sampler sampler{doc::Wrap::clamp, doc::Wrap::mirror, doc::Filter::nearest,
                             doc::Filter::linear_mipmap_linear};
  EXPECT_THAT(
      document.textures,
      testing::ElementsAre(doc::Texture{.image = 1}, doc::Texture{.image = 0, .sampler = sampler}));
  const doc::Material wanted{.name = "cloth",
                             .base_color = {0.1F, 0.2F, 0.3F, 0.4F},
                             .metallic = 0.5F,
                             .roughness = 0.6F,
                             .emissive = {0.7F, 0.8F, 0.9F},
                             .emissive_strength = 2,
                             .normal_scale = 3,
                             .occlusion_strength = 0.25F,
                             .transmission = 0.75F,
                             .base_color_texture = {0},
                             .occlusion_texture = {1, 1, {{4, 5}, 6, {7, 8}}},
                             .alpha_mode = doc::AlphaMode::mask,
                             .alpha_cutoff = 0.125F,
                             .double_sided = true,
                             .unlit = true};
  EXPECT_THAT(document.materials, testing::ElementsAre(wanted));
  EXPECT_EQ(document.meshes.at(0).primitives.at(0).material, 0);
  EXPECT_EQ(document.meshes[0].primitives[0].uv_sets.size(), 2);
}

std::vector<Affinef> world_at_half(const Skeleton& skeleton, const Clip& clip) {
  Pose pose(skeleton.size());
  sample(clip, 0.5F, pose);
  Workspace workspace(skeleton);
  std::vector<Affinef> world(skeleton.size());
  local_to_world(skeleton, pose, world, workspace);
  return world;
}

TEST(RigRead, RootMotionMovesExactlyTheJointsThatEachClipCarries) {
  const VQVf aside{from_axis_angle(Vec3f{1, 0, 0}, 0.7F), {1, 2, 3}};
  const Skeleton skeleton = *Skeleton::build({
      {.name = "armature", .rest = aside},
      {.name = "root", .parent = 0, .rest = aside},
      {.name = "stretched", .parent = 1, .rest = {.scale = {1, 2, 3}}},
      {.name = "hips", .parent = 2, .rule = ScaleRule::compensate, .rest = aside},
      {.name = "head", .parent = 3, .rest = aside},
      {.name = "foot", .parent = 1, .rest = aside},
      {.name = "chair", .parent = 0, .rest = aside},
  });
  const std::vector<std::vector<std::uint32_t>> carried{
      {3, 4}, {3, 4, 5}, {1, 2, 3, 4, 5}, {0, 1, 2, 3, 4, 5, 6}, {3, 4, 6}};
  const Quatd turn = from_axis_angle(Vec3d{0, 1, 0}, 1.0);
  std::array travel{Track{3, Part::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 0, 0, 4}},
                    Track{3, Part::rotation, Interpolation::step, {0}}};
  append_value(travel[1].values, turn);
  std::vector<Clip> clips;
  for (std::uint32_t i = 0; i < carried.size(); ++i) {
    const std::array sway{
        Track{(i + 1) % 5, Part::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 1, 0}}};
    clips.push_back(*Clip::build(skeleton, sway)->with({.root_motion = travel}));
  }

  const Asset asset = *to_asset(document_of_rig(
      *write_rig({.skeleton = skeleton, .clips = clips, .carried_joints = carried})));
  for (std::size_t i = 0; i < clips.size(); ++i) {
    const std::vector<Affinef> in_place = world_at_half(skeleton, clips[i]);
    const std::vector<Affinef> got = world_at_half(asset.skeleton, asset.clips.at(i));
    for (std::uint32_t joint = 0; joint < skeleton.size(); ++joint) {
      const VQd moved = std::ranges::count(carried[i], joint) > 0 ? VQd{turn, {0, 0, 2}} : VQd{};
      EXPECT_LE(gap(cast<double>(got[joint]), mul(cast<double>(in_place[joint]), moved)), 1e-5)
          << "clip " << i << ", joint " << joint;
    }
  }
}

}  // namespace
}  // namespace rigor::test
