#include <ranges>

#include "fixture.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::test {
namespace {

static_assert(std::ranges::forward_range<PassedEvents>);

const Skeleton& hips_and_arm() {
  static const Skeleton skeleton = built(Skeleton::build({{}, {.parent = 0}, {.parent = 1}}));
  return skeleton;
}

/// A clip from `start` to `end` that holds every joint at `x`.
Clip held_at(float x, float start = 0, float end = 1, const ClipExtras& extras = {}) {
  std::vector<Track> tracks;
  tracks.reserve(3);
  for (std::uint32_t joint = 0; joint < 3; ++joint)
    tracks.push_back(
        {joint, Part::translation, Interpolation::linear, {start, end}, {x, 0, 0, x, 0, 0}});
  return built(built(Clip::build(hips_and_arm(), tracks)).with(extras));
}

TEST(Override, AMaskedLayerOfWeightOneIsItsClipWhateverElsePlays) {
  const Clip walk = held_at(1);
  const Clip run = held_at(3);
  const Clip wave = held_at(10);
  const std::vector<float> arm = subtree_mask(hips_and_arm(), 1);
  EXPECT_EQ(arm, (std::vector<float>{0, 1, 1}));
  std::array layers{Layer{.clip = &wave, .mask = arm, .overrides = true}, Layer{&run, 0, 0.5F}};
  Workspace workspace(hips_and_arm());
  Pose pose(3);
  sample(hips_and_arm(), {&walk, 0, layers}, pose, workspace);
  EXPECT_EQ(pose.get(0).translation.x, 2);
  EXPECT_EQ(pose.get(2).translation.x, 10);

  layers[0].weight = 0.25F;
  sample(hips_and_arm(), {&walk, 0, layers}, pose, workspace);
  EXPECT_EQ(pose.get(2).translation.x, 4);
}

TEST(Loops, WrapForwardsAndBackwards) {
  const Clip clip = held_at(0, 1, 3);
  EXPECT_EQ(wrap(clip, 3), 1);
  EXPECT_EQ(wrap(clip, 0.5), 2.5);
  EXPECT_EQ(wrap(clip, 2e6 + 1.25), 1.25);
  EXPECT_EQ(wrap(built(Clip::build(hips_and_arm(), {})), 7), 0);
}

constexpr std::array<std::string_view, 2> feet{"left", "right"};

TEST(Cycle, ClipsAtOnePhaseHaveTheSameFootDown) {
  const std::array walk_steps{Event{0.2F, "right"}, Event{0.5F, "cough"}, Event{0.9F, "left"}};
  const std::array run_steps{Event{0, "left"}, Event{0.5F, "right"}, Event{1, "left"},
                             Event{1.25F, "right"}};
  const Cycle walk = built(Cycle::build(held_at(0, 0, 1, {.events = walk_steps}), feet));
  const Cycle run = built(Cycle::build(held_at(0, 0, 1.5F, {.events = run_steps}), feet));
  EXPECT_DOUBLE_EQ(walk.seconds(), 1);
  EXPECT_DOUBLE_EQ(run.seconds(), 0.75);
  for (const auto& [phase, walked, ran] :
       {std::array{0.0, 0.9, 0.0}, {0.5, 1.2, 0.5}, {1.25, 2.05, 1.125}, {-0.5, 0.2, -0.25}}) {
    EXPECT_NEAR(walk.time_at(phase), walked, 1e-6);
    EXPECT_NEAR(run.time_at(phase), ran, 1e-6);
    EXPECT_NEAR(walk.phase_at(walked), phase, 1e-6);
    EXPECT_NEAR(run.phase_at(ran), phase, 1e-6);
  }
  const Layer layer = walk.play(0, 0.5, 0.7F);
  EXPECT_NEAR(layer.time, 0.2, 1e-6);
  EXPECT_NEAR(layer.elapsed, 0.3, 1e-6);
  EXPECT_DOUBLE_EQ(Cycle(held_at(0, 1, 3)).time_at(1.25), 3.5);
}

TEST(Cycle, RefusesMarkersThatAreMissingOrOutOfTurn) {
  const std::array limp{Event{0, "left"}, Event{0.2F, "right"}, Event{0.5F, "left"}};
  EXPECT_THAT(Cycle::build(held_at(0, 0, 1, {"limp", {}, {}, limp}), feet).error().message,
              testing::HasSubstr("clip 'limp': its markers do not take turns"));
  EXPECT_THAT(Cycle::build(held_at(0), feet).error().message,
              testing::HasSubstr("no event called 'left'"));
}

/// Goes `stride` along z in a second, and turns `angle` about y as it does.
Clip travelling(float stride, float angle, float x = 0) {
  Track turn{0, Part::rotation, Interpolation::linear, {0, 1}};
  for (const double by : {0.0F, angle})
    append_value(turn.values, from_axis_angle(Vec3d{0, 1, 0}, by));
  const std::array tracks{
      Track{0, Part::translation, Interpolation::linear, {0, 1}, {5, 0, 0, 5, 0, stride}}, turn};
  return held_at(x, 0, 1, {.root_motion = tracks});
}

TEST(RootMotion, GoesRoundASquareAcrossLoopsAndBackAgain) {
  const Clip clip = travelling(2, radians(90.0F));
  EXPECT_THAT(root_motion(clip, 0, 1).translation, IsNear(Vec3d{0, 0, 2}, 1e-6));
  EXPECT_THAT(root_motion(clip, 0, 2).translation, IsNear(Vec3d{2, 0, 2}, 1e-6));
  EXPECT_THAT(root_motion(clip, 0, -1).translation, IsNear(Vec3d{2, 0, 0}, 1e-6));
  EXPECT_THAT(to_affine(root_motion(clip, 0.3, 4.3)), IsNear(Affined{}, 1e-6));

  VQf place;
  for (int frame = 0; frame < 25; ++frame)
    place = mul(root_motion(clip, frame * 0.1, (frame + 1) * 0.1), place);
  EXPECT_THAT(place.translation, IsNear(Vec3d{2, 0, 1}, 1e-5));
  EXPECT_THAT(to_affine(mul(root_motion(clip, 2.5, 0), place)), IsNear(Affined{}, 1e-5));
}

TEST(RootMotion, BlendsAsThePoseDoesAtItsJoint) {
  const Clip walk = travelling(1, 0, 1);
  const Clip run = travelling(3, 0, 3);
  const Clip wave = held_at(0);
  const std::vector<float> arm = subtree_mask(hips_and_arm(), 1);
  Workspace workspace(hips_and_arm());
  Pose pose(3);
  for (const bool overrides : {false, true}) {
    for (const float weight : {0.0F, 0.3F, 1.0F, 2.0F}) {
      // Half a second each, across a loop. A clip's stride is the x that it holds.
      const std::array layers{
          Layer{.clip = &run,
                .time = 0.25F,
                .weight = weight,
                .overrides = overrides,
                .elapsed = 0.5F},
          Layer{.clip = &walk, .weight = 0.4F, .elapsed = 0.5F},
          Layer{.clip = &wave, .mask = arm, .overrides = true, .elapsed = 0.5F}};
      const Character character{.clip = &walk, .time = 0.1F, .layers = layers, .elapsed = 0.5F};
      sample(hips_and_arm(), character, pose, workspace);
      EXPECT_NEAR(root_motion(character).translation.z, pose.get(0).translation.x / 2, 1e-6);
    }
  }
}

TEST(Channels, AreSampledAndBlendedWithThePose) {
  const std::array channels{Channel{"smile", 2, 0.5F}, Channel{"grip", 0, 7}};
  const std::array rising{ChannelTrack{0, Interpolation::linear, {0, 2}, {0, 1}}};
  const std::array both{ChannelTrack{1, Interpolation::step, {0}, {9}},
                        ChannelTrack{0, Interpolation::step, {0}, {1}}};
  const Clip talk = held_at(0, 0, 1, {.channels = rising});
  const Clip grin = held_at(0, 0, 1, {.channels = both});
  EXPECT_EQ(talk.end(), 2);

  std::array<float, 2> values{};
  sample(channels, {&talk, 0.5F}, values);
  EXPECT_EQ(values, (std::array{0.25F, 7.0F}));
  sample(channels, {&talk, NAN}, values);
  EXPECT_EQ(values[0], 0) << "the first key, as for a pose";
  const std::vector<float> arm = subtree_mask(hips_and_arm(), 1);
  const std::array layers{
      Layer{&grin, 0, 0.5F, arm},
      Layer{.clip = &grin, .weight = 0.5F, .difference_from = &hips_and_arm().rest_pose()}};
  sample(channels, {&talk, 0.5F, layers}, values);
  EXPECT_EQ(values, (std::array{0.875F, 8.0F}));
}

TEST(Channels, AnAdditiveLayerAtItsOwnReferenceFrameChangesNone) {
  const std::array channels{Channel{"smile", 2, 0.125F}};
  const std::array rising{ChannelTrack{0, Interpolation::linear, {0, 1}, {0.5F, 1}}};
  const Clip talk = held_at(0, 0, 1, {.channels = rising});
  Pose reference(3);
  std::array<float, 1> values{};
  for (const float time : {0.0F, 0.5F}) {
    sample(talk, time, reference);
    Layer layer{.clip = &talk, .time = time, .difference_from = &reference};
    sample(channels, {&talk, 0, {&layer, 1}}, values);
    EXPECT_EQ(values[0], 0.5F);
    layer.time += 0.5F;
    sample(channels, {&talk, 0, {&layer, 1}}, values);
    EXPECT_EQ(values[0], 0.75F);
  }
  const std::array given{0.25F};
  const Layer layer{
      .clip = &talk, .time = 1, .difference_from = &reference, .channels_from = given};
  sample(channels, {&talk, 0, {&layer, 1}}, values);
  EXPECT_EQ(values[0], 1.25F);
}

std::string names_between(const Clip& clip, double from, double to) {
  std::string names;
  for (const Event event : events_between(clip, from, to)) names += event.name;
  return names;
}

TEST(Events, ComeExactlyOnceALoopInOrderEitherWay) {
  const std::array events{Event{1, "z"}, Event{0, "a"}, Event{0.5F, "m"}};
  const Clip clip = built(pack(held_at(0, 0, 1, {.events = events}))).clip;
  EXPECT_EQ(names_between(clip, 0, 0.5), "a");
  EXPECT_EQ(names_between(clip, 0.5, 1), "mz");
  EXPECT_EQ(names_between(clip, 0.75, 2.25), "zamza");
  EXPECT_EQ(names_between(clip, 0.25, -0.75), "azm");
  EXPECT_EQ(names_between(held_at(0), 0, 5), "");

  Random random(55);
  std::string heard;
  for (double time = 0; time < 4;) {
    const double next = std::min(
        random.index(3) == 0 ? std::ceil(time * 2) / 2 : time + random.between(0, 0.4), 4.0);
    heard += names_between(clip, std::exchange(time, next), next);
  }
  EXPECT_EQ(heard, "amzamzamzamz");
}

TEST(Extras, ThatAreNotGivenAreKept) {
  const std::array steps{Event{0.5F, "step"}};
  const Clip clip = built(built(travelling(2, 0).with({.name = "walk"})).with({.events = steps}));
  EXPECT_EQ(clip.name(), "walk");
  EXPECT_NEAR(root_motion(clip, 0, 1).translation.z, 2, 1e-6);
  EXPECT_EQ(names_between(built(clip.with({.name = "stroll"})), 0, 1), "step");

  const Clip bare = clip.without_extras();
  EXPECT_EQ(bare.name(), "");
  EXPECT_EQ(root_motion(bare, 0, 1).translation.z, 0);
  EXPECT_EQ(names_between(bare, 0, 1), "");
}

TEST(Extras, AreRefusedWithTheirPlace) {
  const Clip clip = held_at(0);
  const std::array twice{ChannelTrack{3, Interpolation::step, {0}, {1}},
                         ChannelTrack{3, Interpolation::step, {0}, {1}}};
  const std::array grows{Track{0, Part::scale, Interpolation::step, {0}, {1, 1, 1}}};
  const std::array never{Event{NAN, "step"}};
  EXPECT_EQ(clip.with({.channels = twice}).error().place, "channel 3");
  EXPECT_EQ(clip.with({.root_motion = grows}).error().place, "root motion");
  EXPECT_EQ(clip.with({.events = never}).error().place, "event 'step'");
}

TEST(MorphTargets, ApplyBeforeTheSkin) {
  const std::vector<Vec3f> bind{{1, 0, 0}, {0, 1, 0}};
  const std::vector<Vec3f> normals{{0, 0, 1}, {0, 0, 1}};
  const std::vector<Influences> influences(2);
  const std::array<std::uint32_t, 1> second{1};
  const std::array offsets{Vec3f{0, 4, 0}};
  const std::array tilts{Vec3f{2, 0, 0}};
  const std::array targets{MorphTarget{1, second, offsets, tilts}};
  const std::array palette{to_float3x4(to_affine(VQSf{.translation = {0, 0, 5}, .scale = 2}))};
  std::vector<Vec3f> positions(2);
  std::vector<Vec3f> turned(2);
  deform({bind, normals, influences, targets}, palette, positions, turned, std::array{9.0F, 0.5F});
  EXPECT_EQ(positions, (std::vector<Vec3f>{{2, 0, 5}, {0, 6, 5}}));
  EXPECT_THAT(turned[1], IsNear(normalize(Vec3d{1, 0, 1}), one_step));
}

}  // namespace
}  // namespace rigor::test
