#include "fixture.hpp"

namespace rigor::test {
namespace {

TEST(ReduceKeysOfADocument, SpendsTheDistanceAndNoMore) {
  Document source = character();
  source.clips.push_back(walk());
  std::size_t keys = 0;
  for (const double distance : {0.02, 0.005, 0.001}) {
    const auto [result, cost] = edited(edit::reduce_keys(source, distance));
    EXPECT_LE(furthest_vertex(source, result), distance);
    EXPECT_GT(furthest_vertex(source, result), distance / 2);
    EXPECT_GT(cost.keys_after, std::exchange(keys, cost.keys_after));
    EXPECT_LT(cost.keys_after, cost.keys_before / 2);
  }
}

TEST(ReduceKeysOfADocument, AStillPartKeepsOneKeyOnlyIfAnotherClipMovesIt) {
  Document source = character();
  const auto still = [](double) { return Quatd{}; };
  source.clips = {walk(),
                  {.end = 1,
                   .tracks = {sampled_track(spine, Part::rotation, 9, 1, still),
                              sampled_track(head, Part::rotation, 9, 1, still)}}};
  const std::vector<Track> tracks =
      edited(edit::reduce_keys(source, 0.001)).document.clips[1].tracks;
  ASSERT_EQ(tracks.size(), 1);
  EXPECT_EQ(tracks[0].joint, spine);
  EXPECT_EQ(tracks[0].times.size(), 1);
}

/// The furthest that the spine's x axis is from a steady turn about z, if its keys are played by
/// normalised lerp.
double nlerp_miss(const Track& track, double radians_a_second) {
  const Keys<Quatd> keys(track);
  double worst = 0;
  for (std::size_t key = 0; key + 1 < keys.size(); ++key) {
    for (int step = 0; step < 20; ++step) {
      const double share = step / 20.0;
      const Quatd q = keys.value(key) * (1 - share) + keys.value(key + 1) * share;
      const double time = track.times[key] * (1 - share) + track.times[key + 1] * share;
      worst = std::max(worst,
                       std::abs(2 * std::sin(std::atan2(q.z, q.w) - radians_a_second * time / 2)));
    }
  }
  return worst;
}

TEST(ReduceKeysOfADocument, ASteadyTurnHoldsUnderNormalisedLerpToo) {
  const auto turn = [](double t) { return from_axis_angle(Vec3d{0, 0, 1}, 6 * t); };
  for (const int count : {4, 61}) {
    Document source = character();
    source.clips = {{.end = 1, .tracks = {sampled_track(spine, Part::rotation, count, 1, turn)}}};
    const Track track = edited(edit::reduce_keys(source, 0.001)).document.clips[0].tracks.at(0);
    EXPECT_LE(nlerp_miss(track, 6) * std::hypot(0.2, 0.5), 0.001) << "at the head's vertex";
    EXPECT_LE(track.times.size(), 16);
  }
}

TEST(ReduceKeysOfADocument, AJointThatCarriesLittleKeepsItsAxesForWhatMayHangOnIt) {
  Document source = character();
  std::vector<Vec3f>& positions = source.meshes[0].primitives[0].positions;
  positions[4] = positions[5] = {0, 1.701F, 0};
  const auto twist = [](double t) {
    return from_axis_angle(Vec3d{0, 1, 0}, 0.04 * std::sin(12 * t));
  };
  source.clips = {{.end = 1, .tracks = {sampled_track(head, Part::rotation, 121, 1, twist)}}};
  const Document result = edited(edit::reduce_keys(source, 1e-4)).document;
  constexpr double socket = 0.05 * 0.7;
  for (int frame = 0; frame <= 120; ++frame) {
    const When when{0, frame / 120.0};
    EXPECT_LE(socket * length(world_of(result, when)[head].x - world_of(source, when)[head].x),
              1e-4);
  }
}

TEST(ReduceKeysOfADocument, AClipThatScalesFromZeroGainsNoKeys) {
  Document source = character();
  source.nodes[hips].rest.scale = {1e-6, 1e-6, 1e-6};
  source.clips = {walk()};
  source.clips[0].tracks.push_back(sampled_track(hips, Part::scale, 31, 1, [](double t) {
    return Vec3d{t, t, t};
  }));
  const auto [result, cost] = edited(edit::reduce_keys(source, 0.001));
  EXPECT_LE(furthest_vertex(source, result), 0.001);
  EXPECT_LT(cost.keys_after, cost.keys_before / 2);
}

TEST(ResampleKeys, SpacesKeysEvenlyAndReportsWhatThatMisses) {
  Document source = character();
  source.clips.push_back(walk());
  const auto [result, cost] = edited(edit::resample_keys(source, 4));
  EXPECT_THAT(result.clips[0].tracks[1].times, testing::ElementsAre(0, 0.25F, 0.5F, 0.75F, 1));
  EXPECT_NEAR(cost.distance, furthest_vertex(source, result), 0.002);
  EXPECT_FALSE(edit::resample_keys(source, 0));
}

}  // namespace
}  // namespace rigor::test
