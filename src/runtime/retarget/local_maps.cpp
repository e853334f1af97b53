/// Works out, once, the constants that take each joint of the source to its follower. The target is
/// first posed as the source stands at rest. What then lies between each pair of joints stays
/// fixed.
#include "retarget/local_maps.hpp"

#include <algorithm>

#include "retarget/bone_axes.hpp"
#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {
namespace {

/// The hips are the first joint, on the way down to most of the others, that branches and is well
/// off the ground. A root that has the feet of an IK rig for children branches too, but is low.
JointIndex find_hips(const Bodies& bodies) {
  const JointPairing& pairing = bodies.pairing;
  const std::span<const std::uint32_t> order = bodies.target.depth_first();
  std::vector<std::size_t> below(order.size());
  std::vector<std::size_t> branches(order.size());
  std::size_t paired = 0;
  double lowest = std::numeric_limits<double>::max();
  double highest = -lowest;
  for (auto joint = order.rbegin(); joint != order.rend(); ++joint) {
    if (!pairing.source_of[*joint]) continue;
    ++paired;
    lowest = std::min(lowest, bodies.target_rest.position(*joint).y);
    highest = std::max(highest, bodies.target_rest.position(*joint).y);
    if (const JointIndex anchor = pairing.anchor_of[*joint]) {
      below[*anchor] += below[*joint] + 1;
      ++branches[*anchor];
    }
  }
  for (const std::uint32_t joint : order) {
    const bool is_raised = bodies.target_rest.position(joint).y - lowest > (highest - lowest) / 8;
    if (is_raised && branches[joint] > 1 && 2 * (below[joint] + 1) >= paired) return joint;
  }
  return std::nullopt;
}

void find_body(Bodies& bodies) {
  bodies.hips = find_hips(bodies);
  const SkeletonData& tree = Access::data(bodies.target);
  for (std::uint32_t joint = 0; joint < bodies.target.size(); ++joint) {
    const bool is_below = bodies.hips
                              ? joint != bodies.hips && tree.is_in_subtree(joint, *bodies.hips)
                              : bodies.pairing.anchor_of[joint].has_value();
    bodies.is_in_body.push_back(is_below && bodies.pairing.source_of[joint]);
  }
}

/// The target with its own bone lengths, and each joint turned as its partner is at rest.
Pose mimic_rest(const Bodies& bodies, const BoneAxes& axes) {
  Pose pose = bodies.target.rest_pose();
  std::vector<Quatd> world(pose.size());
  for (const std::uint32_t joint : bodies.target.depth_first()) {
    const JointIndex parent = parent_of(bodies.target, joint);
    const Quatd above = parent ? world[*parent] : Quatd{};
    const JointIndex partner = bodies.pairing.source_of[joint];
    VQVf local = pose.get(joint);
    world[joint] = partner ? mul(axes.offsets[joint], bodies.source_rest.rotation(partner))
                           : mul(cast<double>(local.rotation), above);
    local.rotation = cast<float>(normalize(mul(world[joint], inverse(above))));
    pose.set(joint, local);
  }
  return pose;
}

double ratio_or(double target, double source, double otherwise) {
  const double ratio = target / source;
  return ratio > 1e-6 && ratio < 1e6 ? ratio : otherwise;
}

/// The summed lengths of the bones that end at `tails`, in the target over those in the source.
double length_ratio(const Bodies& bodies, std::span<const std::uint32_t> tails) {
  const JointPairing& pairing = bodies.pairing;
  double in_source = 0;
  double in_target = 0;
  for (const std::uint32_t tail : tails) {
    const JointIndex head = pairing.anchor_of[tail];
    if (!head) continue;
    in_source += length(bodies.source_rest.bone(pairing.source_of[*head], pairing.source_of[tail]));
    in_target += length(bodies.target_rest.bone(head, tail));
  }
  return ratio_or(in_target, in_source, 1);
}

/// The factor on the hips' place that keeps the feet on the ground. `mimic` is `mimic_rest`'s.
double find_travel_scale(const Bodies& bodies, const PosedSkeleton& mimic) {
  const JointPairing& pairing = bodies.pairing;
  const PosedSkeleton& rest = bodies.target_rest;
  std::vector<std::uint32_t> body;
  JointIndex toe = bodies.hips;
  for (std::uint32_t joint = 0; joint < bodies.target.size(); ++joint) {
    if (!bodies.is_in_body[joint]) continue;
    body.push_back(joint);
    if (rest.position(joint).y < rest.position(toe).y) toe = joint;
  }
  const double whole = length_ratio(bodies, body);
  if (!bodies.hips || !toe || toe == bodies.hips) return whole;

  std::vector<std::uint32_t> leg;
  for (JointIndex joint = toe; joint && joint != bodies.hips; joint = pairing.anchor_of[*joint])
    leg.push_back(*joint);
  const double by_length = length_ratio(bodies, leg);
  if (std::abs(by_length - 1) < 1e-4) return 1;

  // If both stand on the ground at rest, their heights also count the ankles and the soles.
  const double source_drop =
      bodies.source_rest.bone(pairing.source_of[*toe], pairing.source_of[*bodies.hips]).y;
  const double source_toe = bodies.source_rest.position(pairing.source_of[*toe]).y;
  const double drop = mimic.bone(toe, bodies.hips).y;
  const auto is_grounded = [](double height, double leg_drop) {
    return height > -0.05 * leg_drop && height < 0.5 * leg_drop;
  };
  const bool both_stand = std::abs(ratio_or(drop, rest.bone(toe, bodies.hips).y, 0) - 1) < 0.05 &&
                          is_grounded(source_toe, source_drop) &&
                          is_grounded(rest.position(toe).y, drop);
  if (!both_stand) return by_length;
  return ratio_or(drop + rest.position(toe).y, source_drop + source_toe, by_length);
}

/// A rotation that is none but for rounding becomes exactly none, which the kernel can skip.
Quatf snapped(const Quatd& rotation) {
  return length(vector_part(rotation)) < 1e-6 ? Quatf{} : cast<float>(normalize(rotation));
}

/// The map that is `linear` about `from`, which it takes to `to`.
Affinef map_through(const Vec3d& from, const Vec3d& to, const Mat3d& linear) {
  return cast<float>(to_affine(linear, to - transform_vector(from, linear)));
}

/// Each of the target's axes grows by the same share as the source's axis that it lies along.
Affinef scale_map(const Vec3d& source_rest, const Vec3d& target_rest, const Quatd& offset) {
  const Mat3d cosines = to_mat3(inverse(offset));
  const auto row = [&](const Vec3d& along, double rest) {
    return along * along * (rest == 0 ? splat(1.0) : target_rest / rest);
  };
  return map_through(source_rest, target_rest,
                     {row(cosines.x, source_rest.x), row(cosines.y, source_rest.y),
                      row(cosines.z, source_rest.z)});
}

}  // namespace

