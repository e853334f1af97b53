/// The limits of each engine, and the troubles of a rig that are no difference of scale rule.
#include "rigs.hpp"

namespace rigor::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TEST(Engines, AreParsedByNameInTheirOrder) {
  EXPECT_THAT(must(parse_engines("unreal, three,unreal")),
              ElementsAre(Engine::unreal, Engine::three));
  for (const Engine engine : named_engines) {
    EXPECT_THAT(must(parse_engines(to_string(engine))), ElementsAre(engine));
  }
  EXPECT_THAT(parse_engines("three,cry").error().message, HasSubstr("'cry' is not one of three,"));
  EXPECT_FALSE(parse_engines(""));
}

GltfFile bent_under(const Json& scale) {
  GltfFile file(R"("nodes": [{"children": [1]},
      {"translation": [1, 0, 0], "rotation": [0, 0, 0.38268343, 0.92387953], "children": [2]},
      {"translation": [1, 0, 0]}])");
  file.json["nodes"][0]["scale"] = scale;
  return file;
}

TEST(Engines, UnrealGoesThroughMatricesUnderAMirror) {
  const Asset asset = bent_under({-1, 1, 1}).load();
  Playback unreal = must(Playback::start(asset, Engine::unreal));
  const Vec3f tip = must(unreal.seek({}))[2].origin;
  EXPECT_NEAR(tip.x, -1.7071, 1e-4);
  EXPECT_NEAR(tip.y, 0.7071, 1e-4);
  EXPECT_THAT(check_for(bent_under({-1, 1, 1}), {Engine::unreal}).findings, IsEmpty());
  EXPECT_THAT(check_rules(bent_under({-1, 1, 1})).findings.at(0).engines,
              ElementsAre(Engine::softimage));
}

TEST(Engines, FindingsNameThoseThatTheyAffect) {
  const GltfFile file = bent_under({2, 1, 1});
  EXPECT_THAT(check_for(file).findings.at(0).engines, ElementsAre(Engine::unreal));
  EXPECT_THAT(check_for(file, {}, ScaleRule::softimage).findings.at(0).engines,
              ElementsAre(Engine::three, Engine::babylon, Engine::godot, Engine::unity,
                          Engine::bevy, Engine::blender));
  EXPECT_TRUE(check_for(file, {Engine::three, Engine::classic}).passed());

  const CheckReport report = check_for(file, {Engine::three, Engine::unreal});
  EXPECT_TRUE(report.engines.at(0).passed);
  EXPECT_FALSE(report.engines.at(1).passed);
  EXPECT_NEAR(report.engines[1].joint_distance, root_half, 1e-5);
}

/// Eight joints under a root. Over its clip the last four move 1 along x.
GltfFile eight_joints(const std::array<float, 8>& weights) {
  GltfFile file(
      R"("nodes": [{"children": [1, 2, 3, 4, 5, 6, 7, 8]}, {}, {}, {}, {}, {}, {}, {}, {}])");
  SkinnedVertex vertex{{0, 2, 0}};
  for (std::uint16_t i = 0; i < 8; ++i) vertex.weights.emplace_back(i + 1, weights[i]);
  add_skin(file, {0, 1, 2, 3, 4, 5, 6, 7, 8}, {}, {vertex});
  for (std::size_t joint = 5; joint <= 8; ++joint) {
    file.add_channel(joint, "translation", {0, 1}, {0, 0, 0, 1, 0, 0});
  }
  return file;
}

TEST(Engines, EachReadsItsOwnWeights) {
  const GltfFile file = eight_joints({0.1F, 0.1F, 0.1F, 0.1F, 0.15F, 0.15F, 0.15F, 0.15F});
  const CheckReport report =
      check_for(file, {Engine::three, Engine::unity, Engine::bevy, Engine::godot});
  // The vertex should move 0.6. The first four leave it where it is.
  EXPECT_NEAR(report.engines.at(0).vertex_distance, 0.6, 1e-5);
  EXPECT_NEAR(report.engines.at(1).vertex_distance, 0.6, 1e-5);
  // Without normalising, it also sinks to 0.4 of its height of 2.
  EXPECT_NEAR(report.engines.at(2).vertex_distance, std::hypot(0.6, 1.2), 1e-5);
  EXPECT_TRUE(report.engines.at(3).passed);
  EXPECT_THAT(finding_kinds(report), ElementsAre("weight_count"));
  EXPECT_EQ(report.findings[0].worst_engine, Engine::bevy);

  const Asset asset = file.load();
  Playback unity = must(Playback::start(asset, Engine::unity));
  must(unity.seek({0, 0.5F}));
  EXPECT_NEAR(unity.vertices(0).at(0).x, 0, 1e-6);
  EXPECT_THAT(unity.seek({1, 0}).error().message, HasSubstr("no clip 1"));
}

