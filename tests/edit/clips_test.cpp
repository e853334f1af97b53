#include "fixture.hpp"

namespace rigor::test {
namespace {

using testing::ElementsAre;

Document walking() {
  Document document = character();
  document.clips.push_back(walk());
  return document;
}

TEST(TrimClips, DropsEmptyTakesAndStartsTheRestAtZero) {
  Document source = walking();
  source.clips.insert(source.clips.begin(), {.name = "Take 001"});
  source.clips[1].time_offset = 50'400;
  source.clips[1].start = 0.25F;
  const auto [result, cost] = edited(edit::trim_clips(source));
  EXPECT_THAT(cost.dropped, ElementsAre(0));
  EXPECT_THAT(cost.starts, ElementsAre(0, 50'400.25));
  EXPECT_EQ(result.clips.at(0).end, 0.75F);
  EXPECT_EQ(result.clips[0].tracks[0].times.front(), 0);
  EXPECT_NEAR(world_of(result, {0, 0.25})[hips].origin.z, 0.8, 1e-6);
}

TEST(ExtractRootMotion, TakesTheTravelAndKeepsTheBobAndTheSway) {
  const auto [result, cost] = edited(edit::extract_root_motion(walking()));
  EXPECT_NEAR(cost.clips.at(0).distance, 1.6, 1e-5);
  EXPECT_THAT(world_of(result, {0, 0.25})[hips].origin, IsNear(Vec3d{0.03, 1.02, 0}, 1e-4));
  EXPECT_THAT(world_of(result, {0, 0.5})[hips].origin, IsNear(Vec3d{0, 1.04, 0}, 1e-4));
  EXPECT_THAT(world_of(result, {0, 1})[hips].origin, IsNear(Vec3d{0, 1, 0}, 1e-4));
}

TEST(ExtractRootMotion, ARootJointTakesTheTravelAndTheTurnAndNoVertexMoves) {
  Document source = walking();
  source.clips[0].tracks.push_back(sampled_track(hips, Part::rotation, 5, 1, [](double t) {
    return from_axis_angle(Vec3d{0, 1, 0}, 4 * t);
  }));
  const auto [result, cost] =
      edited(edit::extract_root_motion(source, {.turn = true, .to_root_joint = true}));
  EXPECT_LT(furthest_vertex(source, result), 1e-4);
  EXPECT_NEAR(cost.clips[0].turn, 4, 1e-5);
  EXPECT_EQ(result.skins[0].joints.back(), cost.root_joint);
  EXPECT_THAT(world_of(result, {0, 0.5})[*cost.root_joint],
              IsNear(to_affine(VQd{from_axis_angle(Vec3d{0, 1, 0}, 2.0), {0, 0, 0.8}}), 1e-4));
}

}  // namespace
}  // namespace rigor::test
