#include "actor.hpp"
#include "rigor/runtime/detail/unpack.hpp"

namespace rigor::test {
namespace {

TEST(BlendSpace, OfSpeedsTravelsAtTheSpeedThatIsAskedFor) {
  const std::span<const BlendPoint> points = walker_motions().points(0);
  EXPECT_NEAR(points[0].x, 4.5, 1e-4);
  EXPECT_EQ(points[1].x, 0);
  EXPECT_NEAR(points[3].x, 1.4 / 1.2, 1e-4);
  for (const float speed : {0.0F, 0.5F, 1.8F, 3.5F, 9.0F}) {
    Actor actor;
    actor.player.play("move");
    actor.player.set_blend({speed});
    actor.run(20, 0.1F);
    EXPECT_NEAR(actor.player.place().translation.z / 2, std::min(speed, 4.5F), 1e-3);
  }
}

TEST(BlendSpace, OfSpeedsHasABackwardClipBelowZeroAndRefusesASidewaysOne) {
  const std::array clips{ramp("still", 0, 0), ramp("ahead", 1, 1, {0, 0, 1}),
                         ramp("back", 2, 2, {0, 0, -2}), ramp("left", 3, 3, {1, 0, 0})};
  const auto set_of = [&](const std::pmr::vector<std::string_view>& names) {
    return MotionSet::build(two_joints(), clips, {}, {.blend_spaces = {{"go", names}}});
  };
  for (const float speed : {-1.5F, 0.5F}) {
    Actor actor(built(set_of({"back", "still", "ahead"})));
    actor.player.play("go");
    actor.player.set_blend({speed});
    actor.run(4, 0.25F);
    EXPECT_NEAR(actor.player.place().translation.z, speed, 1e-5);
  }
  EXPECT_NEAR(built(set_of({"still", "back"})).points(0)[1].x, 2, 1e-5) << "they all go one way";
  EXPECT_EQ(
      set_of({"back", "left"}).error().message,
      "blend space 'go': 'left' does not travel in line with the others, so blend by velocity");
}

TEST(BlendSpace, OfVelocitiesIsExactInsideAndTakesTheNearestOutside) {
  const std::array clips{ramp("still", 0, 0), ramp("ahead", 1, 1, {0, 0, 2}),
                         ramp("back", 2, 2, {0, 0, -1}), ramp("left", 3, 3, {1, 0, 0}),
                         ramp("right", 4, 4, {-1, 0, 0})};
  const MotionSet motions = built(MotionSet::build(
      two_joints(), clips, {},
      {.blend_spaces = {
           {"strafe", {"still", "ahead", "back", "left", "right"}, BlendBy::velocity}}}));
  const auto check = [&](BlendPoint point, const Vec3d& velocity, double x) {
    Actor actor(motions);
    actor.player.play("strafe");
    actor.player.set_blend(point);
    actor.run(4, 0.25F);
    EXPECT_THAT(actor.player.place().translation, IsNear(velocity, 1e-5));
    EXPECT_NEAR(actor.x(), x, 1e-5);
  };
  check({0.25F, 1}, {0.25, 0, 1}, 0.5 * 1 + 0.25 * 3);
  check({-0.5F, -0.25F}, {-0.5, 0, -0.25}, 0.5 * 4 + 0.25 * 2);
  check({2, -2}, {0.5, 0, -0.5}, 2.5);
  check({0, 7}, {0, 0, 2}, 1);
}

TEST(BlendSpace, TakesThePointsThatItIsGivenAndMayPlayOnce) {
  Actor actor(ramps(
      {.blend_spaces = {{.name = "lean", .clips = {"five", "nine"}, .points = {{-1}, {1}}}}}));
  actor.player.play("lean", {.ending = Ending::once});
  actor.player.set_blend({0.5F});
  actor.run(5, 0.3F);
  EXPECT_FLOAT_EQ(actor.x(), 8);
  EXPECT_TRUE(actor.player.has_ended());
  EXPECT_EQ(actor.heard, "amz");
  EXPECT_NEAR(actor.player.place().translation.z, 3, 1e-5);
}

TEST(BlendSpace, KeepsGaitsInStepWhereverTheirLoopsStart) {
  // The same walk, but its contacts and events say that it starts on the other foot.
  const std::array swapped{ChannelTrack{0, Interpolation::step, {0, 0.5F}, {0, 1}},
                           ChannelTrack{1, Interpolation::step, {0, 0.5F}, {1, 0}}};
  const std::array straight{ChannelTrack{0, Interpolation::step, {0, 0.25F}, {1, 0}},
                            ChannelTrack{1, Interpolation::step, {0, 0.4F, 0.6F}, {0, 1, 0}}};
  const std::array clips{built(ramp("a", 0, 1, {0, 0, 1}).with({.channels = straight})),
                         built(ramp("b", 0, 10, {0, 0, 3}).with({.channels = swapped}))};
  const std::array contacts{Channel{"contact", 0}, Channel{"contact", 1}};
  Actor actor(built(
      MotionSet::build(two_joints(), clips, contacts, {.blend_spaces = {{"both", {"a", "b"}}}})));
  actor.player.play("both");
  actor.player.set_blend({2});
  actor.run(1, 0.25F);  // Halfway from the first foot's landing to the second's.
  EXPECT_NEAR(actor.x(), (0.2 + 7.5) / 2, 1e-4);
}

TEST(Player, FeetTakeTurnsToSoundThroughAnyChangeOfGait) {
  Random random(4);
  Actor actor;
  actor.player.set_foot_lock(false);
  for (int i = 0; i < 100; ++i) {
    const auto speed = static_cast<float>(random.between(1, 5));
    actor.player.play(std::array{"move", "walk", "move", "run", "jog"}[i % 5]);
    actor.player.set_blend({speed}, 0, 0.05F);
    actor.run(1 + i % 23);
  }
  EXPECT_GT(actor.heard.size(), 35U);
  EXPECT_EQ(std::ranges::adjacent_find(actor.heard), actor.heard.end()) << actor.heard;
}

TEST(MotionSet, FindsLegsWithoutTheirNames) {
  const auto joint = [](std::string_view name) { return *walker().skeleton().find(name); };
  ASSERT_EQ(walker_motions().legs().size(), 2U);
  EXPECT_EQ(walker_motions().legs()[1], (rigor::Leg{joint("RightUpLeg"), joint("RightLeg"),
                                                    joint("RightFoot"), joint("RightToe")}));
  const rigor::Leg toeless{joint("LeftUpLeg"), joint("LeftLeg"), joint("LeftFoot"),
                           joint("LeftFoot")};
  EXPECT_EQ(built(MotionSet::build(walker(), {.legs = {toeless}})).legs()[0], toeless);
}

TEST(MotionSet, SaysWhatIsWrong) {
  const auto error = [](const MotionSetOptions& options) {
    return MotionSet::build(walker(), options).error().message;
  };
  EXPECT_EQ(error({.blend_spaces = {{"go", {"walk", "fly"}}}}),
            "blend space 'go': no clip is called 'fly'");
  EXPECT_EQ(error({.blend_spaces = {{"go", {"idle", "crossarms"}}}}),
            "blend space 'go': 'idle' and 'crossarms' travel alike, so give each clip its point");
  EXPECT_EQ(error({.blend_spaces = {{.name = "go", .clips = {"idle", "walk"}, .points = {{1}}}}}),
            "blend space 'go': needs one point for each clip, or none");
  EXPECT_EQ(error({.layers = {std::array{1.0F}}}),
            "layer 1: its mask needs one weight for each joint, or none");
  EXPECT_EQ(error({.legs = {{3, 2, 1, 1}}}),
            "leg 0: each of its joints must be below the one before");
  EXPECT_EQ(MotionSet::build(two_joints(), walker().clips(), {}).error().message,
            "clip 'walk': is of another skeleton");
}

/// A second in which two feet take turns on the spot. Each goes back by its own distance in its
/// half of the loop, and ahead through the air in the other.
struct Treadmill {
  [[nodiscard]] double travel(Ending ending = Ending::loop) const {
    const Skeleton skeleton = built(Skeleton::build(
        {{}, {.parent = 0}, {.parent = 0}, {.parent = 0, .rest = {.translation = {0, 2, 0}}}}));
    const std::array tracks{
        Track{
            1,
            Part::translation,
            Interpolation::linear,
            {0, 0.1F, 0.5F, 0.75F, 1},
            {0, 0, 0, 0, 0, -first * rush, 0, 0, -first, 0, lift, -first / 2, 0, 0, -left_behind}},
        Track{2,
              Part::translation,
              Interpolation::linear,
              {0, 0.25F, 0.5F, 0.6F, 1},
              {0, 0, -second, 0, lift, -second / 2, 0, 0, 0, 0, 0, -second * rush, 0, 0, -second}}};
    const std::array steps{ChannelTrack{0, Interpolation::step, {0, contact}, {1, 0}},
                           ChannelTrack{1, Interpolation::step, {0, 1 - contact}, {0, 1}}};
    const std::array root{Track{
        0, Part::translation, Interpolation::linear, {0, 0.3F, 1}, {0, 0, 0, 0, 0, sway, 0, 0, 0}}};
    const std::array clips{built(built(Clip::build(skeleton, tracks)).with({"a", root, steps}))};
    const std::array contacts{Channel{"contact", 1}, Channel{"contact", 2}};
    Actor actor(built(MotionSet::build(skeleton, clips, contacts, {})));
    actor.player.play("a", {.ending = ending});
    actor.run(4, 0.25F);
    return actor.player.place().translation.z;
  }

