/// The retargeter's work in a frame.
#include "clips/sample_queue.hpp"
#include "retarget/retargeter_data.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "retarget/carry.cpp"
#include <hwy/foreach_target.h>

#include "simd/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

/// The tables of `Shuffles`. A store of a vector may alias anything, so their addresses would
/// otherwise be loaded again after each.
struct ShuffleTables {
  const std::uint32_t* offsets;
  const std::int32_t* wanted;
  const float* source;

  /// One part of the source's joints that a round gathers. Lanes that it gathers nothing for keep
  /// what they have in `value`.
  template <class Value>
  [[nodiscard]] HWY_INLINE Value gather(Shuffles::Round round, Part part, Value value) const {
    for (std::size_t i = round.first; i < round.end; ++i) {
      const Ints from = hn::LoadU(ints, wanted + i * lanes);
      const auto is_elsewhere = hn::RebindMask(d, from < hn::Zero(ints));
      const auto indices = hn::IndicesFromVec(d, hn::And(from, hn::Set(ints, lanes - 1)));
      const float* row = source + offsets[i] + first_component(part) * block_size;
      for_each_component(value, [&](V& v) HWY_ATTR {
        v = hn::IfThenElse(is_elsewhere, v, hn::TableLookupLanes(hn::Load(d, row), indices));
        row += block_size;
      });
    }
    return value;
  }
};

/// `rotation` is that of a vector of partners.
HWY_INLINE V4 carry_rotation(V4 rotation, const ShuffleTables& tables,
                             std::span<const Shuffles::Round> rounds, const BlockMaps& maps,
                             std::size_t lane, unsigned work) {
  const auto constant = [&](const Block<Quatf>& block)
                            HWY_ATTR { return load_components<V4>(&block.values[lane]); };
  if (maps.changes_axes) rotation = mul(constant(maps.first), rotation);
  if ((work & Workload::has_detours) == 0)
    return maps.changes_axes ? mul(rotation, constant(maps.last)) : rotation;
  for (const Shuffles::Round& step : rounds.subspan(1)) {
    const V4 turn = tables.gather(step, Part::rotation, identity_rotation());
    rotation = mul(rotation, step.is_down ? inverse(turn) : turn);
  }
  return mul(rotation, constant(maps.last_after_detours));
}

HWY_FLATTEN void carry_blocks(const RetargeterData& retargeter, const Workload& workload,
                              const Block<VQVf>* source, Block<VQVf>* target) {
  const Shuffles& shuffles = retargeter.shuffles[std::countr_zero(lanes)];
  const ShuffleTables tables{shuffles.offsets.data(), shuffles.lanes.data(),
                             reinterpret_cast<const float*>(source)};
  const Shuffles::Round* const all_rounds = shuffles.rounds.data();
  const std::uint32_t* start = shuffles.starts.data();
  const BlockMaps* const all_maps = retargeter.blocks.data();
  const std::uint8_t* const all_work = workload.parts.data();
  const Block<VQVf>* const still = Access::blocks(retargeter.still);
  for (std::size_t joint = 0, end = retargeter.still.size(); joint < end; joint += lanes, ++start) {
    const std::size_t block = joint / block_size;
    const std::size_t lane = joint % block_size;
    const std::span rounds(all_rounds + start[0], all_rounds + start[1]);
    const BlockMaps& maps = all_maps[block];
    const unsigned work = all_work[block];
    const auto partners = [&](Part part, const auto& otherwise)
                              HWY_ATTR { return tables.gather(rounds[0], part, otherwise); };
    Parts<V3> local = load(still[block], lane);
    if ((work & bit_of(Part::rotation)) != 0) {
      local.rotation = carry_rotation(partners(Part::rotation, local.rotation), tables, rounds,
                                      maps, lane, work);
    }
    if ((work & bit_of(Part::translation)) != 0) {
      local.translation = transform_point(partners(Part::translation, local.translation),
                                          load(maps.translation, lane));
    }
    if ((work & bit_of(Part::scale)) != 0)
      local.scale = transform_point(partners(Part::scale, local.scale), load(maps.scale, lane));
    store(local, target[block], lane);
  }
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {
namespace {

HWY_EXPORT(carry_blocks);

/// The kernel only turns along a detour. A joint that travels is moved along it too: this finds the
/// partner's local transform that would put it where it is, were the detour at rest.
void travel_along(const Detour& detour, const LocalMap& map, const Block<VQVf>* source,
                  Block<VQVf>* target) {
  const auto local_of = [&](std::size_t joint) {
    return source[joint / block_size].get(joint % block_size);
  };
  const auto [turn, move] = detour.follow(local_of);
  VQVf local = local_of(detour.partner);
  local.rotation = rigor::mul(rigor::mul(local.rotation, turn), detour.unturn);
  local.translation =
      rigor::transform_point(rigor::transform_point(local.translation, move), detour.unmove);
  target[detour.joint / block_size].set(detour.joint % block_size, map(local));
}

/// How many blocks a bound clip needs for its source's pose.
std::size_t source_blocks(const SampleJob& job) {
  const RetargeterData& retargeter = *job.clip->links.binding->retargeter;
  return retargeter.changes_nothing ? 0 : blocks_for(Access::data(retargeter.source).rest.size());
}

/// Not inlined, so that small skeletons take no more of the stack than their own size of buffer.
template <std::size_t Blocks>
HWY_NOINLINE void sample_on_stack(std::span<const SampleJob> jobs) {
  // A `Block` would fill itself with identities, only to be written over.
  alignas(Block<VQVf>) std::byte storage[Blocks * sizeof(Block<VQVf>)];
  auto* unused = reinterpret_cast<Block<VQVf>*>(storage);
  std::array<Block<VQVf>*, SampleQueue::capacity> sources{};
  SampleQueue queue;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const std::size_t blocks = source_blocks(jobs[i]);
    sources[i] = blocks == 0 ? jobs[i].pose : std::exchange(unused, unused + blocks);
    queue.add(Access::data(jobs[i].clip->links.binding->source), jobs[i].time, sources[i]);
  }
  queue.finish();
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const Binding& binding = *jobs[i].clip->links.binding;
    if (!binding.retargeter->changes_nothing)
      carry_pose(*binding.retargeter, binding.workload, sources[i], jobs[i].pose);
  }
}

}  // namespace

void carry_pose(const RetargeterData& retargeter, const Workload& workload,
                const Block<VQVf>* source, Block<VQVf>* target) {
  HWY_DYNAMIC_DISPATCH(carry_blocks)(retargeter, workload, source, target);
  for (const Detour* const detour : workload.detours) {
    if (retargeter.joints.travels[detour->joint])
      travel_along(*detour, retargeter.joints.maps[detour->joint], source, target);
  }
}

void sample_bound_jobs(std::span<const SampleJob> jobs) {
  constexpr std::size_t usual_blocks = blocks_for(512);
  std::size_t blocks = 0;
  for (const SampleJob& job : jobs) blocks += source_blocks(job);
  if (blocks <= usual_blocks) {
    sample_on_stack<usual_blocks>(jobs);
  } else if (jobs.size() == 1) {
    sample_on_stack<blocks_for(most_source_joints)>(jobs);
  } else {
    for (const SampleJob& job : jobs) sample_bound_jobs({&job, 1});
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
