#include "gait/travel.hpp"

#include <algorithm>

namespace rigor::edit {
namespace {

// Lengths are shares of the body's height.

/// A foot that comes down nearer than this to where it was has not moved on.
constexpr double shortest_step = 0.05;
constexpr double least_lift = 0.005;
constexpr double least_foot_turn = radians(35.0);
/// The hips of a steady gait stay this close to a line or an arc.
constexpr double widest_sway = 0.06;
constexpr double least_climb = 0.08;
/// Hips swing by this much in a stride, so a clip that ends turned by less goes straight.
constexpr double least_turn = radians(10.0);
/// Both feet are down for less time than this between the steps of a walk.
constexpr double shortest_pause_seconds = 0.4;
/// No jump keeps a body in the air for longer, on its way up or down.
constexpr double longest_flight_seconds = 1;
/// What repeats within this time is the gait.
constexpr double stride_seconds = 1;

template <class Value>
Value mix(const Value& a, const Value& b, double share) {
  return a + (b - a) * share;
}

/// How much of the way from one end of `span` to the other `path` has come, at each sample.
std::vector<double> progress(std::span<const Vec3d> path, Span span, const Body& body) {
  std::vector<double> come{0};
  for (std::size_t i = span.first; i < span.last; ++i)
    come.push_back(come.back() + length(path[i + 1] - path[i]) + 1e-6 * body.height);
  const double whole = come.back();
  for (double& share : come) share = whole > 0 ? share / whole : 0;
  return come;
}

/// Offsets that all stay within `distance` are none.
void drop_if_near(std::vector<Vec3d>& offsets, double distance) {
  if (std::ranges::all_of(offsets, [&](const Vec3d& offset) { return length(offset) < distance; }))
    std::ranges::fill(offsets, Vec3d{});
}

/// Where the feet are, and when they move on.
struct Steps {
  std::vector<Vec3d> stances{};  ///< At each time, the mean of each foot's last footprint.
  std::vector<bool> is_moving{};
  bool has_fixed_foot = false;  ///< One of the feet never moves on.
  bool has_stride = false;      ///< One of them goes from a contact to another somewhere else.
};

Vec3d centre_of(const FootPath& foot, std::size_t sample) {
  Vec3d sum;
  for (const std::vector<Affined>& path : foot.points) sum += path[sample].origin;
  return sum / static_cast<double>(foot.points.size());
}

void add_steps_of(const Footwork& work, std::size_t index, Steps& steps) {
  const Body& body = work.body;
  const FootPath& foot = work.feet[index];
  const std::size_t last = work.timeline.last();
  const std::vector<double> headings = headings_of(foot.points[0], body.up);
  // A foot that is in the air at an end of the clip counts as having a footprint there.
  std::vector<Span> prints = foot.contacts;
  const bool starts_down = !prints.empty() && prints.front().first == 0;
  const bool ends_down = !prints.empty() && prints.back().last == last;
  if (!starts_down) prints.insert(prints.begin(), {0, 0});
  if (!ends_down) prints.push_back({last, last});

  std::size_t at = 0;  // When the foot was in the footprint that it has not yet left.
  std::size_t filled = 0;
  const auto stay_until = [&](std::size_t end) {
    for (; filled < end; ++filled)
      steps.stances[filled] += centre_of(foot, at) / static_cast<double>(work.feet.size());
  };
  const auto move_on = [&](Span during, std::size_t to) {
    for (std::size_t i = during.first + 1; i <= during.last; ++i) steps.is_moving[i] = true;
    stay_until(during.last);
    at = to;
  };
  const auto is_lifted = [&](Span swing) {
    const double top = std::ranges::max(std::span(foot.soles).subspan(swing.first, swing.steps()));
    return top > foot.level_in(swing) + least_lift * body.height;
  };
  for (std::size_t k = 0; k < prints.size(); ++k) {
    const Span print = prints[k];
    const bool is_stride = k > (starts_down ? 0 : 1) && (k + 1 < prints.size() || ends_down);
    const Vec3d step = centre_of(foot, print.middle()) - centre_of(foot, at);
    const bool has_left =
        length(is_stride ? step : body.over_ground(step)) > shortest_step * body.height ||
        std::abs(headings[print.first] - headings[at]) > least_foot_turn;
    if (k > 0 && has_left) {
      move_on({prints[k - 1].last, print.first}, print.middle());
      steps.has_stride |= is_stride && is_lifted({prints[k - 1].last, print.first});
    }
    const bool glides = length(work.drift(index, print).back()) > 2 * shortest_step * body.height;
    if (glides || std::abs(headings[print.last] - headings[at]) > 2 * least_foot_turn)
      move_on(print, print.last);
  }
  steps.has_fixed_foot |= at == 0 && !foot.contacts.empty();
  stay_until(last + 1);
}

Steps find_steps(const Footwork& work) {
  Steps steps{std::vector<Vec3d>(work.timeline.size()),
              std::vector<bool>(work.timeline.size(), work.feet.empty())};
  for (std::size_t foot = 0; foot < work.feet.size(); ++foot) add_steps_of(work, foot, steps);
  return steps;
}

class TravelFinder {
 public:
  TravelFinder(const Footwork& footwork, const Motion& motion)
      : work_(footwork),
        body_(footwork.body),
        timeline_(footwork.timeline),
        motion_(motion),
        ends_(compare_ends(footwork, motion)),
        steps_(find_steps(footwork)),
        headings_(headings_of(footwork.hips, body_.up)) {
    for (const Affined& hips : work_.hips) path_.push_back(hips.origin - work_.hips[0].origin);
  }

