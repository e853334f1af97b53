#include "retarget/t_pose.hpp"

#include <algorithm>

#include "retarget/standing.hpp"

namespace rigor::edit::retargeting {
namespace {

constexpr Vec3d to_left{1, 0, 0};
constexpr Vec3d upwards{0, 1, 0};
constexpr Vec3d forwards{0, 0, 1};

Vec3d nearest_axis(const Vec3d& v) {
  const std::size_t axis = std::abs(v.x) == max_abs(v) ? 0 : std::abs(v.y) == max_abs(v) ? 1 : 2;
  return Mat3d{}[axis] * detail::sign(v[axis]);
}

Vec3d leftwards_in(const Stance& stance, const Humanoid& humanoid, Limb Side::*limb) {
  return line_in(stance, *(humanoid.sides[1].*limb).upper, *(humanoid.sides[0].*limb).upper);
}

/// From the knees to the shoulders.
Vec3d upwards_in(const Stance& stance, const Humanoid& humanoid) {
  Vec3d sum;
  for (const Side& side : humanoid.sides) sum += line_in(stance, *side.leg.lower, *side.arm.upper);
  return sum;
}

double bend_of(const Stance& stance, const Limb& limb) {
  if (!limb.end) return 0;
  return angle_of(line_in(stance, *limb.upper, *limb.lower),
                  line_in(stance, *limb.lower, *limb.end));
}

/// Whether the body stands along an axis of the world, to within `lean` degrees, with its trunk
/// above its legs.
bool is_standing(const Stance& stance, const Humanoid& humanoid, double lean) {
  const Vec3d up = upright_axis(stance, humanoid);
  Vec3d trunk;
  Vec3d thighs;
  for (const Side& side : humanoid.sides) {
    trunk += line_in(stance, *side.leg.upper, *side.arm.upper);
    thighs += line_in(stance, *side.leg.lower, *side.leg.upper);
  }
  return angle_of(trunk, up) < radians(lean) && angle_of(thighs, up) < radians(1.5 * lean);
}

bool is_symmetric(const Stance& stance, const Humanoid& humanoid) {
  const Side& left = humanoid.sides[0];
  const Side& right = humanoid.sides[1];
  const Vec3d side = normalize(leftwards_in(stance, humanoid, &Side::leg));
  const double near = 0.03 * length(upwards_in(stance, humanoid));
  const auto mirrors = [&](doc::Index a, doc::Index b) {
    if (!a || !b) return true;
    const Vec3d first = line_in(stance, *left.leg.upper, *a);
    const Vec3d second = line_in(stance, *right.leg.upper, *b);
    return length(first - side * (2 * dot(first, side)) - second) < near;
  };
  return mirrors(left.arm.upper, right.arm.upper) && mirrors(left.arm.lower, right.arm.lower) &&
         mirrors(left.arm.end, right.arm.end) && mirrors(left.leg.lower, right.leg.lower) &&
         mirrors(left.leg.end, right.leg.end) && mirrors(humanoid.head, humanoid.head);
}

class TPoser {
 public:
  TPoser(const Figure& figure, const Humanoid& humanoid)
      : figure_(figure),
        humanoid_(humanoid),
        neutral_(find_neutral_pose(figure, humanoid)),
        tree_(attach_loose_joints()),
        hierarchy_(tree_),
        stance_(neutral_ ? *neutral_ : mean_pose()),
        has_square_axes_(has_square_axes()) {}

  Stance run() && {
    const Stance start = stance_;
    const Quatd facing = stand_up();
    if (!neutral_) straighten_trunk();
    for (std::size_t i = 0; i < 2; ++i) {
      const Side& side = humanoid_.sides[i];
      const Vec3d outwards = i == 0 ? to_left : -to_left;
      straighten(side.arm, outwards, forwards);
      if (side.arm.end) level_hand(side, outwards);
      straighten_fingers(side, outwards);
      const Vec3d thigh = line_in(stance_, *side.leg.upper, *side.leg.lower);
      straighten(side.leg, -upwards, -forwards);
      if (side.leg.end) flatten_foot(side, mul(start[*side.leg.end].rotation, facing), thigh);
    }
    return std::move(stance_);
  }

