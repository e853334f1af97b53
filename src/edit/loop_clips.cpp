#include <algorithm>

#include "gait/carriers.hpp"
#include "gait/planting.hpp"
#include "gait/travel.hpp"
#include "rigor/edit/loops.hpp"
#include "support/channels.hpp"
#include "support/clip_names.hpp"

namespace rigor::edit {
namespace {

/// The change from one value to another, and a value after a change. That of a rotation is its axis
/// times its angle.
double change_to(double from, double to) { return to - from; }
Vec3d change_to(const Vec3d& from, const Vec3d& to) { return to - from; }
Vec3d change_to(const Quatd& from, const Quatd& to) {
  const AxisAngle<double> turn = to_axis_angle(mul(inverse(from), to));
  return turn.axis * turn.angle;
}
double changed(double value, double change) { return value + change; }
Vec3d changed(const Vec3d& value, const Vec3d& change) { return value + change; }
Quatd changed(const Quatd& value, const Vec3d& change) {
  return mul(value, from_axis_angle(change, length(change)));
}

/// By how much the change in the frame that starts at `after` differs from that in the frame that
/// ends at `before`, beyond what the frames beside them lead one to expect. `at(time)` is the
/// value.
template <class At>
auto kink_between(double before, double after, double frame, At at) {
  const auto pace = [&](double from) { return change_to(at(from), at(from + frame)); };
  const auto in = pace(before - frame);
  const auto out = pace(after);
  return out - in - (pace(after + frame) - out + in - pace(before - 2 * frame)) / 2.0;
}

/// Kinks are measured over whole frames that last about a thirtieth of a second. Over less, the
/// noise of a capture would hide them.
std::size_t kink_steps(const Timeline& timeline) {
  return std::max<std::size_t>(timeline.steps_in(1.0 / 30) / timeline.per_frame, 1) *
         timeline.per_frame;
}

double kink_seconds(const Timeline& timeline) {
  return timeline.step * static_cast<double>(kink_steps(timeline));
}

template <class At>
auto kink_at_seam(const Timeline& timeline, At at) {
  return kink_between(timeline.times.back(), timeline.times.front(), kink_seconds(timeline), at) *
         (timeline.last() < 4 * kink_steps(timeline) ? 0.0 : 1.0);
}

double size_of_change(double change) { return std::abs(change); }
double size_of_change(const Vec3d& change) { return length(change); }

/// The size of the greatest kink away from the seam.
template <class At>
double sharpest_inside(const Timeline& timeline, At at) {
  const std::size_t steps = kink_steps(timeline);
  double sharpest = 0;
  for (std::size_t i = 2 * steps; i + 2 * steps < timeline.size(); i += timeline.per_frame) {
    const double time = timeline.times[i];
    sharpest =
        std::max(sharpest, size_of_change(kink_between(time, time, kink_seconds(timeline), at)));
  }
  return sharpest;
}

/// Where the joints are at the times of a timeline, with the travel taken out.
class InPlace {
 public:
  InPlace(const Footwork& footwork, const Motion& motion)
      : travel(to_root_motion(find_travel(footwork, motion, true), footwork)),
        joints(posed_joints(footwork.body, motion.nodes())),
        timeline_(footwork.timeline),
        motion_(motion),
        places_(timeline_.size()) {}

  /// The path of `joints[index]`, as a function of time.
  [[nodiscard]] auto path(std::size_t index) {
    return [this, index](double time) { return places_at(time)[index]; };
  }

  const RootMotion travel;
  const std::vector<std::uint32_t> joints;

 private:
  const std::vector<Vec3d>& places_at(double time) {
    const double steps = std::round((time - timeline_.times[0]) / timeline_.step);
    const auto sample =
        static_cast<std::size_t>(std::clamp(steps, 0.0, static_cast<double>(timeline_.last())));
    std::vector<Vec3d>& places = places_[sample];
    if (!places.empty()) return places;
    const std::vector<WorldStated> pose = motion_.pose(timeline_.times[sample]);
    const VQd root = travel.at(timeline_.times[sample]);
    for (const std::uint32_t joint : joints)
      places.push_back(inverse_transform_point(pose[joint].origin, root));
    return places;
  }

