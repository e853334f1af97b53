#pragma once

#include "packing/channels.hpp"
#include "packing/interval_meter.hpp"

namespace rigor::detail {

struct AddedSamples {
  std::vector<Word> table{};  ///< As `PackedTables::added`.
  std::size_t count = 0;
  double error = 0;  ///< No point is further from its place at any time.
  /// The tracks that no samples could follow. If there are any, the rest is of no use.
  TrackSet too_sharp{};
};

/// Adds samples between those of `grid` until every point is within `tolerance` at all times. With
/// a tolerance of infinity it only measures. `known_error` is that at the grid's own samples.
[[nodiscard]] AddedSamples add_samples(const ChannelPlan& plan, const SampleGrid& grid,
                                       IntervalMeter& intervals, const ErrorMeter& meter,
                                       double tolerance, double known_error);

}  // namespace rigor::detail
