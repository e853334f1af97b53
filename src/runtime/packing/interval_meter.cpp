/// Between two keys the error of each point is a smooth curve. Over a step of `h` it strays from
/// its chord by at most `h² f''/8`, and `h² f''` is a second difference of measured errors. Twice
/// the largest of those covers a cubic, whose `f''` is greatest at an end. Where that margin is not
/// small, the stretch is halved.
#include "packing/interval_meter.hpp"

#include <algorithm>
#include <iterator>

#include "clips/sample_queue.hpp"
#include "flush_subnormals.hpp"

namespace rigor::detail {
namespace {

/// A parabola has a margin of an eighth of its height. One with more is worth a closer look.
constexpr double fair_margin = 0.15;
constexpr unsigned most_halvings_for_margin = 3;
constexpr unsigned most_halvings_for_spin = 24;

}  // namespace

std::vector<float> corners_of(std::span<const Track> tracks) {
  std::vector<float> corners;
  std::vector<float> merged;
  const auto add = [&](const std::vector<float>& times) {
    if (times == corners) return;
    merged.clear();
    std::ranges::set_union(corners, times, std::back_inserter(merged));
    corners.swap(merged);
  };
  for (const Track& track : tracks) {
    add(track.times);
    if (track.interpolation != Interpolation::step) continue;
    std::vector<float> just_before = track.times;
    for (float& time : just_before) time = float_before(time);
    add(just_before);
  }
  return corners;
}

IntervalMeter::IntervalMeter(const Clip& packed, const Clip& source, std::span<const Track> tracks,
                             ErrorMeter& meter)
    : packed_(packed),
      source_(source),
      meter_(meter),
      corners_(corners_of(tracks)),
      pose_(meter.skeleton().size()) {
  for (const Track& track : tracks) {
    if (track.part == Part::rotation && track.interpolation == Interpolation::cubic)
      splined_.push_back(track.joint);
  }
  const std::vector<VQVf> locals(pose_.size());
  const std::vector<Affined> matrices(pose_.size());
  moments_.fill({.packed = locals, .source = locals, .wanted = matrices, .change = matrices});
}

void IntervalMeter::play_with(SampleTree added) {
  if (added.empty() && added_.empty()) return;
  added_ = added;
  for (Moment& moment : moments_) moment.time = Moment().time;
}

void IntervalMeter::measure(float time, Moment& moment) {
  const auto known = std::ranges::find(moments_, time, &Moment::time);
  if (known != moments_.end()) {
    moment = *known;
    return;
  }
  moment.time = time;
  {
    const FlushSubnormals flush;
    const SampleJob job{&Access::data(packed_), time, Access::blocks(pose_), &added_, nullptr};
    sample_jobs({&job, 1});
  }
  pose_.get_all(moment.packed);
  sample(source_, time, pose_);
  pose_.get_all(moment.source);
  meter_.to_world(moment.source, moment.wanted);
  meter_.to_world(moment.packed, moment.change);
  std::ranges::transform(moment.change, moment.wanted, moment.change.begin(), change_between);
}

const IntervalMeter::Moment& IntervalMeter::at(float time) {
  measure(time, moments_[steps / 2]);
  return moments_[steps / 2];
}

/// A cubic rotation that passes near zero makes a whole turn in next to no time. Only the sign of
/// its quaternion shows that afterwards.
bool IntervalMeter::source_spins() const {
  return std::ranges::any_of(splined_, [&](std::uint32_t joint) {
    for (std::size_t i = 0; i < steps; ++i) {
      if (dot(moments_[i].source[joint].rotation, moments_[i + 1].source[joint].rotation) < 0.97F)
        return true;
    }
    return false;
  });
}

double IntervalMeter::smooth_bound(float from, float to, double floor, double ceiling,
                                   unsigned halvings) {
  bool has_every_float = false;
  for (std::size_t i = 0; i <= steps; ++i) {
    const double share = static_cast<double>(i) / steps;
    measure(static_cast<float>(std::lerp(double{from}, double{to}, share)), moments_[i]);
    has_every_float |= i > 0 && moments_[i].time == moments_[i - 1].time;
  }

  double seen = floor;
  double worst = floor;
  for (std::size_t joint = 0; joint < pose_.size(); ++joint) {
    std::array<Affined, steps - 1> bends;
    std::array<Vec3d, steps + 1> radii;
    for (std::size_t i = 0; i <= steps; ++i) {
      radii[i] = meter_.radii(joint, moments_[i].wanted[joint]);
      if (i < 2) continue;
      const auto change = [&](std::size_t back) { return moments_[i - back].change[joint]; };
      bends[i - 2] = change_between(change_between(change(0), change(1)),
                                    change_between(change(1), change(2)));
    }
    double margin = 0;
    for (std::size_t i = 1; i < steps && !has_every_float; ++i)
      margin = meter_.bound(joint, bends[i - 1], radii[i], std::max(4 * margin, floor / 8)) / 4;
    double peak = std::max(worst - margin, 0.0);
    for (std::size_t i = 0; i <= steps; ++i) {
      const double error = meter_.bound(joint, moments_[i].change[joint], radii[i], peak);
      if (error > peak) seen = std::max(seen, peak = error);
    }
    if (peak > worst - margin) worst = peak + margin;
  }

  const bool is_loose = worst > std::min((1 + fair_margin) * seen, ceiling);
  const bool looks_closer = (is_loose && halvings < most_halvings_for_margin) ||
                            (halvings < most_halvings_for_spin && source_spins());
  if (has_every_float || seen > ceiling || !looks_closer) return worst;
  const float middle = moments_[steps / 2].time;
  worst = smooth_bound(from, middle, seen, ceiling, halvings + 1);
  return worst > ceiling ? worst : smooth_bound(middle, to, worst, ceiling, halvings + 1);
}

double IntervalMeter::bound(float from, float to, double floor, double ceiling) {
  double worst = floor;
  for (auto corner = std::ranges::upper_bound(corners_, from);; ++corner) {
    const float end = corner == corners_.end() ? to : std::min(*corner, to);
    worst = smooth_bound(from, end, worst, ceiling, 0);
    if (end == to || worst > ceiling) return worst;
    from = end;
  }
}

}  // namespace rigor::detail
