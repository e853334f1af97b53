/// Follows the toes through each clip, to find how fast it travels and what it does with its feet.
#include <algorithm>

#include "clips/clip_data.hpp"
#include "player/state.hpp"
#include "rigor/runtime/hierarchy.hpp"

namespace rigor::detail {
namespace {

/// A gait that is slower than this many `Foot::size`s a second stays on the spot.
constexpr float least_travel = 0.2F;
/// A planted toe that strays by more than this share of it was moved on purpose.
constexpr float least_sweep = 0.03F;

/// What a toe does in one of the equal parts of a clip.
struct ToeStep {
  Vec3f place;
  Vec3f velocity;  ///< Along the ground, with the clip's root motion.
  bool is_planted;
};

using ToePath = std::pmr::vector<ToeStep>;

std::pmr::vector<ToePath> follow_toes(const MotionSetData& set, const MotionClip& clip, Pose& pose,
                                      Workspace& workspace, Memory memory) {
  const int steps = static_cast<int>(std::clamp(std::ceil(clip.duration * 60), 1.0, 65536.0));
  const double step = clip.duration / steps;
  const auto rate = static_cast<float>(step > 0 ? 1 / step : 0);
  std::pmr::vector<ToePath> paths(set.feet.size(), memory);
  std::pmr::vector<Vec3f> before(set.feet.size(), memory);
  for (int i = 0; i <= steps; ++i) {
    const double time = clip.start + step * i;
    sample(clip.clip, static_cast<float>(time), pose);
    const VQf travel = cast<float>(clip.root.between(time - step, time));
    for (std::size_t k = 0; k < set.feet.size(); ++k) {
      const Foot& foot = set.feet[k];
      const Vec3f toe = transform_point(
          foot.tip, to_affine(world_state(set.skeleton, pose, foot.toe, workspace)));
      const Vec3f move = transform_point(toe, travel) - std::exchange(before[k], toe);
      if (i == 0) continue;
      const auto& contact = clip.channels[foot.channel];
      paths[k].push_back({toe, move * Vec3f{rate, 0, rate},
                          contact && contact->at(time - step / 2) >= planted_from});
    }
  }
  return paths;
}

template <class ValueOf>
std::optional<float> median_while_planted(std::span<const ToePath> paths, Memory memory,
                                          const ValueOf& value_of) {
  std::pmr::vector<float> values(memory);
  for (const ToePath& path : paths) {
    for (const ToeStep& step : path) {
      if (step.is_planted) values.push_back(value_of(step));
    }
  }
  return median_of(std::move(values));
}

float sole_of(const ToePath& path, Memory memory) {
  const auto height_of = [](const ToeStep& step) { return step.place.y; };
  return median_while_planted({&path, 1}, memory, height_of)
      .value_or(std::ranges::min(path, {}, height_of).place.y);
}

/// The median velocity of some toes while they are planted, if they ever are.
std::optional<Vec3f> usual_velocity(std::span<const ToePath> paths, Memory memory) {
  const auto x = median_while_planted(paths, memory, [](auto& step) { return step.velocity.x; });
  const auto z = median_while_planted(paths, memory, [](auto& step) { return step.velocity.z; });
  return x && z ? std::optional(Vec3f{*x, 0, *z}) : std::nullopt;
}

/// Whether a toe ends about where it began, as it does not in a collapse.
bool comes_back(const ToePath& path) {
  const auto gap_of = [&](const ToeStep& step) { return length(step.place - path[0].place); };
  return gap_of(path.back()) <= 0.7F * gap_of(std::ranges::max(path, {}, gap_of));
}

/// Whether a foot moves as it would on a ground of that velocity. While it is planted, it goes with
/// the ground. While it is low, it seldom stands still, and goes with the ground for longer than
/// against it: legs that only swing to and fro say nothing of which way they walk.
bool treads_on(const Vec3f& ground, const ToePath& path, float size, Memory memory) {
  const float highest = sole_of(path, memory) + touching_height * size;
  float with = 0;
  float against = 0;
  float still = 0;
  for (const ToeStep& step : path) {
    if (step.place.y >= highest) continue;
    const bool stands = length(step.velocity) < 0.3F * length(ground);
    ++(stands ? still : dot(step.velocity, ground) > 0 ? with : against);
  }
  const Vec3f own = usual_velocity({&path, 1}, memory).value_or(ground);
  return still <= with + against && against < 0.8F * with &&
         dot(normalize(own), normalize(ground)) > 0.7F && length(own) > 0.4F * length(ground);
}

/// The velocity of the ground that all the toes stand on. A median finds its direction, since a
/// contact may take in a moment of the swing, in which the toe is as fast the other way. It is zero
/// if the feet disagree, as in a turn on the spot, a stagger, or where some shuffle while others
/// stand.
Vec3f ground_velocity(std::span<const ToePath> paths, float size, Memory memory) {
  const Vec3f usual = usual_velocity(paths, memory).value_or(Vec3f{});
  if (paths.size() == 2) {  // Two legs that walk are more alike than four or eight.
    const float first = length(usual_velocity(paths.first(1), memory).value_or(usual));
    const float second = length(usual_velocity(paths.last(1), memory).value_or(usual));
    if (std::max(first, second) > 1.9F * std::min(first, second)) return {};
  }
  Vec3f sum;
  float count = 0;
  for (const ToePath& path : paths) {
    if (!treads_on(usual, path, size, memory)) return {};
    // However uneven their pace, the mean leaves the feet the least to make up.
    const float highest = sole_of(path, memory) + touching_height * size;
    for (const ToeStep& step : path) {
      if (!step.is_planted || step.place.y >= highest || dot(step.velocity, usual) <= 0) continue;
      sum += step.velocity;
      ++count;
    }
  }
  // Feet that cross or splay a little do not make a walk a diagonal one.
  if (std::abs(sum.x) < std::abs(sum.z) / 8) sum.x = 0;
  if (std::abs(sum.z) < std::abs(sum.x) / 8) sum.z = 0;
  // A slow shuffle that is neither ahead nor sideways is part of a turn.
  const float slowest = least_travel * size * (sum.x != 0 && sum.z != 0 ? 3.0F : 1.0F);
  return length(sum) > slowest * count ? sum / count : Vec3f{};
}

/// The mean velocity of its root motion, and how fast that turns in radians a second.
std::pair<Vec3f, float> mean_velocity(const MotionClip& clip) {
  constexpr int steps = 32;  // Each is in the character's own space, so a curve counts in full.
  Vec3d sum;
  double turn = 0;
  for (int i = 0; i < steps; ++i) {
    const double from = clip.start + clip.duration * i / steps;
    const VQd step = clip.root.between(from, from + clip.duration / steps);
    sum += step.translation;
    turn += small_turn(cast<float>(step.rotation));
  }
  const double rate = clip.duration > 0 ? 1 / clip.duration : 0;
  return {cast<float>(sum * rate), static_cast<float>(std::abs(turn) * rate)};
}

/// A gait's contact may start while the toe is still on its way, and last until it is high up. To
/// hold it for all that time would strain the leg, so those ends are cut off.
void trim_contacts(ToePath& path, const Vec3f& treadmill, float size, float sole, Memory memory) {
  const auto speed_of = [&](const ToeStep& step) { return length(step.velocity + treadmill); };
  const float usual = median_while_planted({&path, 1}, memory, speed_of).value_or(0);
  const float fast = std::max(size / 2, 2 * usual);
  const std::size_t count = path.size();
  // Twice round, for the contact that spans the loop's end.
  for (std::size_t i = 0; i < 2 * count; ++i) {
    ToeStep& first = path[(i + 1) % count];
    if (!path[i % count].is_planted && speed_of(first) > fast) first.is_planted = false;
    ToeStep& last = path[count - 1 - (i + 1) % count];
    const bool is_high = last.place.y > sole + 2 * touching_height * size;
    if (!path[count - 1 - i % count].is_planted && is_high && speed_of(last) > fast)
      last.is_planted = false;
  }
}

/// A clip moves a toe on purpose while it is not planted, and through a contact in which it strays.
void find_sweeps(const ToePath& path, float seconds, float size, std::span<FootInPart> parts) {
  for (std::size_t first = 0, end = 0; first < path.size(); first = end) {
    Vec3f strayed;
    float furthest = 0;
    for (; end < path.size() && path[end].is_planted == path[first].is_planted; ++end) {
      strayed += path[end].velocity * seconds;
      furthest = std::max(furthest, length(strayed));
    }
    if (path[first].is_planted && furthest <= least_sweep * size) continue;
    // A frame seldom lies in just one part, so each speed holds for the parts round it too.
    constexpr std::size_t spread = 2;
    for (std::size_t i = first; i < end; ++i) {
      for (std::size_t k = i - std::min(i, spread); k <= i + spread && k < path.size(); ++k)
        parts[k].sweep = std::max(parts[k].sweep, length(path[i].velocity));
    }
  }
}

FootInClip measure_foot(const MotionClip& clip, ToePath& path, float size, Memory memory) {
  FootInClip foot{std::pmr::vector<FootInPart>(path.size(), memory)};
  foot.sole = sole_of(path, memory);
  const auto is_dragged = [&](const ToeStep& step) {
    return !step.is_planted && step.place.y < foot.sole + touching_height * size;
  };
  foot.drags = 4 * std::ranges::count_if(path, is_dragged) >
               3 * std::ranges::count(path, false, &ToeStep::is_planted);
  if (clip.travels) trim_contacts(path, clip.treadmill, size, foot.sole, memory);
  for (std::size_t i = 0; i < path.size(); ++i) foot.parts[i].is_down = path[i].is_planted;
  find_sweeps(path, static_cast<float>(clip.duration / static_cast<double>(path.size())), size,
              foot.parts);
  return foot;
}

void measure_feet(const MotionSetData& set, MotionClip& clip, float turn, Pose& pose,
                  Workspace& workspace, Memory memory) {
  std::pmr::vector<ToePath> paths = follow_toes(set, clip, pose, workspace, memory);
  const float size = set.feet[0].size;
  // Beside feet that have legs, another joint with a contact is a marker, a hand or a staff.
  std::pmr::vector<ToePath> of_legs(memory);
  for (const LegData& leg : set.legs) of_legs.push_back(paths[leg.foot]);
  const std::span<const ToePath> bearing = of_legs.size() > 1 ? of_legs : paths;
  if (clip.is_gait() && std::ranges::all_of(bearing, comes_back)) {
    // A gait that was made on the spot may still have a little root motion, from its sway.
    const Vec3f ground = ground_velocity(bearing, size, memory);
    if (length(ground) > 2 * length(clip.velocity)) clip.treadmill = -ground;
    clip.velocity += clip.treadmill;
    // A spin about one foot has a velocity too, which takes it nowhere.
    clip.travels = length(clip.velocity) > (least_travel + turn / 2) * size;
  }
  if (clip.duration > 0) clip.parts_a_second = static_cast<double>(paths[0].size()) / clip.duration;
  for (std::size_t k = 0; k < set.feet.size(); ++k) {
    clip.feet.push_back(measure_foot(clip, paths[k], set.feet[k].size, memory));
  }
}

/// The height of a toe in the clips that never lift it. Those that have it under the ground, as a
/// seat in a car may, count only if all do.
std::optional<float> standing_height(const MotionSetData& set, std::size_t foot, Memory memory) {
  std::pmr::vector<float> soles(memory);
  for (const MotionClip& clip : set.clips) {
    if (std::ranges::all_of(clip.feet[foot].parts, &FootInPart::is_down))
      soles.push_back(clip.feet[foot].sole);
  }
  const auto is_sunk = [&](float sole) { return sole < -touching_height * set.feet[foot].size; };
  if (!std::ranges::all_of(soles, is_sunk)) std::erase_if(soles, is_sunk);
  return median_of(std::move(soles));
}

}  // namespace

void measure_clips(MotionSetData& set, Memory memory) {
  Workspace workspace(set.skeleton, memory);
  Pose pose(set.skeleton.size(), memory);
  for (MotionClip& clip : set.clips) {
    clip.has_events = Access::data(clip.clip).extras().events.count > 0;
    clip.is_steady = clip.root.is_steady();
    const auto [velocity, turn] = mean_velocity(clip);
    clip.velocity = velocity;
    find_landings(set, clip, memory);
    if (!set.feet.empty()) measure_feet(set, clip, turn, pose, workspace, memory);
  }
  for (std::size_t k = 0; k < set.feet.size(); ++k)
    set.feet[k].standing = standing_height(set, k, memory);
}

}  // namespace rigor::detail
