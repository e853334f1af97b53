/// Walks along one path of the hierarchy, in scalar code.
#pragma once

#include "workspace_data.hpp"

namespace rigor::detail {

/// A joint's local transform. Unlike `Pose::get`, it reads each number straight into a register.
template <std::floating_point T>
VQV<T> local_of(const Pose& pose, std::uint32_t joint) {
  const float* const first = &Access::blocks(pose)[joint / block_size].values[joint % block_size];
  const auto at = [first](std::size_t component) { return T{first[component * block_size]}; };
  return {{at(0), at(1), at(2), at(3)}, {at(4), at(5), at(6)}, {at(7), at(8), at(9)}};
}

inline Quatf local_rotation(const Pose& pose, std::uint32_t joint) {
  return local_of<float>(pose, joint).rotation;
}

/// The state of a plain joint, on the way down. Its parts go apart: in one vector with the
/// translation, the scale would make each step wait for all of the step before.
struct PlainState {
  void descend_to(const Pose& pose, std::uint32_t child) {
    // As copies: the products would read a part of a struct through memory, which stalls the CPU.
    const Quatf above = rotation;
    translation += transform_vector(local_of<float>(pose, child).translation * scale, above);
    rotation = mul(local_rotation(pose, child), above);
    scale *= local_of<float>(pose, child).scale.x;
  }

  Quatf rotation{};
  Vec3f translation{};
  float scale = 1;
};

/// How far rounding leaves a chain of floats from a uniform scale, relative to that scale.
inline constexpr float chain_rounding = 4e-6F;

/// A pose, with what it takes to go down any path of its skeleton.
struct PoseWalk {
  /// The joints from `joint` up to its root are *plain* if their scales are uniform and
  /// moderate, and their rules make no difference. Most paths of most rigs are. The state of a
  /// plain joint is a VQS, which takes a third of the work of a `WorldState`.
  /// This gives them from that joint up, in `path`; or nothing if they are not.
  [[nodiscard]] std::span<const std::uint32_t> plain_path(std::uint32_t joint) const;

  /// The state of `joint`, given that of `top`, which is that joint or one above it. Either may be
  /// `no_parent`.
  [[nodiscard]] WorldStated descend(std::int32_t top, WorldStated state, std::int32_t joint) const;

  /// The same for plain joints.
  [[nodiscard]] VQSd descend(std::int32_t top, const VQSd& state, std::int32_t joint) const;

  /// The state of `joint`, from the root.
  template <class State>
  [[nodiscard]] State state_of(std::int32_t joint) const {
    return descend(no_parent, State{}, joint);
  }

  const SkeletonData& skeleton;
  const Pose& pose;
  std::span<std::uint32_t> path;  ///< Room for the joints from one up to its root.
};

/// Whether the matrix is a rotation and a uniform scale, to within rounding.
[[nodiscard]] inline bool is_similarity(const Mat3d& m) {
  const double square = dot(m.x, m.x);
  const Vec3d overlaps{dot(m.x, m.y), dot(m.y, m.z), dot(m.z, m.x)};
  const Vec3d gaps{dot(m.y, m.y) - square, dot(m.z, m.z) - square, 0};
  return max(max_abs(overlaps), max_abs(gaps)) <= chain_rounding * square;
}

/// The rotation of a frame: that of its polar decomposition.
[[nodiscard]] Quatd rotation_of_frame(const Mat3d& frame);

}  // namespace rigor::detail
