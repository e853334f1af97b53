#include "fixture.hpp"

namespace rigor::test {
namespace {

SUITE_ON_EVERY_TARGET(Sampling);

void expect_samples_match(const Skeleton& skeleton, const std::vector<Track>& tracks,
                          double bound) {
  const Clip clip = built(Clip::build(skeleton, tracks));
  std::vector<float> times{-1, 0, 0.13F, 0.4F, 0.62F, 0.97F, 1, 5};
  if (!tracks.empty()) times.push_back(tracks.back().times.back());
  if (!tracks.empty()) times.push_back(tracks.front().times[tracks.front().times.size() / 2]);
  for (const float time : times) {
    Pose pose(skeleton.size());
    sample(clip, time, pose);
    const std::vector<VQVd> wanted = expected_locals(skeleton, tracks, time);
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      ASSERT_THAT(pose.get(i), IsNear(wanted[i], bound)) << "joint " << i << " at " << time;
    }
  }
}

TEST_P(Sampling, MatchesTheSpecificationOnOneTimelineAtEverySize) {
  Random random(4);
  for (const std::size_t size : edge_sizes) {
    const Skeleton skeleton = built(Skeleton::build(std::vector<Joint>(size)));
    expect_samples_match(skeleton, dense_tracks(random, size, Scales::awkward), one_step);
  }
}

TEST_P(Sampling, MatchesTheSpecificationWithUnrelatedTimesAndMissingTracks) {
  Random random(5);
  for (const std::size_t size : edge_sizes) {
    const Skeleton skeleton =
        built(Skeleton::build(random_joints(random, size, {}, Scales::positive)));
    std::vector<Track> tracks;
    for (std::uint32_t joint = 0; joint < size; ++joint) {
      for (const Part part : {Part::rotation, Part::translation, Part::scale}) {
        const auto interpolation = static_cast<Interpolation>(random.index(3));
        const std::size_t keys = random.index(3) == 0 ? 40 : 1 + random.index(4);
        if (random.index(4) != 0)
          tracks.push_back(random_track(random, joint, part, interpolation, keys));
      }
    }
    expect_samples_match(skeleton, tracks, one_step);
  }
}

VQVf sample_one(const Track& track, float time, const VQVf& rest = {}) {
  const Skeleton skeleton = built(Skeleton::build({{.rest = rest}}));
  Pose pose(1);
  sample(built(Clip::build(skeleton, {&track, 1})), time, pose);
  return pose.get(0);
}

TEST_P(Sampling, TurnsAtAConstantSpeedBetweenKeysUpToAHalfTurnApart) {
  for (const int whole : {0, 1, 17, 35, 37, 60, 90, 120, 150, 179}) {
    const Quatf end = from_axis_angle<float>({0, 0, 1}, radians(static_cast<float>(whole)));
    const Track track{
        0, Part::rotation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 0, -end.z, -end.w}};
    for (const float t : {0.1F, 0.21F, 0.5F, 0.79F}) {
      const Quatd wanted = from_axis_angle<double>({0, 0, 1}, radians(double{t} * whole));
      EXPECT_THAT(sample_one(track, t).rotation, IsNear(wanted, 5e-7)) << whole;
    }
  }
}

TEST_P(Sampling, AScaleKeyedThroughZeroKeepsTheRotation) {
  const VQVf rest{.rotation = {0, 0, 0.8F, 0.6F}};
  const Track track{0, Part::scale, Interpolation::linear, {0, 1, 2}, {1, 1, 1, 0, 0, 0, 1, 1, 1}};
  EXPECT_EQ(sample_one(track, 1, rest), (VQVf{rest.rotation, {}, {0, 0, 0}}));
}

TEST_P(Sampling, AHeldZeroScaleKeepsItsSign) {
  const Track held{0, Part::scale, Interpolation::linear, {0, 1}, {-0.0F, 0, 1, -0.0F, 0, 2}};
  EXPECT_TRUE(std::signbit(sample_one(held, 0.5F).scale.x));
  EXPECT_FALSE(std::signbit(sample_one(held, 0.5F).scale.y));
  const Track flips{0, Part::scale, Interpolation::step, {0, 1}, {0, 0, 0, -0.0F, 0, 0}};
  EXPECT_TRUE(std::signbit(sample_one(flips, 1, {.scale = {}}).scale.x));
}

