#include "retarget/planting.hpp"

#include <algorithm>

#include "retarget/leg_solver.hpp"

namespace rigor::edit::retargeting {
namespace {

/// How long a change takes to die away once the foot has left the ground.
constexpr double fade_seconds = 0.25;

/// Fills in the values between `spans`: each span's nearest value dies away, or runs over into the
/// next span's if that comes soon.
template <class Value>
void fade_between(std::vector<Value>& values, std::span<const Span> spans,
                  std::span<const double> times, double seconds) {
  for (std::size_t k = 0; k <= spans.size() && !spans.empty(); ++k) {
    const Span* const before = k > 0 ? &spans[k - 1] : nullptr;
    const Span* const after = k < spans.size() ? &spans[k] : nullptr;
    const double over =
        before && after ? std::min(seconds, times[after->first] - times[before->last]) : seconds;
    for (std::size_t i = before ? before->last + 1 : 0; i < (after ? after->first : values.size());
         ++i) {
      values[i] = {};
      if (before) values[i] += values[before->last] * fade((times[i] - times[before->last]) / over);
      if (after) values[i] += values[after->first] * fade((times[after->first] - times[i]) / over);
    }
  }
}

/// Each value's mean with those within `seconds` of it, the nearest counting most.
std::vector<Give> blurred(std::span<const Give> values, std::span<const double> times,
                          double seconds) {
  std::vector<Give> means;
  for (const double time : times) {
    Give sum;
    double total = 0;
    auto k =
        static_cast<std::size_t>(std::ranges::lower_bound(times, time - seconds) - times.begin());
    for (; k < times.size() && times[k] <= time + seconds; ++k) {
      const double width = times[std::min(k + 1, times.size() - 1)] - times[k > 0 ? k - 1 : 0];
      const double weight = fade(std::abs(times[k] - time) / seconds) * (width + 1e-9);
      sum += values[k] * weight;
      total += weight;
    }
    means.push_back(sum / total);
  }
  return means;
}

class Planter {
 public:
  Planter(const Plan& plan, const ContactReader& contacts, const doc::Clip& clip,
          std::span<const double> times)
      : plan_(plan), legs_(plan.legs), frames_(times.size()) {
    const std::vector<std::vector<bool>> planted = contacts.planted(clip, times);
    Poser poser(plan, clip);
    for (std::size_t i = 0; i < times.size(); ++i) {
      poser.pose(times[i]);
      for (std::size_t leg = 0; leg < legs_.all.size(); ++leg)
        frames_[i].push_back(frame_of(legs_.all[leg], poser, planted[leg][i]));
    }
    // A cycle is planted as three laps of itself, so that a contact over its seam is one contact.
    const int laps = is_cycle() ? 3 : 1;
    for (std::size_t leg = 0; leg < planted.size() && laps > 1; ++leg) {
      bool& at_end = frames_.back()[leg].is_planted;
      frames_.front()[leg].is_planted = at_end = at_end || frames_.front()[leg].is_planted;
    }
    for (int lap = 0; lap < laps; ++lap) {
      if (lap == 1) first_ = times_.size() - 1;
      for (std::size_t i = lap > 0 ? 1 : 0; i < times.size(); ++i) {
        times_.push_back(times[i] + lap * (times.back() - times.front()));
        frame_at_.push_back(i);
      }
    }
  }

  [[nodiscard]] std::vector<Footing> run() {
    for (std::size_t leg = 0; leg < legs_.all.size(); ++leg) find_shifts(leg);
    const auto is_settled = [&](const std::vector<LegFrame>& legs) {
      return LegSolver(plan_, legs).is_settled();
    };
    if (std::ranges::all_of(frames_, is_settled)) return std::vector<Footing>(frames_.size());

    const std::vector<Give> common = blurred(common_shifts(), times_, 0.08);
    std::vector<Give> eased;
    eased.reserve(frames_.size());
    for (std::size_t i = 0; i < frames_.size(); ++i)
      eased.push_back(LegSolver(plan_, frames_[i]).ease(common[first_ + i]));
    const std::vector<Give> smooth = blurred(through_laps(eased), times_, 0.035);
    std::vector<Footing> footings;
    footings.reserve(frames_.size());
    for (std::size_t i = 0; i < frames_.size(); ++i)
      footings.push_back(LegSolver(plan_, frames_[i]).solve(smooth[first_ + i]));
    return footings;
  }

 private:
  [[nodiscard]] LegFrame frame_of(const Leg& leg, const Poser& poser, bool is_planted) const {
    const Stance& world = poser.world();
    LegFrame frame{world[leg.thigh].translation,
                   world[leg.knee].translation,
                   transform_vector(leg.front, world[leg.thigh]),
                   transform_vector(leg.heel_axis, world[leg.model.ankle]),
                   {leg.model.in(world), leg.source.in(poser.source().world)},
                   is_planted};
    if (plan_.hips)
      frame.pivot = transform_point(plan_.drives[*plan_.hips]->point, world[*plan_.hips]);
    if (is_resized(plan_.pairing.source, poser.source(), leg.source.ankle)) {
      frame.is_planted = false;
      frame.feet[0].ankle_lift = frame.feet[0].toe_lift = legs_.length;
    }
    return frame;
  }

