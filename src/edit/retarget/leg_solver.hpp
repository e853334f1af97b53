/// Getting the feet to where they should be in one frame, with the least turn of the legs' bones.
#pragma once

#include "retarget/poser.hpp"

namespace rigor::edit::retargeting {

/// One leg in one frame as rotations alone pose it, and where its foot should be.
struct LegFrame {
  Vec3d hip{};
  Vec3d knee{};
  Vec3d front{};      ///< The way that the knee bends.
  Vec3d heel_axis{};  ///< A positive turn of the foot about this raises its heel.
  Feet feet{};
  bool is_planted = false;
  bool may_dig = false;   ///< Its mesh may end up lower than `feet` has it.
  bool toes_dug = false;  ///< Its toes did, and `feet` allows for them.
  Vec3d pivot{};          ///< About which the hips tilt.

  Vec3d shift{};    ///< What puts the foot in its place on the ground.
  double hold = 0;  ///< 1 while it is planted. Well away from that it is 0, and goes with the hips.

  [[nodiscard]] const Vec3d& ankle() const { return feet.model.ankle; }
};

/// What the rest of the body may give, so that the legs turn less: the hips shift and tilt a
/// little, and a heel rises.
struct Give {
  Vec3d hips{};
  Vec3d tilt{};   ///< Along its axis, as a share of the most that the hips may tilt.
  Vec3d heels{};  ///< The same for the left and the right heel of a humanoid.

  Give& operator+=(const Give& more) {
    return *this = {hips + more.hips, tilt + more.tilt, heels + more.heels};
  }
  bool operator==(const Give&) const = default;
  Give operator*(double s) const { return {hips * s, tilt * s, heels * s}; }
  Give operator/(double s) const { return *this * (1 / s); }
  Give operator-(const Give& other) const { return Give(*this) += other * -1.0; }
};

/// How hard to work at keeping the legs' directions.
struct Effort {
  double easy_turn = 0;  ///< Of a thigh or a shin, which is not worth any give.
  double hard_turn = 0;  ///< So much more is as bad as moving the hips by a fifth of a leg.
  /// How much of the bend that a knee has may be used up. The last of it snaps the knee.
  double straightening = 0;
  double slack = 0;       ///< As `easy_turn`, for reaching beyond that. It is in legs.
  double hard_reach = 0;  ///< As `hard_turn`.
  double first_step = 0;  ///< Of the search.
};

/// For every frame.
inline constexpr Effort gentle{radians(7.0), radians(7.0), 0.5, 0, 0.02, 0.25};
/// For the few in which a leg still turns far.
inline constexpr Effort utmost{radians(11.0), radians(2.5), 1, 0.002, 0.005, 0.1};

class LegSolver {
 public:
  /// Both must outlive it. There is one of `legs` for each of the plan's.
  LegSolver(const Plan& plan, std::span<const LegFrame> legs) : plan_(plan), legs_(legs) {}

  /// Gives more than `start` only where a leg would turn by more than a few degrees.
  [[nodiscard]] Give ease(const Give& start, const Effort& effort) const;

  /// Whether the feet are as good as in their places already.
  [[nodiscard]] bool is_settled() const;

  /// Every planted foot is in its place, whatever that takes of the hips.
  [[nodiscard]] Footing solve(Give give) const;

 private:
  /// How far the source's heel is above its toe, beyond a flat foot's, in legs.
  [[nodiscard]] double heel_height(std::size_t leg) const;
  [[nodiscard]] Quatd heel_turn(std::size_t leg, const Give& give) const;
  /// From the hip to where the ankle should be.
  [[nodiscard]] Vec3d line_of(std::size_t leg, const Give& give) const;
  [[nodiscard]] double strain(const Give& give, const Effort& effort) const;

  const Plan& plan_;
  std::span<const LegFrame> legs_;
};

}  // namespace rigor::edit::retargeting
