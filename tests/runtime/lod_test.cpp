#include "fixture.hpp"
#include "rigor/tracks/keys.hpp"

namespace rigor::test {
namespace {

SUITE_ON_EVERY_TARGET(Lods);

/// A turn about z, from `from` radians to `to` in a second.
Track swing(std::uint32_t joint, double from, double to) {
  Track track{joint, Part::rotation};
  for (int frame = 0; frame <= 30; ++frame) {
    track.times.push_back(static_cast<float>(frame / 30.0));
    append_value(track.values, from_axis_angle(Vec3d{0, 0, 1}, std::lerp(from, to, frame / 30.0)));
  }
  return track;
}

/// Bound in the rest pose, with an entry for each of `joints`.
Skin skin_on(const Skeleton& skeleton, const std::vector<std::uint32_t>& joints) {
  const std::vector<Affinef> rest = world_of(skeleton, skeleton.rest_pose());
  std::vector<Affinef> binds(joints.size());
  std::ranges::transform(joints, binds.begin(), [&](std::size_t i) { return inverse(rest[i]); });
  return built(Skin::build(skeleton, joints, binds));
}

/// The furthest that the level's first skin and clip put a point from where the tracks do, in
/// doubles. The points are `reach` from each joint of the skin, at rest.
double worst_lod_error(const Lod& lod, const Skeleton& whole, const Skin& skin,
                       std::span<const Track> tracks, double reach) {
  const std::vector<Affinef> rest = world_of(whole, whole.rest_pose());
  std::vector<Character> characters(23);
  for (std::size_t i = 0; i < characters.size(); ++i)
    characters[i] = {lod.clips.data(), static_cast<float>(i) / 22};
  std::vector<Float3x4> palettes(characters.size() * skin.size());
  Workspace workspace(lod.skeleton);
  animate(lod.skeleton, lod.skins[0], characters, palettes, workspace);

  double worst = 0;
  for (std::size_t i = 0; i < characters.size(); ++i) {
    const auto world =
        expected_world(whole.joints(), expected_locals(whole, tracks, characters[i].time));
    for (std::size_t entry = 0; entry < skin.size(); ++entry) {
      const std::uint32_t joint = skin.joints()[entry];
      const Affined wanted = mul(cast<double>(skin.inverse_bind(entry)), world[joint]);
      const Affined got = cast<double>(to_affine(palettes[i * skin.size() + entry]));
      for (std::size_t way = 0; way < 6; ++way) {
        Vec3d point = cast<double>(rest[joint].origin);
        point[way / 2] += way % 2 == 0 ? reach : -reach;
        worst = worse(worst, length(transform_point(point, got) - transform_point(point, wanted)));
      }
    }
  }
  return worst;
}

/// An arm that swings, with a finger that twitches and one that is curled, beside a camera.
struct Arm {
  Skeleton skeleton = built(Skeleton::build({
      {.name = "camera"},
      {.name = "shoulder"},
      {.name = "twitching", .parent = 3, .rest = {.translation = {0.1F, 0, 0}}},
      {.name = "hand", .parent = 1, .rest = {.translation = {0.5F, 0, 0}}},
      {.name = "curled", .parent = 3, .rest = {.translation = {0.1F, 0.02F, 0}}},
      {.name = "tip", .parent = 4, .rest = {.translation = {0.05F, 0, 0}}},
  }));
  Skin skin = skin_on(skeleton, {5, 1, 2, 3, 4});
  std::vector<Track> tracks{swing(0, 0, 1), swing(1, 0, 2), swing(2, -0.2, 0.2), swing(3, 0, 1),
                            swing(4, 1.5, 1.55)};
  Clip clip = built(Clip::build(skeleton, tracks));

