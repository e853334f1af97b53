/// Following the same motion with fewer keys.
#pragma once

#include "rigor/tracks/keys.hpp"

namespace rigor {

/// How far new keys may stray from the motion that they stand for: by the largest of these three.
/// A distance between rotations is an angle in radians, and every rotation has the size 1.
struct Tolerance {
  double absolute = 0;  ///< In the value's own units.
  double of_value = 0;  ///< A share of the value's size at that time.
  double of_peak = 0;   ///< A share of the largest size that the value reaches.
};

/// The keys of a `Track`, without its joint and its part.
struct KeyData {
  Interpolation interpolation = Interpolation::linear;
  std::vector<float> times{};
  std::vector<float> values{};
};

[[nodiscard]] inline Track to_track(KeyData keys, std::uint32_t joint, Part part) {
  return {joint, part, keys.interpolation, std::move(keys.times), std::move(keys.values)};
}

/// The nearest later time that a key may have. A jump is two keys that are this close.
[[nodiscard]] float just_after(float seconds);
[[nodiscard]] inline float just_before(float seconds) { return -just_after(-seconds); }

/// Steps or lines that pass all of `samples` within the tolerance, with a key at each end. They are
/// at some of `times`, but a wide turn gets more, so that it holds under nlerp as well as slerp.
template <KeyValue Value>
[[nodiscard]] KeyData reduce_samples(std::span<const float> times, std::span<const Value> samples,
                                     const Tolerance& tolerance);

/// Step or linear keys that follow `keys` within the tolerance, over the same span of time. A
/// cubic spline becomes linear, which may take more keys than it had.
template <KeyValue Value>
[[nodiscard]] KeyData reduce_keys(const Keys<Value>& keys, const Tolerance& tolerance);

/// The same for a track.
[[nodiscard]] Track reduce_keys(const Track& track, const Tolerance& tolerance);

}  // namespace rigor
