#include "gait/staging.hpp"

#include <algorithm>

namespace rigor::edit {
namespace {

// Shares of the body's height.
constexpr double on_the_spot = 0.2;
constexpr double same_spot = 0.05;

/// The turn from one pose of the hips to another. None if either has no size.
Quatd turn_between(const Affined& from, const Affined& to) {
  if (!try_inverse(from) || !try_inverse(to)) return {};
  return mul(inverse(nearest_vq(from).value.rotation), nearest_vq(to).value.rotation);
}

}  // namespace

double Staging::apart(const Vec3d& a, const Vec3d& b) const {
  return length(body_.over_ground(a - b)) / body_.height;
}

Vec3d Staging::start_of(const Footwork& footwork) const {
  return body_.over_ground(footwork.hips[0].origin - rest_);
}

void Staging::add_held(const Footwork& footwork) { held_.push_back(footwork.hips[0]); }

bool Staging::lies(const Affined& hips) const {
  return body_.ground && body_.level(rest_ - hips.origin) > body_.heights[*body_.hips] / 2;
}

bool Staging::is_across_stage(const Footwork& footwork, const Travel& travel) const {
  const Vec3d& start = footwork.hips[0].origin;
  // A body that stands still or lies may be its own length away.
  return apart(start, rest_) > (travel.is_still() || lies(footwork.hips[0]) ? 1 : on_the_spot) &&
         std::ranges::none_of(
             held_, [&](const Affined& hips) { return apart(start, hips.origin) < 2 * same_spot; });
}

bool Staging::lies_down_or_gets_up(const Footwork& footwork) const {
  const std::vector<Affined>& hips = footwork.hips;
  const std::size_t last = footwork.timeline.last();
  const bool rises = body_.level(hips[last].origin - hips[0].origin) > 0;
  const Vec3d tilted = transform_vector(body_.up, turn_between(hips[0], hips[last]));
  const bool changes_posture =
      body_.level(tilted) < std::cos(radians(55.0)) || lies(hips[0]) != lies(hips[last]);
  // One that sets off, to crawl or to run, is still on its way at its end.
  const double pace = apart(hips[last].origin, hips[last - 1].origin) / footwork.timeline.step;
  return changes_posture && pace < 0.3 && apart(hips[rises ? last : 0].origin, rest_) < on_the_spot;
}

bool Staging::stays_on_spot(const Footwork& footwork, const Travel& travel) const {
  const std::vector<Affined>& hips = footwork.hips;
  const auto is_far = [&](const Affined& at) { return apart(at.origin, hips[0].origin) > 1; };
  if (!travel.is_one_shot || std::ranges::any_of(hips, is_far)) return false;
  const auto is_its_end = [&](const Affined& held) {
    return length(held.origin - hips.back().origin) < same_spot * body_.height &&
           std::abs(turn_between(held, hips.back()).w) > std::cos(radians(10.0) / 2);
  };
  return lies_down_or_gets_up(footwork) || std::ranges::any_of(held_, is_its_end);
}

}  // namespace rigor::edit
