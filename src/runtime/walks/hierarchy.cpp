#include "rigor/runtime/hierarchy.hpp"

#include <algorithm>
#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "walks/hierarchy.cpp"
#include <hwy/foreach_target.h>

#include "simd/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void world_matrices(const SkeletonData& skeleton, const Pose& local, Affinef* world,
                                WorkspaceData& scratch) {
  const auto put = [world](std::uint32_t joint, const Rows& matrix)
                       HWY_ATTR { store(matrix, world[joint]); };
  if (skeleton.all_classic) {
    walk_strands<false>(skeleton, SparsePose(local), scratch, put);
  } else {
    walk_strands<true>(skeleton, SparsePose(local), scratch, put);
  }
}

template <bool MixedRules>
HWY_INLINE void walk_subtree(const SkeletonData& skeleton, const Pose& local,
                             std::span<const Step> steps, const RowSlot& above, Affinef* world,
                             WorkspaceData& scratch) {
  const auto [lowest, highest] = std::ranges::minmax_element(steps, {}, &Step::joint);
  build_locals<MixedRules>(skeleton, SparsePose(local), scratch.locals.data(), lowest->joint,
                           highest->joint + 1);
  const auto* const locals = reinterpret_cast<const float*>(scratch.locals.data());
  auto* const slots = scratch.deep_slots.data();
  RowState<MixedRules> state{};
  state.restore(above);
  for (const Step& step : steps) {
    if (step.restore != Step::none && &step != steps.data()) state.restore(slots[step.restore][0]);
    state.descend(locals + step.local, step.rule);
    if (step.save != Step::none) state.save(slots[step.save][0]);
    store(state.world(), world[step.joint]);
  }
}

HWY_FLATTEN void subtree_matrices(const SkeletonData& skeleton, const Pose& local,
                                  std::span<const Step> steps, const RowSlot& above, Affinef* world,
                                  WorkspaceData& scratch) {
  if (skeleton.all_classic) {
    walk_subtree<false>(skeleton, local, steps, above, world, scratch);
  } else {
    walk_subtree<true>(skeleton, local, steps, above, world, scratch);
  }
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {
namespace {

HWY_EXPORT(world_matrices);
HWY_EXPORT(subtree_matrices);

RowSlot to_slot(const WorldStatef& state) {
  RowSlot slot;
  const Float3x4 frame = to_float3x4(to_affine(state.frame, state.origin));
  std::memcpy(slot.frame.values.data(), &frame, sizeof frame);
  const Vec3f effective = effective_scale(state);
  slot.scales = {{effective.x, effective.y, effective.z, 1},
                 {state.carried.x, state.carried.y, state.carried.z, 1}};
  return slot;
}

}  // namespace
}  // namespace rigor::detail

void rigor::local_to_world(const Skeleton& skeleton, const Pose& local, std::span<Affinef> world,
                           Workspace& workspace) {
  using namespace detail;
  RIGOR_REQUIRE(local.size() == skeleton.size() && world.size() == skeleton.size());
  WorkspaceData& scratch = scratch_for(skeleton, workspace);
  const FlushSubnormals flush;
  HWY_DYNAMIC_DISPATCH(world_matrices)(Access::data(skeleton), local, world.data(), scratch);
}

void rigor::update_subtree(const Skeleton& skeleton, const Pose& local, std::uint32_t joint,
                           std::span<Affinef> world, Workspace& workspace) {
  using namespace detail;
  RIGOR_REQUIRE(local.size() == skeleton.size() && world.size() == skeleton.size() &&
                joint < world.size());
  const SkeletonData& data = Access::data(skeleton);
  const FlushSubnormals flush;
  // Where rules mix, the parent's world matrix does not say which of its scale is passed on.
  WorldStatef above;
  if (const std::int32_t parent = data.joints[joint].parent; parent != no_parent) {
    above = data.all_classic
                ? WorldStatef{.frame = axes(world[parent]), .origin = world[parent].origin}
                : world_state(skeleton, local, parent, workspace);
  }
  HWY_DYNAMIC_DISPATCH(subtree_matrices)
  (data, local, data.subtree_of(joint), to_slot(above), world.data(),
   scratch_for(skeleton, workspace));
}
#endif