 private:
  [[nodiscard]] std::vector<doc::Node> attach_loose_joints() const {
    std::map<std::uint32_t, std::uint32_t> loose = loose_joints(figure_, humanoid_);
    return attached(figure_, figure_.reference(), loose);
  }

  /// Each joint as it is on average, relative to its parent.
  [[nodiscard]] Stance mean_pose() const {
    if (figure_.frames.empty()) return figure_.reference();
    Stance mean = figure_.frames[0];
    for (const std::uint32_t node : hierarchy_.order()) {
      const doc::Index parent = parent_of(tree_[node]);
      if (!parent) continue;
      VQd sum{.rotation = {0, 0, 0, 0}};
      for (const Stance& frame : figure_.frames) {
        const VQd local = mul(frame[node], inverse(frame[*parent]));
        sum.rotation = sum.rotation + same_hemisphere(local.rotation, sum.rotation);
        sum.translation += local.translation / static_cast<double>(figure_.frames.size());
      }
      mean[node] = mul(normalize(sum), mean[*parent]);
    }
    return mean;
  }

  /// Whether the rigger laid the joints' axes along the bones and across the body, as most do.
  /// Then a joint that is nearly square in the T pose is meant to be square.
  [[nodiscard]] bool has_square_axes() const {
    const auto is_on_axis = [&](std::uint32_t node, const Vec3d& line) {
      const Vec3d local = inverse_transform_vector(line, stance_[node]);
      return angle_of(local, nearest_axis(local)) < radians(4.0);
    };
    const Limb& arm = humanoid_.sides[0].arm;
    return is_on_axis(*humanoid_.hips, leftwards_in(stance_, humanoid_, &Side::leg)) &&
           is_on_axis(*arm.upper, line_in(stance_, *arm.upper, *arm.lower));
  }

  void turn(std::uint32_t node, const Quatd& by) {
    turn_part(stance_, hierarchy_.subtree(node), by);
  }

  void point(std::uint32_t node, const Vec3d& from, const Vec3d& to) {
    turn(node, rotation_between(from, to));
  }

  [[nodiscard]] bool is_square(std::uint32_t node, double within_degrees) const {
    const Quatd rotation = stance_[node].rotation;
    return has_square_axes_ &&
           angle_between(rotation, nearest_axis_rotation(rotation)) < radians(within_degrees);
  }

  /// Only a pose that was guessed from the clips needs this.
  void square(std::uint32_t node, double within_degrees) {
    const Quatd rotation = stance_[node].rotation;
    if (!neutral_ && is_square(node, within_degrees))
      turn(node, mul(inverse(rotation), nearest_axis_rotation(rotation)));
  }

  /// Turns the whole body to stand on Y and face +Z, and gives that turn.
  Quatd stand_up() {
    Vec3d up = upright_axis(stance_, humanoid_);
    if (!neutral_) {
      const auto& [left, right] = humanoid_.sides;
      std::vector<std::uint32_t> trunk = figure_.path(*humanoid_.hips, humanoid_.top());
      trunk.push_back(humanoid_.head.value_or(*left.arm.upper));
      for (const std::uint32_t node : trunk) {
        up = line_in(stance_, *left.leg.upper, node) + line_in(stance_, *right.leg.upper, node);
        if (length(up) > 0.15 * length(upwards_in(stance_, humanoid_))) break;
      }
    }
    const Vec3d left = leftwards_in(stance_, humanoid_, &Side::leg);
    const Quatd raise = rotation_between(neutral_ ? up : across(up, normalize(left)), upwards);
    const Quatd whole = mul(raise, turn_about(upwards, transform_vector(left, raise), to_left));
    for (VQd& node : stance_) node = mul(node, VQd{whole});
    return whole;
  }

