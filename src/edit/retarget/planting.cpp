#include "retarget/planting.hpp"

#include <algorithm>

#include "retarget/foot_roll.hpp"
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

/// The bounds of some shifts over the ground, and of none.
struct Range {
  Vec3d low{};
  Vec3d high{};

  void take(const Vec3d& shift) {
    low = {std::min(low.x, shift.x), 0, std::min(low.z, shift.z)};
    high = {std::max(high.x, shift.x), 0, std::max(high.z, shift.z)};
  }
};

/// For each leg and time, whether the foot is planted then or halfway to a neighbour. Keys must
/// hold a foot on both sides of any moment at which it is planted.
std::vector<std::vector<bool>> planted_about(const ContactReader& contacts, const doc::Clip& clip,
                                             std::span<const double> times) {
  std::vector<double> halves;
  halves.reserve(2 * times.size() + 1);
  halves.push_back(times.front());
  for (std::size_t i = 0; i < times.size(); ++i)
    halves.insert(halves.end(),
                  {times[i], (times[i] + times[std::min(i + 1, times.size() - 1)]) / 2});
  std::vector<std::vector<bool>> planted = contacts.planted(clip, halves);
  for (std::vector<bool>& foot : planted) {
    for (std::size_t i = 0; i < times.size(); ++i)
      foot[i] = foot[2 * i] || foot[2 * i + 1] || foot[2 * i + 2];
    foot.resize(times.size());
  }
  return planted;
}

