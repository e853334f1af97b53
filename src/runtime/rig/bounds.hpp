#pragma once

#include "rig/rig_data.hpp"

namespace rigor::detail {

/// Gives each mesh its `bounds`, from its vertices, its morph targets and the clips' weights.
void measure_mesh_bounds(RigData& rig);

/// The rest need each mesh to have its `bounds`.
[[nodiscard]] Bounds pose_bounds(const RigData& rig, std::span<const Affinef> world);
[[nodiscard]] Bounds measure_clip_bounds(const RigData& rig, const Clip& clip);

}  // namespace rigor::detail
