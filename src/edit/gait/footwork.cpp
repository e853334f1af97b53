#include "gait/footwork.hpp"

#include <algorithm>
#include <limits>

namespace rigor::edit {
namespace {

// Lengths are shares of the body's height, and speeds are so many heights a second.

/// A foot that is slower than this is still, however slowly the body moves.
constexpr double still_speed = 0.14;
/// A foot may also slip by this share of the body's speed. One in the air has twice that speed.
constexpr double still_share = 0.25;
/// In a walk on the spot nothing showed the animator how fast the ground goes, and a low foot need
/// only go with it at this share of its speed.
constexpr double treadmill_share = 0.2;
/// A heel strikes at about this speed, and the foot takes this long to come to rest.
constexpr double strike_speed = 0.45;
constexpr double strike_seconds = 0.04;
/// A sole that is no further than this above the floor is on it.
constexpr double low_height = 0.035;
constexpr double shortest_contact_seconds = 0.03;
constexpr double longest_stumble_seconds = 0.07;

constexpr double no_level = std::numeric_limits<double>::max();

Vec3d velocity_at(std::span<const Affined> path, std::size_t sample, const Timeline& timeline) {
  const std::size_t reach = timeline.steps_in(1.0 / 60);
  const std::size_t from = sample - std::min(sample, reach);
  const std::size_t to = std::min(sample + reach, timeline.last());
  if (from == to) return {};
  return (path[to].origin - path[from].origin) / (timeline.times[to] - timeline.times[from]);
}

double median_of(std::vector<double> values) {
  const auto middle = values.begin() + std::ssize(values) / 2;
  std::ranges::nth_element(values, middle);
  return *middle;
}

Vec3d median_of(std::span<const Vec3d> vectors) {
  Vec3d median;
  for (std::size_t axis = 0; axis < 3 && !vectors.empty(); ++axis) {
    std::vector<double> values;
    for (const Vec3d& v : vectors) values.push_back(v[axis]);
    median[axis] = median_of(std::move(values));
  }
  return median;
}

class ContactFinder {
 public:
  explicit ContactFinder(Footwork& footwork)
      : work_(footwork), body_(footwork.body), timeline_(footwork.timeline) {
    for (const Affined& hips : work_.hips) {
      const double away = length(body_.over_ground(hips.origin - work_.hips[0].origin));
      travels_ = travels_ || away > 0.25 * body_.height;
    }
  }

  /// In a clip whose hips stay where they are, the ground moves as the lowest foot does, provided
  /// that this carries it well beyond where any foot gets to.
  void find_ground() {
    if (travels_) return;
    std::vector<double> lowest;
    lowest.reserve(timeline_.size());
    for (std::size_t i = 0; i < timeline_.size(); ++i) lowest.push_back(lowest_foot(i).soles[i]);
    const double floor = median_of(lowest) + 0.003 * body_.height;
    std::vector<std::size_t> samples;
    std::vector<Vec3d> velocities;
    for (std::size_t i = 0; i < timeline_.size(); ++i) {
      if (lowest[i] > floor) continue;
      samples.push_back(i);
      velocities.push_back(body_.over_ground(velocity_at(lowest_point(i), i, timeline_)));
    }
    std::vector<Vec3d> ground = ground_from(samples, velocities);

    Vec3d passed;
    for (std::size_t i = 0; i < timeline_.last(); ++i) passed += ground[i] * timeline_.step;
    double moved = 0;
    for (const FootPath& foot : work_.feet)
      moved = std::max(moved, length(foot.ankle(timeline_.last()) - foot.ankle(0)));
    const bool is_gait = feet_alternate(normalize(passed)) || length(passed) > body_.height;
    if (is_gait && length(passed) > 0.15 * body_.height + 1.2 * moved)
      work_.ground_velocities = std::move(ground);
  }