  const Timeline& timeline_;
  const Motion& motion_;
  std::vector<std::vector<Vec3d>> places_;  ///< Filled when they are first asked for.
};

Seam seam_of(const Footwork& footwork, const Motion& motion) {
  const Timeline& timeline = footwork.timeline;
  const Ends ends = compare_ends(footwork, motion);
  InPlace in_place(footwork, motion);
  Seam seam{.is_cycle = ends.are_alike,
            .lacks_closing_frame = ends.lack_closing_frame,
            .turn = in_place.travel.turn};
  for (std::size_t i = 0; i < in_place.joints.size(); ++i) {
    const auto path = in_place.path(i);
    const double jump = length(path(timeline.times.front()) - path(timeline.times.back()));
    if (jump > seam.distance) seam.node = in_place.joints[i];
    seam.distance = std::max(seam.distance, jump);
    seam.speed =
        std::max(seam.speed, length(kink_at_seam(timeline, path)) / kink_seconds(timeline));
  }
  return seam;
}

/// Whether two joints are the same one of two limbs, as the left knee and the right are.
bool are_counterparts(const Body& body, std::span<const doc::Node> nodes, std::uint32_t a,
                      std::uint32_t b) {
  const auto is_ankle = [&](std::uint32_t node) {
    return std::ranges::count(body.feet, node, &Foot::ankle) > 0;
  };
  while (a != b && !(is_ankle(a) && is_ankle(b))) {
    const double bone = length(nodes[a].rest.translation);
    if (!parent_of(nodes[a]) || !parent_of(nodes[b]) ||
        std::abs(length(nodes[b].rest.translation) - bone) > 0.05 * bone)
      return false;
    a = *parent_of(nodes[a]);
    b = *parent_of(nodes[b]);
  }
  return true;
}

/// A heel that strikes at the seam does so only there, so a joint is held against its counterparts
/// too.
double jolt_of(const Body& body, std::span<const doc::Node> nodes, const doc::Clip& clip) {
  if (!body.hips) return 0;
  const Motion motion(nodes, clip.tracks);
  const Footwork footwork(body, clip, motion);
  const Timeline& timeline = footwork.timeline;
  InPlace in_place(footwork, motion);
  const std::vector<std::uint32_t>& joints = in_place.joints;
  std::vector<double> inside;
  inside.reserve(joints.size());
  for (std::size_t i = 0; i < joints.size(); ++i)
    inside.push_back(sharpest_inside(timeline, in_place.path(i)));
  double most = 0;
  for (std::size_t i = 0; i < joints.size(); ++i) {
    const double kink = length(kink_at_seam(timeline, in_place.path(i)));
    double excess = kink - inside[i];
    for (std::size_t k = 0; k < joints.size() && excess > most; ++k) {
      if (are_counterparts(body, nodes, joints[i], joints[k]))
        excess = std::min(excess, kink - inside[k]);
    }
    most = std::max(most, excess);
  }
  return most / kink_seconds(timeline);
}

Seam seam_of(const Body& body, std::span<const doc::Node> nodes, const doc::Clip& clip) {
  if (!body.hips) return {};
  const Motion motion(nodes, clip.tracks);
  return seam_of(Footwork(body, clip, motion), motion);
}

enum class Closing : std::uint8_t {
  repeat_first_frame,  ///< It comes again a frame after the end, and no other changes.
  run_on,              ///< The clip gets a frame more, in which all goes on as it ends.
  spread,  ///< The jumps in pose and in speed are spread, but for a snap that was meant.
  spread_all,
};

bool adds_a_frame(Closing how) {
  return how == Closing::repeat_first_frame || how == Closing::run_on;
}

/// Makes keys end as they start.
class KeyCloser {
 public:
  KeyCloser(const Timeline& timeline, Closing how)
      : timeline_(timeline),
        how_(how),
        adds_frame_(adds_a_frame(how)),
        start_(static_cast<float>(timeline.times.front())),
        end_(static_cast<float>(timeline.times.back())) {}

  [[nodiscard]] float new_end() const {
    return adds_frame_
               ? std::max(static_cast<float>(end_ + timeline_.frame_seconds()), just_after(end_))
               : end_;
  }

  template <KeyValue Value>
  [[nodiscard]] KeyData close(const Keys<Value>& keys) const {
    const bool is_step = keys.interpolation() == Interpolation::step;
    const auto jump = change_to(keys.at(end_), keys.at(start_));
    const auto kink = unmeant_kink([&](double time) { return keys.at(time); });
    KeyData closed{is_step ? Interpolation::step : Interpolation::linear, times_for(keys)};
    Value previous = keys.at(start_);
    for (const float time : closed.times) {
      Value value = keys.at(time);
      if (time == new_end() && how_ == Closing::run_on) {
        const Value before = keys.at(end_ - timeline_.frame_seconds());
        if (!is_step) value = changed(keys.at(end_), change_to(before, keys.at(end_)));
      } else if (time == new_end()) {
        value = keys.at(start_);
      } else if (!adds_frame_ && !is_step) {
        const double bumps = bump(time - start_) + bump(end_ - time);
        value = changed(value, jump * ((time - start_) / timeline_.seconds()) - kink * bumps);
      }
      if constexpr (std::same_as<Value, Quatd>) value = previous = same_hemisphere(value, previous);
      append_value(closed.values, value);
    }
    return closed;
  }

