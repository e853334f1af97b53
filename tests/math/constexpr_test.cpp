// What the compiler checks: layouts, result types, and evaluation at compile time.

#include "rigor/math.hpp"

namespace rigor::test::compile_time {

static_assert(sizeof(VQf) == 32 && sizeof(VQSf) == 32 && sizeof(DualQuatf) == 32);
static_assert(sizeof(VQVf) == 40 && sizeof(Affinef) == 48 && sizeof(VQMf) == 64);

template <class... Types>
constexpr bool plain = ((std::is_aggregate_v<Types> && std::is_trivially_copyable_v<Types>)&&...);
static_assert(plain<Vec3f, Quatf, Mat3f, VQf, VQSf, VQVf, VQMf, Affinef, DualQuatf, WorldStatef>);

template <class Child, class Parent, class Product>
constexpr bool gives = std::same_as<decltype(Child{} * Parent{}), Product>;
static_assert(gives<Quatf, VQf, VQf> && gives<DualQuatf, VQf, VQf> && gives<VQf, VQSf, VQSf>);
static_assert(gives<VQVf, VQSf, VQVf> && gives<VQSf, VQVf, VQMf> && gives<VQMf, Affinef, Affinef>);

template <class Child, class Parent>
concept Multiplies = requires(Child child, Parent parent) {
  mul(child, parent);
};
static_assert(!Multiplies<VQVf, VQVf>, "two VQVs need a rule");
static_assert(!Multiplies<VQSf, VQSd>, "scalars never convert unasked");

template <class Transform>
concept Interpolates = requires(Transform a) {
  lerp(a, a, 0);
};
static_assert(Interpolates<VQVf> && !Interpolates<ScaleShearRotation<float>>,
              "it would lose its shear");

/// A third of a turn about (1, 1, 1) takes x to y, and like the other numbers here is exact.
template <class T>
constexpr bool evaluates() {
  const Quat<T> cycle{0.5, 0.5, 0.5, 0.5};
  const VQS<T> vqs{cycle, {1, 2, 3}, -2};
  const VQV<T> vqv{cycle, {1, 2, 3}, {2, 4, -8}};
  const Vec3<T> x{1, 0, 0};
  const Affine<T> matrix = to_affine(vqv);
  const DualQuat<T> dq = to_dual_quat(VQ<T>{cycle, {1, 2, 3}});
  const WorldState<T> parent = world_from_local(vqv, {}, ScaleRule::classic);
  const WorldState<T> child = world_from_local(vqv, parent, ScaleRule::aligned);
  return transform_point(x, vqs) == Vec3<T>{1, 0, 3} && vqs * inverse(vqs) == VQS<T>{} &&
         transform_point(x, dq) == Vec3<T>{1, 3, 3} &&
         to_affine(vqv * inverse(vqv)) == Affine<T>{} && try_inverse(matrix) == inverse(matrix) &&
         from_4x4(to_4x4(matrix)) == matrix && determinant(matrix) == -64 && is_mirrored(matrix) &&
         !is_uniform(vqv.scale) && inverse_or(VQS<T>{.scale = 0}, 2).scale == T(0.5) &&
         !try_to_vq(vqs) && relative_to(vqs, vqs) == VQS<T>{} && lerp(x, -x, 0.5) == Vec3<T>{} &&
         to_affine(child) == to_affine(mul<ScaleRule::aligned>(vqv, vqv)) &&
         local_from_world(to_affine(child), parent, ScaleRule::aligned) == matrix &&
         parent_from_world(child, vqv, ScaleRule::aligned) == matrix &&
         cast<T>(cast<float>(vqv)) == vqv;
}
static_assert(evaluates<float>() && evaluates<double>());

static_assert(parse_scale_rule("aligned") == ScaleRule::aligned && !parse_scale_rule("Aligned"));
static_assert(to_string(ScaleRule::compensate) == "compensate");
static_assert(radians(180.0) == std::numbers::pi && degrees(std::numbers::pi) == 180);

}  // namespace rigor::test::compile_time
