#include "math/oracle.hpp"

namespace rigor::test {
namespace {

template <class T>
class Rotations : public testing::Test {};
TYPED_TEST_SUITE(Rotations, Scalars, );

struct NamedOrder {
  EulerOrder order;
  std::array<std::size_t, 3> axes;
};

constexpr std::array<NamedOrder, 6> euler_orders{{{EulerOrder::xyz, {0, 1, 2}},
                                                  {EulerOrder::xzy, {0, 2, 1}},
                                                  {EulerOrder::yzx, {1, 2, 0}},
                                                  {EulerOrder::yxz, {1, 0, 2}},
                                                  {EulerOrder::zxy, {2, 0, 1}},
                                                  {EulerOrder::zyx, {2, 1, 0}}}};

TYPED_TEST(Rotations, AQuarterTurnAboutZTakesXToY) {
  using T = TypeParam;
  const Quat<T> turn = from_axis_angle(Vec3<T>{0, 0, 5}, radians(T(90)));
  EXPECT_THAT(transform_vector(Vec3<T>{1, 0, 0}, turn), IsNear(Vec3d{0, 1, 0}, ulps<T>(2)));
  EXPECT_EQ(from_axis_angle(Vec3<T>{}, 1), Quat<T>{});
}

TYPED_TEST(Rotations, RoundTripThroughMatricesAndThroughAxisAndAngle) {
  using T = TypeParam;
  for (const Quatd& exact : test_rotations(200)) {
    const Quat<T> from_matrix = from_rotation_matrix(cast<T>(axes(Oracle(exact).affine())));
    EXPECT_THAT(from_matrix, IsNear(exact, ulps<T>(4)));
    EXPECT_GE(from_matrix.w, 0);
    const auto [axis, angle] = to_axis_angle(cast<T>(exact));
    EXPECT_NEAR(length(axis), 1, ulps<T>(4));
    EXPECT_TRUE(angle >= 0 && angle <= std::numbers::pi_v<T>);
    EXPECT_THAT(from_axis_angle(axis, angle), IsNear(exact, ulps<T>(4)));
  }
}

TYPED_TEST(Rotations, ATinyAngleKeepsItsDigits) {
  using T = TypeParam;
  EXPECT_NEAR(angle_between(Quat<T>{}, about_z<T>(degrees(1e-20))), 1e-20, 1e-20 * ulps<T>(4));
}

TYPED_TEST(Rotations, NormalizingTakesAnyLength) {
  using T = TypeParam;
  for (const T size : {std::numeric_limits<T>::min(), T(1), std::numeric_limits<T>::max() / 8}) {
    EXPECT_THAT(normalize(Quat<T>{0, 3, 0, 4} * size), IsNear(Quatd{0, 0.6, 0, 0.8}, ulps<T>(2)));
    EXPECT_THAT(normalize(Vec3<T>{3, 0, 4} * size), IsNear(Vec3d{0.6, 0, 0.8}, ulps<T>(2)));
  }
  EXPECT_EQ(normalize(Quat<T>{0, 0, 0, 0}), Quat<T>{});
  EXPECT_EQ(normalize(Vec3<T>{}), Vec3<T>{});
  EXPECT_TRUE(std::isinf(length(Vec3<T>{std::numeric_limits<T>::infinity(), 0, 0})));
}

TYPED_TEST(Rotations, TheTurnBetweenTwoVectorsIsTheShortestEvenWhenTheyAreOpposite) {
  using T = TypeParam;
  constexpr double pi = std::numbers::pi;
  Random random;
  for (const Quatd& frame : test_rotations(50)) {
    for (const double angle : {0.0, 1e-12, 1e-6, 1.0, 2.0, pi - 1e-6, pi - 1e-12, pi}) {
      const Vec3d from = transform_vector(Vec3d{1, 0, 0}, frame);
      const Vec3d to = transform_vector(Vec3d{std::cos(angle), std::sin(angle), 0}, frame);
      const Quat<T> turn =
          rotation_between(cast<T>(from * 1e-12), cast<T>(to * random.between(1, 1e12)));
      EXPECT_THAT(transform_vector(cast<T>(from), turn), IsNear(to, ulps<T>(16))) << angle;
      EXPECT_NEAR(to_axis_angle(turn).angle, angle, ulps<T>(16));
    }
  }
  const Vec3<T> slant{1, 1, 1};
  for (const T size : {T(0.1), T(0.7), T(3), T(11)}) {
    EXPECT_THAT(transform_vector(slant, rotation_between(slant, slant * -size)),
                IsNear(-slant, ulps<T>(16)));
  }
  EXPECT_EQ(rotation_between(Vec3<T>{}, slant), Quat<T>{});
}

TYPED_TEST(Rotations, EulerAnglesTurnAboutFixedAxesFirstLetterFirst) {
  using T = TypeParam;
  const Vec3d angles{0.3, -1.1, 2.5};
  for (const NamedOrder& named : euler_orders) {
    Oracle wanted(Affined{});
    for (const std::size_t axis : named.axes) {
      const Vec3d part = Mat3d{}[axis] * std::sin(angles[axis] / 2);
      wanted = wanted * Oracle(Quatd{part.x, part.y, part.z, std::cos(angles[axis] / 2)});
    }
    EXPECT_THAT(from_euler(cast<T>(angles), named.order), IsSameMap(wanted.affine(), ulps<T>(8)));
  }
}

TYPED_TEST(Rotations, EulerAnglesRoundTripWithinTheirRanges) {
  using T = TypeParam;
  constexpr T pi = std::numbers::pi_v<T> * T(1 + ulps<T>(2));
  for (const NamedOrder& named : euler_orders) {
    for (const Quatd& q : test_rotations(100)) {
      const Vec3<T> angles = to_euler(cast<T>(q), named.order);
      EXPECT_THAT(from_euler(angles, named.order), IsNear(q, ulps<T>(16)));
      EXPECT_LE(std::abs(angles[named.axes[1]]), pi / 2);
      EXPECT_LE(std::max({std::abs(angles.x), std::abs(angles.y), std::abs(angles.z)}), pi);
    }
  }
}

TYPED_TEST(Rotations, EulerAnglesGiveTheSameRotationAtAndNearGimbalLock) {
  using T = TypeParam;
  Random random;
  for (const NamedOrder& named : euler_orders) {
    for (int digits = 1; digits <= 17; ++digits) {
      for (const double side : {-1.0, 1.0}) {
        Vec3d angles = random.vec3(3);
        angles[named.axes[1]] = side * (std::numbers::pi / 2 - std::pow(10.0, -digits));
        const Quat<T> q = cast<T>(from_euler(angles, named.order));
        const Vec3<T> hinted = to_euler(q, named.order, cast<T>(random.vec3(3)));
        EXPECT_THAT(from_euler(to_euler(q, named.order), named.order), IsNear(q, ulps<T>(16)));
        EXPECT_THAT(from_euler(hinted, named.order), IsNear(q, ulps<T>(16)));
      }
    }
  }
}

TYPED_TEST(Rotations, AHintSettlesGimbalLock) {
  using T = TypeParam;
  Random random;
  for (const NamedOrder& named : euler_orders) {
    for (const double middle : {-90.0, 90.0, 270.0}) {
      Vec3<T> authored = cast<T>(random.vec3(7));
      authored[named.axes[1]] = radians(T(middle));
      EXPECT_THAT(to_euler(from_euler(authored, named.order), named.order, authored),
                  IsNear(authored, ulps<T>(16)));
    }
  }
}

TYPED_TEST(Rotations, EulerAnglesFollowACurveThroughManyTurns) {
  using T = TypeParam;
  for (const NamedOrder& named : euler_orders) {
    Vec3<T> last;
    for (int frame = 0; frame < 200; ++frame) {
      const Vec3d authored = Vec3d{0.11, -0.07, 0.13} * frame;
      last = to_euler(cast<T>(from_euler(authored, named.order)), named.order, last);
      ASSERT_THAT(last, IsNear(authored, ulps<T>(500))) << frame;
    }
  }
}

}  // namespace
}  // namespace rigor::test
