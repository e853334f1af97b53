#include "biped.hpp"

namespace rigor::test {
namespace {

using testing::ElementsAre;
using testing::FloatNear;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Pointwise;

/// The start and the end of each of a foot's contacts.
std::vector<float> times_down(const edit::ContactsCost& cost, std::uint32_t foot) {
  std::vector<float> times;
  for (const edit::Contact& contact : cost.clips.at(0).contacts) {
    if (contact.foot == foot) times.insert(times.end(), {contact.start, contact.end});
  }
  return times;
}

void expect_contacts_of_the_walk(const edit::ContactsCost& cost) {
  ASSERT_THAT(cost.feet, ElementsAre(5, 11));
  EXPECT_THAT(times_down(cost, 5), Pointwise(FloatNear(0.04F), {0.1F, 0.7F}));
  EXPECT_THAT(times_down(cost, 11), Pointwise(FloatNear(0.04F), {0.0F, 0.2F, 0.6F, 1.0F}));
}

TEST(FindContacts, NeedsNoNamesUnitsOrAxes) {
  Document document = biped_with(walk_along(straight(1.2)));
  for (doc::Node& node : document.nodes) node.name.clear();
  expect_contacts_of_the_walk(edited(edit::find_contacts(document)).cost);

  add_parent(
      document,
      {.rest = {from_axis_angle(Vec3d{1, 0, 0}, radians(90.0)), {0, 0, -300}, {40, 40, 40}}});
  document.space = {.up = {0, 0, 1}, .front = {0, -1, 0}};
  expect_contacts_of_the_walk(edited(edit::find_contacts(document)).cost);
}

TEST(FindContacts, ATargetThatHangsFromAFootBearsNoWeight) {
  Document document = biped_with(walk_along(straight(1.2)));
  // It dips under the floor while the foot is in the air.
  const auto pole = static_cast<std::uint32_t>(document.nodes.size());
  document.nodes.push_back({.name = "Pole", .parent = 5, .rest = {.translation = {0, 0.5, 0.5}}});
  document.clips[0].tracks.push_back(sampled_track(pole, Part::translation, 31, 1, [](double t) {
    return Vec3d{0, 0.5, 0.5} +
           Vec3d{0, -0.5, -1.2 * 4 * (t - 0.85)} * (std::abs(t - 0.85) < 0.09 ? 1.0 : 0.0);
  }));
  expect_contacts_of_the_walk(edited(edit::find_contacts(document)).cost);
}

TEST(FindContacts, AToeThatFlicksBackInTheAirIsNotPlanted) {
  Document document = biped_with(walk_along(straight(1.2)));
  shift_hips(document.clips[0], [](double t) { return Vec3d{0, 0, -1.2 * t}; });
  // The left foot swings from 0.7 s. Halfway through, its toe goes back, 0.04 above the floor.
  const Document plain = document;
  document.clips[0].tracks.push_back(sampled_track(6, Part::translation, 61, 1, [&](double t) {
    if (t < 0.82 || t > 0.94) return plain.nodes[6].rest.translation;
    return Vec3d{0.1, 0.04, 0.1 - 1.2 * (t - 0.88)} - place_of(plain, "LeftFoot", {0, t});
  }));
  EXPECT_THAT(times_down(edited(edit::find_contacts(document)).cost, 5),
              Pointwise(FloatNear(0.04F), {0.1F, 0.7F}));
}

TEST(FindContacts, AFootThatHoversBeforeItStampsLandsOnlyThen) {
  const Course stands = [](double) { return VQd{.translation = {0, 0.9, 0}}; };
  const Course stamps = [](double t) {
    return VQd{.translation = {0.1, t < 0.51 ? 0.3 : 0.08, 0}};
  };
  const Course right = [](double) { return VQd{.translation = {-0.1, 0.08, 0}}; };
  const Document document = biped_with(biped_clip("stamp", 1, stands, stamps, right));
  EXPECT_THAT(times_down(edited(edit::find_contacts(document)).cost, 5),
              Pointwise(FloatNear(0.04F), {0.53F, 1.0F}));
}

TEST(FindContacts, ARestPoseWithOneHeelRaisedHasBothAnkles) {
  Document document = biped();
  for (const char* toe : {"LeftToe", "RightToe"})
    document.nodes[node_called(document, toe)].rest.translation = {0, -0.08, 0.4};
  // The left leg is swung back and its toe points down, to the floor that the right stands on.
  document.nodes[3].rest.rotation = from_axis_angle(Vec3d{1, 0, 0}, 0.86);
  document.nodes[5].rest.rotation = from_axis_angle(Vec3d{1, 0, 0}, 0.5);
  ASSERT_NEAR(place_of(document, "LeftToe", {}).y, 0, 0.02);
  EXPECT_THAT(edited(edit::find_contacts(document)).cost.feet, ElementsAre(5, 11));
}

TEST(FindContacts, AToeThatIsNamedStandsForItsFoot) {
  Document document = biped_with(walk_along(straight(1.2)));
  document.nodes[6].name = "tip";
  const std::vector<std::string> toes{"tip"};
  EXPECT_THAT(edited(edit::find_contacts(document, toes)).cost.feet, ElementsAre(5));
}

TEST(FindContacts, TheGroundMovesUnderAWalkOnTheSpot) {
  Document document = biped_with(walk_along(straight(1.2)));
  shift_hips(document.clips[0], [](double t) { return Vec3d{0, 0, -1.2 * t}; });
  const edit::ContactsCost cost = edited(edit::find_contacts(document)).cost;
  expect_contacts_of_the_walk(cost);
  EXPECT_THAT(cost.clips[0].ground_velocity, IsNear(Vec3d{0, 0, -1.2}, 0.05));
}

TEST(FindContacts, AFootThatIsHeldStillInTheAirIsNotPlanted) {
  const auto at = [](Vec3d place) { return [=](double) { return VQd{.translation = place}; }; };
  const auto [result, cost] = edited(edit::find_contacts(biped_with(
      biped_clip("stork", 1, at({0, 0.95, 0}), at({0.1, 0.08, 0}), at({-0.1, 0.4, 0.1})))));
  EXPECT_THAT(times_down(cost, 5), ElementsAre(0, 1));
  EXPECT_THAT(times_down(cost, 11), IsEmpty());
}

TEST(FindContacts, AQuadrupedHasFourFeetAndItsTailIsNone) {
  Document document = biped_with(walk_along(straight(1.2)));
  document.skins.clear();
  document.nodes.pop_back();
  // The hind legs again, a metre ahead, and a tail that reaches the ground.
  for (const std::uint32_t node : {3, 4, 5, 6, 9, 10, 11, 12}) {
    doc::Node copy = document.nodes[node];
    const auto index = static_cast<std::uint32_t>(document.nodes.size());
    if (copy.parent == 0) copy.rest.translation.z = 1;
    if (copy.parent != 0) copy.parent = static_cast<std::int32_t>(index - 1);
    document.nodes.push_back(copy);
    for (Track track : std::vector(document.clips[0].tracks)) {
      if (std::exchange(track.joint, index) == node) document.clips[0].tracks.push_back(track);
    }
  }
  document.nodes.push_back({.parent = 0, .rest = {.translation = {0, -0.3, -0.6}}});
  document.nodes.push_back({.parent = 23, .rest = {.translation = {0, -0.65, -0.6}}});
  const edit::ContactsCost cost = edited(edit::find_contacts(document)).cost;
  EXPECT_THAT(cost.feet, ElementsAre(5, 11, 17, 21));
  EXPECT_THAT(times_down(cost, 17), Pointwise(FloatNear(0.04F), {0.1F, 0.7F}));
}

TEST(FindContacts, EachFootGetsAChannelUnlessTheAnimatorMadeOne) {
  Document document = biped_with(walk_along(straight(1.2)));
  const doc::Channel own{.node = 11,
                         .name = "contact",
                         .interpolation = Interpolation::step,
                         .times = {0, 0.8F},
                         .values = {0, 1}};
  document.clips[0].channels = {own};
  const auto [result, cost] = edited(edit::find_contacts(document));
  EXPECT_THAT(times_down(cost, 11), Pointwise(FloatNear(1e-3F), {0.8F, 1.0F}));
  ASSERT_EQ(result.clips[0].channels.size(), 2);
  EXPECT_EQ(result.clips[0].channels[0], own);
  const doc::Channel& left = result.clips[0].channels[1];
  EXPECT_EQ(left.name, "contact");
  EXPECT_EQ(left.node, 5);
  EXPECT_THAT(left.values, ElementsAre(0, 1, 0));
  EXPECT_THAT(left.times, Pointwise(FloatNear(0.04F), {0.0F, 0.1F, 0.7F}));
}

TEST(FindContacts, AModelWithoutLegsHasNone) {
  Document document = character();
  document.clips.push_back(walk());
  const auto [result, cost] = edited(edit::find_contacts(document));
  EXPECT_THAT(cost.feet, IsEmpty());
  EXPECT_EQ(result.clips, document.clips);
}

TEST(MarkFootsteps, AStepIsWhenTheFootStopsAndNotWhenItGetsLow) {
  // The left foot is down to the ground at 0.3 s, and skims it until 0.5 s.
  const auto left = [](double t) {
    const double lift = t < 0.3 ? 0.15 * std::sin(t / 0.3 * 3.14159) : 0;
    return VQd{.translation = {0.1, 0.08 + lift, 1.4 * std::min(t, 0.5) - 0.35}};
  };
  const auto at = [](Vec3d place) { return [=](double) { return VQd{.translation = place}; }; };
  const Document source =
      biped_with(biped_clip("step", 1, at({0, 0.85, 0}), left, at({-0.1, 0.08, 0})));
  const auto [result, cost] =
      edited(edit::mark_footsteps(source, std::vector<std::string>{"*Foot"}));
  ASSERT_THAT(cost.footsteps, ElementsAre(1));
  EXPECT_EQ(result.clips[0].events[0].name, "LeftFoot");
  EXPECT_NEAR(result.clips[0].events[0].time, 0.5, 0.02);
  EXPECT_THAT(edit::mark_footsteps(source, std::vector<std::string>{"Paw"}).error().message,
              HasSubstr(R"(no joint is called "Paw")"));
}

}  // namespace
}  // namespace rigor::test
