#include "rigs.hpp"
#include "support/shared.hpp"

namespace rigor::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

GltfFile nodding(const std::vector<SkinnedVertex>& vertices = spine_vertices()) {
  GltfFile file = spine_rig(vertices);
  add_bend(file, 1);
  return file;
}

CompareReport compared(const GltfFile& source, const GltfFile& other,
                       std::optional<Engine> engine = {}) {
  return must(compare(source.load(), other.load(), {.engine = engine}));
}

void expect_same_motion(const CompareReport& report) {
  EXPECT_TRUE(report.passed);
  EXPECT_LT(report.joint_distance, 1e-5);
  EXPECT_LT(report.vertex_distance, 1e-5);
  EXPECT_EQ(report.vertices, 6);
}

void expect_cause(const CompareReport& report, std::string_view cause, std::uint32_t node) {
  EXPECT_FALSE(report.passed);
  ASSERT_TRUE(report.diagnosis);
  EXPECT_EQ(to_string(report.diagnosis->cause), cause);
  EXPECT_EQ(report.diagnosis->node, node);
}

TEST(Compare, AllowsForPrefixesReorderedAndAddedNodesAndAClipsStart) {
  GltfFile other(R"("nodes": [{"name": "rig2:Head", "translation": [0, 0.4, 0]},
                              {"name": "rig2:Spine", "translation": [0, 0.1, 0], "children": [0]},
                              {"name": "added", "translation": [0, 0.2, 0], "children": [1]},
                              {"name": "rig2:Hips", "translation": [0, 1, 0], "children": [2]}])");
  add_skin(other, {3, 1, 0}, spine_places(), spine_vertices());
  add_bend(other, 1, 7.3F);
  const CompareReport report = compared(nodding(), other);
  expect_same_motion(report);
  EXPECT_THAT(report.partners, ElementsAre(3, 1, 0, 4));
  EXPECT_THAT(report.added_nodes, ElementsAre(2));
  EXPECT_NEAR(report.clips.at(0).offset, 7.3, 1e-6);
}

TEST(Compare, NamesUnitsAndAxesThatWereNotConverted) {
  GltfFile other = nodding();
  other.json["nodes"].push_back(
      {{"scale", {100, 100, 100}}, {"rotation", {1, 0, 0, 1}}, {"children", {0, 3}}});
  const CompareReport report = compared(nodding(), other);
  EXPECT_FALSE(report.passed || report.diagnosis);
  EXPECT_THAT(messages(report.losses),
              ElementsAre(HasSubstr("100 times as large"), HasSubstr("way up")));
  EXPECT_NEAR(report.unit_factor, 100, 1e-6);
  EXPECT_TRUE(report.axes_differ);

  other.json["nodes"][4]["scale"] = {1.3, 1.3, 1.3};
  EXPECT_FALSE(compared(nodding(), other).passed);
}

TEST(Compare, AllowsForABoneTurnedByAConstant) {
  // The head is turned by a third about (1, 1, 1), and its inverse bind matrix turns back.
  GltfFile other = nodding();
  other.json["nodes"][2]["rotation"] = {0.5, 0.5, 0.5, 0.5};
  std::vector<float> binds;
  for (const Vec3f& place : spine_places()) {
    const Quatf turn = place.y > 1.5F ? Quatf{0.5F, 0.5F, 0.5F, 0.5F} : Quatf{};
    for (const float number : to_4x4(inverse(to_affine(VQf{turn, place})))) binds.push_back(number);
  }
  GltfFile unbound = other;
  other.json["skins"][0]["inverseBindMatrices"] = other.add_accessor(binds, 16);
  expect_same_motion(compared(nodding(), other));
  expect_cause(compared(nodding(), unbound), "geometry", 2);
}

