// Prints the tables of errors in docs/math.md, and fails if an operation is over its bound. Each
// runs in `T` and again in long double, on the same seeded inputs. --quick takes fewer inputs.

#include <algorithm>
#include <cstdio>
#include <string_view>

#include "support/random.hpp"

namespace rigor::test {
namespace {

using Exact = long double;

/// What an operation may draw on. Scales are from 0.5 to 2, of either sign.
template <class T>
struct Inputs {
  VQS<T> a, b;
  VQV<T> vqv;
  VQM<T> vqm, other_vqm;
  Affine<T> matrix, other_matrix, unsheared;
  Vec3<T> point;
  T t;
};

template <class To, class T>
Inputs<To> cast_inputs(const Inputs<T>& in) {
  return {cast<To>(in.a),
          cast<To>(in.b),
          cast<To>(in.vqv),
          cast<To>(in.vqm),
          cast<To>(in.other_vqm),
          cast<To>(in.matrix),
          cast<To>(in.other_matrix),
          cast<To>(in.unsheared),
          cast<To>(in.point),
          static_cast<To>(in.t)};
}

Inputs<double> draw_inputs(Random& random) {
  return {random.vqs(),
          random.vqs(),
          random.vqv(Scales::mirrored),
          random.vqm(),
          random.vqm(),
          random.affine(),
          random.affine(),
          to_affine(random.vqv(Scales::mirrored)),
          random.vec3(),
          random.between(0, 1)};
}

template <class T>
DualQuat<T> rigid_part(const VQS<T>& vqs) {
  return to_dual_quat(VQ<T>{vqs.rotation, vqs.translation});
}

/// Relative to the wanted length, or to 1 if that is shorter.
double error(const Vec3<Exact>& got, const Vec3<Exact>& wanted) {
  return static_cast<double>(length(got - wanted) / std::max<Exact>(1, length(wanted)));
}

/// The worst of the three axes and the origin.
template <detail::AnyTransform Transform>
double error(const Transform& got, const Transform& wanted) {
  const Affine<Exact> a = to_affine(got);
  const Affine<Exact> b = to_affine(wanted);
  return std::max({error(a.x, b.x), error(a.y, b.y), error(a.z, b.z), error(a.origin, b.origin)});
}

template <class T, class Operation>
double worst_error(int samples, Operation operation) {
  Random random;
  double worst = 0;
  for (int i = 0; i < samples; ++i) {
    const Inputs<T> in = cast_inputs<T>(draw_inputs(random));
    const double one = error(cast<Exact>(operation(in)), operation(cast_inputs<Exact>(in)));
    if (!(one <= worst)) worst = one;
    if (std::isnan(one)) break;
  }
  return worst / std::numeric_limits<T>::epsilon();
}

bool report_operations(int samples) {
  constexpr double bound = 16;
  bool within = true;
  const auto row = [&](const char* name, auto operation) {
    const double in_float = worst_error<float>(samples, operation);
    const double in_double = worst_error<double>(samples, operation);
    std::printf("| %s | %.1f | %.1f |\n", name, in_float, in_double);
    within = within && in_float <= bound && in_double <= bound;
  };
  std::puts("| Operation | float | double |\n|---|---|---|");
  row("`transform_point`, VQS", [](auto in) { return transform_point(in.point, in.a); });
  row("`mul`, VQS", [](auto in) { return in.a * in.b; });
  row("`mul`, VQM", [](auto in) { return in.vqm * in.other_vqm; });
  row("`mul`, Affine", [](auto in) { return in.matrix * in.other_matrix; });
  row("`inverse`, VQS", [](auto in) { return inverse(in.a); });
  row("`inverse`, VQV", [](auto in) { return inverse(in.vqv); });
  row("`inverse`, Affine", [](auto in) { return inverse(in.matrix); });
  row("`slerp`, VQS", [](auto in) { return slerp(in.a, in.b, in.t); });
  row("`sclerp`", [](auto in) { return sclerp(rigid_part(in.a), rigid_part(in.b), in.t); });
  row("`to_euler` and back", [](auto in) { return from_euler(to_euler(in.a.rotation)); });
  row("`nearest_vqv` without shear", [](auto in) { return nearest_vqv(in.unsheared).value; });
  row("`polar`", [](auto in) { return polar(in.matrix); });
  return within;
}

/// Multiplies `count` random turns together, and prints how far the result has drifted.
template <class T, class Widen, class Tidy>
void report_drift(const char* name, int count, Widen widen, Tidy tidy) {
  Random random;
  auto product = widen(VQ<T>{});
  Quat<Exact> exact;
  for (int i = 0; i < count; ++i) {
    const Quatd turn = random.rotation();
    product = tidy(product * widen(VQ<T>{cast<T>(turn)}));
    exact = exact * normalize(cast<Exact>(turn));
  }
  const Affine<Exact> matrix = to_affine(cast<Exact>(product));
  const VQM<Exact> parts = polar(matrix);
  std::printf("| %s, %s | %.0Le | %.0e |\n", name, sizeof(T) == 4 ? "float" : "double",
              angle_between(parts.rotation, exact),
              error(to_affine(parts.stretch), Affine<Exact>{}));
}

template <class T>
void report_drifts(int count) {
  const auto same = [](const auto& transform) { return transform; };
  report_drift<T>("VQ", count, same, same);
  report_drift<T>("VQ with `normalize`", count, same, [](auto vq) { return normalize(vq); });
  report_drift<T>(
      "Affine", count, [](auto vq) { return to_affine(vq); }, same);
}

}  // namespace
}  // namespace rigor::test

int main(int argument_count, char** arguments) {
  using namespace rigor::test;
  const bool quick = argument_count > 1 && std::string_view(arguments[1]) == "--quick";
  const bool within = report_operations(quick ? 200 : 20'000);
  if (!quick) {
    std::puts("\n| Product | Rotation, radians | Scale and shear |\n|---|---|---|");
    report_drifts<float>(1'000'000);
    report_drifts<double>(1'000'000);
  }
  return within ? 0 : 1;
}