  [[nodiscard]] Travel find() const {
    if (goes_nowhere()) return still();
    if (std::optional<Travel> authored = follow_root()) return *std::move(authored);
    if (steps_.has_fixed_foot) return still();
    std::optional<Travel> travel = ends_.are_alike ? fit_cycle() : std::nullopt;
    if (!travel) travel = follow_hips();
    // Hips that bob and sway over a treadmill, or over a shuffle, stay where they are.
    drop_if_near(travel->offsets, (work_.is_on_treadmill() ? 0.25 : shortest_step) * body_.height);
    travel->is_one_shot = !ends_.are_alike;
    return *std::move(travel);
  }

 private:
  [[nodiscard]] Travel still() const {
    return {std::vector<Vec3d>(timeline_.size()), std::vector<double>(timeline_.size()), true};
  }

  [[nodiscard]] bool goes_nowhere() const {
    return !steps_.has_stride && length(path_.back()) < 0.02 * body_.height &&
           std::abs(headings_.back()) < least_turn;
  }

  /// The motion of a node on the ground above the hips, if the animator moved one along with them.
  [[nodiscard]] std::optional<Travel> follow_root() const {
    const std::span<const doc::Node> nodes = motion_.nodes();
    for (doc::Index node = parent_of(nodes[*body_.hips]); node; node = parent_of(nodes[*node])) {
      if (!body_.ground || std::abs(body_.heights[*node]) > 0.1 * body_.height ||
          !motion_.animates(*node, Part::translation))
        continue;
      const std::vector<Affined> root = motion_.sample(std::array{*node}, timeline_.times)[0];
      const Vec3d net = root.back().origin - root[0].origin;
      const bool rises = std::abs(body_.level(net)) > least_climb * body_.height;
      if (length(body_.over_ground(net)) < shortest_step * body_.height ||
          length(body_.over_ground(net - path_.back())) > 0.3 * body_.height)
        continue;
      Travel travel{.headings = headings_of(root, body_.up)};
      const Vec3d to_hips = body_.over_ground(work_.hips[0].origin - root[0].origin);
      for (std::size_t i = 0; i < root.size(); ++i) {
        const Vec3d offset = root[i].origin - root[0].origin;
        travel.offsets.push_back((rises ? offset : body_.over_ground(offset)) - to_hips +
                                 transform_vector(to_hips, about_up(travel.headings[i])));
      }
      return travel;
    }
    return {};
  }

  [[nodiscard]] Quatd about_up(double angle) const { return from_axis_angle(body_.up, angle); }

