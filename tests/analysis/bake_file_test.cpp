/// What a bake does to a file.
#include "rigor/analysis.hpp"
#include "support/gltf_file.hpp"
#include "support/near.hpp"

namespace rigor::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The upper arm stretches, the forearm is turned by 45° under it, and the hand turns under that.
GltfFile stretchy_arm() {
  return GltfFile(
      R"("scenes": [{"nodes": [0]}], "skins": [{"skeleton": 0, "joints": [0, 1, 2]}], "nodes": [
      {"name": "upper", "scale": [2, 1, 1], "translation": [0, 5, 0], "children": [1]},
      {"name": "fore", "rotation": [0, 0, 0.38268343, 0.92387953], "translation": [1, 0, 0], "children": [2]},
      {"name": "hand", "rotation": [0, 0, 0.6, 0.8], "translation": [1, 0, 0]}])");
}

GltfFile baked_file(const Asset& asset, const BakeOptions& options = {}) {
  return GltfFile::from_glb(must(bake(asset, options)).glb);
}

std::vector<std::string> frame_names(const Result<Baked>& baked) {
  std::vector<std::string> names;
  for (const Split& split : must(baked).refit.splits) names.push_back(split.frame_name);
  return names;
}

Track track_of(const GltfFile& file, std::string_view node, Part part) {
  const Asset asset = file.load();
  for (const Track& track : asset.clip_info[0].tracks) {
    if (track.joint == asset.skeleton.find(node) && track.part == part) return track;
  }
  throw std::runtime_error("there is no such track");
}

TEST(Bake, SplitsANodeIntoAFrameAndALeafAndRepointsWhatNamedIt) {
  const Json json = baked_file(stretchy_arm().load(ScaleRule::softimage)).json;
  EXPECT_EQ(json["nodes"][0], Json::parse(R"({"name": "upper", "scale": [2, 1, 1]})"));
  EXPECT_EQ(
      json["nodes"][2],
      Json::parse(
          R"({"name": "hand", "rotation": [0, 0, 0.6, 0.8], "translation": [2, 0, 0], "scale": [2, 1, 1]})"));
  EXPECT_EQ(
      json["nodes"][3],
      Json::parse(R"({"name": "upper.frame", "translation": [0, 5, 0], "children": [0, 4]})"));
  EXPECT_EQ(json["nodes"][4]["children"], Json({1, 2}));
  EXPECT_EQ(json["nodes"].size(), 5);
  EXPECT_EQ(json["scenes"][0]["nodes"], Json::array({3}));
  EXPECT_EQ(json["skins"][0], Json::parse(R"({"skeleton": 3, "joints": [0, 1, 2, 4, 3]})"));
}

TEST(Bake, AddsNodesOnlyWhereTheyAreNeeded) {
  GltfFile file = stretchy_arm();
  EXPECT_THAT(frame_names(bake(file.load(), {.engines = {Engine::classic}})), IsEmpty());
  EXPECT_THAT(frame_names(bake(file.load(ScaleRule::compensate))), ElementsAre("upper.frame"));

  file.json["nodes"][1]["scale"] = {0.5, 1, 1};
  EXPECT_THAT(frame_names(bake(file.load(ScaleRule::softimage))), ElementsAre("upper.frame"));

  file = stretchy_arm();
  file.json["nodes"][0]["scale"] = {-3, -3.0001, -3};
  file.json["nodes"][2]["scale"] = {1, 2, 3};
  EXPECT_EQ(baked_file(file.load(ScaleRule::aligned)).json, file.json);
}

TEST(Bake, KeepsTheHierarchyWhereLocalTransformsCanHoldTheMotion) {
  GltfFile file = stretchy_arm();
  EXPECT_THAT(frame_names(bake(file.load(ScaleRule::compensate), {.engines = {Engine::unreal}})),
              IsEmpty());
  file.json["nodes"][2].erase("rotation");
  EXPECT_THAT(frame_names(bake(file.load(ScaleRule::softimage))), ElementsAre("upper.frame"));

  file.json["nodes"][1].erase("rotation");
  const Json nodes = baked_file(file.load(ScaleRule::compensate)).json["nodes"];
  EXPECT_EQ(nodes.size(), 3);
  EXPECT_EQ(nodes[1]["scale"], Json({0.5, 1, 1}));
}

TEST(Bake, LeavesAloneWhatAlreadyPasses) {
  GltfFile file = stretchy_arm();
  file.json["nodes"][0]["scale"] = {1.0005, 1, 1};
  EXPECT_EQ(baked_file(file.load(ScaleRule::softimage)).json, file.json);
}

