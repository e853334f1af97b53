/// Exports and comparisons whose verdict is easy to get wrong.
#include "figure.hpp"
#include "oracle.hpp"

namespace rigor::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

Exported to_glb_file(const Document& model, const ExportOptions& options = {},
                     const AssembleOptions& how = {}) {
  return must(export_glb(must(assemble({model}, {}, how)), options));
}

ExportedRig to_rig_file(const Document& model, const RigExportOptions& options = {}) {
  return must(export_rig(must(assemble({model})), options));
}

Document read_back(const Converted& output) { return must(to_document(*output.result)); }

CompareReport compared(const Document& source, const Document& other,
                       const CompareOptions& options = {}) {
  return must(compare(must(to_asset(source)), must(to_asset(other)), options));
}

/// Every vertex has some weight on each of these nodes, which become the skin's joints.
void spread_weights(Document& document, const std::vector<float>& weights) {
  doc::Primitive& skin = document.meshes[0].primitives[0];
  skin.weights_per_vertex = static_cast<std::uint32_t>(weights.size());
  skin.joints.clear();
  skin.weights.clear();
  for (std::size_t vertex = 0; vertex < skin.positions.size(); ++vertex) {
    for (std::size_t i = 0; i < weights.size(); ++i)
      skin.joints.push_back(static_cast<std::uint16_t>(i));
    skin.weights.insert(skin.weights.end(), weights.begin(), weights.end());
  }
}

Document walking_figure() {
  Document document = figure();
  document.clips[0].tracks.push_back(
      keyed<Vec3d>(hips, Part::translation, {{0, {0, 1, 0}}, {1, {0, 1, 2}}}));
  return document;
}

TEST(Verdict, AFlickOfThreeFramesIsSeenInARigWithFewerWeights) {
  Document nod = figure();
  spread_weights(nod, {0, 0.5F, 0.5F});
  nod.clips[0].end = 10;
  nod.clips[0].tracks = {keyed<Quatd>(
      head, Part::rotation,
      {{0, {}}, {4 / 30.0F, {}}, {5 / 30.0F, about_z(60)}, {6 / 30.0F, {}}, {10, {}}})};
  const ExportedRig rig = to_rig_file(nod, {.weights = 1});
  EXPECT_THAT(rig.limits, ElementsAre(ExportLimit::weights));
  EXPECT_NEAR(rig.vertex.moment.time, 5 / 30.0, 1e-3);
  // The lowest corner is 0.707 from the head, turns through a chord of that, and had half its
  // weight there.
  EXPECT_NEAR(rig.vertex_distance, std::hypot(0.1, 0.7) / 2, 1e-3);
  EXPECT_NEAR(rig.clips[0].error, rig.vertex_distance, 1e-3);
}

TEST(Verdict, AShearInAFileOfClipsIsKeptOrFails) {
  Document clip = figure();
  clip.nodes.push_back({.name = "squash", .parent = armature});
  clip.nodes[hips].parent = 6;
  clip.clips[0].tracks.push_back(keyed<Vec3d>(6, Part::scale, {{0, {1, 1, 1}}, {1, {1.5, 1, 1}}}));
  clip.clips[0].tracks.push_back(keyed<Quatd>(hips, Part::rotation, {{0, about_z(40)}}));
  Document model = figure();
  model.clips.clear();
  const Exported exported =
      must(export_glb(must(assemble({model}, {{clip}})), {.engines = {Engine::three}}));
  const double error = oracle::furthest(clip, read_back(exported));
  EXPECT_EQ(exported.passed(), error <= figure_tolerance) << error;
  EXPECT_GE(std::max(exported.vertex_distance, exported.joint_distance), 0.98 * error - 1e-6);
}

TEST(Verdict, TravelUnderAnUnevenArmatureComesBack) {
  Document walk = walking_figure();
  walk.nodes[armature].rest.scale = {1, 1.3, 0.8};
  walk.clips[0].tracks.push_back(
      keyed<Quatd>(hips, Part::rotation, {{0, {}}, {1, from_axis_angle(Vec3d{0, 1, 0}, 1.0)}}));
  const ExportedRig rig = to_rig_file(walk);
  const Exported glb =
      to_glb_file(walk, {.engines = {Engine::three}}, {.root_motion = {{true, true}}});
  for (const Converted* output : std::array<const Converted*, 2>{&rig, &glb}) {
    EXPECT_THAT(output->limits, IsEmpty());
    EXPECT_LT(oracle::furthest(walk, read_back(*output)), 1.3 * figure_tolerance);
  }
}

