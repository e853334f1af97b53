#include "rigor/analysis/export_rig.hpp"

#include <gmock/gmock.h>

#include <numbers>

#include "rigor/io.hpp"
#include "rigor/tracks/keys.hpp"
#include "support/small_document.hpp"

namespace rigor::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

Document read_rig_back(const ExportedRig& rig) {
  return *read_document_from_memory(
      {reinterpret_cast<const char*>(rig.bytes.data()), rig.bytes.size()});
}

/// Hips that go 2 m in a second, under a turned armature. Each foot is lifted for 0.4 s: the left
/// comes down at 0.1 s, having left the ground in the loop before, and the right at 0.6 s.
Document two_legs() {
  Document document;
  document.nodes = {{.name = "armature", .rest = {from_axis_angle(Vec3d{0, 1, 0}, 0.5), {3, 0, 0}}},
                    {.name = "hips", .parent = 0, .rest = {.translation = {0, 1, 0}}},
                    {.name = "rig:left", .parent = 1},
                    {.name = "rig:right", .parent = 1}};
  doc::Clip walk{
      .name = "walk",
      .end = 1,
      .tracks = {{1, Part::translation, Interpolation::linear, {0, 1}, {0, 1, 0, 0, 1, 2}}}};
  for (const std::uint32_t foot : {2U, 3U}) {
    Track& track = walk.tracks.emplace_back(Track{foot, Part::translation});
    for (int frame = 0; frame <= 30; ++frame) {
      const double lifted_for = std::fmod(frame / 30.0 + (foot == 2 ? 0.3 : 0.8), 1);
      const double height = 0.2 * std::sin(std::numbers::pi * std::min(lifted_for / 0.4, 1.0));
      const double ahead = 2 * (std::min(lifted_for / 0.4, 1.0) - lifted_for) - 0.6;
      track.times.push_back(static_cast<float>(frame) / 30);
      append_value(track.values, Vec3d{0, height - 1, ahead});
    }
  }
  document.clips = {walk};
  return document;
}

TEST(ExportRig, RootStartPutsBackAClipThatWasBroughtAcrossAStage) {
  Document source = two_legs();
  source.nodes[0].rest = {};
  source.clips[0].tracks[0].values = {4, 1, -3, 4, 1, -1};
  const ExportedRig exported = *export_rig(*assemble({source}));
  const Rig rig = *Rig::open(exported.bytes);
  const Clip& walk = rig.clips()[0];
  Pose pose = rig.skeleton().rest_pose();
  sample(walk, 0.5F, pose);
  EXPECT_LT(length(pose.get(1).translation - Vec3f{0, 1, 0}), 1e-3);
  const VQf place = mul(root_motion(walk, 0, 0.5), root_start(walk));
  EXPECT_LT(length(transform_point(pose.get(1).translation, place) - Vec3f{4, 1, -2}), 1e-3);
}

TEST(ExportRig, KeysThatLieOnNoFrameRateHoldThePrecision) {
  Document source = two_legs();
  const Track swings{2,
                     Part::translation,
                     Interpolation::linear,
                     {0, 0.0022F, 0.185F, 0.1972F, 1},
                     {0, -1, 0, 0.1F, -1, 0, -0.2F, -1, 0, 0.2F, -1, 0, 0, -1, 0}};
  source.clips[0].tracks = {swings};
  const ExportedRig exported = *export_rig(*assemble({source}), {.keep_travel = {"*"}});
  EXPECT_TRUE(exported.passed());
  const Rig rig = *Rig::open(exported.bytes);
  Pose pose = rig.skeleton().rest_pose();
  for (std::size_t key = 0; key < swings.times.size(); ++key) {
    sample(rig.clips()[0], swings.times[key], pose);
    EXPECT_NEAR(pose.get(2).translation.x, swings.values[3 * key], 1e-4);
  }
}

