#include "lod/still_branches.hpp"

#include "clips/clip_data.hpp"
#include "packing/interval_meter.hpp"

namespace rigor::detail {
namespace {

constexpr double looks_per_second = 60;
constexpr double most_looks = 1 << 20;
constexpr double never_still = std::numeric_limits<double>::infinity();

/// Calls `visit` with the local transforms of each clip at each of its keys, and between them.
template <class Visit>
void for_each_pose(std::span<const Clip> clips, std::size_t joints, Visit visit) {
  Pose pose(joints);
  std::vector<VQVf> locals(joints);
  for (const Clip& clip : clips) {
    std::vector<float> times = corners_of(tracks_of(clip));
    const double seconds = double{clip.end()} - clip.start();
    const auto looks = static_cast<int>(std::min(seconds * looks_per_second, most_looks)) + 1;
    for (int i = 0; i < looks; ++i)
      times.push_back(static_cast<float>(clip.start() + seconds * i / looks));
    for (const float time : times) {
      sample(clip, time, pose);
      pose.get_all(locals);
      visit(locals);
    }
  }
}

std::vector<VQVf> mean_pose(std::span<const Clip> clips, std::span<const VQVf> rest) {
  std::vector<VQVd> sums(rest.size(), {Quatd{0, 0, 0, 0}, Vec3d{}, Vec3d{}});
  double count = 0;
  for_each_pose(clips, rest.size(), [&](std::span<const VQVf> locals) {
    ++count;
    for (std::size_t joint = 0; joint < sums.size(); ++joint) {
      const VQVd local = cast<double>(locals[joint]);
      VQVd& sum = sums[joint];
      sum = {sum.rotation + same_hemisphere(local.rotation, sum.rotation),
             sum.translation + local.translation, sum.scale + local.scale};
    }
  });
  std::vector<VQVf> mean(rest.begin(), rest.end());
  for (std::size_t joint = 0; joint < mean.size() && count > 0; ++joint) {
    const VQVd& sum = sums[joint];
    mean[joint] =
        cast<float>(VQVd{normalize(sum.rotation), sum.translation / count, sum.scale / count});
  }
  return mean;
}

/// A pose that a branch may stand still in.
struct StillPose {
  std::vector<Affined> world;
  std::vector<Affined> inverses;
  /// For each joint, the worst error so far if it and all below it stand so on its parent.
  std::vector<double> errors;
};

StillPose still_pose(std::span<const VQVf> locals, ErrorMeter& meter) {
  StillPose pose{std::vector<Affined>(locals.size()), std::vector<Affined>(locals.size()),
                 std::vector<double>(locals.size())};
  meter.to_world(locals, pose.world);
  for (const std::uint32_t joint : meter.skeleton().depth_first()) {
    const std::int32_t parent = meter.skeleton().joints()[joint].parent;
    const auto inverse = parent == no_parent ? std::nullopt : try_inverse(pose.world[parent]);
    if (inverse) {
      pose.inverses[parent] = *inverse;
    } else {
      pose.errors[joint] = never_still;
    }
  }
  return pose;
}

}  // namespace

StillBranches find_still_branches(const Skeleton& skeleton, const std::vector<bool>& skinned,
                                  std::span<const Clip> clips, const LodOptions& options,
                                  double allowed) {
  const SkeletonData& data = Access::data(skeleton);
  const std::size_t count = skeleton.size();
  SampledPoses rest{count, std::vector<VQVf>(count)};
  data.rest.get_all(rest.locals);
  ErrorMeter meter(skeleton, {.reach = options.reach, .meshes = options.meshes}, rest);
  // The rest pose comes first. Where it is the bind pose, an entry then only repeats its anchor's.
  std::array poses{still_pose(rest.locals, meter),
                   still_pose(mean_pose(clips, rest.locals), meter)};
  StillBranches result{std::vector<JointFate>(count)};
  for (std::size_t joint = 0; joint < count; ++joint)
    result.fates[joint].radii = meter.radii(joint, poses[0].world[joint]);

  std::vector<Affined> world(count);
  const auto measure = [&](StillPose& pose, std::uint32_t top) {
    double& error = pose.errors[top];
    if (error > allowed) return;
    const std::int32_t parent = data.joints[top].parent;
    const Affined moved = mul(pose.inverses[parent], world[parent]);
    for (const Step& step : data.subtree_of(top)) {
      if (!skinned[step.joint] || error > allowed) continue;
      const Affined change = change_between(mul(pose.world[step.joint], moved), world[step.joint]);
      error = meter.bound(step.joint, change, result.fates[step.joint].radii, error);
    }
  };
  for_each_pose(clips, count, [&](std::span<const VQVf> locals) {
    meter.to_world(locals, world);
    for (StillPose& pose : poses) {
      for (std::uint32_t top = 0; top < count; ++top) measure(pose, top);
    }
  });

  std::vector<bool> is_kept(count);
  for (const std::uint32_t joint : options.keep) is_kept[joint] = true;
  const auto has_any = [&](std::span<const Step> branch, const std::vector<bool>& marks) {
    return std::ranges::any_of(branch, [&](const Step& step) { return marks[step.joint]; });
  };
  for (std::size_t next = 0; next < count;) {
    const std::uint32_t top = data.deep.steps[next].joint;
    const std::span<const Step> branch = data.subtree_of(top);
    const auto pose = std::ranges::find_if(
        poses, [&](const StillPose& tried) { return tried.errors[top] <= allowed; });
    if (has_any(branch, is_kept) || (pose == poses.end() && has_any(branch, skinned))) {
      result.fates[top].anchor = top;
      ++next;
      continue;
    }
    next += branch.size();
    if (pose == poses.end()) continue;
    const auto anchor = static_cast<std::uint32_t>(data.joints[top].parent);
    result.error = std::max(result.error, pose->errors[top]);
    for (const Step& step : branch) {
      result.fates[step.joint].anchor = anchor;
      result.fates[step.joint].offset = mul(pose->world[step.joint], pose->inverses[anchor]);
    }
  }
  return result;
}

}  // namespace rigor::detail
