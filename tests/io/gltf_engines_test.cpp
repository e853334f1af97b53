/// What the specification allows, and an engine trips over.
#include <meshoptimizer.h>

#include "support/gltf_file.hpp"
#include "support/near.hpp"
#include "support/small_document.hpp"

namespace rigor::test {
namespace {

GltfFile saved_for(const Document& document, const GlbOptions& options = {}) {
  return GltfFile::from_glb(must(to_glb(document, options)).bytes);
}

/// Three vertices, each a position and then a normal.
GltfFile interleaved_triangle() {
  GltfFile file(R"("nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "NORMAL": 1}}]}],
      "accessors": [{"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 3},
          {"bufferView": 0, "byteOffset": 12, "type": "VEC3", "componentType": 5126, "count": 3}])");
  file.add_view(bytes_of(std::vector<float>{1, 0, 0, 0, 0, 1, 0, 2, 0, 0, 0, 1, 3, 3, 0, 0, 0, 1}));
  file.json["bufferViews"][0]["byteStride"] = 24;
  return file;
}

TEST(GltfForEngines, AnInterleavedViewKeepsWholeStridesWhicheverAttributeIsReplaced) {
  for (const auto replaced : {&doc::Primitive::positions, &doc::Primitive::normals}) {
    Document document = must(read_document_from_memory(interleaved_triangle().glb()));
    (document.meshes[0].primitives[0].*replaced)[0] = {0, 1, 0};
    const GltfFile file = saved_for(document);
    EXPECT_EQ(file.json["bufferViews"][0]["byteLength"], 72);
    const doc::Primitive read = must(read_document_from_memory(file.glb())).meshes[0].primitives[0];
    EXPECT_EQ(read.positions, document.meshes[0].primitives[0].positions);
    EXPECT_EQ(read.normals, document.meshes[0].primitives[0].normals);
  }
}

TEST(GltfForEngines, ASourceWhoseLastStrideIsShortIsPadded) {
  GltfFile source = interleaved_triangle();
  source.json["meshes"][0]["primitives"][0]["attributes"].erase("NORMAL");
  source.json["accessors"].erase(1);
  source.json["bufferViews"][0]["byteLength"] = 60;
  EXPECT_EQ(
      saved_for(must(read_document_from_memory(source.glb()))).json["bufferViews"][0]["byteLength"],
      72);
}

TEST(GltfForEngines, NoComponentOfARotationPassesOne) {
  const Document document{.nodes = {{.rest = {.rotation = {1.0000001, 0, 0, 0}}}}};
  EXPECT_EQ(saved_for(document).json["nodes"][0]["rotation"][0], 1);
}

TEST(GltfForEngines, CompressionAndQuantisationAreUndoneOnlyForAnEngineThatLacksThem) {
  // Two vertices: a position in shorts and a normal in bytes, each padded.
  const std::vector<std::int16_t> vertices{1, 2, 3, 0, 90 + 90 * 256, 0, 4, 5, 6, 0, 127, 0};
  std::vector<unsigned char> packed(meshopt_encodeVertexBufferBound(2, 12));
  packed.resize(meshopt_encodeVertexBuffer(packed.data(), packed.size(), vertices.data(), 2, 12));
  GltfFile source(R"("nodes": [{"mesh": 0}],
      "meshes": [{"primitives": [{"mode": 0, "attributes": {"POSITION": 0, "NORMAL": 1}}]}],
      "accessors": [{"bufferView": 0, "type": "VEC3", "componentType": 5122, "count": 2},
          {"bufferView": 0, "byteOffset": 8, "type": "VEC3", "componentType": 5120, "count": 2,
           "normalized": true}])");
  const std::vector<std::string> both{"EXT_meshopt_compression", "KHR_mesh_quantization"};
  source.json["extensionsUsed"] = source.json["extensionsRequired"] = both;
  Json meshopt = source.json["bufferViews"][source.add_view(bytes_of(packed))];
  meshopt.update({{"byteStride", 12}, {"count", 2}, {"mode", "ATTRIBUTES"}});
  source.json["buffers"][1] = {{"byteLength", 24},
                               {"extensions", {{both[0], {{"fallback", true}}}}}};
  source.json["bufferViews"][0] = {
      {"buffer", 1}, {"byteLength", 24}, {"byteStride", 12}, {"extensions", {{both[0], meshopt}}}};
  const Document document = must(read_document_from_memory(source.glb()));

  EXPECT_EQ(saved_for(document).json["extensionsRequired"], Json(both));
  EXPECT_EQ(saved_for(document, {{both[0]}}).json["extensionsRequired"], Json::array({both[1]}));
  const GltfFile plain = saved_for(document, {both});
  EXPECT_FALSE(plain.json.contains("extensionsUsed") || plain.json.contains("extensionsRequired"));
  for (const Json& accessor : plain.json["accessors"]) EXPECT_EQ(accessor["componentType"], 5126);
  const doc::Primitive read = must(read_document_from_memory(plain.glb())).meshes[0].primitives[0];
  EXPECT_THAT(read.positions, testing::ElementsAre(Vec3f{1, 2, 3}, Vec3f{4, 5, 6}));
  EXPECT_THAT(read.normals[0], IsNear(Vec3d{std::sqrt(0.5), std::sqrt(0.5), 0}, 1e-6));
}

