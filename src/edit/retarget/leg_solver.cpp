#include "retarget/leg_solver.hpp"

#include <algorithm>

namespace rigor::edit::retargeting {
namespace {

constexpr double most_tilt = radians(9.0);
constexpr double most_heel = radians(35.0);

double full_length(const LegFrame& leg) {
  return length(leg.knee - leg.hip) + length(leg.ankle() - leg.knee);
}

/// The thigh and the shin that reach along `line` from the hip, with the knee as near as it can
/// stay to where it is. A leg that is all but straight bends forwards.
std::array<Vec3d, 2> bones_along(const LegFrame& leg, const Vec3d& line) {
  const Vec3d thigh = leg.knee - leg.hip;
  const Vec3d shin = leg.ankle() - leg.knee;
  const double a = length(thigh);
  const double b = length(shin);
  if (!(a > 0 && b > 0 && length(line) > 0)) return {thigh, shin};
  const double span = std::clamp(length(line), std::abs(a - b) + 1e-6 * std::min(a, b), a + b);
  const Quatd swing = rotation_between(thigh + shin, line);
  const Vec3d along = normalize(line);
  const Vec3d front = normalize(across(transform_vector(leg.front, swing), along));
  Vec3d pole = across(transform_vector(thigh, swing), along);
  const double straightness = fade((length(pole) / (a + b) - 0.04) / 0.06);
  pole += front * (std::max(0.02 * (a + b) - dot(pole, front), 0.0) * straightness);

  const double down = (a * a - b * b + span * span) / (2 * span);
  const Vec3d knee = along * down + normalize(pole) * std::sqrt(std::max(a * a - down * down, 0.0));
  return {knee, along * span - knee};
}

/// The larger of the turns of the leg's two bones.
double turn_along(const LegFrame& leg, const Vec3d& line) {
  const auto [thigh, shin] = bones_along(leg, line);
  return std::max(angle_of(leg.knee - leg.hip, thigh), angle_of(leg.ankle() - leg.knee, shin));
}

Quatd tilt_of(const Give& give) {
  return from_axis_angle(give.tilt, most_tilt * std::min(length(give.tilt), 1.0));
}

}  // namespace

double LegSolver::heel_height(std::size_t leg) const {
  const FootPlace& source = legs_[leg].feet.source;
  return (source.ankle_lift - source.toe_lift) * plan_.legs.scale / plan_.legs.length;
}

Quatd LegSolver::heel_turn(std::size_t leg, const Give& give) const {
  if (!plan_.pairing.roles || !(give.heels[leg] > 0)) return {};
  // A foot that stands on its heel cannot raise it.
  const double share = std::min(give.heels[leg], 1.0) * fade(-heel_height(leg) / 0.02);
  return from_axis_angle(legs_[leg].heel_axis, most_heel * share * legs_[leg].hold);
}

Vec3d LegSolver::line_of(std::size_t leg, const Give& give) const {
  const LegFrame& frame = legs_[leg];
  const FootPlace& own = frame.feet.model;
  const Vec3d hip =
      frame.pivot + transform_vector(frame.hip - frame.pivot, tilt_of(give)) + give.hips;
  const Vec3d heel = own.toe + transform_vector(own.ankle - own.toe, heel_turn(leg, give));
  Vec3d shift = lerp(hip - frame.hip, frame.shift, frame.hold);

  shift.y += std::max(frame.feet.dig() - shift.y, 0.0) * frame.feet.on_this_level;
  return heel + shift - hip;
}

double LegSolver::strain(const Give& give, const Effort& effort) const {
  double sum = 0;
  for (std::size_t leg = 0; leg < legs_.size(); ++leg) {
    const LegFrame& frame = legs_[leg];
    // The ground pushes on a foot that would scrape it, planted or not.
    const double scrape = frame.feet.dig() * frame.feet.on_this_level / (0.02 * plan_.legs.length);
    const double weight = std::max(frame.hold * frame.hold, 1 - fade(scrape));
    if (weight == 0) continue;
    const Vec3d line = line_of(leg, give);
    const double turn =
        std::max(turn_along(frame, line) - effort.easy_turn, 0.0) / effort.hard_turn;
    const double reach =
        std::lerp(length(frame.ankle() - frame.hip), full_length(frame), effort.straightening);
    const double beyond = std::max((length(line) - reach) / plan_.legs.length - effort.slack, 0.0) /
                          effort.hard_reach;
    sum += (turn * turn * turn + beyond * beyond) * weight;
  }
  return sum;
}

Give LegSolver::ease(const Give& start, const Effort& effort) const {
  if (!plan_.hips || strain(start, effort) < 1e-3) return start;
  const double far = 0.2 * plan_.legs.length;
  // A heel that is down stays down, but as a last resort.
  Vec3d heels_down;
  for (std::size_t leg = 0; leg < legs_.size() && plan_.pairing.roles; ++leg)
    heels_down[leg] = fade((heel_height(leg) - 0.01) / 0.06);
  const auto cost = [&](const Give& give) {
    const Vec3d moved = (give.hips - start.hips) / far;
    const double over = std::max(length(give.tilt) - 1, 0.0);
    return strain(give, effort) + dot(moved, moved) + 0.1 * dot(give.tilt, give.tilt) +
           100 * over * over + 0.1 * dot(give.heels, give.heels) +
           1.5 * (heels_down.x * std::abs(give.heels.x) + heels_down.y * std::abs(give.heels.y));
  };
  std::vector<Give> moves;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const Vec3d unit = Mat3d{}[axis];
    moves.push_back({.hips = unit * (far / 2)});
    moves.push_back({.tilt = unit});
    if (plan_.pairing.roles && axis < legs_.size()) moves.push_back({.heels = unit});
  }

