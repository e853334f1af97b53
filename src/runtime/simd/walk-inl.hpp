/// The walk down one hierarchy. A lane is a joint while local matrices are built; then each product
/// takes the whole vector. Under mixed rules a node keeps its frame and its scales apart, and its
/// world matrix is their product.
#if defined(RIGOR_SIMD_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_SIMD_WALK_INL
#undef RIGOR_SIMD_WALK_INL
#else
#define RIGOR_SIMD_WALK_INL
#endif

#include "runtime/simd/rows-inl.hpp"
#include "runtime/workspace_data.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

/// Writes a vector of local transforms, whose rotations (and shears) are already `turn`.
template <bool Mixed>
HWY_INLINE void store_locals(const Parts<V3>& local, const M3& turn, LocalMatrices& to,
                             std::size_t lane) {
  constexpr std::size_t stride = LocalMatrices::row_stride;
  const M3 rows = transpose(Mixed ? turn : scale_rows(local.scale, turn));
  store_local_row(quat(rows.x, local.translation.x), &to.values[0], lane);
  store_local_row(quat(rows.y, local.translation.y), &to.values[stride], lane);
  store_local_row(quat(rows.z, local.translation.z), &to.values[2 * stride], lane);
  if constexpr (Mixed) store_local_row(quat(local.scale, all(1)), &to.values[3 * stride], lane);
}

HWY_INLINE void store_quad(const Rows& repeated, std::array<float, 4>& to) {
  store_floats(make_parts<4>([&](std::size_t i) HWY_ATTR { return repeated.part[i]; }), to.data());
}

HWY_INLINE Rows apply_scale(const Rows& frame, const Scales& scales) {
  return frame * repeat_quad(scales.effective.data());
}

/// One step of the recurrence in math/rules.hpp: returns a node's frame and writes its scales.
/// `local` points into `LocalMatrices`.
HWY_INLINE Rows inherit(const float* local, ScaleRule rule, Rows parent,
                        const Scales& parent_scales, Scales& scales) {
  ChildRows child = load_child(local, LocalMatrices::row_stride);
  Rows e = repeat_quad(parent_scales.effective.data());
  Rows carried = rows_of(1);
  if (rule == ScaleRule::classic) {
    parent = parent * e;
  } else {
    if (rule == ScaleRule::aligned) {
      parent = make_parts([&](std::size_t i)
                              HWY_ATTR { return hn::Xor(parent.part[i], sign_bit(e.part[i])); });
      e = make_parts([&](std::size_t i) HWY_ATTR { return hn::Abs(e.part[i]); });
    }
    carried = rule == ScaleRule::compensate ? repeat_quad(parent_scales.carried.data()) : e;
    // The scale that stays out of the frame still moves the child.
    child = {with_origin(child.x, child.x * spread<0>(e)),
             with_origin(child.y, child.y * spread<1>(e)),
             with_origin(child.z, child.z * spread<2>(e))};
  }
  store_quad(carried, scales.carried);
  store_quad(carried * repeat_quad(local + 3 * LocalMatrices::row_stride), scales.effective);
  return concatenate(child, parent);
}

/// Fills the workspace's frames and scales, and calls `visit(joint, world)` for each joint.
template <bool Mixed, class Visit>
HWY_INLINE void walk(const SkeletonData& skeleton, const Pose& pose, WorkspaceData& scratch,
                     Visit visit) {
  const Block<VQVf>* const blocks = Access::blocks(pose);
  const Block<Mat3f>* const shears = skeleton.shears.empty() ? nullptr : skeleton.shears.data();
  LocalMatrices* const locals = scratch.locals.data();
  for (std::size_t joint = 0, end = pose.size(); joint < end; joint += lanes) {
    const std::size_t block = joint / block_size;
    const std::size_t lane = joint % block_size;
    const Parts<V3> local = load(blocks[block], lane);
    M3 turn = rotation_rows(local.rotation);
    if (HWY_UNLIKELY(shears != nullptr)) turn = mul(load(shears[block], lane), turn);
    store_locals<Mixed>(local, turn, locals[block], lane);
  }

  Line* const frames = scratch.frames.data();
  Scales* const scales = scratch.scales.data();
  for (const LevelStep& planned : std::span(skeleton.level_steps)) {
    const LevelStep step = planned;
    const float* const local = reinterpret_cast<const float*>(locals) + step.local;
    const Rows parent = load(frames[step.parent]);
    const Rows frame =
        Mixed ? inherit(local, step.rule, parent, scales[step.parent], scales[step.joint])
              : concatenate(load_child(local, LocalMatrices::row_stride), parent);
    store(frame, frames[step.joint]);
    visit(step.joint, Mixed ? apply_scale(frame, scales[step.joint]) : frame);
  }
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
