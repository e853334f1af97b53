#include "retarget/bone_axes.hpp"

#include <algorithm>
#include <numbers>

#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {
namespace {

constexpr double one_degree = std::numbers::pi / 180;

double angle_apart(const Vec3d& a, const Vec3d& b) {
  return std::atan2(length(cross(a, b)), dot(a, b));
}

/// How far `rotation` turns about `axis`, apart from how far it swings it.
double twist_about(const Quatd& rotation, const Vec3d& axis) {
  return 2 *
         std::atan2(std::abs(dot(vector_part(rotation), normalize(axis))), std::abs(rotation.w));
}

/// The line from a joint of the body to one that it anchors, at rest and in world space.
struct PairedBone {
  std::uint32_t joint;  ///< The target's, at the bone's head.
  Vec3d in_source;
  Vec3d in_target;
};

std::vector<PairedBone> paired_bones(const Bodies& bodies) {
  const JointPairing& pairing = bodies.pairing;
  std::vector<PairedBone> bones;
  for (const std::uint32_t tail : bodies.target.depth_first()) {
    const JointIndex head = pairing.anchor_of[tail];
    if (!bodies.is_in_body[tail] || !head) continue;
    const PairedBone bone{
        *head, bodies.source_rest.bone(pairing.source_of[*head], pairing.source_of[tail]),
        bodies.target_rest.bone(head, tail)};
    if (bone.in_source != Vec3d{} && bone.in_target != Vec3d{}) bones.push_back(bone);
  }
  return bones;
}

/// How the two rest poses differ. The means are in radians, and weighted by the bones' lengths.
struct RestDifference {
  double in_world = 0;     ///< The mean angle between the bones.
  double in_own_axes = 0;  ///< The same, with each in the axes of its own joint.
  double twist = 0;        ///< The mean difference of the joints' local rotations about the bones.
  double most_twist = 0;
};

RestDifference rest_difference(const Bodies& bodies, std::span<const PairedBone> bones) {
  const JointPairing& pairing = bodies.pairing;
  double total = 0;
  for (const PairedBone& bone : bones) total += length(bone.in_target);
  RestDifference difference;
  for (const PairedBone& bone : bones) {
    const double share = length(bone.in_target) / total;
    const Quatd in_source = bodies.source_rest.rotation(pairing.source_of[bone.joint]);
    const Quatd in_target = bodies.target_rest.rotation(bone.joint);
    const Vec3d along = transform_vector(bone.in_target, inverse(in_target));
    difference.in_world += share * angle_apart(bone.in_source, bone.in_target);
    difference.in_own_axes +=
        share * angle_apart(transform_vector(bone.in_source, inverse(in_source)), along);

    // The hips can face anywhere in a rest pose that is a clip's first frame.
    const JointIndex anchor = pairing.anchor_of[bone.joint];
    if (!bodies.is_in_body[bone.joint] || !anchor) continue;
    const Quatd source_local =
        mul(in_source, inverse(bodies.source_rest.rotation(pairing.source_of[*anchor])));
    const Quatd target_local = mul(in_target, inverse(bodies.target_rest.rotation(anchor)));
    const double twist = twist_about(mul(target_local, inverse(source_local)), along);
    difference.twist += share * twist;
    difference.most_twist = std::max(difference.most_twist, twist);
  }
  return difference;
}

/// For each of the target's joints, the turn in world space that brings it to the source's rest
/// pose, as from an A-pose to a T-pose. Short bones that nearly agree are left alone: the slope of
/// a neck or a foot is the character's build, not its pose.
std::vector<Quatd> swings_to_source(const Bodies& bodies, std::span<const PairedBone> bones) {
  const std::size_t count = bodies.target.size();
  std::vector<const PairedBone*> bone_of(count);
  std::vector<std::size_t> bone_count(count);
  double longest = 0;
  for (const PairedBone& bone : bones) {
    bone_of[bone.joint] = &bone;
    ++bone_count[bone.joint];
    longest = std::max(longest, length(bone.in_target));
  }
  std::vector<Quatd> swings(count);
  for (const std::uint32_t joint : bodies.target.depth_first()) {
    if (const JointIndex parent = parent_of(bodies.target, joint)) swings[joint] = swings[*parent];
    if (bone_count[joint] != 1) continue;
    const PairedBone& bone = *bone_of[joint];
    const Vec3d now = transform_vector(bone.in_target, swings[joint]);
    if (length(now) > 0.45 * longest || angle_apart(now, bone.in_source) > 30 * one_degree)
      swings[joint] = mul(swings[joint], rotation_between(now, bone.in_source));
  }
  return swings;
}

}  // namespace

BoneAxes find_bone_axes(const Bodies& bodies, const RetargetOptions& options) {
  const std::vector<PairedBone> bones = paired_bones(bodies);
  const RestDifference difference = rest_difference(bodies, bones);
  BoneAxes axes{std::vector<Quatd>(bodies.target.size()), difference.in_world < one_degree / 2};

  // Bones that lie along the same axes of their joints may still be rolled about them. A pose
  // twists no bone as far as a right angle, and does not twist bones without also bending them.
  const bool is_rolled = difference.most_twist > 80 * one_degree ||
                         (axes.rest_poses_agree && difference.twist > one_degree / 2);
  const bool is_told = options.source_pose != nullptr || options.target_pose != nullptr;
  const bool share_axes = !is_told && !is_rolled && difference.in_own_axes < 20 * one_degree;

  const auto stance = [](const Skeleton& skeleton, const Pose* pose) {
    return PosedSkeleton(skeleton, pose != nullptr ? *pose : skeleton.rest_pose());
  };
  const PosedSkeleton source = stance(bodies.source, options.source_pose);
  const PosedSkeleton target = stance(bodies.target, options.target_pose);
  const std::vector<Quatd> swings =
      swings_to_source(bodies, is_told ? std::span<const PairedBone>() : bones);
  const SkeletonData& tree = Access::data(bodies.target);
  for (std::uint32_t joint = 0; joint < bodies.target.size(); ++joint) {
    // What is above the hips, such as an armature, is no bone, and each exporter turns it its way.
    const bool is_above_hips =
        bodies.hips && joint != bodies.hips && tree.is_in_subtree(*bodies.hips, joint);
    if (share_axes && !is_above_hips) continue;
    axes.offsets[joint] = mul(mul(target.rotation(joint), swings[joint]),
                              inverse(source.rotation(bodies.pairing.source_of[joint])));
  }
  return axes;
}

}  // namespace rigor::detail
