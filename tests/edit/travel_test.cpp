#include <algorithm>
#include <numbers>

#include "biped.hpp"

namespace rigor::test {
namespace {

using testing::HasSubstr;

Vec3d travel_at(const edit::RootMotionCost& cost, double time) {
  return Keys<Vec3d>(cost.clips.at(0).translation).at(time);
}

/// Takes the travel out of the first clip, and expects that putting it back gives the source, as a
/// root joint does.
edit::Edited<edit::RootMotionCost> in_place(const Document& source, bool turn = true) {
  auto result = edited(edit::extract_root_motion(source, {.turn = turn}));
  const edit::RootMotion& taken = result.cost.clips.at(0);
  for (int i = 0; i <= 23; ++i) {
    const When when{0, double{source.clips[0].end} * i / 23};
    VQVd travel;
    evaluate(taken.rotation, when.time, travel);
    evaluate(taken.translation, when.time, travel);
    travel.translation += taken.origin;
    std::vector<Affined> world = world_of(result.document, when);
    for (const std::uint32_t node : taken.carried) world[node] = world[node] * to_affine(travel);
    const std::vector<Affined> wanted = world_of(source, when);
    for (std::size_t node = 0; node < world.size(); ++node)
      EXPECT_THAT(world[node], IsNear(wanted[node], 1e-4)) << node << " at " << when.time;
  }
  const auto rooted = edited(edit::extract_root_motion(source, {turn, true}));
  EXPECT_LT(furthest_vertex(source, rooted.document), 1e-4);
  const double end = source.clips[0].end;
  EXPECT_THAT(world_of(rooted.document, {0, end})[*rooted.cost.root_joint].origin,
              IsNear(travel_at(result.cost, end) + taken.origin, 1e-4));
  return result;
}

Course fixed_at(const Vec3d& place) {
  return [=](double) { return VQd{.translation = place}; };
}

/// Makes the left foot a sibling of the hips, under a root, and keys it where it was.
void loosen_left_foot(Document& document) {
  const std::uint32_t foot = node_called(document, "LeftFoot");
  const Document old = document;
  document.nodes[foot].parent = no_parent;
  document.nodes[foot].rest.translation = place_of(old, "LeftFoot", {});
  std::erase_if(document.clips[0].tracks, [&](const Track& track) { return track.joint == foot; });
  document.clips[0].tracks.push_back(
      sampled_track(foot, Part::translation, 31, old.clips[0].end, [&](double t) {
        return place_of(old, "LeftFoot", {0, t});
      }));
  add_parent(document, {.name = "Root"});
}

TEST(Travel, ACycleGoesStraightAtOneSpeedAndKeepsItsSway) {
  const auto [result, cost] = in_place(biped_with(walk_along(straight(1.2))));
  EXPECT_EQ(cost.clips[0].translation.times.size(), 2);
  EXPECT_THAT(travel_at(cost, 0.25), IsNear(Vec3d{0, 0, 0.3}, 1e-5));
  EXPECT_NEAR(place_of(result, "Hips", {0, 7 / 30.0}).x, 0.03, 1e-3);
}

TEST(Travel, AFootThatIsTheHipsSiblingStaysOnItsLeg) {
  Document source = biped_with(walk_along(straight(1.2)));
  loosen_left_foot(source);
  const Document result = in_place(source).document;
  for (const double time : {0.2, 0.5, 1.0}) {
    const Vec3d shin =
        place_of(result, "LeftFoot", {0, time}) - place_of(result, "LeftLeg", {0, time});
    EXPECT_NEAR(length(shin), 0.46, 1e-3);
  }
}

TEST(Travel, SittingDownOrSwayingOverPlantedFeetIsNone) {
  const Course sit = [](double t) { return VQd{.translation = {0, 0.95 - 0.4 * t, -0.5 * t}}; };
  const Course sway = [](double t) {
    return VQd{from_axis_angle(Vec3d{0, 1, 0}, 0.3 * t), {0.2 * std::sin(4 * t), 0.9, 0}};
  };
  for (const Course& course : {sit, sway}) {
    Document source = biped_with(
        biped_clip("idle", 1, course, fixed_at({0.1, 0.08, 0}), fixed_at({-0.1, 0.08, 0})));
    EXPECT_EQ(in_place(source).document.clips, source.clips);
    loosen_left_foot(source);
    EXPECT_EQ(in_place(source).document.clips, source.clips);
  }
}

TEST(Travel, AClipThatEndsWhereItBeganWithNoStepsHasNone) {
  Document source = biped_with({.name = "hover", .end = 4});
  source.clips[0].tracks = {sampled_track(hips, Part::translation, 121, 4, [](double t) {
    return Vec3d{0.2 * std::sin(std::numbers::pi * t / 2), 1, 0};
  })};
  EXPECT_EQ(in_place(source).document.clips, source.clips);
}

TEST(Travel, AStartIsStillUntilItSetsOff) {
  const Course start = [](double t) {
    return VQd{.translation = {0, 0, 0.25 * std::pow(std::max(t - 1.5, 0.0), 2)}};
  };
  const auto [result, cost] = in_place(biped_with(walk_along(start, 4)));
  for (int i = 0; i < 32; ++i) {
    const double time = i / 8.0;
    EXPECT_NEAR(travel_at(cost, time).z, start(time).translation.z, time <= 1 ? 1e-6 : 0.05);
    EXPECT_NEAR(travel_at(cost, time).x, 0, 0.03);
  }
}

TEST(Travel, ADashStaysOnItsSpot) {
  Document source = biped_with({.name = "dash", .end = 1.2F});
  source.clips[0].tracks = {sampled_track(hips, Part::translation, 37, 1.2, [](double t) {
    return Vec3d{0, 1, std::clamp(10 * (t - 0.1), 0.0, 3.0)};
  })};
  const Document result = in_place(source).document;
  EXPECT_LT(slide_of(result, "Hips", 0, 1.2), 0.001);
}

TEST(Travel, AClimbIsTravelAndAJumpsHeightIsNot) {
  const Course stairs = [](double t) { return VQd{.translation = {0, 0.3 * t, 0.6 * t}}; };
  EXPECT_THAT(travel_at(in_place(biped_with(walk_along(stairs, 2))).cost, 2),
              IsNear(Vec3d{0, 0.6, 1.2}, 1e-4));
  const Course flight = [&](double t) { return stairs(std::clamp(t, 1.0, 4.0) - 1); };
  EXPECT_THAT(travel_at(in_place(biped_with(walk_along(flight, 6))).cost, 6),
              IsNear(Vec3d{0, 0.9, 1.8}, 0.02));

  const auto leap = [](const Vec3d& from) {
    return [=](double t) {
      const double u = std::clamp(2 * t - 1, 0.0, 1.0);
      return VQd{.translation = from + Vec3d{0, 2 * u * (1 - u), 1.5 * u}};
    };
  };
  const Document jump = biped_with(
      biped_clip("jump", 1.6, leap({0, 0.9, 0}), leap({0.1, 0.08, 0}), leap({-0.1, 0.08, 0})));
  const edit::RootMotionCost cost = in_place(jump).cost;
  EXPECT_THAT(travel_at(cost, 0.4), IsNear(Vec3d{}, 1e-4));
  EXPECT_THAT(travel_at(cost, 0.75), IsNear(Vec3d{0, 0, 0.75}, 0.02));
  EXPECT_THAT(travel_at(cost, 1.6), IsNear(Vec3d{0, 0, 1.5}, 1e-4));
}

/// The whole body at one offset, in a crouch.
doc::Clip carried_by(const std::function<Vec3d(double)>& offset, double seconds) {
  const auto from = [&](const Vec3d& place) -> Course {
    return [=](double t) { return VQd{.translation = place + offset(t)}; };
  };
  return biped_clip("carried", seconds, from({0, 0.9, 0}), from({0.1, 0.08, 0}),
                    from({-0.1, 0.08, 0}));
}

TEST(Travel, ALandingOrATakeOffOnFlatGroundIsNoClimb) {
  for (const double forwards : {0.0, 1.0}) {
    const auto fall = [=](double t) {
      const double left = std::max(1 - t / 0.4, 0.0);
      return Vec3d{0, 0.18 * left, -forwards * left};
    };
    const auto rise = [&](double t) { return fall(0.7 - t) - fall(0.7); };
    for (const doc::Clip& clip : {carried_by(fall, 0.7), carried_by(rise, 0.7)}) {
      const edit::RootMotionCost cost = in_place(biped_with(clip)).cost;
      for (const double time : {0.2, 0.5, 0.7}) EXPECT_EQ(travel_at(cost, time).y, 0);
    }
  }
}

TEST(Travel, GettingUpFromBesideTheSpotStartsAndEndsAsItWasPosed) {
  Document source = biped_with({.name = "get up", .end = 2});
  source.clips[0].tracks = {sampled_track(hips, Part::translation, 61, 2,
                                          [](double t) {
                                            return Vec3d{0, 0.2 + 0.4 * t, 0.35 * t - 0.7};
                                          }),
                            sampled_track(hips, Part::rotation, 61, 2, [](double t) {
                              return from_axis_angle(Vec3d{1, 0, 0}, 0.75 * t - 1.5);
                            })};
  const auto [result, cost] = in_place(source);
  EXPECT_EQ(cost.clips[0].origin, Vec3d{});
  EXPECT_THAT(place_of(result, "Hips", {0, 0}), IsNear(Vec3d{0, 0.2, -0.7}, 1e-4));
  EXPECT_THAT(place_of(result, "Hips", {0, 2}), IsNear(Vec3d{0, 1, 0}, 1e-4));
}

/// The hips alone, from upright at `from` to `turned` at `to` within a second, and then at rest.
doc::Clip change_of_pose(const Vec3d& from, const Vec3d& to, const Quatd& turned) {
  const auto share = [](double t) { return std::min(t, 1.0); };
  return {.name = "change",
          .end = 1.2F,
          .tracks = {sampled_track(hips, Part::translation, 37, 1.2,
                                   [&](double t) { return lerp(from, to, share(t)); }),
                     sampled_track(hips, Part::rotation, 37, 1.2,
                                   [&](double t) { return slerp(Quatd{}, turned, share(t)); })}};
}

TEST(Travel, FallingBackAndRollingOverIsNone) {
  const Quatd on_its_side =
      mul(from_axis_angle(Vec3d{1, 0, 0}, -1.5), from_axis_angle(Vec3d{0, 0, 1}, 1.4));
  const Document source = biped_with(change_of_pose({0, 1, 0}, {0.1, 0.2, -1.3}, on_its_side));
  EXPECT_EQ(in_place(source).document.clips, source.clips);
}

TEST(Travel, AOneShotThatEndsAsAHeldClipStartsStillJoinsIt) {
  const Quatd sideways = from_axis_angle(Vec3d{0, 1, 0}, 0.8);
  Document source = biped_with(change_of_pose({0, 1, 0}, {0, 1, 0.5}, sideways));
  source.clips[0].tracks.push_back(sampled_track(spine, Part::rotation, 2, 1.2, [](double t) {
    return from_axis_angle(Vec3d{1, 0, 0}, t);
  }));
  EXPECT_NEAR(in_place(source).cost.clips[0].turn, 0.8, 0.01);
  source.clips.push_back(
      {.name = "guard",
       .end = 1,
       .tracks = {sampled_track(hips, Part::translation, 2, 1,
                                [](double) {
                                  return Vec3d{0, 1, 0.5};
                                }),
                  sampled_track(hips, Part::rotation, 2, 1, [&](double) { return sideways; })}});
  EXPECT_EQ(in_place(source).document.clips, source.clips);
}

TEST(Travel, AClipGoesOnFromWhereAnotherStandsStill) {
  Document source = biped_with(walk_along([](double t) {
    return VQd{.translation = {0.6, 0, t}};
  }));
  EXPECT_THAT(in_place(source).cost.clips[0].origin, IsNear(Vec3d{0.6, 0, 0}, 1e-4));
  source.clips.push_back(carried_by([](double) { return Vec3d{0.6, 0, 0}; }, 1));
  const Document result = edited(edit::extract_root_motion(source)).document;
  for (const std::size_t clip : {0U, 1U})
    EXPECT_NEAR(place_of(result, "Hips", {clip, 0}).x, 0.6, 1e-4);
}

TEST(Travel, ABendIsFollowedAlongItsArc) {
  const Course bend = [](double t) {
    return VQd{from_axis_angle(Vec3d{0, 1, 0}, 0.5 * t),
               {2 - 2 * std::cos(0.5 * t), 0, 2 * std::sin(0.5 * t)}};
  };
  const edit::RootMotionCost cost = in_place(biped_with(walk_along(bend, 3))).cost;
  EXPECT_NEAR(cost.clips[0].turn, 1.5, 1e-4);
  EXPECT_THAT(travel_at(cost, 1.5), IsNear(bend(1.5).translation, 1e-3));
}

TEST(Travel, TheRootStaysUnderATurnThatIsMadeAcrossTheStage) {
  const Course spin = [](double t) { return VQd{from_axis_angle(Vec3d{0, 1, 0}, t), {3, 0, 2}}; };
  const Document source = biped_with(walk_along(spin, 2));
  EXPECT_NEAR(in_place(source).cost.clips[0].turn, 2, 1e-4);
  const Document rooted = edited(edit::extract_root_motion(source, {true, true})).document;
  for (const double time : {0, 1, 2})
    EXPECT_THAT(place_of(rooted, "root", {0, time}), IsNear(Vec3d{3, 0, 2}, 1e-4));
}

TEST(Travel, ACycleThatLacksItsClosingFrameDoesNotVeer) {
  const Course twisting = [](double t) {
    return VQd{from_axis_angle(Vec3d{0, 1, 0}, 0.15 * std::sin(2 * std::numbers::pi * t)),
               {0, 0, 1.2 * t}};
  };
  const edit::RootMotionCost cost = in_place(biped_with(walk_along(twisting, 29 / 30.0))).cost;
  EXPECT_EQ(cost.clips[0].turn, 0);
  EXPECT_NEAR(travel_at(cost, 1).x, 0, 1e-3);
}

TEST(Travel, ARootThatTheAnimatorMovedIsTheTravel) {
  Document source = biped_with(walk_along(straight(1.2)));
  const auto root_at = [](double t) { return Vec3d{0, 0, 1.2 * t * t}; };
  shift_hips(source.clips[0], [&](double t) { return -root_at(t); });
  add_parent(source, {.name = "Root"});
  source.clips[0].tracks.push_back(
      sampled_track(node_called(source, "Root"), Part::translation, 31, 1, root_at));
  EXPECT_LT(slide_of(in_place(source).document, "Root", 0, 1), 1e-4);
}

TEST(Travel, ALoosePropGoesAlongAndTheSceneryStays) {
  Document source = biped_with(walk_along(straight(1.2), 2));
  source.nodes.push_back({.name = "Tree", .rest = {.translation = {3, 0, 1}}});
  source.nodes.push_back({.name = "Sword"});
  source.clips[0].tracks.push_back(
      sampled_track(node_called(source, "Sword"), Part::translation, 61, 2, [&](double t) {
        return place_of(source, "RightHand", {0, t});
      }));
  const Document result = in_place(source).document;
  EXPECT_THAT(place_of(result, "Sword", {0, 2}),
              IsNear(place_of(result, "RightHand", {0, 2}), 1e-4));
  EXPECT_EQ(slide_of(result, "Tree", 0, 2), 0);
}

TEST(Travel, AnUnevenArmatureOrAScaleFromZeroLosesNothingAndAddsFewKeys) {
  const Course bend = [](double t) { return VQd{from_axis_angle(Vec3d{0, 1, 0}, t), {0, 0, t}}; };
  Document uneven = biped_with(walk_along(bend));
  add_parent(uneven, {.name = "Armature", .rest = {.scale = {1.3, 1, 1}}});
  Document spawn = uneven;
  spawn.clips[0].tracks.push_back(
      sampled_track(node_called(spawn, "Armature"), Part::scale, 31, 1, [](double t) {
        return Vec3d{t, t, t};
      }));
  for (const Document& source : {uneven, spawn}) {
    const auto [result, cost] = in_place(source);
    EXPECT_GT(cost.clips[0].distance, 0.9);
    for (const Track& track : result.clips[0].tracks) EXPECT_LT(track.times.size(), 70);
  }
}

TEST(Travel, ClipsThatAreNamedKeepIt) {
  const Document source = biped_with(walk_along(straight(1.2)));
  const auto [result, cost] = edited(edit::extract_root_motion(source, {.keep_travel = {"wa*"}}));
  EXPECT_EQ(result.clips, source.clips);
  EXPECT_EQ(cost.clips.at(0).distance, 0);
  EXPECT_THAT(edit::extract_root_motion(source, {.keep_travel = {"run"}}).error().message,
              HasSubstr(R"(no clip is called "run"; there are "walk")"));
}

TEST(TrimClips, ARestPoseThatHasANameIsAClip) {
  Document source = biped();
  for (const char* name : {"Take 001", "TPose"}) {
    source.clips.push_back({.name = name, .end = 0.1F});
    source.clips.back().tracks = {
        sampled_track(head, Part::rotation, 2, 0.1, [](double) { return Quatd{}; })};
  }
  const Document result = edited(edit::trim_clips(source)).document;
  ASSERT_EQ(result.clips.size(), 1);
  EXPECT_EQ(result.clips[0].name, "TPose");
}

}  // namespace
}  // namespace rigor::test
