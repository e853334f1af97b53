/// Rigs that are visibly broken in some engine, in ways that are easy to overlook.
#include "rigs.hpp"
#include "support/random.hpp"
#include "support/shared.hpp"

namespace rigor::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

/// The end of the box is at y = 0.3 under `classic`, and at 0.6 under `softimage`.
GltfFile boxed_forearm() {
  GltfFile file(R"("nodes": [{"name": "arm", "scale": [2, 1, 1], "children": [1]},
                             {"name": "fore", "translation": [0.3, 0, 0], "rotation": [0, 0, 1, 1]}])");
  file.add_mesh(1, box_corners({0.3F, 0.05F, 0.05F}));
  return file;
}

void expect_same_finding(const GltfFile& alone, const GltfFile& surrounded) {
  const Finding wanted = check_rules(alone).findings.at(0);
  const CheckReport report = check_rules(surrounded);
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_NEAR(report.findings[0].share, wanted.share, 1e-4);
  EXPECT_NEAR(report.findings[0].size, wanted.size, 1e-4);
}

TEST(NoFalsePass, AFarCameraDoesNotLoosenASkeletonWithoutAMesh) {
  GltfFile file(R"("nodes": [{"name": "hips", "translation": [0, 100, 0], "children": [1]},
                             {"translation": [0, 30, 0], "children": [2]}, {"translation": [0, 40, 0]},
                             {"translation": [0, 30000, 30000], "camera": 0}],
                   "cameras": [{"type": "perspective", "perspective": {"yfov": 1, "znear": 1}}])");
  file.add_channel(0, "scale", {0, 1}, {1, 1, 1, 1.5F, 1.5F, 1.5F});
  for (const bool is_carried : {false, true}) {
    if (is_carried) file.json["nodes"][0]["children"].push_back(3);
    const CheckReport report = check_for(file, {}, ScaleRule::compensate);
    EXPECT_NEAR(report.size, 70, 1e-3);
    EXPECT_NEAR(report.findings.at(0).joint_distance, 20, 1e-3);
  }
}

TEST(NoFalsePass, AFarNodeDoesNotLoosenIt) {
  GltfFile file = boxed_forearm();
  file.json["nodes"].push_back({{"name", "sun"}, {"translation", {300, 400, 200}}});
  expect_same_finding(boxed_forearm(), file);
  EXPECT_NEAR(check_for(file).findings.at(0).vertex_distance, std::hypot(0.3, 0.05), 1e-5);
  EXPECT_NEAR(check_for(file).size, check_for(boxed_forearm()).size, 1e-5);
}

TEST(NoFalsePass, AGroundPlaneDoesNotLoosenASkin) {
  GltfFile alone = spine_rig();
  alone.add_channel(0, "scale", {0, 1}, {1, 1, 1, 2, 1, 1});
  add_bend(alone, 1);
  GltfFile file = alone;
  file.json["nodes"].push_back({{"name", "ground"}, {"children", {0}}});
  file.add_mesh(4, box_corners({200, 0, 200}));
  expect_same_finding(alone, file);
}

TEST(NoFalsePass, TheRestOfALevelDoesNotLoosenAProp) {
  GltfFile file = boxed_forearm();
  file.json["nodes"].push_back({{"name", "level"}, {"children", {0}}});
  for (std::size_t i = 0; i < 20; ++i) {
    file.json["nodes"][2]["children"].push_back(3 + i);
    file.json["nodes"].push_back({{"translation", {100 * i, 0, 0}}, {"mesh", 0}});
  }
  expect_same_finding(boxed_forearm(), file);
  file.add_channel(2, "translation", {0, 1}, {0, 0, 0, 0, 1, 0});
  expect_same_finding(boxed_forearm(), file);
}

TEST(NoFalsePass, ASocketsAxesCount) {
  const GltfFile file(R"("nodes": [{"translation": [1, 0, 0], "scale": [3, 1, 1], "children": [1]},
                                   {"name": "socket", "translation": [0.1, 0, 0], "rotation": [0, 0, 1, 1]}])");
  const Finding finding = check_for(file).findings.at(0);
  EXPECT_EQ(finding.node, 1);
  EXPECT_EQ(finding.joint_distance, 0);
  EXPECT_NEAR(finding.axis_error, 2.0 / 3, 1e-6);  // Its scale is (1, 3, 1) or (3, 1, 1).
}

