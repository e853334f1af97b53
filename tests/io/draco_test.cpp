#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>

#include "support/gltf_file.hpp"

namespace rigor::test {
namespace {

constexpr std::array<Vec3f, 3> draco_corners{{{1, 0, 0}, {0, 2, 0}, {0, 0, 3}}};

/// A triangle that Draco's own encoder compressed. Each vertex has the weights 51 and 204 of 255.
GltfFile draco_triangle() {
  constexpr std::array<std::uint8_t, 4> joints{0, 1, 0, 0};
  constexpr std::array<std::uint8_t, 4> weights{51, 204, 0, 0};
  draco::TriangleSoupMeshBuilder builder;
  builder.Start(1);
  const int position =
      builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
  builder.SetAttributeValuesForFace(position, draco::FaceIndex(0), draco_corners.data(),
                                    &draco_corners[1], &draco_corners[2]);
  for (const auto* four : {&joints, &weights}) {
    const int attribute =
        builder.AddAttribute(draco::GeometryAttribute::GENERIC, 4, draco::DT_UINT8);
    builder.SetPerFaceAttributeValueForFace(attribute, draco::FaceIndex(0), four->data());
  }
  draco::EncoderBuffer encoded;
  EXPECT_TRUE(draco::Encoder().EncodeMeshToBuffer(*builder.Finalize(), &encoded).ok());

  GltfFile file(
      R"("nodes": [{"mesh": 0, "skin": 0}, {"children": [2]}, {}], "skins": [{"joints": [1, 2]}],
      "extensionsUsed": ["KHR_draco_mesh_compression"], "extensionsRequired": ["KHR_draco_mesh_compression"],
      "accessors": [{"type": "VEC3", "componentType": 5126, "count": 3},
                    {"type": "VEC4", "componentType": 5121, "count": 3},
                    {"type": "VEC4", "componentType": 5121, "count": 3, "normalized": true}],
      "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2},
          "extensions": {"KHR_draco_mesh_compression": {"bufferView": 0,
              "attributes": {"POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2}}}}]}])");
  file.add_view({encoded.data(), encoded.size()});
  return file;
}

TEST(Draco, VerticesAndWeightsAreDecoded) {
  const Asset asset = draco_triangle().load();
  EXPECT_THAT(messages(asset.diagnostics), testing::IsEmpty());
  EXPECT_THAT(*asset.meshes.at(0).positions, testing::UnorderedElementsAreArray(draco_corners));
  EXPECT_THAT(asset.meshes[0].influences->at(0)[0].weights, testing::ElementsAre(0.2F, 0.8F, 0, 0));
}

TEST(Draco, StaysCompressedUntilItsVerticesAreEdited) {
  const GltfFile file = draco_triangle();
  Document document = must(to_document(file.load()));
  EXPECT_EQ(GltfFile::from_glb(must(to_glb(document)).bytes).buffer, file.buffer);

  doc::Primitive& triangle = document.meshes[0].primitives[0];
  triangle.weights[0] = 0.5F;
  const auto [glb, warnings] = must(to_glb(document));
  ASSERT_EQ(warnings.size(), 1);
  EXPECT_THAT(warnings[0].cause, testing::HasSubstr("--compress"));
  EXPECT_EQ(glb.find("draco"), std::string::npos);
  EXPECT_EQ(must(read_document_from_memory(glb)).meshes[0].primitives[0].weights, triangle.weights);
}

TEST(Draco, IsDecodedForAnEngineThatLacksIt) {
  const Document document = must(to_document(draco_triangle().load()));
  const std::string glb = must(to_glb(document, {{"KHR_draco_mesh_compression"}})).bytes;
  EXPECT_EQ(glb.find("draco"), std::string::npos);
  EXPECT_THAT(must(read_document_from_memory(glb)).meshes[0].primitives[0].positions,
              testing::UnorderedElementsAreArray(draco_corners));
}

TEST(Draco, DamagedDataIsAWarning) {
  GltfFile file = draco_triangle();
  file.json["bufferViews"][0]["byteLength"] = 20;
  EXPECT_THAT(messages(file.load().diagnostics),
              testing::ElementsAre(testing::HasSubstr("damaged")));
}

}  // namespace
}  // namespace rigor::test