TEST(Bake, MeasuresACrossFade) {
  // The source's forearm keeps its size throughout. Halfway between the baked clips the upper arm
  // has the scale 2.5 and the forearm (1 + 1/4) / 2, so the hand is 0.5625 too far out.
  GltfFile file = stretchy_arm();
  file.json["nodes"][0].erase("scale");
  file.add_channel(0, "scale", {0}, {4, 4, 4});
  Document document = must(to_document(file.load(ScaleRule::compensate)));
  document.clips.push_back({.tracks = {{0, Part::scale, Interpolation::linear, {0}, {1, 1, 1}}}});
  const Baked baked = must(bake(must(to_asset(document))));
  EXPECT_TRUE(baked.within_tolerance);
  EXPECT_NEAR(baked.cross_fade->distance, 0.5625, 1e-5);
}

TEST(Bake, MeasuresVerticesWithTheirMorphTargets) {
  GltfFile file = stretchy_arm();
  file.add_mesh(1, {0, 0, 0});
  Document document = must(to_document(file.load()));
  document.meshes[0].morphs = {{"out", 1}};
  document.meshes[0].primitives[0].morph_targets = {{{0}, {{1, 0, 0}}}};
  EXPECT_NEAR(must(bake(must(to_asset(document)))).vertex_distance, 0.5,
              1e-4);  // √2.5 sin 18.435°.
}

TEST(Bake, SaysWhenMotionWasLostOnTheWay) {
  Document document = must(to_document(stretchy_arm().load()));
  EXPECT_FALSE(must(bake(must(to_asset(document)))).partly_measured);
  document.warnings.push_back({WarningKind::motion, Severity::loss, "hand", "a constraint"});
  EXPECT_TRUE(must(bake(must(to_asset(document)))).partly_measured);
}

TEST(BakeEach, HandsOverEachFileBeforeItLoadsTheNextAgain) {
  std::string calls;
  const auto load_arm = [&](std::size_t i) {
    calls += 'L' + std::to_string(i);
    return Result<Asset>(stretchy_arm().load());
  };
  bake_each(2, load_arm, [&](std::size_t i, const Result<Baked>& baked) {
    calls += (baked ? 'D' : '!') + std::to_string(i);
  });
  EXPECT_EQ(calls, "L0L1L0D0L1D1");
}

TEST(Bake, FrameNamesAreUniqueEvenForNamelessNodes) {
  GltfFile file = stretchy_arm();
  file.json["nodes"][1].erase("name");
  file.json["nodes"][2]["name"] = "upper.frame";
  EXPECT_THAT(frame_names(bake(file.load(ScaleRule::softimage))),
              ElementsAre("upper.frame.0", "node1.frame"));
}

TEST(Bake, ShearLeavesJointsExactAndReportsTheVertices) {
  GltfFile file = stretchy_arm();
  file.add_mesh(1, {1, 0, 0});
  const Baked baked = must(bake(file.load()));
  EXPECT_THAT(world_pose(must(load_bytes(baked.glb)))[2].origin,
              IsNear(Vec3d{2 + std::sqrt(2), 5 + std::sqrt(0.5), 0}, 1e-6));
  EXPECT_LT(baked.joint_distance, 1e-6);
  EXPECT_NEAR(baked.vertex_distance, 0.5, 1e-4);  // √2.5 sin 18.435°.
  EXPECT_THAT(baked.limits, ElementsAre(ExportLimit::shear));
  EXPECT_FALSE(baked.within_tolerance);
  EXPECT_TRUE(must(bake(file.load(), {.engines = {Engine::classic}})).within_tolerance);
}

TEST(Bake, AShearedMatrixIsFittedForAnyEngineAndKeptForClassicOnes) {
  GltfFile file(
      R"("nodes": [{"children": [1]}, {"matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1], "children": [2]},
                             {"translation": [0, 1, 0]}])");
  const Asset fitted = baked_file(file.load()).load();
  EXPECT_THAT(fitted.diagnostics, IsEmpty());
  EXPECT_THAT(world_pose(fitted)[2].origin, IsNear(Vec3f{1, 1, 0}, 1e-6));
  EXPECT_EQ(baked_file(file.load(ScaleRule::softimage), {.engines = {Engine::classic}}).json,
            file.json);

  file.json["nodes"][0]["scale"] = {2, 1, 1};
  EXPECT_THAT(bake(file.load(ScaleRule::softimage), {.engines = {Engine::classic}}).error().message,
              HasSubstr("node 1: is a sheared matrix"));
}

