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