class Planter {
 public:
  Planter(const Plan& plan, const ContactReader& contacts, const doc::Clip& clip,
          std::span<const double> times)
      : plan_(plan), legs_(plan.legs), clip_(clip), frames_(times.size()) {
    const std::vector<std::vector<bool>> planted = planted_about(contacts, clip, times);
    Poser poser(plan, clip);
    for (std::size_t i = 0; i < times.size(); ++i) {
      poser.pose(times[i]);
      const std::vector<Feet> feet = legs_.feet_in(poser.world(), poser.source().world);
      for (std::size_t leg = 0; leg < legs_.all.size(); ++leg)
        frames_[i].push_back(frame_of(legs_.all[leg], poser, feet[leg], planted[leg][i]));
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
    std::vector<Steps> steps;
    steps.reserve(legs_.all.size());
    for (std::size_t leg = 0; leg < legs_.all.size(); ++leg) steps.push_back(steps_of(leg));
    for (std::size_t leg = 0; leg < legs_.all.size(); ++leg) take(leg, nearer_others(leg, steps));
    const auto is_settled = [&](const std::vector<LegFrame>& legs) {
      return LegSolver(plan_, legs).is_settled();
    };
    if (std::ranges::all_of(frames_, is_settled)) return std::vector<Footing>(frames_.size());

    std::vector<Give> gives = smoothed(common_shifts(), 0.08);
    gives = smoothed(through_laps(eased(gives, gentle)), 0.035);
    // Smoothing takes the top off a sudden need, so that is made up again.
    if (const std::vector<Give> more = eased(gives, utmost); more != gives)
      gives = eased(smoothed(through_laps(more), 0.025), utmost);
    std::vector<Footing> footings;
    footings.reserve(frames_.size());
    Poser poser(plan_, clip_);
    for (std::size_t i = 0; i < frames_.size(); ++i) footings.push_back(solve(i, gives[i], poser));
    return footings;
  }

 private:
  /// The contacts of one foot through every lap.
  struct Steps {
    std::vector<Span> contacts;
    std::vector<Vec3d> shifts;  ///< How far it must move from where rotations put it.
  };

  [[nodiscard]] LegFrame frame_of(const Leg& leg, const Poser& poser, const Feet& feet,
                                  bool is_planted) const {
    const Stance& world = poser.world();
    LegFrame frame{world[leg.thigh].translation,
                   world[leg.knee].translation,
                   transform_vector(leg.front, world[leg.thigh]),
                   transform_vector(leg.heel_axis, world[leg.model.ankle]),
                   feet,
                   is_planted && feet.can_bear};
    frame.may_dig = leg.model.is_stump || (leg.toes && FootRoll(plan_, leg).is_steep(world));
    if (plan_.hips)
      frame.pivot = transform_point(plan_.drives[*plan_.hips]->point, world[*plan_.hips]);
    if (is_resized(plan_.pairing.source, poser.source(), leg.source.ankle)) {
      frame.is_planted = false;
      frame.feet.model.ankle_lift = frame.feet.model.toe_lift = frame.feet.sole = legs_.length;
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

  /// For each frame, the mean of the values within `seconds` of it, the nearest counting most.
  /// `values` run through every lap.
  [[nodiscard]] std::vector<Give> smoothed(std::span<const Give> values, double seconds) const {
    std::vector<Give> means;
    means.reserve(frames_.size());
    for (const double time : std::span(times_).subspan(first_, frames_.size())) {
      Give sum;
      double total = 0;
      auto k = static_cast<std::size_t>(std::ranges::lower_bound(times_, time - seconds) -
                                        times_.begin());
      for (; k < times_.size() && times_[k] <= time + seconds; ++k) {
        const double width = times_[std::min(k + 1, times_.size() - 1)] - times_[k > 0 ? k - 1 : 0];
        const double weight = fade(std::abs(times_[k] - time) / seconds) * (width + 1e-9);
        sum += values[k] * weight;
        total += weight;
      }
      means.push_back(sum / total);
    }
    return means;
  }

  [[nodiscard]] std::vector<Give> eased(std::vector<Give> gives, const Effort& effort) const {
    for (std::size_t i = 0; i < frames_.size(); ++i)
      gives[i] = LegSolver(plan_, frames_[i]).ease(gives[i], effort);
    return gives;
  }

  /// The footing of one frame. A heel that is raised, a shin without a foot, and toes that can bend
  /// no further each bring more of the mesh down. Then it looks at the result, and solves again.
  [[nodiscard]] Footing solve(std::size_t i, Give give, Poser& poser) {
    std::vector<LegFrame>& frames = frames_[i];
    Footing footing = LegSolver(plan_, frames).solve(give);
    if (give.heels == Vec3d{} && std::ranges::none_of(frames, &LegFrame::may_dig)) return footing;
    for (int look = 0; look < 3; ++look) {
      poser.pose(times_[i], footing);
      const double rise = correct_soles(frames, poser);
      // If the knee made up for it, the shin would turn further and dig again.
      give.hips.y += rise;
      footing = LegSolver(plan_, frames).solve(give);
      if (std::abs(rise) < 1e-3 * legs_.length) break;
    }
    return footing;
  }

  /// Takes the depth of each sole from the pose. Returns how much more that lifts the feet that
  /// are down, at the most.
  double correct_soles(std::span<LegFrame> frames, const Poser& poser) const {
    const std::vector<Feet> result = legs_.feet_in(poser.world(), poser.source().world);
    double rise = 0;
    for (std::size_t leg = 0; leg < frames.size(); ++leg) {
      Feet& feet = frames[leg].feet;
      const double risen = result[leg].model.toe_lift - feet.model.toe_lift;
      const bool toes_dig = result[leg].toes < std::min(result[leg].sole, 0.0);
      const double sole = (toes_dig ? result[leg].toes : result[leg].sole) - risen;
      // Toes that have been lifted clear must not be let down again.
      if (frames[leg].toes_dug && sole > feet.sole) continue;
      frames[leg].toes_dug = toes_dig;
      const double before = feet.lift();
      feet.sole = sole;
      if (frames[leg].is_planted) frames[leg].shift.y = feet.lift();
      const double more = (feet.lift() - before) * frames[leg].hold;
      if (std::abs(more) > std::abs(rise)) rise = more;
    }
    return rise;
  }

  /// Within a contact the shift undoes the foot's slip, and is as small as it can be at its
  /// largest.
  [[nodiscard]] Steps steps_of(std::size_t leg) const {
    std::vector<bool> planted;
    planted.reserve(frames_.size());
    for (const std::vector<LegFrame>& legs : frames_) planted.push_back(legs[leg].is_planted);
    Steps steps{spans_of(through_laps(planted)), std::vector<Vec3d>(times_.size())};
    std::vector<Vec3d>& shifts = steps.shifts;
    for (const Span contact : steps.contacts) {
      Range range;
      for (std::size_t k = contact.first + 1; k <= contact.last; ++k) {
        const std::size_t i = frame_at_[k];
        shifts[k] = shifts[k - 1] - legs_.slip(frames_[i - 1][leg].feet, frames_[i][leg].feet);
        range.take(shifts[k]);
      }
      for (std::size_t k = contact.first; k <= contact.last; ++k) {
        shifts[k] -= (range.low + range.high) / 2.0;
        shifts[k].y = frames_[frame_at_[k]][leg].feet.lift();
      }
    }
    return steps;
  }

  /// Feet that are down together and pull far apart bend their legs. So each contact moves most of
  /// the way towards where the others would have it.
  [[nodiscard]] Steps nearer_others(std::size_t leg, std::span<const Steps> all) const {
    Steps steps = all[leg];
    for (const Span contact : steps.contacts) {
      Range excess;
      for (std::size_t k = contact.first; k <= contact.last; ++k) {
        for (std::size_t other = 0; other < all.size(); ++other) {
          if (!frames_[frame_at_[k]][other].is_planted) continue;
          const Vec3d gap = across(all[leg].shifts[k] - all[other].shifts[k], {0, 1, 0});
          excess.take(normalize(gap) * std::max(length(gap) - 0.12 * legs_.length, 0.0));
        }
      }
      for (std::size_t k = contact.first; k <= contact.last; ++k)
        steps.shifts[k] -= (excess.low + excess.high) * 0.6;
    }
    return steps;
  }

  /// Gives the frames their shifts, which die away between the contacts.
  void take(std::size_t leg, Steps steps) {
    std::vector<double> holds(times_.size());
    for (const Span contact : steps.contacts)
      std::ranges::fill(std::span(holds).subspan(contact.first, contact.steps() + 1), 1.0);
    fade_between(steps.shifts, steps.contacts, times_, fade_seconds);
    fade_between(holds, steps.contacts, times_, fade_seconds / 2);
    for (std::size_t i = 0; i < frames_.size(); ++i) {
      LegFrame& frame = frames_[i][leg];
      frame.shift = steps.shifts[first_ + i];
      frame.hold = holds[first_ + i];
      // A cycle's first frame is only nearly its last.
      if (frame.is_planted) frame.shift.y = frame.feet.lift();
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
  const doc::Clip& clip_;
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