TEST(Verdict, TheLastFrameCountsWithRootMotion) {
  Document walk = figure();
  walk.clips[0].tracks.push_back(keyed<Vec3d>(hips, Part::translation,
                                              {{0, {0, 1, 0}}, {0.5F, {0, 1, 2}}, {1, {0, 1, 4}}},
                                              Interpolation::step));
  const Exported exported =
      to_glb_file(walk, {.engines = {Engine::godot}}, {.root_motion = {{true, true}}});
  EXPECT_TRUE(exported.passed());
  EXPECT_LT(oracle::furthest(oracle::points_at(walk, 0, 1, 3),
                             oracle::points_at(read_back(exported), 0, 1, 3)),
            figure_tolerance);
}

TEST(Verdict, AClipThatScalesFromZeroKeepsItsMotionAndFewKeys) {
  Document spawn = walking_figure();
  spawn.clips[0].tracks.push_back(
      keyed<Vec3d>(armature, Part::scale, {{0, {0, 0, 0}}, {0.5F, {1, 1, 1}}}));
  const Exported exported = to_glb_file(spawn, {}, {.root_motion = {{true, true}}});
  EXPECT_THAT(exported.limits, IsEmpty());
  EXPECT_LT(exported.keys.keys_after, 200);
  EXPECT_LT(oracle::furthest(spawn, read_back(exported)), figure_tolerance);
}

TEST(Verdict, ARigHoldsBetweenItsFramesAtItsSourcesRate) {
  Document whip = figure();
  whip.clips[0].fps = 30;
  // A spline that swings out and back between two frames, and is at rest on both.
  whip.clips[0].tracks.push_back({head,
                                  Part::translation,
                                  Interpolation::cubic,
                                  {0.2F, 7 / 30.0F},
                                  {0, 0, 0, 0, 0.4F, 0, 9, 0, 0, -9, 0, 0, 0, 0.4F, 0, 0, 0, 0}});
  const ExportedRig rig = to_rig_file(whip);
  EXPECT_TRUE(rig.passed());
  EXPECT_NEAR(rig.clips[0].fps, 30, 1e-3);
  EXPECT_LT(oracle::furthest(whip, read_back(rig)), figure_tolerance);
}

TEST(Verdict, AnAppliedArmatureLeavesTheAxesInAgreementAndComparePasses) {
  Document scaled = figure();
  scaled.nodes[armature].rest = {
      from_axis_angle(Vec3d{1, 0, 0}, radians(-90.0)), {}, {100, 100, 100}};
  const Exported exported = to_glb_file(scaled);
  EXPECT_THAT(exported.applied.applied, testing::SizeIs(1));
  EXPECT_LT(exported.axis_error, 0.02);
  EXPECT_TRUE(exported.passed() && compared(scaled, read_back(exported)).passed);
}

TEST(Verdict, WithoutAClipFewerWeightsAreTriedOnBentJoints) {
  Document still = figure();
  still.clips.clear();
  spread_weights(still, {0.3F, 0.3F, 0.4F});
  const Exported exported = to_glb_file(still, {.weights = 1});
  EXPECT_THAT(exported.limits, ElementsAre(ExportLimit::weights));
  EXPECT_GT(exported.vertex_distance, 0.05);
  EXPECT_TRUE(to_glb_file(still).passed());
}

TEST(Verdict, AHeadWithManyChildrenIsNoGroupOfObjects) {
  const auto keys_with = [](std::uint32_t children) {
    Document face = figure();
    face.skins.clear();
    face.meshes.clear();
    face.nodes.resize(socket);
    face.clips[0].tracks = {{spine, Part::rotation}};
    for (int frame = 0; frame <= 120; ++frame) {
      face.clips[0].tracks[0].times.push_back(static_cast<float>(frame) / 120);
      append_value(face.clips[0].tracks[0].values, about_z(30 * std::sin(frame / 30.0)));
    }
    for (std::uint32_t i = 0; i < children; ++i) {
      face.nodes.push_back({.name = "lid" + std::to_string(i),
                            .parent = head,
                            .rest = {.translation = {0.001 * i, 0.01, 0}}});
      face.clips[0].tracks.push_back(
          keyed<Quatd>(socket + i, Part::rotation, {{0, {}}, {1, about_z(5)}}));
    }
    return to_glb_file(face, {.engines = {Engine::three}}).keys.keys_after;
  };
  EXPECT_LE(keys_with(17), keys_with(16) + 4);
}

TEST(Verdict, APoseThatHasANameIsAClipAndAPatternIgnoresNamespaces) {
  Document model = figure();
  model.clips.push_back(
      {.name = "TPose", .tracks = {keyed<Quatd>(spine, Part::rotation, {{0, {}}})}});
  model.nodes.push_back({.name = "rig:ctrl"});
  const Document output =
      read_back(to_glb_file(model, {}, {.clips = {{"TPose"}}, .keep = {"ctrl"}}));
  EXPECT_THAT(output.clips, ElementsAre(Field(&doc::Clip::name, "TPose")));
  EXPECT_THAT(output.nodes, Contains(Field(&doc::Node::name, "rig:ctrl")));
}

