/// Which nodes of a skeleton are each other's mirror images, and how their axes correspond.
#pragma once

#include "support/hierarchy.hpp"

namespace rigor::edit {

struct Plane {
  Vec3d point{};
  Vec3d normal{1, 0, 0};

  [[nodiscard]] Affined reflection() const {
    const auto flip = [&](const Vec3d& v) { return v - normal * (2 * dot(v, normal)); };
    return {flip({1, 0, 0}), flip({0, 1, 0}), flip({0, 0, 1}), point - flip(point)};
  }
};

/// In a mirrored pose, the world matrix of a node is `axes[node]`, then its twin's world matrix in
/// the pose, then the plane's reflection.
struct Symmetry {
  Plane plane{};
  std::vector<std::uint32_t> twins{};          ///< A node's parent's twin is its twin's parent.
  std::vector<std::uint32_t> paired_joints{};  ///< Those of the skeleton that have twins.
  std::vector<Mat3d> axes{};                   ///< Orthogonal.
  /// Added to a node's mirrored translation, so that its bone keeps its own length.
  std::vector<Vec3d> offsets{};
  /// The node belongs to one side only, as a socket on one hand does, and keeps its own motion.
  std::vector<bool> is_lone{};
  double asymmetry = 0;
};

/// Refuses a skeleton that is symmetric neither at rest nor in its bind pose.
[[nodiscard]] Result<Symmetry> find_symmetry(const Document& document);

}  // namespace rigor::edit