TEST(GltfForEngines, WithoutPointersAPropertyIsKeptInExtrasAndHidingIsLost) {
  const Document source = small_document();
  const GlbOptions no_pointers{{"KHR_animation_pointer"}};
  const auto [glb, warnings] = must(to_glb(source, no_pointers));
  EXPECT_EQ(glb.find("pointer"), std::string::npos);
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_EQ(std::pair(warnings[0].kind, warnings[0].severity),
            std::pair(WarningKind::visibility, Severity::loss));

  const doc::Channel& property = source.clips[0].channels[1];
  const Document read = must(read_document_from_memory(glb));
  for (const std::string& again :
       {must(to_glb(read, no_pointers)).bytes, must(to_glb(read)).bytes}) {
    const Document document = must(read_document_from_memory(again));
    EXPECT_EQ(std::ranges::count(document.clips.at(0).channels, property), 1);
    EXPECT_THAT(document.warnings, testing::IsEmpty());
  }
  const Document with_pointers = must(read_document_from_memory(must(to_glb(source)).bytes));
  EXPECT_EQ(must(to_glb(with_pointers, no_pointers)).bytes.find("pointer"), std::string::npos);
}

TEST(GltfForEngines, ASpecularGlossinessMaterialGetsAFallbackThatHasItsColour) {
  const std::string older = "KHR_materials_pbrSpecularGlossiness";
  GltfFile source(R"("materials": [{}], "textures": [{}])");
  source.json["materials"][0]["extensions"][older] =
      Json::parse(R"({"diffuseTexture": {"index": 0}, "glossinessFactor": 0.25})");
  source.json["extensionsUsed"] = source.json["extensionsRequired"] = Json::array({older});
  const Document document = must(read_document_from_memory(source.glb()));
  EXPECT_EQ(saved_for(document).json, source.json);

  const Json json = saved_for(document, {{older}}).json;
  EXPECT_FALSE(json.contains("extensionsRequired"));
  EXPECT_EQ(
      json["materials"][0]["pbrMetallicRoughness"],
      Json::parse(
          R"({"baseColorTexture": {"index": 0}, "metallicFactor": 0, "roughnessFactor": 0.75})"));
}

TEST(GltfForEngines, BabylonsCodeForAnInterpolationIsMended) {
  GltfFile source(R"("nodes": [{}])");
  source.add_channel<float>(0, "translation", {0, 1}, {0, 0, 0, 2, 0, 0});
  source.json["animations"][0]["samplers"][0]["interpolation"] = 0;
  const GltfFile saved = saved_for(must(read_document_from_memory(source.glb())));
  EXPECT_FALSE(saved.json["animations"][0]["samplers"][0].contains("interpolation"));
  EXPECT_EQ(world_pose(saved.load(), 0.5F)[0].origin.x, 1);
}

TEST(GltfForEngines, AnEmptyBufferThatNothingUsesIsDropped) {
  const GltfFile source(R"("nodes": [{}], "buffers": [{}])");
  EXPECT_FALSE(saved_for(must(read_document_from_memory(source.glb()))).json.contains("buffers"));
}

TEST(GltfFiles, AreListedWithTheBuffersAndImagesThatTheyReferTo) {
  const ScratchFolder folder;
  const auto buffer = std::filesystem::canonical(folder.write("a.bin", "1234"));
  const auto image = std::filesystem::canonical(folder.write("b.png", "\x89PNG\r\n\x1a\n"));
  const GltfFile file(R"("buffers": [{"uri": "a.bin", "byteLength": 4}],
      "images": [{"uri": "b.png"}, {"uri": "C:/Users/ann/gone.png"}])");
  const std::filesystem::path model = folder.write("model.gltf", file.json.dump());
  for (const Document& document :
       {must(read_document(model)), must(to_document(must(load(model))))}) {
    EXPECT_THAT(document.files, testing::ElementsAre(model, buffer, image));
    ASSERT_EQ(document.warnings.size(), 2);
    EXPECT_THAT(document.warnings[0].message(), testing::HasSubstr("cut short"));
    EXPECT_THAT(document.warnings[1].message(), testing::HasSubstr(": 'gone.png' "));
  }
}

}  // namespace
}  // namespace rigor::test
