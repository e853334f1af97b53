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

/// Takes some lanes from one vector of the source's joints.
struct Shuffle {
  Ints wanted;
  std::size_t first_joint;

  /// The other lanes keep what they have in `value`.
  template <class Value>
  [[nodiscard]] HWY_INLINE Value apply(const SparsePose& source, Part part, Value value) const {
    const auto is_elsewhere = hn::RebindMask(d, wanted < hn::Zero(ints));
    const auto indices = hn::IndicesFromVec(d, hn::And(wanted, hn::Set(ints, lanes - 1)));
    const float* row = source.rows(first_joint / block_size, part) + first_joint % block_size;
    for_each_component(value, [&](V& v) HWY_ATTR {
      v = hn::IfThenElse(is_elsewhere, v, hn::TableLookupLanes(hn::Load(d, row), indices));
      row += block_size;
    });
    return value;
  }
};

/// The tables of `Shuffles`. A store of a vector may alias anything, so their addresses would
/// otherwise be loaded again after each.
struct ShuffleTables {
  const std::uint32_t* first_joints;
  const std::int32_t* wanted;

  [[nodiscard]] HWY_INLINE Shuffle operator[](std::size_t i) const {
    return {hn::LoadU(ints, wanted + i * lanes), first_joints[i]};
  }

  /// Applies the shuffles from `first` to `end`.
  template <class Value>
  [[nodiscard]] HWY_INLINE Value gather(std::size_t first, std::size_t end,
                                        const SparsePose& source, Part part, Value value) const {
    for (std::size_t i = first; i < end; ++i) value = (*this)[i].apply(source, part, value);
    return value;
  }
};

/// `rotation` is that of a vector of partners.
HWY_INLINE V4 carry_rotation(V4 rotation, const SparsePose& source, const ShuffleTables& tables,
                             std::span<const Shuffles::Round> rounds, const BlockMaps& maps,
                             std::size_t lane, unsigned work) {
  const auto constant = [&](const Block<Quatf>& block)
                            HWY_ATTR { return load_components<V4>(&block.values[lane]); };
  if (maps.changes_axes) rotation = mul(constant(maps.first), rotation);
  if ((work & Workload::has_detours) == 0)
    return maps.changes_axes ? mul(rotation, constant(maps.last)) : rotation;
  for (const Shuffles::Round& step : rounds.subspan(1)) {
    const V4 turn =
        tables.gather(step.first, step.end, source, Part::rotation, identity_rotation());
    rotation = mul(rotation, step.is_down ? inverse(turn) : turn);
  }
  return mul(rotation, constant(maps.last_after_detours));
}

