/// `<<` for every type, for tests and logs. Numbers follow the stream's own format, and the text
/// reads like the initialiser that would make the value.
#pragma once

#include <ostream>

#include "rigor/math/rules.hpp"

namespace rigor {

inline std::ostream& operator<<(std::ostream& out, ScaleRule rule) {
  return out << to_string(rule);
}

template <std::floating_point T>
std::ostream& operator<<(std::ostream& out, const Vec3<T>& v) {
  return out << '{' << v.x << ", " << v.y << ", " << v.z << '}';
}

template <std::floating_point T>
std::ostream& operator<<(std::ostream& out, const Quat<T>& q) {
  return out << '{' << q.x << ", " << q.y << ", " << q.z << ", " << q.w << '}';
}

template <std::floating_point T>
std::ostream& operator<<(std::ostream& out, const Mat3<T>& m) {
  return out << '{' << m.x << ", " << m.y << ", " << m.z << '}';
}

template <std::floating_point T>
std::ostream& operator<<(std::ostream& out, const Affine<T>& a) {
  return out << "{.x = " << a.x << ", .y = " << a.y << ", .z = " << a.z
             << ", .origin = " << a.origin << '}';
}

/// A VQ, VQS, VQV or VQM.
template <detail::HasParts Transform>
std::ostream& operator<<(std::ostream& out, const Transform& transform) {
  out << "{.rotation = " << transform.rotation << ", .translation = " << transform.translation;
  if constexpr (requires { transform.scale; }) out << ", .scale = " << transform.scale;
  if constexpr (requires { transform.stretch; }) out << ", .stretch = " << transform.stretch;
  return out << '}';
}

template <std::floating_point T>
std::ostream& operator<<(std::ostream& out, const DualQuat<T>& dq) {
  return out << "{.real = " << dq.real << ", .dual = " << dq.dual << '}';
}

template <std::floating_point T>
std::ostream& operator<<(std::ostream& out, const WorldState<T>& state) {
  return out << "{.frame = " << state.frame << ", .carried = " << state.carried
             << ", .scale = " << state.scale << ", .origin = " << state.origin << '}';
}

}  // namespace rigor
