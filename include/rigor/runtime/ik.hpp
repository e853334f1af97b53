/// Inverse kinematics. These change only rotations, and hold under uneven scale, mirrors and every
/// scale rule. "World" is the space of `local_to_world`, without the character's own place.
#pragma once

#include <numbers>

#include "rigor/runtime/workspace.hpp"

namespace rigor {

/// How far a solve fell short.
struct IkFit {
  float distance = 0;  ///< To the target, from the limb's end or from the line of sight.
};

/// A limb. Each joint is below the one before, and any joints between them stay as they are.
struct TwoBone {
  std::uint32_t root = 0;
  std::uint32_t middle = 0;
  std::uint32_t end = 0;
  /// The axis about which a positive turn bends the middle joint, in that joint's own space. With
  /// it, the limb never bends backwards. Zero goes on bending it the way that it is bent.
  Vec3f hinge{};
};

struct ReachGoal {
  Vec3f target{};
  /// A point that the middle joint turns towards. Without one the limb swings as little as it can.
  std::optional<Vec3f> pole{};
  /// From 0 to 1: the last share of the limb's length, over which it eases towards straight instead
  /// of snapping. It falls short of a target there, but is never made shorter than it is.
  float softness = 0;
  float weight = 1;  ///< From 0 to 1: how much of each turn is made.
  /// What `world_rotation` of the end becomes. Without one the end keeps its local rotation.
  std::optional<Quatf> rotation{};
};

/// Bends and swings the limb so that its end is on the target, or as near as it can be.
IkFit reach(const Skeleton& skeleton, const TwoBone& limb, const ReachGoal& goal, Pose& pose,
            Workspace& workspace);

/// A line of sight, in the own space of the joint that carries it.
struct Sight {
  std::uint32_t joint = 0;
  Vec3f forward{0, 0, 1};
  Vec3f origin{};     ///< Where it starts: the eyes, or a barrel.
  Vec3f up{0, 1, 0};  ///< Used only with `AimGoal::up`.
};

/// A joint that helps to aim: the sight's own, or one above it.
struct AimJoint {
  std::uint32_t joint = 0;
  float share = 1;  ///< From 0 to 1: how much it makes of the turn that is still needed.
  float limit = std::numbers::pi_v<float>;  ///< The most that it turns, in radians.
};

struct AimGoal {
  Vec3f target{};
  /// A direction that the sight's `up` rolls towards. Without one it keeps the roll it has.
  std::optional<Vec3f> up{};
  float weight = 1;  ///< From 0 to 1: how much of each turn is made.
  /// The world's up, where `up` is not given. The sight turns round this and then up or down, so a
  /// head stays upright as it looks behind. Zero takes the shortest way, even over the top.
  Vec3f vertical{0, 1, 0};
};

/// Turns each of `chain` in order, so that the line of sight passes through the target. At a weight
/// of 1 it does so exactly if the last has a share of 1, its limit allows, and the target is no
/// nearer to that joint than the line passes.
IkFit aim(const Skeleton& skeleton, const Sight& sight, std::span<const AimJoint> chain,
          const AimGoal& goal, Pose& pose, Workspace& workspace);

/// The same, with the sight's own joint alone.
IkFit aim(const Skeleton& skeleton, const Sight& sight, const AimGoal& goal, Pose& pose,
          Workspace& workspace);

}  // namespace rigor