TEST_P(Sampling, KeysAtAdjacentFloatsMakeACleanJump) {
  const float before = std::nextafter(0.5F, 0.0F);
  const Track track{
      0, Part::translation, Interpolation::linear, {0, before, 0.5F}, {0, 0, 0, 1, 0, 0, 9, 0, 0}};
  EXPECT_EQ(sample_one(track, before).translation.x, 1);
  EXPECT_EQ(sample_one(track, 0.5F).translation.x, 9);
}

TEST_P(Sampling, NeverGivesANaN) {
  const std::vector<float> through_zero{0, 0, 0, 0, 0, 0, 0, 1,  0, 0, 0, 0,
                                        0, 0, 0, 0, 0, 0, 0, -1, 0, 0, 0, 0};
  EXPECT_EQ(sample_one({0, Part::rotation, Interpolation::cubic, {0, 1}, through_zero}, 0.5F),
            VQVf{});
  const Track vast{
      0, Part::translation, Interpolation::linear, {-3e38F, 3e38F}, {2, 0, 0, 4, 0, 0}};
  EXPECT_EQ(sample_one(vast, 0).translation.x, 3);
  EXPECT_EQ(sample_one(vast, NAN).translation.x, 2);
}

TEST(Clip, SpansItsKeysEvenWhenTheyHoldStill) {
  const Skeleton skeleton = built(Skeleton::build({{}}));
  const Track still{0, Part::scale, Interpolation::linear, {2, 5}, {1, 1, 1, 1, 1, 1}};
  const Clip clip = built(Clip::build(skeleton, {&still, 1}));
  EXPECT_EQ(clip.start(), 2);
  EXPECT_EQ(clip.end(), 5);
}

TEST(ClipDeathTest, StopsRatherThanWritePastAPoseOfAnotherSkeleton) {
  const Clip clip = built(Clip::build(built(Skeleton::build(std::vector<Joint>(40))), {}));
  Pose pose(3);
  EXPECT_DEATH(sample(clip, 0, pose), "the skeleton that it was built for");
}

TEST(Clip, RefusesBadTracksAndSaysWhere) {
  const Skeleton skeleton = built(Skeleton::build({{}}));
  const auto refusal = [&](const std::vector<Track>& tracks) {
    return Clip::build(skeleton, tracks).error().message;
  };
  const auto moves = [](std::vector<float> times, std::vector<float> values) {
    return Track{0, Part::translation, Interpolation::linear, std::move(times), std::move(values)};
  };
  using testing::HasSubstr;
  EXPECT_THAT(refusal({{.joint = 1}}), HasSubstr("track 0 (joint 1): the skeleton has 1 joints"));
  EXPECT_THAT(refusal({moves({}, {})}), HasSubstr("no keys"));
  EXPECT_THAT(refusal({moves({0, 1}, {1, 2, 3})}), HasSubstr("2 keys need 6 values"));
  EXPECT_THAT(refusal({moves({1, 1}, {1, 2, 3, 4, 5, 6})}), HasSubstr("key 1: its time"));
  EXPECT_THAT(refusal({moves({NAN}, {1, 2, 3})}), HasSubstr("time is not finite"));
  EXPECT_THAT(refusal({moves({0}, {1, INFINITY, 3})}), HasSubstr("value is not finite"));
  EXPECT_THAT(refusal({moves({0}, {1, 2, 3}), moves({0}, {1, 2, 3})}), HasSubstr("same part"));
  EXPECT_THAT(refusal({{.times = {0}, .values = {0, 0, 0, 0}}}), HasSubstr("all zeros"));
}

TEST(Clip, StaysWithinTwiceItsKeysWhenNoTwoTracksShareATime) {
  Random random(6);
  constexpr std::uint32_t joints = 48;
  std::vector<Track> tracks;
  std::size_t key_bytes = 0;
  for (std::uint32_t i = 0; i < 3 * joints; ++i) {
    tracks.push_back(random_track(random, i / 3, static_cast<Part>(i % 3), Interpolation::linear,
                                  2 + random.index(60)));
    key_bytes += sizeof(float) * (tracks.back().times.size() + tracks.back().values.size());
  }
  const Clip clip = built(Clip::build(built(Skeleton::build(std::vector<Joint>(joints))), tracks));
  EXPECT_GE(clip.size_in_bytes(), key_bytes);
  EXPECT_LE(clip.size_in_bytes(), 2 * key_bytes + 256 * joints);
}

}  // namespace
}  // namespace rigor::test
