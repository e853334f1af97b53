/// A group's members lie side by side in a clip, and apart in a pose. This puts them in their
/// lanes.
#if defined(RIGOR_SIMD_GROUPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_SIMD_GROUPS_INL
#undef RIGOR_SIMD_GROUPS_INL
#else
#define RIGOR_SIMD_GROUPS_INL
#endif

#include "clips/sparse_pose.hpp"
#include "simd/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

/// The vector of a pose's joints that starts at `joint`: one part of them, or all three.
template <class Value>
HWY_INLINE Value load_part(const SparsePose& pose, Part part, std::size_t joint) {
  return load_components<Value>(pose.rows(joint / block_size, part) + joint % block_size);
}

HWY_INLINE Parts<V3> load_joints(const SparsePose& pose, std::size_t joint) {
  return {load_part<V4>(pose, Part::rotation, joint), load_part<V3>(pose, Part::translation, joint),
          load_part<V3>(pose, Part::scale, joint)};
}

/// For each lane of `set`, which member it is: 0 for the first that is in the set, and so on. The
/// other lanes are negative.
#if HWY_TARGET == HWY_AVX3
HWY_INLINE Ints member_of_each_lane(unsigned set) {
  const auto in_set = static_cast<__mmask16>(set);
  return {_mm512_mask_expand_epi32(hn::Set(ints, -1).raw, in_set, hn::Iota(ints, 0).raw)};
}
#else
HWY_INLINE Ints member_of_each_lane(unsigned set) {
  alignas(64) static constexpr auto table = [] {
    std::array<std::array<std::int8_t, 8>, 1U << lanes> rows{};
    for (unsigned row = 0; row < rows.size(); ++row) {
      std::int8_t next = 0;
      for (unsigned lane = 0; lane < lanes; ++lane)
        rows[row][lane] = (row >> lane & 1) != 0 ? next++ : std::int8_t{-1};
    }
    return rows;
  }();
  return hn::PromoteTo(ints, hn::LoadU(hn::Rebind<std::int8_t, Tag>(), table[set].data()));
}
#endif

/// Poses that are sampled from one clip, each at its own time. Finding out where a group's members
/// go takes longer than putting them there, and is done once for them all.
class PoseRun {
 public:
  /// Each of `poses` starts as `first` does, but in its own blocks.
  HWY_INLINE PoseRun(const SparsePose& first, std::span<Block<VQVf>* const> poses)
      : first_(first), poses_(poses) {}

  [[nodiscard]] HWY_INLINE std::size_t size() const { return poses_.size(); }
  [[nodiscard]] HWY_INLINE SparsePose operator[](std::size_t i) const {
    return first_.in(poses_[i]);
  }

  /// Writes the group's part of each member, and leaves the other joints as they are. Its members
  /// are those from `first_member` on. `members_from(pose, i)` gives a `V3` or a `V4` whose lanes
  /// are member `i` and those after it.
  template <class Group, class MembersFrom>
  HWY_INLINE void store(const Group& group, std::size_t first_member, MembersFrom members_from) {
    using Value = decltype(members_from(0, 0));
    constexpr unsigned every_lane = (1U << lanes) - 1;
    const Part part = std::same_as<Value, V4> ? Part::rotation : group.part;
    const unsigned joints = group.joints;
    const float* const rest = first_.rest_rows(group.block, part);
    const bool is_written = first_.is_written(group.block, part);
    const std::size_t offset = SparsePose::offset(group.block, part);
    first_.write(group.block, part);

    for (std::size_t lane = 0; lane < block_size; lane += lanes) {
      const unsigned set = joints >> lane & every_lane;
      const auto for_each_pose = [&, poses = poses_](auto value_for) HWY_ATTR {
        std::size_t i = 0;
        do {
          float* const to = reinterpret_cast<float*>(poses[i]) + offset + lane;
          store_components(value_for(i, is_written ? to : rest + lane), to);
        } while (++i < poses.size());
      };
      if (lanes < block_size && set == 0) {
        if (!is_written) {
          for_each_pose([](std::size_t /*i*/, const float* others)
                            HWY_ATTR { return load_components<Value>(others); });
        }
        continue;
      }
      if (lanes < block_size && set == every_lane) {
        for_each_pose([&](std::size_t i, const float* /*others*/)
                          HWY_ATTR { return members_from(i, first_member); });
        first_member += lanes;
        continue;
      }
      // A whole batch fits the widest vector, which is loaded as it was stored.
      const std::size_t skipped = lanes == block_size ? first_member : 0;
      const Ints member = member_of_each_lane(set);
      const auto is_member = hn::RebindMask(d, member > hn::Set(ints, -1));
      const auto sources =
          hn::IndicesFromVec(d, hn::And(member + hn::Set(ints, static_cast<std::int32_t>(skipped)),
                                        hn::Set(ints, lanes - 1)));
      for_each_pose([&](std::size_t i, const float* others) HWY_ATTR {
        Value value = members_from(i, first_member - skipped);
        for_each_component(value, [&](V& v) HWY_ATTR {
          v = hn::IfThenElse(is_member, hn::TableLookupLanes(v, sources), hn::Load(d, others));
          others += block_size;
        });
        return value;
      });
      first_member += hwy::PopCount(set);
    }
  }

 private:
  SparsePose first_;
  std::span<Block<VQVf>* const> poses_;
};

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