 private:
  /// The kink at the seam, or none if it was meant: a knee that snaps straight at each step of a
  /// cycle that was keyed to close does so at the seam too.
  template <class At>
  [[nodiscard]] auto unmeant_kink(At at) const {
    const auto kink = kink_at_seam(timeline_, at);
    const double size = size_of_change(kink);
    const bool is_closed = size_of_change(change_to(at(end_), at(start_))) < size / 100;
    return how_ == Closing::spread && is_closed && sharpest_inside(timeline_, at) > size
               ? kink * 0.0
               : kink;
  }

  /// Zero at the seam, up from there, and smoothly back to zero a little further on. With its
  /// image on the other side of the seam, it makes a kink of 1.
  [[nodiscard]] double bump(double from_seam) const {
    const double frame = kink_seconds(timeline_);
    const double width = std::max(std::min(0.2, timeline_.seconds() / 4), 2 * frame);
    const auto shape = [&](double s) {
      return std::abs(s) * std::pow(std::max(1 - std::abs(s) / width, 0.0), 2);
    };
    return shape(from_seam) / kink_between(0.0, 0.0, frame, shape);
  }

  /// The keys' own times within the clip, and as many more as straight lines need.
  template <KeyValue Value>
  [[nodiscard]] std::vector<float> times_for(const Keys<Value>& keys) const {
    const bool is_cubic = keys.interpolation() == Interpolation::cubic;
    const bool needs_frames =
        is_cubic || (keys.interpolation() == Interpolation::linear && !adds_frame_);
    std::vector<float> times{start_, end_, new_end()};
    std::ranges::copy_if(keys.times(), std::back_inserter(times),
                         [&](float time) { return time > start_ && time < end_; });
    for (std::size_t i = 0; needs_frames && i < timeline_.size();
         i += is_cubic ? 1 : timeline_.per_frame) {
      const double time = timeline_.times[i];
      const auto next = std::ranges::lower_bound(keys.times(), time - timeline_.step / 8);
      if (next == keys.times().end() || *next > time + timeline_.step / 8)
        times.push_back(static_cast<float>(time));
    }
    std::ranges::sort(times);
    times.erase(std::unique(times.begin(), times.end()), times.end());
    return times;
  }

