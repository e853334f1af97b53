/// Decides how each track is stored: not at all, as one key, as it is, or as quantised channels.
#pragma once

#include <set>

#include "clips/clip_data.hpp"
#include "packing/error_meter.hpp"

namespace rigor::detail {

/// Tracks, by their joints and parts.
using TrackSet = std::set<std::pair<std::uint32_t, Part>>;

/// A channel's values span this many steps of its range, which leaves one for a segment to round
/// outwards.
inline constexpr double most_steps = 254;

/// One component of a packed track.
struct PackedChannel {
  std::uint32_t joint;
  std::uint8_t component;  ///< Which of the ten floats of a `VQVf` it is.
  ChannelRange range;
  double lever;  ///< About how far a point moves for each unit of error in this channel.
  std::vector<float> values;  ///< One for each sample.
  bool is_uniform_scale;      ///< The joint's three channels of scale must stay equal.
};

/// What becomes of each of the ten numbers of one joint's transform.
struct PlannedJoint {
  static constexpr std::uint8_t none_dropped = 4;

  std::array<std::optional<std::uint32_t>, float_count<VQVf>> channels{};
  std::array<std::optional<float>, float_count<VQVf>> constants{};
  std::uint8_t dropped = none_dropped;  ///< The component of a packed rotation with no channel.

  /// Whether the part is packed.
  [[nodiscard]] bool has(Part part) const {
    return channels[first_component(part)] || channels[first_component(part) + 1];
  }
};

struct ChannelPlan {
  std::vector<Track> exact{};  ///< Those that are kept as they are, and those that became one key.
  std::vector<PackedGroup> groups{};
  std::vector<PackedChannel> channels{};  ///< In the order of the groups.
  std::vector<PlannedJoint> joints;
};

/// `source` has the tracks' samples. A track counts as constant if that moves no point by more than
/// `negligible`. It is kept as it is if a float's rounding alone could, or if it is among `kept`.
[[nodiscard]] ChannelPlan plan_channels(std::span<const Track> tracks, const TrackSet& kept,
                                        const SampledPoses& source, const ErrorMeter& meter,
                                        double precision, double negligible, double fps);

/// The costliest channels above each joint whose error is over `allowed`: the further over, the
/// more of them. A cost is about how far a channel moves a point, or 0 if it cannot be improved.
/// Empty if such a joint has none that can.
[[nodiscard]] std::vector<std::size_t> channels_to_improve(const ChannelPlan& plan,
                                                           const Skeleton& skeleton,
                                                           std::span<const double> costs,
                                                           std::span<const double> errors,
                                                           double allowed);

}  // namespace rigor::detail
