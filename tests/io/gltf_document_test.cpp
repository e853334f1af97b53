/// What the glTF reader gives beyond poses, and the files that it mends.
#include <meshoptimizer.h>

#include "support/gltf_file.hpp"

namespace rigor::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(GltfMorphs, ReachTheAssetWithTheirWeightsAndChannels) {
  GltfFile file(R"("nodes": [{}])");
  file.add_mesh(0, {0, 0, 0, 1, 0, 0});
  for (const float y : {2.0F, 3.0F}) {
    const std::size_t offsets = file.add_accessor<float>({0, 0, 0, 0, y, 0}, 3);
    file.json["meshes"][0]["primitives"][0]["targets"].push_back({{"POSITION", offsets}});
  }
  file.json["meshes"][0]["weights"] = {0.5, 0};
  file.add_channel(0, "weights", {0, 1}, {0.1F, 0.2F, 0.3F, 0.4F});

  const Asset asset = file.load();
  EXPECT_EQ(asset.meshes.at(0).morph_targets->at(1), (doc::MorphTarget{{1}, {{0, 3, 0}}}));
  EXPECT_THAT(asset.meshes[0].morph_weights, ElementsAre(0.5F, 0));
  EXPECT_THAT(asset.clip_info[0].channels.at(1).values, ElementsAre(0.2F, 0.4F));
  file.json["nodes"][0]["weights"] = {0, 1};
  EXPECT_THAT(file.load().meshes[0].morph_weights, ElementsAre(0, 1));
}

TEST(GltfMeshes, PrimitivesShareTheirVerticesOnlyIfTheyShareTheirJointsToo) {
  GltfFile file(R"("nodes": [{"skin": 0}, {"children": [2]}, {}], "skins": [{"joints": [1, 2]}])");
  const std::size_t on_first = file.add_accessor<std::uint8_t>({0, 0, 0, 0}, 4);
  const std::size_t on_second = file.add_accessor<std::uint8_t>({1, 0, 0, 0}, 4);
  const std::size_t whole = file.add_accessor<float>({1, 0, 0, 0}, 4);
  file.add_mesh(0, {1, 2, 3}).update({{"JOINTS_0", on_first}, {"WEIGHTS_0", whole}});
  Json& primitives = file.json["meshes"][0]["primitives"];
  const Json first = primitives[0];
  primitives.push_back(first);
  EXPECT_EQ(file.load().meshes.at(0).positions->size(), 1);

  primitives[1]["attributes"]["JOINTS_0"] = on_second;
  EXPECT_EQ(file.load().meshes.at(0).influences->at(0).at(1).entries[0], 1);
}

TEST(GltfOptionalParts, AFaultInOneIsAWarningAndTheWriterKeepsIt) {
  GltfFile file(R"("nodes": [{}], "materials": [{"alphaMode": 7}])");
  file.add_mesh(0, {1, 2, 3})["NORMAL"] = 99;
  EXPECT_THAT(messages(file.load().diagnostics), testing::IsEmpty());
  const Document document = must(to_document(file.load()));
  EXPECT_EQ(document.warnings.at(0).place, "meshes[0].primitives[0].attributes.NORMAL");
  EXPECT_EQ(document.warnings.at(1).place, "materials[0].alphaMode");
  EXPECT_EQ(GltfFile::from_glb(must(to_glb(document)).bytes).json, file.json);
}

TEST(GltfMending, ARepeatedKeyTimeIsAStep) {
  GltfFile file(R"("nodes": [{}])");
  file.add_channel(0, "translation", {0, 0, 1, 1, 2},
                   {9, 0, 0, 0, 0, 0, 1, 0, 0, 5, 0, 0, 6, 0, 0});
  const Asset asset = file.load();
  EXPECT_THAT(messages(asset.diagnostics),
              ElementsAre(HasSubstr("samplers[0].input: a key time is repeated")));
  for (const auto& [time, x] : {std::pair{0.0F, 0.0}, {0.999F, 0.999}, {1.0F, 5.0}, {1.5F, 5.5}}) {
    EXPECT_NEAR(world_pose(asset, time)[0].origin.x, x, 1e-5) << time;
  }
}

TEST(GltfMending, AnUnknownRequiredExtensionAndAMinVersionAreNamed) {
  GltfFile file(R"("extensionsRequired": ["KHR_mesh_quantization", "ACME_moves_nodes"])");
  file.json["asset"]["minVersion"] = "2.1";
  EXPECT_THAT(messages(file.load().diagnostics),
              ElementsAre(HasSubstr("asset.minVersion"), HasSubstr("ACME_moves_nodes")));
}

