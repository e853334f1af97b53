#include "math/oracle.hpp"

namespace rigor::test {
namespace {

template <class T>
class Decomposition : public testing::Test {
 protected:
  /// Each axis has its own size from 1e-12 to 1e12 and its own sign; `zeros` of them are zero.
  VQV<T> wild_vqv(const Quatd& rotation, std::size_t zeros) {
    VQVd vqv{rotation, random.vec3(), random.scale(Scales::mirrored)};
    const bool wide = random.index(2) == 0;
    const std::size_t first = random.index(3);
    for (std::size_t i = 0; i < 3; ++i) {
      const double size = wide ? std::pow(10.0, random.between(-12, 12)) : 1;
      vqv.scale[(first + i) % 3] *= i < zeros ? 0 : size;
    }
    return cast<T>(vqv);
  }

  /// Calls `check(vqv)` for every number of zero axes.
  template <class Check>
  void for_wild_vqvs(Check check) {
    for (const Quatd& rotation : test_rotations(100)) {
      for (std::size_t zeros = 0; zeros <= 3; ++zeros) check(wild_vqv(rotation, zeros));
    }
  }

  /// Calls `check(matrix)` on matrices that are sheared, mirrored, and flattened to planes and
  /// lines that lie along no axis.
  template <class Check>
  void for_wild_matrices(Check check) {
    for_wild_vqvs([&](const VQV<T>& vqv) {
      check(to_affine(vqv));
      check(to_affine(cast<T>(random.vqv(Scales::awkward))) * vqv);
    });
  }

