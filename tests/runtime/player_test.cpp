#include "actor.hpp"

namespace rigor::test {
namespace {

TEST(Player, LoopsAtAnySpeedEitherWayWithEachEventOnce) {
  Actor actor(ramps());
  EXPECT_FALSE(actor.player.play("fall"));
  ASSERT_TRUE(actor.player.play("rise", {.speed = 2}));
  actor.run(9, 0.125F);
  EXPECT_FLOAT_EQ(actor.x(), 0.25F);
  EXPECT_FLOAT_EQ(actor.player.progress(), 0.25F);
  EXPECT_EQ(actor.heard, "amzamza");

  actor.heard.clear();
  actor.player.set_speed(-1, 0, 0);
  actor.run(1, 2.5F);
  EXPECT_FLOAT_EQ(actor.x(), 0.75F);
  EXPECT_EQ(actor.heard, "azmazmaz");
  EXPECT_FALSE(actor.player.has_ended());
}

TEST(Player, AOneShotSaysWhenItEndsAndHoldsItsLastPose) {
  for (const float speed : {1.0F, -1.0F}) {
    Actor actor(ramps());
    actor.player.play("rise", {.ending = Ending::once, .speed = speed});
    actor.run(3, 0.3F);
    EXPECT_FALSE(actor.player.has_ended());
    actor.run(1, 0.3F);
    EXPECT_TRUE(actor.player.has_ended());
    actor.run(9, 0.3F);
    EXPECT_EQ(actor.x(), speed > 0 ? 1 : 0);
    EXPECT_EQ(actor.heard, speed > 0 ? "amz" : "zma");
  }
}

TEST(Player, AOneShotOnAMaskedLayerGivesItsJointsBack) {
  Actor actor(ramps({.layers = {subtree_mask(two_joints(), 1)}}));
  actor.player.play("five");
  actor.player.play("nine", {.layer = 1, .ending = Ending::once, .weight = 0.5F});
  actor.run(30);
  std::array<float, 1> glow{};
  sample(actor.player, glow);
  EXPECT_EQ(actor.x(0), 5);
  EXPECT_EQ(actor.x(1), 7);
  EXPECT_EQ(glow[0], 7);
  EXPECT_EQ(actor.player.place().translation.z, 0) << "the mask leaves out the root";

  actor.run(35);
  EXPECT_TRUE(actor.player.has_ended(1));
  EXPECT_EQ(actor.player.motion(1), std::nullopt);
  sample(actor.player, glow);
  EXPECT_THAT(actor.x(1), testing::AllOf(testing::Gt(5.5), testing::Lt(7)));
  EXPECT_FLOAT_EQ(glow[0], actor.x(1));
  actor.run(15);
  EXPECT_EQ(actor.x(1), 5);
}

TEST(Player, ALayerThatCoversAllMovesTheCharacterAndSilencesThoseUnderIt) {
  Actor actor(ramps({.layers = {{}}}));
  actor.player.play("rise");
  actor.player.play("nine", {.layer = 1, .ending = Ending::hold});
  actor.run(8, 0.25F);
  EXPECT_EQ(actor.x(), 9);
  EXPECT_EQ(actor.heard, "amz");
  EXPECT_NEAR(actor.player.place().translation.z, 4, 1e-6);
}

TEST(Player, ATransitionKeepsPlaceAndVelocityHoweverOftenItIsInterrupted) {
  constexpr float step = 0.002F;
  Actor actor(ramps());
  actor.player.play("rise");
  actor.run(2, step);
  std::vector<std::array<double, 2>> path;
  for (const char* next : {"nine", "five", "rise", "nine"}) {
    for (int i = 0; i < 40; ++i) {
      actor.run(1, step);
      path.push_back({actor.x(), actor.player.root_motion().translation.z / step});
    }
    actor.player.play(next);
  }
  // Easing an offset of up to 9 that moves at up to 54, in 0.25 s, takes an acceleration of up to
  // 6 × 9 / 0.25² + 4 × 54 / 0.25. A cross-fade that was cut short would give over ten times that.
  // Easing a speed of 4 takes 1.5 × 4 / 0.25.
  for (std::size_t i = 2; i < path.size(); ++i) {
    ASSERT_LT(std::abs(path[i][0] - 2 * path[i - 1][0] + path[i - 2][0]) / (step * step), 1750)
        << i;
    ASSERT_LT(std::abs(path[i][1] - path[i - 1][1]) / step, 25) << i;
  }
  actor.run(126, step);
  EXPECT_EQ(actor.x(), 9);
  EXPECT_NEAR(actor.player.root_motion().translation.z / step, 4, 1e-4);
}

TEST(Player, ATransitionStartsWithTheOldVelocity) {
  Actor actor(ramps());
  actor.player.play("rise", {.speed = 3});
  actor.run(1, 0.1F);
  actor.player.play("rise", {.speed = 0, .start = 0.3F});
  actor.run(1, 0.001F);
  EXPECT_NEAR(actor.x(), 0.303, 1e-4);
}

TEST(Player, ALongTransitionDoesNotCarryTheOldVelocityFar) {
  Actor actor(ramps());
  actor.player.play("rise");
  actor.run(1, 0.3F);
  actor.player.play("rise", {.speed = 0, .transition = 5, .start = 0.3F});
  for (int i = 0; i < 50; ++i) {
    actor.run(1, 0.05F);
    ASSERT_LT(actor.x(), 0.3 + 0.1) << "a tenth of a second at the old speed";
  }
}

SUITE_ON_EVERY_TARGET(Transitions);

TEST_P(Transitions, GoTheShortWayFromAnyPoseToAnyOther) {
  Random random(26);
  const Skeleton skeleton = built(Skeleton::build(random_joints(random, 19, {}, Scales::positive)));
  const std::array clips{built(Clip::build(skeleton, dense_tracks(random, 19, Scales::positive))),
                         built(Clip::build(skeleton, dense_tracks(random, 19, Scales::positive)))};
  Actor actor(built(MotionSet::build(skeleton, clips, {})));
  actor.player.play(0, {.speed = 0});
  actor.run(1);
  const Pose from = actor.pose;
  Pose to = from;
  sample(clips[1], clips[1].start(), to);
  actor.player.play(1, {.speed = 0, .transition = 1});
  actor.run(1, 0);
  EXPECT_LE(worst_gap(locals_of(actor.pose), locals_of(from)), 4 * one_step);
  actor.run(1, 0.5F);
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Quatf now = actor.pose.get(i).rotation;
    const float whole = angle_between(from.get(i).rotation, to.get(i).rotation);
    EXPECT_NEAR(angle_between(now, to.get(i).rotation), whole / 2, 0.1 * whole);
    EXPECT_NEAR(angle_between(from.get(i).rotation, now) + angle_between(now, to.get(i).rotation),
                whole, 1e-4);
  }
  actor.run(1, 0.5F);
  EXPECT_LE(worst_gap(locals_of(actor.pose), locals_of(to)), 0);
}

TEST(Players, GetThePalettesThatEachWouldAlone) {
  const Skin& skin = walker().skins()[0];
  std::vector<Player> players(23, Player(walker_motions()));
  Workspace workspace(walker().skeleton());
  for (std::size_t i = 0; i < players.size(); ++i) {
    players[i].set_foot_lock(i == 9);
    players[i].play("move");
    players[i].set_blend({0.2F * static_cast<float>(i)});
  }
  advance(players, 0.3F, workspace);
  players[14].play("crossarms", {.layer = 1});
  advance(players, 0.1F, workspace);
  players[15].play("idle");
  std::vector<Player> alone = players;
  std::vector<Float3x4> palettes(players.size() * skin.size());
  animate(skin, players, palettes, workspace);

  Pose pose(walker().skeleton().size());
  std::vector<Float3x4> own(skin.size());
  for (std::size_t i = 0; i < alone.size(); ++i) {
    sample(alone[i], pose, workspace);
    make_palette(walker().skeleton(), skin, pose, own, workspace);
    ASSERT_LE(worst_gap(std::span(palettes).subspan(i * skin.size(), skin.size()), own), whole_rig)
        << i;
  }
}

}  // namespace
}  // namespace rigor::test
