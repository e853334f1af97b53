#include "fixture.hpp"
#include "rigor/runtime/detail/unpack.hpp"
#include "twenty_seconds.hpp"
#include "walker.hpp"

namespace rigor::test {
namespace {

constexpr float tick = 1.0F / 60;

const Rig& walker() {
  static const std::vector<std::byte> bytes = tools::write_walker();
  static const Rig rig = built(Rig::open(bytes));
  return rig;
}

/// Layer 1 is the upper body, and layer 2 the whole.
const MotionSet& walker_motions() {
  static const MotionSet motions = built(MotionSet::build(
      walker(),
      {.blend_spaces = {{"move", {"run", "idle", "jog", "walk"}}},
       .layers = {subtree_mask(walker().skeleton(), *walker().skeleton().find("Spine2")), {}}}));
  return motions;
}

/// A player, with what it takes to run it.
struct Actor {
  explicit Actor(const MotionSet& motions = walker_motions())
      : skeleton(motions.skeleton()), player(motions) {}

  void run(int frames, float seconds = tick) {
    for (int i = 0; i < frames; ++i) {
      advance(player, seconds, workspace);
      sample(player, pose, workspace, ground);
      for (const PlayedEvent event : player.events()) heard += event.name[0];
    }
  }

  Vec3d at(std::string_view joint) {
    const Vec3f own = world_state(skeleton, pose, *skeleton.find(joint), workspace).origin;
    return transform_point(cast<double>(own), player.place());
  }

  [[nodiscard]] float x(std::size_t joint = 0) const { return pose.get(joint).translation.x; }

