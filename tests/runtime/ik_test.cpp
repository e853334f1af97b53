#include "fixture.hpp"

namespace rigor::test {
namespace {

std::vector<Affined> world_in_doubles(const Skeleton& skeleton, const Pose& pose) {
  return expected_world(skeleton.joints(), locals_of(pose));
}

/// A chain of six joints, each under its own rule or all under one.
Skeleton random_chain(Random& random, RuleChoice rule, Scales scales) {
  std::vector<Joint> joints(6);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    joints[i] = {.parent = static_cast<std::int32_t>(i) - 1,
                 .rule = rule.value_or(random.rule()),
                 .rest = cast<float>(random.vqv(scales))};
  }
  if (random.index(4) == 0) joints[1 + random.index(3)].shear = cast<float>(axes(random.affine()));
  return built(Skeleton::build(joints));
}

Pose turned_at_random(Random& random, Pose pose, std::initializer_list<std::uint32_t> joints) {
  for (const std::uint32_t joint : joints) {
    VQVf local = pose.get(joint);
    local.rotation = cast<float>(random.rotation());
    pose.set(joint, local);
  }
  return pose;
}

void expect_only_rotations_changed(const Pose& got, const Pose& before,
                                   std::initializer_list<std::size_t> joints) {
  for (std::size_t i = 0; i < got.size(); ++i) {
    VQVf local = got.get(i);
    ASSERT_NEAR(dot(local.rotation, local.rotation), 1, 1e-6);
    if (std::ranges::count(joints, i) != 0) local.rotation = before.get(i).rotation;
    ASSERT_EQ(local, before.get(i));
  }
}

/// How far the rig reaches from the origin, which is what rounding is relative to.
double extent_of(std::span<const Affined> world) {
  double extent = 1;
  for (const Affined& joint : world) extent = std::max(extent, length(joint.origin));
  return extent;
}

TEST(Reach, LandsOnEveryTargetThatSomeRotationsReachUnderEveryRule) {
  Random random(50);
  for (int i = 0; i < 400; ++i) {
    const Scales scales = std::array{Scales::uniform, Scales::positive, Scales::mirrored,
                                     Scales::mirrored}[i / 5 % 4];
    const Skeleton skeleton = random_chain(random, rule_choices[i % 5], scales);
    const TwoBone limb = i % 3 == 0 ? TwoBone{1, 3, 5} : TwoBone{2, 3, 4};
    const Pose witness = turned_at_random(random, skeleton.rest_pose(), {limb.root, limb.middle});
    ReachGoal goal{cast<float>(world_in_doubles(skeleton, witness)[limb.end].origin)};
    if (i % 2 == 0) goal.pole = cast<float>(random.vec3(5));

    Pose pose = skeleton.rest_pose();
    Workspace workspace(skeleton);
    const IkFit fit = reach(skeleton, limb, goal, pose, workspace);
    const std::vector<Affined> world = world_in_doubles(skeleton, pose);
    const double allowed = whole_rig * extent_of(world);
    ASSERT_LE(length(world[limb.end].origin - cast<double>(goal.target)), allowed) << i;
    ASSERT_LE(fit.distance, allowed);
    expect_only_rotations_changed(pose, skeleton.rest_pose(), {limb.root, limb.middle});
  }
}

TEST(Reach, ReturnsTheTrueDistanceAndNoNaNWhateverTheScales) {
  Random random(51);
  for (int i = 0; i < 200; ++i) {
    const Skeleton skeleton = random_chain(random, rule_choices[i % 5], Scales::awkward);
    const ReachGoal goal{cast<float>(random.vec3(30)), cast<float>(random.vec3()), 0.1F, 0.9F,
                         cast<float>(random.rotation())};
    Pose pose = skeleton.rest_pose();
    Workspace workspace(skeleton);
    const IkFit fit = reach(skeleton, {1, 2, 4}, goal, pose, workspace);
    const double distance =
        length(world_in_doubles(skeleton, pose)[4].origin - cast<double>(goal.target));
    ASSERT_NEAR(fit.distance, distance, whole_rig * (distance + 10)) << i;
    expect_only_rotations_changed(pose, skeleton.rest_pose(), {1, 2, 4});
  }
}

TEST(Reach, GivesTheEndItsRotationInTheWorld) {
  Random random(52);
  for (int i = 0; i < 50; ++i) {
    std::vector<Joint> joints(4);
    for (std::int32_t k = 0; k < 4; ++k)
      joints[k] = {.parent = k - 1,
                   .rule = random.rule(),
                   .rest = cast<float>(random.vqv(Scales::mirrored))};
    joints[3].rest.scale = {1, 1, 1};
    joints[3].rule = ScaleRule::classic;
    const Skeleton skeleton = built(Skeleton::build(joints));
    const Quatd wanted = random.rotation();
    Pose pose = skeleton.rest_pose();
    Workspace workspace(skeleton);
    reach(skeleton, {1, 2, 3}, {.target = {1, 1, 1}, .rotation = cast<float>(wanted)}, pose,
          workspace);
    EXPECT_LE(angle_between(polar(world_in_doubles(skeleton, pose)[3]).rotation, wanted),
              5 * whole_rig);
  }
}

/// A leg that hangs straight down from the origin.
struct Leg {
  explicit Leg(float thigh = 3, float shin = 4)
      : skeleton(built(Skeleton::build({{},
                                        {.parent = 0, .rest = {.translation = {0, -thigh, 0}}},
                                        {.parent = 1, .rest = {.translation = {0, -shin, 0}}}}))) {}

