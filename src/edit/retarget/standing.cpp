#include "retarget/standing.hpp"

#include <algorithm>

namespace rigor::edit::retargeting {
namespace {

/// How far a node gets from where it is in the first frame.
double wander_of(const Figure& figure, std::uint32_t node) {
  double furthest = 0;
  for (const Stance& frame : figure.frames)
    furthest =
        std::max(furthest, length(frame[node].translation - figure.frames[0][node].translation));
  return furthest;
}

}  // namespace

double leg_length(const Figure& figure, const Limb& leg) {
  return figure.distance(*leg.upper, *leg.lower) +
         length(line_in(figure.reference(), *leg.lower, *leg.end));
}

bool is_on_tiptoe(const Figure& figure, const Side& side, const Stance& stance) {
  const doc::Index toe = toe_point(figure, side);
  return toe && angle_of(line_in(stance, *side.leg.end, *toe), {0, -1, 0}) < radians(43.0);
}

std::vector<const Stance*> frames_with_flat_foot(const Figure& figure, const Side& side) {
  const std::uint32_t ankle = *side.leg.end;
  const std::uint32_t toe = toe_point(figure, side).value_or(ankle);
  std::vector<const Stance*> frames;
  for (const Stance& frame : figure.frames) {
    if (angle_of(line_in(frame, ankle, *side.leg.lower), {0, 1, 0}) < radians(55.0))
      frames.push_back(&frame);
  }
  if (frames.empty()) return frames;

  // A foot that lands on its heel has its toe up, and one that pushes off has its ankle up.
  const auto height = [&](const Stance* frame) {
    return ((*frame)[ankle].translation.y + (*frame)[toe].translation.y) / 2;
  };
  std::ranges::stable_sort(frames, {}, height);
  const double highest = height(frames[frames.size() / 16]) + 0.005 * leg_length(figure, side.leg);
  std::erase_if(frames, [&](const Stance* frame) {
    return height(frame) > highest || is_on_tiptoe(figure, side, *frame);
  });
  return frames;
}

bool hangs_in_the_air(const Figure& figure, std::span<const Limb> legs) {
  return std::ranges::all_of(legs, [&](const Limb& leg) {
    const double foot = wander_of(figure, *leg.end);
    return foot > wander_of(figure, *leg.upper) && foot < 0.25 * leg_length(figure, leg);
  });
}

}  // namespace rigor::edit::retargeting
