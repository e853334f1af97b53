#include "walks/one_joint.hpp"

#include <algorithm>

#include <hwy/base.h>

#include "flush_subnormals.hpp"
#include "rigor/runtime/hierarchy.hpp"

namespace rigor {
namespace detail {
namespace {

/// Calls `visit` with each joint below `top`, down to `joint`.
template <class Visit>
void for_each_on_path(const PoseWalk& walk, std::int32_t top, std::int32_t joint, Visit visit) {
  std::size_t depth = 0;
  for (; joint != top; joint = walk.skeleton.joints[joint].parent) walk.path[depth++] = joint;
  while (depth > 0) visit(walk.path[--depth]);
}

}  // namespace

std::span<const std::uint32_t> PoseWalk::plain_path(std::uint32_t joint) const {
  constexpr float most_size = 1e12F;  // A product of two such stays far inside a float's range.
  float size = 1;
  float unevenness = 0;
  bool is_child_classic = true;
  std::size_t depth = 0;
  for (auto next = static_cast<std::int32_t>(joint); next != no_parent;
       next = skeleton.joints[next].parent) {
    path[depth++] = next;
    const auto [x, y, z] = local_of<float>(pose, next).scale;
    size *= std::abs(x);
    if (!(size < most_size && size > 1 / most_size)) return {};
    // Every rule passes on a scale of 1 alike.
    const float other = is_child_classic ? x : 1;
    unevenness +=
        std::max({std::abs(x - other), std::abs(y - other), std::abs(z - other)}) / std::abs(x);
    is_child_classic = skeleton.joints[next].rule == ScaleRule::classic;
  }
  return path.first(unevenness <= chain_rounding && skeleton.shears.empty() ? depth : 0);
}

HWY_NOINLINE WorldStated PoseWalk::descend(std::int32_t top, WorldStated state,
                                           std::int32_t joint) const {
  for_each_on_path(*this, top, joint, [&](std::uint32_t next) {
    state = world_from_local(local_of<double>(pose, next), state, skeleton.joints[next].rule,
                             cast<double>(skeleton.joints[next].shear));
  });
  return state;
}

HWY_FLATTEN VQSd PoseWalk::descend(std::int32_t top, const VQSd& state, std::int32_t joint) const {
  if (joint == top) return state;
  const VQSf above = cast<float>(state);
  PlainState plain{above.rotation, above.translation, above.scale};
  for_each_on_path(*this, top, joint, [&](std::uint32_t next) { plain.descend_to(pose, next); });
  return cast<double>(VQSf{plain.rotation, plain.translation, plain.scale});
}

Quatd rotation_of_frame(const Mat3d& frame) {
  const double size = length(frame.x);
  // Most frames are a rotation and a uniform scale, which needs no iteration.
  if (size == 0 || !is_similarity(frame)) return polar(to_affine(frame)).rotation;
  return from_rotation_matrix(scale_rows(splat(sign(determinant(frame)) / size), frame));
}

}  // namespace detail

HWY_FLATTEN WorldStatef world_state(const Skeleton& skeleton, const Pose& local,
                                    std::uint32_t joint, Workspace& workspace) {
  using namespace detail;
  RIGOR_REQUIRE(local.size() == skeleton.size() && joint < local.size());
  const FlushSubnormals flush;
  const PoseWalk walk{Access::data(skeleton), local, scratch_for(skeleton, workspace).path};
  const std::span<const std::uint32_t> path = walk.plain_path(joint);
  if (path.empty())
    return cast<float>(walk.state_of<WorldStated>(static_cast<std::int32_t>(joint)));

  PlainState world;
  for (std::size_t i = path.size(); i > 0; --i) world.descend_to(local, path[i - 1]);
  const Vec3f own = local_of<float>(local, joint).scale;
  return {.frame = scale_rows(splat(world.scale / own.x), to_mat3(world.rotation)),
          .scale = own,
          .origin = world.translation};
}

Quatf world_rotation(const WorldStatef& state) {
  return cast<float>(detail::rotation_of_frame(cast<double>(state.frame)));
}

}  // namespace rigor
