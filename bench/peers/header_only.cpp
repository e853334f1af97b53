#include "peers/single.hpp"

namespace rigor::bench {
namespace {

struct HeaderOnly {
  static constexpr const char* name = "rigor";
  using Quat = Quatf;
  using Vec = Vec3f;
  using Matrix = Affinef;
  using Uniform = VQSf;

  static auto from(const auto& value) { return value; }
  static auto back(const auto& value) { return value; }

  static void mul(const auto& child, const auto& parent, auto& out) {
    out = rigor::mul(child, parent);
  }
  static void invert(const Matrix& m, Matrix& out) { out = inverse(m); }
  static void slerp(const Quat& a, const Quat& b, float t, Quat& out) {
    out = rigor::slerp(a, b, t);
  }
  static void move_point(const Vec& p, const Quat& q, Vec& out) { out = transform_vector(p, q); }
  static void move_point(const Vec& p, const Matrix& m, Vec& out) { out = transform_point(p, m); }
};

}  // namespace

Contender rigor_single(const Operands& operands, Single operation) {
  return single<HeaderOnly>(operands, operation);
}

}  // namespace rigor::bench
