#include "rigor/runtime/hierarchy.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/hierarchy.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/walk-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace rigor::detail::HWY_NAMESPACE {
namespace {

HWY_FLATTEN void world_matrices(const SkeletonData& skeleton, const Pose& local, Affinef* world,
                                WorkspaceData& scratch) {
  const auto write = [world](std::size_t joint, const Rows& rows)
                         HWY_ATTR { store(rows, world[joint]); };
  if (skeleton.all_classic) {
    walk<false>(skeleton, local, scratch, write);
  } else {
    walk<true>(skeleton, local, scratch, write);
  }
}

}  // namespace
}  // namespace rigor::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE

namespace rigor::detail {
HWY_EXPORT(world_matrices);
}

void rigor::local_to_world(const Skeleton& skeleton, const Pose& local, std::span<Affinef> world,
                           Workspace& workspace) {
  using namespace detail;
  assert(local.size() == skeleton.size() && world.size() == skeleton.size());
  WorkspaceData& scratch = scratch_for(skeleton, workspace);
  HWY_DYNAMIC_DISPATCH(world_matrices)(Access::data(skeleton), local, world.data(), scratch);
}
#endif
