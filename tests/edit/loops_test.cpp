#include <numbers>

#include "biped.hpp"

namespace rigor::test {
namespace {

using testing::HasSubstr;

const std::vector<std::string> every_clip{"*"};
constexpr double a_frame = 1.0 / 30;

/// The furthest that a joint ends from where it starts, once it is brought back by `travel`.
double jump_of(const Document& document, const Vec3d& travel) {
  const std::vector<Affined> first = world_of(document, {0, 0});
  const std::vector<Affined> last = world_of(document, {0, document.clips[0].end});
  double furthest = 0;
  for (const std::uint32_t joint : document.skins[0].joints)
    furthest = std::max(furthest, length(last[joint].origin - travel - first[joint].origin));
  return furthest;
}

/// Turns a joint about x by `angle(time)`, after whatever it does already.
template <class Angle>
void bend(Document& document, std::string_view name, Angle angle) {
  const std::uint32_t node = node_called(document, name);
  std::vector<Track>& tracks = document.clips[0].tracks;
  const auto is_its = [&](const Track& t) { return t.joint == node && t.part == Part::rotation; };
  const auto own = std::ranges::find_if(tracks, is_its);
  Track bent = sampled_track(node, Part::rotation, 31, 1, [&](double t) {
    return mul(own == tracks.end() ? Quatd{} : Keys<Quatd>(*own).at(t),
               from_axis_angle(Vec3d{1, 0, 0}, angle(t)));
  });
  std::erase_if(tracks, is_its);
  tracks.push_back(std::move(bent));
}

/// How the head's velocity jumps at the seam of a clip of one second. On each side it is that of
/// the parabola through three frames.
double kink_of_head(const Document& document) {
  const auto velocity = [&](double time, double step) {
    const auto at = [&](int k) { return place_of(document, "Head", {0, time + k * step}); };
    return (at(1) * 4.0 - at(0) * 3.0 - at(2)) / (2 * step);
  };
  return length(velocity(0, a_frame) - velocity(1, -a_frame));
}

TEST(Seams, AreHowFarAJointJumpsTravelAside) {
  Document document = biped_with(walk_along(straight(1.2)));
  EXPECT_LT(edit::measure_seams(document)->at(0).distance, 1e-5);
  bend(document, "Spine", [](double t) { return 0.1 * t; });
  const edit::Seam seam = edit::measure_seams(document)->at(0);
  EXPECT_TRUE(seam.is_cycle);
  EXPECT_FALSE(seam.lacks_closing_frame);
  EXPECT_EQ(seam.node, head);
  EXPECT_NEAR(seam.distance, 0.4 * 0.1, 1e-4);
  bend(document, "Spine", [](double t) { return 1.4 * t * (2 - t); });
  EXPECT_FALSE(edit::measure_seams(document)->at(0).is_cycle);
}

TEST(LoopClips, AddsAMissingClosingFrameAndChangesNoOther) {
  const Document source = biped_with(walk_along(straight(1.2), 1 - a_frame));
  const auto [result, cost] = edited(edit::loop_clips(source, every_clip));
  EXPECT_TRUE(cost.clips.at(0).before.lacks_closing_frame);
  EXPECT_NEAR(result.clips[0].end, 1, 1e-6);
  EXPECT_LT(furthest_vertex(source, result), 1e-4);
  EXPECT_LT(jump_of(result, {0, 0, 1.2}), 1e-4);
}

TEST(LoopClips, ClosesThePoseAndKeepsPlantedFeetPlanted) {
  // The left leg ends swung back. Spreading that over the clip would drag it while it is planted.
  Document source = biped_with(walk_along(straight(1.2)));
  const Document whole = source;
  bend(source, "LeftUpLeg", [](double t) { return t > 0.7 ? 0.5 * (t - 0.7) : 0; });
  ASSERT_GT(jump_of(source, {0, 0, 1.2}), 0.08);
  const auto [result, cost] = edited(edit::loop_clips(source, every_clip));
  EXPECT_EQ(result.clips[0].end, 1);
  EXPECT_LT(jump_of(result, {0, 0, 1.2}), 1e-4);
  EXPECT_LT(cost.clips.at(0).after.distance, 1e-4);
  for (const char* point : {"LeftFoot", "LeftToe"})
    EXPECT_LT(slide_of(result, point, 0.12, 0.67), 0.002);
  EXPECT_NEAR(place_of(result, "LeftFoot", {0, 0.6}).y, 0.08, 0.002);
  EXPECT_LT(furthest_vertex(whole, result), 0.1);
}

TEST(LoopClips, TakesTheKinkOutOfTheSeam) {
  Document source = biped_with(walk_along(straight(1.2)));
  bend(source, "Spine", [](double t) { return 0.5 * std::sin(std::numbers::pi * t); });
  ASSERT_GT(kink_of_head(source), 1.2);
  // The head is 0.4 from the spine, which turns at π/2 a second one way and then the other.
  EXPECT_NEAR(*edit::measure_jolt(source, 0), 0.4 * std::numbers::pi, 0.05);
  const auto [result, cost] = edited(edit::loop_clips(source, every_clip));
  EXPECT_LT(kink_of_head(result), 0.1);
  EXPECT_LT(cost.clips.at(0).jolt, 0.1);
}

TEST(LoopClips, ASnapInTheMiddleOfATakeExcusesNoKinkAtItsSeam) {
  Document source = biped_with(walk_along(straight(1.2)));
  bend(source, "Spine", [](double t) {
    return 0.3 * std::sin(std::numbers::pi * t) + 0.05 * t +
           std::max(0.2 - 3 * std::abs(t - 0.5), 0.0);
  });
  EXPECT_LT(kink_of_head(edited(edit::loop_clips(source, every_clip)).document), 0.1);
}

TEST(LoopClips, AClosingFrameThatDoesNotQuiteFitLeavesNoLurch) {
  Document source = biped_with(walk_along(straight(1.2), 1 - a_frame));
  source.clips[0].tracks.push_back(
      sampled_track(spine, Part::rotation, 30, 1 - a_frame, [](double t) {
        return from_axis_angle(Vec3d{1, 0, 0}, 0.06 * t);
      }));
  const auto [result, cost] = edited(edit::loop_clips(source, every_clip));
  ASSERT_TRUE(cost.clips.at(0).before.lacks_closing_frame);
  EXPECT_NEAR(result.clips[0].end, 1, 1e-6);
  EXPECT_LT(jump_of(result, {0, 0, 1.2}), 1e-3);
  EXPECT_LT(kink_of_head(result), 0.1);  // The first frame alone would leave 1 m/s.
}

TEST(LoopClips, ClosesChannelsAndLeavesASmoothCycleAsItIs) {
  Document source = biped_with(walk_along(straight(1.2)));
  source.clips[0].channels = {{.node = head, .name = "glow", .times = {0, 1}, .values = {0.25, 1}}};
  const Document result = edited(edit::loop_clips(source, every_clip)).document;
  EXPECT_LT(furthest_vertex(source, result), 0.003);
  EXPECT_EQ(result.clips[0].channels[0].values.back(), 0.25);
  EXPECT_THAT(edit::loop_clips(source, std::vector<std::string>{"run"}).error().message,
              HasSubstr("no clip is called \"run\""));
}

TEST(PinFeet, TakesTheSlideOutAndKeepsTheLegsAndTheLoop) {
  // The hips go 0.15 further in a second than the steps take them, so each contact slides 0.09.
  Document source = biped_with(walk_along(straight(1.2)));
  shift_hips(source.clips[0], [](double t) { return Vec3d{0, 0, 0.15 * t}; });
  ASSERT_NEAR(slide_of(source, "LeftFoot", 0.1, 0.7), 0.09, 0.005);
  const auto [result, cost] = edited(edit::pin_feet(source, every_clip));
  EXPECT_NEAR(cost.clips.at(0).slide_before, 0.09, 0.01);
  EXPECT_LT(cost.clips[0].slide_after, 0.001);
  EXPECT_LT(slide_of(result, "LeftFoot", 0.12, 0.68), 0.002);
  EXPECT_LT(slide_of(result, "RightToe", 0.62, 1), 0.002);
  EXPECT_LT(jump_of(result, {0, 0, 1.35}), 1e-4);
  const When late{0, 0.65};
  EXPECT_NEAR(length(place_of(result, "LeftFoot", late) - place_of(result, "LeftLeg", late)), 0.46,
              1e-5);
}

TEST(PinFeet, EvensTheStanceOfAWalkOnTheSpot) {
  Document source = biped_with(walk_along(straight(1.2)));
  shift_hips(source.clips[0], [](double t) {
    return Vec3d{0, 0, 0.02 * std::sin(4 * std::numbers::pi * t) - 1.2 * t};
  });
  const Document result = edited(edit::pin_feet(source, every_clip)).document;
  const auto unevenness = [](const Document& document) {
    const Vec3d passed =
        place_of(document, "LeftFoot", {0, 0.65}) - place_of(document, "LeftFoot", {0, 0.15});
    return slide_of(document, "LeftFoot", 0.15, 0.65, passed / 0.5);
  };
  EXPECT_GT(unevenness(source), 0.03);
  EXPECT_LT(unevenness(result), 0.002);
}

TEST(PinFeet, RefusesAModelWithoutLegs) {
  Document source = character();
  source.clips.push_back(walk());
  EXPECT_THAT(edit::pin_feet(source, every_clip).error().message, HasSubstr("no limb"));
}

}  // namespace
}  // namespace rigor::test
