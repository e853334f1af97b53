/// The recurrence of math/rules.hpp with a different character in each lane. Each form of state has
/// `above_root`, `descend` and `world_of`; the narrower the rig, the less it has to carry.
#if defined(RIGOR_SIMD_RULES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_SIMD_RULES_INL
#undef RIGOR_SIMD_RULES_INL
#else
#define RIGOR_SIMD_RULES_INL
#endif

#include "runtime/simd/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

// Every joint is `classic`: the state is the world matrix.

HWY_INLINE void above_root(const Matrix& root, Matrix& state) { state = root; }

HWY_INLINE Matrix descend(const Parts<V3>& local, const M3& turn, const Matrix& parent,
                          ScaleRule /*rule*/) {
  return mul(Matrix{scale_rows(local.scale, turn), local.translation}, parent);
}

HWY_INLINE Matrix world_of(const Matrix& state) { return state; }

// Any rules.

struct MixedState {
  Matrix frame;
  V3 effective;
  V3 carried;
};

HWY_INLINE void above_root(const Matrix& root, MixedState& state) {
  state = {root, splat(all(1)), splat(all(1))};
}

/// `turn` is the joint's shear and rotation.
HWY_INLINE MixedState descend(const Parts<V3>& local, const M3& turn, const MixedState& parent,
                              ScaleRule rule) {
  const V3& e = parent.effective;
  M3 frame = parent.frame.axes;
  V3 carried = e;
  if (rule == ScaleRule::classic) {
    frame = scale_rows(e, frame);
    carried = splat(all(1));
  } else if (rule == ScaleRule::aligned) {
    const V3 signs = sign_bit(e);
    frame = {flip(frame.x, splat(signs.x)), flip(frame.y, splat(signs.y)),
             flip(frame.z, splat(signs.z))};
    carried = abs(e);
  } else if (rule == ScaleRule::compensate) {
    carried = parent.carried;
  }
  return {{mul(turn, frame), transform_point(local.translation * e, parent.frame)},
          local.scale * carried,
          carried};
}

HWY_INLINE Matrix world_of(const MixedState& state) {
  return {scale_rows(state.effective, state.frame.axes), state.frame.origin};
}

// A rig that cannot shear, whose world transforms have parts too.

template <class Scale>
struct PartsState {
  Parts<Scale> world;
  Scale carried;
  /// The sign bits by which `aligned` ancestors mirrored the frame. No quaternion holds a mirror,
  /// so they are folded into both scales, and each rotation below is seen through them. A uniform
  /// scale's mirror changes no rotation.
  std::conditional_t<std::same_as<Scale, V3>, V3, Unit> mirrors;
};

template <class Scale>
HWY_INLINE void above_root(const Parts<Scale>& root, PartsState<Scale>& state) {
  state.world = root;
  state.carried = root.scale;
  if constexpr (std::same_as<Scale, V3>) state.mirrors = splat(all(0));
}

HWY_INLINE void above_root(const Parts<V>& root, PartsState<V3>& state) {
  above_root(Parts<V3>{root.rotation, root.translation, splat(root.scale)}, state);
}

/// Here a `classic` joint has a uniform parent, under which it acts as `softimage` does.
template <class Scale>
HWY_INLINE PartsState<Scale> descend(Parts<Scale> local, const PartsState<Scale>& parent,
                                     ScaleRule rule) {
  PartsState<Scale> state;
  if constexpr (std::same_as<Scale, V3>) {
    state.mirrors = rule == ScaleRule::aligned ? sign_bit(parent.world.scale) : parent.mirrors;
    local.rotation = mirror(local.rotation, state.mirrors);
  }
  state.carried = rule == ScaleRule::compensate ? parent.carried : parent.world.scale;
  state.world = mul(local, parent.world);
  state.world.scale = local.scale * state.carried;
  return state;
}

template <class Scale>
HWY_INLINE Parts<Scale> world_of(const PartsState<Scale>& state) {
  return state.world;
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
