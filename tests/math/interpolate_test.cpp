#include "math/oracle.hpp"

namespace rigor::test {
namespace {

template <class T>
class Paths : public testing::Test {};
TYPED_TEST_SUITE(Paths, Scalars, );

TYPED_TEST(Paths, SlerpTurnsAtAConstantSpeedAlongTheShorterArc) {
  using T = TypeParam;
  Random random;
  for (const double angle : {0.0, 1e-20, 1e-9, 1e-4, 0.1, 2.0, std::numbers::pi - 1e-4}) {
    for (const double t : {0.0, 0.125, 0.5, 0.75, 1.0}) {
      const Quatd a = random.rotation();
      const Vec3d axis = random.direction();
      const Quatd b = a * from_axis_angle(axis, angle) * random.sign();
      EXPECT_THAT(slerp(cast<T>(a), cast<T>(b), T(t)),
                  IsNear(a * from_axis_angle(axis, t * angle), ulps<T>(8)));
    }
  }
}

TEST(Nlerp, StraysBySixteenThousandthsOfARadianBetweenKeysARightAngleApart) {
  double worst = 0;
  for (int step = 0; step <= 100; ++step) {
    const Quatd got = lerp(Quatd{}, -about_z(90), step / 100.0);
    worst = worse(worst, angle_between(got, about_z(0.9 * step)));
  }
  EXPECT_NEAR(worst, 0.016, 0.0005);
}

TYPED_TEST(Paths, AnExponentialScaleKeepsItsRatio) {
  using T = TypeParam;
  constexpr ScaleCurve curve = ScaleCurve::exponential;
  EXPECT_THAT(lerp_scale(Vec3<T>{1, -2, T(1e-12)}, {4, -8, T(1e12)}, 0.5, curve),
              IsNear(Vec3d{2, -4, 1}, ulps<T>(4)));
  EXPECT_EQ(lerp_scale(T(0.3), T(7), 0, curve), T(0.3));
  EXPECT_EQ(lerp_scale(T(0.3), T(7), 1, curve), 7);
}

TYPED_TEST(Paths, AnExponentialScaleIsLinearToZeroAndAcrossIt) {
  using T = TypeParam;
  EXPECT_EQ(lerp_scale(Vec3<T>{0, 4, -1}, {4, 0, 3}, 0.25, ScaleCurve::exponential),
            (Vec3<T>{1, 3, 0}));
}

TYPED_TEST(Paths, EachPartTakesItsOwnPath) {
  using T = TypeParam;
  constexpr double tolerance = ulps<T>(8);
  const VQS<T> end{about_z<T>(80), {4, 8, 0}, 16};
  const VQSd quarter{about_z(20), {1, 2, 0}, 4.75};
  const VQSd half{about_z(40), {2, 4, 0}, 8.5};
  EXPECT_THAT(slerp(VQS<T>{}, end, 0.25), IsNear(quarter, tolerance));
  EXPECT_THAT(slerp(VQV<T>{}, to_vqv(end), 0.25), IsNear(to_vqv(quarter), tolerance));
  EXPECT_THAT(slerp(VQM<T>{}, to_vqm(end), 0.25), IsNear(to_vqm(quarter), tolerance));
  EXPECT_THAT(lerp(VQS<T>{}, end, 0.5), IsNear(half, tolerance));
  EXPECT_NEAR(slerp(VQS<T>{}, end, 0.25, ScaleCurve::exponential).scale, 2, tolerance);
  EXPECT_NEAR(lerp(VQV<T>{}, to_vqv(end), 0.5, ScaleCurve::exponential).scale.y, 4, tolerance);
}

TYPED_TEST(Paths, AShearedShapeKeepsItsVolumeAsAVqmButNotAsAMatrix) {
  using T = TypeParam;
  const Affine<T> start{.y = {1, 1, 0}};
  const Affine<T> end = start * about_z<T>(120);
  EXPECT_THAT(slerp(polar(start), polar(end), 0.5), IsSameMap(start * about_z<T>(60), ulps<T>(16)));
  EXPECT_NEAR(determinant(lerp(start, end, 0.5)), 0.25, ulps<T>(8));
}

TYPED_TEST(Paths, SclerpFollowsTheScrewThatMadeItsEnds) {
  using T = TypeParam;
  Random random;
  for (const double angle : {0.0, 1e-20, 1e-9, 1e-4, 1.0, -2.0, std::numbers::pi - 1e-3}) {
    const VQd start = random.vq();
    const VQd line = random.vq();
    const auto screwed = [&](double t) {
      const VQd screw{about_z(degrees(t * angle)), {0, 0, 3 * t}};
      return cast<T>(to_dual_quat(start * inverse(line) * screw * line));
    };
    const DualQuat<T> negated_end{-screwed(1).real, -screwed(1).dual};
    for (const double t : {0.0, 0.3, 1.0}) {
      EXPECT_THAT(sclerp(screwed(0), screwed(1), T(t)), IsNear(screwed(t), ulps<T>(64))) << angle;
      EXPECT_THAT(sclerp(screwed(0), negated_end, T(t)), IsNear(screwed(t), ulps<T>(64))) << angle;
    }
    EXPECT_THAT(lerp(screwed(0), negated_end, 0.5),
                IsNear(sclerp(screwed(0), screwed(1), 0.5), ulps<T>(64)));
  }
}

TYPED_TEST(Paths, ABlendOfTwoIsTheirLerp) {
  using T = TypeParam;
  const auto check = [](const auto& both) {
    const std::array ends{cast<T>(both[0]), cast<T>(both[1])};
    EXPECT_THAT(blend(ends, std::array<T, 2>{1, 3}).value(),
                IsNear(lerp(ends[0], ends[1], 0.75), ulps<T>(16)));
  };
  Random random;
  for (int i = 0; i < 10; ++i) {
    check(std::array{random.rotation(), random.rotation()});
    check(std::array{random.vq(), random.vq()});
    check(std::array{to_dual_quat(random.vq()), to_dual_quat(random.vq())});
    check(std::array{random.vqs(), random.vqs()});
    check(std::array{random.vqv(), random.vqv()});
    check(std::array{random.vqm(), random.vqm()});
    check(std::array{random.affine(), random.affine()});
  }
}

TYPED_TEST(Paths, ABlendOfManyIsTheirWeightedMeanInAnyOrder) {
  using T = TypeParam;
  std::vector<VQS<T>> poses{{about_z<T>(150), {4, 0, 0}, 1},
                            {-about_z<T>(170), {0, 4, 0}, 2},
                            {about_z<T>(-170), {0, 0, 4}, 5}};
  std::vector<T> weights{1, 2, 1};
  for (int shift = 0; shift < 3; ++shift) {
    EXPECT_THAT(blend(poses, weights).value(),
                IsNear(VQSd{about_z(170), {1, 2, 1}, 2.5}, ulps<T>(8)));
    std::rotate(poses.begin(), poses.begin() + 1, poses.end());
    std::rotate(weights.begin(), weights.begin() + 1, weights.end());
  }
}

TEST(Blend, IsEmptyWithoutWeight) {
  EXPECT_FALSE(blend(std::vector<VQf>{}, {}));
  EXPECT_FALSE(blend(std::array<VQf, 2>{}, std::array{0.0f, 0.0f}));
}

}  // namespace
}  // namespace rigor::test