TEST(Engines, AllAreJudgedUnlessSomeAreNamed) {
  const GltfFile file = eight_joints({0.2F, 0.2F, 0.2F, 0.2F, 0.05F, 0.05F, 0.05F, 0.05F});
  const CheckReport report = check_for(file);
  EXPECT_FALSE(report.passed());
  const Note note = note_of(report, NoteKind::weight_count);
  EXPECT_EQ(note.amount, 8);
  EXPECT_NEAR(note.share, std::hypot(0.1, 0.2), 1e-5) << "in Bevy, where the vertex also sinks";
  EXPECT_THAT(note.engines, ElementsAre(Engine::three, Engine::unity, Engine::bevy));
  EXPECT_TRUE(check_for(file, {Engine::classic}).passed());
  EXPECT_NEAR(check_for(file, {Engine::three}).findings.at(0).share, 0.1, 1e-5);
}

TEST(Engines, DroppedWeightsThatNoClipTriesMakeAPartialCheck) {
  GltfFile file = eight_joints({0.2F, 0.2F, 0.2F, 0.2F, 0.05F, 0.05F, 0.05F, 0.05F});
  file.json.erase("animations");
  EXPECT_THAT(check_for(file, {Engine::three}).unchecked, ElementsAre(HasSubstr("no clip")));
  EXPECT_THAT(check_for(file, {Engine::godot}).unchecked, IsEmpty());
}

TEST(Engines, TwoErrorsWithinTheToleranceFailTogether) {
  // Compensation leaves the vertex 0.0014 lower, and so does the weight that is dropped.
  GltfFile file = eight_joints({0.25F, 0.25F, 0.25F, 0.2486F, 0.0014F, 0, 0, 0});
  file.json["nodes"][0]["scale"] = {1.0007, 1.0007, 1.0007};
  file.json.erase("animations");
  file.add_channel(5, "translation", {0, 1}, {0, 0, 0, 0, -1, 0});
  EXPECT_TRUE(check_for(file, {Engine::three}).passed());
  EXPECT_TRUE(check_for(file, {Engine::classic}, ScaleRule::compensate).passed());
  const CheckReport report = check_for(file, {Engine::three}, ScaleRule::compensate);
  EXPECT_NEAR(report.findings.at(0).vertex_distance, 0.0028, 1e-5);
}

TEST(Troubles, WeightsThatDoNotSumToOneFailInBevy) {
  std::vector<SkinnedVertex> vertices = spine_vertices();
  vertices[5].weights[0].second = 0.9F;
  GltfFile file = spine_rig(vertices);
  file.add_channel(0, "translation", {0, 1}, {0, 1, 0, 0, 1, 10});
  EXPECT_NEAR(note_of(check_for(file, {Engine::three}), NoteKind::weight_sum).amount, 0.9, 1e-6);
  EXPECT_THAT(note_of(check_for(file), NoteKind::weight_sum).engines, ElementsAre(Engine::bevy));
  const CheckReport report = check_for(file, {Engine::bevy});
  EXPECT_THAT(finding_kinds(report), ElementsAre("weight_sum"));
  EXPECT_NEAR(report.findings[0].vertex_distance, 0.1 * std::hypot(0.1, 1.7, 10), 1e-4);
}

TEST(Troubles, MoreThan256JointsFailInBevy) {
  for (const std::size_t count : {256, 257}) {
    GltfFile file(R"("nodes": [{}])");
    std::vector<std::size_t> joints{0};
    while (joints.size() < count) {
      file.json["nodes"][0]["children"].push_back(joints.size());
      file.json["nodes"].push_back(Json::object());
      joints.push_back(joints.size());
    }
    add_skin(file, joints, {}, spine_vertices());
    EXPECT_EQ(check_for(file, {Engine::bevy}).passed(), count == 256);
    EXPECT_TRUE(check_for(file, {Engine::three}).passed());
    EXPECT_EQ(finding_kinds(check_for(file)).size(), count - 256);
  }
}

TEST(Troubles, ANodeBetweenJointsBreaksTheSkeleton) {
  GltfFile file = spine_joints();
  add_skin(file, {0, 2}, {{0, 1, 0}, {0, 1.7F, 0}}, {{{0, 2, 0}, {{1, 1.0F}}}});
  const Note note = note_of(check_for(file), NoteKind::broken_skeleton);
  EXPECT_EQ(note.node, 1);
  EXPECT_THAT(note.engines, ElementsAre(Engine::three, Engine::unreal, Engine::blender));
  EXPECT_THAT(finding_kinds(check_for(file, {Engine::unreal})), ElementsAre("broken_skeleton"));
  EXPECT_TRUE(check_for(file, {Engine::godot}).passed());
}

TEST(Troubles, ASkinThatNeedNotListEveryBoneMayHaveGaps) {
  GltfFile file = spine_joints();
  add_skin(file, {0, 2}, {{0, 1, 0}, {0, 1.7F, 0}}, {{{0, 2, 0}, {{1, 1.0F}}}});
  Document document = must(to_document(file.load()));
  const auto passes = [&] {
    return must(check(must(to_asset(document)), {.engines = {Engine::unreal}})).passed();
  };
  document.format = "FBX, converted by hand";
  EXPECT_FALSE(passes());
  document.skins_list_every_bone = false;
  EXPECT_TRUE(passes());
}

