// One suite of laws for every group type, in both scalars.

#include "math/oracle.hpp"

namespace rigor::test {
namespace {

template <class Transform>
class GroupLaws : public testing::Test {
 protected:
  using T = detail::ScalarOf<Transform>;
  static constexpr double tolerance = ulps<T>(200);

  /// Calls `check(a, b, c)` on awkward rotations and random ones, with mirrors where they fit.
  template <class Check>
  void for_triples(Check check) {
    const std::vector<Quatd> rotations = test_rotations(25);
    const auto any = [&] { return make(rotations[random.index(rotations.size())]); };
    for (const Quatd& rotation : rotations) {
      const std::array<Transform, 3> drawn{make(rotation), any(), any()};
      check(drawn[0], drawn[1], drawn[2]);
    }
  }

  Vec3<T> some_vector() { return cast<T>(random.vec3()); }

 private:
  Transform make(const Quatd& rotation) {
    const VQd vq{rotation, random.vec3()};
    const VQMd vqm{rotation, vq.translation, random.vqm().stretch};
    const double scale = random.scale(Scales::mirrored).x;
    if constexpr (std::same_as<Transform, VQ<T>>) return cast<T>(vq);
    if constexpr (std::same_as<Transform, DualQuat<T>>) return cast<T>(to_dual_quat(vq));
    if constexpr (std::same_as<Transform, VQS<T>>)
      return cast<T>(VQSd{rotation, vq.translation, scale});
    if constexpr (std::same_as<Transform, VQM<T>>) return cast<T>(vqm);
    if constexpr (std::same_as<Transform, Affine<T>>) return cast<T>(to_affine(vqm));
    if constexpr (std::same_as<Transform, Quat<T>>) return cast<T>(rotation);
  }

