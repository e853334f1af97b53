/// Retargeted feet and the ground, judged by the skinned vertices.
#include <algorithm>
#include <numbers>

#include "fixture.hpp"
#include "person.hpp"

namespace rigor::test {
namespace {

constexpr int ground_steps = 17;

/// Both feet roll up on to their toes by `angle` degrees, or back on to their heels if it is
/// negative. The legs stay straight.
Stand rocking(const Person& person, double angle) {
  const Quatd pitch = turn({1, 0, 0}, angle);
  const Vec3d ankle{0, person.build.ankle, angle > 0 ? -person.build.foot : 0.06};
  const Quatd toes = angle > 0 ? Quatd{} : pitch;
  return {{{"foot.L", pitch}, {"foot.R", pitch}, {"toe.L", toes}, {"toe.R", toes}},
          transform_vector(ankle, pitch) - ankle};
}

/// A file without a skin, which rests in a frame of some other clip.
Person bare_clip(Build build, const std::function<Stand(const Person&, double)>& at) {
  build.has_skin = false;
  Person person(build);
  person.add_clip(1, [&](double time) { return at(person, time); });
  Stand crouch = person.walking(0.85);
  crouch.turns["chest"] = turn({1, 0, 0}, 50);
  crouch.turns["foot.L"] = turn({1, 0, 0}, 35);
  person.rest_in(crouch);
  return person;
}

Document retargeted_onto(const Person& model, const Person& source) {
  auto [result, cost] = edited(edit::merge_clips(model.document, source.document));
  EXPECT_EQ(std::ranges::count(cost.warnings, Severity::loss, &Warning::severity), 0);
  EXPECT_EQ(result.nodes.size(), model.document.nodes.size());
  const auto measures = *edit::measure_retargeting(source.document, result, cost.map);
  for (const edit::RetargetMeasure& measure : measures)
    EXPECT_TRUE(measure.holds()) << to_string(measure.aspect) << " is " << measure.value;
  return std::move(result);
}

double lowest_vertex(const Document& document, double time) {
  return std::ranges::min(vertices_of(document, {0, time}), {}, &Vec3d::y).y;
}

void expect_on_the_ground(const Document& result, double within = 0.01) {
  for (int step = 0; step <= ground_steps; ++step) {
    const double time = 1.0 * step / ground_steps;
    EXPECT_NEAR(lowest_vertex(result, time), 0, within) << "at " << time;
  }
}

double degrees_from_flat(const Person& model, const Document& result, double time) {
  return degrees(angle_between(model.turn_in(world_of(result, {0, time}), "foot.L"), Quatd{}));
}

TEST(RetargetFeet, SolesOfAnyLengthRollOnTheGround) {
  Person source({.has_skin = false});
  source.add_clip(1, [&](double time) { return rocking(source, 55 * time * time); });
  for (int seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const double foot = random.between(0.1, 0.4);
    const Person model({.shin = random.between(0.25, 0.5),
                        .ankle = random.between(0.02, 0.12),
                        .foot = foot,
                        .has_loose_feet = random.index(3) == 0,
                        .foot_joints = seed % 2 == 0 ? FootJoints::stiff : FootJoints::with_toes,
                        .sole = foot * random.between(1.2, 1.7),
                        .names = Names::unreal,
                        .axes_seed = random.index(1000)});
    const Document result = retargeted_onto(model, source);
    expect_on_the_ground(result);
    // The sole pivots on its front, and the knees do not buckle to make room for it.
    const std::vector<Vec3d> last = vertices_of(result, {0, 1});
    const std::size_t pivot = last.size() - (seed % 2 == 0 ? 1 : 3);
    EXPECT_THAT(last[pivot], IsNear(vertices_of(result, {0, 0})[pivot], 0.01));
    EXPECT_GT(degrees_from_flat(model, result, 1), 5);
    const std::vector<Affined> world = world_of(result, {0, 1});
    EXPECT_LT(degrees(angle_between(model.turn_in(world, "shin.L"), Quatd{})), 15);
  }
}

TEST(RetargetFeet, ALongHeelDoesNotDigIn) {
  Person source;
  source.add_clip(1, [&](double time) { return rocking(source, -25 * time); });
  expect_on_the_ground(retargeted_onto(
      Person({.foot_joints = FootJoints::stiff, .sole = 0.9, .names = Names::biped}), source));
}

TEST(RetargetFeet, ToesBendWhereTheSourceHasNone) {
  Person source({.foot_joints = FootJoints::stiff, .has_skin = false});
  source.add_clip(1, [&](double time) { return rocking(source, 50 * time); });
  expect_on_the_ground(retargeted_onto(Person({.sole = 0.26, .names = Names::unreal}), source));
}

TEST(RetargetFeet, LegsWithoutFeetWalkOnTheGround) {
  const Person model({.thigh = 0.2,
                      .shin = 0.22,
                      .ankle = 0,
                      .foot_joints = FootJoints::none,
                      .sole = 0.04,
                      .names = Names::rigify,
                      .axes_seed = 2});
  const Document result = retargeted_onto(model, bare_clip({}, &Person::walking));
  expect_on_the_ground(result);
  const auto end_of_leg = [&](double time) {
    const Affined bind = world_of(model.document)[model["shin.L"]];
    return transform_point(transform_point(Vec3d{model.build.hip_width, 0, 0}, inverse(bind)),
                           world_of(result, {0, time})[model["shin.L"]]);
  };
  EXPECT_NEAR(end_of_leg(0.55).z, end_of_leg(0.05).z, 0.007);

  Person on_tiptoe;
  on_tiptoe.add_clip(1, [&](double time) { return rocking(on_tiptoe, 50 * time); });
  expect_on_the_ground(retargeted_onto(model, on_tiptoe));
}

TEST(RetargetFeet, FeetStandFlatWhereTheSourceHasNone) {
  const Person model({.shin = 0.5, .sole = 0.22, .names = Names::unreal, .axes_seed = 7});
  for (const bool has_skin : {true, false}) {
    Person source({.ankle = 0, .foot_joints = FootJoints::none, .has_skin = has_skin});
    source.add_clip(1, [&](double time) { return source.walking(time); });
    const Document result = retargeted_onto(model, source);
    expect_on_the_ground(result);
    const auto toe_at = [&](double time) {
      return world_of(result, {0, time})[model["toe.L"]].origin;
    };
    EXPECT_THAT(toe_at(0.55), IsNear(toe_at(0.05), 0.01));
    EXPECT_LT(degrees_from_flat(model, result, 0.05), 1);
  }
}

TEST(RetargetFeet, ASkinOfOnlyTheHeadSaysNothingOfHowTheFeetStand) {
  Person source({.axes_seed = 4});
  source.add_clip(1, [&](double time) { return source.walking(time); });
  Stand stride = source.walking(0.55);
  stride.turns["foot.L"] = turn({1, 0, 0}, 40);
  source.rest_in(stride);
  doc::Skin& skin = source.document.skins[0];
  skin.joints = {source["head"]};
  skin.inverse_binds = {skin.inverse_binds[source["head"]]};
  std::ranges::fill(source.document.meshes[0].primitives[0].joints, 0);

  for (const Names names : {Names::mixamo, Names::unreal}) {
    const Person model({.shin = 0.46, .sole = 0.22, .names = names, .axes_seed = 4});
    const Document result = retargeted_onto(model, source);
    expect_on_the_ground(result);
    EXPECT_LT(degrees_from_flat(model, result, 0.3), 1);
  }
}

TEST(RetargetFeet, AFallStaysInTheAirWithItsToesPointed) {
  const Person model({.sole = 0.2, .names = Names::unreal, .axes_seed = 3});
  for (const double pointed : {30.0, 0.0}) {
    SCOPED_TRACE(pointed);
    const Person source = bare_clip({.axes_seed = 9}, [&](const Person&, double time) {
      const Quatd sway = turn({1, 0, 0}, 2 * std::sin(2 * std::numbers::pi * time));
      const Quatd foot = turn({1, 0, 0}, pointed);
      return Stand{{{"thigh.L", sway},
                    {"thigh.R", inverse(sway)},
                    {"foot.L", foot},
                    {"foot.R", foot},
                    {"forearm.L", turn({0, -1, 0}, 70)},
                    {"forearm.R", turn({0, 1, 0}, 70)}},
                   {0, 0.18, 0}};
    });
    const Document result = retargeted_onto(model, source);
    // The file does not say how high its toe joints are above their soles.
    EXPECT_NEAR(world_of(result, {0, 0.5})[model["hips"]].origin.y, 1.18, 0.035);
    EXPECT_NEAR(degrees_from_flat(model, result, 0.5), pointed, 4);
  }
}

TEST(RetargetFeet, AFloorOfTheClipsOwnBecomesTheModelsGround) {
  const Person model({.shin = 0.5, .sole = 0.2, .names = Names::unreal});
  for (const double floor : {0.14, -0.9}) {
    expect_on_the_ground(
        retargeted_onto(model, bare_clip({}, [&](const Person& person, double time) {
                          Stand stand = person.walking(time);
                          stand.shift.y += floor;
                          return stand;
                        })));
  }
}

TEST(RetargetFeet, ABodyThatWasSavedLyingDownWalksOnTheGround) {
  for (const Vec3d& axis : {Vec3d{1, 0, 0}, Vec3d{-1, 0, 0}, Vec3d{0, 0, 1}}) {
    Person model({.shin = 0.5, .sole = 0.2, .names = Names::unreal});
    add_parent(model.document, {.rest = {.rotation = turn(axis, 90)}});
    expect_on_the_ground(retargeted_onto(model, bare_clip({}, &Person::walking)));
  }
}

TEST(RetargetFeet, ABodyThatWasBoundUndergroundWalksWhereItRests) {
  Person model({.sole = 0.2, .names = Names::unreal});
  Stand stride = model.walking(0.3);
  stride.shift.y -= 1;
  model.rest_in(stride);
  const Vec3f down{0, -2, 0};
  for (Vec3f& position : model.document.meshes[0].primitives[0].positions) position += down;
  for (Affinef& bind : model.document.skins[0].inverse_binds)
    bind = mul(to_affine(Mat3f{}, -down), bind);
  EXPECT_NEAR(lowest_vertex(retargeted_onto(model, bare_clip({}, &Person::walking)), 0.3), -1,
              0.01);
}

/// A trunk along z with four legs, each a shoulder, two bones that bend and a paw. The front ones
/// are `front` times as long as usual. In the clip it crouches, and its paws stay where they are.
Document crouching_dog(double front) {
  Document dog;
  const auto add = [&](const std::string& name, std::int32_t parent, const Vec3d& offset) {
    dog.nodes.push_back({.name = name, .parent = parent, .rest = {.translation = offset}});
    return static_cast<std::int32_t>(dog.nodes.size() - 1);
  };
  std::int32_t back = add("hips", no_parent, {0, 1, 0});
  for (const char* name : {"back", "belly", "ribs", "withers"}) back = add(name, back, {0, 0, 0.2});
  add("nose", add("head", add("neck", back, {0, 0.2, 0.1}), {0, 0.2, 0.1}), {0, 0, 0.3});
  doc::Clip& clip = dog.clips.emplace_back(doc::Clip{.end = 1});
  const auto bend = [&](std::int32_t node, double angle) {
    clip.tracks.push_back(
        sampled_track(static_cast<std::uint32_t>(node), Part::rotation, 31, 1, [&](double t) {
          return turn({1, 0, 0}, angle * t);
        }));
    return node;
  };
  const auto drop_at = [](double t) {
    return 0.7 * (std::cos(radians(20.0)) - std::cos(radians(20 + 25 * t)));
  };
  clip.tracks.push_back(sampled_track(0, Part::translation, 31, 1, [&](double t) {
    return Vec3d{0, 1 - drop_at(t), 0};
  }));
  for (const std::string leg : {"front.L", "front.R", "hind.L", "hind.R"}) {
    const bool is_front = leg.starts_with("front");
    const Vec3d bone =
        transform_vector(Vec3d{0, is_front ? -0.35 * front : -0.35, 0}, turn({1, 0, 0}, 20));
    const Vec3d top{leg.ends_with('L') ? 0.15 : -0.15, -0.94 - 2 * bone.y, 0.1};
    const std::int32_t shoulder = add("shoulder " + leg, is_front ? back : 0, {0, 0.05, 0});
    const std::int32_t upper = bend(add("upper " + leg, shoulder, top - Vec3d{0, 0.05, 0}), 25);
    const std::int32_t lower = bend(add("lower " + leg, upper, bone), -50);
    add("toe " + leg, bend(add("paw " + leg, lower, bone * Vec3d{1, 1, -1}), 25), {0, -0.06, 0.08});
  }
  return dog;
}

TEST(RetargetFeet, AllFourPawsOfADogStayPlanted) {
  Document model = crouching_dog(1.3);
  model.clips.clear();
  const Document result = edited(edit::merge_clips(model, crouching_dog(1))).document;
  const std::vector<Affined> first = world_of(result, {0, 0});
  const std::vector<Affined> last = world_of(result, {0, 1});
  EXPECT_LT(last[0].origin.y, 0.9);
  for (std::size_t node = 0; node < model.nodes.size(); ++node) {
    if (!model.nodes[node].name.starts_with("toe")) continue;
    EXPECT_THAT(last[node].origin, IsNear(first[node].origin, 0.002)) << model.nodes[node].name;
    EXPECT_NEAR(last[node].origin.y, 0, 0.002);
  }
}

TEST(RetargetFeet, TheMeasureSeesASoleThatPitchesThroughTheFloor) {
  Person source;
  source.add_clip(1, [](double time) { return Stand{{{"head", turn({0, 1, 0}, 20 * time)}}}; });
  const Person model(
      {.shin = 0.5, .foot_joints = FootJoints::stiff, .sole = 0.9, .names = Names::unreal});
  auto [result, cost] = edited(edit::merge_clips(model.document, source.document));
  result.clips[0].tracks.push_back(sampled_track(model["foot.L"], Part::rotation, 2, 1, [](double) {
    return turn({1, 0, 0}, -6);
  }));
  const auto measures = *edit::measure_retargeting(source.document, result, cost.map);
  const auto height = std::ranges::find(measures, edit::RetargetAspect::foot_height,
                                        &edit::RetargetMeasure::aspect);
  EXPECT_FALSE(height->holds());
  EXPECT_NEAR(height->value, -lowest_vertex(result, 0), 1e-4);
}

}  // namespace
}  // namespace rigor::test