  [[nodiscard]] Result<Lod> reduced(const LodOptions& options) const {
    return make_lod(skeleton, {&skin, 1}, {&clip, 1}, options);
  }
};

TEST_P(Lods, LeaveOutWhatMovesLessThanTheTolerance) {
  const Arm arm;
  using Joints = std::vector<std::uint32_t>;
  // The twitch moves a point 3 cm away by 6 mm. The curled finger moves one by 2 mm.
  for (const auto& [tolerance, left] : {std::pair(0.001, Joints{1, 2, 3, 4}),
                                        {0.004, Joints{1, 2, 3}},
                                        {0.01, Joints{1, 3}},
                                        {0.3, Joints{1}}}) {
    const Lod lod = built(arm.reduced({.tolerance = tolerance}));
    EXPECT_EQ(lod.joints, left) << tolerance;
    EXPECT_EQ(lod.skeleton.joints()[0].name, "shoulder");
    EXPECT_LE(worst_lod_error(lod, arm.skeleton, arm.skin, arm.tracks, 0.03), lod.error);
    EXPECT_LE(lod.error, tolerance);
  }
}

TEST_P(Lods, HoldTheirToleranceOnRandomRigsUnderEveryRule) {
  Random random(41);
  for (const RuleChoice rule : rule_choices) {
    const Skeleton skeleton =
        built(Skeleton::build(random_joints(random, 9, rule, Scales::positive)));
    const Skin skin = skin_on(skeleton, {0, 1, 2, 3, 4, 5, 6, 7, 8, 2});
    std::vector<Track> tracks;
    tracks.reserve(skeleton.size());
    for (std::uint32_t joint = 0; joint < skeleton.size(); ++joint)
      tracks.push_back(swing(joint, 1, 1 + std::pow(10, random.between(-4, 0))));
    const Clip clip = built(Clip::build(skeleton, tracks));
    const Lod lod =
        built(make_lod(skeleton, {&skin, 1}, {&clip, 1}, {.tolerance = 0.05, .reach = 0.2}));
    EXPECT_LT(lod.skeleton.size(), skeleton.size());
    EXPECT_LE(worst_lod_error(lod, skeleton, skin, tracks, 0.2), 0.05);
  }
}

TEST(Lods, AVertexFarFromItsJointKeepsTheJoint) {
  const Arm arm;
  const std::array positions{Vec3f{1.6F, 0, 0}};
  const std::array influences{Influences{.entries = {2}}};
  const std::array meshes{
      SkinnedVertices{&arm.skin, {.positions = positions, .influences = influences}}};
  EXPECT_FALSE(built(arm.reduced({.tolerance = 0.01})).skeleton.find("twitching"));
  EXPECT_TRUE(built(arm.reduced({.tolerance = 0.01, .meshes = meshes})).skeleton.find("twitching"));
}

TEST(Lods, KeepTheJointsThatAreAskedForAndAClipsExtras) {
  Arm arm;
  const std::array travel{
      Track{3, Part::translation, Interpolation::linear, {0, 2}, {0, 0, 0, 0, 0, 4}}};
  const std::array events{Event{0.5F, "step"}};
  arm.clip = built(arm.clip.with({.name = "wave", .root_motion = travel, .events = events}));
  const std::array<std::uint32_t, 2> keep{0, 5};
  const Lod lod = built(arm.reduced({.tolerance = 0.3, .keep = keep}));
  EXPECT_EQ(lod.joints, (std::vector<std::uint32_t>{0, 1, 3, 4, 5}));
  const Clip& clip = lod.clips[0];
  EXPECT_EQ(clip.name(), "wave");
  EXPECT_EQ(clip.end(), 2);
  EXPECT_EQ(std::ranges::distance(events_between(clip, 0, 1)), 1);
  EXPECT_NEAR(root_motion({.clip = &clip, .time = 1, .elapsed = 1}).translation.z, 2, 1e-5);
  const auto bytes =
      built(write_rig({.skeleton = lod.skeleton, .clips = lod.clips, .skins = lod.skins}));
  EXPECT_EQ(built(Rig::open(bytes)).skins()[0].size(), arm.skin.size());
}

TEST(Lods, RefuseBadOptions) {
  const Arm arm;
  const std::array<std::uint32_t, 1> beyond{6};
  EXPECT_EQ(arm.reduced({.tolerance = 0}).error().place, "tolerance");
  EXPECT_EQ(arm.reduced({.reach = NAN}).error().place, "reach");
  EXPECT_EQ(arm.reduced({.keep = beyond}).error().place, "keep");
  EXPECT_EQ(make_lod(arm.skeleton, {}, {}).error().place, "skins");
}

}  // namespace
}  // namespace rigor::test
