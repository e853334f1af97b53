#define GLM_FORCE_INTRINSICS
#define GLM_FORCE_INLINE
#include <glm/glm.hpp>
#include <glm/gtc/matrix_inverse.hpp>
#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_aligned.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "peers/workloads.hpp"

namespace rigor::bench {
namespace {

struct Glm {
  static constexpr const char* name = "glm";
  using Quat = glm::quat;
  using Vec = glm::vec3;
  using Column = glm::aligned_vec4;
  using Matrix = glm::aligned_mat4;
  using Uniform = Similarity<Glm>;

  static Quat from(const Quatf& q) { return {q.w, q.x, q.y, q.z}; }
  static Vec from(const Vec3f& v) { return {v.x, v.y, v.z}; }
  static Matrix from(const Affinef& m) { return glm::make_mat4(to_4x4(m).data()); }
  static Quatf back(const Quat& q) { return {q.x, q.y, q.z, q.w}; }
  static Vec3f back(const Vec& v) { return {v.x, v.y, v.z}; }
  static Affinef back(const Matrix& m) {
    return {back(Vec(m[0])), back(Vec(m[1])), back(Vec(m[2])), back(Vec(m[3]))};
  }

  static void compose(const Local<Glm>& local, Matrix& out) {
    const glm::mat3 r = glm::mat3_cast(local.rotation);
    out = {Column(r[0] * local.scale.x, 0), Column(r[1] * local.scale.y, 0),
           Column(r[2] * local.scale.z, 0), Column(local.translation, 1)};
  }

  static void mul(const Quat& child, const Quat& parent, Quat& out) { out = parent * child; }
  static void mul(const Matrix& child, const Matrix& parent, Matrix& out) { out = parent * child; }
  static void mul(const Uniform& child, const Uniform& parent, Uniform& out) {
    out = {parent.rotation * child.rotation,
           parent.rotation * (child.translation * parent.scale) + parent.translation,
           child.scale * parent.scale};
  }
  static void invert(const Matrix& m, Matrix& out) { out = glm::inverse(m); }

  static float dot(const Quat& a, const Quat& b) { return glm::dot(a, b); }
  static void lerp(const Vec& a, const Vec& b, float t, Vec& out) { out = glm::mix(a, b, t); }
  static void nlerp(const Quat& a, const Quat& b, float t, Quat& out) {
    out = glm::normalize(a * (1 - t) + b * t);
  }
  static void slerp(const Quat& a, const Quat& b, float t, Quat& out) { out = glm::slerp(a, b, t); }

  static void move_point(const Vec& p, const Quat& q, Vec& out) { out = q * p; }
  static void move_point(const Vec& p, const Matrix& m, Vec& out) { out = m * Column(p, 1); }
  static void move_points(std::span<const Vec3f> in, const Matrix& matrix, std::span<Vec3f> out) {
    const glm::mat4x3 m(matrix);  // Plain floats, which the compiler vectorises across points.
    for (std::size_t i = 0; i < in.size(); ++i) out[i] = back(m * glm::vec4(from(in[i]), 1));
  }

  static void move_normal(const Vec& n, const Matrix& m, Vec& out) {
    out = glm::normalize(glm::inverseTranspose(glm::mat3(m)) * n);
  }

  static void blend(const Matrix* palette, const Influences& vertex, Matrix& out) {
    const auto& [entries, weights] = vertex;
    out = palette[entries[0]] * weights[0] + palette[entries[1]] * weights[1] +
          palette[entries[2]] * weights[2] + palette[entries[3]] * weights[3];
  }
};

}  // namespace

Peer glm_peer() { return peer<Glm>(); }

}  // namespace rigor::bench
