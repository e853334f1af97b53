/// Finds the toe, knee and hip of each foot from how the joints move, with no names.
#include <algorithm>

#include "player/leg_pose.hpp"
#include "rigor/runtime/hierarchy.hpp"

namespace rigor::detail {
namespace {

/// A twist joint lies along its bone. A knee or a hip leaves the line by more than this sine.
constexpr float least_joint_bend = 0.17F;

/// A point in the own space of a joint.
struct Spot {
  std::uint32_t joint = 0;
  Vec3f offset{};
};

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

  [[nodiscard]] Vec3f point(std::size_t i, const Spot& spot) const {
    return transform_point(spot.offset, world(i, spot.joint));
  }

  /// The axis that three joints bend about, in the own space of the middle one, times the sine of
  /// the bend. It is the greatest of any pose.
  [[nodiscard]] Vec3f bend(std::uint32_t above, std::uint32_t joint, const Spot& below) const {
    Vec3f greatest;
    for (std::size_t i = 0; i < size(); ++i) {
      const Vec3f upper = bone(i, above, joint);
      const Vec3f lower = point(i, below) - world(i, joint).origin;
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

/// The height of the highest joint over the lowest, in the median pose.
float height_of(const MotionSetData& set, const PoseSurvey& survey, Memory memory) {
  std::pmr::vector<float> heights(survey.size(), memory);
  for (std::size_t i = 0; i < survey.size(); ++i) {
    float lowest = huge<float>;
    float highest = -huge<float>;
    for (std::uint32_t joint = 0; joint < set.skeleton.size(); ++joint) {
      lowest = std::min(lowest, survey.world(i, joint).origin.y);
      highest = std::max(highest, survey.world(i, joint).origin.y);
    }
    heights[i] = highest - lowest;
  }
  return median_of(std::move(heights)).value_or(0);
}

/// Finds one foot's leg.
class LegFinder {
 public:
  LegFinder(const MotionSetData& set, const PoseSurvey& survey, const Foot& foot, Memory memory)
      : set_(set),
        skeleton_(Access::data(set.skeleton)),
        survey_(survey),
        foot_(foot),
        memory_(memory) {}

  [[nodiscard]] std::optional<Leg> find() const {
    if (const std::optional<Leg> leg = leg_from(parent_of(foot_.joint))) return leg;
    if (const std::optional<Leg> leg = loose_leg()) return leg;
    const std::int32_t hip = parent_of(foot_.joint);
    if (foot_.toe != foot_.joint || !is_in_limb(hip) || end_of_shin(hip) == Vec3f{})
      return std::nullopt;
    return Leg{static_cast<std::uint32_t>(hip), foot_.joint, foot_.joint, foot_.joint};
  }

  /// If the foot's joint is a knee, the point of the ground under it while it rests; or else zero.
  [[nodiscard]] Vec3f end_of_shin(std::uint32_t hip) const {
    Workspace workspace(set_.skeleton, memory_);
    const auto rest_of = [&](std::uint32_t joint) {
      return to_affine(world_state(set_.skeleton, skeleton_.rest, joint, workspace));
    };
    const Affinef knee = rest_of(foot_.joint);
    const Vec3f thigh = rest_of(hip).origin - knee.origin;
    const std::optional<Affinef> into_knee = try_inverse(knee);
    const bool stands = thigh.y > 0.8F * length(thigh) && knee.origin.y > thigh.y / 2 &&
                        knee.origin.y < 2 * thigh.y;
    return stands && into_knee ? transform_vector(Vec3f{0, -knee.origin.y, 0}, *into_knee)
                               : Vec3f{};
  }

 private:
  [[nodiscard]] std::int32_t parent_of(std::uint32_t joint) const {
    return skeleton_.joints[joint].parent;
  }

  /// Whether it is a joint, and carries no other foot.
  [[nodiscard]] bool is_in_limb(std::int32_t joint) const {
    return joint != no_parent && std::ranges::none_of(set_.feet, [&](const Foot& other) {
             return other.joint != foot_.joint && skeleton_.is_in_subtree(other.joint, joint);
           });
  }

  /// From `first` up, the first joint that bends on the way to `below`, or else the limb's top.
  [[nodiscard]] std::optional<std::uint32_t> next_bend(std::int32_t first,
                                                       std::uint32_t below) const {
    std::optional<std::uint32_t> found;
    for (std::int32_t joint = first; is_in_limb(joint);) {
      found = joint;
      joint = parent_of(joint);
      if (joint != no_parent && length(survey_.bend(joint, *found, {below})) > least_joint_bend)
        break;
    }
    return found;
  }

  /// The nearest two joints that bend, from `shin` up.
  [[nodiscard]] std::optional<Leg> leg_from(std::int32_t shin) const {
    const std::optional<std::uint32_t> knee = next_bend(shin, foot_.joint);
    const std::optional<std::uint32_t> hip = knee ? next_bend(parent_of(*knee), *knee) : knee;
    if (!hip || !(length(survey_.bend(*hip, *knee, {foot_.joint})) > least_joint_bend))
      return std::nullopt;
    return Leg{*hip, *knee, foot_.joint, foot_.toe};
  }

  /// How far the ankle strays on average from one point of a joint's own space, or of the
  /// character's.
  [[nodiscard]] float play_in(std::optional<std::uint32_t> joint) const {
    const auto space = [&](std::size_t i) { return joint ? survey_.world(i, *joint) : Affinef{}; };
    float sum = 0;
    for (std::size_t i = 0; i < survey_.size(); ++i) {
      const std::optional<Affinef> into_space = try_inverse(space(i));
      if (!into_space) continue;
      // Poses that are next to each other are mostly of one clip, so this looks at another.
      const std::size_t other = (i + survey_.size() / 2 + 1) % survey_.size();
      const Vec3f held = transform_point(survey_.point(i, {foot_.joint}), *into_space);
      sum += length(transform_point(held, space(other)) - survey_.point(other, {foot_.joint}));
    }
    return sum / static_cast<float>(survey_.size());
  }

  /// A loose foot's shin does not carry it, and yet moves as if it did.
  [[nodiscard]] std::optional<Leg> loose_leg() const {
    std::optional<Leg> best;
    float least = play_in(std::nullopt) / 2;
    for (std::uint32_t shin = 0; shin < set_.skeleton.size(); ++shin) {
      if (skeleton_.is_in_subtree(shin, foot_.joint)) continue;
      const std::optional<Leg> leg = leg_from(static_cast<std::int32_t>(shin));
      if (!leg || skeleton_.is_in_subtree(foot_.joint, leg->hip)) continue;
      const float upper = length(survey_.bone(0, leg->hip, leg->knee));
      const float lower = length(survey_.bone(0, leg->knee, foot_.joint));
      const float play = play_in(leg->knee);
      if (lower < upper / 3 || lower > 3 * upper || play > 0.2F * lower || play >= least) continue;
      best = leg;
      least = play;
    }
    return best;
  }

  const MotionSetData& set_;
  const SkeletonData& skeleton_;
  const PoseSurvey& survey_;
  const Foot& foot_;
  Memory memory_;
};

/// Adds the joints below `top`, down to `joint`, and returns where that one is in the path.
std::uint32_t add_path(const SkeletonData& skeleton, std::int32_t top, std::uint32_t joint,
                       LegData& leg) {
  const auto first = std::ssize(leg.path);
  for (auto next = static_cast<std::int32_t>(joint); next != top;
       next = skeleton.joints[next].parent)
    leg.path.insert(leg.path.begin() + first, next);
  return static_cast<std::uint32_t>(leg.path.size() - 1);
}

std::optional<LegData> measure_leg(const MotionSetData& set, const PoseSurvey& survey,
                                   const Leg& joints, std::uint32_t foot, Memory memory) {
  const SkeletonData& skeleton = Access::data(set.skeleton);
  const auto [hip, knee, ankle, toe] = joints;
  const Vec3f tip = set.feet[foot].tip;
  const Vec3f bend = survey.bend(hip, knee, {ankle, tip});
  if (!(length(bend) > least_joint_bend)) return std::nullopt;

  std::pmr::vector<float> lengths(memory);
  for (std::size_t i = 0; i < survey.size(); ++i) {
    lengths.push_back(length(survey.bone(i, hip, knee)) +
                      length(survey.point(i, {ankle, tip}) - survey.point(i, {knee})));
  }
  const LegEnd end = ankle == knee                         ? LegEnd::shin
                     : skeleton.is_in_subtree(ankle, knee) ? LegEnd::ankle
                                                           : LegEnd::loose;
  LegData leg{joints,
              end,
              foot,
              tip,
              normalize(bend),
              median_of(std::move(lengths)).value_or(0),
              std::pmr::vector<std::uint32_t>(memory)};
  const auto top = [](std::uint32_t joint) { return static_cast<std::int32_t>(joint); };
  leg.stops = {add_path(skeleton, no_parent, hip, leg), add_path(skeleton, top(hip), knee, leg),
               add_path(skeleton, end == LegEnd::loose ? no_parent : top(knee), ankle, leg),
               add_path(skeleton, top(ankle), toe, leg)};
  Workspace workspace(set.skeleton, memory);
  for (std::size_t i = 0; i < survey.size() && leg.is_plain; ++i) {
    const LegPose plain = LegPair(set.skeleton, {&leg, 1}, survey.pose(i), workspace)[0];
    const float gap = length(plain.hip - survey.point(i, {hip})) +
                      length(plain.ankle - survey.point(i, {ankle, tip})) +
                      length(plain.toe - survey.point(i, {toe, tip}));
    // Only an ankle has an exact way under uneven scale. The others bear a little of it.
    leg.is_plain = gap < (end == LegEnd::ankle ? 2e-4F : 0.02F) * leg.length;
  }
  if (!leg.is_plain && end != LegEnd::ankle) return std::nullopt;
  return leg;
}

}  // namespace

void find_legs(MotionSetData& set, std::span<const Leg> given, Memory memory) {
  if (set.feet.empty() || set.clips.empty()) return;
  const PoseSurvey survey(set, memory);
  const float height = height_of(set, survey, memory);
  for (std::uint32_t index = 0; index < set.feet.size(); ++index) {
    Foot& foot = set.feet[index];
    const auto own = std::ranges::find(given, foot.joint, &Leg::ankle);
    foot.toe =
        own != given.end() ? own->toe : toe_of(Access::data(set.skeleton), survey, foot.joint);
    foot.size = height / 2;
    const LegFinder finder(set, survey, foot, memory);
    const std::optional<Leg> joints = own != given.end() ? *own : finder.find();
    if (!joints) continue;
    if (joints->toe == joints->knee) foot.tip = finder.end_of_shin(joints->hip);
    std::optional<LegData> leg = measure_leg(set, survey, *joints, index, memory);
    if (!leg) continue;
    foot.size = std::clamp(foot.size, leg->length, 2 * leg->length);
    set.legs.push_back(*std::move(leg));
    set.leg_joints.push_back(*joints);
  }
}

}  // namespace rigor::detail
