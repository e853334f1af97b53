#include <meshoptimizer.h>

#include "support/gltf_file.hpp"
#include "support/near.hpp"

namespace rigor::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr float root_half = 0.70710678F;

GltfFile one_node() { return GltfFile(R"("nodes": [{}])"); }

Vec3f origin_at(const GltfFile& file, float time) {
  return world_pose(file.load(), time)[0].origin;
}

TEST(GltfNodes, KeepTheFilesOrderWithChildrenFirstAndNamesRepeated) {
  const Asset asset = GltfFile(R"("nodes": [
      {"name": "a", "translation": [1, 0, 0]}, {},
      {"name": "a", "children": [0], "scale": [2, 1, 1], "rotation": [0, 0, 0.707, 0.707]}])")
                          .load();
  EXPECT_EQ(asset.skeleton.joints()[0].parent, 2);
  EXPECT_EQ(asset.skeleton.joints()[1].name, "");
  EXPECT_THAT(world_pose(asset)[0].origin, IsNear(Vec3f{0, 2, 0}, 1e-6));
  EXPECT_THAT(messages(asset.diagnostics), IsEmpty());
}

TEST(GltfNodes, FollowTheRuleThatTheCallerGives) {
  const GltfFile file(
      R"("nodes": [{"scale": [2, 1, 1], "children": [1]}, {"rotation": [0, 0, 1, 1]}])");
  EXPECT_THAT(world_pose(file.load())[1].x, IsNear(Vec3f{0, 1, 0}, 1e-6));
  EXPECT_THAT(world_pose(file.load(ScaleRule::softimage))[1].x, IsNear(Vec3f{0, 2, 0}, 1e-6));
}

TEST(GltfNodes, AMirroredMatrixIsDecomposedWithTheMirrorOnX) {
  const Asset asset =
      GltfFile(R"("nodes": [{"matrix": [2,0,0,0, 0,-3,0,0, 0,0,4,0, 5,6,7,1]}])").load();
  EXPECT_THAT(asset.skeleton.joints()[0].rest.scale, IsNear(Vec3f{-2, 3, 4}, 1e-6));
  EXPECT_THAT(world_pose(asset)[0],
              IsNear(Affinef{{2, 0, 0}, {0, -3, 0}, {0, 0, 4}, {5, 6, 7}}, 1e-6));
}

TEST(GltfNodes, AShearedMatrixIsKeptWithAWarning) {
  const Asset asset =
      GltfFile(R"("nodes": [{"matrix": [1,0,0,0, 1,1,0,0, 0,0,1,0, 0,0,0,1]}])").load();
  EXPECT_THAT(world_pose(asset)[0].y, IsNear(Vec3f{1, 1, 0}, 1e-6));
  EXPECT_THAT(messages(asset.diagnostics), ElementsAre(HasSubstr("nodes[0]: its matrix shears")));
}

TEST(GltfClips, StepLinearAndCubicKeysFollowTheSpecification) {
  GltfFile step = one_node();
  step.add_channel(0, "translation", {1, 3}, {0, 0, 0, 8, 0, 0}, "STEP");
  EXPECT_EQ(origin_at(step, 2.9F).x, 0);
  EXPECT_EQ(origin_at(step, 3).x, 8);

  GltfFile linear = one_node();
  linear.add_channel(0, "translation", {1, 3}, {0, 0, 0, 8, 0, 0});
  EXPECT_FLOAT_EQ(origin_at(linear, 1.5F).x, 2);
  EXPECT_EQ(origin_at(linear, -5).x, 0);
  EXPECT_EQ(origin_at(linear, 50).x, 8);

  // Halfway, a Hermite segment of 2 s is the mean plus 2 (out-tangent - in-tangent) / 8.
  GltfFile cubic = one_node();
  cubic.add_channel(0, "translation", {1, 3},
                    {9, 9, 9, 0, 0, 0, 4, 0, 0, 0, 0, 0, 8, 0, 0, 9, 9, 9}, "CUBICSPLINE");
  EXPECT_THAT(origin_at(cubic, 2), IsNear(Vec3f{5, 0, 0}, 1e-6));
}

TEST(GltfClips, QuantisedRotationsAreClampedAndNormalised) {
  GltfFile bytes = one_node();
  bytes.add_channel<std::int8_t>(0, "rotation", {0}, {0, 0, -128, 127});
  EXPECT_THAT(bytes.load().clip_info[0].tracks[0].values,
              testing::Pointwise(testing::FloatEq(), {0.0F, 0.0F, -root_half, root_half}));

  GltfFile shorts = one_node();
  shorts.add_channel<std::uint16_t>(0, "rotation", {0}, {0, 0, 46340, 46340});
  EXPECT_THAT(world_pose(shorts.load(), 0)[0].x, IsNear(Vec3f{0, 1, 0}, 1e-6));
}

TEST(GltfClips, AMorphChannelSetsTheLengthAndMovesNoNode) {
  GltfFile file = one_node();
  file.add_channel(0, "weights", {0.5F, 4}, {0, 1});
  const doc::Clip clip = file.load().clip_info[0];
  EXPECT_EQ(clip.start, 0.5F);
  EXPECT_EQ(clip.end, 4);
  EXPECT_THAT(clip.tracks, IsEmpty());
}

