#include "walks/plain_locals.hpp"

#include "clips/clip_data.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "walks/plain_locals.cpp"
#include <hwy/foreach_target.h>

#include "simd/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

/// A local matrix that is further than this from a VQV has more than rounding in it.
constexpr float most_rounding = 2e-6F;

/// The matrix that gives `world` under `parent`. It is not finite under a zero scale.
HWY_INLINE Matrix relative_to(const Matrix& world, const Matrix& parent) {
  const M3 adjugate = cofactors(parent.axes);
  const M3 back = scale_rows(reciprocal(dot(parent.axes.x, adjugate.x)), transpose(adjugate));
  return {mul(world.axes, back), transform_vector(world.origin - parent.origin, back)};
}

/// The square of the furthest that an axis of `a` is from that of `b`, or a little more.
HWY_INLINE V square_gap(const M3& a, const M3& b) {
  const M3 gap{a.x - b.x, a.y - b.y, a.z - b.z};
  return dot(gap.x, gap.x) + dot(gap.y, gap.y) + dot(gap.z, gap.z);
}

/// As if every joint were `classic`. False if a joint is not plain.
HWY_FLATTEN bool solve_as_classic(const SkeletonData& skeleton, const Affinef* world,
                                  const Pose& hints, Pose& local, PoseFit& fit) {
  static constexpr Affinef above_a_root;
  const Joint* const joints = skeleton.joints.data();
  const std::size_t count = skeleton.joints.size();
  V worst = all(0);
  Ints worst_joints = hn::Zero(ints);
  for (std::size_t first = 0; first < count; first += lanes) {
    const Affinef* own[lanes];
    const Affinef* parents[lanes];
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const bool exists = first + lane < count;
      const std::int32_t parent = exists ? joints[first + lane].parent : no_parent;
      own[lane] = exists ? world + first + lane : &above_a_root;
      parents[lane] = parent == no_parent ? &above_a_root : world + parent;
    }
    const auto [axes, origin] =
        relative_to(gather<Affinef>([&](std::size_t lane) { return own[lane]; }),
                    gather<Affinef>([&](std::size_t lane) { return parents[lane]; }));
    const Parts<V3> hint = load_joints(hints, first);
    const V3 squares{dot(axes.x, axes.x), dot(axes.y, axes.y), dot(axes.z, axes.z)};
    const V3 scale =
        flip({hn::Sqrt(squares.x), hn::Sqrt(squares.y), hn::Sqrt(squares.z)}, sign_bit(hint.scale));
    const M3 turn =
        scale_rows(V3{reciprocal(scale.x), reciprocal(scale.y), reciprocal(scale.z)}, axes);
    const V4 rotation = same_hemisphere(from_rotation_rows(turn), hint.rotation);
    store_joints({rotation, origin, scale}, local, first);

    V miss = square_gap(rotation_rows(rotation), turn);
    if (!skeleton.all_classic) {
      const V3 uneven = scale * reciprocal(hn::Abs(scale.x)) - splat(all(1));
      miss = miss + dot(uneven, uneven);
    }
    const auto is_plain = hn::And(miss <= all(most_rounding * most_rounding),
                                  hn::IsFinite(origin.x + origin.y + origin.z));
    if (!hn::AllTrue(d, is_plain)) return false;
    worst_joints = hn::IfThenElse(hn::RebindMask(ints, miss > worst),
                                  hn::Iota(ints, static_cast<std::int32_t>(first)), worst_joints);
    worst = hn::Max(miss, worst);
  }
  const V most = hn::MaxOfLanes(d, worst);
  fit.residual = hn::GetLane(hn::Sqrt(most));
  fit.worst_joint = hn::GetLane(
      hn::MaxOfLanes(ints, hn::IfThenElseZero(hn::RebindMask(ints, worst == most), worst_joints)));
  return true;
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {

HWY_EXPORT(solve_as_classic);

std::optional<PoseFit> solve_plain_locals(const SkeletonData& skeleton,
                                          std::span<const Affinef> world, const Pose& hints,
                                          Pose& local) {
  const FlushSubnormals flush;
  PoseFit fit;
  if (!skeleton.shears.empty() ||
      !HWY_DYNAMIC_DISPATCH(solve_as_classic)(skeleton, world.data(), hints, local, fit))
    return std::nullopt;
  if (skeleton.all_classic) return fit;

  // With such scales the rules agree, except that under `compensate` a joint does not get its
  // parent's own scale, and so must have it itself.
  for (const Step& step : skeleton.deep.steps) {
    const std::int32_t parent = skeleton.joints[step.joint].parent;
    if (step.rule != ScaleRule::compensate || parent == no_parent) continue;
    const auto scale_of = [&](std::size_t joint, std::size_t axis) -> float& {
      return Access::blocks(local)[joint / block_size]
          .values[(first_component(Part::scale) + axis) * block_size + joint % block_size];
    };
    for (std::size_t axis = 0; axis < 3; ++axis) scale_of(step.joint, axis) *= scale_of(parent, 0);
  }
  return fit;
}

}  // namespace rigor::detail
#endif
