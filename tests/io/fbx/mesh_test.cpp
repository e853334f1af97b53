#include "fbx/geometry/triangulate.hpp"
#include "io/fbx/fixture.hpp"
#include "support/random.hpp"

namespace rigor::test {
namespace {

/// Triangles cover a polygon exactly when none is turned over and their areas sum to its own.
void expect_covered(std::vector<Vec3d> polygon, double area, const Quatd& tilt = {}) {
  for (Vec3d& point : polygon) point = transform_vector(point, tilt);
  const std::vector<std::uint32_t> corners = fbx::triangulate(polygon, [](std::size_t) {});
  ASSERT_EQ(corners.size(), 3 * (polygon.size() - 2));
  double total = 0;
  for (std::size_t i = 0; i < corners.size(); i += 3) {
    const Vec3d& a = polygon[corners[i]];
    const double signed_area = dot(cross(polygon[corners[i + 1]] - a, polygon[corners[i + 2]] - a),
                                   transform_vector(Vec3d{0, 0, 1}, tilt)) /
                               2;
    EXPECT_GT(signed_area, -1e-12);
    total += std::abs(signed_area);
  }
  EXPECT_NEAR(total, area, 1e-9);
}

TEST(FbxTriangles, AConcaveQuadIsSplitAtItsDentWhereverItStarts) {
  std::vector<Vec3d> dart{{0, 0, 0}, {2, 1, 0}, {0, 2, 0}, {1, 1, 0}};
  for (int start = 0; start < 4; ++start) {
    expect_covered(dart, 1);
    std::rotate(dart.begin(), dart.begin() + 1, dart.end());
  }
}

TEST(FbxTriangles, AnOutlineMayHavePointsInLineAndRunInToAHole) {
  std::vector<Vec3d> frame{{0, 0, 0}, {1, 0, 0}, {3, 0, 0}, {3, 3, 0}, {0, 3, 0}, {0, 0, 0},
                           {1, 1, 0}, {1, 2, 0}, {2, 2, 0}, {2, 1, 0}, {1, 1, 0}};
  for (std::size_t start = 0; start < frame.size(); ++start) {
    expect_covered(frame, 8);
    std::rotate(frame.begin(), frame.begin() + 1, frame.end());
  }
}

TEST(FbxTriangles, RandomStarsInAnyPlaneAreCovered) {
  Random random;
  for (int trial = 0; trial < 40; ++trial) {
    const std::size_t count = 4 + random.index(60);
    std::vector<Vec3d> star;
    for (std::size_t i = 0; i < count; ++i) {
      const double angle = 360.0 * static_cast<double>(i) / static_cast<double>(count);
      star.push_back(transform_vector(Vec3d{random.between(0.1, 2), 0, 0}, about_z(angle)));
    }
    double area = 0;
    for (std::size_t i = 0; i < count; ++i) area += cross(star[i], star[(i + 1) % count]).z / 2;
    expect_covered(star, area, random.rotation());
  }
}

TEST(FbxTriangles, NoneFacesBackwardsInAPolygonThatIsNotFlat) {
  const auto expect_facing = [](const std::vector<Vec3d>& p) {
    const std::vector<std::uint32_t> c = fbx::triangulate(p, [](std::size_t) {});
    for (std::size_t i = 0; i < c.size(); i += 3)
      EXPECT_GE(dot(cross(p[c[i + 1]] - p[c[i]], p[c[i + 2]] - p[c[i]]), fbx::area_normal(p)),
                -1e-12);
  };
  expect_facing({{0, 0, 0}, {0, 1.5, 1}, {1, -3.2, 1}, {1, 0, 0}});
  Random random;
  for (int trial = 0; trial < 100; ++trial) {
    // Seen from above, a star; and its heights do not tilt it, as opposite points have the same.
    std::vector<Vec3d> crown(2 * (3 + random.index(5)));
    const std::size_t half = crown.size() / 2;
    for (std::size_t i = 0; i < half; ++i) {
      crown[i] =
          transform_vector(Vec3d{random.between(0.3, 2), 0, random.between(-1, 1)},
                           about_z(180.0 * static_cast<double>(i) / static_cast<double>(half)));
      crown[i + half] = crown[i] * Vec3d{-1, -1, 1};
    }
    const Quatd tilt = random.rotation();
    for (Vec3d& point : crown) point = transform_vector(point, tilt);
    expect_facing(crown);
  }
}

TEST(FbxTriangles, APolygonWithNoAreaStillEnds) { expect_covered(std::vector<Vec3d>(6), 0); }

TEST(FbxMesh, AGeometricTransformMovesTheMeshAndNotTheChildren) {
  SquareFbx square({{"GeometricScaling", {2, 1, 1}},
                    {"GeometricRotation", {0, 0, 90}},
                    {"GeometricTranslation", {0, 0, 5}}});
  square.file.model("child", {}, square.node);
  const Asset asset = read_fbx(square.file);
  EXPECT_THAT(vertices_of(asset, 0)[1], IsNear(Vec3d{0, 2, 5}, 1e-6));
  EXPECT_EQ(world_of(asset)[1], Affinef{});
}

TEST(FbxMesh, InstancesShareTheirVerticesUnlessTheyArePlacedDifferently) {
  SquareFbx square;
  square.file.connect(square.mesh, square.file.model("same", {{"Lcl Translation", {1, 0, 0}}}));
  square.file.connect(square.mesh,
                      square.file.model("other", {{"GeometricTranslation", {1, 0, 0}}}));
  const Asset asset = read_fbx(square.file);
  EXPECT_EQ(asset.meshes.at(1).positions, asset.meshes[0].positions);
  EXPECT_EQ(asset.meshes.at(2).positions->at(0), (Vec3f{1, 0, 0}));
}

TEST(FbxSkin, WeightsAreNormalisedAndVerticesWithoutAnyFollowTheMeshsNode) {
  SquareFbx square({{"Lcl Translation", {0, 0, 7}}});
  const auto skin = square.file.skin(square.mesh);
  square.file.cluster(skin, square.file.model("a", {{"Lcl Translation", {0, 0, 5}}}), {0, 1},
                      {0.2, 1}, {.origin = {0, 0, -1}});
  square.file.cluster(skin, square.file.model("b"), {1, 2}, {3, 0});
  EXPECT_THAT(vertices_of(read_fbx(square.file), 0),
              ElementsAre(Vec3f{0, 0, 4}, Vec3f{1, 0, 1}, Vec3f{1, 1, 7}, Vec3f{0, 1, 7}));
}

TEST(FbxSkin, AVertexKeepsItsHeaviest32JointsHeaviestFirst) {
  SquareFbx square;
  const auto skin = square.file.skin(square.mesh);
  for (int weight = 1; weight <= 33; ++weight)
    square.file.cluster(skin, square.file.model("joint"), {0}, {1.0 * weight});
  const Asset asset = read_fbx(square.file);
  const auto& sets = *asset.meshes[0].influences;
  ASSERT_EQ(sets.size(), 8);
  EXPECT_THAT(sets[0][0].entries, ElementsAre(32, 31, 30, 29));
  EXPECT_FLOAT_EQ(sets[7][0].weights[3], 2.0F / 560);
  EXPECT_THAT(messages(asset.diagnostics),
              testing::UnorderedElementsAre(HasSubstr("32 heaviest"), HasSubstr("have no weight")));
}

TEST(FbxSkin, WhatWouldMoveAVertexAndIsNotEvaluatedIsListed) {
  SquareFbx square;
  const auto skin = square.file.skin(square.mesh);
  square.file[skin].add("SkinningType", {"DualQuaternion"});
  square.file.cluster(skin, square.node, {0, 4, -1}, {1, 1, 1});
  square.file.cluster(skin, 0, {1}, {1});
  square.file.connect(square.file.object("Deformer", "cloth", "VertexCacheDeformer"), square.mesh);
  square.file.connect(square.file.object("Geometry", "", "NurbsSurface"),
                      square.file.model("vase"));
  EXPECT_THAT(messages(read_fbx(square.file).diagnostics),
              testing::UnorderedElementsAre(
                  HasSubstr("dual quaternion"), HasSubstr("name no vertex"), HasSubstr("no joint"),
                  HasSubstr("have no weight"), HasSubstr("\"cloth\": objects of kind"),
                  HasSubstr("\"vase\": objects of kind NurbsSurface")));
}

}  // namespace
}  // namespace rigor::test
