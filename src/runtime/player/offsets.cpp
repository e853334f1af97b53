#include "player/offsets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "player/offsets.cpp"
#include <hwy/foreach_target.h>

#include "simd/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

/// The nine numbers of a joint in an `OffsetBlock`.
struct JointOffset {
  V3 turn, translation, scale;
};

HWY_INLINE V3 turn_of(const V4& q) { return vector_part(q) * reciprocal(all(1) + q.w); }

HWY_INLINE V4 rotation_of_turn(const V3& turn) {
  const V share = all(2) / (all(1) + dot(turn, turn));
  return quat(turn * share, share - all(1));
}

HWY_FLATTEN void add_offset_blocks(const OffsetBlock* blocks, const Decay& decay, Pose& pose) {
  const V of_offset = all(decay.of_offset);
  const V of_velocity = all(decay.of_velocity);
  for (std::size_t joint = 0, end = pose.size(); joint < end; joint += lanes) {
    const OffsetBlock& block = blocks[joint / block_size];
    const auto offset = load_components<JointOffset>(&block.offsets[joint % block_size]);
    const auto velocity = load_components<JointOffset>(&block.velocities[joint % block_size]);
    const Parts<V3> local = load_joints(pose, joint);
    const V3 turn = mul_add(offset.turn, of_offset, velocity.turn * of_velocity);
    store_joints({mul(local.rotation, rotation_of_turn(turn)),
                  mul_add(offset.translation, of_offset,
                          mul_add(velocity.translation, of_velocity, local.translation)),
                  mul_add(offset.scale, of_offset, local.scale)},
                 pose, joint);
  }
}

HWY_FLATTEN void subtract_blocks(const Pose& other, Pose& pose) {
  for (std::size_t joint = 0, end = pose.size(); joint < end; joint += lanes) {
    const Parts<V3> less = load_joints(other, joint);
    const Parts<V3> more = load_joints(pose, joint);
    store_joints({mul(inverse(less.rotation), more.rotation), more.translation - less.translation,
                  more.scale - less.scale},
                 pose, joint);
  }
}

HWY_FLATTEN void store_offset_blocks(const Pose& now, const Pose& first, const Pose& second,
                                     float seconds, OffsetBlock* blocks) {
  const V rate = all(1 / seconds);
  for (std::size_t joint = 0, end = now.size(); joint < end; joint += lanes) {
    OffsetBlock& block = blocks[joint / block_size];
    const Parts<V3> offset = load_joints(now, joint);
    const Parts<V3> from = load_joints(first, joint);
    const Parts<V3> to = load_joints(second, joint);
    const V4 rotation = same_hemisphere(offset.rotation, identity_rotation());
    store_components(JointOffset{turn_of(rotation), offset.translation, offset.scale},
                     &block.offsets[joint % block_size]);
    const V3 turn = turn_of(same_hemisphere(to.rotation, rotation)) -
                    turn_of(same_hemisphere(from.rotation, rotation));
    // Keys that jump are no velocity to carry on with, so it is held to what a limb can do.
    constexpr float fastest_turn = 8;  // About five turns a second.
    const V most = all(fastest_turn) / hn::Sqrt(hn::Max(dot(turn, turn), all(1e-12F)));
    store_components(JointOffset{turn * hn::Min(rate, most),
                                 (to.translation - from.translation) * rate, splat(all(0))},
                     &block.velocities[joint % block_size]);
  }
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {

HWY_EXPORT(add_offset_blocks);
HWY_EXPORT(subtract_blocks);
HWY_EXPORT(store_offset_blocks);

void add_offsets(std::span<const OffsetBlock> offsets, const Decay& decay, Pose& pose) {
  HWY_DYNAMIC_DISPATCH(add_offset_blocks)(offsets.data(), decay, pose);
}

void subtract_pose(const Pose& other, Pose& pose) {
  HWY_DYNAMIC_DISPATCH(subtract_blocks)(other, pose);
}

void store_offsets(const Pose& now, const Pose& first, const Pose& second, float seconds,
                   std::span<OffsetBlock> offsets) {
  HWY_DYNAMIC_DISPATCH(store_offset_blocks)(now, first, second, seconds, offsets.data());
}

}  // namespace rigor::detail
#endif
