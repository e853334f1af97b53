/// The retargeter's work in a frame.
#include "retarget/retargeter_data.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/carry.cpp"
#include <hwy/foreach_target.h>

#include "simd/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

/// One part of the partners of a vector of the target's joints. `part` points at that part in the
/// source's first block. Lanes without a partner keep what they have in `value`.
template <class Value>
HWY_INLINE Value partners_of(const Shuffles& shuffles, std::size_t vector, const float* part,
                             Value value) {
  for (std::size_t i = shuffles.starts[vector], end = shuffles.starts[vector + 1]; i < end; ++i) {
    const Ints wanted = hn::LoadU(ints, &shuffles.lanes[i * lanes]);
    const auto is_elsewhere = hn::RebindMask(d, wanted < hn::Zero(ints));
    const auto indices = hn::IndicesFromVec(d, hn::And(wanted, hn::Set(ints, lanes - 1)));
    const float* row = part + shuffles.offsets[i];
    for_each_component(value, [&](V& v) HWY_ATTR {
      v = hn::IfThenElse(is_elsewhere, v, hn::TableLookupLanes(hn::Load(d, row), indices));
      row += block_size;
    });
  }
  return value;
}

HWY_FLATTEN void carry_blocks(const RetargeterData& retargeter, const Workload& workload,
                              const Block<VQVf>* source, Block<VQVf>* target) {
  const Shuffles& shuffles = retargeter.shuffles[std::countr_zero(lanes)];
  const Block<VQVf>* const still = Access::blocks(retargeter.still);
  for (std::size_t joint = 0, end = retargeter.still.size(); joint < end; joint += lanes) {
    const std::size_t block = joint / block_size;
    const std::size_t lane = joint % block_size;
    const BlockMaps& maps = retargeter.blocks[block];
    const unsigned moving = workload.parts[block];
    const auto carry = [&](Part part, auto none, auto map) HWY_ATTR {
      const std::size_t row = first_component(part) * block_size;
      store_components(
          (moving & bit_of(part)) != 0
              ? map(partners_of(shuffles, joint / lanes, source->values.data() + row, none))
              : load_components<decltype(none)>(&still[block].values[row + lane]),
          &target[block].values[row + lane]);
    };
    carry(Part::rotation, identity_rotation(), [&](const V4& rotation) HWY_ATTR {
      return mul(mul(load_components<V4>(&maps.first.values[lane]), rotation),
                 load_components<V4>(&maps.last.values[lane]));
    });
    carry(Part::translation, splat(all(0)), [&](const V3& translation) HWY_ATTR {
      return transform_point(translation, load(maps.translation, lane));
    });
    carry(Part::scale, splat(all(0)),
          [&](const V3& scale) HWY_ATTR { return transform_point(scale, load(maps.scale, lane)); });
  }
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {
namespace {

HWY_EXPORT(carry_blocks);

/// Finds the partner's local transform that would put it where it is, were the joints between at
/// rest, and carries that.
void take_shortcut(const RetargeterData& retargeter, const Shortcut& shortcut,
                   const Block<VQVf>* source, Block<VQVf>* target) {
  const auto local_of = [&](std::size_t joint) {
    return source[joint / block_size].get(joint % block_size);
  };
  const bool travels = retargeter.joints.travels[shortcut.joint];
  VQVf local = local_of(shortcut.partner);
  for (const std::uint32_t joint : shortcut.between) {
    const VQVf above = local_of(joint);
    local.rotation = rigor::mul(local.rotation, above.rotation);
    if (travels) local.translation = rigor::transform_point(local.translation, above);
  }
  local.rotation = rigor::mul(local.rotation, shortcut.unturn);
  if (travels) local.translation = rigor::transform_point(local.translation, shortcut.unmove);
  target[shortcut.joint / block_size].set(shortcut.joint % block_size,
                                          retargeter.joints.maps[shortcut.joint](local));
}

/// Not inlined, so that a small skeleton takes no more of the stack than its own size of buffer.
template <std::size_t Joints>
// NOLINTNEXTLINE(misc-no-recursion): a clip that is bound may be bound again.
HWY_NOINLINE void sample_on_stack(const Binding& binding, float time, Block<VQVf>* pose) {
  // A `Block` would fill itself with identities, only to be written over.
  alignas(Block<VQVf>) std::byte storage[blocks_for(Joints) * sizeof(Block<VQVf>)];
  auto* const source = reinterpret_cast<Block<VQVf>*>(storage);
  sample_blocks(Access::data(binding.source), time, source);
  carry_pose(*binding.retargeter, binding.workload, source, pose);
}

}  // namespace

void carry_pose(const RetargeterData& retargeter, const Workload& workload,
                const Block<VQVf>* source, Block<VQVf>* target) {
  HWY_DYNAMIC_DISPATCH(carry_blocks)(retargeter, workload, source, target);
  for (const Shortcut* const shortcut : workload.shortcuts)
    take_shortcut(retargeter, *shortcut, source, target);
}

// NOLINTNEXTLINE(misc-no-recursion): as above.
void sample_bound(const Binding& binding, float time, Block<VQVf>* pose) {
  constexpr std::size_t usual_joints = 256;
  if (binding.retargeter->changes_nothing) {
    sample_blocks(Access::data(binding.source), time, pose);
  } else if (Access::data(binding.retargeter->source).rest.size() <= usual_joints) {
    sample_on_stack<usual_joints>(binding, time, pose);
  } else {
    sample_on_stack<most_source_joints>(binding, time, pose);
  }
}

}  // namespace rigor::detail

void rigor::Retargeter::carry(const Pose& source, Pose& target) const {
  using namespace detail;
  RIGOR_REQUIRE(source.size() == data_->source.size() && target.size() == data_->target.size() &&
                &source != &target);
  const FlushSubnormals flush;
  carry_pose(*data_, data_->everything, Access::blocks(source), Access::blocks(target));
}
#endif
