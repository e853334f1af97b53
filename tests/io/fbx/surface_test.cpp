#include "io/fbx/fixture.hpp"

namespace rigor::test {
namespace {

doc::Primitive first_primitive(FbxWriter& file) {
  return document_of(file).meshes.at(0).primitives.at(0);
}

TEST(FbxSurface, EveryUvSetFollowsItsCornersWithVRunningDown) {
  SquareFbx square;
  square.file.layer_element(square.mesh, "UV", "ByPolygonVertex", {0, 1, 1, 1, 1, 0, 0, 0},
                            {3, 2, 1, 0});
  square.file.layer_element(square.mesh, "UV", "ByVertice", {0, 0, 2, 0, 2, 2, 0, 2});
  const doc::Primitive primitive = first_primitive(square.file);
  ASSERT_EQ(primitive.positions.size(), 4);
  for (std::size_t i = 0; i < 4; ++i) {
    const Vec3f& p = primitive.positions[i];
    EXPECT_THAT(primitive.uv_sets.at(0)[i], ElementsAre(p.x, 1 - p.y));
    EXPECT_THAT(primitive.uv_sets.at(1)[i], ElementsAre(2 * p.x, 1 - 2 * p.y));
  }
}

TEST(FbxSurface, CornersShareAVertexOnlyWhereTheyAgree) {
  const auto vertices = [](const std::vector<double>& colours) {
    FbxWriter file;
    const auto mesh = file.mesh(file.model("node"), {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}},
                                {{0, 1, 2}, {0, 2, 3}});
    file.layer_element(mesh, "Color", "ByPolygon", colours);
    return first_primitive(file).positions.size();
  };
  EXPECT_EQ(vertices({1, 0, 0, 1, 1, 0, 0, 1}), 4);
  EXPECT_EQ(vertices({1, 0, 0, 1, 0, 1, 0, 1}), 6);
}

TEST(FbxSurface, ColoursAreLinearAndAnUnpaintedCornerIsWhite) {
  SquareFbx square;
  square.file.layer_element(square.mesh, "Color", "ByVertice", {1, 0.5, 0, 0.5}, {0, 0, 0, -1});
  EXPECT_THAT(first_primitive(square.file).color_sets.at(0).at(0), ElementsAre(1, 0.5, 0, 0.5));
  EXPECT_THAT(first_primitive(square.file).color_sets[0].at(3), ElementsAre(1, 1, 1, 1));

  square.file.root().add("Creator", {"Blender version 2.79"});
  EXPECT_THAT(first_primitive(square.file).color_sets[0][0],
              ElementsAre(1, testing::FloatNear(0.214F, 1e-3F), 0, 0.5));
}

TEST(FbxSurface, ATangentsSignFollowsItsBinormalThroughAMirror) {
  const auto tangent = [](double binormal, double scale) {
    SquareFbx square({{"GeometricScaling", {scale, 1, 1}}});
    square.file.layer_element(square.mesh, "Normal", "AllSame", {0, 0, 1});
    square.file.layer_element(square.mesh, "Tangent", "AllSame", {2, 0, 0});
    square.file.layer_element(square.mesh, "Binormal", "AllSame", {0, binormal, 0});
    return first_primitive(square.file).tangents.at(0);
  };
  EXPECT_THAT(tangent(1, 1), ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(tangent(-1, 1), ElementsAre(1, 0, 0, -1));
  EXPECT_THAT(tangent(1, -1), ElementsAre(-1, 0, 0, -1));
}

TEST(FbxSurface, AMissingOrZeroNormalBecomesThePolygons) {
  SquareFbx square;
  square.file.layer_element(square.mesh, "Normal", "ByVertice", {0, 0, 1, 0, 0, 0});
  EXPECT_EQ(first_primitive(square.file).normals, std::vector(4, Vec3f{0, 0, 1}));
  EXPECT_THAT(document_of(square.file).warnings,
              ElementsAre(IsWarning(Severity::warning, "are replaced")));
}

TEST(FbxSurface, EachMaterialGetsItsPolygonsAndItsEmbeddedTexture) {
  FbxWriter file = sample_fbx();
  for (const bool ascii : {false, true}) {
    const Document document = document_of(file, {.ascii = ascii});
    const std::vector<doc::Primitive>& primitives = document.meshes.at(0).primitives;
    const doc::Material& cloth = document.materials.at(primitives.at(0).material.value());
    const doc::Material& leather = document.materials.at(primitives.at(1).material.value());
    EXPECT_EQ(leather.name, "leather");
    EXPECT_THAT(leather.base_color, ElementsAre(0.4F, 0.2F, 0.1F, 1));
    EXPECT_EQ(primitives[1].indices.size(), 6);
    EXPECT_THAT(primitives[1].positions, Contains(Vec3f{2, 1, 0}));
    EXPECT_EQ(image_of(document, cloth.base_color_texture), one_pixel_png());
    EXPECT_THAT(document.warnings, ElementsAre(IsWarning(Severity::warning, "have no weight")));
  }
}

}  // namespace
}  // namespace rigor::test
