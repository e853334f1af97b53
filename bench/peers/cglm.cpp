#include <cglm/cglm.h>

#include "peers/workloads.hpp"

namespace rigor::bench {
namespace {

/// cglm's types are C arrays, which it takes without `const` even to read them.
struct Cglm {
  static constexpr const char* name = "cglm";
  struct Quat {
    mutable versor q;
  };
  struct Vec {
    mutable vec3 v;
  };
  struct Matrix {
    mutable mat4 m;
  };
  using Uniform = Similarity<Cglm>;

  static Quat from(const Quatf& q) { return {{q.x, q.y, q.z, q.w}}; }
  static Vec from(const Vec3f& v) { return {{v.x, v.y, v.z}}; }
  static Matrix from(const Affinef& m) { return std::bit_cast<Matrix>(to_4x4(m)); }
  static Quatf back(const Quat& q) { return {q.q[0], q.q[1], q.q[2], q.q[3]}; }
  static Vec3f back(const Vec& v) { return {v.v[0], v.v[1], v.v[2]}; }
  static Affinef back(const Matrix& m) {
    const auto column = [&](int i) { return Vec3f{m.m[i][0], m.m[i][1], m.m[i][2]}; };
    return {column(0), column(1), column(2), column(3)};
  }

  static void compose(const Local<Cglm>& local, Matrix& out) {
    glm_quat_mat4(local.rotation.q, out.m);
    glm_scale(out.m, local.scale.v);
    glm_vec3_copy(local.translation.v, out.m[3]);
  }

  static void mul(const Quat& child, const Quat& parent, Quat& out) {
    glm_quat_mul(parent.q, child.q, out.q);
  }
  static void mul(const Matrix& child, const Matrix& parent, Matrix& out) {
    glm_mul(parent.m, child.m, out.m);
  }
  static void mul(const Uniform& child, const Uniform& parent, Uniform& out) {
    Vec moved;
    glm_vec3_scale(child.translation.v, parent.scale, moved.v);
    move_point(moved, parent.rotation, moved);
    glm_vec3_add(moved.v, parent.translation.v, out.translation.v);
    mul(child.rotation, parent.rotation, out.rotation);
    out.scale = child.scale * parent.scale;
  }
  static void invert(const Matrix& m, Matrix& out) { glm_mat4_inv(m.m, out.m); }

  static float dot(const Quat& a, const Quat& b) { return glm_quat_dot(a.q, b.q); }
  static void lerp(const Vec& a, const Vec& b, float t, Vec& out) {
    glm_vec3_lerp(a.v, b.v, t, out.v);
  }
  static void nlerp(const Quat& a, const Quat& b, float t, Quat& out) {
    glm_quat_lerp(a.q, b.q, t, out.q);
    glm_quat_normalize(out.q);
  }
  static void slerp(const Quat& a, const Quat& b, float t, Quat& out) {
    glm_quat_slerp(a.q, b.q, t, out.q);
  }

  static void move_point(const Vec& p, const Quat& q, Vec& out) {
    glm_quat_rotatev(q.q, p.v, out.v);
  }
  static void move_point(const Vec& p, const Matrix& m, Vec& out) {
    glm_mat4_mulv3(m.m, p.v, 1, out.v);
  }
  static void move_points(std::span<const Vec3f> in, const Matrix& matrix, std::span<Vec3f> out) {
    const Matrix m = matrix;  // A copy cannot alias the output, so it stays in registers.
    for (std::size_t i = 0; i < in.size(); ++i) glm_mat4_mulv3(m.m, from(in[i]).v, 1, &out[i].x);
  }

  static void move_normal(const Vec& n, const Matrix& m, Vec& out) {
    mat3 normal_matrix;
    glm_mat4_pick3t(m.m, normal_matrix);
    glm_mat3_inv(normal_matrix, normal_matrix);
    glm_mat3_mulv(normal_matrix, n.v, out.v);
    glm_vec3_normalize(out.v);
  }

  static void blend(const Matrix* palette, const Influences& vertex, Matrix& out) {
    for (int column = 0; column < 4; ++column) {
      glm_vec4_scale(palette[vertex.entries[0]].m[column], vertex.weights[0], out.m[column]);
      for (std::size_t i = 1; i < 4; ++i) {
        glm_vec4_muladds(palette[vertex.entries[i]].m[column], vertex.weights[i], out.m[column]);
      }
    }
  }
};

}  // namespace

Peer cglm_peer() { return peer<Cglm>(); }

}  // namespace rigor::bench
