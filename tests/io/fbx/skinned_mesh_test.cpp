#include "io/fbx/fixture.hpp"

namespace rigor::test {
namespace {

/// A square that was bound at (4, 0, 0) to a joint at the origin, which rises by 2 in the clip.
struct BoundSquareFbx : SquareFbx {
  BoundSquareFbx(const std::string& program, const FbxProperties& properties,
                 std::vector<std::int32_t> weighted = {0, 1, 2, 3})
      : SquareFbx(properties),
        group(file.object("Model", "group", "Null")),
        joint(file.object("Model", "joint", "LimbNode")),
        layer(file.layer(file.stack("clip", 0, 1))) {
    FbxRecord& header = file.root()["FBXHeaderExtension"];
    header.add("Creator", {program});
    header.add("SceneInfo")
        .add("Properties70")
        .add("P", {"LastSaved|ApplicationName", "KString", "", "", program});
    file.connect(group, 0);
    file.connect(joint, group);
    std::vector<double> weights(weighted.size(), 1);
    const auto cluster = file.cluster(file.skin(mesh), joint, std::move(weighted),
                                      std::move(weights), {.origin = {4, 0, 0}});
    const std::array<double, 16> identity = to_4x4(Affined{});
    file[cluster].add("TransformLink", {std::vector<double>(identity.begin(), identity.end())});
    slide(joint, "Y", 2);
  }

  void slide(FbxWriter::Id target, const std::string& axis, double to, const Vec3d& from = {}) {
    file.curve(file.curve_node(layer, target, "Lcl Translation", from), axis, {{0, 0}, {1, to}});
  }

  FbxWriter::Id group;
  FbxWriter::Id joint;
  FbxWriter::Id layer;
};

TEST(FbxSkinnedMesh, InMayaItMovesByAsMuchAsItsNodeHasSinceItWasBound) {
  // The corner (1, 0, 0) is skinned to (1, 2, 0) in the node's space, and then turned and moved.
  const FbxProperties moved{{"Lcl Translation", {4, 0, 0}}, {"Lcl Rotation", {0, 0, 90}}};
  BoundSquareFbx maya("Maya", moved);
  maya.slide(maya.node, "Z", 3, {4, 0, 0});
  const Asset asset = read_fbx(maya.file);
  EXPECT_THAT(vertices_of(asset, 0, 1)[1], IsNear(Vec3d{2, 1, 3}, 1e-5));
  EXPECT_THAT(vertices_of(asset, 0)[1], IsNear(Vec3d{4, 1, 0}, 1e-5));
  EXPECT_THAT(world_of(asset, 1)[2].origin, IsNear(Vec3d{0, 2, 0}, 1e-6)) << "the joint itself";
  EXPECT_THAT(vertices_of(as_gltf(asset), 0, 1)[1], IsNear(Vec3d{0.02, 0.01, 0.03}, 1e-6));

  BoundSquareFbx max("3ds Max", moved);
  EXPECT_THAT(vertices_of(read_fbx(max.file), 0, 1)[1], IsNear(Vec3d{5, 2, 0}, 1e-5));
}

TEST(FbxSkinnedMesh, EachOfMayasInstancesIsInItsOwnPlace) {
  BoundSquareFbx maya("Maya", {{"Lcl Translation", {4, 0, 0}}});
  EXPECT_EQ(read_fbx(maya.file).skeleton.size(), 3) << "one that was not moved needs no copy";
  maya.file.connect(maya.mesh, maya.file.model("twin", {{"Lcl Translation", {0, 0, 9}},
                                                        {"Lcl Scaling", {1, 3, 1}}}));
  const Asset asset = read_fbx(maya.file);
  EXPECT_THAT(vertices_of(asset, 0, 1)[1], IsNear(Vec3d{5, 2, 0}, 1e-5));
  EXPECT_THAT(vertices_of(asset, 1, 1)[1], IsNear(Vec3d{1, 6, 9}, 1e-5));
}

TEST(FbxSkinnedMesh, AGroupAboveItAndItsJointsMovesItOnce) {
  BoundSquareFbx maya("Maya", {{"Lcl Translation", {4, 0, 0}}});
  maya.file.connect(maya.mesh,
                    maya.file.model("grouped", {{"Lcl Translation", {4, 0, 0}}}, maya.group));
  maya.slide(maya.group, "Z", 3);
  EXPECT_THAT(vertices_of(read_fbx(maya.file), 1, 1)[1], IsNear(Vec3d{5, 2, 3}, 1e-5));
}

TEST(FbxSkinnedMesh, BlendersLinkedDuplicateIsMovedBeforeItIsSkinned) {
  // The joint rises by 2 and turns by 90° about the origin, which takes (x, 0, z) to (0, x + 2, z).
  BoundSquareFbx blender("Blender", {{"Lcl Translation", {4, 0, 0}}});
  blender.file.curve_node(blender.layer, blender.joint, "Lcl Rotation", {0, 0, 90});
  blender.file.connect(blender.mesh, blender.file.model("twin", {{"Lcl Translation", {7, 0, 0}}}));
  const Asset asset = read_fbx(blender.file);
  EXPECT_THAT(vertices_of(asset, 0, 1)[1], IsNear(Vec3d{0, 7, 0}, 1e-5));
  EXPECT_THAT(vertices_of(asset, 1, 1)[1], IsNear(Vec3d{0, 10, 0}, 1e-5));
}

TEST(FbxSkinnedMesh, TheKeysOfAParentInBlenderAreLostUnlessItCarriesTheArmatureToo) {
  for (const bool carries_armature : {true, false}) {
    BoundSquareFbx blender("Blender", {{"Lcl Translation", {4, 0, 0}}});
    const auto parent = carries_armature ? blender.group : blender.file.model("cart");
    blender.file.connect(blender.mesh, blender.file.model("rider", {}, parent));
    blender.slide(parent, "X", 1);
    EXPECT_THAT(
        read_fbx(blender.file).diagnostics,
        Contains(IsWarning(Severity::loss, "keys of its parent")).Times(carries_armature ? 0 : 1));
  }
}

TEST(FbxSkinnedMesh, BlendersVerticesWithoutAWeightTravelWithTheArmature) {
  BoundSquareFbx blender("Blender (stable FBX IO)", {{"Lcl Translation", {4, 0, 0}}}, {0, 1});
  blender.slide(blender.group, "Z", 3);
  const std::vector<Vec3f> vertices = vertices_of(read_fbx(blender.file), 0, 1);
  EXPECT_THAT(vertices[1], IsNear(Vec3d{5, 2, 3}, 1e-5));
  EXPECT_THAT(vertices[2], IsNear(Vec3d{5, 1, 3}, 1e-5));
}

}  // namespace
}  // namespace rigor::test
