#include "actor.hpp"
#include "rigor/runtime/detail/unpack.hpp"
#include "rigor/tracks/keys.hpp"
#include "twenty_seconds.hpp"

namespace rigor::test {
namespace {

std::uint32_t joint_called(std::string_view name) { return *walker().skeleton().find(name); }

/// One of the walker's clips, with each of 30 poses a second changed by `edit(pose, share)`, on a
/// skeleton that has as many joints.
template <class Edit>
Clip edited(std::string_view name, const Skeleton& skeleton, const Edit& edit) {
  const Clip& source = *walker().find_clip(name);
  std::vector<Track> tracks;
  for (std::uint32_t joint = 0; joint < skeleton.size(); ++joint) {
    if (joint > 0 && !skeleton.name(joint).ends_with("Leg") &&
        !skeleton.name(joint).ends_with("Foot"))
      continue;
    tracks.push_back({joint, Part::rotation});
    tracks.push_back({joint, Part::translation});
  }
  Pose pose(skeleton.size());
  const auto frames = static_cast<int>(std::lround(source.end() * 30));
  for (int frame = 0; frame <= frames; ++frame) {
    const float time = static_cast<float>(frame) / 30;
    sample(source, time, pose);
    edit(pose, time / source.end());
    for (Track& track : tracks) {
      track.times.push_back(time);
      const VQVd local = cast<double>(pose.get(track.joint));
      if (track.part == Part::rotation) append_value(track.values, local.rotation);
      if (track.part == Part::translation) append_value(track.values, local.translation);
    }
  }
  const auto extras = detail::extras_of(source);
  return built(
      built(Clip::build(skeleton, tracks)).with({name, extras.root_motion, extras.channels}));
}

/// The same, with the left ankle moved from where it is by `shift(ankle, share)`.
template <class Shift>
Clip with_left_foot_moved(std::string_view name, const Shift& shift) {
  const Skeleton& skeleton = walker().skeleton();
  const std::uint32_t hip = joint_called("LeftUpLeg");
  Workspace workspace(skeleton);
  return edited(name, skeleton, [&](Pose& pose, float share) {
    const Vec3f ankle = world_state(skeleton, pose, hip + 2, workspace).origin;
    reach(skeleton, {hip, hip + 1, hip + 2, {1, 0, 0}},
          {.target = ankle + shift(ankle, share), .rotation = Quatf{}}, pose, workspace);
  });
}

MotionSet set_of(const Skeleton& skeleton, std::span<const Clip> clips) {
  return built(MotionSet::build(skeleton, clips, walker().channels()));
}

/// The furthest that the lock moves a joint in some frames of a set's first clip.
double furthest_change(const MotionSet& motions, std::string_view joint, int frames,
                       Ending ending = Ending::loop) {
  Actor locked(motions);
  Actor free(motions);
  free.player.set_foot_lock(false);
  double furthest = 0;
  for (int frame = 0; frame < frames; ++frame) {
    for (Actor* actor : {&locked, &free}) {
      if (frame == 0) actor->player.play(0, {.ending = ending});
      actor->run(1);
    }
    furthest = std::max(furthest, length(locked.at(joint) - free.at(joint)));
  }
  return furthest;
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

/// An idle whose left foot, which is planted, goes ahead along the ground by `distance`.
MotionSet sweep_of(float distance) {
  const Clip clip = with_left_foot_moved("idle", [&](const Vec3f& /*ankle*/, float share) {
    return Vec3f{0, 0, distance * std::clamp(4 * share - 0.5F, 0.0F, 1.0F)};
  });
  return set_of(walker().skeleton(), {&clip, 1});
}

TEST(FootLock, LeavesAFootThatItsClipSweepsAlongTheGround) {
  EXPECT_LT(furthest_change(sweep_of(0.15F), "LeftToe", 100), 2e-3);
  EXPECT_LT(furthest_change(sweep_of(0.15F), "LeftToe", 150, Ending::once), 2e-3);
  EXPECT_NEAR(furthest_change(sweep_of(0.015F), "LeftToe", 100), 0.015, 2e-3) << "that is a wobble";
}

TEST(FootLock, StillHoldsThatFootAgainstSteering) {
  Actor actor(sweep_of(0.15F));
  actor.player.play(0);
  actor.run(60);
  const Vec3d toe = actor.at("LeftToe");
  actor.player.turn(0.1F);
  actor.run(20);
  EXPECT_THAT(actor.at("LeftToe"), IsNear(toe, 1e-3));
}

TEST(FootLock, StepsBackToItsClipWhileAnotherFootShuffles) {
  // The right foot lifts now and then, and the left never does.
  const std::array contacts{ChannelTrack{0, Interpolation::step, {0}, {1}},
                            ChannelTrack{1, Interpolation::step, {0, 1.2F}, {1, 0}}};
  const std::array clips{built(walker().find_clip("idle")->with({.channels = contacts}))};
  Actor actor(set_of(walker().skeleton(), clips));
  actor.player.play(0, {.start = 0});
  actor.run(2);
  const Vec3d toe = actor.at("LeftToe");
  for (int frame = 1; frame <= 10; ++frame) {
    actor.player.set_place({.translation = {0, 0, 0.015 * frame}});
    actor.run(1);
  }
  actor.run(55);
  EXPECT_THAT(actor.at("LeftToe"), IsNear(toe + Vec3d{0, 0, 0.15}, 0.055));
}

TEST(FootLock, DoesNotTwistAFootThatTurnsWithItsClipsRoot) {
  const Clip idle = edited("idle", walker().skeleton(), [](Pose& pose, float share) {
    VQVf hips = pose.get(0);
    hips.rotation = mul(hips.rotation, from_axis_angle(Vec3f{0, 1, 0}, -2 * share));
    pose.set(0, hips);
  });
  const std::array root{Track{0,
                              Part::rotation,
                              Interpolation::linear,
                              {0, 2},
                              {0, 0, 0, 1, 0, std::sin(1.0F), 0, std::cos(1.0F)}}};
  const std::array clips{built(idle.with({.root_motion = root}))};
  EXPECT_LT(furthest_change(set_of(walker().skeleton(), clips), "LeftFoot", 100), 3e-3);
}

TEST(FootLock, LeavesTheSweepOfASpinThatLoops) {
  // Its root goes round a point 20 cm to its side, so its planted feet are swept along.
  std::array root{Track{0, Part::translation}, Track{0, Part::rotation}};
  for (int key = 0; key <= 12; ++key) {
    const Quatd turn = from_axis_angle(Vec3d{0, 1, 0}, key * std::numbers::pi / 6);
    for (Track& track : root) track.times.push_back(0.1F * static_cast<float>(key));
    append_value(root[0].values, Vec3d{0.2, 0, 0} - transform_vector(Vec3d{0.2, 0, 0}, turn));
    append_value(root[1].values, turn);
  }
  const std::array clips{built(walker().find_clip("walk")->with({.root_motion = root}))};
  EXPECT_LT(furthest_change(set_of(walker().skeleton(), clips), "LeftToe", 70), 0.01);
}

TEST(FootLock, LiftsAToeThatSkimsTheGroundButNotOneThatIsDragged) {
  // The left foot swings from 0.6 of the loop on.
  const auto lowered_within = [](float span) {
    const Clip clip = with_left_foot_moved("walk", [&](const Vec3f& ankle, float share) {
      const float depth = std::clamp((span - std::abs(share - 0.8F)) * 15, 0.0F, 1.0F);
      return Vec3f{0, (0.07F - ankle.y) * depth, 0};
    });
    return set_of(walker().skeleton(), {&clip, 1});
  };
  Actor actor(lowered_within(0.1F));
  actor.player.play(0);
  actor.run(58);
  EXPECT_GT(actor.at("LeftToe").y, 0.025);
  EXPECT_LT(furthest_change(lowered_within(1), "LeftToe", 70), 0.01);
}

/// The walker as a rig that was animated by IK: its feet hang from nothing.
MotionSet with_loose_feet() {
  const Skeleton& source = walker().skeleton();
  const std::array ankles{joint_called("LeftFoot"), joint_called("RightFoot")};
  std::vector<Joint> joints(source.joints().begin(), source.joints().end());
  for (const std::uint32_t ankle : ankles) joints[ankle].parent = no_parent;
  const Skeleton skeleton = built(Skeleton::build(joints));
  Workspace workspace(source);
  const auto loosen = [&](Pose& pose, float /*share*/) {
    for (const std::uint32_t ankle : ankles) {
      const WorldStatef world = world_state(source, pose, ankle, workspace);
      pose.set(ankle, {world_rotation(world), world.origin});
    }
  };
  std::vector<Clip> clips;
  for (const Clip& clip : walker().clips()) clips.push_back(edited(clip.name(), skeleton, loosen));
  return set_of(skeleton, clips);
}

TEST(FootLock, HoldsTheLooseFeetOfAnIkRigAndKeepsThemOnTheirShins) {
  const MotionSet motions = with_loose_feet();
  ASSERT_TRUE(std::ranges::equal(motions.legs(), walker_motions().legs()));
  const std::array toes{joint_called("LeftToe"), joint_called("RightToe")};
  EXPECT_LT(mean_slide(twenty_seconds(motions, false), toes, 0.01), 0.05);

  Actor actor(motions);
  actor.ground = [](const Vec3d& point) { return GroundHit{point.x > 0 ? 0.2 : 0}; };
  actor.player.play("idle");
  actor.run(30);
  const WorldStatef knee =
      world_state(actor.skeleton, actor.pose, joint_called("LeftLeg"), actor.workspace);
  EXPECT_NEAR(actor.at("LeftToe").y, 0.2, 2e-3);
  EXPECT_THAT(cast<double>(transform_point(Vec3f{0, -0.44F, 0}, to_affine(knee))),
              IsNear(actor.at("LeftFoot"), 2e-3));
}

SUITE_ON_EVERY_TARGET(Legs);

TEST_P(Legs, EachReachesItsOwnGround) {
  Actor actor;
  actor.ground = [](const Vec3d& point) { return GroundHit{point.x > 0 ? 0.2 : 0.05}; };
  actor.player.play("idle");
  actor.run(20);
  EXPECT_THAT(actor.at("LeftToe"), IsNear(Vec3d{0.1, 0.2, 0.12}, 3e-3));
  EXPECT_THAT(actor.at("RightToe"), IsNear(Vec3d{-0.1, 0.05, 0.12}, 3e-3));
}

TEST(FootLock, HoldsTheEndOfAShinThatHasNoFoot) {
  // Its ankles and toes are left out of the legs, and its contacts are on the knees.
  std::vector<Joint> joints(walker().skeleton().joints().begin(),
                            walker().skeleton().joints().end());
  joints[0].rest.translation.y = 0.88F;
  for (const char* ankle : {"LeftFoot", "RightFoot"}) joints[joint_called(ankle)].parent = 0;
  const Skeleton skeleton = built(Skeleton::build(joints));
  const auto lower = [](Pose& pose, float /*share*/) {
    VQVf hips = pose.get(0);
    hips.translation.y -= 0.07F;
    pose.set(0, hips);
  };
  const std::array clips{edited("idle", skeleton, lower), edited("walk", skeleton, lower)};
  const std::uint32_t knee = joint_called("LeftLeg");
  const std::array contacts{Channel{"contact", knee}, Channel{"contact", joint_called("RightLeg")}};
  Actor actor(built(MotionSet::build(skeleton, clips, contacts)));
  ASSERT_EQ(actor.player.motions().legs().size(), 2U);
  const auto tip = [&] {
    const Affinef shin = to_affine(world_state(skeleton, actor.pose, knee, actor.workspace));
    return transform_point(cast<double>(transform_point(Vec3f{0, -0.44F, 0}, shin)),
                           actor.player.place());
  };
  actor.player.play("idle");
  actor.run(2);
  const Vec3d before = tip();
  actor.player.set_place({.translation = {0.03, 0, 0.02}});
  actor.run(20);
  EXPECT_THAT(tip(), IsNear(before, 2e-3));
}

}  // namespace
}  // namespace rigor::test
