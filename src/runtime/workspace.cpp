#include "runtime/workspace_data.hpp"

namespace rigor {

Workspace::Workspace(const Skeleton& skeleton) : data_(std::make_unique<detail::WorkspaceData>()) {
  const std::size_t joints = skeleton.size();
  const std::size_t slots = detail::Access::data(skeleton).slots;
  data_->joints = joints;
  data_->locals.resize(detail::blocks_for(joints));
  data_->frames.resize(joints + 1, detail::identity_line);
  data_->scales.resize(joints + 1);
  data_->pose = Pose(joints);
  data_->layer = Pose(joints);
  data_->weights.resize(detail::blocks_for(joints));
  data_->crowd_slots.resize(slots * detail::floats_per_slot);
  data_->state_slots.resize(slots);
  data_->spare_tile.resize(detail::block_size * detail::float_count<VQVf>);
}

Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;
Workspace::~Workspace() = default;

}  // namespace rigor
