/// Finds each channel's width in each segment. It starts with too few bits, measures the error at
/// every joint, gives a bit to the coarsest channels above each joint that fails, and repeats. Then
/// it takes back each bit that turns out to be spare. So each limb gets the bits that it needs, and
/// not those of the longest.
#include "packing/bit_search.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

#include "packing/feedback.hpp"
#include "packing/quantise.hpp"
#include "skeleton/skeleton_data.hpp"

namespace rigor::detail {
namespace {

/// What one channel may cost at first, and about what it may in the end, as shares of the
/// precision.
constexpr double first_share = 0.8;
constexpr double usual_share = 0.5;

/// The search holds about 600 bytes for each joint of each sample of a segment.
constexpr std::size_t most_joint_samples_in_segment = 1 << 17;

using Numbers = std::array<float, float_count<VQVf>>;

/// One joint over the samples of a segment, as the packed clip will play it.
struct CodedJoint {
  std::array<Quantiser, float_count<VQVf>> quantisers;  ///< For the numbers that have a channel.
  std::vector<Numbers> locals;
  std::vector<WorldStated> states;
  double error = 0;  ///< The worst, or the precision if that is more.
};

/// The rotation that the sampler makes of these channels.
Quatd restored_rotation(const Numbers& local, std::uint8_t dropped) {
  std::array<double, 4> q{local[0], local[1], local[2], local[3]};
  if (dropped == PlannedJoint::none_dropped) return normalize(std::bit_cast<Quatd>(q));
  q[dropped] = 0;
  q[dropped] = std::sqrt(std::max(1 - std::inner_product(q.begin(), q.end(), q.begin(), 0.0), 0.0));
  return std::bit_cast<Quatd>(q);
}

template <class Value>
void set_part(Numbers& local, Part part, const Value& value) {
  const auto numbers =
      std::bit_cast<std::array<float, sizeof value / sizeof(double)>>(cast<float>(value));
  std::ranges::copy(numbers, local.begin() + first_component(part));
}

Vec3d translation_of(const Numbers& local) {
  return cast<double>(std::bit_cast<VQVf>(local).translation);
}

class BitSearch {
 public:
  BitSearch(const ChannelPlan& plan, const SampledPoses& source, const ErrorMeter& meter,
            double precision)
      : plan_(plan),
        source_(source),
        meter_(meter),
        skeleton_(Access::data(meter.skeleton())),
        precision_(precision),
        widths_(plan.channels.size()),
        levers_(plan.channels.size()),
        coded_(source.joints),
        tried_(source.joints) {}

  /// Short segments have narrow ranges, and so need fewer bits, but each has a header.
  [[nodiscard]] std::size_t best_segment_length() {
    set_goals({0, 1});
    std::size_t best_length = 0;
    std::size_t best_bits = std::numeric_limits<std::size_t>::max();
    for (const std::size_t most : {8, 12, 16, 24, 32, 64, 128}) {
      const std::size_t segments = (source_.size() + most - 1) / most;
      const std::size_t length = (source_.size() + segments - 1) / segments;
      std::size_t bits = 0;
      for (std::size_t first = 0; first < source_.size(); first += length) {
        const SampleSpan samples = segment_at(first, length);
        bits += 8 * (sizeof(Segment) + segment_header_bytes(widths_.size()));
        for (std::size_t i = 0; i < widths_.size(); ++i)
          bits += width_for(i, samples, usual_share) * samples.count;
      }
      if (bits <= best_bits) std::tie(best_bits, best_length) = std::pair(bits, length);
      if (segments == 1 || 2 * most * source_.joints > most_joint_samples_in_segment) break;
    }
    return best_length;
  }

  [[nodiscard]] SampleSpan segment_at(std::size_t first, std::size_t length) const {
    return {first, std::min(length, source_.size() - first)};
  }

  /// False if the segment cannot be brought within the precision.
  bool append_segment(SampleSpan samples, PackedTables& tables) {
    set_goals(samples);
    for (std::size_t i = 0; i < widths_.size(); ++i)
      widths_[i] = width_for(i, samples, first_share);
    if (!add_bits()) return false;
    take_back_bits();

    std::vector<Quantiser> quantisers(widths_.size());
    std::vector<std::uint32_t> codes;
    for (std::size_t i = 0; i < widths_.size(); ++i) quantisers[i] = quantiser_of(i);
    for (std::size_t sample = 0; sample < samples.count; ++sample) {
      for (std::size_t i = 0; i < widths_.size(); ++i) {
        const PackedChannel& channel = plan_.channels[i];
        codes.push_back(
            quantisers[i].code(coded_[channel.joint].locals[sample][channel.component]));
      }
    }
    write_segment(quantisers, codes, tables);
    return true;
  }

