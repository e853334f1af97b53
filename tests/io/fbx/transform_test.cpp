#include "io/fbx/fixture.hpp"

namespace rigor::test {
namespace {

/// Where a root with these properties takes a point.
Vec3f moved_by(const FbxProperties& properties, const Vec3f& point) {
  FbxWriter file;
  file.model("node", properties);
  return transform_point(point, world_of(read_fbx(file))[0]);
}

TEST(FbxTransform, InheritTypeChoosesTheRule) {
  const std::array<Vec3d, 3> wanted{{{3.73205, 1, 0}, {3.73205, 0.5, 0}, {2.86603, 0.5, 0}}};
  for (std::size_t type = 0; type < 3; ++type) {
    FbxWriter file;
    file.model("child",
               {{"InheritType", static_cast<double>(type)},
                {"Lcl Rotation", {0, 0, 30}},
                {"Lcl Translation", {1, 0, 0}}},
               file.model("parent", {{"Lcl Scaling", {2, 1, 1}}}));
    EXPECT_THAT(transform_point(Vec3f{1, 0, 0}, world_of(read_fbx(file))[1]),
                IsNear(wanted[type], 1e-5));
  }
}

TEST(FbxTransform, AMissingPropertyComesFromTheTemplateAndWithoutOneIsClassic) {
  FbxWriter file;
  file.model("silent");
  file.model("explicit", {{"InheritType", 2}});
  EXPECT_EQ(read_fbx(file).skeleton.joints()[0].rule, ScaleRule::classic);
  file.property_template("Model", {{"InheritType", 0}});
  EXPECT_EQ(read_fbx(file).skeleton.joints()[0].rule, ScaleRule::softimage);
  EXPECT_EQ(read_fbx(file).skeleton.joints()[1].rule, ScaleRule::compensate);
}

TEST(FbxTransform, PreRotationIsXyzWhateverTheNodesOrder) {
  EXPECT_THAT(moved_by({{"RotationActive", 1}, {"RotationOrder", 5}, {"PreRotation", {90, 90, 0}}},
                       {0, 1, 0}),
              IsNear(Vec3d{1, 0, 0}, 1e-6));
}

TEST(FbxTransform, EachRotationOrderAppliesItsFirstLetterFirst) {
  const auto quarter_turn = [](const Vec3f& p, char axis) {
    return axis == 'X'   ? Vec3f{p.x, -p.z, p.y}
           : axis == 'Y' ? Vec3f{p.z, p.y, -p.x}
                         : Vec3f{-p.y, p.x, p.z};
  };
  double order = 0;
  for (const std::string letters : {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"}) {
    Vec3f wanted{1, 2, 3};
    for (const char axis : letters) wanted = quarter_turn(wanted, axis);
    EXPECT_THAT(
        moved_by(
            {{"RotationActive", 1}, {"RotationOrder", order++}, {"Lcl Rotation", {90, 90, 90}}},
            {1, 2, 3}),
        IsNear(wanted, 1e-6))
        << letters;
  }
}

TEST(FbxTransform, AnInactiveRotationSpaceIsXyzWithoutPreOrPostRotation) {
  for (const double active : {0, 1}) {
    EXPECT_THAT(moved_by({{"RotationActive", active},
                          {"RotationSpaceForLimitOnly", active},
                          {"RotationOrder", 5},
                          {"PreRotation", {0, 0, 40}},
                          {"PostRotation", {20, 0, 0}},
                          {"Lcl Rotation", {90, 90, 0}}},
                         {0, 1, 0}),
                IsNear(Vec3d{1, 0, 0}, 1e-6));
  }
}

TEST(FbxTransform, AJointStopsAtItsLimitAndOneThatNoKeyReachesIsNotMentioned) {
  const auto turning_to = [](double angle) {
    OneNodeFbx one({{"RotationActive", 1}, {"RotationMax", {0, 0, 30}}, {"RotationMaxZ", 1}});
    one.animate("Lcl Rotation", "Z", {{0, 0}, {1, angle}});
    return read_fbx(one.file);
  };
  const Asset stopped = turning_to(90);
  for (const auto& [time, angle] : {std::pair{0.25F, 22.5}, {0.4F, 30.0}, {1.0F, 30.0}})
    EXPECT_THAT(local_at(stopped, time).rotation, IsNear(about_z(angle), 1e-4));
  EXPECT_THAT(stopped.diagnostics, ElementsAre(IsWarning(Severity::warning, "limits")));
  EXPECT_THAT(turning_to(-90).diagnostics, IsEmpty());
}

TEST(FbxTransform, AllNineInputsApplyInOrder) {
  // (1,1,1) scales to (1,3,4), moves to (1,5,4) and lies at (1,5,1) from the rotation pivot. The
  // three turns give (1,1,-5), (-1,1,-5) and (-5,1,1). Then come the pivot, offset and translation.
  EXPECT_THAT(moved_by({{"RotationActive", 1},
                        {"ScalingPivot", {1, 0, 0}},
                        {"Lcl Scaling", {2, 3, 4}},
                        {"ScalingOffset", {0, 2, 0}},
                        {"RotationPivot", {0, 0, 3}},
                        {"PostRotation", {90, 0, 0}},
                        {"Lcl Rotation", {0, 0, 90}},
                        {"PreRotation", {0, 90, 0}},
                        {"RotationOffset", {10, 0, 0}},
                        {"Lcl Translation", {0, 20, 0}}},
                       {1, 1, 1}),
              IsNear(Vec3d{5, 21, 4}, 1e-6));
}

TEST(FbxTransform, APivotCurvesTheOriginBetweenKeysInGltfToo) {
  OneNodeFbx one({{"RotationPivot", {1, 0, 0}}});
  one.file.settings({{"UnitScaleFactor", 100}});
  one.animate("Lcl Rotation", "Z", {{0, 0}, {1, 90}});
  const Asset asset = read_fbx(one.file);
  EXPECT_THAT(local_at(asset, 0.5).translation, IsNear(Vec3d{0.29289, -0.70711, 0}, 2e-5));
  EXPECT_THAT(local_at(as_gltf(asset), 0.5).translation, IsNear(Vec3d{0.29289, -0.70711, 0}, 2e-5));
}

TEST(FbxTransform, APivotMayBeAnimated) {
  OneNodeFbx one({{"Lcl Rotation", {0, 0, 180}}});
  one.animate("RotationPivot", "X", {{0, 0}, {1, 4}});
  EXPECT_THAT(local_at(read_fbx(one.file), 0.25).translation, IsNear(Vec3d{2, 0, 0}, 1e-6));
}

TEST(FbxTransform, NodesKeepTheFilesOrderWithChildrenBeforeParents) {
  FbxWriter file;
  const auto child = file.object("Model", "child");
  file.connect(child, file.model("parent"));
  const Asset asset = read_fbx(file);
  EXPECT_EQ(asset.skeleton.joints()[0].parent, 1);
  EXPECT_EQ(asset.skeleton.joints()[1].parent, no_parent);
}

TEST(FbxTransform, AChainMayBeFarDeeperThanRecordsNest) {
  FbxWriter file;
  FbxWriter::Id parent = 0;
  for (int i = 0; i < 2000; ++i)
    parent = file.model("link", {{"Lcl Translation", {1, 0, 0}}}, parent);
  EXPECT_EQ(world_of(read_fbx(file)).back().origin.x, 2000);
}

TEST(FbxTransform, WhatWouldMoveANodeAndIsNotEvaluatedIsListed) {
  OneNodeFbx one({{"RotationOrder", 6},
                  {"TranslationActive", 1},
                  {"TranslationMinX", 1},
                  {"TranslationMin", {1, 0, 0}}});
  one.file.connect(one.file.model("target"), one.node, "LookAtProperty");
  one.animate("GeometricScaling", "X", {{0, 1}, {1, 2}});
  for (int i = 0; i < 8; ++i) one.file.object("Constraint", "ik" + std::to_string(i));
  const Asset asset = read_fbx(one.file);
  EXPECT_EQ(asset.skeleton.joints()[1].parent, no_parent);
  EXPECT_THAT(messages(asset.diagnostics),
              testing::UnorderedElementsAre(HasSubstr("RotationOrder"), HasSubstr("limits"),
                                            HasSubstr("Model \"node\": aiming"),
                                            HasSubstr("animation of GeometricScaling"),
                                            HasSubstr("\"ik4\" and 3 more: constraints")));
}

}  // namespace
}  // namespace rigor::test
