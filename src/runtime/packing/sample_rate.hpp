#pragma once

#include <span>

#include "rigor/tracks/track.hpp"

namespace rigor::detail {

/// The rate at which the tracks were authored, as far as their keys tell: the lowest from 24 a
/// second whose frames, counted from `start`, those keys lie on. Where they lie on none, it is
/// about that of the track with the most keys. If `samples_are_added` between frames, a few tracks
/// may have keys there, and keys that lie on no frames get 30.
[[nodiscard]] double own_sample_rate(std::span<const Track> tracks, float start, float end,
                                     bool samples_are_added);

}  // namespace rigor::detail
