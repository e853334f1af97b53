// Worked examples: what the literature on VQS and on Softimage scaling claims, and small inputs
// that other libraries get wrong.

#include "math/oracle.hpp"

namespace rigor::test {
namespace {

using enum ScaleRule;

constexpr VQVd stretched_x{.scale = {2, 1, 1}};

TEST(Claims, AVqsProductMultipliesScalesAndAddsAngles) {
  const VQSd child{about_z(30), {1.5, 0, 0}, 1.25};
  const VQSd parent{about_z(90), {1, 0, 0}, 1.2};
  EXPECT_THAT(mul(child, parent), IsNear(VQSd{about_z(120), {1, 1.8, 0}, 1.5}, 1e-15));
}

TEST(Claims, OnlyAScaleThatIsUniformAcrossTheAxisCommutesWithARotation) {
  const Quatd turn = about_z(40);
  const auto disagreement = [&](const Vec3d& scale) {
    return gap(to_affine(VQVd{.scale = scale} * turn), to_affine(turn * VQVd{.scale = scale}));
  };
  EXPECT_LT(disagreement({1.6, 1.6, 1.6}), 1e-15);
  EXPECT_LT(disagreement({-1.6, -1.6, -1.6}), 1e-15);
  EXPECT_LT(disagreement({1.6, 1.6, 5}), 1e-15);
  EXPECT_GT(disagreement({1.6, 1, 1}), 0.2);
}

TEST(Claims, AMirrorAndAHalfTurnAboutItsAxisIsAScaleOfMinusOne) {
  const VQVd authored{.rotation = {1, 0, 0, 0}, .scale = {-1, 1, 1}};
  EXPECT_THAT(try_to_vqs(to_affine(authored)).value(), IsNear(VQSd{.scale = -1}, 1e-15));
  EXPECT_THAT(try_to_vqs(authored).value(), IsNear(VQSd{.scale = -1}, 1e-15));
}

TEST(Claims, SlerpIsUnchangedByACommonRotation) {
  Random random;
  for (int i = 0; i < 50; ++i) {
    const std::array q{random.rotation(), random.rotation(), random.rotation()};
    const double t = random.between(0, 1);
    EXPECT_THAT(slerp(q[0] * q[1], q[0] * q[2], t), IsNear(q[0] * slerp(q[1], q[2], t), 1e-14));
    EXPECT_THAT(slerp(q[1] * q[0], q[2] * q[0], t), IsNear(slerp(q[1], q[2], t) * q[0], 1e-14));
  }
}

TEST(Claims, SclerpAndSlerpShareRotationsButNotPaths) {
  const VQd a{.translation = {1, 0, 0}};
  const VQd b{about_z(90), {0, 1, 0}};
  const double root_half = std::sqrt(0.5);
  EXPECT_THAT(slerp(a, b, 0.5), IsNear(VQd{about_z(45), {0.5, 0.5, 0}}, 1e-15));
  EXPECT_THAT(to_vq(sclerp(to_dual_quat(a), to_dual_quat(b), 0.5)),
              IsNear(VQd{about_z(45), {root_half, root_half, 0}}, 1e-15));
}

TEST(Claims, ClassicSoftimageAndAlignedAgreeUnderAUniformParent) {
  Random random;
  for (int i = 0; i < 50; ++i) {
    const VQVd child = random.vqv(Scales::awkward);
    VQVd parent = random.vqv(Scales::uniform);
    parent.scale = parent.scale * random.sign();
    const Affined wanted = (Oracle(child) * Oracle(parent)).affine();
    for (const ScaleRule rule : {classic, softimage, aligned}) {
      EXPECT_THAT(mul(child, parent, rule), IsSameMap(wanted, 1e-14)) << rule;
    }
  }
}

TEST(Claims, AThreeNodeArmWalksUpAndDown) {
  const VQVd shoulder{about_z(90), {1, 0, 0}, {2, 1, 1}};
  const VQVd elbow{about_z(-90), {1, 0, 0}, {1, 3, 1}};
  const VQVd wrist{about_z(90), {1, 1, 0}, {0.5, 1, 1}};
  const VQVd elbow_world = mul<softimage>(elbow, shoulder);
  const VQVd wrist_world = mul<softimage>(wrist, elbow_world);
  EXPECT_THAT(wrist_world, IsNear(VQVd{about_z(90), {3, 5, 0}, {1, 3, 1}}, 1e-15));
  const VQVd elbow_again = parent_from_world(wrist_world, wrist, softimage).value();
  EXPECT_THAT(parent_from_world(elbow_again, elbow, softimage).value(), IsNear(shoulder, 1e-14));

  const VQMd classic_world = wrist * mul<classic>(elbow, shoulder);
  EXPECT_THAT(classic_world.translation, IsNear(Vec3d{2, 8, 0}, 1e-15));
  EXPECT_THAT(inverse(elbow) * (inverse(wrist) * classic_world), IsSameMap(shoulder, 1e-14));
}

TEST(Claims, SubtractingEulerAnglesFindsAParentOnlyAboutOneAxis) {
  const auto miss = [](const Quatd& local, const Quatd& parent) {
    return degrees(angle_between(from_euler(to_euler(local * parent) - to_euler(local)), parent));
  };
  EXPECT_LT(miss(about_z(30), about_z(50)), 1e-12);
  Random random;
  std::vector<double> misses(2001);
  for (double& one : misses) {
    const Quatd local = random.rotation();
    one = miss(local, random.rotation());
  }
  std::sort(misses.begin(), misses.end());
  EXPECT_NEAR(misses[1000], 105, 5);
}

TEST(Claims, TheSoftimageProductIsNotAssociative) {
  const VQVd step{.translation = {1, 0, 0}};
  const VQVd turn{.rotation = about_z(90)};
  EXPECT_THAT(mul<softimage>(mul<softimage>(step, turn), stretched_x).translation,
              IsNear(Vec3d{0, 1, 0}, 1e-15));
  EXPECT_THAT(mul<softimage>(step, mul<softimage>(turn, stretched_x)).translation,
              IsNear(Vec3d{0, 2, 0}, 1e-15));
}

Vec3d tip_under_stretch(const VQVd& child, ScaleRule rule) {
  return transform_point(Vec3d{1, 0, 0}, mul(child, stretched_x, rule));
}

TEST(Cases, AQuarterTurnUnderAStretchDependsOnTheRule) {
  EXPECT_THAT(tip_under_stretch({about_z(90)}, classic), IsNear(Vec3d{0, 1, 0}, 1e-15));
  EXPECT_THAT(tip_under_stretch({about_z(90)}, softimage), IsNear(Vec3d{0, 2, 0}, 1e-15));
}

TEST(Cases, EachRulePutsATurnedChildSomewhereElse) {
  const VQVd child{about_z(30), {1, 0, 0}};
  EXPECT_THAT(tip_under_stretch(child, classic), IsNear(Vec3d{3.73205, 0.5, 0}, 1e-5));
  EXPECT_THAT(tip_under_stretch(child, softimage), IsNear(Vec3d{3.73205, 1, 0}, 1e-5));
  EXPECT_THAT(tip_under_stretch(child, compensate), IsNear(Vec3d{2.86603, 0.5, 0}, 1e-5));
}

TEST(Cases, AShearedMatrixIsNotPassedOffAsAVqv) {
  const Affined sheared = to_affine(about_z(45) * stretched_x);
  EXPECT_NEAR(degrees(std::acos(-shear_amount(axes(sheared)))), 126.87, 0.005);
  EXPECT_FALSE(try_to_vqv(sheared));
  EXPECT_NEAR(scale_shear_rotation(sheared).value().shear.y.x, -0.75, 1e-15);
  const Fit<VQVd> fit = nearest_vqv(sheared);
  EXPECT_THAT(fit.value, IsNear(VQVd{about_z(45), {}, {1.5, 1.5, 1}}, 1e-14));
  EXPECT_NEAR(fit.residual, 0.5 / std::sqrt(2.5), 1e-14);
}

TEST(Cases, ReparentingUnderAStretchKeepsThePlace) {
  const VQVd node{about_z(45)};
  const WorldStated parent = world_from_local(stretched_x, {}, classic);
  EXPECT_THAT(reparent(node, {}, parent, classic).value().exact,
              IsNear(Affined{{0.35355, 0.70711, 0}, {-0.35355, 0.70711, 0}}, 1e-5));
  const Fit<VQVd> fit = reparent(node, {}, parent, softimage).value().nearest;
  EXPECT_THAT(fit.value, IsNear(VQVd{about_z(45), {}, {0.5, 1, 1}}, 1e-15));
  EXPECT_LT(fit.residual, 1e-15);
}

TEST(Cases, APointComesBackThroughAVqv) {
  const VQVd vqv{about_z(90), {1, 2, 3}, {2, 1, 1}};
  EXPECT_THAT(inverse_transform_point(Vec3d{1, 4, 3}, vqv), IsNear(Vec3d{1, 0, 0}, 1e-15));
  EXPECT_THAT(transform_point(Vec3d{1, 4, 3}, inverse(vqv)), IsNear(Vec3d{1, 0, 0}, 1e-15));
}

TEST(Cases, AHintKeepsAMirrorOnItsAuthoredAxis) {
  const VQVd authored{.scale = {1, -1, 1}};
  EXPECT_EQ(try_to_vqv(to_affine(authored), {.signs = authored.scale}), authored);
}

TEST(Cases, ARotationSurvivesAScaleThatPassesThroughZero) {
  const VQVf full{about_z<float>(90)};
  const VQVf gone{about_z<float>(90), {}, {0, 0, 0}};
  for (const float t : {0.0f, 0.5f, 1.0f}) {
    const VQVf now = slerp(full, gone, t, ScaleCurve::exponential);
    const VQVd wanted{about_z(90), {}, Vec3d{1, 1, 1} * (1.0 - t)};
    EXPECT_THAT(mul<softimage>(now, VQVf{}), IsNear(wanted, 1e-6));
    EXPECT_THAT(nearest_vqv(to_affine(now), {.rotation = full.rotation}).value,
                IsNear(wanted, 1e-6));
  }
}

TEST(Cases, ATinyNegativeScaleKeepsItsRotation) {
  const VQVf node{about_z<float>(30), {}, {-0.000001f, 1, 1}};
  for (const ScaleRule rule : scale_rules) {
    EXPECT_THAT(mul(node, VQVf{}, rule).rotation, IsNear(about_z(30), 1e-7)) << rule;
  }
  EXPECT_THAT(try_to_vqv(to_affine(node)).value().rotation, IsNear(about_z(30), 1e-7));
}

TEST(Cases, ASmallUniformScaleIsNotSingular) {
  const Affinef small = to_affine(VQSf{.scale = 0.004f});
  EXPECT_FLOAT_EQ(try_to_vqs(small).value().scale, 0.004f);
  EXPECT_FLOAT_EQ(try_to_vqv(small).value().scale.y, 0.004f);
  EXPECT_FLOAT_EQ(try_inverse(small).value().z.z, 250);
}

TEST(Cases, EulerAnglesContinueFromTheLastFrame) {
  const Quatd turn = from_axis_angle(Vec3d{0, 1, 0}, radians(120.0));
  EXPECT_THAT(to_euler(turn, EulerOrder::xyz, {0, radians(119.0), 0}),
              IsNear(Vec3d{0, radians(120.0), 0}, 1e-15));
}

TEST(Cases, HalfwayToANegatedQuaternionIsTheSameRotation) {
  const Quatf q{0, 0, 0.8f, 0.6f};
  EXPECT_THAT(slerp(q, -q, 0.5), IsNear(q, 1e-7));
  EXPECT_THAT(nlerp(q, -q, 0.5), IsNear(q, 1e-7));
}

}  // namespace
}  // namespace rigor::test
