/// A planted toe stays where it is in the world, while its clips move on without it. When they lift
/// it, it makes up that slip in the air. In a stop or a hard turn they may never lift it, and then
/// it takes a step of its own: a foot is never dragged, unless its clip drags it.
#pragma once

#include "player/state.hpp"

namespace rigor::detail {

inline constexpr Vec3f along_ground{1, 0, 1};

[[nodiscard]] inline float ground_length(const Vec3f& v) {
  return std::sqrt(v.x * v.x + v.z * v.z);
}

/// What the clips say of a foot.
struct Footing {
  friend Footing operator*(const Footing& a, float share) {
    return {a.contact * share, a.sole * share, a.gait * share, a.sweep * share};
  }
  friend Footing operator+(const Footing& a, const Footing& b) {
    return {a.contact + b.contact, a.sole + b.sole, a.gait + b.gait, a.sweep + b.sweep};
  }

  float contact = 0;
  float sole = 0;
  float gait = 0;   ///< 1 in a loop that travels by its steps, which will lift the foot soon.
  float sweep = 0;  ///< How fast they move the toe along the ground on purpose.
};

/// What is the same for all the feet of one pose.
struct LockFrame {
  float seconds;  ///< Since the last pose.
  bool is_fresh;  ///< Whether the last pose is no guide to this one.
  Affinef moved;  ///< From the last pose's space into this one's.
  float steered;  ///< How far the character was turned meanwhile, beyond what its clips did.
  bool is_on;
  bool is_in_transition;
};

/// One foot's work for one pose.
class FootStep {
 public:
  static constexpr float step_seconds = 0.22F;  ///< To make up a slip.

  FootStep(const LockFrame& frame, const Foot& shape, const LegData& leg, const Footing& footing,
           const Vec3f& hip, const Vec3f& toe, FootState& foot)
      : frame_(frame),
        leg_(leg.length),
        size_(shape.size),
        floor_(std::clamp(shape.standing.value_or(footing.sole), footing.sole,
                          footing.sole + most_sinking * size_)),
        footing_(footing),
        hip_(hip),
        toe_(toe),
        foot_(foot) {}

  /// Brings the foot's toe and slip up to date. `may_step` is whether others bear the body.
  void move(bool may_step) {
    if (frame_.is_fresh) {
      start_afresh();
      choose(may_step);
      return;
    }
    foot_.toe = transform_vector(foot_.toe, axes(frame_.moved)) + frame_.moved.origin;
    foot_.velocity = transform_vector(foot_.velocity, axes(frame_.moved));
    choose(may_step);
    foot_.age = std::min(foot_.age + frame_.seconds, step_seconds);

    const Vec3f slip = foot_.is_planted != 0 ? held_slip() : fading_slip();
    // A jump of the character has left it behind.
    if (!(ground_length(slip - foot_.slip) <= most_slip * size_ + 8 * size_ * frame_.seconds)) {
      start_afresh();
      return;
    }
    Vec3f toe = toe_ + slip * along_ground;
    if (const float lift = raised_by(); lift > 0) {
      // A foot that its clips have in the air needs little more.
      const float high = std::max(toe_.y - floor_, 0.0F);
      toe.y += std::sqrt(high * high + lift * lift) - high;
    }
    keep_clear(toe);
    toe.y += foot_.clearance;
    if (frame_.seconds > 0) {
      soften_jolt(toe);
      const float rate = 1 / frame_.seconds;
      foot_.slip_velocity = (slip - foot_.slip) * rate;
      foot_.velocity = (toe + foot_.lag - foot_.toe) * rate;
    }
    foot_.slip = slip;
    foot_.toe = toe + foot_.lag;
  }