TEST(Bake, TracksThatNeedNoChangeKeepTheirData) {
  GltfFile file = stretchy_arm();
  file.add_channel<std::int16_t>(1, "rotation", {0, 1}, {0, 0, 0, 32767, 0, 0, 23170, 23170});
  file.add_channel(0, "scale", {0, 1}, {0, 0, 0, 1, 1, 1, 0, 0, 0, 0, 0, 0, 2, 1, 1, 0, 0, 0},
                   "CUBICSPLINE");
  file.add_channel(1, "weights", {0, 1}, {0, 1});
  const GltfFile baked = baked_file(file.load(ScaleRule::softimage));
  for (std::size_t i = 0; i < 3; ++i) {
    EXPECT_EQ(baked.json["animations"][0]["samplers"][i],
              file.json["animations"][0]["samplers"][i]);
    EXPECT_EQ(baked.json["animations"][0]["channels"][i]["target"]["node"],
              (std::array{4, 0, 1}[i]));
  }
  EXPECT_TRUE(baked.buffer.starts_with(file.buffer));
}

TEST(Bake, ASamplerThatTwoChannelsShareStillServesTheOther) {
  GltfFile file = stretchy_arm();
  file.add_channel(1, "translation", {0, 1}, {1, 0, 0, 3, 0, 0});
  file.json["animations"][0]["channels"][1] = {{"sampler", 0},
                                               {"target", {{"node", 0}, {"path", "translation"}}}};
  const GltfFile baked = baked_file(file.load(ScaleRule::softimage));
  EXPECT_THAT(track_of(baked, "upper.frame", Part::translation).values,
              ElementsAre(1, 0, 0, 3, 0, 0));
  EXPECT_THAT(track_of(baked, "fore.frame", Part::translation).values,
              ElementsAre(2, 0, 0, 6, 0, 0));
}

TEST(Bake, AStepTimesACurveBecomesTwoKeysAtAdjacentFloats) {
  GltfFile file = stretchy_arm();
  file.add_channel(0, "scale", {0, 0.5F}, {2, 1, 1, 4, 1, 1}, "STEP");
  file.add_channel(1, "translation", {0, 1}, {1, 0, 0, 3, 0, 0});
  const GltfFile baked = baked_file(file.load(ScaleRule::softimage));
  EXPECT_THAT(track_of(baked, "fore.frame", Part::translation).times,
              ElementsAre(0, std::nextafter(0.5F, 0.0F), 0.5F, 1));
  EXPECT_EQ(track_of(baked, "fore", Part::scale).interpolation, Interpolation::step);
}

TEST(Bake, AChangeOfSignUnderAlignedIsAJump) {
  GltfFile file = stretchy_arm();
  file.add_channel(0, "scale", {0, 1}, {1, 1, 1, -2, 1, 1});
  const Track turn =
      track_of(baked_file(file.load(ScaleRule::aligned)), "fore.frame", Part::rotation);
  ASSERT_EQ(turn.interpolation, Interpolation::step);
  EXPECT_NEAR(turn.times.at(1), 1.0 / 3, 1e-6);
  EXPECT_NEAR(turn.values[2], 0.38268343, 1e-6);
  EXPECT_NEAR(turn.values[6], -0.38268343, 1e-6);
}

TEST(Bake, ATighterToleranceTakesMoreKeysAndIsMet) {
  GltfFile file = stretchy_arm();
  file.add_channel(0, "scale", {0, 1}, {1, 1, 1, 3, 1, 1});
  file.add_channel(1, "translation", {0, 1}, {1, 0, 0, 3, 0, 0});
  const Asset source = file.load(ScaleRule::softimage);
  std::size_t keys = 0;
  for (const double tolerance : {1e-2, 1e-3, 1e-5}) {
    const Baked baked = must(bake(source, {.tolerance = tolerance}));
    EXPECT_GT(baked.refit.keys_written, std::exchange(keys, baked.refit.keys_written));
    const Asset result = must(load_bytes(baked.glb));
    for (int i = 0; i <= 97; ++i) {
      const float time = static_cast<float>(i) / 97;
      EXPECT_NEAR(world_pose(result, time)[1].origin.x, std::pow(1 + 2.0 * time, 2),
                  tolerance * baked.size);
    }
  }
}

