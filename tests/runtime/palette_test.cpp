#include <numeric>

#include "fixture.hpp"

namespace rigor::test {
namespace {

SUITE_ON_EVERY_TARGET(Palettes);

/// Five characters, so that four walk together and one alone, each at its own time, on a skin that
/// takes the joints in an order of its own.
struct Cast {
  Skeleton skeleton;
  std::optional<Skin> skin;
  std::optional<Clip> clip;
  std::vector<Character> characters;
  std::vector<Affined> wanted;

  Cast(Random& random, std::size_t size, RuleChoice rule, Scales scales)
      : skeleton(built(Skeleton::build(random_joints(random, size, rule, scales)))) {
    std::vector<std::uint32_t> joints(size);
    std::vector<Affinef> binds(size);
    for (std::size_t i = 0; i < size; ++i) {
      joints[i] = static_cast<std::uint32_t>(random.index(size));
      binds[i] = cast<float>(to_affine(random.vqv(scales)));
    }
    skin = built(Skin::build(skeleton, joints, binds));
    const std::vector<Track> tracks = dense_tracks(random, size, scales);
    clip = built(Clip::build(skeleton, tracks));
    for (const float time : {0.125F, 0.875F, 0.25F, 0.5F, 1.0F}) {
      characters.push_back({&*clip, time});
      const auto world = expected_world(skeleton.joints(), expected_locals(skeleton, tracks, time));
      for (std::size_t i = 0; i < size; ++i)
        wanted.push_back(mul(cast<double>(binds[i]), world[joints[i]]));
    }
  }
};

TEST_P(Palettes, MatricesAreTheInverseBindThenTheWorldUnderEveryRule) {
  Random random(9);
  for (const std::size_t size : edge_sizes) {
    for (const RuleChoice rule : rule_choices) {
      const Cast cast(random, size, rule, Scales::mirrored);
      Workspace workspace(cast.skeleton);
      std::vector<Float3x4> rows(cast.wanted.size());
      std::vector<Float4x4> squares(cast.wanted.size(),
                                    {{7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7, 7}});
      animate(cast.skeleton, *cast.skin, cast.characters, rows, workspace);
      animate(cast.skeleton, *cast.skin, cast.characters, squares, workspace);
      EXPECT_LE(worst_gap(rows, cast.wanted), whole_rig);
      for (std::size_t i = 0; i < rows.size(); ++i)
        ASSERT_EQ(squares[i].values, to_4x4(to_affine(rows[i])));
    }
  }
}

/// A clip that leaves most joints, and most parts of the others, as they rest.
struct SparseClip {
  Skeleton skeleton;
  std::vector<Track> tracks{};
  std::optional<Clip> clip{};

  SparseClip(Random& random, Skeleton own) : skeleton(std::move(own)) {
    for (std::uint32_t i = 0; i < 3 * skeleton.size(); ++i) {
      if (random.index(i % 3 == 0 ? 12 : 50) != 0) continue;
      tracks.push_back(random_track(random, i / 3, static_cast<Part>(i % 3), Interpolation::linear,
                                    1 + random.index(3)));
    }
    clip = built(Clip::build(skeleton, tracks));
  }

