#define GLM_ENABLE_EXPERIMENTAL  // For its Euler angles.
#include <glm/gtx/euler_angles.hpp>
#include <sstream>

#include "math/oracle.hpp"
#include "rigor/math/eigen.hpp"
#include "rigor/math/glm.hpp"

namespace rigor::test {
namespace {

TEST(Glm, BuildsTheSameMatrixFromTheSameParts) {
  const VQVd vqv = Random().vqv(Scales::mirrored);
  const glm::dmat4 theirs = glm::translate(glm::dmat4(1), to_glm(vqv.translation)) *
                            glm::mat4_cast(to_glm(vqv.rotation)) *
                            glm::scale(glm::dmat4(1), to_glm(vqv.scale));
  EXPECT_THAT(from_glm(theirs).value(), IsSameMap(vqv, 1e-14));
  EXPECT_THAT(from_glm(glm::mat3_cast(to_glm(vqv.rotation))), IsNear(to_mat3(vqv.rotation), 1e-14));
  EXPECT_EQ(from_glm(to_glm(axes(to_affine(vqv)))), axes(to_affine(vqv)));
}

TEST(Glm, MultipliesInTheOtherOrder) {
  Random random;
  const VQMf a = cast<float>(random.vqm());
  const VQSf b = cast<float>(random.vqs());
  EXPECT_THAT(from_glm(to_glm(b) * to_glm(a)).value(), IsSameMap(a * b, 1e-5));
  EXPECT_THAT(from_glm(to_glm(b.rotation) * to_glm(a.rotation)),
              IsNear(a.rotation * b.rotation, 1e-6));
  EXPECT_THAT(from_glm(glm::vec3(to_glm(a) * glm::vec4(1, 2, 3, 1))),
              IsNear(transform_point(Vec3f{1, 2, 3}, a), 1e-5));
}

TEST(Glm, AgreesOnSlerpAndOnEulerAngles) {
  Random random;
  const std::array q{random.rotation(), random.rotation()};
  EXPECT_THAT(from_glm(glm::slerp(to_glm(q[0]), to_glm(q[1]), 0.3)),
              IsNear(slerp(q[0], q[1], 0.3), 1e-14));
  const Vec3d angles{0.3, -1.1, 2.5};
  EXPECT_THAT(from_glm(glm::dquat(to_glm(angles))), IsNear(from_euler(angles), 1e-14));
  EXPECT_THAT(from_glm(glm::eulerAngleYXZ(angles.y, angles.x, angles.z)).value(),
              IsSameMap(from_euler(angles, EulerOrder::zxy), 1e-14));
}

TEST(Glm, AProjectionIsRefused) {
  EXPECT_FALSE(from_glm(glm::perspective(1.0f, 1.0f, 0.1f, 9.0f)));
}

TEST(EigenTypes, AgreesOnPointsProductsAndRotations) {
  Random random;
  const VQVd a = random.vqv(Scales::mirrored);
  const VQd b = random.vq();
  const Eigen::Affine3d their_a = to_eigen(a);
  const Eigen::Isometry3d their_b = to_eigen(b);
  const Vec3d p{1, 2, 3};
  EXPECT_THAT(from_eigen(their_a * to_eigen(p)), IsNear(transform_point(p, a), 1e-14));
  EXPECT_THAT(from_eigen(their_b * their_a), IsSameMap(a * b, 1e-14));
  EXPECT_THAT(from_eigen(to_eigen(b.rotation) * to_eigen(a.rotation)),
              IsNear(a.rotation * b.rotation, 1e-14));
  EXPECT_THAT(from_eigen(to_eigen(b.rotation).toRotationMatrix()),
              IsNear(to_mat3(b.rotation), 1e-14));
  EXPECT_EQ(to_eigen(axes(to_affine(a))), their_a.linear());
}

TEST(EigenTypes, StorageOrderDoesNotMatterAndAProjectionIsRefused) {
  const Affined a = Random().affine();
  Eigen::Matrix<double, 4, 4, Eigen::RowMajor> matrix = to_eigen(a).matrix();
  EXPECT_EQ(from_eigen(matrix), a);
  matrix(3, 2) = -1;
  EXPECT_FALSE(from_eigen(matrix));
}

template <class Value>
std::string printed(const Value& value) {
  std::ostringstream out;
  out << value;
  return out.str();
}

TEST(Printing, ReadsLikeAnInitialiser) {
  EXPECT_EQ(printed(VQSf{.translation = {1, 2, 3}, .scale = 0.5}),
            "{.rotation = {0, 0, 0, 1}, .translation = {1, 2, 3}, .scale = 0.5}");
  EXPECT_EQ(printed(Affined{}),
            "{.x = {1, 0, 0}, .y = {0, 1, 0}, .z = {0, 0, 1}, .origin = {0, 0, 0}}");
  EXPECT_EQ(printed(DualQuatf{}), "{.real = {0, 0, 0, 1}, .dual = {0, 0, 0, 0}}");
  EXPECT_THAT(printed(VQMd{}), testing::EndsWith(".stretch = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}}"));
  EXPECT_THAT(printed(WorldStatef{.carried = {2, 3, 4}}),
              testing::HasSubstr(".carried = {2, 3, 4}"));
  EXPECT_EQ(printed(ScaleRule::aligned), "aligned");
}

}  // namespace
}  // namespace rigor::test
