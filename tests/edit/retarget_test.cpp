#include <algorithm>

#include "fixture.hpp"
#include "person.hpp"

namespace rigor::test {
namespace {

using edit::RetargetAspect;
using testing::Each;
using testing::HasSubstr;
using testing::Property;

Person on_a_walk(const Build& build) {
  Person person(build);
  person.add_clip(1, [&](double time) { return person.walking(time); });
  return person;
}

double degrees_between(const Vec3d& a, const Vec3d& b) {
  return degrees(std::acos(std::min(dot(normalize(a), normalize(b)), 1.0)));
}

Vec3d line_of(const Person& person, std::span<const Affined> world, const std::string& from,
              const std::string& to) {
  return world[person[to]].origin - world[person[from]].origin;
}

/// Holds the result to every measure, from what the generator knows of the two bodies.
void expect_same_walk(const Person& model, const Person& source, const Document& result) {
  const double centimetre = 0.01 * world_of(model.document)[model["head"]].origin.y / 1.64;
  const std::vector<Affined> rest = world_of(model.document);
  std::map<std::string, Vec3d> landings;
  for (int step = 0; step <= 23; ++step) {
    const double time = step / 23.0;
    SCOPED_TRACE(time);
    const std::vector<Affined> got = world_of(result, {0, time});
    const std::vector<Affined> wanted = world_of(source.document, {0, time});
    for (const char* key : {"hips", "chest", "head"})
      EXPECT_LT(degrees(angle_between(model.turn_in(got, key), source.turn_in(wanted, key))), 10)
          << key;
    for (const std::string side : {".L", ".R"}) {
      for (const auto& [from, to, limit] : {std::tuple{"arm", "forearm", 5},
                                            {"forearm", "hand", 5},
                                            {"thigh", "shin", 15},
                                            {"shin", "foot", 15}}) {
        const Vec3d bone = line_of(model, got, from + side, to + side);
        EXPECT_LT(degrees_between(bone, line_of(source, wanted, from + side, to + side)), limit)
            << from << side;
        // A loose foot's keys are straight lines, and its leg's are arcs.
        const bool is_loose = model.build.has_loose_feet && to == std::string("foot");
        EXPECT_NEAR(length(bone) / length(line_of(model, rest, from + side, to + side)), 1,
                    is_loose ? 5e-3 : 1e-3)
            << from << side;
      }
      const double phase = side == ".L" ? time : std::fmod(time + 0.5, 1.0);
      const Vec3d toe = got[model["toe" + side]].origin;
      if (phase > 0.6 || step == 23) {
        landings.erase(side);
        continue;
      }
      EXPECT_LT(length(toe - landings.emplace(side, toe).first->second), centimetre) << side;
      EXPECT_NEAR(toe.y, 0, centimetre) << side;
    }
  }
  const auto hips_at = [&](double time) {
    return world_of(result, {0, time})[model["hips"]].origin;
  };
  EXPECT_THAT(hips_at(1) - hips_at(0), IsNear(Vec3d{0, 0, model.stride()}, centimetre));
}

Build random_build(Random& random) {
  const auto about = [&](double length) { return length * random.between(0.85, 1.2); };
  const Build build{.thigh = about(0.44),
                    .shin = about(0.43),
                    .ankle = about(0.08),
                    .foot = about(0.14),
                    .hip_width = about(0.1),
                    .trunk = about(0.54),
                    .shoulder_width = about(0.18),
                    .upper_arm = about(0.28),
                    .forearm = about(0.25),
                    .spine_joints = 1 + static_cast<int>(random.index(5)),
                    .neck_joints = 1 + static_cast<int>(random.index(2)),
                    .has_twist_joints = random.index(3) == 0,
                    .has_fingers = random.index(3) == 0,
                    .has_loose_feet = random.index(4) == 0,
                    .names = static_cast<Names>(random.index(7)),
                    .arm_drop = random.between(0, 85),
                    .axes_seed = random.index(1000)};
  return build.times(random.between(0.4, 2));
}

TEST(Retarget, RandomHumanoidsHoldEveryMeasure) {
  for (int seed = 1; seed <= 16; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Person model(random_build(random));
    if (random.index(3) == 0) model.rest_in(model.walking(random.between(0, 1)));
    Build build = random_build(random);
    build.has_skin = random.index(2) == 0;
    Person source = on_a_walk(build);
    if (random.index(3) == 0) source.rest_in(source.walking(random.between(0, 1)));

    const auto [result, cost] = edited(edit::merge_clips(model.document, source.document));
    SCOPED_TRACE(edit::write_joint_map(cost.map, model.document, source.document));
    expect_same_walk(model, source, result);
    EXPECT_THAT(*edit::measure_retargeting(source.document, result, cost.map),
                Each(Property(&edit::RetargetMeasure::holds, true)));
  }
}

TEST(Retarget, CopesWithAFileWhoseBonesRestInNoPose) {
  Person source = on_a_walk({.names = Names::hinges, .axes_seed = 5, .has_skin = false});
  for (doc::Node& node : source.document.nodes) node.rest.rotation = {};
  const Person model({.shin = 0.5, .spine_joints = 4, .names = Names::unreal, .arm_drop = 45});
  const auto [result, cost] = edited(edit::merge_clips(model.document, source.document));
  EXPECT_EQ(cost.kinship, edit::Kinship::other_humanoid);
  expect_same_walk(model, source, result);
}

TEST(Retarget, ACycleStaysACycle) {
  const Person source = on_a_walk({});
  const Person model(
      {.thigh = 0.3, .shin = 0.5, .foot = 0.25, .hip_width = 0.2, .names = Names::biped});
  const Document result = edited(edit::merge_clips(model.document, source.document)).document;
  const std::vector<Vec3d> first = vertices_of(result, {0, 0});
  const std::vector<Vec3d> last = vertices_of(result, {0, 1});
  for (std::size_t i = 0; i < first.size(); ++i)
    EXPECT_THAT(last[i] - first[i], IsNear(Vec3d{0, 0, model.stride()}, 1e-4));
}

TEST(Retarget, SpreadsABendOverALongerSpineAndATwistOverTheForearm) {
  Person source({.spine_joints = 1});
  source.add_clip(1, [](double t) {
    return Stand{
        {{"chest", turn({1, 0, 0}, 60 * t)}, {"arm.L", {}}, {"hand.L", turn({1, 0, 0}, 220 * t)}}};
  });
  for (const bool has_twist_joints : {true, false}) {
    const Person model(
        {.spine_joints = 3, .has_twist_joints = has_twist_joints, .names = Names::rigify});
    const std::vector<Affined> world =
        world_of(edited(edit::merge_clips(model.document, source.document)).document, {0, 1});
    const auto expect_turn = [&](const std::string& key, double angle) {
      EXPECT_LT(degrees(angle_between(model.turn_in(world, key), turn({1, 0, 0}, angle))), 0.1)
          << key;
    };
    expect_turn("spine0", 20);
    expect_turn("spine1", 40);
    expect_turn("forearm.L", has_twist_joints ? 0 : 110);
    if (has_twist_joints) expect_turn("twist.L", 110);
    expect_turn("hand.L", 220);
  }
}

TEST(Retarget, CurlsTheSameFingerWhetherOrNotItHasAName) {
  Person source({.has_fingers = true, .arm_drop = 50, .axes_seed = 4});
  source.add_clip(1, [](double t) { return Stand{{{"ring1.R", turn({0, 0, 1}, 70 * t)}}}; });
  for (const Names names : {Names::unreal, Names::numbers}) {
    const Person model({.forearm = 0.3, .has_fingers = true, .names = names, .axes_seed = 6});
    const std::vector<Affined> world =
        world_of(edited(edit::merge_clips(model.document, source.document)).document, {0, 1});
    EXPECT_LT(degrees(angle_between(model.turn_in(world, "ring1.R"), turn({0, 0, 1}, 70))), 1);
    EXPECT_LT(degrees(angle_between(model.turn_in(world, "middle1.R"), Quatd{})), 1);
  }
}

TEST(Retarget, ChecksSidesAgainstTheWayThatTheFeetPoint) {
  Person model({.shin = 0.5, .names = Names::unreal});
  for (doc::Node& node : model.document.nodes) {
    if (node.name.ends_with("_L") || node.name.ends_with("_R"))
      node.name.back() = node.name.back() == 'L' ? 'R' : 'L';
  }
  const Person source = on_a_walk({});
  expect_same_walk(model, source,
                   edited(edit::merge_clips(model.document, source.document)).document);
}

TEST(Retarget, GivesOneMotionWhetherOrNotTheClipsHaveABindPose) {
  // An elbow that is only a little bent also leans sideways, which is no roll of the upper arm.
  const auto strolling = [](const Person& person, double time) {
    Stand stand = person.walking(time);
    stand.turns["forearm.L"] =
        mul(mul(turn({0, 0, 1}, 11), turn({0, -1, 0}, 22)), stand.turns["arm.L"]);
    return stand;
  };
  const Person model({.shin = 0.5, .stoop = 0.03, .names = Names::unreal, .axes_seed = 3});
  for (const auto& [has_skin, axes_seed] : {std::pair{true, 0}, {false, 0}, {false, 8}}) {
    SCOPED_TRACE(axes_seed);
    Person source({.stoop = 0.03,
                   .arm_drop = 50,
                   .axes_seed = static_cast<std::uint64_t>(axes_seed),
                   .has_skin = has_skin});
    source.add_clip(1, [&](double time) { return strolling(source, time); });
    source.rest_in(source.walking(0.8));
    const std::vector<Affined> got =
        world_of(edited(edit::merge_clips(model.document, source.document)).document, {0, 0.3});
    const std::vector<Affined> wanted = world_of(source.document, {0, 0.3});
    for (const std::string key : {"neck0", "head", "arm.L"}) {
      // With neither a pose nor square axes, only the bend can tell of the roll.
      if (axes_seed > 0 && key == "arm.L") continue;
      EXPECT_LT(degrees(angle_between(model.turn_in(got, key), source.turn_in(wanted, key))), 4)
          << key;
    }
  }
}

TEST(Retarget, LimbsThatHangFromNoSpineStayOnTheSkinsOwn) {
  // As Rigify exports them: below the armature, or below a control that moves no vertex.
  for (const bool has_control : {false, true}) {
    Person model({.shin = 0.5, .spine_joints = 3, .names = Names::rigify, .axes_seed = 2});
    std::vector<doc::Node>& nodes = model.document.nodes;
    nodes[model["hips"]].name = "DEF-spine";
    nodes[model["head"]].name = "DEF-spine.016";
    const std::vector<Affined> rest = world_of(model.document);
    nodes.push_back({.name = "head"});
    const auto control = static_cast<std::int32_t>(nodes.size() - 1);
    add_parent(model.document, {.name = "rig"});
    for (const char* key : {"thigh.L", "thigh.R", "collar.L", "collar.R", "arm.L", "arm.R"}) {
      nodes[model[key]].parent = has_control ? control : control + 1;
      nodes[model[key]].rest = to_vqv(nearest_vq(rest[model[key]]).value);
    }
    const Person source = on_a_walk({});
    const Document result = edited(edit::merge_clips(model.document, source.document)).document;
    const std::vector<Affined> got = world_of(result, {0, 0.25});
    const std::vector<Affined> wanted = world_of(source.document, {0, 0.25});
    for (const char* key : {"hips", "chest", "head", "arm.L"})
      EXPECT_LT(degrees(angle_between(model.turn_in(got, key), source.turn_in(wanted, key))), 3)
          << key;
    for (const auto& [limb, trunk] :
         {std::pair{"thigh.R", "hips"}, {"collar.L", "chest"}, {"arm.R", "collar.R"}}) {
      const auto place = [&, a = model[limb], b = model[trunk]](std::span<const Affined> world) {
        return transform_point(world[a].origin, inverse(world[b]));
      };
      EXPECT_THAT(place(got), IsNear(place(rest), 1e-4)) << limb;
    }
  }
}

TEST(Retarget, OneTreeOfNamesCountsForMoreThanAGuessFromItsShape) {
  // By their lengths, the model's collar bones are its upper arms.
  const Person model(
      {.shoulder_width = 0.45, .upper_arm = 0.35, .forearm = 0.06, .names = Names::numbers});
  const Person source = on_a_walk({.names = Names::numbers});
  const edit::MergeCost cost = edited(edit::merge_clips(model.document, source.document)).cost;
  EXPECT_EQ(cost.kinship, edit::Kinship::other_proportions);
  for (const char* key : {"collar.L", "arm.L", "forearm.L", "hand.L"})
    EXPECT_EQ(cost.sources[model[key]].node, source[key]) << key;
}

TEST(Retarget, AStretchThatWasAnimatedStaysAStretchOnAnyCreature) {
  Document source = character();
  source.skins.clear();
  source.nodes.pop_back();
  source.nodes[head].rest.translation.y = 0.8;
  source.clips.push_back(
      {.end = 1, .tracks = {sampled_track(head, Part::translation, 2, 1, [](double t) {
                   return Vec3d{0, 0.8 + 0.4 * t, 0};
                 })}});
  const auto [result, cost] = edited(edit::merge_clips(character(), source));
  EXPECT_EQ(cost.kinship, edit::Kinship::other_proportions);
  for (const auto& [time, neck] : {std::pair{0.0, 0.4}, {1.0, 0.6}}) {
    const std::vector<Affined> world = world_of(result, {0, time});
    EXPECT_NEAR(length(world[head].origin - world[spine].origin), neck, 1e-6);
    EXPECT_NEAR(length(world[spine].origin - world[hips].origin), 0.3, 1e-6);
  }
}

TEST(MeasureRetargeting, FindsEachKindOfFaultWithItsJoint) {
  const Person model({.shin = 0.5, .names = Names::unreal});
  const Person source = on_a_walk({});
  const edit::Edited<edit::MergeCost> merged =
      edited(edit::merge_clips(model.document, source.document));
  const auto measure = [&](RetargetAspect aspect, const std::string& key, Part part,
                           const auto& spoil) {
    Document result = merged.document;
    for (Track& track : result.clips[0].tracks) {
      if (track.joint == model[key] && track.part == part) spoil(track);
    }
    const auto measures = *edit::measure_retargeting(source.document, result, merged.cost.map);
    const auto found = std::ranges::find(measures, aspect, &edit::RetargetMeasure::aspect);
    EXPECT_FALSE(found->holds()) << to_string(aspect);
    return *found;
  };
  const auto turned_by = [](const Quatd& q) {
    return [q](Track& track) {
      map_keys<Quatd>(track.interpolation, track.values,
                      [&](const Quatd& key) { return mul(q, key); });
    };
  };
  const edit::RetargetMeasure arm = measure(RetargetAspect::arm_direction, "forearm.R",
                                            Part::rotation, turned_by(turn({0, 1, 0}, 8)));
  EXPECT_NEAR(arm.value, 8, 0.5);
  EXPECT_EQ(arm.joint, model["forearm.R"]);
  EXPECT_EQ(measure(RetargetAspect::leg_direction, "shin.L", Part::rotation,
                    turned_by(turn({1, 0, 0}, 25)))
                .joint,
            model["shin.L"]);
  EXPECT_NEAR(
      measure(RetargetAspect::trunk, "head", Part::rotation, turned_by(turn({0, 1, 0}, 90))).value,
      90, 0.5);
  const auto moved = [](const Vec3d& times, const Vec3d& plus) {
    return [=](Track& track) {
      map_keys<Vec3d>(
          track.interpolation, track.values, [&](const Vec3d& key) { return key * times; }, plus);
    };
  };
  EXPECT_NEAR(measure(RetargetAspect::foot_height, "hips", Part::translation,
                      moved({1, 1, 1}, {0, 0.03, 0}))
                  .value,
              0.03, 1e-3);
  EXPECT_NEAR(
      measure(RetargetAspect::foot_slide, "hips", Part::translation, moved({1, 1, 1.1}, {})).value,
      0.06 * model.stride(), 0.01);
  const auto stretch = [&](Track& track) {
    track = sampled_track(model["hand.L"], Part::translation, 2, 1, [](double t) {
      return Vec3d{0.25 + 0.005 * t, 0, 0};
    });
  };
  const edit::RetargetMeasure bone =
      measure(RetargetAspect::bone_length, "head", Part::rotation, stretch);
  EXPECT_NEAR(bone.value, 0.02, 1e-4);
  EXPECT_NEAR(bone.time, 1, 1e-6);
}

TEST(JointMap, ReadsBackAsItWasWrittenAndGivesTheSameClips) {
  const Person source = on_a_walk({.names = Names::biped});
  for (const Names names : {Names::unreal, Names::none}) {
    Person model({.shin = 0.5, .spine_joints = 4, .names = names});
    model.document.nodes[model["spine1"]].name = model.document.nodes[model["spine0"]].name =
        "a \"b\" #c";
    const auto [result, cost] = edited(edit::merge_clips(model.document, source.document));
    const std::string text =
        edit::write_joint_map({}, model.document, source.document, "run.bvh") +
        edit::write_joint_map(cost.map, model.document, source.document, "walk.bvh");
    const edit::JointMap map =
        *edit::read_joint_map(text, model.document, source.document, "walk.bvh");
    EXPECT_EQ(map.joints, cost.map.joints);
    EXPECT_EQ(edited(edit::retarget(model.document, source.document, map)).document.clips,
              result.clips);
    EXPECT_TRUE(
        edit::read_joint_map(text, model.document, source.document, "run.bvh")->joints.empty());
  }
}

TEST(JointMap, AMistakeGetsItsLineAndTheNearestName) {
  const Document model = Person({.names = Names::unreal}).document;
  const Document source = Person().document;
  const auto error_of = [&](const std::string& line) {
    return edit::read_joint_map("# A comment\r\nhips pelvis Hips\r\n" + line, model, source)
        .error()
        .message;
  };
  EXPECT_EQ(
      error_of("- lowerarm_L LeftForArm"),
      R"(line 3: the clips' file has no joint called "LeftForArm"; the nearest is "LeftForeArm")");
  EXPECT_THAT(error_of("- claf_L LeftLeg"), HasSubstr(R"(the nearest is "calf_L")"));
  EXPECT_THAT(error_of("leftUperArm upperarm_L LeftArm"), HasSubstr(R"("leftUpperArm")"));
  EXPECT_THAT(error_of("- pelvis Head"), HasSubstr("paired twice"));
  EXPECT_THAT(error_of("head Head"), HasSubstr("line 3: expected a role"));
  EXPECT_THAT(edit::retarget(model, source, {{{0, 999}}}).error().message,
              HasSubstr("map.joints[0]"));
}

TEST(JointMap, PairsAnyTwoSkeletonsAndNamesALimbThatItLeavesOut) {
  const Person source = on_a_walk({});
  const edit::JointMap map = *edit::read_joint_map("- Head Head\n", character(), source.document);
  const std::vector<Affined> world =
      world_of(edited(edit::retarget(character(), source.document, map)).document, {0, 0.25});
  EXPECT_THAT(world[head],
              IsNear(to_affine(VQd{source.walking(0.25).turns.at("head"), {0, 1.7, 0}}), 1e-4));

  const Document model = Person({.shin = 0.5, .names = Names::unreal}).document;
  edit::JointMap partial = *edit::map_joints(model, source.document);
  std::erase_if(partial.joints,
                [](const edit::MappedJoint& j) { return j.role == "leftLowerArm"; });
  const Warning warning =
      edited(edit::retarget(model, source.document, partial)).cost.warnings.at(0);
  EXPECT_EQ(warning.severity, Severity::loss);
  EXPECT_THAT(warning.cause, HasSubstr("lowerarm_L"));
}

}  // namespace
}  // namespace rigor::test
