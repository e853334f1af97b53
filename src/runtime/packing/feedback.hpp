/// Error feedback. A joint is quantised after its parent, and not to its own transform in the
/// source but to the one that puts it right under the parent as that came out. So errors do not add
/// up along a limb, and a shoulder needs only the bits that place its elbow.
#pragma once

#include "packing/channels.hpp"

namespace rigor::detail {

/// Where one joint belongs at one sample, and how its own channels can bring it there.
struct JointGoal {
  static constexpr Mat3d nothing{{}, {}, {}};

  Affined world;
  Vec3d radii;  ///< `ErrorMeter::radii`.
  /// From the world to the space of its translation, and to that of its rotation. Each is `nothing`
  /// where that part takes no feedback.
  Mat3d to_parent = nothing;
  Mat3d to_frame = nothing;
  /// From an error in its origin to the turn that best brings back the points that it carries.
  Mat3d aim = nothing;
  /// The distance to the furthest point that it carries: one that no joint below can put right.
  double lever = 0;

  /// `translation`, changed to make up for the error of `parent`.
  [[nodiscard]] Vec3d fed_back(const Vec3d& translation, const Affined& parent) const {
    return translation +
           transform_vector(world.origin - transform_point(translation, parent), to_parent);
  }

  /// `rotation`, changed to make up for the errors of the frame that it turns in and of its origin.
  [[nodiscard]] Quatd fed_back(const Quatd& rotation, const Mat3d& frame,
                               const Vec3d& origin) const {
    // This is near the identity, so the part of it that is not symmetric is a small turn.
    const Mat3d off = mul(frame, to_frame);
    const Vec3d stray = Vec3d{off.y.z - off.z.y, off.z.x - off.x.z, off.x.y - off.y.x} / 2;
    const Vec3d turn = transform_vector(origin - world.origin, aim) - stray;
    return normalize(mul(rotation, quat(turn / 2, 1.0)));
  }
};

/// The goal of each joint in one pose of the source.
void find_goals(const ChannelPlan& plan, const ErrorMeter& meter, std::span<const VQVf> source,
                double precision, std::span<JointGoal> goals);

}  // namespace rigor::detail