TEST(ExportRig, FootstepsMakeACycleAndTravelBecomesRootMotion) {
  const ExportedRig exported = *export_rig(*assemble({two_legs()}), {.feet = {"left", "right"}});
  const Rig rig = *Rig::open(exported.bytes);
  const Clip& walk = *rig.find_clip("walk");
  const Result<Cycle> cycle =
      Cycle::build(walk, std::array<std::string_view, 2>{"rig:left", "rig:right"});
  ASSERT_TRUE(cycle) << cycle.error().message;
  // A foot is seen to be still at the sample after it stops, a sixtieth of a second later.
  EXPECT_NEAR(cycle->time_at(0), 0.1, 0.02);
  EXPECT_NEAR(cycle->time_at(0.5), 0.6, 0.02);
  EXPECT_NEAR(cycle->time_at(1), 1.1, 0.02);
  const Vec3f travel = root_motion(walk, 0, 1).translation;
  EXPECT_NEAR(travel.x, 2 * std::sin(0.5), 1e-4);
  EXPECT_NEAR(travel.z, 2 * std::cos(0.5), 1e-4);
}

TEST(ExportRig, ALoopAndAMirrorImageAreTestedInTheWrittenFile) {
  Document document = two_legs();
  document.nodes[2].rest.translation = {0.1, -1, 0};
  document.nodes[3].rest.translation = {-0.1, -1, 0};
  document.clips.push_back(document.clips[0]);
  document.clips[1].name = "half";
  document.clips[1].end = 0.5F;
  Assembly assembly = *assemble({document}, {}, {.loop = {"walk"}, .mirror = {{"walk"}}});
  EXPECT_THAT(export_rig(assembly)->limits, testing::IsEmpty());
  // Claim that the half stride was looped, and that it is the image.
  assembly.report.looped.clips.at(0).clip = 1;
  assembly.report.mirrored.clips.at(0).clip = 1;
  EXPECT_THAT(export_rig(assembly)->limits, ElementsAre(ExportLimit::loop, ExportLimit::mirror));
}

TEST(ExportRig, ReadingPutsTravelBackAndLeavesTheArmatureStill) {
  const auto worlds_at_half = [](const Document& document) {
    const Asset asset = *to_asset(document);
    Pose pose = asset.skeleton.rest_pose();
    sample(asset.clips.at(0), 0.5F, pose);
    Workspace workspace(asset.skeleton);
    std::vector<Affinef> worlds(asset.skeleton.size());
    local_to_world(asset.skeleton, pose, worlds, workspace);
    return worlds;
  };
  const std::vector<Affinef> wanted = worlds_at_half(two_legs());
  const std::vector<Affinef> got =
      worlds_at_half(read_rig_back(*export_rig(*assemble({two_legs()}))));
  for (std::size_t i = 0; i < wanted.size(); ++i)
    EXPECT_LT(length(got.at(i).origin - wanted[i].origin), 1.1e-4) << i;
}

TEST(ExportRig, MeshesChannelsAndEventsComeBack) {
  const Document source = small_document();
  const ExportedRig exported = *export_rig(*assemble({source}));
  EXPECT_THAT(exported.channels, ElementsAre("visible", "bulge", "flex", "a/b"));
  EXPECT_THAT(exported.diagnostics.back().cause, HasSubstr("cameras; lights"));

  const Document read = read_rig_back(exported);
  EXPECT_EQ(read.nodes[1].rule, ScaleRule::compensate);
  EXPECT_FALSE(read.nodes[1].visible);
  EXPECT_THAT(read.nodes[2].properties, ElementsAre(doc::Property{"a/b", 2.5}));
  EXPECT_THAT(morph_weights_of(read, read.nodes[2]), ElementsAre(0.5F, 0));
  EXPECT_EQ(read.skins.at(0).inverse_binds, source.skins[0].inverse_binds);
  EXPECT_EQ(read.materials, source.materials);
  EXPECT_EQ(read.images, source.images);
  EXPECT_EQ(read.textures.at(0).sampler, source.textures[0].sampler);
  EXPECT_EQ(read.clips.at(0).events, source.clips[0].events);
  EXPECT_THAT(read.clips[0].channels, testing::UnorderedElementsAreArray(source.clips[0].channels));

  const doc::Primitive& got = read.meshes.at(0).primitives.at(0);
  const doc::Primitive& wanted = source.meshes[0].primitives[0];
  EXPECT_EQ(got.positions, wanted.positions);
  EXPECT_EQ(got.tangents, wanted.tangents);
  EXPECT_EQ(got.uv_sets.at(0), wanted.uv_sets[0]);
  EXPECT_EQ(got.morph_targets, wanted.morph_targets);
  for (std::size_t k = 0; k < 2; ++k) EXPECT_EQ(got.weights[k], got.joints[k] == 0 ? 0.25F : 0.75F);
}

