#pragma once

#include "packing/channels.hpp"

namespace rigor::detail {

/// Quantises the plan's channels with about the fewest bits that keep every point within
/// `precision` of its place in `source`. Empty if no number of bits does.
[[nodiscard]] std::optional<PackedTables> quantise_channels(const ChannelPlan& plan,
                                                            const SampleGrid& grid,
                                                            const SampledPoses& source,
                                                            const ErrorMeter& meter,
                                                            double precision);

}  // namespace rigor::detail