  Skeleton skeleton;
  Player player;
  Workspace workspace{skeleton};
  Pose pose{skeleton.size()};
  Ground ground;
  std::string heard;  ///< The first letter of each event.
};

const Skeleton& two_joints() {
  static const Skeleton skeleton = built(Skeleton::build({{}, {.parent = 0}}));
  return skeleton;
}

/// Both joints and channel 0 go from one x to another in a second. The events a, m and z are at its
/// start, middle and end.
Clip ramp(std::string_view name, float from, float to, const Vec3f& travel = {}) {
  const Track first{0, Part::translation, Interpolation::linear, {0, 1}, {from, 0, 0, to, 0, 0}};
  Track second = first;
  second.joint = 1;
  const std::array root{Track{0,
                              Part::translation,
                              Interpolation::linear,
                              {0, 1},
                              {0, 0, 0, travel.x, travel.y, travel.z}}};
  const std::array channels{ChannelTrack{0, Interpolation::linear, {0, 1}, {from, to}}};
  const std::array events{Event{0, "a"}, Event{0.5F, "m"}, Event{1, "z"}};
  return built(built(Clip::build(two_joints(), std::array{first, second}))
                   .with({name, root, channels, events}));
}

MotionSet ramps(const MotionSetOptions& options = {}) {
  const std::array clips{ramp("rise", 0, 1), ramp("five", 5, 5), ramp("nine", 9, 9, {0, 0, 4})};
  return built(MotionSet::build(two_joints(), clips, std::array{Channel{"glow", 1}}, options));
}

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

TEST(Player, AClipOnTheSpotTravelsOnlyIfAllItsFeetMoveBack) {
  const auto distance = [](float second_foot) {
    const auto back = [](std::uint32_t joint, float z) {
      return Track{joint, Part::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 0, 0, -z}};
    };
    const Skeleton skeleton = built(Skeleton::build({{}, {.parent = 0}, {.parent = 0}}));
    const std::array steps{ChannelTrack{0, Interpolation::step, {0, 0.5F}, {1, 0}},
                           ChannelTrack{1, Interpolation::step, {0, 0.5F}, {0, 1}}};
    const Clip clip = built(Clip::build(skeleton, std::array{back(1, 1), back(2, second_foot)}));
    const std::array clips{built(clip.with({.name = "a", .channels = steps}))};
    const std::array contacts{Channel{"contact", 1}, Channel{"contact", 2}};
    Actor actor(built(MotionSet::build(skeleton, clips, contacts, {})));
    actor.player.play("a");
    actor.run(1, 0.5F);
    return actor.player.place().translation.z;
  };
  EXPECT_NEAR(distance(1), 0.5, 1e-4);
  EXPECT_EQ(distance(0), 0);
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

/// The twenty seconds, with each gait as a clip of its own or as a point of the blend space.
Recording twenty_seconds(const MotionSet& motions, bool by_blend, bool locks = true) {
  Player player(motions);
  player.set_foot_lock(locks);
  return record(player, twenty_seconds_of_orders(), [&](Player& own, int motion) {
    if (motion == 4) {
      own.play("crossarms", {.ending = Ending::once});
    } else {
      own.play(by_blend ? "move" : std::array{"idle", "walk", "jog", "run"}[motion]);
      own.set_blend({std::array{0.0F, 1.17F, 2.5F, 4.5F}[motion]});
    }
  });
}

TEST(FootLock, HoldsThroughStopsAndHardTurnsWithoutAJolt) {
  const std::array toes{*walker().skeleton().find("LeftToe"),
                        *walker().skeleton().find("RightToe")};
  EXPECT_GT(mean_slide(twenty_seconds(walker_motions(), false, false), toes, 0.01), 0.15);
  for (const bool by_blend : {false, true}) {
    const Recording recording = twenty_seconds(walker_motions(), by_blend);
    EXPECT_LT(mean_slide(recording, toes, 0.01), 0.05) << by_blend;
    EXPECT_LT(peak_acceleration(recording), 360) << by_blend;
  }
}

TEST(FootLock, StepsRoundAfterATurnOnTheSpot) {
  Actor actor;
  actor.player.play("idle");
  actor.run(5);
  const Vec3d toe = actor.at("LeftToe");
  actor.player.turn(0.1F);
  actor.run(30);
  EXPECT_THAT(actor.at("LeftToe"), IsNear(toe, 1e-3)) << "a small turn needs no step";
  for (int i = 0; i < 90; ++i) {
    actor.player.turn((std::numbers::pi_v<float> - 0.1F) / 90);
    actor.run(1);
    ASSERT_TRUE(actor.player.is_planted(0) || actor.player.is_planted(1));
  }
  actor.run(60);
  EXPECT_THAT(actor.at("LeftToe"), IsNear(toe * Vec3d{-1, 1, -1}, 0.06));
}

TEST(FootLock, FollowsTheGroundThatTheGameGives) {
  const auto height = [](const Vec3d& point) { return 100 + 0.25 * point.z + 0.2 * point.x; };
  Actor actor;
  actor.ground = [&](const Vec3d& point) { return GroundHit{height(point), {-0.2F, 1, -0.25F}}; };
  actor.player.play("walk");
  int planted = 0;
  for (int frame = 0; frame < 150; ++frame) {
    advance(actor.player, tick, actor.workspace);
    VQd place = actor.player.place();
    place.translation.y = height(place.translation);
    actor.player.set_place(place);
    sample(actor.player, actor.pose, actor.workspace, actor.ground);
    if (frame < 30 || !actor.player.is_planted(0)) continue;
    ++planted;
    const Vec3d toe = actor.at("LeftToe");
    const Vec3d ankle = actor.at("LeftFoot");
    ASSERT_NEAR(toe.y, height(toe), 0.02) << frame;
    if (ankle.z < place.translation.z) continue;  // Behind the body, the heel may rise.
    ASSERT_NEAR((ankle.y - height(ankle)) - (toe.y - height(toe)), 0.073, 0.01)
        << "its sole lies on the slope";
  }
  EXPECT_GT(planted, 60);
}

TEST(FootLock, FeetGoWithACharacterThatIsCarried) {
  Actor actor;
  actor.player.play("idle");
  actor.run(5);
  const Vec3d toe = actor.at("LeftToe");
  for (const double x : {0.02, 1e7}) {
    actor.player.carry_to({.translation = {x, 0, 0}});
    actor.run(1);
    EXPECT_LT(length(actor.at("LeftToe") - toe - Vec3d{x, 0, 0}), 1e-3);
    EXPECT_TRUE(actor.player.is_planted(0));
  }
  actor.player.set_place({});
  actor.run(1);
  EXPECT_LT(length(actor.at("LeftToe") - toe), 1e-3) << "no foot is left behind by a jump";
}

TEST(FootLock, HoldsALegUnderAnUnevenScale) {
  std::vector<Joint> joints(walker().skeleton().joints().begin(),
                            walker().skeleton().joints().end());
  joints[0].rest.scale = {1.3F, 1, 0.9F};
  const Skeleton skeleton = built(Skeleton::build(joints));
  const Clip& idle = *walker().find_clip("idle");
  const std::array clips{built(built(Clip::build(skeleton, detail::tracks_of(idle)))
                                   .with({.channels = detail::extras_of(idle).channels}))};
  Actor actor(built(MotionSet::build(skeleton, clips, walker().channels())));
  actor.player.play(0);
  actor.run(2);
  const Vec3d toe = actor.at("LeftToe");
  actor.player.set_place({.translation = {0.03, 0, 0.02}});
  actor.run(20);
  EXPECT_LT(length(actor.at("LeftToe") - toe), 3e-3);
}

/// Plays a busy half second.
void carry_on(Actor& actor) {
  actor.player.play("crossarms", {.layer = 1});
  actor.run(7);
  actor.player.play("idle");
  actor.player.turn(0.2F);
  actor.run(23);
}

TEST(Player, ItsStateCopiesAndRestoresToTheBit) {
  Actor first;
  first.player.play("run");
  first.run(20);
  first.player.play("move");
  first.player.set_blend({2});
  first.run(4);
  const std::vector<std::byte> saved(first.player.state().begin(), first.player.state().end());
  Actor copy;
  copy.player = first.player;
  Actor restored;
  ASSERT_FALSE(restored.player.restore(saved));
  carry_on(first);
  for (Actor* other : {&copy, &restored}) {
    carry_on(*other);
    EXPECT_TRUE(std::ranges::equal(other->player.state(), first.player.state()));
    EXPECT_EQ(worst_gap(locals_of(other->pose), locals_of(first.pose)), 0);
  }
}

TEST(Player, RefusesAStateThatCouldStopTheProgram) {
  Actor actor;
  actor.player.play("move");
  actor.player.set_blend({2});
  actor.run(3);
  actor.player.play("jog", {.layer = 1});
  const std::vector<std::byte> saved(actor.player.state().begin(), actor.player.state().end());
  EXPECT_TRUE(actor.player.restore(std::span(saved).first(100)));
  EXPECT_TRUE(actor.player.restore(Player(ramps()).state()));
  int refused = 0;
  for (std::size_t word = 0; word < 300; ++word) {
    std::vector<std::byte> damaged = saved;
    std::fill_n(&damaged[4 * word + 1], 3, word % 2 == 0 ? std::byte{0xFF} : std::byte{0x7F});
    if (actor.player.restore(damaged)) {
      ++refused;
    } else {
      actor.run(1);
    }
  }
  EXPECT_GT(refused, 60);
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