/// Poses go through it together, so that the CPU works on them side by side.
HWY_FLATTEN void carry_blocks(const RetargeterData& retargeter, const Workload& workload,
                              std::span<CarryJob> jobs) {
  const Shuffles& shuffles = retargeter.shuffles[std::countr_zero(lanes)];
  const ShuffleTables tables{shuffles.first_joints.data(), shuffles.lanes.data()};
  const Shuffles::Round* const all_rounds = shuffles.rounds.data();
  const std::uint32_t* start = shuffles.starts.data();
  const BlockMaps* const all_maps = retargeter.blocks.data();
  const std::uint8_t* const all_work = workload.parts.data();
  const SparsePose still(retargeter.still);
  for (std::size_t joint = 0, end = retargeter.still.size(); joint < end; joint += lanes, ++start) {
    const std::size_t block = joint / block_size;
    const std::size_t lane = joint % block_size;
    const std::span rounds(all_rounds + start[0], all_rounds + start[1]);
    const BlockMaps& maps = all_maps[block];
    const unsigned work = all_work[block];
    const auto carry = [&]<class Value>(Part part, std::type_identity<Value> /*type*/,
                                        auto map) HWY_ATTR {
      const bool moves = (work & bit_of(part)) != 0;
      if (!moves && !jobs[0].target.is_written(block, part)) return;
      const auto at_rest = load_components<Value>(still.rest_rows(block, part) + lane);
      const auto put = [&](const Value& value, CarryJob& job) HWY_ATTR {
        store_components(value, job.target.write(block, part) + lane);
      };
      const std::size_t first = rounds[0].first;
      const std::size_t last = rounds[0].end;
      if (!moves || first == last) {
        for (CarryJob& job : jobs) put(at_rest, job);
        return;
      }
      // Most vectors take one or two shuffles, which then stay in registers for all the poses.
      const Shuffle one = tables[first];
      const Shuffle other = tables[last - 1];
      for (CarryJob& job : jobs) {
        Value value = other.apply(job.source, part, one.apply(job.source, part, at_rest));
        if (HWY_UNLIKELY(last - first > 2))
          value = tables.gather(first + 1, last - 1, job.source, part, value);
        put(map(value, job.source), job);
      }
    };
    carry(Part::rotation, std::type_identity<V4>(),
          [&](const V4& rotation, const SparsePose& source) HWY_ATTR {
            return carry_rotation(rotation, source, tables, rounds, maps, lane, work);
          });
    const auto carry_vectors = [&](Part part, const Block<Affinef>& map) HWY_ATTR {
      carry(part, std::type_identity<V3>(),
            [&](const V3& value, const SparsePose& /*source*/)
                HWY_ATTR { return transform_point(value, load(map, lane)); });
    };
    carry_vectors(Part::translation, maps.translation);
    carry_vectors(Part::scale, maps.scale);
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
void travel_along(const Detour& detour, const LocalMap& map, CarryJob& job) {
  const auto local_of = [&](std::size_t joint) {
    std::array<float, float_count<VQVf>> local{};
    for (const Part part : {Part::rotation, Part::translation, Part::scale}) {
      const float* const rows = job.source.rows(joint / block_size, part) + joint % block_size;
      for (std::size_t i = 0; i < components(part); ++i)
        local[first_component(part) + i] = rows[i * block_size];
    }
    return std::bit_cast<VQVf>(local);
  };
  const auto [turn, move] = detour.follow(local_of);
  VQVf local = local_of(detour.partner);
  local.rotation = rigor::mul(rigor::mul(local.rotation, turn), detour.unturn);
  local.translation =
      rigor::transform_point(rigor::transform_point(local.translation, move), detour.unmove);
  const auto result = std::bit_cast<std::array<float, float_count<VQVf>>>(map(local));
  for (const Part part : {Part::rotation, Part::translation}) {
    float* const rows =
        job.target.write(detour.joint / block_size, part) + detour.joint % block_size;
    for (std::size_t i = 0; i < components(part); ++i)
      rows[i * block_size] = result[first_component(part) + i];
  }
}

/// The targets of `jobs` are all sparse, or all whole.
void carry_poses(const RetargeterData& retargeter, const Workload& workload,
                 std::span<CarryJob> jobs) {
  HWY_DYNAMIC_DISPATCH(carry_blocks)(retargeter, workload, jobs);
  for (const Detour* const detour : workload.detours) {
    if (!retargeter.joints.travels[detour->joint]) continue;
    for (CarryJob& job : jobs) travel_along(*detour, retargeter.joints.maps[detour->joint], job);
  }
}

/// Not inlined, so that small skeletons take no more of the stack than their own size of buffer.
template <std::size_t Blocks>
HWY_NOINLINE void sample_on_stack(std::span<const SampleJob> jobs) {
  // A `Block` would fill itself with identities, only to be written over.
  alignas(Block<VQVf>) std::byte storage[Blocks * sizeof(Block<VQVf>)];
  auto* unused = reinterpret_cast<Block<VQVf>*>(storage);
  std::array<CarryJob, SampleQueue::capacity> carried;
  SampleQueue queue;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    const SampleJob& job = jobs[i];
    const Binding& binding = *job.clip->links.binding;
    const ClipData& source = Access::data(binding.source);
    if (binding.source_blocks == 0) {
      queue.add(source, job.time, job.pose, job.sparse);
      continue;
    }
    const Pose& still = binding.retargeter->still;
    const bool is_sparse = job.sparse != nullptr && still.size() <= SparsePose::most_joints;
    carried[i] = {SparsePose::whole(unused),
                  is_sparse ? SparsePose::over(still, job.pose) : SparsePose::whole(job.pose)};
    queue.add(source, job.time, std::exchange(unused, unused + binding.source_blocks),
              &carried[i].source);
  }
  queue.finish();

  for (std::size_t first = 0, end = 0; first < jobs.size(); first = end) {
    const SampleJob& job = jobs[first];
    end = first + 1;
    while (end < jobs.size() && go_together(job, jobs[end])) ++end;
    const Binding& binding = *job.clip->links.binding;
    if (binding.source_blocks == 0) continue;
    carry_poses(*binding.retargeter, binding.workload,
                std::span(carried).subspan(first, end - first));
    for (std::size_t i = first; i < end && job.sparse != nullptr; ++i)
      *jobs[i].sparse = carried[i].target;
  }
}

}  // namespace

void sample_bound_jobs(std::span<const SampleJob> jobs) {
  constexpr std::size_t usual_blocks = blocks_for(512);
  std::size_t blocks = 0;
  for (const SampleJob& job : jobs) blocks += job.clip->links.binding->source_blocks;
  if (blocks <= usual_blocks) {
    sample_on_stack<usual_blocks>(jobs);
  } else if (jobs.size() == 1) {
    sample_on_stack<blocks_for(most_source_joints)>(jobs);
  } else {
    sample_bound_jobs(jobs.first(jobs.size() / 2));
    sample_bound_jobs(jobs.subspan(jobs.size() / 2));
  }
}

}  // namespace rigor::detail

void rigor::Retargeter::carry(const Pose& source, Pose& target) const {
  using namespace detail;
  RIGOR_REQUIRE(source.size() == data_->source.size() && target.size() == data_->target.size() &&
                &source != &target);
  const FlushSubnormals flush;
  CarryJob job{SparsePose(source), SparsePose::whole(Access::blocks(target))};
  carry_poses(*data_, data_->everything, {&job, 1});
}
#endif
