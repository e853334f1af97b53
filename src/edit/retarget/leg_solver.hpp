/// Getting the feet to where they should be in one frame, with the least turn of the legs' bones.
#pragma once

#include "retarget/poser.hpp"

namespace rigor::edit::retargeting {

/// One leg in one frame as rotations alone pose it, and where its foot should be.
struct LegFrame {
  Vec3d hip{};
  Vec3d knee{};
  Vec3d front{};                    ///< The way that the knee bends.
  Vec3d heel_axis{};                ///< A positive turn of the foot about this raises its heel.
  std::array<FootPlace, 2> feet{};  ///< The model's and the source's.
  bool is_planted = false;
  Vec3d pivot{};  ///< About which the hips tilt.

  Vec3d shift{};    ///< What puts the foot in its place on the ground.
  double hold = 0;  ///< 1 while it is planted. Well away from that it is 0, and goes with the hips.

  [[nodiscard]] const Vec3d& ankle() const { return feet[0].ankle; }
};

/// What the rest of the body may give, so that the legs turn less: the hips shift and tilt a
/// little, and a heel that is already raised rises further.
struct Give {
  Vec3d hips{};
  Vec3d tilt{};   ///< Along its axis, as a share of the most that the hips may tilt.
  Vec3d heels{};  ///< The same for the left and the right heel of a humanoid.

  Give& operator+=(const Give& more) {
    return *this = {hips + more.hips, tilt + more.tilt, heels + more.heels};
  }
  Give operator*(double s) const { return {hips * s, tilt * s, heels * s}; }
  Give operator/(double s) const { return *this * (1 / s); }
  Give operator-(const Give& other) const { return Give(*this) += other * -1.0; }
};

class LegSolver {
 public:
  /// Both must outlive it. There is one of `legs` for each of the plan's.
  LegSolver(const Plan& plan, std::span<const LegFrame> legs) : plan_(plan), legs_(legs) {}

  /// Gives more than `start` only where a leg would turn by more than a few degrees.
  [[nodiscard]] Give ease(const Give& start) const;

  /// Whether the feet are as good as in their places already.
  [[nodiscard]] bool is_settled() const;

  /// Every planted foot is in its place, whatever that takes of the hips.
  [[nodiscard]] Footing solve(Give give) const;

 private:
  [[nodiscard]] Quatd heel_turn(std::size_t leg, const Give& give) const;
  /// From the hip to where the ankle should be.
  [[nodiscard]] Vec3d line_of(std::size_t leg, const Give& give) const;
  [[nodiscard]] double strain(const Give& give) const;

  const Plan& plan_;
  std::span<const LegFrame> legs_;
};

/// From 1 at 0 down to 0 at 1, level at both ends.
[[nodiscard]] inline double fade(double x) {
  return x <= 0 ? 1 : x >= 1 ? 0 : 1 - x * x * (3 - 2 * x);
}

}  // namespace rigor::edit::retargeting
