/// Reads from a clip's contact channels when its feet land.
#include <algorithm>

#include "player/motion_set_data.hpp"

namespace rigor::detail {
namespace {

/// A stretch of a loop in which a foot is planted. It may run on past the loop's end.
struct Planting {
  double landing;
  double lift;
};

std::pmr::vector<Planting> plantings_of(const MotionClip& clip, const Foot& foot, Memory memory) {
  std::pmr::vector<Planting> plantings(memory);
  if (!clip.channels[foot.channel] || clip.duration == 0) return plantings;
  const Keys<double>& keys = *clip.channels[foot.channel];
  const double end = clip.start + clip.duration;
  std::pmr::vector<double> lifts(memory);
  // The last key before the end says how the loop comes round to its start.
  bool is_down = keys.at(end - 1e-6 * clip.duration) >= planted_from;
  for (std::size_t key = 0; key < keys.size(); ++key) {
    double time = key == 0 ? clip.start : keys.times()[key];
    if (key > 0 && keys.interpolation() != Interpolation::step &&
        keys.value(key) != keys.value(key - 1)) {
      const double share =
          (planted_from - keys.value(key - 1)) / (keys.value(key) - keys.value(key - 1));
      time = std::lerp(double{keys.times()[key - 1]}, time, share);
    }
    if ((keys.value(key) >= planted_from) == is_down || time >= end) continue;
    is_down = !is_down;
    if (is_down) {
      plantings.push_back({time, time});
    } else {
      lifts.push_back(time);
    }
  }
  if (lifts.empty()) plantings.clear();
  for (Planting& planting : plantings) {
    const auto next = std::ranges::upper_bound(lifts, planting.landing);
    planting.lift = next != lifts.end() ? *next : lifts[0] + clip.duration;
  }
  return plantings;
}

}  // namespace

/// A stride runs from one landing of the first foot that steps to its next. Where two feet take
/// turns, the second lands halfway.
void find_landings(const MotionSetData& set, MotionClip& clip, Memory memory) {
  const auto steps = [&](const Foot& foot) {
    constexpr double most_planted = 0.85;  // An idle that shifts a foot now and then is no gait.
    double planted = 0;
    for (const Planting& planting : plantings_of(clip, foot, memory))
      planted += planting.lift - planting.landing;
    return planted > 0 && planted < most_planted * clip.duration;
  };
  const auto first = std::ranges::find_if(set.feet, steps);
  if (first == set.feet.end()) return;
  const std::pmr::vector<Planting> leading = plantings_of(clip, *first, memory);
  for (const Planting& planting : leading) clip.landings.push_back(planting.landing);
  clip.landings.push_back(leading[0].landing + clip.duration);

  if (set.feet.size() == 2 && first == set.feet.begin()) {
    std::pmr::vector<double> both(clip.landings, memory);
    for (const Planting& planting : plantings_of(clip, set.feet[1], memory))
      both.push_back(planting.landing + (planting.landing < both[0] ? clip.duration : 0));
    std::ranges::sort(both);
    bool take_turns = both.size() == 2 * leading.size() + 1;
    for (std::size_t i = 0; take_turns && i < leading.size(); ++i) {
      const double share = (both[2 * i + 1] - both[2 * i]) / (both[2 * i + 2] - both[2 * i]);
      // Feet that land nearly together are a hop.
      take_turns = both[2 * i] == clip.landings[i] && share > 0.25 && share < 0.75;
    }
    if (take_turns) {
      clip.landings = both;
      clip.landings_per_stride = 2;
    }
  }
  const Markers markers{clip.landings, clip.landings_per_stride};
  clip.stride_seconds = markers.seconds();
  clip.passing_phase = markers.phase_at((leading[0].landing + leading[0].lift) / 2);
}

}  // namespace rigor::detail
