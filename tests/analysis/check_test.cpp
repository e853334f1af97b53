#include "rigor/analysis.hpp"
#include "support/gltf_file.hpp"
#include "support/shared.hpp"

namespace rigor::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The tip is at (0, 1, 0) under `classic` and `compensate`, and at (0, 2, 0) under `softimage`.
GltfFile elbow_rig() {
  return GltfFile(R"("nodes": [{"name": "scaled", "scale": [2, 1, 1], "children": [1]},
                               {"name": "turned", "rotation": [0, 0, 1, 1], "children": [2]},
                               {"name": "tip", "translation": [1, 0, 0]}])");
}

const Note* find_note(const CheckReport& report, NoteKind kind) {
  for (const Note& note : report.notes) {
    if (note.kind == kind) return &note;
  }
  return nullptr;
}

TEST(Check, FindsHowFarAJointMovesAndWhy) {
  const CheckReport report = must(check(elbow_rig().load()));
  ASSERT_EQ(report.findings.size(), 1);
  const Finding& finding = report.findings[0];
  EXPECT_EQ(finding.scaled, 0);
  EXPECT_EQ(finding.turned, 1);
  EXPECT_EQ(finding.node, 2);
  EXPECT_EQ(finding.engine, ScaleRule::softimage);
  EXPECT_FALSE(finding.both_engines);
  EXPECT_TRUE(finding.at_rest);
  EXPECT_NEAR(finding.joint_distance, 1, 1e-6);
  EXPECT_NEAR(finding.share, 1, 1e-6);
}

TEST(Check, BlamesTheEngineThatDiffersFromTheAuthor) {
  const CheckReport report = must(check(elbow_rig().load(ScaleRule::softimage)));
  EXPECT_EQ(report.findings.at(0).engine, ScaleRule::classic);
  EXPECT_NEAR(report.size, 2, 1e-6);
  EXPECT_NEAR(report.findings[0].share, 0.5, 1e-6);
}

TEST(Check, CompensationOfAUniformScaleDiffersInBothEngines) {
  GltfFile file = elbow_rig();
  file.json["nodes"][0]["scale"] = {3, 3, 3};
  EXPECT_THAT(must(check(file.load())).findings, IsEmpty());
  const CheckReport report = must(check(file.load(ScaleRule::compensate)));
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_TRUE(report.findings[0].both_engines);
  EXPECT_EQ(report.findings[0].scaled, 0);
  EXPECT_NEAR(report.findings[0].joint_distance, 2, 1e-5);
}

TEST(Check, OneCauseIsOneFindingAndTheWorstComesFirst) {
  GltfFile file = elbow_rig();
  file.json["nodes"][2]["children"] = {3};
  for (const Json& node : Json::parse(R"([
      {"translation": [1, 0, 0], "rotation": [0.3, 0, 0.2, 1], "children": [4]}, {"translation": [0, 1, 0]},
      {"scale": [9, 1, 1], "children": [6]}, {"children": [7]},
      {"rotation": [0, 0, 1, 1], "children": [8]}, {"translation": [1, 0, 0]}])")) {
    file.json["nodes"].push_back(node);
  }
  const CheckReport report = must(check(file.load()));
  ASSERT_EQ(report.findings.size(), 2);
  EXPECT_EQ(report.findings[0].scaled, 5);
  EXPECT_EQ(report.findings[0].turned, 7);  // Not the node between, which does not turn.
  EXPECT_NEAR(report.findings[0].joint_distance, 8, 1e-5);
  EXPECT_EQ(report.findings[1].turned, 1);
}