  /// Whether hips that end `rise` higher than they start do so over one floor, as in a landing, a
  /// take-off or a crouch: the feet stand on one level, and leave it for no longer than in a jump.
  [[nodiscard]] bool keeps_to_one_floor(double rise) const {
    std::vector<double> levels;
    Span planted{timeline_.last(), 0};
    for (const FootPath& foot : work_.feet) {
      for (const Span span : foot.contacts) {
        levels.push_back(foot.level_in(span));
        planted = {std::min(planted.first, span.first), std::max(planted.last, span.last)};
      }
    }
    if (levels.empty()) return false;
    const auto [low, high] = std::ranges::minmax(levels);
    const std::size_t in_the_air = rise > 0 ? timeline_.last() - planted.last : planted.first;
    const double seconds = timeline_.step * static_cast<double>(in_the_air);
    const bool is_fall = -rise > body_.height * seconds;
    return high - low < std::abs(rise) / 3 && (seconds < longest_flight_seconds || is_fall);
  }

  /// From the start to the end of a clip whose ends are alike. A small rise is only a bob. Where
  /// the closing frame is missing, a few degrees off a straight course are that frame's sway.
  [[nodiscard]] Vec3d cycle_offset() const {
    Vec3d net = body_.over_ground(path_.back());
    const double sway = std::min(length(net) / 30, widest_sway * body_.height);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (ends_.lack_closing_frame && std::abs(net[axis]) < sway) net[axis] = 0;
    }
    const double rise = body_.level(path_.back());
    const bool is_climb = std::abs(rise) > least_climb * body_.height && !keeps_to_one_floor(rise);
    return is_climb ? net + body_.up * rise : net;
  }

  /// The line or the arc that the hips keep closer to, if they keep close to either.
  [[nodiscard]] std::optional<Travel> fit_cycle() const {
    const double turn = std::abs(headings_.back()) < least_turn ? 0 : headings_.back();
    const Vec3d net = cycle_offset();
    const Vec3d chord = body_.over_ground(net);
    std::optional<Travel> best;
    double least = widest_sway * body_.height;
    for (const double bend : {0.0, turn}) {
      Travel travel{.is_steady = true};
      std::vector<Vec3d> sways;
      Vec3d mean;
      for (std::size_t i = 0; i < timeline_.size(); ++i) {
        const double share = timeline_.share(i);
        // The chord to a point of an arc is shorter than the whole one, and turned from it.
        const double scale = bend == 0 ? share : std::sin(share * bend / 2) / std::sin(bend / 2);
        travel.offsets.push_back(transform_vector(chord * scale, about_up((share - 1) * bend / 2)) +
                                 (net - chord) * share);
        travel.headings.push_back(turn * share);
        const Vec3d sway = path_[i] - travel.offsets[i];
        sways.push_back(net == chord ? body_.over_ground(sway) : sway);
        mean += sways[i] / static_cast<double>(timeline_.size());
      }
      double widest = 0;
      for (std::size_t i = 0; i < sways.size(); ++i) {
        // A turn that is made all at once, or there and back, is no steady one.
        const double lag = std::abs(headings_[i] - travel.headings[i]) / radians(30.0);
        widest = std::max({widest, length(sways[i] - mean),
                           turn != 0 && lag > 1 ? lag * widest_sway * body_.height : 0});
      }
      if (widest < least) {
        least = widest;
        best = std::move(travel);
      }
    }
    return best;
  }

  /// The hips' path over the ground, without their sway from side to side.
  [[nodiscard]] std::vector<Vec3d> without_sway() const {
    std::vector<Vec3d> path = path_;
    for (Vec3d& place : path) place = body_.over_ground(place);
    const std::size_t reach = timeline_.steps_in(stride_seconds / 2);
    // A mean cuts the corners of a bend, and the mean of that cuts as much again.
    const std::vector<Vec3d> once = smoothed(path, reach);
    const std::vector<Vec3d> twice = smoothed(once, reach);
    std::vector<Vec3d> result = path;
    for (std::size_t i = 1; i < timeline_.last(); ++i) {
      const Vec3d velocity = (once[i + 1] - once[i - 1]) / (2 * timeline_.step * body_.height);
      const Vec3d side = normalize(cross(body_.up, velocity));
      const double widest = widest_sway * body_.height * std::min(length(velocity), 0.5);
      const double sway = dot(path[i] - (once[i] * 2.0 - twice[i]), side);
      result[i] -= side * std::clamp(sway, -widest, widest);
    }
    return result;
  }

