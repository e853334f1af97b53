#include "math/oracle.hpp"

namespace rigor::test {
namespace {

template <class T>
class Matrices : public testing::Test {};
TYPED_TEST_SUITE(Matrices, Scalars, );

TYPED_TEST(Matrices, SixteenNumbersHaveTheOriginAtTwelve) {
  using T = TypeParam;
  const Affine<T> a{{1, 2, 3}, {4, 5, 6}, {7, 8, 10}, {11, 12, 13}};
  const std::array<T, 16> numbers{1, 2, 3, 0, 4, 5, 6, 0, 7, 8, 10, 0, 11, 12, 13, 1};
  EXPECT_EQ(to_4x4(a), numbers);
  EXPECT_EQ(from_4x4(numbers), a);
  EXPECT_EQ(determinant(a), -3);
}

TYPED_TEST(Matrices, AProjectionOrATransposedMatrixIsRefused) {
  using T = TypeParam;
  for (const std::size_t entry : {3, 7, 11, 15}) {
    std::array<T, 16> numbers = to_4x4(Affine<T>{});
    numbers[entry] = 2;
    EXPECT_FALSE(from_4x4(numbers)) << entry;
  }
}

TYPED_TEST(Matrices, PredicatesIgnoreTheUnitOfLength) {
  using T = TypeParam;
  Random random;
  for (const double unit : {1e-18, 1e-12, 1.0, 1e12, 1e18}) {
    const VQSd placed{random.rotation(), {}, unit};
    const auto made = [&](const Affined& shape) { return cast<T>(shape * placed); };
    const Affine<T> mirror = made({.y = {0, -1, 0}});
    const Affine<T> stretch = made({.z = {0, 0, 1.001}});
    const Affine<T> shear = made({.y = {0.001, std::sqrt(1 - 1e-6), 0}});
    EXPECT_TRUE(is_mirrored(mirror) && is_uniform(mirror) && !has_shear(mirror)) << unit;
    EXPECT_TRUE(!is_mirrored(stretch) && !is_uniform(stretch) && !has_shear(stretch)) << unit;
    EXPECT_TRUE(!is_mirrored(shear) && !is_uniform(shear) && has_shear(shear)) << unit;
    EXPECT_TRUE(is_uniform(stretch, 0.01) && !has_shear(shear, 0.01)) << unit;
  }
}

TYPED_TEST(Matrices, AVeryThinMatrixHasAnInverseAMirrorAndNormals) {
  using T = TypeParam;
  Random random;
  for (const Vec3d& scale : {Vec3d{-1e12, 1e-12, 1e-12}, {1e-12, -1, 1e12}, {1e12, 1e12, -1e-12}}) {
    const Mat3d turn = to_mat3(random.rotation());
    const Affine<T> scaled_first = cast<T>(to_affine(scale_rows(scale, turn)));
    const Affine<T> scaled_last = cast<T>(to_affine(mul(turn, diagonal(scale))));
    EXPECT_TRUE(is_mirrored(scaled_first) && is_mirrored(scaled_last));
    EXPECT_THAT(try_inverse(scaled_first).value() * scaled_first, IsNear(Affined{}, ulps<T>(50)));
    EXPECT_THAT(scaled_last * try_inverse(scaled_last).value(), IsNear(Affined{}, ulps<T>(50)));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      EXPECT_THAT(transform_normal(Mat3<T>{}[axis], scaled_first),
                  IsNear(turn[axis] * std::copysign(1.0, scale[axis]), ulps<T>(50)));
    }
  }
}

TYPED_TEST(Matrices, AnObliquelyFlattenedMatrixHasNoInverse) {
  using T = TypeParam;
  Random random;
  for (int i = 0; i < 2000; ++i) {
    const Affine<T> child = to_affine(cast<T>(random.vqv()));
    VQV<T> parent = cast<T>(random.vqv());
    parent.scale[random.index(3)] = 0;
    ASSERT_FALSE(try_inverse(child * parent)) << child * parent;
  }
}

TYPED_TEST(Matrices, AFlattenedSurfaceKeepsTheNormalOfItsPlane) {
  using T = TypeParam;
  const VQV<T> flat{about_z<T>(90), {}, {0, 2, 3}};
  EXPECT_THAT(transform_normal(Vec3<T>{0.6, 0.8, 0}, flat), IsNear(Vec3d{0, 1, 0}, ulps<T>(4)));
  EXPECT_EQ(transform_normal(Vec3<T>{0, 1, 0}, flat), Vec3<T>{});
}

}  // namespace
}  // namespace rigor::test
