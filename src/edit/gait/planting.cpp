#include "gait/planting.hpp"

#include <algorithm>
#include <numeric>

#include "rigor/runtime/hierarchy.hpp"
#include "rigor/runtime/ik.hpp"

namespace rigor::edit {
namespace {

/// Shares of the body's height.
constexpr double least_shift = 1e-4;
constexpr double deepest_crouch = 0.04;

Vec3d mean_of(std::span<const Vec3d> values) {
  return std::accumulate(values.begin(), values.end(), Vec3d{}) /
         static_cast<double>(values.size());
}

/// A smooth curve that is nowhere below `needs`.
std::vector<double> envelope_of(std::vector<double> needs, std::size_t reach, bool loops) {
  const std::ptrdiff_t last = std::ssize(needs) - 1;
  const auto half = static_cast<std::ptrdiff_t>(reach);
  if (loops) needs.front() = std::max(needs.front(), needs.back());
  const auto filter = [&](const std::vector<double>& values, auto combine) {
    std::vector<double> filtered(values.size());
    for (std::ptrdiff_t i = 0; i <= last; ++i) {
      for (std::ptrdiff_t k = i - half; k <= i + half; ++k) {
        const std::ptrdiff_t at =
            loops ? (k % last + last) % last : std::clamp<std::ptrdiff_t>(k, 0, last);
        filtered[i] = combine(filtered[i], values[at]);
      }
    }
    return filtered;
  };
  return filter(filter(needs, [](double a, double b) { return std::max(a, b); }),
                [&](double sum, double v) { return sum + v / static_cast<double>(2 * half + 1); });
}

/// A leg at each time, before any change.
struct LegPath {
  std::vector<Affined> thighs{};
  std::vector<Affined> knees{};
  Vec3f hinge{};  ///< As in `TwoBone`. It keeps a knee that is straight from bending backwards.
};

/// The knee's axis where it is bent most. Zero if it is never plainly bent.
Vec3f find_hinge(const LegPath& leg, const FootPath& foot) {
  double most = 0.2;
  Vec3d hinge;
  for (std::size_t i = 0; i < leg.knees.size(); ++i) {
    const Affined& knee = leg.knees[i];
    const std::optional<Affined> to_knee = try_inverse(knee);
    if (!to_knee) continue;
    const Vec3d axis = cross(normalize(-transform_point(leg.thighs[i].origin, *to_knee)),
                             normalize(transform_point(foot.ankle(i), *to_knee)));
    if (length(axis) > most) hinge = axis;
    most = std::max(most, length(axis));
  }
  return cast<float>(hinge);
}

class LegBender {
 public:
  LegBender(const Footwork& footwork, const Motion& motion, std::span<const FootChange> changes)
      : work_(footwork),
        body_(footwork.body),
        motion_(motion),
        changes_(changes),
        skeleton_(build_skeleton()),
        workspace_(skeleton_) {
    for (std::size_t k = 0; k < body_.feet.size(); ++k) {
      const Foot& foot = body_.feet[k];
      LegPath& leg = legs_.emplace_back();
      if (!foot.thigh) continue;
      auto paths = motion_.sample(std::array{*foot.thigh, *foot.knee}, work_.timeline.times);
      leg = {std::move(paths[0]), std::move(paths[1])};
      leg.hinge = find_hinge(leg, work_.feet[k]);
    }
  }

  /// How far the hips must come down at each time for every leg to reach.
  [[nodiscard]] std::vector<double> crouches() const {
    std::vector<double> needs(work_.timeline.size());
    for (std::size_t k = 0; k < body_.feet.size(); ++k) {
      for (std::size_t i = 0; i < legs_[k].knees.size(); ++i) {
        const Vec3d& ankle = work_.feet[k].ankle(i);
        const Vec3d& hip = legs_[k].thighs[i].origin;
        const Vec3d& knee = legs_[k].knees[i].origin;
        // A knee that is nearly straight would snap, unless the clip has it so already.
        const double longest =
            std::max(0.995 * (length(knee - hip) + length(ankle - knee)), length(ankle - hip));
        const Vec3d wanted = hip - (ankle + changes_[k].shifts[i]);
        const double out = std::min(length(body_.over_ground(wanted)), longest);
        const double need = body_.level(wanted) - std::sqrt(longest * longest - out * out);
        needs[i] = std::clamp(need, needs[i], deepest_crouch * body_.height);
      }
    }
    return needs;
  }

