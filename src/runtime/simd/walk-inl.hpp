/// The pieces of a walk that takes one matrix across the lanes. A lane is a joint while local
/// matrices are built; then each product takes the whole vector.
#if defined(RIGOR_SIMD_WALK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_SIMD_WALK_INL
#undef RIGOR_SIMD_WALK_INL
#else
#define RIGOR_SIMD_WALK_INL
#endif

#include "simd/groups-inl.hpp"
#include "simd/rows-inl.hpp"
#include "workspace_data.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

/// Calls `store_row(i, quads)` with the three rows of a vector of local matrices, and then with
/// their scales if the rules are mixed. `turn` is their shears and rotations.
template <bool MixedRules, class StoreRow>
HWY_INLINE void for_each_local_row(const Parts<V3>& local, const M3& turn, StoreRow store_row) {
  const M3 rows = transpose(MixedRules ? turn : scale_rows(local.scale, turn));
  store_row(0, quat(rows.x, local.translation.x));
  store_row(1, quat(rows.y, local.translation.y));
  store_row(2, quat(rows.z, local.translation.z));
  if constexpr (MixedRules) store_row(3, quat(local.scale, all(1)));
}

/// Writes a vector of local transforms, whose rotations (and shears) are already `turn`.
template <bool MixedRules>
HWY_INLINE void store_locals(const Parts<V3>& local, const M3& turn, LocalMatrices& to,
                             std::size_t lane) {
  for_each_local_row<MixedRules>(local, turn, [&](std::size_t row, const V4& quads) HWY_ATTR {
    store_local_row(quads, &to.values[row * LocalMatrices::row_stride], lane);
  });
}

/// The local matrices of the joints from `first` up to `end`, and perhaps of their neighbours. It
/// leaves out the blocks that are all `resting`.
template <bool MixedRules>
HWY_INLINE void build_locals(const SkeletonData& skeleton, const SparsePose pose,
                             LocalMatrices* locals, std::size_t first, std::size_t end,
                             const RestingBranches& resting = none_resting) {
  const Block<Mat3f>* const shears = skeleton.shears.empty() ? nullptr : skeleton.shears.data();
  for (std::size_t joint = first / lanes * lanes; joint < end; joint += lanes) {
    const std::size_t block = joint / block_size;
    const std::size_t lane = joint % block_size;
    if (resting.has_block(block)) continue;
    const Parts<V3> local = load_joints(pose, joint);
    M3 turn = rotation_rows(local.rotation);
    if (HWY_UNLIKELY(shears != nullptr)) turn = mul(load(shears[block], lane), turn);
    store_locals<MixedRules>(local, turn, locals[block], lane);
  }
}

/// What a node passes to its children, for `Count` characters side by side. Where every node is
/// `classic`, the frame is the world matrix and the scales go unused. Otherwise each scale is
/// repeated in every row, and ends in a 1.
template <bool MixedRules, std::size_t Count = 1>
struct RowState {
  static constexpr std::size_t floats = 12 * Count;

  /// The distance between the rows of a local matrix. Side by side, a joint's rows are neighbours.
  static constexpr std::size_t row_stride = Count == 1 ? LocalMatrices::row_stride : lanes;

  Vectors<floats> frame, effective, carried;

  [[nodiscard]] HWY_INLINE Vectors<floats> world() const {
    return MixedRules ? frame * effective : frame;
  }

  HWY_INLINE void load_scales(const Scales& from) {
    effective = repeat_quad(from.effective.data());
    carried = repeat_quad(from.carried.data());
  }

  HWY_INLINE void store_scales(Scales& to) const {
    store_floats(make_parts<4>([&](std::size_t i) HWY_ATTR { return effective.part[i]; }),
                 to.effective.data());
    store_floats(make_parts<4>([&](std::size_t i) HWY_ATTR { return carried.part[i]; }),
                 to.carried.data());
  }

  HWY_INLINE void restore(const RowSlot& slot) {
    frame = load(slot.frame);
    if constexpr (MixedRules) load_scales(slot.scales);
  }

