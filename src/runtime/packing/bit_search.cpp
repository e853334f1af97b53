/// Finds each channel's width in each segment. It starts with too few bits, measures the error at
/// every joint, gives a bit to the coarsest channels above each joint that fails, and repeats. So
/// each limb gets the bits that it needs, and not those of the longest.
#include "packing/bit_search.hpp"

#include <algorithm>
#include <cstring>
#include <tuple>

#include "packing/quantise.hpp"

namespace rigor::detail {
namespace {

/// What one channel may cost at first, and about what it may in the end, as shares of the
/// precision.
constexpr double first_share = 0.8;
constexpr double usual_share = 0.25;

/// How far each channel's error can move a point, weighted by how many limbs it spoils: a bit that
/// is spent near the root buys room for all of them.
std::vector<double> weighted_levers(const ChannelPlan& plan, const Skeleton& skeleton) {
  std::vector<double> channels(skeleton.size());
  for (const PackedChannel& channel : plan.channels) ++channels[channel.joint];
  // The channels in each joint's subtree, and on the path through it that has the most.
  std::vector<double> in_subtree = channels;
  std::vector<double> on_path = channels;
  const std::span<const std::uint32_t> order = skeleton.depth_first();
  for (auto joint = order.rbegin(); joint != order.rend(); ++joint) {
    const std::int32_t parent = skeleton.joints()[*joint].parent;
    if (parent == no_parent) continue;
    in_subtree[parent] += in_subtree[*joint];
    on_path[parent] = std::max(on_path[parent], channels[parent] + on_path[*joint]);
  }
  std::vector<double> levers;
  levers.reserve(plan.channels.size());
  for (const PackedChannel& channel : plan.channels)
    levers.push_back(channel.lever *
                     std::pow(in_subtree[channel.joint] / on_path[channel.joint], 0.25));
  return levers;
}

class BitSearch {
 public:
  BitSearch(const ChannelPlan& plan, const SampledPoses& source, ErrorMeter& meter,
            double precision)
      : plan_(plan),
        source_(source),
        meter_(meter),
        precision_(precision),
        levers_(weighted_levers(plan, meter.skeleton())) {}

  /// Short segments have narrow ranges, and so need fewer bits, but each has a header.
  [[nodiscard]] std::size_t best_segment_length() const {
    std::size_t best_length = 0;
    std::size_t best_bits = std::numeric_limits<std::size_t>::max();
    for (const std::size_t most : {8, 12, 16, 24, 32, 64, 128}) {
      const std::size_t segments = (source_.size() + most - 1) / most;
      const std::size_t length = (source_.size() + segments - 1) / segments;
      std::size_t bits = 0;
      for (std::size_t first = 0; first < source_.size(); first += length) {
        const SampleSpan samples = segment_at(first, length);
        bits += 8 * (sizeof(Segment) + segment_header_bytes(levers_.size()));
        for (const Quantiser& quantiser : quantisers_for(samples, usual_share))
          bits += quantiser.width() * samples.count;
      }
      if (bits <= best_bits) std::tie(best_bits, best_length) = std::pair(bits, length);
      if (segments == 1) break;
    }
    return best_length;
  }

  [[nodiscard]] SampleSpan segment_at(std::size_t first, std::size_t length) const {
    return {first, std::min(length, source_.size() - first)};
  }

  /// Empty if the segment cannot be brought within the precision.
  std::optional<std::vector<Quantiser>> search(SampleSpan samples) {
    const std::size_t joints = source_.joints;
    wanted_.resize(samples.count * joints);
    for (std::size_t i = 0; i < samples.count; ++i)
      meter_.to_world(source_[samples.first + i], std::span(wanted_).subspan(i * joints, joints));

    std::vector<Quantiser> quantisers = quantisers_for(samples, first_share);
    for (;;) {
      const std::vector<double> errors = joint_errors(quantisers, samples);
      if (are_within(errors, precision_)) return quantisers;
      if (!add_bits(errors, quantisers)) return std::nullopt;
    }
  }

 private:
  [[nodiscard]] std::vector<Quantiser> quantisers_for(SampleSpan samples, double share) const {
    std::vector<Quantiser> quantisers;
    quantisers.reserve(levers_.size());
    for (std::size_t i = 0; i < levers_.size(); ++i)
      quantisers.emplace_back(plan_.channels[i], samples)
          .refine_to(share * precision_ / levers_[i]);
    return quantisers;
  }