  Random random;
};

using GroupTypes = testing::Types<Quatf, Quatd, VQf, VQd, DualQuatf, DualQuatd, VQSf, VQSd, VQMf,
                                  VQMd, Affinef, Affined>;
TYPED_TEST_SUITE(GroupLaws, GroupTypes, );

TYPED_TEST(GroupLaws, TheDefaultIsTheIdentity) {
  EXPECT_EQ(cast<double>(to_affine(TypeParam{})), (Affined{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {}}));
  this->for_triples([&](auto& a, auto&, auto&) {
    EXPECT_THAT(mul(a, TypeParam{}), IsNear(a, this->tolerance));
    EXPECT_EQ(mul(TypeParam{}, a), a);
  });
}

TYPED_TEST(GroupLaws, TheProductIsAssociative) {
  this->for_triples([&](auto& a, auto& b, auto& c) {
    EXPECT_THAT((a * b) * c, IsNear(a * (b * c), this->tolerance));
  });
}

TYPED_TEST(GroupLaws, TheInverseUndoesFromEitherSide) {
  this->for_triples([&](auto& a, auto&, auto&) {
    EXPECT_THAT(mul(a, inverse(a)), IsNear(TypeParam{}, this->tolerance));
    EXPECT_THAT(mul(inverse(a), a), IsNear(TypeParam{}, this->tolerance));
    EXPECT_THAT(try_inverse(a).value(), IsNear(inverse(a), this->tolerance));
  });
}

TYPED_TEST(GroupLaws, ProductsAndPointsAgreeWithWiderMatrices) {
  this->for_triples([&](auto& a, auto& b, auto&) {
    const auto p = this->some_vector();
    EXPECT_THAT(to_affine(a), IsNear(Oracle(a).affine(), this->tolerance));
    EXPECT_THAT(mul(a, b), IsSameMap((Oracle(a) * Oracle(b)).affine(), this->tolerance));
    EXPECT_THAT(transform_point(p, a), IsNear(Oracle(a).point(p), this->tolerance));
    EXPECT_THAT(transform_vector(p, a), IsNear(Oracle(a).vector(p), this->tolerance));
  });
}

TYPED_TEST(GroupLaws, EitherFactorIsRecoveredFromTheProduct) {
  this->for_triples([&](auto& local, auto& parent, auto&) {
    const TypeParam world = mul(local, parent);
    EXPECT_THAT(relative_to(world, parent).value(), IsNear(local, this->tolerance));
    EXPECT_THAT(parent_from_world(world, local).value(), IsNear(parent, this->tolerance));
  });
}

/// Checks that each backward function undoes its forward one, and that a normal stays at a right
/// angle to its surface and on the same side of it.
template <class Transform>
void expect_points_and_normals(const Transform& transform, Random& random) {
  using T = detail::ScalarOf<Transform>;
  constexpr double tolerance = ulps<T>(100);
  const Vec3<T> p = cast<T>(random.vec3());
  EXPECT_THAT(inverse_transform_point(transform_point(p, transform), transform),
              IsNear(p, tolerance));
  EXPECT_THAT(inverse_transform_vector(transform_vector(p, transform), transform),
              IsNear(p, tolerance));

  const Mat3<T> surface = cast<T>(to_mat3(random.rotation()));  // Two tangents and a normal.
  const Oracle oracle(transform);
  const Vec3d across = normalize(cross(oracle.vector(surface.x), oracle.vector(surface.y)));
  const Vec3d wanted = dot(across, oracle.vector(surface.z)) > 0 ? across : -across;
  const Vec3<T> normal = transform_normal(surface.z, transform);
  EXPECT_THAT(normal, IsNear(wanted, tolerance));
  EXPECT_THAT(inverse_transform_normal(normal, transform), IsNear(surface.z, tolerance));
}

template <class T>
class Ladder : public testing::Test {};
TYPED_TEST_SUITE(Ladder, Scalars, );

TYPED_TEST(Ladder, PointsVectorsAndNormalsGoForwardsAndBackwards) {
  using T = TypeParam;
  Random random;
  for (int i = 0; i < 30; ++i) {
    VQSd vqs = random.vqs();
    vqs.scale *= random.sign();
    expect_points_and_normals(cast<T>(random.vq()), random);
    expect_points_and_normals(cast<T>(to_dual_quat(random.vq())), random);
    expect_points_and_normals(cast<T>(vqs), random);
    expect_points_and_normals(cast<T>(random.vqv(Scales::mirrored)), random);
    expect_points_and_normals(cast<T>(random.vqm()), random);
    expect_points_and_normals(cast<T>(random.affine()), random);
  }
}

TYPED_TEST(Ladder, NormalizingRestoresTheRotationAndKeepsTheRest) {
  using T = TypeParam;
  const VQS<T> worn{{0, 0, 3, 4}, {1, 2, 3}, -5};
  EXPECT_THAT(normalize(worn), IsNear(VQSd{{0, 0, 0.6, 0.8}, {1, 2, 3}, -5}, ulps<T>(2)));

  const DualQuat<T> dq = cast<T>(to_dual_quat(Random().vq()));
  const DualQuat<T> drifted{dq.real * T(3), (dq.dual + dq.real * T(0.25)) * T(3)};
  EXPECT_THAT(normalize(drifted), IsNear(dq, ulps<T>(16)));
  EXPECT_NEAR(dot(normalize(drifted).real, normalize(drifted).dual), 0, ulps<T>(8));
  EXPECT_EQ(normalize(DualQuat<T>{{0, 0, 0, 0}}), DualQuat<T>{});
}

TYPED_TEST(Ladder, AZeroScaleHasNoInverseButAFallback) {
  using T = TypeParam;
  const VQS<T> vqs{about_z<T>(90), {1, 2, 3}, 0};
  EXPECT_FALSE(try_inverse(vqs));
  EXPECT_THAT(inverse_or(vqs, 2), IsNear(VQSd{about_z(-90), {-1, 0.5, -1.5}, 0.5}, ulps<T>(8)));
  EXPECT_EQ(inverse_or(VQS<T>{.scale = -0.25}, 1).scale, -4);
  EXPECT_EQ(inverse_or(VQS<T>{.scale = -0.25}, 1, 0.5).scale, 1);

  const VQV<T> vqv{.scale = {4, 0, -2}};
  EXPECT_FALSE(try_inverse(vqv));
  EXPECT_FALSE(try_inverse(to_vqm(vqv)));
  EXPECT_FALSE(try_inverse(to_affine(vqv)));
  EXPECT_EQ(inverse_or(vqv, 1).stretch, diagonal(Vec3<T>{0.25, 1, -0.5}));
}

TYPED_TEST(Ladder, AnInverseThatWouldOverflowIsEmpty) {
  using T = TypeParam;
  constexpr T most = std::numeric_limits<T>::max();
  EXPECT_FALSE(try_inverse(VQS<T>{.translation = {most / 4, 0, 0}, .scale = T(0.01)}));
  EXPECT_FALSE(try_inverse(VQ<T>{.translation = {std::numeric_limits<T>::quiet_NaN(), 0, 0}}));
}

TEST(MixedProducts, AreExactForEveryPairOfTypes) {
  Random random;
  const std::tuple all{random.rotation(),
                       random.vq(),
                       to_dual_quat(random.vq()),
                       random.vqs(),
                       random.vqv(Scales::mirrored),
                       random.vqm(),
                       random.affine()};
  const auto check = [](const auto& a, const auto& b) {
    if constexpr (requires { a* b; }) {
      EXPECT_THAT(to_affine(a * b), IsNear((Oracle(a) * Oracle(b)).affine(), 1e-14));
    }
  };
  const auto check_row = [&](const auto& a) {
    std::apply([&](const auto&... b) { (check(a, b), ...); }, all);
  };
  std::apply([&](const auto&... a) { (check_row(a), ...); }, all);
}

TEST(MixedProducts, TheInverseOfAVqvUndoesIt) {
  const VQVd vqv = Random().vqv(Scales::mirrored);
  EXPECT_THAT(mul(vqv, inverse(vqv)), IsSameMap(Affined{}, 1e-14));
  EXPECT_THAT(mul(try_inverse(vqv).value(), vqv), IsSameMap(Affined{}, 1e-14));
}

}  // namespace
}  // namespace rigor::test
