#include <algorithm>

#include "rigor/runtime/hierarchy.hpp"
#include "solve_local.hpp"
#include "walks/plain_locals.hpp"
#include "workspace_data.hpp"

namespace rigor {
namespace {

/// The VQV for which `S shear R` is `exact`, for a joint whose shear is fixed.
VQVd solve_with_shear(const Affined& exact, const Mat3d& shear, const VQVf& hint) {
  // A rotation keeps lengths, so each axis is longer than its row of the shear by its scale.
  Vec3d scale = detail::sign(cast<double>(hint.scale));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double size = length(shear[axis]);
    if (size > 0) scale[axis] *= length(axes(exact)[axis]) / size;
  }
  if (is_mirrored(scale_rows(scale, shear)) != is_mirrored(exact)) scale.x = -scale.x;
  const Mat3d overlap = mul(transpose(scale_rows(scale, shear)), axes(exact));
  const Quatd rotation = polar(to_affine(overlap)).rotation;
  return {same_hemisphere(rotation, cast<double>(hint.rotation)), exact.origin, scale};
}

}  // namespace

PoseFit world_to_local(const Skeleton& skeleton, std::span<const Affinef> world, Pose& local,
                       Workspace& workspace) {
  RIGOR_REQUIRE(world.size() == skeleton.size() && local.size() == skeleton.size());
  detail::WorkspaceData& scratch = detail::scratch_for(skeleton, workspace);
  if (const std::optional<PoseFit> plain =
          detail::solve_plain_locals(detail::Access::data(skeleton), world, local, scratch.layer)) {
    std::copy_n(detail::Access::blocks(scratch.layer), detail::blocks_for(local.size()),
                detail::Access::blocks(local));
    return *plain;
  }

  const std::span<WorldStated> slots = scratch.state_slots;
  PoseFit fit;
  WorldStated state;
  for (const detail::Step& step : detail::Access::data(skeleton).deep.steps) {
    const WorldStated parent = step.restore == detail::Step::none ? state : slots[step.restore];
    const Affined wanted = cast<double>(world[step.joint]);
    const Mat3d shear = cast<double>(detail::Access::data(skeleton).joints[step.joint].shear);
    const std::optional<Affined> exact = local_from_world(wanted, parent, step.rule);
    if (exact) {
      const VQVf hint = local.get(step.joint);
      local.set(step.joint, cast<float>(step.sheared ? solve_with_shear(*exact, shear, hint)
                                                     : detail::fit_local(*exact, hint).value));
    } else {
      ++fit.undetermined;
    }

    state = world_from_local(cast<double>(local.get(step.joint)), parent, step.rule, shear);
    if (step.save != detail::Step::none) slots[step.save] = state;
    const auto residual = static_cast<float>(detail::fit(to_affine(state), wanted).residual);
    if (residual > fit.residual) {
      fit.residual = residual;
      fit.worst_joint = step.joint;
    }
  }
  return fit;
}

}  // namespace rigor