  /// Each foot has a floor of its own, since few clips are true to one, but none is far above the
  /// lowest. A character that hangs in the air all through a clip has only the world's.
  void find_contacts() {
    std::vector<double> floors;
    for (FootPath& foot : work_.feet) {
      foot.contacts = still_spans(foot);
      double& floor = floors.emplace_back(no_level);
      for (const Span span : foot.contacts) floor = std::min(floor, foot.level_in(span));
      floor = not_underground(floor);
    }
    const double lowest = body_.ground && !travels_ ? *body_.ground : std::ranges::min(floors);
    const double low = low_height * body_.height;
    for (std::size_t i = 0; i < floors.size(); ++i) {
      FootPath& foot = work_.feet[i];
      const double highest = std::min(floors[i] + low, lowest + 2 * low);
      std::erase_if(foot.contacts, [&](Span span) {
        return foot.level_in(span) > highest && !is_on_step(foot, span);
      });
      drop_flicks(foot);
    }
  }

  /// A steady ground goes at the mean speed of the feet that are planted on it.
  void refine_ground() {
    std::vector<Vec3d>& ground = work_.ground_velocities;
    if (!work_.is_on_treadmill() || std::ranges::count(ground, ground[0]) < std::ssize(ground))
      return;
    Vec3d slid;
    double seconds = 0;
    for (std::size_t foot = 0; foot < work_.feet.size(); ++foot) {
      for (const Span span : work_.feet[foot].contacts) {
        slid += work_.drift(foot, span).back();
        seconds += timeline_.step * static_cast<double>(span.steps());
      }
    }
    Vec3d mean = seconds > 0 ? ground[0] + slid / seconds : ground[0];
    // Feet that cross or splay a little do not make a walk a diagonal one.
    const double speed = length(mean);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (std::abs(mean[axis]) < speed / 8) mean[axis] = 0;
    }
    ground.assign(ground.size(), mean);
  }

 private:
  [[nodiscard]] const FootPath& lowest_foot(std::size_t sample) const {
    return *std::ranges::min_element(work_.feet, {},
                                     [&](const FootPath& foot) { return foot.soles[sample]; });
  }

  [[nodiscard]] const std::vector<Affined>& lowest_point(std::size_t sample) const {
    return *std::ranges::min_element(
        lowest_foot(sample).points, {},
        [&](const std::vector<Affined>& path) { return body_.level(path[sample].origin); });
  }

  /// One velocity if most of those seen agree on it, and otherwise the usual one about each time.
  [[nodiscard]] std::vector<Vec3d> ground_from(std::span<const std::size_t> samples,
                                               std::span<const Vec3d> velocities) const {
    const Vec3d usual = median_of(velocities);
    std::vector<Vec3d> ground(timeline_.size(), usual);
    const auto agrees = [&](const Vec3d& v) { return length(v - usual) < length(usual) * 0.6; };
    if (timeline_.seconds() < 1.5 ||
        4 * std::ranges::count_if(velocities, agrees) > 3 * std::ssize(velocities))
      return ground;
    const std::size_t reach = timeline_.steps_in(0.4);
    const std::size_t stride = timeline_.steps_in(0.05);
    for (std::size_t i = 0; i < ground.size(); ++i) {
      const auto from = std::ranges::lower_bound(samples, i - std::min(i, reach)) - samples.begin();
      const auto to = std::ranges::upper_bound(samples, i + reach) - samples.begin();
      ground[i] = i % stride == 0 ? median_of(velocities.subspan(from, to - from)) : ground[i - 1];
    }
    return ground;
  }

  /// A foot that sinks through the world's ground does not take the floor with it.
  [[nodiscard]] double not_underground(double level) const {
    return body_.ground && !travels_ ? std::max(level, *body_.ground) : level;
  }

  /// Whether some feet pass each other along `direction`, as they do not in a stagger or a slip.
  [[nodiscard]] bool feet_alternate(const Vec3d& direction) const {
    return std::ranges::any_of(work_.feet, [&](const FootPath& foot) {
      std::vector<double> leads;
      leads.reserve(timeline_.size());
      for (std::size_t i = 0; i < timeline_.size(); ++i)
        leads.push_back(dot(foot.ankle(i) - work_.feet[0].ankle(i), direction));
      const auto [least, most] = std::ranges::minmax(leads);
      return most - least > 0.15 * body_.height;
    });
  }

