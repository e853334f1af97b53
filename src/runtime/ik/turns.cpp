#include "ik/turns.hpp"

namespace rigor::detail {
namespace {

/// Floats are rounded to about this, so a direction that is only this far from another is the same.
constexpr double least_sine = 1e-6;

}  // namespace

Quatd swing_back(const Vec3d& from, const Vec3d& to, const Vec3d& fallback) {
  const double lengths = std::sqrt(dot(from, from) * dot(to, to));
  if (lengths == 0) return {};
  const Vec3d axis = across(fallback, normalize(from));
  if (length(cross(from, to)) > least_sine * lengths || axis == Vec3d{})
    return rotation_between(from, to);
  return mul(quat(normalize(axis), 0.0), rotation_between(-from, to));
}

Quatd roll(const Vec3d& from, const Vec3d& to, const Vec3d& axis) {
  const Vec3d a = across(from, axis);
  const Vec3d b = across(to, axis);
  if (length(a) <= least_sine * length(from) || length(b) <= least_sine * length(to)) return {};
  return from_axis_angle(axis, std::atan2(dot(cross(a, b), axis), dot(a, b)));
}

Quatd turn_joint(Pose& pose, std::uint32_t joint, const Quatd& wanted, double weight) {
  const Quatd own = local_of<double>(pose, joint).rotation;
  if (weight == 0) return own;
  const Quatd turned =
      normalize(weight == 1 ? same_hemisphere(wanted, own) : slerp(own, wanted, weight));
  set_rotation(pose, joint, cast<float>(turned));
  return turned;
}

}  // namespace rigor::detail
