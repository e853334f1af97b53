/// Bending the legs so that planted feet stay where they are.
#pragma once

#include "gait/footwork.hpp"

namespace rigor::edit {

/// A vector at each sample of each contact of one foot.
using InContacts = std::vector<std::vector<Vec3d>>;

/// How to change one foot at each time, in the world.
struct FootChange {
  std::vector<Vec3d> shifts{};
  std::vector<Vec3d> turns{};  ///< Each is an axis times an angle. Empty keeps the foot's tilt.
};

/// A cycle has a `loop_turn`, which is how far it turns, and these change its two ends alike.
class Planting {
 public:
  Planting(const Footwork& footwork, std::optional<double> loop_turn);

  /// `values` in the foot's contacts, and a smooth way from each contact to the next.
  [[nodiscard]] std::vector<Vec3d> eased(std::size_t foot, const InContacts& values) const;

  /// The shifts that hold a foot still against its `drifts`, each of which starts at zero. Unless
  /// the clip loops, the foot stays where it is at the start and, if it takes a step, at the end.
  [[nodiscard]] std::vector<Vec3d> against(std::size_t foot, InContacts drifts) const;

  /// Makes a change to each foot. The hips come down a little where a leg would be too short.
  void bend_legs(std::span<const FootChange> changes, Motion& motion) const;

 private:
  const Footwork& footwork_;
  bool loops_;
  Quatd lap_;  ///< The turn from one lap to the next.
};

}  // namespace rigor::edit