TEST(Check, SeesADifferenceThatExistsOnlyBetweenKeys) {
  GltfFile file = elbow_rig();
  file.json["nodes"][1].erase("rotation");
  file.add_channel(2, "scale", {0}, {1, 1, 1});
  file.add_channel(1, "rotation", {0, 2}, {0, 0, 0, 1, 0, 0, 1, 0}, "LINEAR", 1);
  const CheckReport report = must(check(file.load()));
  const Finding& finding = report.findings.at(0);
  EXPECT_FALSE(finding.at_rest);
  EXPECT_THAT(finding.clips, ElementsAre(1));
  EXPECT_NEAR(finding.moment.time, 1, 0.02);

  // The tip is off by the sine of the turn, in a model of size 2.
  const ErrorCurve& curve = report.curves.at(1);
  ASSERT_GT(curve.times.size(), 100);
  for (std::size_t i = 0; i < curve.times.size(); ++i) {
    EXPECT_NEAR(curve.softimage[i], std::sin(radians(90.0) * curve.times[i]) / 2, 1e-5);
    EXPECT_EQ(curve.classic[i], 0);
  }
}

TEST(Check, MeasuresAttachedAndSkinnedVerticesWhereNoJointMoves) {
  GltfFile file = elbow_rig();
  file.json["nodes"][2].erase("translation");
  EXPECT_EQ(must(check(file.load())).findings.at(0).share, 0);  // Only its axes differ.

  Json& attributes = file.add_mesh(2, {3, 0, 0});
  const Finding attached = must(check(file.load())).findings.at(0);
  EXPECT_EQ(attached.joint_distance, 0);
  EXPECT_NEAR(attached.vertex_distance, 3, 1e-5);

  // A quarter of the vertex follows the turned joint, whose bind pose is 1 along x.
  attributes["JOINTS_0"] = file.add_accessor<std::uint8_t>({0, 1, 0, 0}, 4);
  attributes["WEIGHTS_0"] = file.add_accessor<float>({0.75F, 0.25F, 0, 0}, 4);
  const std::size_t binds =
      file.add_accessor<float>({1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0,  0, 0, 1,
                                1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, 0, 0, 1},
                               16);
  file.json["skins"][0] = {{"joints", {0, 1}}, {"inverseBindMatrices", binds}};
  file.json["nodes"][2]["skin"] = 0;
  file.json["nodes"].push_back({{"name", "far lamp"}, {"translation", {1000, 0, 0}}});
  const CheckReport skinned = must(check(file.load()));
  EXPECT_NEAR(skinned.findings.at(0).vertex_distance, 0.5, 1e-5);
  EXPECT_NEAR(skinned.size, std::hypot(4.5, 0.5), 1e-5);
}

TEST(Check, TheToleranceIsAShareOfTheSizeInAnyUnit) {
  for (const double unit : {1e-6, 1.0, 1e6}) {
    GltfFile file = elbow_rig();
    file.json["nodes"][0]["scale"][0] = 1.01;
    file.json["nodes"][2]["translation"][0] = unit;
    EXPECT_EQ(must(check(file.load(), {0.009})).findings.size(), 1);
    EXPECT_THAT(must(check(file.load(), {0.011})).findings, IsEmpty());
  }
  EXPECT_THAT(check(elbow_rig().load(), {0}).error().message, HasSubstr("tolerance"));
}

TEST(Check, NamesTheNarrowestTypeAndWhatTheNextWouldLose) {
  const auto report_for = [](const Json& scale, const Json& rotation) {
    GltfFile file = elbow_rig();
    file.json["nodes"][0]["scale"] = scale;
    file.json["nodes"][1]["rotation"] = rotation;
    file.add_mesh(1, {1, 0, 0});
    return must(check(file.load()));
  };
  EXPECT_EQ(report_for({1, 1, 1}, {0, 0, 1, 2}).narrowest_type, TransformType::vq);

  const CheckReport uniform = report_for({4, 4, 4}, {0, 0, 1, 2});
  EXPECT_EQ(uniform.narrowest_type, TransformType::vqs);
  EXPECT_NEAR(uniform.narrower_error, 0.75, 1e-6);

  const CheckReport stretched = report_for({4, 1, 1}, {0, 0, 1, 1});
  EXPECT_EQ(stretched.narrowest_type, TransformType::vqv);
  EXPECT_NEAR(stretched.narrower_error, 0.5, 1e-6);  // The mean scale is 2.
  EXPECT_NEAR(stretched.bake_residual, 0, 1e-6);

  // 45° under S(2, 1, 1) puts two axes of length √2.5 at 126.87°, and each must turn by 18.435°.
  const CheckReport sheared = report_for({2, 1, 1}, {0, 0, 0.38268343, 0.92387953});
  EXPECT_EQ(sheared.narrowest_type, TransformType::affine);
  EXPECT_NEAR(sheared.narrower_error, std::sin(radians(18.435)), 1e-4);
  EXPECT_NEAR(sheared.bake_residual, 0.5, 1e-4);
  ASSERT_NE(find_note(sheared, NoteKind::shear), nullptr);
  EXPECT_NEAR(find_note(sheared, NoteKind::shear)->amount, 0.6, 1e-5);
}