  /// Whether the foot stands on two levels, and the hips rise with it, as they do not on tiptoe.
  [[nodiscard]] bool climbs(const FootPath& foot) const {
    if (foot.contacts.empty()) return false;
    const auto [low, high] =
        std::ranges::minmax(foot.contacts, {}, [&](Span span) { return foot.level_in(span); });
    const double rise = foot.level_in(high) - foot.level_in(low);
    return rise > least_climb * body_.height &&
           body_.level(path_[high.middle()] - path_[low.middle()]) > 0.7 * rise;
  }

  /// The level of what the feet stand on at each time, from zero. Empty if that is one floor.
  [[nodiscard]] std::vector<double> floor_levels() const {
    std::map<std::size_t, double> levels;
    for (const FootPath& foot : work_.feet) {
      if (!climbs(foot)) return {};
      for (const Span span : foot.contacts) levels[span.middle()] = foot.level_in(span);
    }
    std::vector<double> floor;
    for (std::size_t i = 0; i < timeline_.size() && !levels.empty(); ++i) {
      const auto next = levels.upper_bound(i);
      const auto& [from, level] = *(next == levels.begin() ? next : std::prev(next));
      floor.push_back(level - levels.begin()->second);
      if (next == levels.begin() || next == levels.end()) continue;
      floor.back() += (next->second - level) * static_cast<double>(i - from) /
                      static_cast<double>(next->first - from);
    }
    return floor;
  }

  /// The hips' path and heading, with the climb in it and the gait taken out.
  [[nodiscard]] Travel smooth_hips() const {
    Travel travel{without_sway(), smoothed(headings_, timeline_.steps_in(stride_seconds / 4))};
    std::vector<double> floor = floor_levels();
    if (floor.empty() && ends_.are_alike &&
        length(travel.offsets.back()) > shortest_step * body_.height) {
      floor = progress(travel.offsets, {0, timeline_.last()}, body_);
      for (double& level : floor) level *= body_.level(cycle_offset());
    }
    for (std::size_t i = 0; i < floor.size(); ++i) travel.offsets[i] += body_.up * floor[i];
    const auto is_swing = [](double heading) { return std::abs(heading) < 3 * least_turn; };
    if (std::abs(headings_.back()) < 1.5 * least_turn &&
        std::ranges::all_of(travel.headings, is_swing))
      travel.headings = still().headings;
    return travel;
  }

  /// The spans in which no foot moves on.
  [[nodiscard]] std::vector<Span> find_pauses() const {
    std::vector<Span> pauses;
    std::size_t from = 0;
    for (const Span walk : spans_of(steps_.is_moving, timeline_.steps_in(shortest_pause_seconds))) {
      if (walk.first > from + 1) pauses.push_back({from, walk.first - 1});
      from = walk.last;
    }
    if (from < timeline_.last()) pauses.push_back({from, timeline_.last()});
    // A pause that is cut short by an end of the clip may be only a part of a stride.
    std::erase_if(pauses, [&](Span pause) {
      const double moved = length(body_.over_ground(path_[pause.last] - path_[pause.first]));
      const double seconds = timeline_.step * static_cast<double>(pause.steps());
      return seconds < shortest_pause_seconds && moved > 0.2 * body_.height * seconds;
    });
    return pauses;
  }

  /// In a pause the root rests where the feet are. In between it keeps the hips' pace, and makes up
  /// the difference as it goes.
  [[nodiscard]] Travel follow_hips() const {
    Travel hips = smooth_hips();
    const std::vector<Span> pauses = find_pauses();
    if (pauses.empty()) return hips;
    const std::size_t last = timeline_.last();
    // The root is under the hips at this time, and keeps that place among the feet.
    const std::size_t standing = pauses[0].first == 0         ? 0
                                 : pauses.back().last == last ? last
                                                              : pauses[0].middle();
    Travel travel = hips;
    std::size_t from = 0;
    const auto walk_to = [&](std::size_t to, const Vec3d& shift, double twist) {
      const Vec3d first_shift = travel.offsets[from] - hips.offsets[from];
      const double first_twist = travel.headings[from] - hips.headings[from];
      const std::vector<double> shares = progress(hips.offsets, {from, to}, body_);
      for (std::size_t i = from; i <= to; ++i) {
        travel.offsets[i] = hips.offsets[i] + mix(first_shift, shift, shares[i - from]);
        travel.headings[i] = hips.headings[i] + mix(first_twist, twist, shares[i - from]);
      }
    };
    for (const Span pause : pauses) {
      const std::size_t at = pause.first == 0 ? 0 : pause.last == last ? last : pause.middle();
      const Vec3d by_feet = hips.offsets[standing] + steps_.stances[at] - steps_.stances[standing];
      const Vec3d lean = body_.over_ground(hips.offsets[at] - by_feet);
      // Hips that end about over the feet end over the root too, so that the next clip fits.
      const bool is_upright = at == last && length(lean) < 0.1 * body_.height;
      const Vec3d place = is_upright ? hips.offsets[at] : hips.offsets[at] - lean;
      walk_to(pause.first, place - hips.offsets[pause.first],
              hips.headings[at] - hips.headings[pause.first]);
      for (std::size_t i = pause.first; i <= pause.last; ++i) {
        travel.offsets[i] = place;
        travel.headings[i] = hips.headings[at];
      }
      from = pause.last;
    }
    if (from < last) walk_to(last, travel.offsets[from] - hips.offsets[from], 0);
    return travel;
  }

