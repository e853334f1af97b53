#pragma once

#include "native/setup.hpp"
#include "rigor/runtime/player.hpp"

namespace rigor::web {

/// Where a player is, as the JavaScript reads it.
struct Stance {
  Quatd rotation{};
  Vec3d translation{};
  double follows_root_motion = 1;
};

struct Players {
  MotionSet motions;
  std::vector<std::optional<Skin>>
      joints;  ///< For each joint that was asked for, a skin of it alone.
  std::vector<Player> all{};
  std::vector<Stance> stances{};  ///< One for each of `all`.

  // Those that are drawn, in the order of the instances.
  std::vector<std::uint32_t> order{};
  std::vector<Player*> drawn{};
  std::vector<Float3x4> palettes{};
  std::vector<float> channels{};

  Float3x4 joint{};
};

inline Players* players = nullptr;

}  // namespace rigor::web
