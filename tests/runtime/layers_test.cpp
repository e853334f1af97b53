#include "fixture.hpp"

namespace rigor::test {
namespace {

SUITE_ON_EVERY_TARGET(Layers);

Pose pose_of(const Skeleton& skeleton, const Character& character) {
  Workspace workspace(skeleton);
  Pose pose(skeleton.size());
  sample(skeleton, character, pose, workspace);
  return pose;
}

/// One joint, turned about z, moved along x and scaled along x.
Pose single(float turn, float x, float scale) {
  Pose pose(1);
  pose.set(0, {from_axis_angle<float>({0, 0, 1}, radians(turn)), {x, 0, 0}, {scale, 1, 1}});
  return pose;
}

TEST_P(Layers, AMaskedLayerFadesEachJointByItsOwnWeight) {
  Random random(7);
  for (const std::size_t size : edge_sizes) {
    const Skeleton skeleton = built(Skeleton::build(std::vector<Joint>(size)));
    const std::vector<Track> walk = dense_tracks(random, size, Scales::awkward);
    const std::vector<Track> wave = dense_tracks(random, size, Scales::awkward);
    const std::array clips{built(Clip::build(skeleton, walk)), built(Clip::build(skeleton, wave))};
    std::vector<float> mask(size);
    for (float& weight : mask) weight = static_cast<float>(random.index(5)) / 4;
    const Layer layer{.clip = &clips[1], .time = 0.5F, .weight = 0.75F, .mask = mask};
    const Pose pose = pose_of(skeleton, {&clips[0], 0.125F, {&layer, 1}});
    const std::vector<VQVd> from = expected_locals(skeleton, walk, 0.125);
    const std::vector<VQVd> to = expected_locals(skeleton, wave, 0.5);
    for (std::size_t i = 0; i < size; ++i) {
      EXPECT_THAT(pose.get(i), IsNear(lerp(from[i], to[i], 0.75 * mask[i]), one_step));
    }
  }
}

TEST_P(Layers, WeightsPastOneShareTheJointAndMeetTheShortWayRound) {
  const Skeleton skeleton = built(Skeleton::build({{.rest = {.translation = {100, 0, 0}}}}));
  const Pose a = single(170, 2, 1);
  const Pose b = single(-170, 4, 3);
  const std::array layers{Layer{.weight = 3, .pose = &a}, Layer{.weight = 3, .pose = &b}};
  EXPECT_THAT(pose_of(skeleton, {.layers = layers}).get(0),
              IsNear(single(180, 3, 2).get(0), one_step));
}

/// The blend of three poses, listed in `order`.
Pose blend_of(const Skeleton& skeleton, std::span<const Pose> poses, const Vec3f& weights,
              const std::array<std::size_t, 3>& order) {
  std::vector<Layer> layers;
  layers.reserve(order.size());
  for (const std::size_t i : order) layers.push_back({.weight = weights[i], .pose = &poses[i]});
  return pose_of(skeleton, {.layers = layers});
}

/// Weights that go once round the edges of their triangle, each passing through 0, as `share` goes
/// from 0 to 1. `inset` draws them towards its middle.
Vec3f weights_round_the_edge(float share, float inset) {
  const auto edge = static_cast<std::size_t>(share * 3);
  Vec3f weights;
  weights[(edge + 1) % 3] = share * 3 - static_cast<float>(edge);
  weights[edge % 3] = 1 - weights[(edge + 1) % 3];
  return lerp(weights, Vec3f{1, 1, 1} / 3.0F, inset);
}

TEST_P(Layers, ThreeThatAreFarApartBlendSmoothlyInAnyOrder) {
  const Skeleton skeleton = built(Skeleton::build({{}}));
  const std::array yaws{-100.0F, 0.0F, 120.0F};
  const std::array poses{single(yaws[0], 0, 1), single(yaws[1], 0, 1), single(yaws[2], 0, 1)};
  std::array<std::size_t, 3> order{0, 1, 2};
  do {
    for (int step = 0; step < 60; ++step) {
      const Vec3f weights =
          weights_round_the_edge(static_cast<float>(step % 30) / 30, step < 30 ? 0 : 0.4F);
      Quatd sum{0, 0, 0, 0};  // All three meet by way of the one in the middle.
      for (std::size_t i = 0; i < 3; ++i)
        sum = sum + from_axis_angle<double>({0, 0, 1}, radians(yaws[i])) * double{weights[i]};
      ASSERT_LE(
          angle_between(cast<double>(blend_of(skeleton, poses, weights, order).get(0).rotation),
                        normalize(sum)),
          1e-5);
    }
  } while (std::ranges::next_permutation(order).found);
}

TEST_P(Layers, NoThreePosesJumpAsTheirWeightsMove) {
  Random random(9);
  const Skeleton skeleton = built(Skeleton::build(std::vector<Joint>(33)));
  std::vector<Pose> poses(3, skeleton.rest_pose());
  for (Pose& pose : poses) {
    for (std::size_t i = 0; i < pose.size(); ++i) pose.set(i, {cast<float>(random.rotation())});
  }
  Pose before = poses[0];
  for (int step = 1; step <= 150; ++step) {
    const Vec3f weights = weights_round_the_edge(static_cast<float>(step) / 150, 0);
    const Pose pose = blend_of(skeleton, poses, weights, {0, 1, 2});
    ASSERT_LE(worst_gap(locals_of(blend_of(skeleton, poses, weights, {2, 0, 1})), locals_of(pose)),
              1e-5);
    for (std::size_t i = 0; i < pose.size(); ++i)
      ASSERT_LE(angle_between(pose.get(i).rotation, before.get(i).rotation), radians(15.0F));
    before = pose;
  }
}

TEST_P(Layers, AnAdditiveWeightPastOneAppliesTheRatioAgainAndNeverMirrors) {
  const Skeleton skeleton = built(Skeleton::build({{}}));
  const auto scale_at = [&](float scale, float weight, float mask = 1) {
    const Pose shrunk = single(0, 0, scale);
    const Layer layer{.weight = weight,
                      .mask = {&mask, 1},
                      .pose = &shrunk,
                      .difference_from = &skeleton.rest_pose()};
    return pose_of(skeleton, {.layers = {&layer, 1}}).get(0).scale.x;
  };
  EXPECT_NEAR(scale_at(0.4F, 1), 0.4, 1e-6);
  EXPECT_NEAR(scale_at(0.4F, 2), 0.16, 1e-6);
  EXPECT_NEAR(scale_at(0.4F, 2, 3), 0.16, 1e-6) << "a mask takes the weight no further than 2";
  EXPECT_NEAR(scale_at(-2, 2), -4, 1e-6) << "what the layer mirrors stays mirrored";
  EXPECT_EQ(scale_at(0, 1.5F), 0);
}

TEST_P(Layers, AnAdditiveLayerAddsAShareOfItsDifference) {
  const Skeleton skeleton = built(Skeleton::build({{.rest = single(10, 1, 2).get(0)}}));
  const Pose reference = single(20, 5, 2);
  const Pose lean = single(140, 9, 6);
  const Layer layer{.weight = 0.25F, .pose = &lean, .difference_from = &reference};
  EXPECT_THAT(pose_of(skeleton, {.layers = {&layer, 1}}).get(0),
              IsNear(single(40, 2, 3).get(0), one_step));
}

TEST_P(Layers, AnAdditiveLayerOverItsOwnReferenceGivesItsPose) {
  Random random(8);
  const Skeleton skeleton = built(Skeleton::build(random_joints(random, 17, {}, Scales::mirrored)));
  const std::vector<Track> tracks = dense_tracks(random, 17, Scales::awkward);
  const Clip clip = built(Clip::build(skeleton, tracks));
  const Layer layer{.clip = &clip, .time = 0.5F, .difference_from = &skeleton.rest_pose()};
  EXPECT_LE(worst_gap(locals_of(pose_of(skeleton, {.layers = {&layer, 1}})),
                      expected_locals(skeleton, tracks, 0.5)),
            2 * one_step);
}

TEST_P(Layers, AZeroScaleInTheReferenceAddsNoScale) {
  const Skeleton skeleton = built(Skeleton::build({{.rest = single(0, 0, 2).get(0)}}));
  const Pose reference = single(0, 0, 0);
  const Pose grown = single(0, 0, 5);
  const Layer layer{.pose = &grown, .difference_from = &reference};
  EXPECT_EQ(pose_of(skeleton, {.layers = {&layer, 1}}).get(0).scale, (Vec3f{2, 1, 1}));
}

}  // namespace
}  // namespace rigor::test