  [[nodiscard]] bool is_cycle() const {
    const auto are_alike = [&](const LegFrame& a, const LegFrame& b) {
      return length(a.ankle() - a.hip - (b.ankle() - b.hip)) < 0.02 * legs_.length;
    };
    return frames_.size() > 2 && std::ranges::equal(frames_.front(), frames_.back(), are_alike);
  }

  template <class Value>
  [[nodiscard]] std::vector<Value> through_laps(const std::vector<Value>& by_frame) const {
    std::vector<Value> values;
    values.reserve(frame_at_.size());
    for (const std::size_t i : frame_at_) values.push_back(by_frame[i]);
    return values;
  }

  /// What gives the model's foot the source's height above the ground.
  [[nodiscard]] double lift_for(const LegFrame& frame) const {
    return frame.feet[1].clearance() * legs_.scale - frame.feet[0].clearance();
  }

  /// How far the foot must move from where rotations put it. Within a contact that undoes its
  /// slip, and is as small as it can be at its largest.
  void find_shifts(std::size_t leg) {
    std::vector<bool> planted;
    planted.reserve(frames_.size());
    for (const std::vector<LegFrame>& legs : frames_) planted.push_back(legs[leg].is_planted);
    const std::vector<Span> contacts = spans_of(through_laps(planted));
    std::vector<Vec3d> shifts(times_.size());
    std::vector<double> holds(times_.size());
    for (const Span contact : contacts) {
      Vec3d low;
      Vec3d high;
      for (std::size_t k = contact.first + 1; k <= contact.last; ++k) {
        const std::size_t i = frame_at_[k];
        shifts[k] = shifts[k - 1] - legs_.slip(frames_[i - 1][leg].feet, frames_[i][leg].feet);
        low = {std::min(low.x, shifts[k].x), 0, std::min(low.z, shifts[k].z)};
        high = {std::max(high.x, shifts[k].x), 0, std::max(high.z, shifts[k].z)};
      }
      for (std::size_t k = contact.first; k <= contact.last; ++k) {
        shifts[k] -= (low + high) / 2.0;
        shifts[k].y = lift_for(frames_[frame_at_[k]][leg]);
        holds[k] = 1;
      }
    }
    fade_between(shifts, contacts, times_, fade_seconds);
    fade_between(holds, contacts, times_, fade_seconds / 2);
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      LegFrame& frame = frames_[i][leg];
      frame.shift = shifts[first_ + i];
      frame.hold = holds[first_ + i];
      // A cycle's first frame is only nearly its last.
      if (frame.is_planted) frame.shift.y = lift_for(frame);
    }
  }

  /// What the planted feet need in common is done by the hips, which bends no leg.
  [[nodiscard]] std::vector<Give> common_shifts() const {
    std::vector<Give> gives(frames_.size());
    std::vector<bool> is_held(frames_.size());
    for (std::size_t i = 0; i < frames_.size() && plan_.hips; ++i) {
      double total = 0;
      for (const LegFrame& leg : frames_[i]) {
        gives[i].hips += leg.shift * leg.hold;
        total += leg.hold;
        is_held[i] = is_held[i] || leg.is_planted;
      }
      if (total > 0) gives[i] = gives[i] / total;
    }
    gives = through_laps(gives);
    fade_between(gives, spans_of(through_laps(is_held)), times_, fade_seconds);
    return gives;
  }

  const Plan& plan_;
  const Legs& legs_;
  std::vector<std::vector<LegFrame>> frames_;  ///< By frame, and then by leg.

  // These run through every lap.
  std::vector<double> times_;
  std::vector<std::size_t> frame_at_;
  std::size_t first_ = 0;  ///< Where the lap that is kept starts.
};

}  // namespace

std::vector<Footing> plant_feet(const Plan& plan, const ContactReader& contacts,
                                const doc::Clip& clip, std::span<const double> times) {
  if (plan.legs.all.empty()) return std::vector<Footing>(times.size());
  return Planter(plan, contacts, clip, times).run();
}

bool is_resized(const Figure& figure, const Posture& posture, std::uint32_t node) {
  for (doc::Index above = node; above; above = figure.parent(*above)) {
    const Vec3d& at_rest = figure.rest.locals[*above].scale;
    if (figure.animated[*above].scale &&
        max_abs(posture.locals[*above].scale - at_rest) > max_abs(at_rest) / 4)
      return true;
  }
  return false;
}

}  // namespace rigor::edit::retargeting
