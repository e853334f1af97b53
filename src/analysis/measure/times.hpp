/// When to look at a clip so as to see all that it does.
#pragma once

#include "rigor/analysis/detail/correspondence.hpp"

namespace rigor::detail {

/// The source's times for a pair of clips, in order, and at least one: the keys of both, each side
/// of every jump, at least one time between each two keys and one every 1/128 of the clip, and more
/// where a track swings far between two keys. `tolerance` says how far is far.
[[nodiscard]] std::vector<float> times_to_sample(const doc::Clip& source, const doc::Clip& other,
                                                 const ClipPair& pair, bool shares_times,
                                                 double tolerance);

/// The frames of `source` that are nearest to `times`, or its keys among them if it has no rate.
[[nodiscard]] std::vector<float> frames_among(std::span<const float> times, const doc::Clip& source,
                                              const ClipPair& pair);

}  // namespace rigor::detail
