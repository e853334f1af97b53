#include "io/fbx/fixture.hpp"

namespace rigor::test {
namespace {

/// A square with one channel, and a clip of one second that keys its weight.
struct Face : SquareFbx {
  explicit Face(const std::vector<FbxShape>& shapes, double percent = 0,
                const FbxProperties& properties = {})
      : SquareFbx(properties),
        channel(add_blend_channel(file, mesh, "smile", percent, shapes)),
        stack(file.stack("clip", 0, 1)) {}

  void animate(const FbxKeys& keys, const FbxProperties& layer = {}) {
    file.curve(file.curve_node(file.layer(stack, layer), channel, "DeformPercent"), "DeformPercent",
               keys);
  }

  FbxWriter::Id channel;
  FbxWriter::Id stack;
};

/// What the clip's morph weights add to the drawn vertex that rests at `rest`.
Vec3f offset_at(const Document& document, const Vec3f& rest, double time) {
  const doc::Primitive& primitive = document.meshes.at(0).primitives.at(0);
  Vec3f sum;
  for (const doc::Channel& channel : document.clips.at(0).channels) {
    const doc::MorphTarget& target = primitive.morph_targets.at(channel.index);
    for (std::size_t i = 0; i < target.vertices.size(); ++i) {
      if (primitive.positions[target.vertices[i]] == rest)
        sum = sum + target.positions[i] * static_cast<float>(value_at(channel, time));
    }
  }
  return sum;
}

TEST(FbxBlendShape, AShapeHasItsNameDefaultWeightAndAnimation) {
  Face face({{{3, 2}, {-20, 0, 0, 20, 0, 0}}}, 30);
  face.animate({{0, 0}, {1, 100}});
  const Document document = document_of(face.file);
  EXPECT_THAT(document.meshes.at(0).morphs, ElementsAre(doc::Morph{"smile", 0.3F}));
  EXPECT_EQ(document.meshes[0].primitives[0].morph_targets[0].vertices.size(), 2);
  EXPECT_EQ(offset_at(document, {1, 1, 0}, 1), (Vec3f{20, 0, 0}));
  EXPECT_EQ(offset_at(document, {0, 1, 0}, 0.5), (Vec3f{-10, 0, 0}));
  EXPECT_THAT(document.warnings, IsEmpty());

  const Asset asset = read_fbx(face.file);
  EXPECT_THAT(asset.meshes.at(0).morph_targets->at(0).vertices, ElementsAre(2, 3));
  EXPECT_THAT(asset.meshes[0].morph_weights, ElementsAre(0.3F));
}

TEST(FbxBlendShape, TheMeshPassesThroughInBetweenShapesAndGoesOnPastTheEnds) {
  Face face({{{2}, {4, 0, 0}}, {{2}, {0, 0, 1}, 25}, {{2}, {0, 3, 0}, -50}});
  face.animate({{0, -100}, {1, 200}});
  const Document document = document_of(face.file);
  EXPECT_THAT(document.meshes[0].morphs,
              ElementsAre(doc::Morph{"smile@-50"}, doc::Morph{"smile@25"}, doc::Morph{"smile"}));
  const std::vector<std::pair<double, Vec3d>> wanted{
      {-100, {0, 6, 0}}, {-25, {0, 1.5, 0}},  {0, {}},          {12.5, {0, 0, 0.5}},
      {25, {0, 0, 1}},   {62.5, {2, 0, 0.5}}, {100, {4, 0, 0}}, {175, {8, 0, -1}}};
  for (const auto& [percent, offset] : wanted) {
    EXPECT_LT(length(cast<double>(offset_at(document, {1, 1, 0}, (percent + 100) / 300)) - offset),
              1e-3)
        << percent;
  }
}

TEST(FbxBlendShape, LayersAddToTheWeight) {
  Face face({{{2}, {1, 0, 0}}});
  face.animate({{0, 10}, {1, 30}});
  face.animate({{0, 40}}, {{"Weight", 50}});
  EXPECT_NEAR(offset_at(document_of(face.file), {1, 1, 0}, 0.5).x, 0.4, 1e-6);
}

TEST(FbxBlendShape, NormalsTurnWithTheirPolygons) {
  Face face({{{2, 3}, {0, 0, 1, 0, 0, 1}}});
  face.file.layer_element(face.mesh, "Normal", "AllSame", {0, 0, 1});
  const doc::MorphTarget target = document_of(face.file).meshes[0].primitives[0].morph_targets[0];
  EXPECT_EQ(target.vertices.size(), 4) << "the points that stay still get new normals too";
  EXPECT_THAT(target.normals,
              testing::Each(IsNear(Vec3d{0, -std::sqrt(0.5), std::sqrt(0.5) - 1}, 1e-6)));
}

TEST(FbxBlendShape, TheFilesOwnNormalsAreKeptOnlyIfTheyFitTheShape) {
  // The square tilts by 45°, so its normal becomes (0, -0.707, 0.707).
  const auto normal_at_top = [](const Vec3d& given) {
    Face face({{{2, 3}, {0, 0, 1, 0, 0, 1}}});
    face.file.layer_element(face.mesh, "Normal", "AllSame", {0, 0, 1});
    const auto [x, y, z] = given - Vec3d{0, 0, 1};
    face.file[face.channel + 1].add("Normals", {std::vector<double>{x, y, z, x, y, z}});
    const doc::Primitive square = document_of(face.file).meshes[0].primitives[0];
    const doc::MorphTarget& target = square.morph_targets[0];
    const auto top = std::ranges::find(target.positions, Vec3f{0, 0, 1}) - target.positions.begin();
    return Vec3f{0, 0, 1} + target.normals.at(static_cast<std::size_t>(top));
  };
  EXPECT_THAT(normal_at_top({0, -0.6, 0.8}), IsNear(Vec3d{0, -0.6, 0.8}, 1e-6));
  for (const Vec3d misfit : {Vec3d{0, 0.6, -0.8}, Vec3d{1, 0, 0}, Vec3d{0, -0.707, 1.707}})
    EXPECT_THAT(normal_at_top(misfit), IsNear(Vec3d{0, -std::sqrt(0.5), std::sqrt(0.5)}, 1e-6));
}

TEST(FbxBlendShape, OffsetsFollowTheGeometricTransformAndBlendersVertexGroups) {
  Face face({{{2, 3}, {1, 0, 0, 1, 0, 0}}}, 0,
            {{"GeometricScaling", {2, 1, 1}}, {"GeometricTranslation", {0, 0, 9}}});
  face.file[face.channel]["FullWeights"].fields = {std::vector<double>{100, 25}};
  EXPECT_THAT(read_fbx(face.file).meshes[0].morph_targets->at(0).positions,
              ElementsAre(Vec3f{2, 0, 0}, Vec3f{0.5, 0, 0}));
}

TEST(FbxBlendShape, EveryInstanceIsAnimated) {
  Face face({{{2}, {1, 0, 0}}});
  face.animate({{0, 0}, {1, 100}});
  face.file.connect(face.mesh, face.file.model("twin"));
  EXPECT_THAT(document_of(face.file).clips[0].channels,
              ElementsAre(testing::Field(&doc::Channel::node, 0U),
                          testing::Field(&doc::Channel::node, 1U)));
}

TEST(FbxBlendShape, ADamagedShapeIsLostAndTheRestLoads) {
  Face face({{{2, 3}, {1, 0, 0}}});
  add_blend_channel(face.file, face.mesh, "frown", 0, {{{1, 9}, {1, 0, 0, 1, 0, 0}}});
  const Document document = document_of(face.file);
  EXPECT_THAT(document.meshes[0].morphs, ElementsAre(doc::Morph{"frown"}));
  EXPECT_THAT(document.warnings,
              testing::UnorderedElementsAre(IsWarning(Severity::loss, "indices and offsets differ"),
                                            IsWarning(Severity::warning, "name no vertex")));
}

}  // namespace
}  // namespace rigor::test
