#include "fixture.hpp"

namespace rigor::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The hips stretch upwards during the walk, and every joint follows `rule`.
Document stretchy(ScaleRule rule, bool spine_bends) {
  Document document = character();
  for (doc::Node& node : document.nodes) node.rule = rule;
  doc::Clip& clip = document.clips.emplace_back(walk());
  if (!spine_bends) clip.tracks.pop_back();
  clip.tracks.push_back(sampled_track(hips, Part::scale, 2, 1, [](double t) {
    return Vec3d{1, 1 + t, 1};
  }));
  return document;
}

std::vector<std::string> frames_of(const edit::RefitCost& cost) {
  std::vector<std::string> names;
  names.reserve(cost.splits.size());
  for (const Split& split : cost.splits) names.push_back(split.frame_name);
  return names;
}

TEST(Refit, AnEngineThatMultipliesVqvsNeedsNoNewNode) {
  const Document source = stretchy(ScaleRule::compensate, true);
  const auto [result, cost] = edited(edit::refit(source, {{ScaleRule::aligned}}));
  EXPECT_THAT(cost.splits, IsEmpty());
  EXPECT_THAT(cost.refitted, ElementsAre(spine));
  EXPECT_LT(furthest_vertex(source, result, ScaleRule::softimage), 1e-3);
}

TEST(Refit, AnEngineThatMultipliesMatricesNeedsOneOnlyForALocalShear) {
  for (const bool bends : {false, true}) {
    const Document source = stretchy(ScaleRule::compensate, bends);
    const auto [result, cost] = edited(edit::refit(source, {{ScaleRule::classic}}));
    EXPECT_EQ(frames_of(cost),
              bends ? std::vector<std::string>{"Hips.frame"} : std::vector<std::string>{});
    EXPECT_LT(furthest_vertex(source, result, ScaleRule::classic), 1e-3);
  }
}

TEST(Refit, AQuarterTurnSuitsEitherKindOfEngineButNotBothAtOnce) {
  Document source = stretchy(ScaleRule::softimage, false);
  source.nodes[spine].rest.rotation = from_axis_angle(Vec3d{0, 0, 1}, radians(90.0));
  const auto [result, cost] = edited(edit::refit(source, {{ScaleRule::classic}}));
  EXPECT_THAT(cost.splits, IsEmpty());
  EXPECT_LT(furthest_vertex(source, result, ScaleRule::classic), 1e-3);
  EXPECT_THAT(frames_of(edited(edit::refit(source)).cost), ElementsAre("Hips.frame"));
}

TEST(Refit, NewKeysFollowACurveFromTimesThatHalveTheSourcesInterval) {
  Document source;
  source.nodes = {{.name = "arm"}, {.name = "hand", .parent = 0, .rule = ScaleRule::compensate}};
  const Track stretch{0, Part::scale, Interpolation::linear, {0, 1}, {1, 1, 1, 1, 3, 1}};
  source.clips.push_back({.name = "stretch", .end = 1, .tracks = {stretch}});
  const auto [result, cost] =
      edited(edit::refit(source, {.rules = {ScaleRule::aligned}, .track_tolerance = 1e-4}));
  ASSERT_EQ(cost.tracks_written, 1);
  const Track& undone = result.clips[0].tracks.back();
  for (int step = 0; step <= 1000; ++step) {
    const double time = step / 1000.0;
    const Vec3d wanted{1, 1 / (1 + 2 * time), 1};
    ASSERT_LE(length(Keys<Vec3d>(undone).at(time) - wanted), 1e-4 * length(wanted)) << time;
  }
  // The best placed keys would be 35, and the closest of them 1/76 of a second apart.
  EXPECT_LE(undone.times.size(), 60);
  for (const float time : undone.times) EXPECT_EQ(std::fmod(time * 128, 1), 0) << time;
}

TEST(Refit, AScaleThatReachesZeroIsNeverDividedBy) {
  Document source = stretchy(ScaleRule::compensate, false);
  source.clips[0].tracks.back().values = {1, 1, 1, -1, -1, -1};
  const auto [result, cost] = edited(edit::refit(source, {{ScaleRule::aligned}}));
  EXPECT_THAT(frames_of(cost), ElementsAre("Hips.frame"));
  EXPECT_LT(furthest_vertex(source, result), 1e-3);
}

TEST(Refit, AMirrorNeedsNothingUnlessAnEngineFollowsSoftimage) {
  Document source = character();
  source.clips.push_back(walk());
  source.nodes[hips].rest.scale = {-1, 1, 1};
  const auto cost =
      edited(edit::refit(source, {{ScaleRule::classic, ScaleRule::aligned}, true})).cost;
  EXPECT_THAT(cost.refitted, IsEmpty());
  EXPECT_THAT(cost.splits, IsEmpty());
  EXPECT_LT(furthest_vertex(source, edited(edit::refit(source)).document, ScaleRule::softimage),
            1e-3);
}

TEST(Refit, RefusesASplitThatAnExtensionWouldNotSurvive) {
  Document source = stretchy(ScaleRule::softimage, true);
  source.nodes[hips].extensions.push_back({"VRMC_vrm", "extensions", true});
  EXPECT_THAT(edit::refit(source).error().message, HasSubstr("VRMC_vrm"));
  EXPECT_TRUE(edit::refit(source, {{ScaleRule::softimage}}));
  EXPECT_FALSE(edit::refit(source, {{ScaleRule::compensate}}));
}

}  // namespace
}  // namespace rigor::test
