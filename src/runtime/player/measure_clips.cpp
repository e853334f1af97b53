/// Finds how fast each clip travels, and when its feet land.
#include <algorithm>

#include "clips/clip_data.hpp"
#include "player/motion_set_data.hpp"
#include "rigor/runtime/hierarchy.hpp"

namespace rigor::detail {
namespace {

/// A stretch of a loop in which a foot is planted. It may run on past the loop's end.
struct Planting {
  double landing;
  double lift;
};

std::pmr::vector<Planting> plantings_of(const MotionClip& clip, const FootInClip& foot,
                                        Memory memory) {
  std::pmr::vector<Planting> plantings(memory);
  if (!foot.contact || clip.duration == 0) return plantings;
  const Keys<double>& keys = *foot.contact;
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

/// A stride runs from one landing of the first foot that steps to its next. Where two feet take
/// turns, the second lands halfway.
void find_landings(MotionClip& clip, Memory memory) {
  const auto steps = [&](const FootInClip& foot) {
    constexpr double most_planted = 0.85;  // An idle that shifts a foot now and then is no gait.
    double planted = 0;
    for (const Planting& planting : plantings_of(clip, foot, memory))
      planted += planting.lift - planting.landing;
    return planted > 0 && planted < most_planted * clip.duration;
  };
  const auto first = std::ranges::find_if(clip.feet, steps);
  if (first == clip.feet.end()) return;
  const std::pmr::vector<Planting> leading = plantings_of(clip, *first, memory);
  for (const Planting& planting : leading) clip.landings.push_back(planting.landing);
  clip.landings.push_back(leading[0].landing + clip.duration);

  if (clip.feet.size() == 2 && first == clip.feet.begin()) {
    std::pmr::vector<double> both(clip.landings, memory);
    for (const Planting& planting : plantings_of(clip, clip.feet[1], memory))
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
  clip.passing_phase = Markers{clip.landings, clip.landings_per_stride}.phase_at(
      (leading[0].landing + leading[0].lift) / 2);
}

/// How far one toe moves while it is planted, and in what time.
struct Slide {
  Vec3f offset{};
  double seconds = 0;
};

/// The velocity of the ground that all the toes stand on. Zero if they disagree, as in a turn on
/// the spot, or where some feet shuffle while others stand.
Vec3f ground_velocity(std::span<const Slide> slides) {
  Slide all;
  for (const Slide& slide : slides) all = {all.offset + slide.offset, all.seconds + slide.seconds};
  const auto velocity = [](const Slide& slide) {
    return slide.seconds > 0 ? slide.offset * Vec3f{1, 0, 1} / static_cast<float>(slide.seconds)
                             : Vec3f{};
  };
  const Vec3f mean = velocity(all);
  const auto agrees = [&](const Slide& slide) {
    return length(velocity(slide) - mean) < 0.6F * length(mean);
  };
  return std::ranges::all_of(slides, agrees) ? mean : Vec3f{};
}

/// Finds each foot's sole, and returns the velocity of the ground under the planted toes.
Vec3f follow_toes(const MotionSetData& set, MotionClip& clip, Pose& pose, Workspace& workspace,
                  Memory memory) {
  const int steps = static_cast<int>(std::clamp(clip.duration * 60, 1.0, 120.0));
  const double step = clip.duration / steps;
  std::pmr::vector<std::optional<Vec3f>> planted_at(set.feet.size(), memory);
  std::pmr::vector<std::pmr::vector<float>> planted_heights(set.feet.size(), memory);
  std::pmr::vector<Slide> slides(set.feet.size(), memory);
  for (int i = 0; i <= steps && !set.feet.empty(); ++i) {
    const double time = clip.start + step * i;
    sample(clip.clip, static_cast<float>(time), pose);
    for (std::size_t k = 0; k < set.feet.size(); ++k) {
      FootInClip& foot = clip.feet[k];
      const Vec3f toe = world_state(set.skeleton, pose, set.feet[k].toe, workspace).origin;
      foot.sole = i == 0 ? toe.y : std::min(foot.sole, toe.y);
      const bool is_planted = foot.contact && foot.contact->at(time) >= planted_from;
      if (is_planted) planted_heights[k].push_back(toe.y);
      if (is_planted && planted_at[k])
        slides[k] = {slides[k].offset + toe - *planted_at[k], slides[k].seconds + step};
      planted_at[k] = is_planted ? std::optional(toe) : std::nullopt;
    }
  }
  for (std::size_t k = 0; k < set.feet.size(); ++k) {
    std::pmr::vector<float>& heights = planted_heights[k];
    std::ranges::sort(heights);
    if (!heights.empty()) clip.feet[k].sole = heights[heights.size() / 2];
  }
  return ground_velocity(slides);
}

Vec3f mean_velocity(const MotionClip& clip) {
  constexpr int steps = 32;  // Each is in the character's own space, so a curve counts in full.
  Vec3d sum;
  for (int i = 0; i < steps; ++i) {
    const double from = clip.start + clip.duration * i / steps;
    sum = sum + clip.root.between(from, from + clip.duration / steps).translation;
  }
  return clip.duration > 0 ? cast<float>(sum / clip.duration) : Vec3f{};
}

/// Whether the clip is a gait on a treadmill: its planted feet move as the ground would.
bool is_in_place(const MotionSetData& set, const MotionClip& clip, const Vec3f& slide) {
  const float leg = set.legs.empty() ? 0 : set.legs[0].length;
  return clip.is_gait() && !clip.root.moves() && length(slide) > 0.2F * leg;
}

}  // namespace

void measure_clips(MotionSetData& set, Memory memory) {
  Workspace workspace(set.skeleton, memory);
  Pose pose(set.skeleton.size(), memory);
  for (MotionClip& clip : set.clips) {
    clip.has_events = Access::data(clip.clip).extras().events.count > 0;
    for (const Foot& foot : set.feet) clip.feet.push_back({clip.channels[foot.channel]});
    find_landings(clip, memory);
    const Vec3f slide = follow_toes(set, clip, pose, workspace, memory);
    clip.velocity = is_in_place(set, clip, slide) ? -slide : mean_velocity(clip);
    clip.is_steady = clip.root.is_steady();
  }
}

}  // namespace rigor::detail