TEST(ExportRig, HoldsOnlyTheImagesThatAreUsedAndNoFolder) {
  Document source = small_document();
  source.images = {{"unused", "\x89PNG other"},
                   {"C:\\Users\\ann/maps\\paint.png", "\x89PNG pixels"}};
  source.textures[0].image = 1;
  EXPECT_THAT(read_rig_back(*export_rig(*assemble({source}))).images,
              ElementsAre(doc::Image{"paint.png", "\x89PNG pixels"}));
}

TEST(ExportRig, InstancesAreLostAndMaterialEffectsAreWarnedOf) {
  Document source = small_document();
  source.extensions = {"KHR_materials_transmission", "KHR_materials_volume"};
  const ExportedRig tinted = *export_rig(*assemble({source}));
  EXPECT_TRUE(tinted.passed());
  EXPECT_THAT(messages(tinted.diagnostics),
              testing::Contains(HasSubstr("not hold KHR_materials_volume")));
  EXPECT_THAT(messages(tinted.diagnostics), testing::Each(testing::Not(HasSubstr("transmission"))));

  source.nodes[2].extensions = {{"EXT_mesh_gpu_instancing"}};
  EXPECT_FALSE(export_rig(*assemble({source}))->passed());
  EXPECT_TRUE(export_rig(*assemble({source}), {.accept = {WarningKind::mesh}})->passed());
}

TEST(ExportRig, APrimitiveKeepsOnlyTheVerticesThatItDraws) {
  Document source = small_document();
  std::vector<doc::Primitive>& halves = source.meshes[0].primitives;
  halves[0] = {.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 1, 0}},
               .uv_sets = {{{0, 0}, {1, 0}, {0, 1}, {1, 1}}},
               .weights_per_vertex = 2,
               .joints = {0, 0, 0, 0, 0, 0, 1, 0},
               .weights = {1, 0, 1, 0, 1, 0, 1, 0},
               .morph_targets = {{{0, 3}, {{0, 0, 1}, {0, 0, 2}}}, {{0}, {{0, 0, 3}}}},
               .indices = {0, 1, 2}};
  halves.push_back(halves[0]);
  halves[1].indices = {3, 2, 1};
  const ExportedRig exported = *export_rig(*assemble({source}));
  EXPECT_EQ(exported.stored_vertices, 6);

  const doc::Primitive second = read_rig_back(exported).meshes.at(0).primitives.at(1);
  EXPECT_THAT(second.positions, ElementsAre(Vec3f{1, 0, 0}, Vec3f{0, 1, 0}, Vec3f{1, 1, 0}));
  EXPECT_THAT(second.indices, ElementsAre(2, 1, 0));
  EXPECT_THAT(second.uv_sets.at(0).at(2), ElementsAre(1, 1));
  EXPECT_THAT(second.joints, ElementsAre(0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0));
  EXPECT_THAT(second.morph_targets,
              ElementsAre(doc::MorphTarget{{2}, {{0, 0, 2}}}, doc::MorphTarget{}));
}

TEST(ExportRig, TooFewWeightsBreakThePrecision) {
  const ExportedRig exported = *export_rig(*assemble({small_document()}), {.weights = 1});
  EXPECT_FALSE(exported.within_precision);
  EXPECT_THAT(exported.limits, ElementsAre(ExportLimit::weights));
}

}  // namespace
}  // namespace rigor::test