  /// Solves from the rest pose.
  float solve(const ReachGoal& goal, const Vec3f& hinge = {}) {
    pose = skeleton.rest_pose();
    return reach(skeleton, {0, 1, 2, hinge}, goal, pose, workspace).distance;
  }
  [[nodiscard]] Vec3d place(std::size_t joint) const {
    return world_in_doubles(skeleton, pose)[joint].origin;
  }

  Skeleton skeleton;
  Pose pose;
  Workspace workspace{skeleton};
};

TEST(Reach, AStraightLimbBendsTowardsItsPoleWithoutTwisting) {
  Leg leg;
  EXPECT_NEAR(leg.solve({{0, -5, 0}, Vec3f{0, 0, 9}}), 0, 1e-6);
  EXPECT_THAT(leg.place(1), IsNear(Vec3d{0, -1.8, 2.4}, 1e-6));  // A triangle of 3, 4 and 5.
  EXPECT_NEAR(leg.pose.get(0).rotation.y, 0, 1e-6);
}

TEST(Reach, AHingeSaysWhichWayToBendEvenFromTheWrongSide) {
  Leg leg;
  leg.solve({{0, -5, 0}}, {1, 0, 0});  // A positive turn about x takes the shin from -y towards -z.
  EXPECT_THAT(leg.place(1), IsNear(Vec3d{0, -1.8, 2.4}, 1e-6));
  reach(leg.skeleton, {0, 1, 2, {-1, 0, 0}}, {{0, -5, 0}}, leg.pose, leg.workspace);
  EXPECT_THAT(leg.place(1), IsNear(Vec3d{0, -1.8, -2.4}, 1e-6));
}

TEST(Reach, StretchesOrFoldsTowardsATargetOutOfReach) {
  Leg leg;
  EXPECT_NEAR(leg.solve({{10, 0, 0}}), 3, 1e-6);
  EXPECT_THAT(leg.place(2), IsNear(Vec3d{7, 0, 0}, 1e-6));
  EXPECT_NEAR(leg.solve({{0, 10, 0}}), 3, 1e-6);
  EXPECT_NEAR(leg.solve({{0.25F, 0, 0}}), 0.75, 1e-6);
  EXPECT_NEAR(leg.solve({{0, 0, 0}, Vec3f{0, 0, 0}}), 1, 1e-6);
}

TEST(Reach, BonesOfNoLengthGiveNoNaN) {
  EXPECT_NEAR(Leg(0, 4).solve({{4, 0, 0}, Vec3f{0, 0, 1}}), 0, 1e-6);
  EXPECT_NEAR(Leg(3, 0).solve({{0, 0, 5}, Vec3f{1, 0, 0}}), 2, 1e-6);
  EXPECT_NEAR(Leg(0, 0).solve({{0, 2, 0}, Vec3f{1, 0, 0}}), 2, 1e-6);
  EXPECT_NEAR(Leg(2, 2).solve({{0, 0, 0}, Vec3f{1, 0, 0}}), 0, 1e-6);
}

TEST(Reach, DoesNotFlipAsTheTargetPassesFromOutOfReachToFolded) {
  Leg leg;
  std::optional<Pose> before;
  for (int i = 0; i <= 800; ++i) {
    leg.solve({Vec3f{0.01F, -1, 0.02F} * (8.5F - 0.01F * static_cast<float>(i)), Vec3f{5, 0, 5}},
              {1, 0, 0});
    for (std::size_t joint = 0; joint < 2 && before; ++joint)
      ASSERT_LT(angle_between(leg.pose.get(joint).rotation, before->get(joint).rotation), 0.2) << i;
    before = leg.pose;
  }
}

TEST(Reach, SoftnessEasesTheLastOfTheLengthAndWeightScalesTheTurn) {
  Leg leg(5, 5);
  EXPECT_NEAR(leg.solve({.target = {0, -8, 0}, .softness = 0.2F}), 0, 1e-5);
  const ReachGoal straight{.target = {0, -10, 0}, .softness = 0.2F};
  EXPECT_NEAR(reach(leg.skeleton, {0, 1, 2}, straight, leg.pose, leg.workspace).distance,
              2 / std::numbers::e, 1e-5);
  leg.solve({.target = {20, 0, 0}, .weight = 1.0F / 3});
  EXPECT_THAT(leg.place(2), IsNear(Vec3d{5, -5 * std::numbers::sqrt3, 0}, 1e-6));
}

TEST(Reach, ToWhereTheEndIsAlreadyMovesNothingHoweverSoft) {
  for (const float length : {7.0F, 9.0F, 9.9F, 10.0F}) {
    Leg leg(5, 5);
    leg.solve({{0, -length, 0}, Vec3f{0, 0, 9}});
    const Vec3d knee = leg.place(1);
    const ReachGoal goal{.target = cast<float>(leg.place(2)), .softness = 0.2F};
    EXPECT_NEAR(reach(leg.skeleton, {0, 1, 2}, goal, leg.pose, leg.workspace).distance, 0, 1e-5);
    EXPECT_LE(rigor::length(leg.place(1) - knee), 1e-4) << length;
  }
}

TEST(Aim, AHeadStaysUprightWhereverTheTargetIs) {
  // As in a 3ds Max Biped, the bones run along x and the face looks along y.
  const Quatf upright = from_rotation_matrix(Mat3f{{0, 1, 0}, {0, 0, 1}, {1, 0, 0}});
  const Skeleton skeleton = built(Skeleton::build(
      {{.rest = {upright, {0, 1.5F, 0}}}, {.parent = 0, .rest = {.translation = {0.1F, 0, 0}}}}));
  const std::array neck{AimJoint{0, 0.4F}, AimJoint{1, 1, radians(50.0F)}};
  Workspace workspace(skeleton);
  for (const float x : {0.0F, 0.01F, -0.3F, 2.0F, -9.0F}) {
    for (const float y : {0.5F, 1.6F, 2.5F}) {
      Pose pose = skeleton.rest_pose();
      aim(skeleton, {1, {0, 1, 0}}, neck, {{x, y, -5}}, pose, workspace);
      const Affined head = world_in_doubles(skeleton, pose)[1];
      EXPECT_GT(head.x.y, std::cos(radians(14.0))) << "the target is at most 13° up or down";
      EXPECT_LT(std::abs(head.z.y), std::sin(radians(4.0))) << "its ears are level";
      EXPECT_NEAR(std::acos(head.y.z), 0.4 * std::atan2(std::abs(x), -5) + radians(50.0), 0.05)
          << "it has turned round as far as it may";
    }
  }
}

TEST(Aim, PutsTheTargetOnTheLineOfSightUnderEveryRule) {
  Random random(53);
  for (int i = 0; i < 200; ++i) {
    const Skeleton skeleton = random_chain(random, rule_choices[i % 5], Scales::mirrored);
    const Sight sight{5, cast<float>(random.direction()), cast<float>(random.vec3(0.2))};
    const std::array chain{AimJoint{1, 0.3F}, AimJoint{3, 0.5F, 0.2F}, AimJoint{4}};
    AimGoal goal{cast<float>(random.direction() * 3000.0)};
    if (i % 2 == 0) goal.up = Vec3f{0, 1, 0};
    Pose pose = skeleton.rest_pose();
    Workspace workspace(skeleton);
    const IkFit fit = aim(skeleton, sight, chain, goal, pose, workspace);

    const Affined eye = world_in_doubles(skeleton, pose)[5];
    const Vec3d to_target =
        cast<double>(goal.target) - transform_point(cast<double>(sight.origin), eye);
    ASSERT_THAT(normalize(transform_vector(cast<double>(sight.forward), eye)),
                IsNear(normalize(to_target), whole_rig))
        << i;
    ASSERT_LE(fit.distance, 3000 * whole_rig);
    ASSERT_LE(angle_between(pose.get(3).rotation, skeleton.rest_pose().get(3).rotation),
              0.2 + 1e-6);
    expect_only_rotations_changed(pose, skeleton.rest_pose(), {1, 3, 4});
  }
}

TEST(Aim, ALimitOrAWeightLeavesADistanceAndUpRollsTheSight) {
  const Skeleton head = built(Skeleton::build({{}}));
  Workspace workspace(head);
  Pose pose(1);
  const std::array stiff{AimJoint{.limit = radians(60.0F)}};
  EXPECT_NEAR(aim(head, {}, stiff, {{2, 0, 0}}, pose, workspace).distance, 1, 1e-6);
  pose = Pose(1);
  EXPECT_NEAR(aim(head, {}, {.target = {2, 0, 0}, .weight = 0.5F}, pose, workspace).distance,
              std::numbers::sqrt2, 1e-6);
  aim(head, {}, {{2, 0, 0}, Vec3f{0, 0, 1}}, pose, workspace);
  EXPECT_THAT(transform_vector(Vec3f{0, 1, 0}, pose.get(0).rotation), IsNear(Vec3d{0, 0, 1}, 1e-6));

  pose = Pose(1);  // Straight behind: it turns about its up axis, and not head over heels.
  aim(head, {}, {{0, 0, -2}}, pose, workspace);
  EXPECT_THAT(transform_vector(Vec3f{0, 1, 0}, pose.get(0).rotation), IsNear(Vec3d{0, 1, 0}, 1e-6));
}

/// Uniform scales, some negative and some 1, with the rounding that files have. Most such chains
/// take the short way, by VQS, and one that has a rule under a scale must not.
Skeleton nearly_plain_chain(Random& random) {
  std::vector<Joint> joints(6);
  for (std::size_t i = 0; i < joints.size(); ++i) {
    VQVd rest = random.vqv(random.index(2) == 0 ? Scales::one : Scales::uniform);
    if (random.index(4) == 0) rest.scale = -rest.scale;
    rest.scale.y *= 1 + 2e-7;
    joints[i] = {.parent = static_cast<std::int32_t>(i) - 1,
                 .rule = random.index(3) == 0 ? random.rule() : ScaleRule::classic,
                 .rest = cast<float>(rest)};
  }
  return built(Skeleton::build(joints));
}

TEST(UniformScales, ReachAimAndOneJointMatchTheHierarchyInDoubles) {
  Random random(55);
  for (int i = 0; i < 200; ++i) {
    const Skeleton skeleton = nearly_plain_chain(random);
    Workspace workspace(skeleton);
    Pose pose = turned_at_random(random, skeleton.rest_pose(), {1, 3});
    const Affined wanted = world_in_doubles(skeleton, pose)[5];
    const WorldStatef state = world_state(skeleton, pose, 5, workspace);
    ASSERT_THAT(to_affine(state), IsNear(wanted, whole_rig)) << i;

    pose = skeleton.rest_pose();
    reach(skeleton, {1, 3, 5},
          {.target = state.origin,
           .pole = cast<float>(random.vec3(5)),
           .rotation = world_rotation(state)},
          pose, workspace);
    const std::vector<Affined> world = world_in_doubles(skeleton, pose);
    ASSERT_LE(length(world[5].origin - wanted.origin), whole_rig * extent_of(world)) << i;
    ASSERT_LE(angle_between(polar(world[5]).rotation, polar(wanted).rotation), whole_rig) << i;

    const Vec3f target = cast<float>(random.direction() * 3000.0);
    aim(skeleton, {5}, std::array{AimJoint{4, 0.5F}, AimJoint{2}}, {target}, pose, workspace);
    const Affined eye = world_in_doubles(skeleton, pose)[5];
    ASSERT_THAT(normalize(eye.z), IsNear(normalize(cast<double>(target) - eye.origin), whole_rig))
        << i;
  }
}

SUITE_ON_EVERY_TARGET(EditedPose);

TEST_P(EditedPose, OneJointASubtreeAndPalettesMatchAWholeWalk) {
  Random random(54);
  for (const RuleChoice rule : rule_choices) {
    const Skeleton skeleton =
        built(Skeleton::build(random_joints(random, 21, rule, Scales::awkward)));
    Workspace workspace(skeleton);
    std::vector<Pose> poses{skeleton.rest_pose()};
    std::vector<Affinef> world = world_of(skeleton, poses[0]);
    for (std::uint32_t joint = 0; joint < skeleton.size(); joint += 4) {
      poses.push_back(turned_at_random(random, poses.back(), {joint}));
      const std::vector<Affined> wanted = world_in_doubles(skeleton, poses.back());
      update_subtree(skeleton, poses.back(), joint, world, workspace);
      ASSERT_LE(worst_gap(world, wanted), whole_rig);
      ASSERT_THAT(to_affine(world_state(skeleton, poses.back(), joint, workspace)),
                  IsNear(wanted[joint], whole_rig));
    }

    std::vector<Affinef> binds(skeleton.size());
    for (Affinef& bind : binds) bind = cast<float>(to_affine(random.vq()));
    const Skin skin = built(Skin::build(skeleton, skeleton.depth_first(), binds));
    std::vector<Affined> wanted;
    for (const Pose& pose : poses) {
      const std::vector<Affined> exact = world_in_doubles(skeleton, pose);
      for (std::size_t i = 0; i < skin.size(); ++i)
        wanted.push_back(mul(cast<double>(binds[i]), exact[skin.joints()[i]]));
    }
    std::vector<Float3x4> palettes(wanted.size());
    make_palettes(skeleton, skin, poses, palettes, workspace);
    EXPECT_LE(worst_gap(palettes, wanted), whole_rig);
    std::vector<Float3x4> rows(skin.size());
    std::vector<Float4x4> squares(skin.size());
    make_palette(skin, world, rows);
    make_palette(skin, world, squares);
    EXPECT_LE(worst_gap(rows, std::span(wanted).last(skin.size())), whole_rig);
    for (std::size_t i = 0; i < rows.size(); ++i)
      EXPECT_EQ(squares[i].values, to_4x4(to_affine(rows[i])));
  }
}

}  // namespace
}  // namespace rigor::test