  void straighten_trunk() {
    square(*humanoid_.hips, 25);
    const std::vector<std::uint32_t> trunk =
        figure_.path(*humanoid_.hips, humanoid_.head.value_or(humanoid_.top()));
    const std::uint32_t thigh = *humanoid_.sides[0].leg.upper;
    for (std::size_t i = 0; i < trunk.size(); ++i) {
      if (figure_.is_below(thigh, trunk[i])) continue;
      const Quatd head = stance_[trunk.back()].rotation;
      if (i + 1 < trunk.size()) point(trunk[i], line_in(stance_, trunk[i], trunk[i + 1]), upwards);
      if (trunk[i] == humanoid_.chest)
        turn(trunk[i], turn_about(upwards, leftwards_in(stance_, humanoid_, &Side::arm), to_left));
      square(trunk[i], trunk[i] == humanoid_.head ? 45 : 30);
      // A neck leans forwards under a head that is upright.
      if (i + 1 < trunk.size() && figure_.is_below(trunk[i], humanoid_.top()))
        turn(trunk.back(), mul(inverse(stance_[trunk.back()].rotation), head));
    }
  }

  /// The direction of a limb's second bone. With nothing at its end, it lies along the same axis of
  /// its joint as the first does.
  [[nodiscard]] Vec3d lower_bone(const Limb& limb) const {
    if (limb.end) return line_in(stance_, *limb.lower, *limb.end);
    const Vec3d upper = line_in(stance_, *limb.upper, *limb.lower);
    return transform_vector(inverse_transform_vector(upper, stance_[*limb.upper]),
                            stance_[*limb.lower]);
  }

  /// Lays a limb `along` a direction, rolled so that it would fold towards `fold`. A limb that is
  /// plainly bent shows its own hinge. An elbow also leans sideways a little, so the less that it
  /// is bent, the further off that is; the joint's own axes then tell better.
  void straighten(const Limb& limb, const Vec3d& along, const Vec3d& fold) {
    constexpr double most_lean = 15;
    point(*limb.upper, line_in(stance_, *limb.upper, *limb.lower), along);
    const Vec3d lower = lower_bone(limb);
    const double bend = degrees(angle_of(lower, along));
    const double roll = degrees(angle_of(across(lower, along), fold));
    const double doubt = std::clamp(degrees(most_lean / std::max(bend, 1.0)), 20.0, 45.0);
    const bool shows_hinge =
        neutral_ ? bend > 25 && roll < 80 && !(roll < doubt && is_square(*limb.upper, 5))
                 : bend > 8;
    if (shows_hinge) turn(*limb.upper, turn_about(along, lower, fold));
    square(*limb.upper, doubt);
    point(*limb.upper, line_in(stance_, *limb.upper, *limb.lower), along);
    point(*limb.lower, lower_bone(limb), along);
    square(*limb.lower, 45);
    point(*limb.lower, lower_bone(limb), along);
  }

  void level_hand(const Side& side, const Vec3d& outwards) {
    const std::uint32_t hand = *side.arm.end;
    const auto base = [&](std::size_t finger) { return side.fingers[finger][0]; };
    const doc::Index ahead = base(2) || neutral_ ? base(2) : figure_.main_child(hand);
    if (ahead && ahead != base(0)) point(hand, line_in(stance_, hand, *ahead), outwards);
    const doc::Index outer = base(4) ? base(4) : base(3);
    if (base(1) && outer) {
      turn(hand, turn_about(outwards, line_in(stance_, *outer, *base(1)), forwards));
      return;
    }
    if (base(0) && !neutral_)
      turn(hand, turn_about(outwards, line_in(stance_, hand, *base(0)), forwards));
    square(hand, 35);
  }

  void straighten_fingers(const Side& side, const Vec3d& outwards) {
    for (const Finger& finger : side.fingers) {
      const bool is_thumb = &finger == side.fingers.data();
      const Vec3d along = is_thumb ? outwards + forwards - upwards / 2.0 : outwards;
      for (const doc::Index joint : finger) {
        const doc::Index next = joint ? figure_.main_child(*joint) : std::nullopt;
        if (next) point(*joint, line_in(stance_, *joint, *next), along);
      }
    }
  }

  /// Lays the foot and its toes as the clips stand on them, or else as a usual foot stands.
  void flatten_as_in_clips(const Side& side) {
    const std::vector<const Stance*> flat = frames_with_flat_foot(figure_, side);
    for (const doc::Index node : {side.leg.end, side.toes}) {
      if (!node) continue;
      const bool is_toes = node == side.toes;
      const doc::Index next = is_toes ? figure_.main_child(*node) : toe_point(figure_, side);
      if (!flat.empty()) {
        Vec3d up;
        for (const Stance* const frame : flat)
          up += inverse_transform_vector(upwards, (*frame)[*node]);
        point(*node, transform_vector(up, stance_[*node]), upwards);
      } else if (next) {
        point(*node, line_in(stance_, *node, *next),
              is_toes ? forwards : forwards - upwards * std::tan(usual_foot_slope));
      }
    }
  }

