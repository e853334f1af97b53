#include "retarget/foot_roll.hpp"

#include <algorithm>

namespace rigor::edit::retargeting {
namespace {

constexpr Vec3d straight_up{0, 1, 0};

/// Past this tilt a foot lies on its instep, as when a body kneels or crawls.
constexpr double instep_tilt = 115;

double tilt_of(const Vec3d& top) { return degrees(angle_of(top, straight_up)); }

/// The share, but for a turn of at most 80°. It fades to none for a foot that is halfway between
/// its sole and its instep, so that one which rolls over does not snap.
double within_reason(double share, const Vec3d& top) {
  const double tilt = tilt_of(top);
  const double most = tilt < instep_tilt ? 80 / std::max(tilt, 80.0) : 1;
  return 1 - std::min(1 - share, most * (1 - fade(std::abs(tilt - instep_tilt) / 25)));
}

}  // namespace

Vec3d FootRoll::top_of(std::uint32_t node, const Quatd& rotation) const {
  return transform_vector(
      inverse_transform_vector(straight_up, plan_.pairing.model.reference()[node]), rotation);
}

Quatd FootRoll::flattened(std::uint32_t node, const Quatd& rotation, double share) const {
  const Vec3d top = top_of(node, rotation);
  const Vec3d flat = tilt_of(top) < instep_tilt ? straight_up : -straight_up;
  return slerp(mul(rotation, rotation_between(top, flat)), rotation, share);
}

bool FootRoll::is_steep(const Stance& world) const {
  const std::uint32_t ankle = leg_.model.ankle;
  return tilt_of(top_of(ankle, world[ankle].rotation)) > 55;
}

double FootRoll::drop_of(const Quatd& rotation) const {
  const VQd ankle{rotation, {0, leg_.model.ankle_level, 0}};
  double lowest = transform_point(leg_.model.toe_offset, ankle).y - leg_.model.toe_level;
  for (const Shoe& shoe : leg_.shoes) lowest = std::min(lowest, shoe.lowest(ankle) - leg_.floor);
  return -lowest;
}

double FootRoll::foot_share(const Quatd& rotation, const FootPlace& source,
                            const Vec3d& shin) const {
  const Legs& legs = plan_.legs;
  const std::uint32_t ankle = leg_.model.ankle;
  const double height = (source.ankle_lift - std::min(source.clearance(), 0.0)) * legs.scale;
  // A leg easily makes up for a little, and feet of much the same build then turn just alike.
  const double room = height + 0.025 * legs.length;
  double share = leg_.source.is_stump ? 1 - fade(height / (0.25 * legs.length)) : 1;
  for (int round = 0; round < 2; ++round) {
    const double drop = drop_of(share < 1 ? flattened(ankle, rotation, share) : rotation);
    if (drop > room) share *= room / drop;
  }
  if (share == 1) return 1;
  // A body that sits or lies on its back rests on its heels, with its toes in the air.
  const Vec3d top = top_of(ankle, rotation);
  const double toes_down = -transform_vector(leg_.ahead, rotation).y;
  const double lying =
      fade(normalize(shin).y / 0.5) * (leg_.source.is_stump ? 1 : fade(2 * toes_down));
  return within_reason(std::lerp(share, 1.0, lying), top);
}

double FootRoll::toes_share(const VQd& world) const {
  const Shoe& toes = *leg_.toes;
  const auto lowest_with = [&](double share) {
    return toes.lowest({flattened(toes.node, world.rotation, share), world.translation});
  };
  const double lowest = toes.lowest(world) + 1e-4 * plan_.legs.length;
  if (lowest > leg_.floor) return 1;
  // Toes whose joint is too low are as good as they get once they are flat.
  const double floor = std::min(leg_.floor, lowest_with(0)) - 1e-4 * plan_.legs.length;
  if (lowest > floor) return 1;
  const double share =
      within_reason(largest_share([&](double tried) { return lowest_with(tried) >= floor; }),
                    top_of(toes.node, world.rotation));
  return lowest_with(share) > lowest ? share : 1;
}

}  // namespace rigor::edit::retargeting