  HWY_INLINE void save(RowSlot& slot) const {
    store(frame, slot.frame);
    if constexpr (MixedRules) store_scales(slot.scales);
  }

  HWY_INLINE void restore(const SideBySideSlot& slot) {
    frame = make_parts<floats>([&](std::size_t row)
                                   HWY_ATTR { return hn::Load(d, slot.frame[row].values.data()); });
    if constexpr (MixedRules) {
      effective = repeat_own_quad<floats>(slot.effective.values.data());
      carried = repeat_own_quad<floats>(slot.carried.values.data());
    }
  }

  HWY_INLINE void save(SideBySideSlot& slot) const {
    unrolled<3>([&](auto row)
                    HWY_ATTR { hn::Store(frame.part[row], d, slot.frame[row].values.data()); });
    if constexpr (MixedRules) {
      hn::Store(effective.part[0], d, slot.effective.values.data());
      hn::Store(carried.part[0], d, slot.carried.values.data());
    }
  }

  /// Row `i` of the local matrix that starts at `local`. The fourth is its scale.
  static HWY_INLINE Vectors<floats> local_row(const float* local, std::size_t i) {
    return repeat_own_quad<floats>(local + i * row_stride);
  }

  static HWY_INLINE ChildRows<floats> load_local(const float* local) {
    return {local_row(local, 0), local_row(local, 1), local_row(local, 2)};
  }

  /// Becomes the state of a child, by the recurrence in math/rules.hpp.
  HWY_INLINE void descend(const float* local, ScaleRule rule) {
    ChildRows<floats> child = load_local(local);
    if constexpr (MixedRules) {
      if (rule == ScaleRule::classic) {
        frame = frame * effective;
        carried = rows_of<floats>(1);
      } else {
        if (rule == ScaleRule::aligned) {
          frame = make_parts<floats>([&](std::size_t i) HWY_ATTR {
            return hn::Xor(frame.part[i], sign_bit(effective.part[i]));
          });
          effective = make_parts<floats>([&](std::size_t i)
                                             HWY_ATTR { return hn::Abs(effective.part[i]); });
        }
        if (rule != ScaleRule::compensate) carried = effective;
        // The scale that stays out of the frame still moves the child.
        child = {scale_origin<0>(child.x, effective), scale_origin<1>(child.y, effective),
                 scale_origin<2>(child.z, effective)};
      }
      effective = carried * local_row(local, 3);
      if constexpr (Count > 1) {  // Their three rows are equal, so one register each will do.
        effective = {{effective.part[0], effective.part[0], effective.part[0]}};
        carried = {{carried.part[0], carried.part[0], carried.part[0]}};
      }
    }
    frame = concatenate(child, frame);
  }
};

/// Takes one character down several chains of joints at once, and calls `put(joint, world matrix)`
/// for each joint.
template <bool MixedRules, class Put>
HWY_INLINE void walk_strands(const SkeletonData& skeleton, const SparsePose& local,
                             WorkspaceData& scratch, Put put) {
  build_locals<MixedRules>(skeleton, local, scratch.locals.data(), 0, scratch.joints);
  const auto* const locals = reinterpret_cast<const float*>(scratch.locals.data());
  RowSlot* const slots = scratch.interleaved_slots.data();
  RowState<MixedRules> states[strands]{};
  const Step* round = skeleton.interleaved.steps.data();
  for (const Step* const end = round + skeleton.interleaved.steps.size(); round != end;
       round += strands) {
    unrolled<strands>([&](auto strand) HWY_ATTR {
      const Step& step = round[strand];
      RowState<MixedRules>& state = states[strand];
      if (HWY_UNLIKELY(step.restore != Step::none)) {
        if (step.restore == Step::idle) return;
        state.restore(slots[step.restore]);
      }
      state.descend(locals + step.local, step.rule);
      if (HWY_UNLIKELY(step.save != Step::none)) state.save(slots[step.save]);
      put(step.joint, state.world());
    });
  }
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