  [[nodiscard]] bool is_still(const FootPath& foot, std::size_t sample) const {
    const Vec3d& ground = work_.ground_velocities[sample];
    const double pace = length(body_.over_ground(velocity_at(work_.hips, sample, timeline_)));
    const double slow = std::max(still_speed * body_.height, travels_ ? still_share * pace : 0);
    return std::ranges::any_of(foot.points, [&](const std::vector<Affined>& path) {
      const Vec3d velocity = velocity_at(path, sample, timeline_);
      const bool goes_with_ground =
          length(ground) > slow && dot(velocity, ground) > treadmill_share * dot(ground, ground);
      return goes_with_ground || length(velocity - ground) < slow;
    });
  }

  /// Starts a contact as the heel strikes, a moment before the foot is still.
  void add_strike(const FootPath& foot, Span& span) const {
    const double highest = foot.level_in(span) + low_height * body_.height / 2;
    for (std::size_t n = timeline_.steps_in(strike_seconds); n > 0 && span.first > 0; --n) {
      const std::size_t i = span.first - 1;
      const Vec3d heel = velocity_at(foot.points.back(), i, timeline_) - work_.ground_velocities[i];
      if (foot.soles[i] > highest || length(heel) > strike_speed * body_.height) return;
      span.first = i;
    }
  }

  /// The spans in which the foot is still, without those parts in which it has drifted upwards.
  [[nodiscard]] std::vector<Span> still_spans(const FootPath& foot) const {
    std::vector<bool> still(timeline_.size());
    for (std::size_t i = 0; i < still.size(); ++i) still[i] = is_still(foot, i);
    for (const Span span : spans_of(still)) {
      const double highest = not_underground(foot.level_in(span)) + low_height * body_.height;
      for (std::size_t i = span.first; i <= span.last; ++i) still[i] = foot.soles[i] < highest;
    }
    std::vector<Span> spans = spans_of(still, timeline_.steps_in(longest_stumble_seconds));
    // What is left of a contact at either end of the clip may be as short as it likes, if it goes
    // on at the other.
    const bool wraps = still.front() && still.back();
    std::erase_if(spans, [&](Span span) {
      const bool is_cut = span.first == 0 || span.last == timeline_.last();
      return span.steps() < timeline_.steps_in(shortest_contact_seconds) && !(is_cut && wraps);
    });
    for (Span& span : spans) {
      // A moment of stillness in the air may have been joined to a contact, as a stumble is.
      const double highest = not_underground(foot.level_in(span)) + low_height * body_.height;
      while (foot.soles[span.first] > highest) ++span.first;
      while (foot.soles[span.last] > highest) --span.last;
      add_strike(foot, span);
    }
    return spans;
  }

  /// A toe that flicks back as its foot lifts goes with the ground for a moment, above the floor.
  void drop_flicks(FootPath& foot) const {
    if (foot.contacts.empty() || !work_.is_on_treadmill()) return;
    const Span longest = std::ranges::max(foot.contacts, {}, &Span::steps);
    std::erase_if(foot.contacts, [&](Span span) {
      return span.steps() < std::min(timeline_.steps_in(0.1), longest.steps() / 4) &&
             foot.level_in(span) > foot.level_in(longest) + low_height * body_.height / 2;
    });
  }

  /// Whether the foot stands on something above the floor, such as a stair: at some time it is the
  /// lowest, so that nothing else can be bearing the body.
  [[nodiscard]] bool is_on_step(const FootPath& foot, Span span) const {
    if (!travels_) return false;
    const double level = foot.level_in(span) - low_height * body_.height;
    const double rise = body_.level(work_.hips.back().origin - work_.hips[0].origin);
    // A flight of stairs may start or end with one foot a step above the other.
    const bool is_top_step = std::abs(rise) > 0.1 * body_.height &&
                             (rise > 0 ? span.last == timeline_.last() : span.first == 0);
    std::size_t bearing = 0;
    for (std::size_t i = span.first; i <= span.last; ++i)
      bearing += lowest_foot(i).soles[i] > level ? 1 : 0;
    return bearing > timeline_.steps_in(0.12) || (is_top_step && span.steps() > 2);
  }