TEST(NoFalsePass, ACameraUnderAMirrorFacesTheOtherWay) {
  const GltfFile file(
      R"("nodes": [{"scale": [-1, 1, 1], "children": [1]}, {"rotation": [0, 1, 0, 1]}])");
  const Finding finding = check_rules(file).findings.at(0);
  EXPECT_EQ(finding.engine, ScaleRule::softimage);
  EXPECT_NEAR(finding.axis_error, 2, 1e-6);
}

TEST(NoFalsePass, FindsASpikeThatKeysAndMidpointsMiss) {
  // With equal tangents m at both ends, a segment of length h peaks at m h √3 / 18, at 0.2113 h.
  GltfFile file(
      R"("nodes": [{"children": [1]}, {"translation": [1, 0, 0], "rotation": [0, 0, 1, 1], "children": [2]},
                             {"translation": [1, 0, 0]}])");
  std::vector<float> times;
  std::vector<float> values;
  for (int key = 0; key <= 1200; ++key) {
    times.push_back(static_cast<float>(key) / 30);
    values.insert(values.end(),
                  {key == 601 ? 60.0F : 0, 0, 0, 1, 1, 1, key == 600 ? 60.0F : 0, 0, 0});
  }
  file.add_channel(0, "scale", times, values, "CUBICSPLINE");
  const Finding finding = check_for(file).findings.at(0);
  EXPECT_NEAR(finding.joint_distance, 2 * std::numbers::sqrt3 / 18, 1e-4);
  EXPECT_NEAR(std::abs(finding.moment.time - (20 + 0.5 / 30)), 0.2887 / 30, 3e-4);
}

/// A speck under a stretched parent, which its morph target blows up to a box of side 2.
GltfFile morphing_speck() {
  GltfFile file = boxed_forearm();
  file.json["meshes"][0]["primitives"][0] = {
      {"attributes", {{"POSITION", file.add_accessor(box_corners({1e-4F, 1e-4F, 1e-4F}), 3)}}},
      {"targets", {{{"POSITION", file.add_accessor(box_corners({1, 1, 1}), 3)}}}}};
  return file;
}

TEST(NoFalsePass, VerticesAreMeasuredWithTheirDefaultMorphWeights) {
  GltfFile file = morphing_speck();
  file.json["meshes"][0]["weights"] = {1};
  EXPECT_NEAR(check_for(file).findings.at(0).vertex_distance, std::numbers::sqrt2, 1e-3);
}

TEST(NoFalsePass, VerticesAreMeasuredWithAnimatedMorphWeights) {
  GltfFile file = morphing_speck();
  file.add_channel(1, "weights", {0, 0.3F, 1}, {0, 0.5F, 0});
  const Finding finding = check_for(file).findings.at(0);
  EXPECT_NEAR(finding.vertex_distance, std::numbers::sqrt2 / 2, 1e-3);
  EXPECT_NEAR(finding.moment.time, 0.3, 1e-3);
}

TEST(NoFalsePass, SaysWhatItCouldNotMeasure) {
  GltfFile file = boxed_forearm();
  EXPECT_THAT(check_for(file).unchecked, IsEmpty());
  file.json["nodes"][1]["extensions"]["EXT_mesh_gpu_instancing"]["attributes"]["TRANSLATION"] = 0;
  EXPECT_THAT(check_for(file).unchecked, ElementsAre(testing::HasSubstr("instance")));
}

TEST(OneCause, JointsThatCompensateOneAfterAnotherAreOneFinding) {
  GltfFile file("");
  for (std::size_t node = 0; node < 15; ++node) {
    file.json["nodes"].push_back({{"scale", {0.5, 0.5, 0.5}}, {"translation", {node % 2, 1, 0}}});
    if (node < 7) file.json["nodes"][node]["children"] = {2 * node + 1, 2 * node + 2};
  }
  const CheckReport report = check_for(file, {}, ScaleRule::compensate);
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_EQ(report.findings[0].scaled, 0);
  EXPECT_EQ(report.findings[0].nodes, 14);
}

