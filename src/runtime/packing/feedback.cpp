#include "packing/feedback.hpp"

namespace rigor::detail {
namespace {

/// Under a scale that is less even than this, a turn of a child does not undo one of its parent.
constexpr double most_unevenness = 0.1;

/// A joint carries points at least this many times the precision away. To aim a shorter bone would
/// take a turn that is not small.
constexpr double least_lever = 30;

/// The points that a joint's rotation moves, measured from the joint in the space of that rotation.
/// The turn `w` that best undoes a shift `e` of them all solves `inertia w = -sum × e`.
struct CarriedPoints {
  Vec3d sum{};
  Mat3d inertia = JointGoal::nothing;

  void add_ball(const Vec3d& centre, double radius) {
    sum += centre;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      inertia[axis] -= centre * centre[axis];
      inertia[axis][axis] += dot(centre, centre) + radius * radius;
    }
  }

  [[nodiscard]] Mat3d aim(const Mat3d& to_frame) const {
    return mul(Mat3d{cross(to_frame.x, sum), cross(to_frame.y, sum), cross(to_frame.z, sum)},
               try_inverse(inertia).value_or(JointGoal::nothing));
  }
};

}  // namespace

void find_goals(const ChannelPlan& plan, const ErrorMeter& meter, std::span<const VQVf> source,
                double precision, std::span<JointGoal> goals) {
  const std::span<const Joint> joints = meter.skeleton().joints();
  std::vector<WorldStated> states(joints.size());
  std::vector<CarriedPoints> carried(joints.size());
  std::vector<std::int32_t> carriers(joints.size());  // Of each joint's own skin.
  for (const std::uint32_t joint : meter.skeleton().depth_first()) {
    const std::int32_t parent = joints[joint].parent;
    const WorldStated above = parent == no_parent ? WorldStated{} : states[parent];
    states[joint] = meter.state_of(joint, source[joint], above);
    JointGoal& goal = goals[joint];
    goal = {to_affine(states[joint])};
    goal.radii = meter.radii(joint, goal.world);
    const double skin = std::max(meter.extent(joint, goal.world), least_lever * precision);

    const auto carry = [&](std::int32_t carrier, double radius) {
      if (carrier == no_parent) return;
      JointGoal& top = goals[carrier];
      const Vec3d offset = goal.world.origin - top.world.origin;
      carried[carrier].add_ball(transform_vector(offset, top.to_frame),
                                radius * length(top.to_frame.x));
      top.lever = std::max(top.lever, length(offset) + radius);
    };
    std::int32_t& carrier = carriers[joint];
    carrier = parent == no_parent ? no_parent : carriers[parent];
    const bool moves = plan.joints[joint].has(Part::translation);
    if (moves) goal.to_parent = try_inverse(axes(to_affine(above))).value_or(JointGoal::nothing);
    const Mat3d frame = inherit(above, joints[joint].rule).frame;
    if (plan.joints[joint].has(Part::rotation) && is_uniform(frame, most_unevenness)) {
      goal.to_frame = try_inverse(frame).value_or(JointGoal::nothing);
      if (!moves) carry(carrier, 0);
      carrier = static_cast<std::int32_t>(joint);
    }
    carry(carrier, skin);
  }
  for (std::size_t joint = 0; joint < joints.size(); ++joint) {
    JointGoal& goal = goals[joint];
    if (goal.to_frame == JointGoal::nothing) {
      goal.lever = meter.levers(joint).length;
    } else {
      goal.aim = carried[joint].aim(goal.to_frame);
    }
  }
}

}  // namespace rigor::detail