  const Footwork& work_;
  const Body& body_;
  const Timeline& timeline_;
  const Motion& motion_;
  Ends ends_;
  Steps steps_;
  std::vector<double> headings_;  ///< Of the hips.
  std::vector<Vec3d> path_;       ///< Of the hips, from where they start.
};

}  // namespace

bool Travel::turns() const {
  return std::ranges::any_of(headings, [](double heading) { return std::abs(heading) > 1e-6; });
}

bool Travel::is_still() const {
  return !turns() && std::ranges::count(offsets, Vec3d{}) == std::ssize(offsets);
}

Travel find_travel(const Footwork& footwork, const Motion& motion, bool with_turn) {
  Travel travel = TravelFinder(footwork, motion).find();
  if (!with_turn) std::ranges::fill(travel.headings, 0);
  return travel;
}

void catch_up(Travel& travel, const Footwork& footwork, const Vec3d& aside) {
  const Body& body = footwork.body;
  std::vector<Vec3d>& offsets = travel.offsets;
  if (!travel.is_one_shot || length(aside) < 2 * shortest_step * body.height ||
      std::ranges::count(offsets, Vec3d{}) == std::ssize(offsets))
    return;
  // This is how far from its root the body would end.
  const Vec3d gone = footwork.hips.back().origin - footwork.hips[0].origin;
  const Vec3d left = aside + transform_vector(body.over_ground(gone - offsets.back()),
                                              from_axis_angle(body.up, -travel.headings.back()));
  const std::vector<double> shares = progress(offsets, {0, offsets.size() - 1}, body);
  for (std::size_t i = 0; i < offsets.size(); ++i)
    offsets[i] += transform_vector(left * shares[i], from_axis_angle(body.up, travel.headings[i]));
  if (!travel.turns()) drop_if_near(offsets, 2 * shortest_step * body.height);
}

RootMotion to_root_motion(const Travel& travel, const Footwork& footwork, const Vec3d& origin) {
  const Body& body = footwork.body;
  const Timeline& timeline = footwork.timeline;
  const Vec3d pivot = body.over_ground(footwork.hips[0].origin) - origin;
  std::vector<float> times;
  std::vector<Vec3d> translations;
  std::vector<Quatd> rotations;
  for (std::size_t i = 0; i < timeline.size(); i += timeline.per_frame) {
    const auto time = static_cast<float>(timeline.times[i]);
    if (!times.empty() && time <= times.back()) continue;
    times.push_back(time);
    rotations.push_back(from_axis_angle(body.up, travel.headings[i]));
    translations.push_back(travel.offsets[i] + pivot - transform_vector(pivot, rotations.back()));
  }
  const Tolerance close{.absolute = 1e-5 * body.height, .of_peak = 1e-6};
  return {
      to_track(reduce_samples<Vec3d>(times, translations, close), *body.hips, Part::translation),
      to_track(reduce_samples<Quatd>(times, rotations, {1e-5}), *body.hips, Part::rotation), origin,
      length(travel.offsets.back()), travel.headings.back()};
}

VQd RootMotion::at(double time) const {
  return {Keys<Quatd>(rotation).at(time), Keys<Vec3d>(translation).at(time) + origin};
}

}  // namespace rigor::edit
