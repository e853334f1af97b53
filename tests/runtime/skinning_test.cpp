#include "fixture.hpp"

namespace rigor::test {
namespace {

SUITE_ON_EVERY_TARGET(Skinning);

struct Vertices {
  std::vector<Vec3f> positions;
  std::vector<Vec3f> normals;
  std::vector<Influences> influences;

  Vertices(Random& random, std::size_t count, std::size_t entries) {
    for (std::size_t i = 0; i < count; ++i) {
      positions.push_back(cast<float>(random.vec3()));
      normals.push_back(cast<float>(random.direction()));
      influences.push_back({.weights = {0.125F, 0.5F, 0.0625F, 0.3125F}});
      for (auto& entry : influences.back().entries)
        entry = static_cast<std::uint16_t>(random.index(entries));
    }
  }
};

/// Holds `deform` to the transform that `mix` makes of each vertex's four entries.
template <class Entry, class Exact>
void expect_blends(Random& random, const std::vector<Entry>& palette,
                   const std::vector<Exact>& exact) {
  std::vector<std::size_t> sizes(edge_sizes.begin(), edge_sizes.end());
  sizes.push_back(259);  // Enough to work from a copy of the palette.
  for (const std::size_t size : sizes) {
    const Vertices bind(random, size, palette.size());
    Vertices out = bind;
    deform({out.positions, out.normals, out.influences}, palette, out.positions, out.normals);
    std::vector<Vec3f> alone(size);
    deform({bind.positions, bind.normals, bind.influences}, palette, alone);
    EXPECT_EQ(alone, out.positions);
    for (std::size_t i = 0; i < size; ++i) {
      const auto& [entries, weights] = bind.influences[i];
      const std::array four{exact[entries[0]], exact[entries[1]], exact[entries[2]],
                            exact[entries[3]]};
      const Exact mixed =
          *blend(four, std::array<double, 4>{weights[0], weights[1], weights[2], weights[3]});
      EXPECT_THAT(out.positions[i],
                  IsNear(transform_point(cast<double>(bind.positions[i]), mixed), one_step));
      EXPECT_THAT(out.normals[i],
                  IsNear(transform_normal(cast<double>(bind.normals[i]), mixed), one_step));
    }
  }
}

/// A turn of up to 40°, as between neighbouring joints.
Quatd small_turn(Random& random) {
  return from_axis_angle(random.direction(), random.between(0, 0.7));
}

TEST_P(Skinning, LinearBlendGivesTrueNormalsUnderUnevenScaleAndMirrors) {
  Random random(16);
  for (const Vec3d signs : {Vec3d{1, 1, 1}, Vec3d{1, -1, 1}}) {
    std::vector<Affined> exact;
    std::vector<Float3x4> palette;
    for (int i = 0; i < 6; ++i) {
      exact.push_back(to_affine(VQVd{small_turn(random), random.vec3(), random.scale() * signs}));
      palette.push_back(to_float3x4(cast<float>(exact.back())));
    }
    expect_blends(random, palette, exact);
  }
}

TEST_P(Skinning, DualQuaternionsBlendTheShortWayWhateverTheirSigns) {
  Random random(17);
  std::vector<DualQuatd> exact;
  std::vector<DualQuatf> palette;
  for (int i = 0; i < 6; ++i) {
    exact.push_back(
        to_dual_quat(VQd{small_turn(random) * (i % 2 == 0 ? 1.0 : -1.0), random.vec3()}));
    palette.push_back(cast<float>(exact.back()));
  }
  expect_blends(random, palette, exact);
}

TEST_P(Skinning, NormalsFollowWorkedExamplesAtAnySizeOfModel) {
  const auto normal_under = [](Vec3f scale, Vec3f normal) {
    const std::array palette{to_float3x4(to_affine(diagonal(scale)))};
    std::array<Vec3f, 1> position;
    deform({position, {&normal, 1}, std::array<Influences, 1>{}}, palette, position, {&normal, 1});
    return normal;
  };
  for (const float size : {1e-12F, 1.0F, 1e12F}) {
    EXPECT_THAT(normal_under(Vec3f{3, 4, 1} * size, {0.7071F, 0.7071F, 0}),
                IsNear(Vec3d{0.8, 0.6, 0}, 1e-6));
    EXPECT_THAT(normal_under(Vec3f{-1, 1, 1} * size, {1, 0, 0}), IsNear(Vec3d{-1, 0, 0}, 1e-6));
  }
  EXPECT_THAT(normal_under({1, 1, 0}, {0, 0.6F, 0.8F}), IsNear(Vec3d{0, 0, 1}, 1e-6));
  EXPECT_EQ(normal_under({0, 0, 0}, {0, 0, 1}), Vec3f{});
}

}  // namespace
}  // namespace rigor::test