 private:
  void set_goals(SampleSpan samples) {
    samples_ = samples;
    const std::size_t joints = source_.joints;
    goals_.resize(samples.count * joints);
    std::vector<JointGoal> pose(joints);
    std::vector<double> lengths(joints);
    for (std::size_t i = 0; i < samples.count; ++i) {
      find_goals(plan_, meter_, source_[samples.first + i], precision_, pose);
      for (std::size_t joint = 0; joint < joints; ++joint) {
        goals_[joint * samples.count + i] = pose[joint];
        lengths[joint] = std::max(lengths[joint], pose[joint].lever);
      }
    }
    for (std::size_t i = 0; i < levers_.size(); ++i) {
      const PackedChannel& channel = plan_.channels[i];
      const double whole = meter_.levers(channel.joint).length;
      const bool turns = channel.component < first_component(Part::translation);
      levers_[i] = channel.lever * (turns && whole > 0 ? lengths[channel.joint] / whole : 1);
    }
  }

  /// The bits with which the channel alone costs that share of the precision.
  [[nodiscard]] unsigned width_for(std::size_t index, SampleSpan samples, double share) const {
    const PackedChannel& channel = plan_.channels[index];
    const auto [low, high] =
        std::ranges::minmax(std::span(channel.values).subspan(samples.first, samples.count));
    Quantiser quantiser(channel.range, low, high, 0);
    while (quantiser.error() * levers_[index] > share * precision_ &&
           quantiser.width() < most_code_bits)
      quantiser = Quantiser(channel.range, low, high, quantiser.width() + 1);
    return quantiser.width();
  }

  [[nodiscard]] const Quantiser& quantiser_of(std::size_t channel) const {
    return coded_[plan_.channels[channel].joint].quantisers[plan_.channels[channel].component];
  }

  /// About how far each channel's error moves a point.
  [[nodiscard]] std::vector<double> costs() const {
    std::vector<double> costs(widths_.size());
    for (std::size_t i = 0; i < costs.size(); ++i)
      costs[i] = widths_[i] < most_code_bits ? quantiser_of(i).error() * levers_[i] : 0;
    return costs;
  }

  /// False if a joint that fails has no channel above it that could take another bit.
  bool add_bits() {
    std::vector<bool> is_stale(source_.joints, true);
    std::vector<double> errors(source_.joints);
    for (;;) {
      for (const std::uint32_t joint : skeleton_.depth_first) {
        const std::int32_t parent = skeleton_.joints[joint].parent;
        if (parent != no_parent && is_stale[parent]) is_stale[joint] = true;
        if (is_stale[joint]) code(joint, coded_, coded_[joint]);
        errors[joint] = coded_[joint].error;
      }
      if (are_within(errors, precision_)) return true;
      const std::vector<std::size_t> chosen =
          channels_to_improve(plan_, meter_.skeleton(), costs(), errors, precision_);
      if (chosen.empty()) return false;
      is_stale.assign(is_stale.size(), false);
      for (const std::size_t i : chosen) {
        ++widths_[i];
        is_stale[plan_.channels[i].joint] = true;
      }
    }
  }

  /// The finest channels go first.
  void take_back_bits() {
    std::vector<std::size_t> order(widths_.size());
    std::iota(order.begin(), order.end(), 0);
    const std::vector<double> cost = costs();
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return cost[i]; });
    for (const std::size_t i : order) {
      while (widths_[i] > 0 && !plan_.channels[i].is_uniform_scale) {
        --widths_[i];
        if (recode_if_within(plan_.channels[i].joint)) continue;
        ++widths_[i];
        break;
      }
    }
  }

  /// Codes `top` and all below it again, unless that would take one of them over the precision.
  bool recode_if_within(std::uint32_t top) {
    for (const Step& step : skeleton_.subtree_of(top)) {
      code(step.joint, step.joint == top ? coded_ : tried_, tried_[step.joint]);
      if (!(tried_[step.joint].error <= precision_)) return false;
    }
    for (const Step& step : skeleton_.subtree_of(top))
      std::swap(coded_[step.joint], tried_[step.joint]);
    return true;
  }