  Footwork& work_;
  const Body& body_;
  const Timeline& timeline_;
  bool travels_ = false;  ///< The hips leave the spot where they start.
};

std::vector<Span> spans_in(const doc::Channel& contact, const Timeline& timeline) {
  const Keys<double> keys(contact.interpolation, contact.times, contact.values);
  std::vector<bool> planted;
  planted.reserve(timeline.size());
  // Rounding may have put a key just after the time that it was made for.
  for (const double time : timeline.times)
    planted.push_back(keys.at(time + timeline.step / 8) >= 0.5);
  return spans_of(planted);
}

}  // namespace

double FootPath::level_in(Span span) const {
  return std::ranges::min(std::span(soles).subspan(span.first, span.steps() + 1));
}

Footwork::Footwork(const Body& of_body, const doc::Clip& clip, const Motion& motion)
    : body(of_body), timeline(clip), feet(body.feet.size()), ground_velocities(timeline.size()) {
  resample(motion);
  if (feet.empty()) return;
  ContactFinder finder(*this);
  finder.find_ground();
  finder.find_contacts();
  for (const doc::Channel& channel : clip.channels) {
    for (std::size_t foot = 0; foot < feet.size(); ++foot) {
      if (is_contact(channel) && channel.node == body.feet[foot].ankle())
        feet[foot].contacts = spans_in(channel, timeline);
    }
  }
  finder.refine_ground();
}

void Footwork::resample(const Motion& motion) {
  std::vector<std::uint32_t> nodes{*body.hips};
  for (const Foot& foot : body.feet)
    nodes.insert(nodes.end(), foot.points.begin(), foot.points.end());
  std::vector<std::vector<Affined>> paths = motion.sample(nodes, timeline.times);
  auto next = paths.begin();
  hips = std::move(*next++);
  for (std::size_t foot = 0; foot < feet.size(); ++foot) {
    FootPath& path = feet[foot];
    path.points.clear();
    path.soles.assign(timeline.size(), no_level);
    for (const double height : body.feet[foot].heights) {
      const std::vector<Affined>& places = path.points.emplace_back(std::move(*next++));
      for (std::size_t i = 0; i < places.size(); ++i)
        path.soles[i] = std::min(path.soles[i], body.level(places[i].origin) - height);
    }
    std::vector<Affined> heels = path.points[0];
    for (Affined& heel : heels) heel.origin = transform_point(body.feet[foot].heel, heel);
    path.points.push_back(std::move(heels));
  }
}

std::vector<Vec3d> Footwork::drift(std::size_t foot, Span span) const {
  std::vector<Vec3d> slid(1);
  for (std::size_t i = span.first; i < span.last; ++i) {
    std::optional<Vec3d> least;
    for (const std::vector<Affined>& path : feet[foot].points) {
      const Vec3d move = body.over_ground(path[i + 1].origin - path[i].origin) -
                         ground_velocities[i] * timeline.step;
      if (!least || length(move) < length(*least)) least = move;
    }
    slid.push_back(slid.back() + *least);
  }
  return slid;
}

double Footwork::slide(std::size_t foot, Span span) const {
  double furthest = 0;
  for (const Vec3d& slid : drift(foot, span)) furthest = std::max(furthest, length(slid));
  return furthest;
}

bool Footwork::is_on_treadmill() const {
  return std::ranges::any_of(ground_velocities, [](const Vec3d& v) { return v != Vec3d{}; });
}

std::vector<Contact> list_contacts(const Footwork& footwork) {
  const std::vector<double>& times = footwork.timeline.times;
  std::vector<Contact> contacts;
  for (std::size_t foot = 0; foot < footwork.feet.size(); ++foot) {
    for (const Span span : footwork.feet[foot].contacts) {
      contacts.push_back({.foot = footwork.body.feet[foot].ankle(),
                          .start = static_cast<float>(times[span.first]),
                          .end = static_cast<float>(times[span.last]),
                          .place = footwork.feet[foot].ankle(span.middle()),
                          .slide = footwork.slide(foot, span)});
    }
  }
  return contacts;
}

}  // namespace rigor::edit
