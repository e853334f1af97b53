/// Finds the toe, knee and hip of each foot from how the joints move, with no names.
#include <algorithm>

#include "player/leg_pose.hpp"
#include "rigor/runtime/hierarchy.hpp"

namespace rigor::detail {
namespace {

/// A twist joint lies along its bone. A knee or a hip leaves the line by more than this sine.
constexpr float least_joint_bend = 0.17F;

/// The world matrices of a few poses from all the clips.
class PoseSurvey {
 public:
  PoseSurvey(const MotionSetData& set, Memory memory) : skeleton_(set.skeleton), worlds_(memory) {
    constexpr std::size_t most_clips = 32;
    constexpr std::size_t poses_per_clip = 5;
    Workspace workspace(skeleton_, memory);
    for (std::size_t i = 0; i < set.clips.size(); i += set.clips.size() / most_clips + 1) {
      const MotionClip& clip = set.clips[i];
      for (std::size_t k = 0; k < poses_per_clip; ++k) {
        Pose& pose = poses_.emplace_back(skeleton_.size(), memory);
        const double share = static_cast<double>(k) / poses_per_clip;
        sample(clip.clip, static_cast<float>(clip.start + clip.duration * share), pose);
        local_to_world(skeleton_, pose, worlds_.emplace_back(skeleton_.size()), workspace);
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return worlds_.size(); }
  [[nodiscard]] const Pose& pose(std::size_t i) const { return poses_[i]; }
  [[nodiscard]] const Affinef& world(std::size_t i, std::uint32_t joint) const {
    return worlds_[i][joint];
  }
  [[nodiscard]] Vec3f bone(std::size_t i, std::uint32_t from, std::uint32_t to) const {
    return world(i, to).origin - world(i, from).origin;
  }

  /// The axis that three joints bend about, in the own space of the middle one, times the sine of
  /// the bend. It is the greatest of any pose.
  [[nodiscard]] Vec3f bend(std::uint32_t above, std::uint32_t joint, std::uint32_t below) const {
    Vec3f greatest;
    for (std::size_t i = 0; i < size(); ++i) {
      const Vec3f upper = bone(i, above, joint);
      const Vec3f lower = bone(i, joint, below);
      if (length(upper) < 0.02F * length(lower) || length(lower) < 0.02F * length(upper)) continue;
      const Mat3f into_joint = transpose(axes(world(i, joint)));
      const Vec3f axis = cross(normalize(transform_vector(upper, into_joint)),
                               normalize(transform_vector(lower, into_joint)));
      if (length(axis) > length(greatest)) greatest = axis;
    }
    return greatest;
  }

 private:
  const Skeleton& skeleton_;
  std::pmr::vector<std::pmr::vector<Affinef>> worlds_;
  std::pmr::vector<Pose> poses_{worlds_.get_allocator()};
};

/// The child of the ankle that is furthest from it, of those that lie lower in most poses.
std::uint32_t toe_of(const SkeletonData& skeleton, const PoseSurvey& survey, std::uint32_t ankle) {
  std::uint32_t toe = ankle;
  for (const Step& step : skeleton.subtree_of(ankle)) {
    if (skeleton.joints[step.joint].parent != static_cast<std::int32_t>(ankle)) continue;
    float rise = 0;
    for (std::size_t i = 0; i < survey.size(); ++i) rise += survey.bone(i, ankle, step.joint).y;
    if (rise <= 0 && length(survey.bone(0, ankle, step.joint)) > length(survey.bone(0, ankle, toe)))
      toe = step.joint;
  }
  return toe;
}

/// The nearest two joints above the foot that bend, and that carry no other foot.
std::optional<Leg> leg_above(const MotionSetData& set, const PoseSurvey& survey, const Foot& foot) {
  const SkeletonData& skeleton = Access::data(set.skeleton);
  const auto next_bend_above = [&](std::uint32_t below) {
    std::optional<std::uint32_t> found;
    for (std::int32_t joint = skeleton.joints[below].parent; joint != no_parent;) {
      const auto is_below = [&](const Foot& other) {
        return other.joint != foot.joint && skeleton.is_in_subtree(other.joint, joint);
      };
      if (std::ranges::any_of(set.feet, is_below)) break;
      found = joint;
      joint = skeleton.joints[joint].parent;
      if (joint != no_parent && length(survey.bend(joint, *found, below)) > least_joint_bend) break;
    }
    return found;
  };
  const std::optional<std::uint32_t> knee = next_bend_above(foot.joint);
  const std::optional<std::uint32_t> hip = knee ? next_bend_above(*knee) : std::nullopt;
  if (!hip) return std::nullopt;
  return Leg{*hip, *knee, foot.joint, foot.toe};
}

}  // namespace

void find_legs(MotionSetData& set, std::span<const Leg> given, Memory memory) {
  if (set.feet.empty() || set.clips.empty()) return;
  const SkeletonData& skeleton = Access::data(set.skeleton);
  const PoseSurvey survey(set, memory);
  for (std::uint32_t index = 0; index < set.feet.size(); ++index) {
    Foot& foot = set.feet[index];
    const auto own = std::ranges::find(given, foot.joint, &Leg::ankle);
    foot.toe = own != given.end() ? own->toe : toe_of(skeleton, survey, foot.joint);
    const std::optional<Leg> joints = own != given.end() ? *own : leg_above(set, survey, foot);
    if (!joints) continue;
    const auto [hip, knee, ankle, toe] = *joints;
    const Vec3f bend = survey.bend(hip, knee, ankle);
    if (!(length(bend) > least_joint_bend)) continue;

    LegData leg{*joints, index, normalize(bend),
                length(survey.bone(0, hip, knee)) + length(survey.bone(0, knee, ankle)),
                std::pmr::vector<std::uint32_t>(memory)};
    for (auto joint = static_cast<std::int32_t>(toe); joint != no_parent;
         joint = skeleton.joints[joint].parent)
      leg.path.insert(leg.path.begin(), joint);
    for (std::size_t i = 0; i < survey.size(); ++i) {
      const LegPose plain = plain_leg_pose(leg, survey.pose(i));
      const float gap = length(plain.ankle - survey.world(i, ankle).origin) +
                        length(plain.toe - survey.world(i, toe).origin);
      leg.is_plain = leg.is_plain && gap < 2e-4F * leg.length;
    }
    set.legs.push_back(std::move(leg));
    set.leg_joints.push_back(*joints);
  }
}

}  // namespace rigor::detail
