#include "fixture.hpp"
#include "support/rules_reference.hpp"
#include "support/shared.hpp"

namespace rigor::test {
namespace {

SUITE_ON_EVERY_TARGET(Hierarchy);

TEST_P(Hierarchy, MatchesBlenderAndUfbxAloneAndInACrowd) {
  SKIP_WITHOUT_SHARED();
  for (const ReferenceTree& tree : reference_trees()) {
    std::vector<Joint> joints;
    std::vector<Affined> wanted;
    for (const ReferenceNode& node : tree.nodes) {
      joints.push_back({.parent = node.parent, .rule = node.rule, .rest = cast<float>(node.local)});
      wanted.push_back(node.world);
    }
    const Skeleton skeleton = built(Skeleton::build(joints));
    EXPECT_LE(worst_gap(world_of(skeleton, skeleton.rest_pose()), wanted), 1e-5) << tree.name;

    Workspace workspace(skeleton);
    Crowd<VQVf> local(skeleton, 1);
    Crowd<Affinef> world(skeleton, 1);
    sample(skeleton, std::array<Character, 1>{}, local, workspace);
    local_to_world(skeleton, local, {}, world, workspace);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      EXPECT_THAT(world.get(0, i), IsNear(wanted[i], 1e-5)) << tree.name;
    }
  }
}

TEST_P(Hierarchy, GivesEachRuleItsWorkedAnswer) {
  const VQVf child{from_axis_angle<float>({0, 0, 1}, radians(30.0F)), {1, 0, 0}};
  const Skeleton skeleton =
      built(Skeleton::build({{.rest = {.scale = {2, 1, 1}}}, {.parent = 0, .rest = child}}));
  const auto tip = [&](ScaleRule rule) {
    return transform_point({1, 0, 0}, world_of(skeleton.with_rule(rule), skeleton.rest_pose())[1]);
  };
  EXPECT_THAT(tip(ScaleRule::classic), IsNear(Vec3d{3.73205, 0.5, 0}, 1e-5));
  EXPECT_THAT(tip(ScaleRule::softimage), IsNear(Vec3d{3.73205, 1, 0}, 1e-5));
  EXPECT_THAT(tip(ScaleRule::aligned), IsNear(Vec3d{3.73205, 1, 0}, 1e-5));
  EXPECT_THAT(tip(ScaleRule::compensate), IsNear(Vec3d{2.86603, 0.5, 0}, 1e-5));
}

TEST_P(Hierarchy, MatchesTheRecurrenceAtEverySizeWithMirrorsZerosAndShear) {
  Random random(2);
  for (const std::size_t size : edge_sizes) {
    for (const RuleChoice rule : rule_choices) {
      for (const Scales scales : {Scales::mirrored, Scales::awkward}) {
        std::vector<Joint> joints = random_joints(random, size, rule, scales);
        if (size % 2 == 1) joints[size / 2].shear.y.x = 0.5F;
        const Skeleton skeleton = built(Skeleton::build(joints));
        const Pose& pose = skeleton.rest_pose();
        EXPECT_LE(worst_gap(world_of(skeleton, pose), expected_world(joints, locals_of(pose))),
                  whole_rig)
            << size;
      }
    }
  }
}

TEST_P(Hierarchy, APoseTakesAndGivesAPlainArray) {
  Random random(21);
  for (const std::size_t size : edge_sizes) {
    std::vector<VQVf> locals(size);
    for (VQVf& local : locals) local = cast<float>(random.vqv());
    Pose pose(size);
    pose.set_all(locals);
    for (std::size_t i = 0; i < size; ++i) ASSERT_EQ(pose.get(i), locals[i]);
    std::vector<VQVf> back(size);
    pose.get_all(back);
    EXPECT_EQ(back, locals);
  }
}

TEST(DeepChain, TwoHundredThousandJointsAddUp) {
  std::vector<Joint> joints(200'000, {.rest = {.translation = {1, 0, 0}}});
  for (std::size_t i = 0; i + 1 < joints.size(); ++i) joints[i].parent = static_cast<int>(i + 1);
  const Skeleton skeleton = built(Skeleton::build(std::move(joints)));
  EXPECT_EQ(world_of(skeleton, skeleton.rest_pose())[0].origin, (Vec3f{200'000, 0, 0}));
}

TEST(WorldToLocal, RecoversThePoseUnderEveryRuleGivenOnlyItsSigns) {
  Random random(3);
  for (const RuleChoice rule : rule_choices) {
    std::vector<Joint> joints = random_joints(random, 20, rule, Scales::mirrored);
    joints[7].shear.z.x = 0.4F;
    const Skeleton skeleton = built(Skeleton::build(joints));
    Pose pose(joints.size());
    for (std::size_t i = 0; i < joints.size(); ++i)
      pose.set(i, {.scale = joints[i].rest.scale * 3.0F});
    Workspace workspace(skeleton);
    const PoseFit fit =
        world_to_local(skeleton, world_of(skeleton, skeleton.rest_pose()), pose, workspace);
    EXPECT_LE(fit.residual, whole_rig);
    EXPECT_EQ(fit.undetermined, 0);
    for (std::size_t i = 0; i < joints.size(); ++i)
      EXPECT_THAT(pose.get(i), IsNear(joints[i].rest, 1e-4));
  }
}

TEST_P(Hierarchy, WorldToLocalUndoesUniformScalesUnderEveryRuleAndAnyScalesUnderClassic) {
  Random random(19);
  for (const RuleChoice rule : rule_choices) {
    for (const std::size_t size : {1, 7, 17}) {
      const std::vector<Joint> joints = random_joints(random, size, rule, Scales::positive);
      const Skeleton skeleton = built(Skeleton::build(joints));
      std::vector<VQVd> locals(size);
      Pose pose(size);
      for (std::size_t i = 0; i < size; ++i) {
        locals[i] = {random.rotation(), random.vec3(), detail::splat(random.between(0.7, 1.4))};
        if (rule == ScaleRule::classic) locals[i].scale.y *= i % 2 == 0 ? -1.1 : 0.9;
        pose.set(i, cast<float>(VQVd{locals[i].rotation, {}, locals[i].scale * 3.0}));
      }
      std::vector<Affinef> world;
      for (const Affined& exact : expected_world(joints, locals))
        world.push_back(cast<float>(exact));
      Workspace workspace(skeleton);
      const PoseFit fit = world_to_local(skeleton, world, pose, workspace);
      EXPECT_LE(fit.residual, one_step);
      EXPECT_LT(fit.worst_joint, size);
      EXPECT_LE(worst_gap(locals_of(pose), locals), whole_rig);
      for (std::size_t i = 0; i < size; ++i)
        EXPECT_GT(dot(cast<double>(pose.get(i).rotation), locals[i].rotation), 0.999);
    }
  }
}

TEST(WorldToLocal, ReportsShearAndJointsUnderAZeroScale) {
  const Skeleton skeleton = built(Skeleton::build({{}, {.parent = 0}, {}, {.parent = 2}}));
  const Affinef turned = to_affine(from_axis_angle<float>({0, 0, 1}, radians(45.0F)));
  const std::array world{to_affine(diagonal<float>({2, 1, 1})), turned,
                         to_affine(diagonal<float>({0, 1, 1})), turned};
  Pose pose(4);
  Workspace workspace(skeleton);
  const PoseFit fit = world_to_local(skeleton, std::span(world), pose, workspace);
  EXPECT_EQ(fit.undetermined, 1);
  EXPECT_EQ(pose.get(3), VQVf{});
  EXPECT_GT(fit.residual, 0.3);
  // The nearest VQV has scale 0.75 at 45°, which the parent stretches to (1.06, 0.53).
  EXPECT_THAT(world_of(skeleton, pose)[1].x, IsNear(Vec3d{1.06066, 0.53033, 0}, 1e-5));
}

}  // namespace
}  // namespace rigor::test
