#include "workspace_data.hpp"

namespace rigor {

detail::WorkspaceData::WorkspaceData(const SkeletonData& skeleton, Memory memory)
    : joints(skeleton.joints.size()),
      locals((joints <= most_joints_together ? most_together : 1) * blocks_for(joints), memory),
      poses{Pose(joints, memory), Pose(joints, memory), Pose(joints, memory), Pose(joints, memory)},
      faded{Pose(joints, memory), Pose(joints, memory), Pose(joints, memory), Pose(joints, memory)},
      layer(joints, memory),
      sums(joints, memory),
      hemispheres(joints, memory),
      mixed(joints, memory),
      weights(blocks_for(joints), memory),
      interleaved_slots(skeleton.interleaved.slots, memory),
      deep_slots(skeleton.deep.slots, memory),
      side_by_side_slots(skeleton.deep.slots, memory),
      crowd_slots(skeleton.deep.slots * floats_per_slot, memory),
      state_slots(skeleton.deep.slots, memory),
      path(joints, memory) {}

Workspace::Workspace(const Skeleton& skeleton, std::pmr::memory_resource* memory)
    : data_(std::allocate_shared<detail::WorkspaceData>(std::pmr::polymorphic_allocator<>(memory),
                                                        detail::Access::data(skeleton), memory)) {}

Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;
Workspace::~Workspace() = default;

}  // namespace rigor
