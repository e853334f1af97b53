/// An interval that is off by more than the tolerance gets a sample at its middle, with corrections
/// to the few channels that matter most there. Each half is then treated in the same way.
#include "packing/add_samples.hpp"

#include <algorithm>
#include <numeric>

namespace rigor::detail {
namespace {

/// What is left of the error at an added sample, as a share of the tolerance. The rest is for the
/// times between that sample and the next.
constexpr double share_at_sample = 0.7;
constexpr int most_corrections_rounds = 24;

/// The part of an interval that one added sample may halve.
struct Stretch {
  float from;  ///< The first and the last time that it plays at.
  float to;
  double start = 0;  ///< As a share of the interval.
  unsigned halvings = 0;

  [[nodiscard]] double width() const { return std::ldexp(1.0, -static_cast<int>(halvings)); }
};

/// What takes each of the ten numbers of `packed` to that of `source`.
std::array<float, 10> shortfall(const VQVf& packed, VQVf source) {
  source.rotation = same_hemisphere(source.rotation, packed.rotation);
  auto numbers = std::bit_cast<std::array<float, 10>>(source);
  std::ranges::transform(numbers, std::bit_cast<std::array<float, 10>>(packed), numbers.begin(),
                         std::minus());
  return numbers;
}

class SampleAdder {
 public:
  SampleAdder(const ChannelPlan& plan, const SampleGrid& grid, IntervalMeter& intervals,
              const ErrorMeter& meter, double tolerance)
      : plan_(plan), grid_(grid), intervals_(intervals), meter_(meter), tolerance_(tolerance) {}

  AddedSamples run(double known_error) && {
    result_.error = known_error;
    std::vector<Word>& table = result_.table;
    table.assign(grid_.samples, grid_.samples);
    for (interval_ = 0; interval_ + 1 < grid_.samples; ++interval_) {
      path_.clear();
      refine({grid_.time_of(interval_), grid_.time_of(interval_ + 1)});
      table[interval_ + 1] = static_cast<Word>(table.size());
    }
    if (table.size() == grid_.samples) table.clear();
    return std::move(result_);
  }

 private:
  /// Appends the stretch's tree to the table. False if it cannot be brought within the tolerance.
  bool refine(const Stretch& stretch) {
    intervals_.play_with(path_);
    const float middle = middle_of(stretch);
    if (!is_finite(tolerance_) || are_within(errors_at(middle), tolerance_)) {
      const double error = intervals_.bound(stretch.from, stretch.to, result_.error, tolerance_);
      if (error <= tolerance_) {
        result_.error = error;
        return true;
      }
    }

    const std::size_t on_path = path_.size();
    if (stretch.halvings == most_halvings || middle == stretch.from || !correct(stretch, middle))
      return blame(stretch, middle);
    std::vector<Word>& table = result_.table;
    const std::size_t first = table.size();
    const std::size_t corrections = path_.size() - on_path - 1;
    table.insert(table.end(), path_.begin() + static_cast<std::ptrdiff_t>(on_path), path_.end());

    const unsigned halvings = stretch.halvings + 1;
    path_[on_path] = AddedSample::counts(corrections, AddedSample::most_words);
    if (!refine({stretch.from, float_before(middle), stretch.start, halvings})) return false;
    const std::size_t earlier_words = table.size() - first - 1 - corrections;
    if (std::max(corrections, earlier_words) > AddedSample::most_words)
      return blame(stretch, middle);
    table[first] = AddedSample::counts(corrections, earlier_words);
    path_[on_path] = AddedSample::counts(corrections, 0);
    if (!refine({middle, stretch.to, stretch.start + stretch.width() / 2, halvings})) return false;

    if (table.size() == first + 1) {
      table.pop_back();  // A closer look was all that it took.
    } else {
      ++result_.count;
    }
    path_.resize(on_path);
    return true;
  }

  /// The first time that plays in the later half, or the stretch's last.
  [[nodiscard]] float middle_of(const Stretch& stretch) const {
    float early = stretch.from;
    float late = stretch.to;
    for (;;) {
      const float time = std::midpoint(early, late);
      if (time == early || time == late) return late;
      (share_of(stretch, time) < 0.5F ? early : late) = time;
    }
  }

  [[nodiscard]] float share_of(const Stretch& stretch, float time) const {
    return static_cast<float>((grid_.share_after(interval_, time) - stretch.start) /
                              stretch.width());
  }

