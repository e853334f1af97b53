/// Twenty seconds of gaits, turns, stops and one-shots that interrupt each other, and what can be
/// measured of them from the joints' world positions alone.
#pragma once

#include <algorithm>
#include <vector>

#include "rigor/runtime.hpp"

namespace rigor::test {

/// What the game asks for at some frame, at 60 a second.
struct Order {
  int frame = 0;
  /// 0 to 3 are the idle, walk, jog and run, and 4 the one-shot. -1 changes nothing.
  int motion = -1;
  float turn = 0;  ///< Degrees, over the next 0.4 s.
};

inline std::vector<Order> twenty_seconds_of_orders() {
  return {{0, 0},         {60, 1},  {180, 3},        {290, 0},      {370, 2},
          {430, -1, 180}, {500, 4}, {524, 1},        {530, 3},      {610, -1, -90},
          {680, 1},       {686, 0}, {750, -1, 180},  {830, 3},      {839, 0},
          {890, 4},       {970, 2}, {1020, 1, -135}, {1075, 3, 60}, {1140, 0}};
}

/// The world position of every joint at every frame.
using Recording = std::vector<std::vector<Vec3d>>;

/// `play(player, motion)` carries an order out.
template <class Play>
Recording record(Player player, std::span<const Order> orders, const Play& play,
                 int frames = 1200) {
  const Skeleton& skeleton = player.motions().skeleton();
  Workspace workspace(skeleton);
  Pose pose(skeleton.size());
  std::vector<Affinef> world(skeleton.size());
  Recording recording;
  for (int frame = 0; frame < frames; ++frame) {
    float turn = 0;
    for (const Order& order : orders) {
      if (order.frame == frame && order.motion >= 0) play(player, order.motion);
      const float done = (static_cast<float>(frame - order.frame) + 0.5F) / 24;
      if (done > 0 && done < 1) turn += radians(order.turn) * 6 * done * (1 - done) / 24;
    }
    advance(player, 1.0F / 60, workspace);
    player.turn(turn);
    sample(player, pose, workspace);
    local_to_world(skeleton, pose, world, workspace);
    std::vector<Vec3d>& points = recording.emplace_back();
    for (const Affinef& joint : world)
      points.push_back(transform_point(cast<double>(joint.origin), player.place()));
  }
  return recording;
}

/// Of any joint at any frame, in metres a second squared.
inline double peak_acceleration(const Recording& at) {
  double peak = 0;
  for (std::size_t i = 2; i < at.size(); ++i) {
    for (std::size_t j = 0; j < at[i].size(); ++j)
      peak = std::max(peak, length(at[i][j] - at[i - 1][j] * 2.0 + at[i - 2][j]) * 3600);
  }
  return peak;
}

/// The mean speed of the toes along the ground while they are under `height`, in metres a second.
inline double mean_slide(const Recording& at, std::span<const std::uint32_t> toes, double height) {
  double distance = 0;
  int frames = 0;
  for (std::size_t i = 1; i < at.size(); ++i) {
    for (const std::uint32_t toe : toes) {
      if (std::max(at[i][toe].y, at[i - 1][toe].y) > height) continue;
      distance += length((at[i][toe] - at[i - 1][toe]) * Vec3d{1, 0, 1});
      ++frames;
    }
  }
  return distance * 60 / frames;
}

}  // namespace rigor::test
