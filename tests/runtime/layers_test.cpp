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