  /// Each joint's error, where that is near the tolerance or over it.
  std::span<const double> errors_at(float time) {
    const IntervalMeter::Moment& moment = intervals_.at(time);
    errors_.resize(moment.change.size());
    for (std::size_t joint = 0; joint < errors_.size(); ++joint) {
      errors_[joint] = meter_.bound(joint, moment.change[joint],
                                    meter_.radii(joint, moment.wanted[joint]), allowed_at_sample());
    }
    return errors_;
  }

  [[nodiscard]] double allowed_at_sample() const { return share_at_sample * tolerance_; }

  /// Puts a sample at the end of the path, with the corrections that `time` needs.
  bool correct(const Stretch& stretch, float time) {
    const float weight = correction_weight(share_of(stretch, time));
    if (share_of(stretch, time) < 0.5F || weight < 0.25F) return false;  // Floats are too coarse.
    const std::size_t first = path_.size();
    path_.push_back(0);
    std::vector<float> amounts(plan_.channels.size());
    std::vector<double> costs(amounts.size());
    for (int round = 0; round < most_corrections_rounds; ++round) {
      path_[first] = AddedSample::counts(path_.size() - first - 1, 0);
      intervals_.play_with(path_);
      if (are_within(errors_at(time), allowed_at_sample())) return true;

      const IntervalMeter::Moment& moment = intervals_.at(time);
      for (std::size_t i = 0; i < std::min<std::size_t>(costs.size(), Correction::channel_mask);
           ++i) {
        const PackedChannel& channel = plan_.channels[i];
        amounts[i] = shortfall(
            moment.packed[channel.joint],
            moment.source[channel.joint])[channel.is_uniform_scale ? first_component(Part::scale)
                                                                   : channel.component];
        costs[i] = std::abs(amounts[i]) * channel.lever;
      }
      const std::vector<std::size_t> chosen =
          channels_to_improve(plan_, meter_.skeleton(), costs, errors_, allowed_at_sample());
      if (chosen.empty()) return false;
      for (const std::size_t channel : chosen)
        add_to_sample(first, channel, amounts[channel] / weight);
    }
    return false;
  }

  /// A channel gets a second correction only where the first is too coarse to take in `amount`.
  void add_to_sample(std::size_t first, std::size_t channel, float amount) {
    for (Word& word : std::span(path_).subspan(first + 1)) {
      const Correction old{word};
      if (old.channel() != channel || std::abs(old.amount()) > 64 * std::abs(amount)) continue;
      word = Correction::of(channel, old.amount() + amount).bits;
      return;
    }
    path_.push_back(Correction::of(channel, amount).bits);
  }

  /// Notes the tracks that are furthest off in the stretch, and returns false.
  bool blame(const Stretch& stretch, float middle) {
    intervals_.play_with(path_);
    std::vector<std::pair<double, TrackSet::value_type>> moves;
    for (const float time : {stretch.from, middle, stretch.to}) {
      const IntervalMeter::Moment& moment = intervals_.at(time);
      for (std::uint32_t joint = 0; joint < moment.source.size(); ++joint) {
        const VQVf& source = moment.source[joint];
        const auto off = std::bit_cast<VQVf>(shortfall(moment.packed[joint], source));
        const Levers& levers = meter_.levers(joint);
        const double turn = 2 * std::sqrt(dot(off.rotation, off.rotation));
        const double growth = max_abs(off.scale) / std::max(max_abs(source.scale), 1e-30F);
        moves.push_back({turn * levers.length, {joint, Part::rotation}});
        moves.push_back({growth * levers.length, {joint, Part::scale}});
        moves.push_back({length(cast<double>(off.translation) * levers.translation),
                         {joint, Part::translation}});
      }
    }
    const double furthest = std::ranges::max(moves).first;
    for (const auto& [move, track] : moves) {
      if (!(move < furthest / 2)) result_.too_sharp.insert(track);
    }
    return false;
  }

  const ChannelPlan& plan_;
  const SampleGrid& grid_;
  IntervalMeter& intervals_;
  const ErrorMeter& meter_;
  double tolerance_;

  AddedSamples result_;
  std::uint32_t interval_ = 0;
  std::vector<Word> path_;  ///< A tree of only the samples above the stretch in hand.
  std::vector<double> errors_;
};

}  // namespace

AddedSamples add_samples(const ChannelPlan& plan, const SampleGrid& grid, IntervalMeter& intervals,
                         const ErrorMeter& meter, double tolerance, double known_error) {
  return SampleAdder(plan, grid, intervals, meter, tolerance).run(known_error);
}

}  // namespace rigor::detail
