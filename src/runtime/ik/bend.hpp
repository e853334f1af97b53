#pragma once

#include <algorithm>

#include "rigor/math.hpp"

namespace rigor::detail {

/// Past the soft start, the length nears the longest and never gets there. A limb that is already
/// past it starts to ease from its `present` length, so that it is never pulled in.
[[nodiscard]] inline double soften(double wanted, double present, double longest, double softness) {
  const double soft = std::min(longest * softness, longest - present);
  const double excess = wanted - (longest - soft);
  return soft > 0 && excess > 0 ? longest - soft * std::exp(-excess / soft) : wanted;
}

/// A limb's middle joint. When the lower bone points along the unit vector w, the limb's end is at
/// `upper + w * lower` from its root. Under uneven scale that is on an ellipsoid, and not a sphere.
class Elbow {
 public:
  Elbow(const Vec3d& upper, const Mat3d& lower, const Vec3d& direction);

  [[nodiscard]] Vec3d end_for(const Vec3d& direction) const {
    return upper_ + transform_vector(direction, lower_);
  }

  /// The direction that makes the limb longest: "straight".
  [[nodiscard]] const Vec3d& straight() const { return straight_; }
  [[nodiscard]] double longest() const { return length(end_for(straight_)); }

  /// The direction that gives the limb that length, or the nearest that it can have. `side` is the
  /// unit vector, square to `straight`, towards which the limb bends.
  [[nodiscard]] Vec3d direction_for(double wanted, const Vec3d& side) const;

 private:
  /// The direction that makes the limb longest for a `sense` of 1, and shortest for -1.
  [[nodiscard]] Vec3d extreme(double sense) const;

  Vec3d upper_;
  Mat3d lower_;
  Vec3d direction_;  ///< The present one, which settles ties.
  bool is_sphere_;
  Vec3d straight_;
};

}  // namespace rigor::detail