TEST(Compare, PairsReorderedAndSplitVerticesAndTellsCoincidentOnesApart) {
  std::vector<SkinnedVertex> vertices = spine_vertices();
  vertices[0].position = vertices[5].position;  // At rest they touch, and the head then leaves.
  std::vector<SkinnedVertex> shuffled = vertices;
  std::rotate(shuffled.begin(), shuffled.begin() + 3, shuffled.end());
  for (const SkinnedVertex& vertex : vertices) shuffled.insert(shuffled.end(), 3, vertex);
  expect_same_motion(compared(nodding(vertices), nodding(shuffled)));
}

TEST(Compare, PairsTheVerticesOfAMeshThatIsFlatAtRest) {
  const auto growing = [](const std::vector<float>& positions) {
    GltfFile file(R"("nodes": [{"name": "box", "scale": [1, 0, 1]}])");
    file.add_mesh(0, positions);
    file.add_channel(0, "scale", {0, 1}, {1, 0, 1, 1, 1, 1});
    return file;
  };
  EXPECT_TRUE(
      compared(growing({0, 0, 0, 0, 1, 0, 1, 0, 0}), growing({0, 1, 0, 1, 0, 0, 0, 0, 0})).passed);
}

TEST(Compare, AJumpIsNoDifferenceWhenItsTimeIsRoundedAnotherWay) {
  const auto jumping = [](float start) {
    GltfFile file = spine_rig();
    file.add_channel(0, "translation", {start, start + 0.1F, start + 0.7F, start + 1},
                     {0, 1, 0, 1, 1, 0, 2, 1, 0, 2, 1, 0}, "STEP");
    return file;
  };
  expect_same_motion(compared(jumping(0), jumping(33.3F)));
  expect_same_motion(compared(jumping(33.3F), jumping(0)));
}

TEST(Compare, MatchesClipsByNameAndFailsIfOneIsLost) {
  GltfFile source = nodding();
  add_bend(source, 0, 0, 1);
  source.json["animations"][0]["name"] = "Armature|nod";
  source.json["animations"][1]["name"] = "Armature|bow";
  GltfFile other = source;
  std::swap(other.json["animations"][0], other.json["animations"][1]);
  other.json["animations"][1]["name"] = "nod";
  expect_same_motion(compared(source, other));

  other.json["animations"].erase(0);
  const CompareReport report = compared(source, other);
  EXPECT_FALSE(report.passed);
  EXPECT_THAT(report.unmatched_clips, ElementsAre(1));
  EXPECT_TRUE(compared(other, source).passed);
}

TEST(Compare, FindsTheWorstJointAndTheFirstThatGoesWrong) {
  GltfFile other = spine_rig();
  other.add_channel(1, "rotation", {0, 1}, {0, 0, 0, 1, 0, 0, 0.5F, 0.8660254F});  // 60°, not 90°.
  const CompareReport report = compared(nodding(), other);
  expect_cause(report, "rotation", 1);
  EXPECT_EQ(report.joint.node, 2);
  EXPECT_NEAR(report.joint.moment.time, 1, 1e-3);
  EXPECT_NEAR(report.joint_distance, 2 * 0.4 * std::sin(radians(15.0)), 1e-5);
  EXPECT_NEAR(report.vertex_distance, 2 * std::hypot(0.1, 0.4) * std::sin(radians(15.0)), 1e-5);
}

TEST(Compare, NamesAnIgnoredScaleRuleOrTheEngineThatIgnoresIt) {
  GltfFile file = nodding();
  file.add_channel(0, "scale", {0, 1}, {1, 1, 1, 2, 1, 1});
  expect_cause(must(compare(file.load(ScaleRule::compensate), file.load())), "scale_rule", 1);
  expect_cause(compared(file, file, Engine::unreal), "engine_product", 1);
  expect_same_motion(compared(file, file, Engine::three));
}