  [[nodiscard]] std::vector<Track> bend(std::span<const double> crouches) {
    const bool crouch = std::ranges::max(crouches) > least_shift * body_.height;
    std::vector<float> times;
    for (std::size_t i = 0; i < work_.timeline.size(); ++i) {
      const auto time = static_cast<float>(work_.timeline.times[i]);
      if (!times.empty() && time <= times.back()) continue;
      times.push_back(time);
      pose_at(time);
      if (crouch) shift(*body_.hips, body_.up * -crouches[i]);
      for (std::size_t foot = 0; foot < body_.feet.size(); ++foot) {
        if (crouch || is_shifted(foot)) place_foot(foot, i);
      }
    }
    std::vector<Track> tracks;
    tracks.reserve(rotations_.size() + translations_.size());
    for (const auto& [node, values] : rotations_)
      tracks.push_back(
          to_track(reduce_samples<Quatd>(times, values, {1e-5}), node, Part::rotation));
    for (const auto& [node, values] : translations_) {
      tracks.push_back(to_track(reduce_samples<Vec3d>(times, values, {.of_peak = 1e-6}), node,
                                Part::translation));
    }
    return tracks;
  }

  [[nodiscard]] bool is_shifted(std::size_t foot) const {
    const auto exceeds = [](std::span<const Vec3d> changes, double least) {
      return std::ranges::any_of(changes, [&](const Vec3d& v) { return length(v) > least; });
    };
    return exceeds(changes_[foot].shifts, least_shift * body_.height) ||
           exceeds(changes_[foot].turns, 10 * least_shift);
  }

 private:
  /// The nodes, and then a joint on each knee to stand for the end of the shin of a loose foot.
  [[nodiscard]] Skeleton build_skeleton() const {
    std::vector<Joint> joints = to_joints(motion_.nodes());
    for (const Foot& foot : body_.feet)
      joints.push_back({.parent = foot.knee ? static_cast<std::int32_t>(*foot.knee) : no_parent});
    return *Skeleton::build(std::move(joints));
  }

  void pose_at(double time) {
    pose_ = skeleton_.rest_pose();
    states_ = detail::world_states(motion_.nodes(), [&](std::uint32_t node) {
      const VQVd local = motion_.local(node, time);
      pose_.set(node, cast<float>(local));
      return local;
    });
  }

  /// Moves a node by `offset` in the world.
  void shift(std::uint32_t node, const Vec3d& offset) {
    const doc::Index parent = parent_of(motion_.nodes()[node]);
    const std::optional<Affined> to_parent =
        parent ? try_inverse(to_affine(states_[*parent])) : Affined{};
    VQVf local = pose_.get(node);
    if (to_parent) local.translation += cast<float>(transform_vector(offset, *to_parent));
    pose_.set(node, local);
    translations_[node].push_back(cast<double>(local.translation));
  }

  void place_foot(std::size_t index, std::size_t sample) {
    const Foot& foot = body_.feet[index];
    const Vec3d& offset = changes_[index].shifts[sample];
    const WorldStated& ankle = states_[foot.ankle()];
    for (const std::uint32_t marker : foot.markers) shift(marker, offset);
    if (foot.is_loose) shift(foot.ankle(), offset);
    if (!foot.thigh) return;

    TwoBone leg{*foot.thigh, *foot.knee, foot.ankle(), legs_[index].hinge};
    ReachGoal goal{.target = cast<float>(ankle.origin + offset)};
    if (foot.is_loose) {
      leg.end = static_cast<std::uint32_t>(motion_.nodes().size() + index);
      const Affined to_knee = try_inverse(to_affine(states_[leg.middle])).value_or(Affined{});
      pose_.set(leg.end, {.translation = cast<float>(transform_point(ankle.origin, to_knee))});
    } else {
      const Vec3d turn = changes_[index].turns.empty() ? Vec3d{} : changes_[index].turns[sample];
      goal.rotation =
          mul(world_rotation(cast<float>(ankle)), cast<float>(from_axis_angle(turn, length(turn))));
    }
    if (is_finite(goal.target) && is_finite(goal.rotation.value_or(Quatf{})))
      reach(skeleton_, leg, goal, pose_, workspace_);
    for (const std::uint32_t joint : {leg.root, leg.middle, leg.end}) {
      if (joint < motion_.nodes().size())
        rotations_[joint].push_back(cast<double>(pose_.get(joint).rotation));
    }
  }