  float first = 1;
  float second = 1;
  float contact = 0.5F;  ///< For how long each foot's channel has it planted.
  float rush = 0.2F;     ///< The share of its way back that a foot makes in a fifth of the time.
  float lift = 0.2F;
  float sway = 0;         ///< Of a root motion that ends where it began.
  float left_behind = 0;  ///< How far the first foot ends behind where it began.
};

TEST(GaitOnTheSpot, TravelsAsFastAsItsPlantedFeetMoveBack) {
  EXPECT_NEAR(Treadmill{}.travel(), 2, 1e-3);
  EXPECT_NEAR(Treadmill{.contact = 0.8F}.travel(), 2, 1e-3) << "its contacts take in some swing";
  EXPECT_NEAR(Treadmill{.rush = 0.7F}.travel(), 2, 1e-3) << "at an uneven pace";
  EXPECT_NEAR(Treadmill{.sway = 0.01F}.travel(), 2, 0.02);
}

TEST(GaitOnTheSpot, IsNoneIfItsFeetDisagreeOrItPlaysOnce) {
  EXPECT_EQ(Treadmill{.second = 0}.travel(), 0);
  EXPECT_EQ(Treadmill{.second = -1}.travel(), 0);
  EXPECT_EQ(Treadmill{.second = 0.4F}.travel(), 0);
  EXPECT_EQ(Treadmill{.lift = 0}.travel(), 0) << "its legs only swing to and fro";
  EXPECT_EQ(Treadmill{.left_behind = 1}.travel(), 0);
  EXPECT_EQ(Treadmill{}.travel(Ending::once), 0);
}

TEST(GaitOnTheSpot, IsNotHeldBackByAContactOnAJointWithNoLeg) {
  const Clip& run = *walker().find_clip("run");
  std::vector<ChannelTrack> contacts = detail::extras_of(run).channels;
  contacts.push_back({2, Interpolation::step, {0}, {1}});
  std::vector<Channel> channels(walker().channels().begin(), walker().channels().end());
  channels.push_back({"contact", *walker().skeleton().find("Spine")});
  const std::array clips{built(built(Clip::build(walker().skeleton(), detail::tracks_of(run)))
                                   .with({.name = "run", .channels = contacts}))};
  const MotionSet motions = built(MotionSet::build(walker().skeleton(), clips, channels,
                                                   {.blend_spaces = {{"move", {"run"}}}}));
  EXPECT_NEAR(motions.points(0)[0].x, 4.5, 0.1);
}

}  // namespace
}  // namespace rigor::test
