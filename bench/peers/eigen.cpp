#include <Eigen/Geometry>

#include "peers/workloads.hpp"

namespace rigor::bench {
namespace {

struct EigenLibrary {
  static constexpr const char* name = "eigen";
  using Quat = Eigen::Quaternionf;
  using Vec = Eigen::Vector3f;
  using Matrix = Eigen::Matrix4f;
  using Uniform = Similarity<EigenLibrary>;

  static Quat from(const Quatf& q) { return {q.w, q.x, q.y, q.z}; }
  static Vec from(const Vec3f& v) { return {v.x, v.y, v.z}; }
  static Matrix from(const Affinef& m) { return Matrix(to_4x4(m).data()); }
  static Quatf back(const Quat& q) { return {q.x(), q.y(), q.z(), q.w()}; }
  static Vec3f back(const Vec& v) { return {v.x(), v.y(), v.z()}; }
  static Affinef back(const Matrix& m) {
    const auto column = [&](int i) { return Vec3f{m(0, i), m(1, i), m(2, i)}; };
    return {column(0), column(1), column(2), column(3)};
  }

  static void compose(const Local<EigenLibrary>& local, Matrix& out) {
    out.topLeftCorner<3, 3>() = local.rotation.toRotationMatrix() * local.scale.asDiagonal();
    out.topRightCorner<3, 1>() = local.translation;
    out.row(3) << 0, 0, 0, 1;
  }

  static void mul(const Quat& child, const Quat& parent, Quat& out) { out = parent * child; }
  static void mul(const Matrix& child, const Matrix& parent, Matrix& out) {
    out.noalias() = parent * child;
  }
  static void mul(const Uniform& child, const Uniform& parent, Uniform& out) {
    out = {parent.rotation * child.rotation,
           parent.rotation * Vec(child.translation * parent.scale) + parent.translation,
           child.scale * parent.scale};
  }
  static void invert(const Matrix& m, Matrix& out) { out = m.inverse(); }

  static float dot(const Quat& a, const Quat& b) { return a.dot(b); }
  static void lerp(const Vec& a, const Vec& b, float t, Vec& out) { out = a + (b - a) * t; }
  static void nlerp(const Quat& a, const Quat& b, float t, Quat& out) {
    out.coeffs() = (a.coeffs() + (b.coeffs() - a.coeffs()) * t).normalized();
  }
  static void slerp(const Quat& a, const Quat& b, float t, Quat& out) { out = a.slerp(t, b); }

  static void move_point(const Vec& p, const Quat& q, Vec& out) { out = q * p; }
  static void move_point(const Vec& p, const Matrix& m, Vec& out) {
    out = (m * p.homogeneous()).head<3>();
  }
  static void move_points(std::span<const Vec3f> in, const Matrix& matrix, std::span<Vec3f> out) {
    const Eigen::AffineCompact3f m(matrix.topRows<3>());
    for (std::size_t i = 0; i < in.size(); ++i) out[i] = back(Vec(m * from(in[i])));
  }

  static void move_normal(const Vec& n, const Matrix& m, Vec& out) {
    const Eigen::Vector4f yz = m.col(1).cross3(m.col(2));
    const Eigen::Vector4f sum =
        yz * n.x() + m.col(2).cross3(m.col(0)) * n.y() + m.col(0).cross3(m.col(1)) * n.z();
    out = (sum * std::copysign(1 / sum.norm(), yz.dot(m.col(0)))).head<3>();
  }

  static void blend(const Matrix* palette, const Influences& vertex, Matrix& out) {
    const auto& [entries, weights] = vertex;
    out = weights[0] * palette[entries[0]] + weights[1] * palette[entries[1]] +
          weights[2] * palette[entries[2]] + weights[3] * palette[entries[3]];
  }
};

}  // namespace

Peer eigen_peer() { return peer<EigenLibrary>(); }

}  // namespace rigor::bench