  const Footwork& work_;
  const Body& body_;
  const Motion& motion_;
  std::span<const FootChange> changes_;
  Skeleton skeleton_;
  Workspace workspace_;
  std::vector<LegPath> legs_;  ///< For each foot. Empty for one without a leg.
  Pose pose_;
  std::vector<WorldStated> states_;  ///< Of the present pose before any change.
  std::map<std::uint32_t, std::vector<Quatd>> rotations_;
  std::map<std::uint32_t, std::vector<Vec3d>> translations_;
};

}  // namespace

Planting::Planting(const Footwork& footwork, std::optional<double> loop_turn)
    : footwork_(footwork),
      loops_(loop_turn.has_value()),
      lap_(from_axis_angle(footwork.body.up, loop_turn.value_or(0))) {}

std::vector<Vec3d> Planting::eased(std::size_t foot, const InContacts& values) const {
  const std::vector<Span>& contacts = footwork_.feet[foot].contacts;
  const auto at = [](std::size_t sample) { return static_cast<std::ptrdiff_t>(sample); };
  const std::ptrdiff_t last = at(footwork_.timeline.last());
  std::vector<Vec3d> all(footwork_.timeline.size());
  if (contacts.empty()) return all;
  // The ends of an ease may lie outside the clip, in the lap before or after.
  const auto ease = [&](std::ptrdiff_t from, const Vec3d& a, std::ptrdiff_t to, const Vec3d& b) {
    for (auto i = std::max<std::ptrdiff_t>(from, 0); i <= std::min(to, last) && from < to; ++i) {
      const double u = static_cast<double>(i - from) / static_cast<double>(to - from);
      all[i] = lerp(a, b, u * u * (3 - 2 * u));
    }
  };
  const std::ptrdiff_t lands = at(contacts.front().first);
  const std::ptrdiff_t leaves = at(contacts.back().last);
  const Vec3d& landing = values.front().front();
  const Vec3d& leaving = values.back().back();
  if (loops_) {
    ease(leaves - last, transform_vector(leaving, inverse(lap_)), lands, landing);
    ease(leaves, leaving, lands + last, transform_vector(landing, lap_));
  } else {
    ease(0, {}, lands, landing);
    ease(leaves, leaving, last, {});
  }
  for (std::size_t k = 0; k < contacts.size(); ++k) {
    if (k > 0)
      ease(at(contacts[k - 1].last), values[k - 1].back(), at(contacts[k].first), values[k][0]);
    std::ranges::copy(values[k], all.begin() + at(contacts[k].first));
  }
  return all;
}

std::vector<Vec3d> Planting::against(std::size_t foot, InContacts drifts) const {
  const std::vector<Span>& contacts = footwork_.feet[foot].contacts;
  // The point of its slide at which the foot is held in each contact.
  std::vector<Vec3d> anchors;
  for (const std::vector<Vec3d>& drift : drifts) anchors.push_back(mean_of(drift));
  const bool starts_down = !contacts.empty() && contacts.front().first == 0;
  const bool ends_down = !contacts.empty() && contacts.back().last == footwork_.timeline.last();
  if (!loops_) {
    if (ends_down) anchors.back() = drifts.back().back();
    if (starts_down) anchors.front() = {};
  } else if (starts_down && ends_down && contacts.size() > 1) {
    std::vector<Vec3d> whole = drifts.back();
    for (const Vec3d& slid : drifts.front())
      whole.push_back(drifts.back().back() + transform_vector(slid, lap_));
    anchors.back() = mean_of(whole);
    anchors.front() = transform_vector(anchors.back() - drifts.back().back(), inverse(lap_));
  }
  for (std::size_t k = 0; k < drifts.size(); ++k) {
    for (Vec3d& slid : drifts[k]) slid = anchors[k] - slid;
  }
  return eased(foot, drifts);
}

void Planting::bend_legs(std::span<const FootChange> changes, Motion& motion) const {
  if (footwork_.timeline.last() == 0 || changes.empty()) return;
  LegBender bender(footwork_, motion, changes);
  const std::vector<double> crouches =
      envelope_of(bender.crouches(), footwork_.timeline.steps_in(0.12), loops_);
  for (Track& track : bender.bend(crouches)) motion.set(std::move(track));
}

}  // namespace rigor::edit