  /// `hit` is the ground under the toe, in the character's space.
  void follow_ground(const std::optional<GroundHit>& hit) {
    const float most = most_ground_height * leg_;
    const float wanted = hit ? static_cast<float>(std::clamp<double>(hit->height, -most, most)) : 0;
    if (hit && !frame_.is_fresh) foot_.ground += frame_.moved.origin.y;
    // It follows any slope up to 45° exactly, and takes the edge of a stair as one.
    const float most_change = (ground_length(foot_.velocity) + 1.5F * leg_) * frame_.seconds;
    foot_.ground += std::clamp(wanted - foot_.ground, -most_change, most_change);
    foot_.ground = std::clamp(foot_.ground, -most, most);

    const bool is_level = !hit || (hit->normal.x == 0 && hit->normal.z == 0);
    if (is_level && foot_.slope_x == 0 && foot_.slope_z == 0) return;
    const Vec3f unit = is_level ? Vec3f{} : normalize(hit->normal);
    const Vec3f normal = unit / std::max(unit.y, 0.7F);
    const Vec3f slope =
        transform_vector(Vec3f{foot_.slope_x, 0, foot_.slope_z}, axes(frame_.moved));
    const float most_tilt = 4 * frame_.seconds;
    foot_.slope_x = slope.x + std::clamp(normal.x - slope.x, -most_tilt, most_tilt);
    foot_.slope_z = slope.z + std::clamp(normal.z - slope.z, -most_tilt, most_tilt);
  }

 private:
  // These are shares of the leg's length.
  static constexpr float most_slip = 0.35F;          ///< Past this a foot steps at once.
  static constexpr float most_slip_at_rest = 0.06F;  ///< Past this it steps when it may.
  static constexpr float most_ground_height = 0.5F;
  static constexpr float most_twist = 0.6F;  ///< In radians. Past this it pivots on its toe.

  // These are in `Foot::size`s, and seconds.
  static constexpr float least_step_height = 0.06F;
  static constexpr float most_step_height = 0.11F;
  static constexpr float most_sinking = 0.06F;  ///< Of a clip's planted toe, under its standing.
  static constexpr float most_clearance = 0.04F;
  static constexpr float most_raised = 0.2F;
  static constexpr float cleared_speed = 0.35F;  ///< A toe that is this fast has all of that.
  static constexpr float rising_speed = 2.4F;
  static constexpr float sinking_speed = 1.2F;
  static constexpr float landing_speed = 0.5F;
  static constexpr float braking = 180;  ///< Of a foot that lands.
  static constexpr float most_acceleration = 300;

  void start_afresh() {
    foot_ = {
        .toe = toe_, .ground = foot_.ground, .slope_x = foot_.slope_x, .slope_z = foot_.slope_z};
  }

  [[nodiscard]] bool has_contact() const { return footing_.contact >= planted_from; }

  /// In a transition the new clips' contacts say little about where the foot is, so there it must
  /// also touch the ground to land, and leave it to be let go.
  void choose(bool may_step) {
    const bool is_low = toe_.y < floor_ + touching_height * size_;
    if (foot_.is_planted == 0) {
      if (foot_.age >= step_seconds || !has_contact()) foot_.is_stepping = 0;
      // A contact starts with the heel, while the toe may still be on its way down.
      const bool is_slow = ground_length(foot_.velocity) < landing_speed * size_;
      const bool lands = has_contact() && (is_low || (is_slow && !frame_.is_in_transition));
      foot_.is_planted = frame_.is_on && lands && foot_.is_stepping == 0 ? 1 : 0;
      return;
    }
    constexpr float foresight = 0.04F;  // Seconds. A foot takes about that to get going.
    const Vec3f slip = foot_.slip + foot_.slip_velocity * foresight;
    // A short leg may slip further for its length, as long as that is not out of its reach.
    const bool is_strained =
        ground_length(slip) >
        most_slip * (ground_length(toe_ + slip - hip_) > 0.7F * leg_ ? leg_ : size_);
    const bool is_astray = ground_length(foot_.slip) > most_slip_at_rest * leg_ ||
                           std::abs(foot_.slip.y) > most_twist / 2;
    const bool is_at_rest = footing_.gait < 0.5F && may_step && !frame_.is_in_transition;
    const bool is_lifted = !has_contact() && !(is_low && frame_.is_in_transition);
    if (!frame_.is_on || is_lifted) {
      let_go(0);
    } else if (is_strained || (is_at_rest && is_astray)) {
      let_go(least_step_height);
      foot_.is_stepping = 1;
    }
  }