  Random random;
};
TYPED_TEST_SUITE(Decomposition, Scalars, );

/// The worst error of any axis, relative to the longest.
template <class T>
double overall_error(const Affine<T>& got, const Affine<T>& wanted) {
  const Affined a = cast<double>(got);
  const Affined b = cast<double>(wanted);
  const double miss = worse(worse(length(a.x - b.x), length(a.y - b.y)), length(a.z - b.z));
  return miss == 0 ? 0 : miss / std::max({length(b.x), length(b.y), length(b.z)});
}

TYPED_TEST(Decomposition, AVqsComesBackWithItsSignAtAnySize) {
  using T = TypeParam;
  for (const Quatd& rotation : test_rotations(20)) {
    for (const double scale : {1e-12, -1e-12, 0.004, -1.0, 1e12, -1e12}) {
      const VQS<T> authored = cast<T>(VQSd{rotation, {1, 2, 3}, scale});
      const VQS<T> found = try_to_vqs(to_affine(authored)).value();
      EXPECT_THAT(found.rotation, IsNear(rotation, ulps<T>(16)));
      EXPECT_NEAR(found.scale / scale, 1, ulps<T>(16));
      EXPECT_EQ(found.translation, authored.translation);
    }
  }
  EXPECT_EQ(try_to_vqs(to_affine(VQS<T>{.scale = 0})), VQS<T>{.scale = 0});
}

TYPED_TEST(Decomposition, AVqvKeepsEvenItsShortestAxis) {
  using T = TypeParam;
  this->for_wild_vqvs([](const VQV<T>& authored) {
    const Affine<T> matrix = to_affine(authored);
    const VQV<T> found = try_to_vqv(matrix).value();
    EXPECT_LE(axis_error(to_affine(found), matrix), ulps<T>(32)) << authored;
    EXPECT_LE(nearest_vqv(matrix).residual, ulps<T>(32));
    EXPECT_TRUE(found.scale.y >= 0 && found.scale.z >= 0) << found;
    EXPECT_EQ(found.scale.x < 0, is_mirrored(matrix)) << authored;
  });
}

TYPED_TEST(Decomposition, HintsBringBackTheAuthoredParts) {
  using T = TypeParam;
  this->for_wild_vqvs([](const VQV<T>& authored) {
    const Affine<T> matrix = to_affine(authored);
    EXPECT_THAT(nearest_vqv(matrix, {authored.scale, authored.rotation}).value,
                IsNear(authored, ulps<T>(32)));
    EXPECT_THAT(nearest_vqv(matrix, {.rotation = authored.rotation}).value,
                IsNear(authored, ulps<T>(32)));
    const VQV<T> by_signs = nearest_vqv(matrix, {.signs = authored.scale}).value;
    EXPECT_THAT(by_signs.scale, IsNear(authored.scale, ulps<T>(32)));
    EXPECT_LE(axis_error(to_affine(by_signs), matrix), ulps<T>(32));
  });
}

TYPED_TEST(Decomposition, AWrongHintNeverChangesTheMatrix) {
  using T = TypeParam;
  this->for_wild_vqvs([&](const VQV<T>& authored) {
    const VQV<T> other = cast<T>(this->random.vqv(Scales::awkward));
    const VQV<T> found = nearest_vqv(to_affine(authored), {other.scale, other.rotation}).value;
    EXPECT_LE(axis_error(to_affine(found), to_affine(authored)), ulps<T>(32)) << authored;
  });
}

TYPED_TEST(Decomposition, ALineTakesOnlyItsTwistFromTheHint) {
  using T = TypeParam;
  const Quat<T> twist = from_axis_angle(Vec3<T>{1, 0, 0}, 1);
  const Affine<T> line = to_affine(VQV<T>{about_z<T>(20), {}, {3, 0, 0}});
  EXPECT_THAT(nearest_vqv(line, {.rotation = twist}).value,
              IsNear(VQV<T>{twist * about_z<T>(20), {}, {3, 0, 0}}, ulps<T>(8)));
}

TYPED_TEST(Decomposition, PolarGivesASymmetricStretchOfOneSignForAnyMatrix) {
  using T = TypeParam;
  this->for_wild_matrices([&](const Affine<T>& matrix) {
    const VQM<T> parts = polar(matrix);
    EXPECT_LE(axis_error(to_affine(parts), matrix), ulps<T>(32)) << matrix;
    const Mat3d stretch = detail::unit_sized(cast<double>(parts.stretch));
    EXPECT_THAT(transpose(stretch), IsNear(stretch, ulps<T>(64))) << matrix;
    const double side = stretch.x.x + stretch.y.y + stretch.z.z < 0 ? -1 : 1;
    const Vec3d probe = this->random.direction();
    EXPECT_GE(side * dot(transform_vector(probe, stretch), probe), -ulps<T>(64)) << matrix;
  });
}

TYPED_TEST(Decomposition, PolarFindsTheFactorsThatMadeAMatrix) {
  using T = TypeParam;
  for (const Quatd& rotation : test_rotations(50)) {
    for (const Vec3d& sizes : {Vec3d{3, 1, 0.5}, {-3, -1, -0.5}, {2, 2, 1}, {2, 1, 0}}) {
      const Mat3d basis = to_mat3(this->random.rotation());
      const VQMd made{rotation, {1, 2, 3}, transpose(basis) * diagonal(sizes) * basis};
      EXPECT_THAT(polar(cast<T>(to_affine(made))), IsNear(made, ulps<T>(64))) << sizes;
    }
  }
}

TYPED_TEST(Decomposition, ScaleShearAndRotationComeBackAsAuthored) {
  using T = TypeParam;
  for (const Quatd& rotation : test_rotations(100)) {
    const VQV<T> vqv = this->wild_vqv(rotation, 0);
    const Vec3<T> slant = cast<T>(this->random.vec3(1));
    const ScaleShearRotation<T> authored{
        vqv.rotation,
        vqv.translation,
        {vqv.scale.x, std::abs(vqv.scale.y), std::abs(vqv.scale.z)},
        {{1, 0, 0}, {slant.x, 1, 0}, {slant.y, slant.z, 1}}};
    const ScaleShearRotation<T> found = scale_shear_rotation(to_affine(authored)).value();
    EXPECT_THAT(found.rotation, IsNear(rotation, ulps<T>(32)));
    EXPECT_THAT(found.scale / authored.scale, IsNear(Vec3d{1, 1, 1}, ulps<T>(32)));
    EXPECT_THAT(found.shear, IsNear(authored.shear, ulps<T>(32)));
  }
}

TYPED_TEST(Decomposition, ShearTakesZeroAxesButNotAnObliqueFlattening) {
  using T = TypeParam;
  this->for_wild_vqvs([](const VQV<T>& vqv) {
    const Affine<T> matrix = to_affine(vqv);
    EXPECT_LE(axis_error(to_affine(scale_shear_rotation(matrix).value()), matrix), ulps<T>(32));
  });
  EXPECT_FALSE(scale_shear_rotation(to_affine(about_z<T>(30) * VQV<T>{.scale = {1, 0, 1}})));
}

TYPED_TEST(Decomposition, EveryResidualIsTheTrueError) {
  using T = TypeParam;
  this->for_wild_matrices([](const Affine<T>& matrix) {
    const auto expect_true_residual = [&](const auto& fit) {
      const Affined got = Oracle(fit.value).affine();
      const double error = overall_error(got, cast<double>(matrix));
      EXPECT_NEAR(fit.residual, error, ulps<T>(32) * (1 + error)) << matrix;
      EXPECT_EQ(fit.value.translation, matrix.origin);
    };
    expect_true_residual(nearest_vqv(matrix));
    expect_true_residual(nearest_vqs(matrix));
    expect_true_residual(nearest_vq(matrix));
  });
}

/// The sum of squared errors when `matrix` is fitted with this rotation and the best scales for it.
double misfit(const Affined& matrix, const Quatd& rotation) {
  double sum = 0;
  for (std::size_t row = 0; row < 3; ++row) {
    const Vec3d across = cross(axes(matrix)[row], to_mat3(rotation)[row]);
    sum += dot(across, across);
  }
  return sum;
}

TEST(NearestVqv, IsNotBeatenByARandomSearch) {
  Random random;
  for (int i = 0; i < 100; ++i) {
    const Affined child = to_affine(random.vqv());
    const Affined matrix = child * random.vqv(Scales::awkward);
    const Quatd found = nearest_vqv(matrix).value.rotation;
    double best = misfit(matrix, found);
    for (int attempt = 0; attempt < 100; ++attempt) {
      const Quatd nudge = from_axis_angle(random.direction(), 1e-3);
      best = std::min({best, misfit(matrix, random.rotation()), misfit(matrix, found * nudge)});
    }
    EXPECT_LE(misfit(matrix, found), best + 1e-12) << matrix;
  }
}

TYPED_TEST(Decomposition, TheNearestRigidTransformUnmirrorsTheThinnestAxis) {
  using T = TypeParam;
  const Fit<VQ<T>> fit = nearest_vq(to_affine(VQV<T>{about_z<T>(30), {}, {1, -0.25, 1}}));
  EXPECT_THAT(fit.value.rotation, IsNear(about_z(30), ulps<T>(8)));
  EXPECT_NEAR(fit.residual, 1.25, ulps<T>(8));
}

TYPED_TEST(Decomposition, NarrowingRefusesWhatWouldBeLost) {
  using T = TypeParam;
  const VQV<T> rigid{about_z<T>(30), {1, 2, 3}};
  const VQV<T> mirrored{about_z<T>(30), {1, 2, 3}, {2, -1, 1}};
  EXPECT_THAT(try_to_vq(to_affine(rigid)).value(), IsSameMap(rigid, ulps<T>(8)));
  EXPECT_EQ(try_to_vqs(rigid), (VQS<T>{rigid.rotation, rigid.translation}));
  EXPECT_EQ(try_to_vqv(to_vqm(mirrored)), mirrored);
  EXPECT_THAT(try_to_vqv(about_z<T>(90) * mirrored).value(),
              IsSameMap(about_z<T>(90) * mirrored, ulps<T>(8)));
  EXPECT_FALSE(try_to_vq(to_affine(VQS<T>{.scale = -1})));
  EXPECT_FALSE(try_to_vq(VQS<T>{.scale = T(1.001)}));
  EXPECT_FALSE(try_to_vqs(mirrored));
  EXPECT_FALSE(try_to_vqv(about_z<T>(30) * mirrored));
}

TYPED_TEST(Decomposition, NumbersThatAreNotFiniteAreRefused) {
  using T = TypeParam;
  for (const T bad : {std::numeric_limits<T>::quiet_NaN(), std::numeric_limits<T>::infinity()}) {
    const VQV<T> vqv{.scale = {1, bad, 1}};
    const Affine<T> matrix{.y = {0, bad, 0}};
    EXPECT_FALSE(try_to_vqs(vqv) || try_to_vqs(matrix) || try_to_vqv(matrix) || try_to_vq(matrix));
    EXPECT_FALSE(try_inverse(matrix) || scale_shear_rotation(matrix));
    EXPECT_TRUE(std::isnan(nearest_vqv(matrix).residual));
    EXPECT_TRUE(std::isnan(nearest_vq(matrix).residual));
  }
}

}  // namespace
}  // namespace rigor::test