TEST(Troubles, SeveralRootJointsFailInUnreal) {
  GltfFile file(R"("nodes": [{"children": [1, 2]}, {}, {}])");
  add_skin(file, {1, 2}, {}, {{{0, 2, 0}, {{1, 1.0F}}}});
  EXPECT_THAT(finding_kinds(check_for(file, {Engine::unreal})), ElementsAre("several_roots"));
  EXPECT_TRUE(check_for(file, {Engine::three}).passed());
}

TEST(Troubles, LateEmptyAndEquallyNamedClips) {
  GltfFile file = spine_rig();
  for (std::size_t clip = 0; clip < 3; ++clip)
    add_bend(file, 1, 2.0F * static_cast<float>(clip), clip);
  file.add_channel(1, "translation", {0, 1}, {0, 0.3F, 0, 0, 0.3F, 0}, "LINEAR", 3);
  file.add_channel(1, "translation", {0}, {0, 0.5F, 0}, "LINEAR", 4);  // A pose is not empty.
  file.json["animations"][0]["name"] = file.json["animations"][4]["name"] = "idle";

  const CheckReport report = check_for(file);
  EXPECT_TRUE(check_rules(file).passed());
  EXPECT_THAT(note_of(report, NoteKind::late_clip).clips, ElementsAre(1, 2));
  EXPECT_EQ(note_of(report, NoteKind::late_clip).amount, 4);
  EXPECT_THAT(note_of(report, NoteKind::empty_clip).clips, ElementsAre(3));
  EXPECT_THAT(note_of(report, NoteKind::duplicate_clip_names).clips, ElementsAre(0, 4));
  EXPECT_THAT(finding_kinds(check_for(file, {Engine::three})), ElementsAre("late_clip"));
}

TEST(Troubles, AnArmatureScaleIsNamed) {
  GltfFile file = spine_rig();
  EXPECT_THAT(check_for(file).notes, IsEmpty());
  file.json["nodes"].push_back({{"scale", {0.01, 0.01, 0.01}}, {"children", {0}}});
  const CheckReport report = check_for(file);
  EXPECT_THAT(note_kinds(report), ElementsAre("armature_scale"));
  EXPECT_EQ(report.notes[0].node, 4);
  EXPECT_NEAR(report.notes[0].amount, 0.01, 1e-8);
}

TEST(Troubles, ARestPoseThatIsNotTheBindPose) {
  GltfFile file = spine_rig();
  file.json["nodes"][1]["rotation"] = {0, 0, root_half, root_half};
  const Note note = note_of(check_for(file), NoteKind::bind_pose);
  EXPECT_EQ(note.node, 1);
  EXPECT_NEAR(note.distance, std::numbers::sqrt2 * std::hypot(0.1, 0.4), 1e-5);
}

TEST(Troubles, EqualNamesButNotMissingOnes) {
  const GltfFile file(
      R"("nodes": [{"name": "cart"}, {"name": "wheel"}, {"name": "wheel"}, {}, {}])");
  const Note note = note_of(check_for(file), NoteKind::duplicate_names);
  EXPECT_EQ(note.node, 1);
  EXPECT_EQ(note.nodes, 2);
}

TEST(Troubles, ClipsThatAreFineAloneDifferWhenLayered) {
  GltfFile file = bent_under({1, 1, 1});
  file.json["nodes"][1].erase("rotation");
  file.add_channel(0, "scale", {0, 1}, {1, 1, 1, 2, 1, 1});
  add_bend(file, 1, 0, 1);
  const CheckReport report = check_rules(file);
  EXPECT_TRUE(report.passed());
  const Note note = note_of(report, NoteKind::layered_clips);
  EXPECT_THAT(note.clips, ElementsAre(0, 1));
  EXPECT_NEAR(note.distance, 1, 1e-5);
  EXPECT_THAT(note_kinds(check_for(file, {Engine::three})),
              testing::Not(Contains("layered_clips")));
}

TEST(NodeRules, ComeFromExtrasThenTheRuleThenPatternsInOrder) {
  const GltfFile file(R"("nodes": [{"name": "rig:hips", "extras": {"rigor_rule": "aligned"}},
                                   {"name": "rig:arm.L"}, {"name": "rig:arm.R"}])");
  const auto rules = [&](const LoadOptions& options) {
    const Asset asset = must(load_bytes(file.glb(), options));
    std::vector<std::string> found = messages(asset.diagnostics);
    for (const Joint& joint : asset.skeleton.joints()) found.emplace_back(to_string(joint.rule));
    return found;
  };
  EXPECT_THAT(rules({}), ElementsAre("aligned", "classic", "classic"));
  EXPECT_THAT(
      rules({.rule = ScaleRule::softimage,
             .node_rules = {{"arm.?", ScaleRule::compensate}, {"*.R", ScaleRule::classic}}}),
      ElementsAre("softimage", "compensate", "classic"));
  EXPECT_THAT(rules({.node_rules = {{"leg*", ScaleRule::compensate}}}),
              ElementsAre(HasSubstr("'leg*'"), "aligned", "classic", "classic"));
}

}  // namespace
}  // namespace rigor::test