TEST(Verdict, WhatAProgramChangesInAnAssemblyIsPartOfTheReference) {
  Assembly assembly = must(assemble({figure()}));
  assembly.document.nodes[head].rest.translation.y = 0.6;
  const Exported exported = must(export_glb(assembly));
  EXPECT_TRUE(exported.passed());
  EXPECT_NEAR(read_back(exported).nodes[head].rest.translation.y, 0.6, 1e-6);
}

TEST(Verdict, ALossFailsUnlessItsKindIsAccepted) {
  Document model = figure();
  model.warnings = {{WarningKind::constraint, Severity::loss, "head", "it is not evaluated"}};
  EXPECT_THAT(to_glb_file(model).lost, ElementsAre(WarningKind::constraint));
  EXPECT_FALSE(to_glb_file(model, {.accept = {WarningKind::texture}}).passed());
  EXPECT_TRUE(to_glb_file(model, {.accept = {WarningKind::constraint}}).passed());
  EXPECT_FALSE(to_rig_file(model).passed() || must(bake(must(to_asset(model)))).passed() ||
               must(check(must(to_asset(model)))).passed());
}

TEST(Verdict, AShearStaysUnlessUnrealIsNamed) {
  Document sheared = figure();
  sheared.nodes[hips].rest.scale = {1.5, 1, 1};
  const Exported for_all = to_glb_file(sheared);
  for (const EngineResult& result : for_all.engines)
    EXPECT_EQ(result.passed, result.engine != Engine::unreal) << to_string(result.engine);
  EXPECT_THAT(for_all.limits, ElementsAre(ExportLimit::shear));
  EXPECT_LT(oracle::furthest(sheared, read_back(for_all)), 1.1 * figure_tolerance);
  EXPECT_GT(oracle::furthest(sheared, read_back(to_glb_file(
                                          sheared, {.engines = {Engine::three, Engine::unreal}}))),
            0.01);
}

TEST(Importers, ALongTurnFailsUnderNlerpUntilItIsExported) {
  Document turn = figure();
  turn.clips[0].tracks = {keyed<Quatd>(hips, Part::rotation, {{0, {}}, {1, about_z(150)}})};
  const CheckReport report = must(check(must(to_asset(turn))));
  ASSERT_EQ(report.findings.size(), 1);
  EXPECT_THAT(report.findings[0].engines, ElementsAre(Engine::unity, Engine::blender));
  EXPECT_NEAR(report.findings[0].vertex_distance, oracle::furthest(turn, turn, true), 1e-4);
  EXPECT_LT(oracle::furthest(turn, read_back(to_glb_file(turn)), true), figure_tolerance);
}

TEST(Importers, AHitAt24FramesASecondNeeds48InGodot) {
  Document hit = figure();
  hit.clips[0].fps = 24;
  hit.clips[0].tracks = {keyed<Vec3d>(hips, Part::translation,
                                      {{0, {0, 1, 0}},
                                       {9 / 24.0F, {0, 1, 0}},
                                       {10 / 24.0F, {0.3, 1, 0}},
                                       {11 / 24.0F, {0, 1, 0}},
                                       {1, {0, 1, 0}}})};
  const Exported exported = to_glb_file(hit, {.engines = {Engine::godot, Engine::three}});
  EXPECT_TRUE(exported.passed());
  EXPECT_EQ(exported.engines[0].import_fps, 48);
  EXPECT_FALSE(exported.engines[1].import_fps);
  // Frames 12 and 13 of 30 are each 1/60 s from the peak, which falls at 7.2 m/s.
  EXPECT_NEAR(exported.engines[0].at_default_fps.joint_distance, 7.2 / 60, 1e-3);
  EXPECT_FALSE(to_glb_file(hit, {.engines = {Engine::godot}, .fps = 30}).passed());
}

TEST(CompareLosses, MissingVerticesAndMeshesFail) {
  Document half = figure();
  doc::Primitive& skin = half.meshes[0].primitives[0];
  skin.positions.resize(6), skin.joints.resize(6), skin.weights.resize(6);
  Document none = figure();
  none.nodes[body].mesh = none.nodes[body].skin = std::nullopt;
  Document moved = figure();
  moved.nodes[body].name = "torso";
  for (Vec3f& position : moved.meshes[0].primitives[0].positions) position.z += 0.3F;
  for (const Document& other : {half, none, moved}) {
    const CompareReport report = compared(figure(), other);
    EXPECT_FALSE(report.passed);
    EXPECT_THAT(report.losses, ElementsAre(Field(&Warning::kind, WarningKind::mesh)));
    EXPECT_TRUE(compared(figure(), other, {.joints_only = true}).passed);
  }
}