  // A compass search: it tries each move both ways, and halves the step once none helps.
  Give best = start;
  double least = cost(best);
  double step = effort.first_step;
  for (int round = 0; round < 24 && step > effort.first_step / 12; ++round) {
    const double before = least;
    for (const Give& move : moves) {
      for (const double way : {step, -step}) {
        const Give tried = Give(best) += move * way;
        const double found = cost(tried);
        if (!(found < least)) continue;
        best = tried;
        least = found;
        break;
      }
    }
    if (least > 0.99 * before) step /= 2;
  }
  return best;
}

bool LegSolver::is_settled() const {
  for (std::size_t leg = 0; leg < legs_.size(); ++leg) {
    const Vec3d line = legs_[leg].ankle() - legs_[leg].hip;
    if (length(line_of(leg, {}) - line) > 1e-4 * plan_.legs.length) return false;
  }
  return true;
}

Footing LegSolver::solve(Give give) const {
  for (int round = 0; round < 12 && plan_.hips; ++round) {
    const Vec3d before = give.hips;
    for (std::size_t leg = 0; leg < legs_.size(); ++leg) {
      const Vec3d line = line_of(leg, give);
      const double slack = (1 - legs_[leg].hold) * plan_.legs.length;
      const double beyond = length(line) - full_length(legs_[leg]) - slack;
      if (beyond > 0) give.hips += normalize(line) * beyond;
    }
    if (give.hips == before) break;
  }

  // Other creatures' legs differ more, and have no direction to keep.
  const double most_turn_in_air = radians(plan_.pairing.roles ? 11.0 : 40.0);
  Footing footing{give.hips, tilt_of(give)};
  for (std::size_t leg = 0; leg < legs_.size(); ++leg) {
    const LegFrame& frame = legs_[leg];
    const Vec3d free = frame.ankle() - frame.hip;
    Vec3d line = line_of(leg, give);
    // Nothing holds a foot in the air, so its leg gives way before it turns far.
    const double turn = turn_along(frame, line);
    if (!frame.is_planted && turn > most_turn_in_air) {
      const double allowed = std::lerp(most_turn_in_air, turn, std::pow(frame.hold, 8));
      line = lerp(free, line, largest_share([&](double share) {
                    return turn_along(frame, lerp(free, line, share)) <= allowed;
                  }));
    }
    const auto [thigh, shin] = bones_along(frame, line);
    const Quatd swing = rotation_between(free, line);
    const auto turn_of = [&](const Vec3d& from, const Vec3d& to) {
      return mul(swing, rotation_between(transform_vector(from, swing), to));
    };
    footing.turns.push_back({turn_of(frame.knee - frame.hip, thigh),
                             turn_of(frame.ankle() - frame.knee, shin), heel_turn(leg, give)});
  }
  return footing;
}

}  // namespace rigor::edit::retargeting