/// One position, (1, 2, 3), compressed into buffer 0. Buffer 1 has no data and no `fallback` tag.
GltfFile compressed_point() {
  const std::array<float, 3> point{1, 2, 3};
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(1, 12));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), point.data(), 1, 12));
  GltfFile file(
      R"("nodes": [{"mesh": 0}], "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
      "accessors": [{"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}])");
  Json record = file.json["bufferViews"][file.add_view(bytes_of(packed))];
  record.update({{"byteStride", 12}, {"count", 1}, {"mode", "ATTRIBUTES"}});
  file.json["buffers"][1] = {{"byteLength", 12}};
  file.json["bufferViews"][0] = {
      {"buffer", 1}, {"byteLength", 12}, {"extensions", {{"KHR_meshopt_compression", record}}}};
  return file;
}

TEST(GltfMeshopt, TheFallbackTagIsOptional) {
  EXPECT_THAT(*compressed_point().load().meshes.at(0).positions, ElementsAre(Vec3f{1, 2, 3}));
}

TEST(GltfMeshopt, OneWarningSaysThatChangedVerticesLoseTheirCompression) {
  Document document = must(to_document(compressed_point().load()));
  std::vector<doc::Primitive>& points = document.meshes.at(0).primitives;
  points.push_back(points.at(0));
  EXPECT_THAT(must(to_glb(document)).warnings, testing::IsEmpty());
  for (doc::Primitive& point : points) point.positions[0].x = 7;
  EXPECT_THAT(must(to_glb(document)).warnings,
              ElementsAre(testing::Field(&Warning::cause, HasSubstr("--compress"))));
}

TEST(GltfMeshopt, DataThatCannotBeDecodedGivesWayToAPlainFallback) {
  GltfFile file = compressed_point();
  file.buffer[0] = MESHOPTIMIZER_VERSION < 230 ? '\xA1' : '\xAF';
  EXPECT_THAT(load_bytes(file.glb()).error().message,
              HasSubstr(MESHOPTIMIZER_VERSION < 230 ? "needs meshoptimizer 0.23" : "damaged"));
  file.json["buffers"][1]["uri"] = "data:;base64,AACAQAAAoEAAAMBA";  // The floats 4, 5 and 6.
  EXPECT_THAT(*file.load().meshes.at(0).positions, ElementsAre(Vec3f{4, 5, 6}));
}

TEST(LoadFromMemory, AsksTheCallbackForBuffersAndOnlyLaterForImages) {
  GltfFile file(R"("nodes": [{}], "images": [{"uri": "maps\\a%20b.png"}])");
  file.add_channel(0, "translation", {0}, {1, 2, 3});
  file.json["buffers"][0]["uri"] = "../keys.bin";
  std::vector<std::string> asked;
  const FileReader read_file = [&](const std::string& name) -> Result<std::string> {
    return asked.emplace_back(name) == "../keys.bin" ? file.buffer : "pixels";
  };
  const Asset asset = must(load_from_memory(file.json.dump(), {.read_file = read_file}));
  EXPECT_EQ(world_pose(asset, 0)[0].origin, (Vec3f{1, 2, 3}));
  EXPECT_THAT(asked, ElementsAre("../keys.bin"));
  EXPECT_EQ(must(to_document(asset)).images.at(0).bytes, "pixels");
  EXPECT_EQ(asked.back(), "maps/a b.png");
}

TEST(LoadFromMemory, OpensNoFileByItself) {
  const ScratchFolder folder;
  GltfFile file(R"("buffers": [{"byteLength": 4}])");
  file.json["buffers"][0]["uri"] = folder.write("keys.bin", "data").generic_string();
  const Error error = load_from_memory(file.json.dump(), {.allow_outside_files = true}).error();
  EXPECT_THAT(error.message, HasSubstr("needs LoadOptions::read_file"));
  EXPECT_EQ(error.kind, ErrorKind::file_access);
  EXPECT_EQ(error.place, "buffers[0].uri");
}

TEST(ToDocument, TakesWhatWasChangedInTheAssetsSkeleton) {
  Asset asset = GltfFile(R"("nodes": [{"translation": [5400000.24, 0, 0]}])").load();
  Joint joint = asset.skeleton.joints()[0];
  joint.rule = ScaleRule::aligned;
  joint.rest.scale.x = 2;
  asset.skeleton = must(Skeleton::build({joint}));
  const doc::Node node = must(to_document(asset)).nodes.at(0);
  EXPECT_EQ(node.rule, ScaleRule::aligned);
  EXPECT_EQ(node.rest, (VQVd{{}, {5400000.24, 0, 0}, {2, 1, 1}}));
}

}  // namespace
}  // namespace rigor::test