  [[nodiscard]] std::vector<VQVd> at(double time) const {
    return expected_locals(skeleton, tracks, time);
  }
};

/// Every joint once; or half as many entries, on any joints, of which some are equal.
Skin random_skin(Random& random, const Skeleton& skeleton, bool is_whole) {
  std::vector<std::uint32_t> joints(skeleton.size());
  std::iota(joints.begin(), joints.end(), 0U);
  if (!is_whole) joints.resize(joints.size() / 2);
  joints.push_back(0);
  std::vector<Affinef> binds(joints.size());
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const bool repeats = !is_whole && i % 3 == 2;
    if (!is_whole)
      joints[i] =
          repeats ? joints[i - 1] : static_cast<std::uint32_t>(random.index(skeleton.size()));
    binds[i] = repeats ? binds[i - 1] : cast<float>(to_affine(random.vqv(Scales::positive)));
  }
  return built(Skin::build(skeleton, joints, binds));
}

TEST_P(Palettes, JointsWithoutTracksRestWhoeverPlaysBesideThem) {
  Random random(11);
  for (const std::size_t size : {1, 17, 70, 340}) {
    std::vector<Joint> joints = random_joints(random, size, ScaleRule::classic, Scales::mirrored);
    if (size == 17) {
      for (Joint& joint : joints) joint.shear.y.x = 0.25F;
    }
    const Skeleton skeleton = built(Skeleton::build(joints));
    for (Joint& joint : joints) joint.rest.translation.y += 0.5F;
    const Skeleton taller = built(Skeleton::build(joints));
    const std::array clips{SparseClip(random, skeleton), SparseClip(random, skeleton),
                           SparseClip(random, taller)};
    std::vector<float> mask(size);
    for (float& weight : mask) weight = static_cast<float>(random.index(3)) / 2;

    // Fours on one clip, on two, in cross-fades, and with the other skeleton's; then three alone.
    constexpr std::string_view own = "0000010101010020201";
    constexpr std::string_view over = "--------10-1-2----0";
    std::vector<Layer> layers(own.size());
    std::vector<Character> characters(own.size());
    std::vector<std::vector<Affined>> worlds(own.size());
    for (std::size_t i = 0; i < own.size(); ++i) {
      const auto time = static_cast<float>(random.between(0, 1));
      const SparseClip& base = clips.at(own[i] - '0');
      characters[i] = {&*base.clip, time};
      std::vector<VQVd> locals = base.at(time);
      if (over[i] != '-') {
        const SparseClip& faded = clips.at(over[i] - '0');
        layers[i] = {.clip = &*faded.clip, .time = 0.5F, .weight = 0.75F, .mask = mask};
        characters[i].layers = {&layers[i], 1};
        const std::vector<VQVd> to = faded.at(0.5);
        for (std::size_t j = 0; j < size; ++j) locals[j] = lerp(locals[j], to[j], 0.75 * mask[j]);
      }
      worlds[i] = expected_world(skeleton.joints(), locals);
    }

    Workspace workspace(skeleton);
    for (const Skin& skin :
         {random_skin(random, skeleton, false), random_skin(random, skeleton, true),
          random_skin(random, taller, true)}) {
      std::vector<Affined> wanted;
      wanted.reserve(worlds.size() * skin.size());
      for (const std::vector<Affined>& world : worlds) {
        for (std::size_t i = 0; i < skin.size(); ++i)
          wanted.push_back(mul(cast<double>(skin.inverse_bind(i)), world[skin.joints()[i]]));
      }
      std::vector<Float3x4> palettes(wanted.size());
      animate(skeleton, skin, characters, palettes, workspace);
      EXPECT_LE(worst_gap(palettes, wanted), whole_rig) << size << ' ' << skin.size();
    }
  }
}

TEST_P(Palettes, ARootWithoutTracksStillMovesByTheOrigin) {
  const Skeleton skeleton = built(Skeleton::build({{.rest = {.translation = {5, 0, 0}}}, {}}));
  const Track slide{1, Part::translation, Interpolation::linear, {0, 1}, {0, 0, 0, 1, 0, 0}};
  const Clip clip = built(Clip::build(skeleton, {&slide, 1}));
  const Skin skin = built(Skin::build(skeleton, std::array{0U, 1U}));
  std::array<Character, 4> characters;
  characters.fill({&clip, 1});
  characters[2].origin = {2, 0, 0};
  Workspace workspace(skeleton);
  std::array<Float3x4, 8> palettes;
  animate(skeleton, skin, characters, palettes, workspace);
  std::array<float, 8> places{};
  for (std::size_t i = 0; i < places.size(); ++i) places[i] = palettes[i].rows[0][3];
  EXPECT_EQ(places, (std::array<float, 8>{5, 1, 5, 1, 3, -1, 5, 1}));
}

TEST_P(Palettes, DualQuaternionsHoldARigidRig) {
  Random random(10);
  for (const std::size_t size : edge_sizes) {
    const Cast cast(random, size, {}, Scales::one);
    Workspace workspace(cast.skeleton);
    std::vector<DualQuatf> palettes(cast.wanted.size());
    EXPECT_LE(animate(cast.skeleton, *cast.skin, cast.characters, palettes, workspace), whole_rig);
    EXPECT_LE(worst_gap(palettes, cast.wanted), whole_rig);
  }
}

TEST_P(Palettes, DualQuaternionsReportTheScaleThatTheyDrop) {
  const VQVf rest{from_axis_angle<float>({1, 2, 3}, 2), {4, 5, 6}, {1, 1.5F, 1}};
  const Skeleton skeleton = built(Skeleton::build({{.rest = rest}}));
  const Skin skin = built(Skin::build(skeleton, std::array{0U}));
  Workspace workspace(skeleton);
  std::array<DualQuatf, 1> palette;
  EXPECT_NEAR(make_palette(skeleton, skin, skeleton.rest_pose(), palette, workspace), 0.5, 1e-6);
  EXPECT_THAT(to_vq(palette[0]), IsNear(VQf{rest.rotation, rest.translation}, one_step));
}

TEST_P(Palettes, AVertexKeepsItsMillimetresFarFromTheOrigin) {
  // The character stands 100,000 units out twice over: by its root, and by its own top joint.
  const VQSd root{.translation = {100'000, 0, 0}};
  const Vec3d origin{100'000, 0, 0};
  const Skeleton skeleton =
      built(Skeleton::build({{.rest = {.translation = {100'000, 0, 0}}}, {.parent = 0}}));
  const Skin skin = built(Skin::build(skeleton, std::array{1U}));
  Workspace workspace(skeleton);
  std::array<Float3x4, 1> palette;
  animate(skeleton, skin, std::array{Character{.origin = origin}}, palette, workspace);
  std::array<Vec3f, 1> vertex{{{0.003F, 0, 0}}};
  deform({vertex, {}, std::array<Influences, 1>{}}, palette, vertex);
  const Vec3d world = transform_point(cast<double>(vertex[0]) + origin, root);
  EXPECT_NEAR(world.x - 200'000, 0.003, 1e-9);
}

TEST(Skin, RefusesBadEntries) {
  const Skeleton skeleton = built(Skeleton::build({{}}));
  using testing::HasSubstr;
  EXPECT_THAT(Skin::build(skeleton, std::array{0U, 1U}).error().message,
              HasSubstr("skin entry 1: its joint is 1"));
  EXPECT_THAT(Skin::build(skeleton, std::array{0U}, std::array<Affinef, 2>{}).error().message,
              HasSubstr("1 joints but 2 inverse bind"));
  EXPECT_THAT(Skin::build(skeleton, std::array{0U}, std::array{Affinef{.origin = {NAN, 0, 0}}})
                  .error()
                  .message,
              HasSubstr("not finite"));
}

}  // namespace
}  // namespace rigor::test
