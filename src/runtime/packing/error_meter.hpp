#pragma once

#include <algorithm>
#include <cmath>

#include "rigor/runtime/pack.hpp"

namespace rigor::detail {

/// The local transforms of every joint at each of some times, as `[sample][joint]`.
struct SampledPoses {
  std::size_t joints = 0;
  std::vector<VQVf> locals;

  [[nodiscard]] std::size_t size() const { return locals.size() / joints; }
  [[nodiscard]] std::span<const VQVf> operator[](std::size_t sample) const {
    return std::span(locals).subspan(sample * joints, joints);
  }
};

[[nodiscard]] inline float float_before(float time) {
  return std::nextafter(time, std::numeric_limits<float>::lowest());
}

/// It takes a point to how far `got` puts it from where `wanted` does.
[[nodiscard]] inline Affined change_between(const Affined& got, const Affined& wanted) {
  return {got.x - wanted.x, got.y - wanted.y, got.z - wanted.z, got.origin - wanted.origin};
}

[[nodiscard]] inline bool are_within(std::span<const double> errors, double allowed) {
  return std::ranges::all_of(errors, [&](double error) { return error <= allowed; });
}

/// How far an error in a joint's local transform can move a point, for each unit of it.
struct Levers {
  /// The distance from the joint to the furthest point that it moves: the lever of a turn.
  double length = 0;
  Vec3d translation{};  ///< The lengths of the parent's axes.
};

/// Measures how far the points that count are moved by a change of pose. It works in doubles, by
/// the definition of the scale rules.
class ErrorMeter {
 public:
  /// `source` is the motion that is being packed.
  ErrorMeter(const Skeleton& skeleton, const PackOptions& options, const SampledPoses& source);

  [[nodiscard]] const Skeleton& skeleton() const { return skeleton_; }
  [[nodiscard]] const Levers& levers(std::size_t joint) const { return levers_[joint]; }

  /// `world_from_local` for one of the skeleton's joints.
  [[nodiscard]] WorldStated state_of(std::size_t joint, const VQVf& local,
                                     const WorldStated& parent) const {
    const VQVd exact = cast<double>(local);
    if (!is_classic_)
      return world_from_local(exact, parent, joints_[joint].rule,
                              cast<double>(joints_[joint].shear));
    const Affined above = to_affine(scale_rows(parent.scale, parent.frame), parent.origin);
    return {.frame = mul(to_mat3(exact.rotation), axes(above)),
            .scale = exact.scale,
            .origin = transform_point(exact.translation, above)};
  }

  void to_world(std::span<const VQVf> locals, std::span<Affined> world);

  /// In a joint's own space the points within reach fill an ellipsoid, which has these radii when
  /// the joint's world matrix is `wanted`.
  [[nodiscard]] Vec3d radii(std::size_t joint, const Affined& wanted) const;

  /// How far from a joint its own points are, when its world matrix is `world`.
  [[nodiscard]] double extent(std::size_t joint, const Affined& world) const;

  /// No point that counts is moved further than this by a change to the one joint's world matrix.
  /// It takes a box for the joint's vertices, so it costs the same however many there are. It is at
  /// least `floor`, which saves most of the work where the change is well under that.
  [[nodiscard]] double bound(std::size_t joint, const Affined& change, const Vec3d& radii,
                             double floor) const;

  /// The furthest that a point is from its place, with each vertex skinned.
  [[nodiscard]] double distance(std::span<const VQVf> got, std::span<const VQVf> wanted);

 private:
  /// Around the vertices that a joint moves, in its own space.
  struct Box {
    Vec3d low = splat(std::numeric_limits<double>::max());
    Vec3d high = -low;
    double radius = 0;  ///< Of a ball around the joint that holds the box.

    [[nodiscard]] bool is_empty() const { return low.x > high.x; }
    /// The longest that any corner becomes under `transform`.
    [[nodiscard]] double furthest(const Affined& transform) const;
  };

  void add_to_boxes(const SkinnedVertices& mesh);
  void find_levers(const SampledPoses& source);

  Skeleton skeleton_;
  std::span<const Joint> joints_;
  double reach_;
  std::span<const SkinnedVertices> meshes_;
  std::vector<Box> boxes_;
  std::vector<Levers> levers_;
  std::vector<Vec3d> rest_sizes_;    ///< The lengths of each joint's axes in the world, at rest.
  std::vector<double> least_sizes_;  ///< An axis that is shorter than this has collapsed.
  bool is_classic_;                  ///< No joint has another rule, or a shear of its own.

  // Scratch.
  std::vector<WorldStated> states_;
  std::vector<Affined> got_;
  std::vector<Affined> wanted_;
  std::vector<Float3x4> palette_;
  std::vector<Vec3f> moves_;
};

}  // namespace rigor::detail