  const Timeline& timeline_;
  Closing how_;
  bool adds_frame_;
  float start_;
  float end_;
};

/// Gives the travel one more frame, in which it goes on as it starts.
void go_on(RootMotion& travel, const Timeline& timeline, float until) {
  const VQd next = mul(travel.at(timeline.times.front() + timeline.frame_seconds()),
                       travel.at(timeline.times.back()));
  for (Track* track : {&travel.translation, &travel.rotation}) {
    track->interpolation = Interpolation::linear;
    track->times.push_back(until);
  }
  append_value(travel.translation.values, next.translation);
  append_value(travel.rotation.values, next.rotation);
}

/// What gives a foot back the place and the tilt that it had in its contacts, where `was` has it. A
/// whole contact may move over the ground, and one that lasts to the end keeps what closed it.
FootChange undo_in_contacts(const Footwork& footwork, const Planting& planting, std::size_t foot,
                            std::span<const Affined> was) {
  const Body& body = footwork.body;
  const std::vector<Affined>& now = footwork.feet[foot].points[0];
  const auto moved = [&](std::size_t i) { return now[i].origin - was[i].origin; };
  const auto turned = [&](std::size_t i) {
    return change_to(nearest_vq(was[i]).value.rotation, nearest_vq(now[i]).value.rotation);
  };
  InContacts drifts;
  InContacts drops;
  InContacts turns;
  for (const Span span : footwork.feet[foot].contacts) {
    for (InContacts* list : {&drifts, &drops, &turns}) list->emplace_back();
    for (std::size_t i = span.first; i <= span.last; ++i) {
      const double kept = span.last == footwork.timeline.last() ? footwork.timeline.share(i) : 0;
      const Vec3d closing = moved(span.last) * kept;
      const Vec3d drift = moved(i) - (span.first == 0 ? closing : moved(span.first));
      drifts.back().push_back(body.over_ground(drift));
      drops.back().push_back(body.up * body.level(closing - moved(i)));
      turns.back().push_back(turned(span.last) * kept - turned(i));
    }
  }
  FootChange change{planting.against(foot, std::move(drifts)), planting.eased(foot, turns)};
  std::ranges::transform(change.shifts, planting.eased(foot, drops), change.shifts.begin(),
                         std::plus<>());
  return change;
}

/// `footwork` is of the clip as it was before it was closed.
void keep_feet_planted(Footwork& footwork, double turn, Motion& motion) {
  const std::vector<FootPath> was = footwork.feet;
  footwork.resample(motion);
  const Planting planting(footwork, turn);
  std::vector<FootChange> changes;
  changes.reserve(was.size());
  for (std::size_t foot = 0; foot < was.size(); ++foot)
    changes.push_back(undo_in_contacts(footwork, planting, foot, was[foot].points[0]));
  planting.bend_legs(changes, motion);
}

/// Closes the clip with its travel taken out, and puts the travel back. False if it is too wild.
bool close_clip(const Document& document, const Body& body, const std::vector<bool>& movers,
                Closing how, doc::Clip& clip) {
  Motion motion(document.nodes, clip.tracks);
  Footwork footwork(body, clip, motion);
  const bool adds_frame = adds_a_frame(how);
  const Travel path = find_travel(footwork, motion, true);
  RootMotion travel = to_root_motion(path, footwork);
  std::vector<std::uint32_t> carriers;
  if (!path.is_still()) carriers = find_carriers(document, movers, footwork, motion, path.turns());
  if (!move_all(
          motion, carriers, travel, [&](double t) { return inverse(travel.at(t)); }, body))
    return false;

  const KeyCloser closer(footwork.timeline, how);
  for (const Track& track : Motion(motion).take_tracks()) {
    if (!varies(track)) continue;
    motion.set(to_track(visit_keys(track, [&](const auto& keys) { return closer.close(keys); }),
                        track.joint, track.part));
  }
  for (doc::Channel& channel : clip.channels) {
    if (channel.times.size() > 1)
      change_keys(channel, [&](const Keys<double>& keys) { return closer.close(keys); });
  }
  clip.end = closer.new_end();

  if (adds_frame) go_on(travel, footwork.timeline, clip.end);
  if (!move_all(
          motion, carriers, travel, [&](double t) { return travel.at(t); }, body))
    return false;
  if (!adds_frame) keep_feet_planted(footwork, path.headings.back(), motion);
  clip.tracks = std::move(motion).take_tracks();
  return true;
}

/// Closes the clip in the gentlest way that leaves no jolt, and returns what it does leave. Empty
/// if the clip is too wild.
std::optional<double> loop_clip(const Document& document, const Body& body,
                                const std::vector<bool>& movers, bool lacks_frame,
                                doc::Clip& clip) {
  constexpr double unseen_jolt = 0.05;  // In the body's heights a second.
  constexpr int most_passes = 3;
  const auto close = [&](Closing how, doc::Clip& one) {
    return close_clip(document, body, movers, how, one);
  };
  doc::Clip smoother = clip;
  if (!close(lacks_frame ? Closing::repeat_first_frame : Closing::spread, clip)) return {};
  double jolt = jolt_of(body, document.nodes, clip);
  // The first frame may not be quite the one that was missing, and legs that bend to keep their
  // feet planted bring some of a kink back.
  if (lacks_frame && !close(Closing::run_on, smoother)) return jolt;
  for (int pass = 0; pass < most_passes && jolt > unseen_jolt * body.height; ++pass) {
    if (!close(Closing::spread_all, smoother)) break;
    if (const double left = jolt_of(body, document.nodes, smoother); left < jolt) {
      jolt = left;
      clip = smoother;
    }
  }
  return jolt;
}

}  // namespace

Result<std::vector<Seam>> measure_seams(const Document& document) {
  if (const std::optional<Error> error = validate(document)) return *error;
  const Body body = find_body(document);
  std::vector<Seam> seams;
  seams.reserve(document.clips.size());
  for (const doc::Clip& clip : document.clips) seams.push_back(seam_of(body, document.nodes, clip));
  return seams;
}

Result<double> measure_jolt(const Document& document, std::size_t clip) {
  if (const std::optional<Error> error = validate(document)) return *error;
  if (clip >= document.clips.size()) return Error{"there is no clip " + std::to_string(clip)};
  return jolt_of(find_body(document), document.nodes, document.clips[clip]);
}

Result<Edited<LoopCost>> loop_clips(Document document, std::span<const std::string> patterns) {
  if (const std::optional<Error> error = validate(document)) return *error;
  const Result<std::vector<bool>> chosen = choose_clips(document.clips, patterns, "loop");
  if (!chosen) return chosen.error();
  LoopCost cost;
  if (patterns.empty()) return Edited<LoopCost>{std::move(document), std::move(cost)};
  const Body body = find_body(document);
  const std::vector<bool> movers = find_vertex_movers(document);
  for (std::size_t i = 0; i < chosen->size(); ++i) {
    if (!(*chosen)[i]) continue;
    doc::Clip& clip = document.clips[i];
    const Seam before = seam_of(body, document.nodes, clip);
    const std::optional<double> jolt =
        body.hips && clip.start < clip.end
            ? loop_clip(document, body, movers, before.lacks_closing_frame, clip)
            : 0.0;
    if (!jolt) return too_wild(clip);
    cost.clips.push_back({i, before, seam_of(body, document.nodes, clip), *jolt});
  }
  return Edited<LoopCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