LocalMaps find_local_maps(const Skeleton& source, const Skeleton& target,
                          const JointPairing& pairing, const RetargetOptions& options) {
  Bodies bodies{source, target, pairing};
  find_body(bodies);
  const BoneAxes bone_axes = find_bone_axes(bodies, options);
  const PosedSkeleton mimic(target, mimic_rest(bodies, bone_axes));
  const double travel_scale = find_travel_scale(bodies, mimic);

  LocalMaps result{std::vector<LocalMap>(target.size()), std::vector<bool>(target.size()),
                   bodies.hips, static_cast<float>(travel_scale)};
  std::vector<Vec3d> shifts(target.size());  // From `mimic` to where each joint belongs.
  for (const std::uint32_t joint : target.depth_first()) {
    const JointIndex parent = parent_of(target, joint);
    const Vec3d parent_shift = parent ? shifts[*parent] : Vec3d{};
    shifts[joint] = parent_shift;
    const JointIndex partner = pairing.source_of[joint];
    if (!partner) continue;

    const VQVd own = cast<double>(target.joints()[joint].rest);
    const VQVd theirs = cast<double>(source.joints()[*partner].rest);
    const JointIndex source_parent = parent_of(source, *partner);
    const Quatd last =
        mul(bodies.source_rest.rotation(source_parent), inverse(mimic.rotation(parent)));
    const std::optional<Mat3d> from_world = try_inverse(axes(mimic.matrix(parent)));
    const Mat3d between_parents =
        from_world ? mul(axes(bodies.source_rest.matrix(source_parent)), *from_world)
                   : to_mat3(last);

    double stretch = travel_scale;
    if (bodies.is_in_body[joint] && pairing.is_on_another_branch(joint, source)) {
      stretch = 0;  // Its partner's translation is along no bone of the target's.
    } else if (bodies.is_in_body[joint]) {
      stretch = ratio_or(length(mimic.bone(parent, joint)),
                         length(bodies.source_rest.bone(source_parent, partner)), travel_scale);
    } else {
      result.travels[joint] = true;
      // A foot of an IK rig keeps its own place beside the hips, if the rest poses say where it is.
      const bool is_beside_hips =
          bodies.hips && !Access::data(target).is_in_subtree(*bodies.hips, joint);
      if (!is_beside_hips || !bone_axes.rest_poses_agree)
        shifts[joint] = bodies.source_rest.position(partner) * travel_scale - mimic.position(joint);
    }
    const Vec3d translation = own.translation + transform_vector(shifts[joint] - parent_shift,
                                                                 from_world.value_or(Mat3d{}));
    const Quatd first = bone_axes.offsets[joint];
    result.maps[joint] = {
        snapped(first), snapped(last),
        map_through(theirs.translation, translation, scale_rows(splat(stretch), between_parents)),
        scale_map(theirs.scale, own.scale, first)};
  }
  return result;
}

}  // namespace rigor::detail
