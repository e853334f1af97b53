/// Reads where legs are, and puts their feet elsewhere.
#pragma once

#include "player/motion_set_data.hpp"

namespace rigor::detail {

/// A leg in the character's space.
struct LegPose {
  Vec3f hip;
  Vec3f ankle;
  Vec3f toe;
  Quatf foot;  ///< The ankle's rotation.
};

/// Where an ankle is to go.
struct FootTarget {
  Vec3f way;  ///< From the hip.
  Quatf rotation;
};

/// Adds to a joint's translation.
inline void shift_joint(Pose& pose, std::uint32_t joint, const Vec3f& shift) {
  float* const first = &Access::blocks(pose)[joint / block_size].values[joint % block_size];
  for (std::size_t axis = 0; axis < 3; ++axis) first[(4 + axis) * block_size] += shift[axis];
}

/// The first of some legs, and the second too if it is built alike: those two are posed side by
/// side, in the time of one.
class LegPair {
 public:
  /// What the walk down the legs found: a row for each number, with a lane for each leg.
  struct alignas(64) Lanes {
    std::array<float, 33 * block_size> values;
  };

  LegPair(const Skeleton& skeleton, std::span<const LegData> legs, const Pose& pose,
          Workspace& workspace);

  [[nodiscard]] std::size_t size() const { return legs_.size(); }

  [[nodiscard]] LegPose operator[](std::size_t leg) const {
    const auto at = [&](std::size_t row) { return lanes_.values[row * block_size + leg]; };
    return {{at(0), at(1), at(2)},
            {at(3), at(4), at(5)},
            {at(6), at(7), at(8)},
            {at(9), at(10), at(11), at(12)}};
  }

  /// Bends each knee about its hinge and swings the hip, so that the ankle is at its target or as
  /// near as it can be. `pose` is the one that the legs were read from.
  void place_feet(const std::array<FootTarget, 2>& targets, Pose& pose, Workspace& workspace) const;

 private:
  const Skeleton& skeleton_;
  std::span<const LegData> legs_;
  Lanes lanes_;
};

}  // namespace rigor::detail