TEST(GltfClips, APointerChannelMovesItsNode) {
  GltfFile file = one_node();
  file.add_channel(0, "translation", {0}, {1, 2, 3});
  file.add_channel(0, "translation", {0}, {1, 0, 0});
  file.aim_pointer(0, "/nodes/0/translation");
  file.aim_pointer(1, "/materials/0/emissiveFactor");
  EXPECT_EQ(origin_at(file, 0), (Vec3f{1, 2, 3}));
}

TEST(GltfAccessors, StridesAndOffsetsSkipInterleavedData) {
  GltfFile file = one_node();
  file.add_mesh(0, {9, 1, 2, 3, 9, 4, 5, 6, 9});
  file.json["bufferViews"][0]["byteStride"] = 16;
  file.json["accessors"][0].update({{"byteOffset", 4}, {"count", 2}});
  EXPECT_THAT(*file.load().meshes.at(0).positions, ElementsAre(Vec3f{1, 2, 3}, Vec3f{4, 5, 6}));
}

TEST(GltfAccessors, SparseValuesReplaceStoredOnesOrZeros) {
  GltfFile file = one_node();
  file.add_mesh(0, {1, 1, 1, 2, 2, 2});
  const std::size_t indices = file.add_view(bytes_of<std::uint16_t>({1}));
  const std::size_t values = file.add_view(bytes_of<float>({7, 8, 9}));
  file.json["accessors"][0]["sparse"] = {
      {"count", 1},
      {"indices", {{"bufferView", indices}, {"componentType", 5123}}},
      {"values", {{"bufferView", values}}}};
  EXPECT_THAT(*file.load().meshes.at(0).positions, ElementsAre(Vec3f{1, 1, 1}, Vec3f{7, 8, 9}));
  file.json["accessors"][0].erase("bufferView");
  EXPECT_THAT(*file.load().meshes.at(0).positions, ElementsAre(Vec3f{}, Vec3f{7, 8, 9}));
  file.buffer[24] = 2;
  EXPECT_THAT(load_bytes(file.glb()).error().message,
              HasSubstr("sparse.indices: entry 0 is out of range"));
}

TEST(GltfAccessors, MeshoptKeysAreDecodedThroughTheirFilter) {
  const std::array<float, 8> rotations{0, 0, 0, 1, 0, 0, root_half, root_half};
  std::vector<std::int16_t> filtered(8);
  meshopt_encodeFilterQuat(filtered.data(), 2, 8, 16, rotations.data());
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(2, 8));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), filtered.data(), 2, 8));

  GltfFile file = one_node();
  file.add_channel<std::int16_t>(0, "rotation", {0, 1}, std::vector<std::int16_t>(8));
  Json meshopt = file.json["bufferViews"][file.add_view(bytes_of(packed))];
  meshopt.update(
      {{"byteStride", 8}, {"count", 2}, {"mode", "ATTRIBUTES"}, {"filter", "QUATERNION"}});
  file.json["buffers"][1] = {{"byteLength", 16},
                             {"extensions", {{"EXT_meshopt_compression", {{"fallback", true}}}}}};
  file.json["bufferViews"][1] = {
      {"buffer", 1}, {"byteLength", 16}, {"extensions", {{"EXT_meshopt_compression", meshopt}}}};
  EXPECT_THAT(world_pose(file.load(), 1)[0].x, IsNear(Vec3f{0, 1, 0}, 1e-4));

  Json& record = file.json["bufferViews"][1]["extensions"]["EXT_meshopt_compression"];
  record["byteLength"] = 9;
  EXPECT_THAT(load_bytes(file.glb()).error().message, HasSubstr("the data is damaged"));
  record["byteStride"] = 12;
  EXPECT_THAT(load_bytes(file.glb()).error().message, HasSubstr("byteStride: does not suit"));
}