TEST(Check, NotesAreNoFindings) {
  GltfFile file(
      R"("nodes": [{"scale": [1, -1, 1]}, {}, {"scale": [0, 1, 1]}, {"rotation": [0, 0, 0, 1.5]}, {}])");
  file.add_channel(1, "scale", {0, 1}, {1, 1, 1, 1, 1, -0.7F});
  file.add_channel(4, "rotation", {0}, {0, 0, 0, 1.1F});
  const CheckReport report = must(check(file.load()));
  EXPECT_THAT(report.findings, IsEmpty());
  ASSERT_EQ(report.notes.size(), 4);
  EXPECT_EQ(find_note(report, NoteKind::mirror)->nodes, 2);
  EXPECT_EQ(find_note(report, NoteKind::determinant_sign)->node, 1);
  EXPECT_NEAR(find_note(report, NoteKind::determinant_sign)->moment.time, 1 / 1.7, 0.01);
  EXPECT_EQ(find_note(report, NoteKind::zero_scale)->node, 2);
  EXPECT_EQ(find_note(report, NoteKind::unnormalised_rotation)->amount, 0.5);
  EXPECT_EQ(find_note(report, NoteKind::unnormalised_rotation)->nodes, 2);
}

TEST(Check, AFileWithoutNodesPasses) {
  const CheckReport report = must(check(GltfFile("").load()));
  EXPECT_EQ(report.size, 1);
  EXPECT_THAT(report.findings, IsEmpty());
}

TEST(Check, RefusesAPoseThatOverflows) {
  const GltfFile file(
      R"("nodes": [{"scale": [1e30, 1, 1], "children": [1]}, {"name": "b", "scale": [1e30, 1, 1]}])");
  EXPECT_THAT(check(file.load()).error().message,
              HasSubstr("node 1 \"b\": its world transform is too large"));
}

TEST(Check, RefusesAnAssetThatWouldTakeTooLongToPlay) {
  GltfFile file("");
  file.json["nodes"] = std::vector<Json>(8000, Json::object());
  for (int node = 1; node < 8000; ++node) file.json["nodes"][0]["children"].push_back(node);
  file.json["nodes"][0]["scale"] = {2, 1, 1};
  std::vector<float> times(70000);
  for (std::size_t i = 0; i < times.size(); ++i) times[i] = static_cast<float>(i);
  file.add_channel(0, "scale", times, std::vector<float>(3 * times.size(), 1));
  EXPECT_THAT(check(file.load()).error().message, HasSubstr("would pass the limit"));
}

TEST(Check, FindsTheKnownDifferencesOfRealRigs) {
  SKIP_WITHOUT_SHARED();
  const std::filesystem::path models = shared_folder() / "models/gltf";
  EXPECT_THAT(must(check(must(load(models / "Fox.glb")), {.engines = {Engine::three}})).findings,
              IsEmpty());

  const Asset asset = must(load(models / "KayKit_Legacy_Jump.glb"));
  const CheckReport report = must(check(asset));
  EXPECT_EQ(report.findings.at(0).node, asset.skeleton.find("handSlotLeft"));
  EXPECT_NEAR(report.findings[0].joint_distance, 0.125, 0.01);
  EXPECT_NEAR(report.findings[0].moment.time, 0.35, 0.03);
  EXPECT_NEAR(report.bake_residual / report.size, 0.04, 0.002);
}

}  // namespace
}  // namespace rigor::test