  /// Quantises the joint with the widths in hand, under its parent as that is among `above`.
  void code(std::uint32_t joint, std::span<const CodedJoint> above, CodedJoint& coded) const {
    static constexpr WorldStated above_a_root;
    const Joint& described = skeleton_.joints[joint];
    const auto parent_at = [&](std::size_t i) -> const WorldStated& {
      return described.parent == no_parent ? above_a_root : above[described.parent].states[i];
    };
    const PlannedJoint& planned = plan_.joints[joint];
    const std::size_t count = samples_.count;
    const JointGoal* const goals = &goals_[joint * count];
    std::vector<Numbers>& locals = coded.locals;
    locals.resize(count);
    for (std::size_t i = 0; i < count; ++i) locals[i] = planned_local(joint, samples_.first + i);

    for (std::size_t i = 0; i < count && planned.has(Part::translation); ++i) {
      set_part(locals[i], Part::translation,
               goals[i].fed_back(translation_of(locals[i]), to_affine(parent_at(i))));
    }
    quantise(planned, Part::translation, coded);
    for (std::size_t i = 0; i < count && planned.has(Part::rotation); ++i) {
      set_part(
          locals[i], Part::rotation,
          goals[i].fed_back(restored_rotation(locals[i], planned.dropped),
                            inherit(parent_at(i), described.rule).frame,
                            transform_point(translation_of(locals[i]), to_affine(parent_at(i)))));
    }
    quantise(planned, Part::rotation, coded);
    quantise(planned, Part::scale, coded);

    coded.states.resize(count);
    coded.error = precision_;
    for (std::size_t i = 0; i < count; ++i) {
      Numbers local = locals[i];
      if (planned.has(Part::rotation))
        set_part(local, Part::rotation, restored_rotation(local, planned.dropped));
      coded.states[i] = meter_.state_of(joint, std::bit_cast<VQVf>(local), parent_at(i));
      coded.error = meter_.bound(joint, change_between(to_affine(coded.states[i]), goals[i].world),
                                 goals[i].radii, coded.error);
    }
  }

  /// The source's transform, with the constants and the signs that the plan gave it.
  [[nodiscard]] Numbers planned_local(std::uint32_t joint, std::size_t sample) const {
    const PlannedJoint& planned = plan_.joints[joint];
    auto local = std::bit_cast<Numbers>(source_[sample][joint]);
    for (std::size_t i = 0; i < local.size(); ++i) {
      if (planned.channels[i]) local[i] = plan_.channels[*planned.channels[i]].values[sample];
      if (planned.constants[i]) local[i] = *planned.constants[i];
    }
    return local;
  }

  void quantise(const PlannedJoint& planned, Part part, CodedJoint& coded) const {
    for (std::size_t i = first_component(part); i < first_component(part) + components(part); ++i) {
      if (!planned.channels[i]) continue;
      float low = coded.locals[0][i];
      float high = low;
      for (const Numbers& local : coded.locals) {
        low = std::min(low, local[i]);
        high = std::max(high, local[i]);
      }
      const std::size_t channel = *planned.channels[i];
      const Quantiser quantiser(plan_.channels[channel].range, low, high, widths_[channel]);
      for (Numbers& local : coded.locals) local[i] = quantiser.value(quantiser.code(local[i]));
      coded.quantisers[i] = quantiser;
    }
  }

  const ChannelPlan& plan_;
  const SampledPoses& source_;
  const ErrorMeter& meter_;
  const SkeletonData& skeleton_;
  double precision_;

  // Of the segment in hand.
  SampleSpan samples_{};
  std::vector<JointGoal> goals_;  ///< `[joint][sample]`.
  std::vector<unsigned> widths_;
  std::vector<double> levers_;
  std::vector<CodedJoint> coded_;
  std::vector<CodedJoint> tried_;
};

}  // namespace

std::optional<PackedTables> quantise_channels(const ChannelPlan& plan, const SampleGrid& grid,
                                              const SampledPoses& source, const ErrorMeter& meter,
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
    if (!search.append_segment(search.segment_at(first, length), tables)) return std::nullopt;
  }
  return tables;
}

}  // namespace rigor::detail