TEST(GltfSkins, WeightsSumToOneOverAllSetsAndMissingMatricesAreIdentities) {
  GltfFile file(R"("nodes": [{"skin": 0}, {}, {}], "skins": [{"name": "s", "joints": [2, 1]}])");
  Json& attributes = file.add_mesh(0, {0, 0, 0, 1, 0, 0});
  attributes["JOINTS_0"] = file.add_accessor<std::uint8_t>({1, 200, 0, 0, 0, 0, 0, 0}, 4);
  attributes["WEIGHTS_0"] = file.add_accessor<float>({3, 0, 0, 0, 0, 0, 0, 0}, 4);
  attributes["JOINTS_1"] = file.add_accessor(std::vector<std::uint16_t>(8), 4);
  attributes["WEIGHTS_1"] = file.add_accessor<std::uint8_t>({255, 0, 0, 0, 0, 0, 0, 0}, 4, true);

  const Asset asset = file.load();
  EXPECT_THAT(asset.skins.at(0).joints(), ElementsAre(2, 1));
  EXPECT_EQ(asset.skins[0].inverse_bind(1), Affinef{});
  const std::vector<std::vector<Influences>>& sets = *asset.meshes.at(0).influences;
  EXPECT_THAT(sets.at(0)[0].entries, ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(sets.at(0)[0].weights, ElementsAre(0.75F, 0, 0, 0));
  EXPECT_THAT(sets.at(1)[0].weights, ElementsAre(0.25F, 0, 0, 0));
  EXPECT_THAT(sets.at(0)[1].weights, ElementsAre(1, 0, 0, 0));
  EXPECT_THAT(messages(asset.diagnostics), Contains(HasSubstr("without a weight (1)")));

  file.json["skins"][0]["joints"] = {2};
  EXPECT_THAT(load_bytes(file.glb()).error().message,
              HasSubstr("uses joint 1, and its skin has 1"));
}

TEST(GltfMeshes, DracoVerticesAreSaidNotToBeMeasured) {
  const Asset asset =
      GltfFile(R"("nodes": [{"mesh": 0}], "extensionsRequired": ["KHR_draco_mesh_compression"],
      "accessors": [{"type": "VEC3", "componentType": 5126, "count": 3}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0},
                                  "extensions": {"KHR_draco_mesh_compression": {}}}]}])")
          .load();
  EXPECT_THAT(asset.meshes, IsEmpty());
  EXPECT_THAT(messages(asset.diagnostics), ElementsAre(HasSubstr("Draco")));
}

/// Its buffer is the floats 0, and 1, 2, 3.
std::string moved_by_buffer(const std::string& uri) {
  GltfFile file = one_node();
  file.add_channel(0, "translation", {0}, {1, 2, 3});
  file.json["buffers"][0]["uri"] = uri;
  return file.json.dump(2);
}

TEST(GltfFiles, OneSavedOnWindowsGivesTheSamePose) {
  std::string crlf;
  for (const char c :
       moved_by_buffer("data:application/octet-stream;base64,AAAAAAAAgD8AAABAAABAQA==")) {
    crlf += c == '\n' ? "\r\n" : std::string(1, c);
  }
  std::string little_endian = "\xFF\xFE";
  std::string big_endian = "\xFE\xFF";
  for (const char c : crlf) {
    little_endian += {c, '\0'};
    big_endian += {'\0', c};
  }
  for (const std::string& bytes :
       {crlf, "\xEF\xBB\xBF" + crlf, "\r\n\t" + crlf + "\r\n", little_endian, big_endian}) {
    EXPECT_EQ(world_pose(must(load_bytes(bytes)), 0)[0].origin, (Vec3f{1, 2, 3}));
  }
}

TEST(GltfFiles, BuffersAreFoundBySpacesUnicodeAndEitherSlash) {
  const ScratchFolder folder;
  folder.write(u8"modèle/sub dir/clé 100%.bin", bytes_of<float>({0, 1, 2, 3}));
  for (const char* uri : {"sub%20dir/cl%C3%A9%20100%25.bin", "sub dir\\clé 100%.bin",
                          "./sub dir/../sub dir/clé 100%.bin"}) {
    const Asset asset = must(load(folder.write(u8"modèle/A B.GLTF", moved_by_buffer(uri))));
    EXPECT_EQ(world_pose(asset, 0)[0].origin, (Vec3f{1, 2, 3})) << uri;
  }
}

/// A folder for a model, beside another that holds its buffer.
struct GltfBufferOutside : testing::Test {
  GltfBufferOutside() { std::filesystem::create_directory(folder.path / "model"); }

  void expect_needs_permission(const std::string& uri) const {
    const std::filesystem::path model = folder.write("model/a.gltf", moved_by_buffer(uri));
    EXPECT_THAT(load(model).error().message, HasSubstr("outside the model's folder")) << uri;
    EXPECT_TRUE(load(model, {.allow_outside_files = true})) << uri;
  }

  ScratchFolder folder;
  std::filesystem::path buffer = folder.write("model-data/keys.bin", bytes_of<float>({0, 1, 2, 3}));
};

TEST_F(GltfBufferOutside, NeedsPermissionByAnyPath) {
  expect_needs_permission("../model-data/keys.bin");
  expect_needs_permission("%2E%2E%2Fmodel-data/keys.bin");
  expect_needs_permission("..\\model-data\\keys.bin");
  expect_needs_permission(buffer.string());
}

TEST_F(GltfBufferOutside, NeedsPermissionThroughALink) {
  std::error_code error;
  std::filesystem::create_symlink(buffer, folder.path / "model/link.bin", error);
  if (error) GTEST_SKIP() << "This system makes no links: " << error.message();
  expect_needs_permission("link.bin");
  expect_needs_permission("absent/../link.bin");
}

TEST(GltfFiles, OfTwoMembersWithOneNameTheLaterCounts) {
  const Asset asset =
      must(load_bytes(R"({"asset": {"version": "2.0"}, "nodes": [{"name": "a", "name": "b"}]})"));
  EXPECT_EQ(asset.skeleton.joints()[0].name, "b");
}

}  // namespace
}  // namespace rigor::test