TEST(Bake, KeepsWhatItDoesNotUnderstandAndEmbedsExternalFiles) {
  GltfFile file = stretchy_arm();
  file.add_channel(1, "translation", {0, 1}, {1, 0, 0, 3, 0, 0});
  const Json unknown =
      Json::parse(R"({"extras": {"id": 18446744073709551615, "list": [null, "é", 0.1]},
                                       "extensions": {"ACME_thing": {"buffer": 1}}})");
  const std::array places{"",
                          "/nodes/0",
                          "/skins/0",
                          "/accessors/1",
                          "/buffers/0",
                          "/buffers/1",
                          "/images/0",
                          "/animations/0/samplers/0",
                          "/animations/0/channels/0",
                          "/materials/0"};
  for (const char* place : places) file.json[Json::json_pointer(place)].update(unknown);
  file.json["buffers"][0]["uri"] = "keys.bin";
  file.json["buffers"][1].update({{"uri", "more.bin"}, {"byteLength", 4}});
  file.json["images"][0]["uri"] = "skin%20tone.png";

  const ScratchFolder folder;
  folder.write("keys.bin", file.buffer);
  folder.write("more.bin", "rest");
  const Asset source = must(load(folder.write("arm.gltf", file.json.dump())));
  EXPECT_THAT(bake(source).error().message,
              HasSubstr("images[0].uri: 'skin tone.png' cannot be read"));

  folder.write("skin tone.png", "\x89PNG pixels");
  const GltfFile baked = baked_file(source);
  for (const char* place : places) {
    EXPECT_EQ(baked.json[Json::json_pointer(place)]["extras"].dump(), unknown["extras"].dump())
        << place;
    EXPECT_EQ(baked.json[Json::json_pointer(place)]["extensions"], unknown["extensions"]) << place;
  }
  EXPECT_FALSE(baked.json["buffers"][0].contains("uri"));
  EXPECT_EQ(baked.json["buffers"][1]["uri"], "data:application/octet-stream;base64,cmVzdA==");
  EXPECT_EQ(baked.json["images"][0]["mimeType"], "image/png");
  const Json& view =
      baked.json["bufferViews"][baked.json["images"][0]["bufferView"].get<std::size_t>()];
  EXPECT_EQ(baked.buffer.substr(view["byteOffset"], view["byteLength"]), "\x89PNG pixels");
}

TEST(Bake, PlainBuffersAreMergedIntoTheBinaryChunk) {
  GltfFile file = stretchy_arm();
  file.add_channel(0, "translation", {0}, {9, 9, 9});
  file.json["buffers"][1] = {{"uri", "data:;base64,AAAAAAAAgD8AAABAAABAQA=="}, {"byteLength", 16}};
  file.json["bufferViews"][1]["buffer"] = 1;  // The floats 0, and 1, 2, 3.
  const GltfFile baked = baked_file(file.load());
  EXPECT_EQ(baked.json["buffers"].size(), 1);
  EXPECT_THAT(track_of(baked, "upper.frame", Part::translation).values, ElementsAre(1, 2, 3));
}

TEST(Bake, RefusesWhatASplitWouldBreak) {
  GltfFile file = stretchy_arm();
  file.add_channel(0, "translation", {0, 1}, {1, 0, 0, 3, 0, 0});
  file.aim_pointer(0, "/nodes/0/translation");
  EXPECT_THAT(bake(file.load()).error().message,
              HasSubstr(R"(channels[0]: is a pointer channel aimed at nodes[0] ("upper"))"));

  file.aim_pointer(0, "/nodes/2/translation");
  EXPECT_THAT(
      track_of(baked_file(file.load(ScaleRule::softimage)), "hand", Part::translation).values,
      ElementsAre(2, 0, 0, 6, 0, 0));

  file.json["nodes"][0]["extensions"]["KHR_node_visibility"]["visible"] = false;
  EXPECT_THAT(bake(file.load()).error().message, HasSubstr("KHR_node_visibility"));
  EXPECT_THAT(bake(Asset{}).error().message, HasSubstr("loaded from a file"));
}

TEST(Bake, FilesOfOneSkeletonGetTheSameFramesAndPlayEachOthersClips) {
  GltfFile model = stretchy_arm();
  model.json["nodes"][0].erase("scale");
  GltfFile motion = model;
  motion.add_channel(0, "scale", {0, 1}, {1, 1, 1, 3, 1, 1});
  const GltfFile stranger(R"("nodes": [{"name": "upper", "children": [1]}, {"name": "deck"}])");
  const auto as_softimage = [](const GltfFile& file) { return file.load(ScaleRule::softimage); };

  const std::vector<Result<Baked>> baked =
      bake(std::vector{as_softimage(model), Asset{}, as_softimage(stranger), as_softimage(motion)});
  EXPECT_THAT(frame_names(baked[0]), ElementsAre("upper.frame", "fore.frame"));
  EXPECT_FALSE(baked[1]);
  EXPECT_THAT(frame_names(baked[2]), IsEmpty());

  Asset mixed = must(load_bytes(baked[0]->glb));
  mixed.clips.push_back(
      must(Clip::build(mixed.skeleton, must(load_bytes(baked[3]->glb)).clip_info[0].tracks)));
  EXPECT_THAT(world_pose(mixed, 0.5F)[2].origin,
              IsNear(Vec3d{2 + std::sqrt(2), 5 + std::sqrt(2), 0}, 1e-5));
  EXPECT_THAT(
      frame_names(bake(std::vector{must(load_bytes(baked[0]->glb)), as_softimage(motion)})[0]),
      IsEmpty());
}

TEST(Bake, CarriesTheSourcesWarnings) {
  const GltfFile file(R"("nodes": [{"matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]}])");
  EXPECT_THAT(messages(must(bake(file.load())).diagnostics), Contains(HasSubstr("shears")));
}

}  // namespace
}  // namespace rigor::test
