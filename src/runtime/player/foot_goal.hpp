/// From where a toe should be to where its ankle goes, within what the leg can reach.
#pragma once

#include "ik/bend.hpp"
#include "ik/turns.hpp"
#include "player/foot_step.hpp"
#include "player/leg_pose.hpp"

namespace rigor::detail {

// These are shares of the leg's length.
inline constexpr float straightest_leg = 0.995F;  ///< A knee that locks straight pops.
inline constexpr float leg_softness = 0.03F;      ///< As in `ReachGoal`.
inline constexpr float knee_speed = 2.5F;
inline constexpr float heel_speed = 1;
inline constexpr float most_give = 0.025F;

/// Where a leg's ankle should be, and how long the leg may get on the way there.
struct FootGoal {
  FootGoal(const LegData& leg, const LegPose& now, const FootState& foot, float lowered)
      : present(length(now.ankle - now.hip)),
        longest(std::max(1.0001F * present, straightest_leg * leg.length)),
        easy(std::max(present, longest * (1 - leg_softness))),
        rotation(now.foot),
        heel(now.ankle - now.toe) {
    if (foot.slip.y != 0 || foot.slope_x != 0 || foot.slope_z != 0) {
      // The foot turns and tilts about its toe.
      const float level = 1 + length(Vec3f{foot.slope_x, 1, foot.slope_z});
      const Quatf turn = normalize(
          mul(Quatf{0, foot.slip.y / 2, 0, 1}, Quatf{foot.slope_z, 0, -foot.slope_x, level}));
      rotation = mul(rotation, turn);
      heel = transform_vector(heel, turn);
    }
    way = foot.toe + heel - now.hip;
    keep_unfolded(now.ankle - now.hip, std::min(0.9F * present - lowered, leg.length / 2));
    way.y += foot.ground;
  }

  /// How far the ankle must rise towards the hip, for the leg to be no longer than `most`.
  /// `lowered` is taken back from the hip's crouch first.
  [[nodiscard]] float rise_for(float most, float lowered = 0) const {
    const float square = most * most - way.x * way.x - way.z * way.z;
    return std::max(lowered - way.y - std::sqrt(std::max(square, most * most / 4)), 0.0F);
  }

  /// How much of that a foot that trails can make by rolling onto its toe.
  [[nodiscard]] float roll_for(float most) const {
    const float flat = ground_length(heel);
    const float trail = flat > 0 ? dot(heel * along_ground, way) / (flat * 0.2F * most) : 0;
    return rise_for(most) * std::clamp(trail, 0.0F, 1.0F);
  }

  void roll_onto_toe(float rise) {
    const float flat = ground_length(heel);
    const float height = std::min(heel.y + rise, 0.92F * length(heel));
    if (!(height > heel.y && flat > 0)) return;
    const Vec3f raised =
        heel * along_ground * (std::sqrt(dot(heel, heel) - height * height) / flat) +
        Vec3f{0, height, 0};
    rotation = mul(rotation, swing(heel, raised, along_ground));
    way = way + raised - heel;
  }

  float present;
  float longest;
  float easy;  ///< The length from which it eases towards that.
  Quatf rotation;
  Vec3f heel;  ///< From the toe to the ankle.
  Vec3f way;   ///< From the hip to the ankle.

 private:
  /// An ankle that passes close by the hip would spin the knee round. So it is kept `least` away,
  /// on the side where the clips have it.
  void keep_unfolded(const Vec3f& own, float least) {
    const float lack = least * least - dot(way, way);
    if (lack <= 0 || least <= 0) return;
    const float along = dot(way, own) / present;
    way += own * ((std::sqrt(along * along + lack) - along) / present);
  }
};

/// Raises the ankle of a leg that would be longer than is easy: by the heel, while the toe is
/// planted, and by the whole foot for the rest.
inline void keep_within_reach(const LegData& leg, float seconds, FootGoal& goal, FootState& foot) {
  const bool is_far = dot(goal.way, goal.way) > goal.easy * goal.easy;
  if (!is_far && foot.roll == 0) return;
  const auto most = static_cast<float>(
      is_far ? soften(length(goal.way), goal.present, goal.longest, leg_softness) : goal.easy);
  const float wanted = foot.is_planted != 0 ? goal.roll_for(most) : 0;
  const float most_change = heel_speed * leg.length * seconds;
  foot.roll = std::clamp(wanted, foot.roll - most_change / 2, foot.roll + most_change);
  goal.roll_onto_toe(foot.roll);
  goal.way.y += goal.rise_for(most);
}

/// A leg that is nearly straight throws its knee a long way for a small change in its length. So
/// the bend that the lock adds changes at a limited pace, for which the foot gives way a little.
inline Vec3f with_steady_knee(const LegData& leg, const FootGoal& goal, float seconds,
                              FootState& foot) {
  const float square = leg.length * leg.length;
  const auto knee_out = [&](float own_square) {
    return std::sqrt(std::max(square - own_square, 0.0F)) / 2;
  };
  const float own = knee_out(goal.present * goal.present);
  const float wanted = knee_out(dot(goal.way, goal.way)) - own;
  const float most_change = knee_speed * leg.length * seconds;
  foot.knee = std::clamp(wanted, foot.knee - most_change, foot.knee + most_change);
  if (foot.knee == wanted) return goal.way;
  const float steady = 2 * knee_out(std::max(own + foot.knee, 0.0F) * (own + foot.knee) * 4);
  const float most = most_give * leg.length;
  return goal.way - Vec3f{0, std::clamp(steady - length(goal.way), -most, most), 0};
}

}  // namespace rigor::detail