  /// `standing` is the foot's rotation before the leg, which lay along `thigh`, was straightened.
  void flatten_foot(const Side& side, Quatd standing, const Vec3d& thigh) {
    const std::uint32_t foot = *side.leg.end;
    if (neutral_) {
      // In a pose that never stood on the ground, legs that are apart take their feet with them.
      if (neutral_ == &figure_.rest.world && figure_.document.format == "BVH")
        standing = mul(standing, turn_about(forwards, thigh, -upwards));
      turn(foot, mul(inverse(stance_[foot].rotation), standing));
    } else {
      flatten_as_in_clips(side);
    }
    if (const doc::Index toe = toe_point(figure_, side)) {
      const Vec3d ahead = line_in(stance_, foot, *toe);
      if (length(across(ahead, upwards)) > 0.3 * length(ahead))
        turn(foot, turn_about(upwards, ahead, forwards));
    }
  }

  const Figure& figure_;
  const Humanoid& humanoid_;
  const Stance* neutral_;
  std::vector<doc::Node> tree_;  ///< With the feet of an IK rig below its legs.
  Hierarchy hierarchy_;
  Stance stance_;
  bool has_square_axes_;
};

}  // namespace

Vec3d upright_axis(const Stance& stance, const Humanoid& humanoid) {
  return nearest_axis(upwards_in(stance, humanoid));
}

const Stance* find_neutral_pose(const Figure& figure, const Humanoid& humanoid) {
  const Stance& reference = figure.reference();
  if ((figure.bind || figure.frames.empty()) && is_standing(reference, humanoid, 40))
    return &reference;
  const auto dangles = [&](const Stance& stance) {
    const Side& side = humanoid.sides[0];
    return is_on_tiptoe(figure, side, stance) &&
           stance[*toe_point(figure, side)].translation.y > 0.08 * leg_length(figure, side.leg);
  };
  const auto is_neutral = [&](const Stance& stance) {
    return is_standing(stance, humanoid, 14) && is_symmetric(stance, humanoid) &&
           !dangles(stance) && bend_of(stance, humanoid.sides[0].leg) < radians(30.0) &&
           bend_of(stance, humanoid.sides[0].arm) < radians(60.0);
  };
  if (is_neutral(figure.rest.world)) return &figure.rest.world;
  const auto found = std::ranges::find_if(figure.first_frames, is_neutral);
  return found == figure.first_frames.end() ? nullptr : &*found;
}

Stance t_pose(const Figure& figure, const Humanoid& humanoid) {
  return TPoser(figure, humanoid).run();
}

std::vector<doc::Node> attached(const Figure& figure, const Stance& stance,
                                std::map<std::uint32_t, std::uint32_t>& anchors) {
  std::vector<doc::Node> nodes;
  nodes.reserve(figure.size());
  for (const doc::Node& node : figure.nodes)
    nodes.push_back(
        {.parent = node.parent, .rule = node.rule, .rest = node.rest, .shear = node.shear});
  const auto size_of = [&](std::uint32_t node) {
    return figure.rest.mirrors[node] * longest_row(axes(to_affine(figure.rest.states[node])));
  };
  std::erase_if(anchors, [&](const std::pair<const std::uint32_t, std::uint32_t>& link) {
    const auto [node, anchor] = link;
    for (doc::Index above = anchor; above; above = parent_of(nodes[*above])) {
      if (above == node) return true;
    }
    const Vec3d unit = size_of(anchor);
    if (!(min_abs(unit) > 0)) return true;
    const VQd local = mul(stance[node], inverse(stance[anchor]));
    nodes[node] = {.parent = static_cast<std::int32_t>(anchor),
                   .rest = {detail::mirror(local.rotation, unit), local.translation / unit,
                            size_of(node) / unit}};
    return false;
  });
  return nodes;
}

}  // namespace rigor::edit::retargeting