  /// The pose that the packed clip will have at a sample.
  void restore(std::span<const Quantiser> quantisers, std::size_t sample) {
    locals_.assign(source_[sample].begin(), source_[sample].end());
    const auto set = [&](std::size_t joint, std::size_t component, float value) {
      std::memcpy(reinterpret_cast<std::byte*>(&locals_[joint]) + component * sizeof value, &value,
                  sizeof value);
    };
    for (const Track& track : plan_.exact) {
      if (track.values.size() != components(track.part)) continue;  // The source has its value.
      for (std::size_t i = 0; i < track.values.size(); ++i)
        set(track.joint, first_component(track.part) + i, track.values[i]);
    }
    for (std::size_t i = 0; i < quantisers.size(); ++i) {
      const PackedChannel& channel = plan_.channels[i];
      set(channel.joint, channel.component,
          quantisers[i].value(quantisers[i].code(channel.values[sample])));
    }
    for (const auto& [joint, dropped] : plan_.rotations) {
      Quatf& rotation = locals_[joint].rotation;
      if (dropped != PackedRotation::none) {
        set(joint, dropped, 0);
        set(joint, dropped, std::sqrt(std::max(1 - dot(rotation, rotation), 0.0F)));
      }
      rotation = normalize(rotation);
    }
  }

  /// Each joint's worst error in the segment.
  std::vector<double> joint_errors(std::span<const Quantiser> quantisers, SampleSpan samples) {
    std::vector<double> errors(source_.joints, precision_);
    got_.resize(errors.size());
    for (std::size_t i = 0; i < samples.count; ++i) {
      restore(quantisers, samples.first + i);
      meter_.to_world(locals_, got_);
      for (std::size_t joint = 0; joint < errors.size(); ++joint) {
        const Affined& wanted = wanted_[i * errors.size() + joint];
        errors[joint] = meter_.bound(joint, change_between(got_[joint], wanted),
                                     meter_.radii(joint, wanted), errors[joint]);
      }
    }
    return errors;
  }

  /// False if a joint that fails has no channel above it that could take another bit.
  bool add_bits(std::span<const double> errors, std::span<Quantiser> quantisers) const {
    std::vector<double> costs(quantisers.size());
    for (std::size_t i = 0; i < costs.size(); ++i)
      costs[i] = quantisers[i].width() < most_code_bits ? quantisers[i].error() * levers_[i] : 0;
    const std::vector<std::size_t> chosen =
        channels_to_improve(plan_, meter_.skeleton(), costs, errors, precision_);
    for (const std::size_t i : chosen) quantisers[i].set_width(quantisers[i].width() + 1);
    return !chosen.empty();
  }

  const ChannelPlan& plan_;
  const SampledPoses& source_;
  ErrorMeter& meter_;
  double precision_;
  std::vector<double> levers_;

  // Scratch.
  std::vector<VQVf> locals_;
  std::vector<Affined> got_;
  std::vector<Affined> wanted_;  ///< `[sample][joint]`, for the segment in hand.
};

}  // namespace

std::optional<PackedTables> quantise_channels(const ChannelPlan& plan, const SampleGrid& grid,
                                              const SampledPoses& source, ErrorMeter& meter,
                                              double precision) {
  PackedTables tables{.groups = plan.groups};
  if (plan.channels.empty()) return tables;
  for (const PackedChannel& channel : plan.channels) tables.ranges.push_back(channel.range);
  while (tables.ranges.size() % channels_per_quad != 0) tables.ranges.push_back({});

  BitSearch search(plan, source, meter, precision);
  const std::size_t length = search.best_segment_length();
  tables.grid = grid;
  tables.grid.samples_per_segment = static_cast<std::uint32_t>(length);
  for (std::size_t first = 0; first < source.size(); first += length) {
    const SampleSpan samples = search.segment_at(first, length);
    const std::optional<std::vector<Quantiser>> quantisers = search.search(samples);
    if (!quantisers) return std::nullopt;
    write_segment(plan.channels, *quantisers, samples, tables);
  }
  return tables;
}

}  // namespace rigor::detail
