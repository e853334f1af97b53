/// How far the ground lets a humanoid's foot and toes tilt. A foot that is longer than the source's
/// would go through the floor at the same angle, or lift its leg to where the source's never goes.
#pragma once

#include "retarget/plan.hpp"

namespace rigor::edit::retargeting {

/// A share is how much of its tilt from lying flat a joint keeps, from 0 to 1.
class FootRoll {
 public:
  /// Both must outlive it.
  FootRoll(const Plan& plan, const Leg& leg) : plan_(plan), leg_(leg) {}

  /// For a foot that has `rotation` in the world, and its ankle as high as that of `source`, whose
  /// `shin` goes up from there. A foot that follows a bare shin is flat on the ground.
  [[nodiscard]] double foot_share(const Quatd& rotation, const FootPlace& source,
                                  const Vec3d& shin) const;

  /// For toes that are at `world`.
  [[nodiscard]] double toes_share(const VQd& world) const;

  /// Whether the foot is so steep that its toes may not bend far enough.
  [[nodiscard]] bool is_steep(const Stance& world) const;

  /// The rotation in the world of the foot or the toes, with that share of its tilt.
  [[nodiscard]] Quatd flattened(std::uint32_t node, const Quatd& rotation, double share) const;

 private:
  /// Where the top of the foot or the toes points.
  [[nodiscard]] Vec3d top_of(std::uint32_t node, const Quatd& rotation) const;
  /// How much further below its ankle the foot reaches than when it is flat.
  [[nodiscard]] double drop_of(const Quatd& rotation) const;

  const Plan& plan_;
  const Leg& leg_;
};

}  // namespace rigor::edit::retargeting