TEST(OneCause, HumanIkIsOneFinding) {
  SKIP_WITHOUT_SHARED();
  const Asset asset = must(load(shared_folder() / "models/fbx/maya_human_ik_7400_binary.fbx"));
  EXPECT_EQ(must(check(asset)).findings.size(), 1);
}

TEST(LargeFiles, ALevelCostsOnlyWhatMovesInIt) {
  GltfFile file = boxed_forearm();
  for (int i = 0; i < 8000; ++i) file.json["nodes"].push_back(Json::object());
  file.json["nodes"][2]["children"] = {3};
  file.json["nodes"][3] = {{"rotation", {0, 0, 1, 1}}, {"children", {4}}};
  file.json["nodes"][4]["translation"] = {1, 0, 0};
  file.add_channel(2, "scale", {0, 1}, {1, 1, 1, 3, 1, 1});
  file.add_channel(0, "scale", {0}, {1, 1, 1}, "LINEAR", 1);

  const CheckReport report = check_for(file);
  ASSERT_EQ(report.findings.size(), 2);
  EXPECT_NEAR(report.findings[0].joint_distance, 2, 1e-5);
  EXPECT_FALSE(report.findings[0].at_rest);
  EXPECT_THAT(report.findings[0].clips, ElementsAre(0));
  // The forearm is wrong at rest, stays so in the first clip, and is put right by the second.
  EXPECT_TRUE(report.findings[1].at_rest);
  EXPECT_THAT(report.findings[1].clips, ElementsAre(0));
  EXPECT_NEAR(report.curves[0].softimage[0], report.findings[1].share, 1e-6);
  EXPECT_EQ(report.curves[1].softimage[0], 0);
}

TEST(LargeFiles, OneBadVertexAmongManyIsFoundWithoutSkinningThemAll) {
  // Vertices with a trace of a fifth weight, and one beside the hips that loses a tenth. The head,
  // which has that tenth, jumps by 1 for a single key.
  Random random;
  std::vector<SkinnedVertex> vertices;
  vertices.reserve(12'000);
  for (int i = 0; i < 12'000; ++i) {
    vertices.push_back({Vec3f{0, 1.3F, 0} + cast<float>(random.vec3(0.5)),
                        {{0, 0.4F}, {1, 0.2F}, {3, 0.2F}, {4, 0.1999F}, {2, 0.0001F}}});
  }
  vertices[7'777] = {{0, 1, 0}, {{0, 0.3F}, {1, 0.2F}, {3, 0.2F}, {4, 0.2F}, {2, 0.1F}}};
  GltfFile file = spine_joints();
  file.json["nodes"][0]["children"] = {1, 3, 4};
  file.json["nodes"].insert(file.json["nodes"].end(), 2, Json::object());
  std::vector<Vec3f> places = spine_places();
  places.resize(5, places[0]);
  add_skin(file, {0, 1, 2, 3, 4}, places, vertices);
  std::vector<float> times;
  std::vector<float> values;
  for (int key = 0; key < 800; ++key) {
    times.push_back(static_cast<float>(key));
    values.insert(values.end(), {key == 555 ? 1.0F : 0, 0.4F, 0});
  }
  file.add_channel(2, "translation", times, values);

  const Finding finding = check_for(file, {Engine::three}).findings.at(0);
  EXPECT_NEAR(finding.vertex_distance, 0.1, 1e-5);
  EXPECT_EQ(finding.vertex, 7'777);
  EXPECT_EQ(finding.moment.time, 555);
}

TEST(LargeFiles, ProgressRisesToOne) {
  GltfFile file = boxed_forearm();
  for (std::size_t clip = 0; clip < 4; ++clip) add_bend(file, 1, 0, clip);
  std::vector<double> shares;
  must(check(file.load(), {.progress = [&](double share) { shares.push_back(share); }}));
  EXPECT_GT(shares.size(), 4);
  EXPECT_TRUE(std::ranges::is_sorted(shares));
  EXPECT_EQ(shares.back(), 1);
}

}  // namespace
}  // namespace rigor::test