TEST(Compare, NamesLostMotionSparseKeysAndAnotherLength) {
  const auto hopping = [](const std::vector<float>& times, const std::vector<float>& heights) {
    GltfFile file = nodding();
    std::vector<float> values;
    for (const float height : heights) values.insert(values.end(), {0, height, 0});
    if (!times.empty()) file.add_channel(0, "translation", times, values);
    return file;
  };
  const GltfFile source = hopping({0, 0.5F, 1}, {1, 1.5F, 1.2F});
  expect_cause(compared(source, hopping({}, {})), "lost_motion", 0);
  expect_cause(compared(source, hopping({0, 1}, {1, 1.2F})), "sparse_keys", 0);
  expect_cause(compared(source, hopping({0, 0.5F, 1, 2}, {1, 1.5F, 1.2F, 3})), "clip_length", 0);
  expect_cause(compared(source, hopping({0, 0.5F, 1}, {1, 1.6F, 1.2F})), "translation", 0);
}

TEST(Compare, DoesNotBlameWrongAxesOnAnAncestorThatIsWithinTheTolerance) {
  GltfFile source = spine_joints();
  source.add_channel(2, "rotation", {0, 0.5F, 1}, {0, 0, 0, 1, 0, 0, 0.05F, 1, 0, 0, 0, 1});
  GltfFile other = spine_joints();
  other.add_channel(2, "rotation", {0, 1}, {0, 0, 0, 1, 0, 0, 0.0001F, 1});
  other.json["nodes"][1]["translation"] = {0.0003, 0.3, 0};
  const CompareReport report = compared(source, other);
  EXPECT_THAT(report.joint.share, testing::AllOf(testing::Gt(0.0005), testing::Lt(0.001)));
  expect_cause(report, "sparse_keys", 2);
}

TEST(Compare, NamesChangedWeightsAndALostMorphTarget) {
  std::vector<SkinnedVertex> vertices = spine_vertices();
  vertices[5].weights = {{2, 0.75F}, {0, 0.25F}};
  const CompareReport report = compared(nodding(vertices), nodding());
  expect_cause(report, "weights", 2);
  EXPECT_EQ(report.vertex.vertex, 5);
  EXPECT_NEAR(report.vertex_distance, 0.25 * std::numbers::sqrt2 * std::hypot(0.1, 0.4), 1e-5);

  GltfFile smiling = nodding();
  std::vector<float> offsets(18);
  offsets[17] = 0.2F;
  smiling.json["meshes"][0]["primitives"][0]["targets"][0]["POSITION"] =
      smiling.add_accessor(offsets, 3);
  smiling.add_channel(3, "weights", {0, 1}, {0, 1});
  expect_same_motion(compared(smiling, smiling));
  expect_cause(compared(smiling, nodding()), "morph", 2);
  EXPECT_NEAR(compared(smiling, nodding()).vertex_distance, 0.2, 1e-5);
}

TEST(Compare, SaysWhenAMeshIsMissingAndRefusesUnrelatedFiles) {
  GltfFile bare = spine_joints();
  add_bend(bare, 1);
  const CompareReport report = compared(nodding(), bare);
  EXPECT_THAT(report.unmatched_nodes, ElementsAre(3));
  EXPECT_THAT(messages(report.losses), ElementsAre(HasSubstr("6 of its 6 vertices")));
  EXPECT_THAT(
      compare(bare.load(), GltfFile(R"("nodes": [{"name": "teapot"}])").load()).error().message,
      HasSubstr("nothing to compare"));
}

TEST(Compare, FindsWhatAnotherConverterDidToARealRig) {
  SKIP_WITHOUT_SHARED();
  const std::filesystem::path models = shared_folder() / "models";
  const CompareReport report = must(compare(must(load(models / "fbx/maya_slime_7500_binary.fbx")),
                                            must(load(models / "exports/slime_by_FBX2glTF.glb"))));
  ASSERT_FALSE(report.passed);
  EXPECT_EQ(report.diagnosis->cause, LikelyCause::scale_rule);
  EXPECT_NEAR(std::max(report.joint_distance, report.vertex_distance), 0.43, 0.03);
}

}  // namespace
}  // namespace rigor::test