  void let_go(float least_height) {
    foot_.is_planted = 0;
    foot_.first_slip = foot_.slip;
    foot_.first_slip_velocity = foot_.slip_velocity;
    foot_.first_lift = raised_by();
    foot_.lift = std::clamp(0.4F * ground_length(foot_.slip), least_height * size_,
                            most_step_height * size_);
    foot_.age = 0;
  }

  /// A foot that lands skids to a stop. One that its clip sweeps along the ground follows the clip,
  /// but no faster than that does: so what steering or a transition adds is still taken out.
  Vec3f held_slip() {
    foot_.lag = {0, foot_.lag.y, 0};
    const float twist = std::clamp(foot_.slip.y - frame_.steered, -most_twist, most_twist);
    const float speed = ground_length(foot_.velocity);
    const float left = speed - braking * size_ * frame_.seconds;
    Vec3f toe = foot_.toe;
    if (left > 0) toe += foot_.velocity * (left / speed * frame_.seconds);
    if (footing_.sweep > 0) {
      const Vec3f way = toe_ + foot_.slip - toe;
      toe += way * (ground_length(way) > sweep_step() ? sweep_step() / ground_length(way) : 1);
    }
    return {toe.x - toe_.x, twist, toe.z - toe_.z};
  }

  [[nodiscard]] Vec3f fading_slip() const {
    const Decay decay(foot_.age, step_seconds);
    return foot_.first_slip * decay.of_offset + foot_.first_slip_velocity * decay.of_velocity;
  }

  [[nodiscard]] float raised_by() const {
    const float done = std::min(foot_.age, step_seconds) / step_seconds;
    return (foot_.first_lift + 4 * foot_.lift * done) * (1 - done);
  }

  /// A transition or a blend may push a toe into the ground, and a gait or a turn may skim it
  /// along. So it is kept above the ground, and clear of it while it moves faster than its clips
  /// mean.
  void keep_clear(const Vec3f& toe) {
    const float moved = ground_length(toe - foot_.toe) - sweep_step();
    const float fast = cleared_speed * size_ * frame_.seconds;
    const float pace = moved <= 0 ? 0 : moved < fast ? moved / fast : 1;
    const float lowest = footing_.sole + (floor_ - footing_.sole + most_clearance * size_) * pace;
    const float share = frame_.is_in_transition ? 1 : std::max(footing_.gait, pace);
    const float wanted =
        frame_.is_on ? std::clamp(lowest - toe.y, 0.0F, most_raised * size_) * share : 0;
    const float step = size_ * frame_.seconds;
    foot_.clearance +=
        std::clamp(wanted - foot_.clearance, -sinking_speed * step, rising_speed * step);
  }

  /// The furthest that the clips may have moved the toe on purpose since the last pose.
  [[nodiscard]] float sweep_step() const { return 1.25F * footing_.sweep * frame_.seconds; }

  /// In a transition the offset's acceleration comes on top of the new clip's own, which peaks as a
  /// foot lands or leaves. There the toe lags behind its path for a frame or two instead.
  void soften_jolt(const Vec3f& toe) {
    foot_.lag = foot_.lag * std::max(1 - 30 * frame_.seconds, 0.0F);
    if (dot(foot_.lag, foot_.lag) < 1e-10F * size_ * size_) foot_.lag = {};
    if (!frame_.is_in_transition || !frame_.is_on) return;
    const Vec3f jolt = toe + foot_.lag - foot_.toe - foot_.velocity * frame_.seconds;
    const float most = most_acceleration * size_ * frame_.seconds * frame_.seconds;
    if (length(jolt) > most) foot_.lag -= jolt * (1 - most / length(jolt));
    const float most_lag = most_step_height * size_;
    if (length(foot_.lag) > most_lag) foot_.lag = normalize(foot_.lag) * most_lag;
  }

  const LockFrame& frame_;
  float leg_;
  float size_;
  float floor_;  ///< How high the toe is when it stands on the ground.
  Footing footing_;
  Vec3f hip_;
  Vec3f toe_;  ///< Where the clips have it.
  FootState& foot_;
};

}  // namespace rigor::detail
