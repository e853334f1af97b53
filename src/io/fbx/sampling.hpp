/// Turns a function of time into a track that follows it between its keys too.
#pragma once

#include <functional>

#include "rigor/runtime/clip.hpp"

namespace rigor::fbx {

/// How far a track may stray: in radians for a rotation, otherwise as a share of its largest value.
inline constexpr double sampling_tolerance = 2e-5;

/// One part of a node's transform over a clip. `Value` is `Vec3d` or `Quatd`.
template <class Value>
struct Signal {
  std::function<Value(double ticks)> at;
  /// In ticks, increasing, from the clip's start to its end. The signal is smooth between them.
  std::vector<double> knots;
  bool may_jump = false;  ///< At a knot.
  double ticks_per_second = 1;
  double least_size = 0;  ///< The tolerance is a share of at least this.
};

/// The simplest track that is within the tolerance: one key, steps or lines at the knots, or else a
/// cubic spline with as many more keys as it takes. Its joint and part are left for the caller.
/// Empty if the signal moves too wildly to be followed.
template <class Value>
std::optional<Track> sample_signal(const Signal<Value>& signal);

/// The nearest later time that a key may have. A jump is two keys that are this close.
float just_after(float seconds);

}  // namespace rigor::fbx