TEST(CompareLosses, TrianglesThatAreDroppedOrTurnedOverFail) {
  const auto solid = [](std::vector<std::uint32_t> corners) {
    Document document = figure();
    doc::Primitive& skin = document.meshes[0].primitives[0];
    skin.positions[1].z += 0.5F;
    skin.topology = doc::Topology::triangles;
    skin.indices = std::move(corners);
    return document;
  };
  const Document source = solid({0, 1, 2, 0, 2, 7, 0, 7, 1, 1, 7, 2});
  EXPECT_TRUE(compared(source, solid({2, 7, 0, 0, 1, 2, 7, 2, 1, 0, 7, 1})).passed);
  Document two_materials = solid({0, 1, 2, 0, 2, 7});
  two_materials.meshes[0].primitives.push_back(solid({0, 7, 1, 1, 7, 2}).meshes[0].primitives[0]);
  EXPECT_TRUE(compared(source, two_materials).passed);
  for (const Document& other :
       {solid({0, 1, 2, 1, 7, 2}), solid({1, 0, 2, 2, 0, 7, 7, 0, 1, 7, 1, 2})}) {
    EXPECT_THAT(compared(source, other).losses,
                ElementsAre(Field(&Warning::kind, WarningKind::mesh)));
  }
}

TEST(CompareLosses, WhatIsHiddenOrNeverDrawnMayBeMissing) {
  Document half = figure();
  doc::Primitive& skin = half.meshes[0].primitives[0];
  skin.positions.resize(6), skin.joints.resize(6), skin.weights.resize(6);
  Document hidden = figure();
  hidden.nodes[body].visible = false;
  Document undrawn = figure();
  undrawn.meshes[0].primitives[0].indices = {0, 1, 2, 3, 4, 5};
  EXPECT_TRUE(compared(hidden, half).passed);
  EXPECT_TRUE(compared(undrawn, half).passed);
}

TEST(CompareLosses, AnotherSizeOrWayUpFails) {
  for (const VQVd& whole : {VQVd{.scale = {100, 100, 100}}, VQVd{.rotation = about_z(180)}}) {
    Document other = figure();
    other.nodes[armature].rest = other.nodes[body].rest = whole;
    EXPECT_THAT(compared(figure(), other).losses,
                ElementsAre(Field(&Warning::kind, WarningKind::space)));
  }
}

TEST(CompareLosses, ATurnedSocketFailsAndHalfADegreeDoesNot) {
  Document other = figure();
  other.nodes[socket].rest.rotation = about_z(90);
  const CompareReport report = compared(figure(), other);
  EXPECT_FALSE(report.passed);
  EXPECT_EQ(report.axes.node, socket);
  EXPECT_NEAR(report.axis_error, std::sqrt(2.0), 1e-5);
  other.nodes[socket].rest.rotation = about_z(0.5);
  EXPECT_TRUE(compared(figure(), other).passed);
}

TEST(CompareLosses, AMorphTargetThatNoClipDrivesCounts) {
  Document source = figure();
  source.meshes[0].morphs = {{"smile"}, {"frown"}};
  std::vector<doc::MorphTarget>& targets = source.meshes[0].primitives[0].morph_targets;
  targets = {{{7}, {{0, 0.05F, 0}}}, {{7}, {{0, -0.05F, 0}}}};
  Document other = source;
  std::ranges::reverse(other.meshes[0].primitives[0].morph_targets);
  EXPECT_FALSE(compared(source, other).passed) << "each name has the other's shape";
  std::ranges::reverse(other.meshes[0].morphs);
  EXPECT_TRUE(compared(source, other).passed);
  other.meshes[0].primitives[0].morph_targets[0].positions = {{}};
  EXPECT_THAT(compared(source, other).losses,
              ElementsAre(Field(&Warning::kind, WarningKind::morph)));
}

TEST(CompareCauses, RoundedRotationsAreNoScaleRule) {
  Document source = figure();
  source.nodes[head].rule = ScaleRule::compensate;
  source.clips[0].tracks = {
      keyed<Quatd>(hips, Part::rotation,
                   {{0, about_z(7)}, {0.3F, about_z(21)}, {0.6F, about_z(43)}, {1, about_z(59)}})};
  Document rounded = source;
  rounded.nodes[head].rule = ScaleRule::classic;
  for (float& number : rounded.clips[0].tracks[0].values) number = std::round(number * 127) / 127;
  EXPECT_EQ(compared(source, rounded).diagnosis.value().cause, LikelyCause::quantised_keys);
}

TEST(CheckNotes, AScaledRootJointIsNoArmature) {
  Document slime = figure();
  slime.nodes[hips].rest.scale = {1.2, 1.2, 1.2};
  EXPECT_THAT(must(check(must(to_asset(slime)))).notes,
              testing::Not(Contains(Field(&Note::kind, NoteKind::armature_scale))));
}

}  // namespace
}  // namespace rigor::test
