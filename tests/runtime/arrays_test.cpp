#include "fixture.hpp"

namespace rigor::test {
namespace {

SUITE_ON_EVERY_TARGET(Arrays);

/// Holds `bulk(a, b, out)` to `one(a[i], b[i])` in doubles, at every size.
template <class Out, class Make, class Bulk, class One>
void expect_elementwise(Make make, Bulk bulk, One one) {
  for (const std::size_t size : edge_sizes) {
    std::vector<decltype(cast<float>(make()))> a(size);
    auto b = a;
    std::vector<Affined> wanted;
    for (std::size_t i = 0; i < size; ++i) {
      a[i] = cast<float>(make());
      b[i] = cast<float>(make());
      wanted.push_back(to_affine(one(cast<double>(a[i]), cast<double>(b[i]))));
    }
    std::vector<Out> out(size);
    bulk(a, b, out);
    EXPECT_LE(worst_gap(out, wanted), 2 * one_step) << size;
    if constexpr (std::same_as<decltype(a), std::vector<Out>>) {
      bulk(a, b, a);
      EXPECT_EQ(a, out) << "in place, at size " << size;
    }
  }
}

template <class Transform, class Make>
void expect_group_operations(Make make) {
  expect_elementwise<Transform>(
      make, [](auto& a, auto& b, auto& out) { mul(a, b, out); },
      [](auto a, auto b) { return mul(to_affine(a), to_affine(b)); });
  expect_elementwise<Transform>(
      make, [](auto& a, auto& /*b*/, auto& out) { inverse(a, out); },
      [](auto a, auto /*b*/) { return inverse(to_affine(a)); });
  expect_elementwise<Transform>(
      make, [](auto& a, auto& b, auto& out) { lerp(a, b, 0.25F, out); },
      [](auto a, auto b) { return lerp(a, b, 0.25); });
}

template <class Transform, class Make>
void expect_part_operations(Make make) {
  expect_elementwise<Transform>(
      make, [](auto& a, auto& b, auto& out) { slerp(a, b, 0.25F, out); },
      [](auto a, auto b) { return slerp(a, b, 0.25); });
  expect_elementwise<Affinef>(
      make, [](auto& a, auto& /*b*/, auto& out) { to_affine(a, out); },
      [](auto a, auto /*b*/) { return a; });
}

TEST_P(Arrays, GroupTypesAgreeWithTheirMatrices) {
  Random random(13);
  const auto vq = [&] { return random.vq(); };
  const auto vqs = [&] { return VQSd{random.rotation(), random.vec3(), 1.5 * random.sign()}; };
  expect_group_operations<VQf>(vq);
  expect_part_operations<VQf>(vq);
  expect_group_operations<VQSf>(vqs);
  expect_part_operations<VQSf>(vqs);
  expect_group_operations<Affinef>([&] { return random.affine(); });
}

TEST_P(Arrays, VQVsFollowTheNamedRule) {
  Random random(14);
  const auto awkward = [&] { return random.vqv(Scales::awkward); };
  for (const ScaleRule rule : scale_rules) {
    const auto bulk = [rule](auto& a, auto& b, auto& out) { mul(a, b, rule, out); };
    const auto one = [rule](auto a, auto b) {
      return world_from_local(a, world_from_local(b, {}, rule), rule);
    };
    expect_elementwise<Affinef>(awkward, bulk, one);
    if (rule != ScaleRule::classic) expect_elementwise<VQVf>(awkward, bulk, one);
  }
  expect_part_operations<VQVf>(awkward);
  expect_elementwise<VQVf>(
      awkward, [](auto& a, auto& b, auto& out) { lerp(a, b, 0.75F, out); },
      [](auto a, auto b) { return lerp(a, b, 0.75); });
  expect_elementwise<Affinef>([&] { return random.vqv(Scales::mirrored); },
                              [](auto& a, auto& /*b*/, auto& out) { inverse(a, out); },
                              [](auto a, auto /*b*/) { return inverse(to_affine(a)); });
}

TEST_P(Arrays, PointsVectorsAndNormalsMatchOneAtATime) {
  Random random(15);
  for (const std::size_t size : edge_sizes) {
    const VQMd transform = random.vqm();
    std::vector<Vec3f> in(size);
    for (Vec3f& v : in) v = cast<float>(random.vec3());
    std::vector<Vec3f> points(size);
    std::vector<Vec3f> vectors(size);
    std::vector<Vec3f> normals = in;
    transform_points(in, transform, points);
    transform_vectors(in, transform, vectors);
    transform_normals(normals, transform, normals);
    for (std::size_t i = 0; i < size; ++i) {
      EXPECT_THAT(points[i], IsNear(transform_point(cast<double>(in[i]), transform), one_step));
      EXPECT_THAT(vectors[i], IsNear(transform_vector(cast<double>(in[i]), transform), one_step));
      EXPECT_THAT(normals[i], IsNear(transform_normal(cast<double>(in[i]), transform), one_step));
    }
  }
}

TEST_P(Arrays, AStrideSkipsTheRestOfAVertex) {
  struct Vertex {
    Vec3f position{1, 2, 3};
    float shade = 7;
  };
  std::vector<Vertex> vertices(131);
  const Strided<Vec3f> positions(&vertices[0].position, vertices.size(), sizeof(Vertex));
  transform_points(positions, VQSf{.translation = {1, 0, 0}, .scale = 2}, positions);
  for (const Vertex& vertex : vertices) {
    EXPECT_EQ(vertex.position, (Vec3f{3, 4, 6}));
    EXPECT_EQ(vertex.shade, 7);
  }
}

TEST_P(Arrays, ANaNStaysInItsOwnPoint) {
  std::vector<Vec3f> points(64, {1, 2, 3});
  points[21].y = NAN;
  transform_points(points, VQSf{.scale = 2}, points);
  EXPECT_EQ(std::count(points.begin(), points.end(), Vec3f{2, 4, 6}), 63);
}

}  // namespace
}  // namespace rigor::test
