#include "io/fbx/fixture.hpp"

namespace rigor::test {
namespace {

/// A node whose `property` is `base` in the first layer and `above` in a second.
VQVf layered(const std::string& property, const Vec3d& base, const Vec3d& above,
             const FbxProperties& layer) {
  OneNodeFbx one;
  one.file.curve_node(one.layer, one.node, property, base);
  one.file.curve_node(one.file.layer(one.stack, layer), one.node, property, above);
  return local_at(read_fbx(one.file), 0.5);
}

TEST(FbxLayer, ALaterLayerAddsReplacesOrBlends) {
  const auto x = [](double mode) {
    return layered("Lcl Translation", {4, 0, 0}, {8, 0, 0}, {{"BlendMode", mode}, {"Weight", 25}})
        .translation.x;
  };
  EXPECT_EQ(x(0), 6);
  EXPECT_EQ(x(1), 8);
  EXPECT_EQ(x(2), 5);
}

TEST(FbxLayer, RotationsComposeWithTheLayersFirstOrAddAngleByAngle) {
  const auto image_of_y = [](double mode) {
    const VQVf local = layered("Lcl Rotation", {90, 0, 0}, {0, 0, 120},
                               {{"RotationAccumulationMode", mode}, {"Weight", 75}});
    return transform_vector(Vec3f{0, 1, 0}, local.rotation);
  };
  EXPECT_THAT(image_of_y(1), IsNear(Vec3d{0, 0, 1}, 1e-6));
  EXPECT_THAT(image_of_y(0), IsNear(Vec3d{-1, 0, 0}, 1e-6));
}

TEST(FbxLayer, ABlendedRotationIsASlerp) {
  const VQVf local =
      layered("Lcl Rotation", {0, 0, 170}, {0, 0, -150}, {{"BlendMode", 2}, {"Weight", 50}});
  EXPECT_THAT(local.rotation, IsNear(about_z(190), 1e-6));
}

TEST(FbxLayer, RotationsComposeInTheNodesOrderUnlessItsSavedAnglesShowThatItWasXyz) {
  // 60° about Z and then 90° about X are the angles (90, 0, 60) in the order ZYX. In XYZ they are
  // (90, -60, 0), which a node of the order ZYX plays as another turn.
  const auto image_of_x = [](const Vec3d& saved) {
    OneNodeFbx one({{"RotationOrder", 5}, {"Lcl Rotation", saved}});
    one.file.settings({{"TimeMode", 11}});
    one.file.curve_node(one.layer, one.node, "Lcl Rotation", {90, 0, 0});
    one.file.curve_node(one.file.layer(one.stack), one.node, "Lcl Rotation", {0, 0, 60});
    return transform_vector(Vec3f{1, 0, 0}, local_at(read_fbx(one.file), 0.5).rotation);
  };
  const double sine = std::sqrt(0.75);
  EXPECT_THAT(image_of_x({90, 0, 60}), IsNear(Vec3d{0.5, 0, sine}, 1e-6));
  EXPECT_THAT(image_of_x({1, 2, 3}), IsNear(Vec3d{0.5, 0, sine}, 1e-6));
  EXPECT_THAT(image_of_x({90, -60, 0}), IsNear(Vec3d{0.5, -sine, 0}, 1e-6));
}

TEST(FbxLayer, ScalesMultiplyWithTheWeightAsExponentOrAdd) {
  const auto scale = [](double accumulation, double mode) {
    return layered("Lcl Scaling", {4, 4, 4}, {9, -9, 0},
                   {{"ScaleAccumulationMode", accumulation}, {"BlendMode", mode}, {"Weight", 50}})
        .scale;
  };
  EXPECT_EQ(scale(0, 0), (Vec3f{12, -12, 0}));
  EXPECT_EQ(scale(0, 2), (Vec3f{6, -6, 0}));
  EXPECT_EQ(scale(1, 0), (Vec3f{8.5, -0.5, 4}));
}

TEST(FbxLayer, AWeightMayBeAnimatedAndALayerAloneAddsToTheRestValue) {
  OneNodeFbx one({{"Lcl Translation", {1, 0, 0}}});
  const auto above = one.file.layer(one.stack);
  one.file.curve_node(above, one.node, "Lcl Translation", {8, 0, 0});
  one.file.curve(one.file.curve_node(above, above, "Weight"), "Weight", {{0, 0}, {1, 100}});
  const Asset asset = read_fbx(one.file);
  EXPECT_FLOAT_EQ(local_at(asset, 0.25).translation.x, 3);
  EXPECT_THAT(messages(asset.diagnostics), IsEmpty());
}

TEST(FbxLayer, AMutedLayerIsLeftOut) {
  EXPECT_EQ(layered("Lcl Translation", {4, 0, 0}, {8, 0, 0}, {{"Mute", 1}}).translation.x, 4);
}

}  // namespace
}  // namespace rigor::test
