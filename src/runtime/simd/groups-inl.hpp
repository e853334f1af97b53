/// A group's members lie side by side in a clip, and apart in a pose. This puts them in their
/// lanes.
#if defined(RIGOR_SIMD_GROUPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef RIGOR_SIMD_GROUPS_INL
#undef RIGOR_SIMD_GROUPS_INL
#else
#define RIGOR_SIMD_GROUPS_INL
#endif

#include "clips/clip_data.hpp"
#include "simd/memory-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {

/// For each set of eight lanes, which member each lane is: 0 for the first that is in the set, and
/// so on. A lane outside the set is negative, and stays so if 8 is added.
alignas(64) inline constexpr auto members_of_lanes = [] {
  std::array<std::array<std::int8_t, 8>, 256> table{};
  for (unsigned set = 0; set < table.size(); ++set) {
    std::int8_t next = 0;
    for (unsigned lane = 0; lane < 8; ++lane)
      table[set][lane] = (set >> lane & 1) != 0 ? next++ : std::int8_t{-16};
  }
  return table;
}();

template <class Width>
HWY_INLINE hn::Vec<Width> member_of_each_lane(Width width, unsigned set) {
  if constexpr (hn::MaxLanes(Width()) <= 8) {
    constexpr hn::Rebind<std::int8_t, Width> bytes;
    return hn::PromoteTo(width, hn::LoadU(bytes, members_of_lanes[set].data()));
  } else {
    constexpr hn::Half<Width> half;
    const auto in_lower_half = hn::Set(half, static_cast<std::int32_t>(hwy::PopCount(set & 0xFF)));
    // Without `hn::`, because the target with one lane has no such function to find.
    return Combine(width, member_of_each_lane(half, set >> 8) + in_lower_half,
                   member_of_each_lane(half, set & 0xFF));
  }
}

/// Writes `members`, from lane `first` on, to the lanes of `set` in the rows at `to`.
template <class Value>
HWY_INLINE void store_members(const Value& members, std::size_t first, unsigned set, float* to) {
  const Ints member = member_of_each_lane(ints, set);
  const auto is_outside = hn::RebindMask(d, member < hn::Zero(ints));
  const Ints lane = member + hn::Set(ints, static_cast<std::int32_t>(first));
  const auto sources = hn::IndicesFromVec(d, hn::And(lane, hn::Set(ints, lanes - 1)));
  for_each_component(members, [&](V v) HWY_ATTR {
    hn::Store(hn::IfThenElse(is_outside, hn::Load(d, to), hn::TableLookupLanes(v, sources)), d, to);
    to += block_size;
  });
}

inline constexpr unsigned every_lane = (1U << lanes) - 1;

/// Calls `visit(set, rows)` for each vector of the group's block that has members: with a bit for
/// each of them, and where the group's part of those joints starts in `pose`.
template <class Group, class Visit>
HWY_INLINE void for_each_vector(const Group& group, Block<VQVf>* pose, Visit visit) {
  float* to = &pose[group.block].values[first_component(group.part) * block_size];
  if constexpr (lanes == block_size) {
    visit(group.joints, to);
  } else {
    for (unsigned left = group.joints; left != 0; left >>= lanes, to += lanes) {
      if ((left & every_lane) != 0) visit(left & every_lane, to);
    }
  }
}

/// Writes the group's part of each member into `pose`, and leaves the other joints alone.
/// `members_from(i)` gives a `V3` or a `V4` whose lanes are member `i` and those after it.
template <class MembersFrom>
HWY_INLINE void store_group(const KeyGroup& group, Block<VQVf>* pose, MembersFrom members_from) {
  std::size_t done = 0;
  for_each_vector(group, pose, [&](unsigned set, float* to) HWY_ATTR {
    const auto members = members_from(done);
    done += hwy::PopCount(set);
    if (set == every_lane) {
      store_components(members, to);
    } else {
      store_members(members, 0, set, to);
    }
  });
}

/// The same for the `count` members of the batch that starts at `group`, where one vector of
/// members may serve several blocks. Returns the group after the batch.
template <class MembersFrom>
HWY_INLINE const PackedGroup* store_batch(const PackedGroup* group, std::size_t count,
                                          Block<VQVf>* pose, MembersFrom members_from) {
  std::size_t first = 0;
  auto members = members_from(first);
  std::size_t done = 0;
  while (done < count) {
    for_each_vector(*group++, pose, [&](unsigned set, float* to) HWY_ATTR {
      const std::size_t end = done + hwy::PopCount(set);
      if (lanes < block_size && end > first + lanes) members = members_from(first = done);
      if (lanes < block_size && set == every_lane) {
        store_components(members, to);
      } else {
        store_members(members, done - first, set, to);
      }
      done = end;
    });
  }
  return group;
}

}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
