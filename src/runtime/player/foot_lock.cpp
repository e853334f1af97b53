/// A planted toe stays where it is in the world, while its clips move on without it. When they lift
/// it, it makes up that slip in the air. In a stop or a hard turn they may never lift it, and then
/// it takes a step of its own: a foot is never dragged. Lengths here are shares of the leg's.
#include "player/foot_lock.hpp"

#include <hwy/base.h>

#include <algorithm>

#include "ik/bend.hpp"
#include "ik/turns.hpp"
#include "player/leg_pose.hpp"
#include "player/mixing.hpp"

namespace rigor::detail {
namespace {

constexpr float step_seconds = 0.22F;   ///< To make up a slip.
constexpr float longest_pause = 0.25F;  ///< With no pose for longer, the feet start afresh.
constexpr float crouch_seconds = 0.15F;
constexpr float clearance_seconds = 0.1F;  ///< A toe is as far up as it moves in this long.

constexpr float most_slip = 0.35F;          ///< Past this a foot steps at once.
constexpr float most_slip_at_rest = 0.06F;  ///< Past this it steps when the others are planted.
constexpr float most_twist = 0.6F;          ///< In radians. Past this it pivots on its toe.
constexpr float least_step_height = 0.06F;
constexpr float most_step_height = 0.11F;
constexpr float most_clearance = 0.035F;
constexpr float clearance_speed = 1.2F;
constexpr float touching_height = 0.025F;  ///< A toe that is no higher is on the ground.
constexpr float landing_speed = 0.5F;
constexpr float braking = 180;  ///< Of a foot that lands, in lengths a second squared.
constexpr float most_ground_height = 0.5F;
constexpr float most_crouch = 0.08F;   ///< To keep a foot planted, beyond what the ground asks.
constexpr float straightest = 0.995F;  ///< A knee that locks straight pops.
constexpr float knee_speed = 2.5F;
constexpr float most_give = 0.025F;
constexpr float softness = 0.03F;  ///< As in `ReachGoal`.

constexpr Vec3f along_ground{1, 0, 1};

float ground_length(const Vec3f& v) { return std::sqrt(v.x * v.x + v.z * v.z); }

/// What the clips say of a foot.
struct Footing {
  friend Footing operator*(const Footing& a, float share) {
    return {a.contact * share, a.sole * share, a.gait * share, a.blended * share};
  }
  friend Footing operator+(const Footing& a, const Footing& b) {
    return {a.contact + b.contact, a.sole + b.sole, a.gait + b.gait, a.blended + b.blended};
  }

  float contact = 0;
  float sole = 0;
  float gait = 0;     ///< 1 where they take steps.
  float blended = 0;  ///< 1 where it is no clip as it was authored.
};

/// However small its steps are, a gait that is blended with an idle says when the foot lifts.
Footing footing_in(const MotionSetData& set, const Mix& mix, std::uint32_t foot) {
  constexpr float least_gait = 0.03F;
  Footing all;
  float gait_contact = 0;
  for (const Voice& voice : mix.playing()) {
    const MotionClip& clip = set.clips[voice.clip];
    const auto& [keys, sole] = clip.feet[foot];
    const float contact = keys ? static_cast<float>(keys->at(voice.time)) : 0;
    const bool steps = clip.is_gait() && voice.rate != 0;
    all = all + Footing{contact, sole, steps ? 1.0F : 0.0F} * voice.weight;
    if (steps) gait_contact += contact * voice.weight;
  }
  const float blended = mix.count > 1 ? 1 : 0;
  if (all.gait < least_gait) return {all.contact, all.sole, 0, blended};
  return {gait_contact / all.gait, all.sole, 1, blended};
}

/// What is the same for all the feet of one pose.
struct LockFrame {
  float seconds;  ///< Since the last pose.
  bool is_fresh;  ///< Whether the last pose is no guide to this one.
  VQf moved;      ///< From the last pose's space into this one's.
  bool is_on;
  bool is_in_transition;
};

/// One foot's work for one pose.
class FootStep {
 public:
  FootStep(const LockFrame& frame, const LegData& leg, const Footing& footing, const Vec3f& toe,
           FootState& foot)
      : frame_(frame), size_(leg.length), footing_(footing), toe_(toe), foot_(foot) {}

  /// Brings the foot's toe and slip up to date.
  void move(bool are_others_planted) {
    if (frame_.is_fresh) {
      start_afresh();
      choose(are_others_planted);
      return;
    }
    foot_.toe = transform_point(foot_.toe, frame_.moved);
    foot_.velocity = transform_vector(foot_.velocity, frame_.moved);
    choose(are_others_planted);
    foot_.age = std::min(foot_.age + frame_.seconds, step_seconds);

    const Vec3f slip = foot_.is_planted != 0 ? held_slip() : fading_slip();
    if (ground_length(slip) > size_) {  // It was left behind by a jump of the character.
      start_afresh();
      return;
    }
    const Vec3f toe = toe_ + slip * along_ground;
    if (frame_.seconds > 0) {
      foot_.slip_velocity = (slip - foot_.slip) / frame_.seconds;
      foot_.velocity = (toe - foot_.toe) * along_ground / frame_.seconds;
    }
    foot_.slip = slip;
    keep_clear(toe.y + raised_by());
    foot_.toe = toe + Vec3f{0, raised_by() + foot_.clearance, 0};
  }

  /// `hit` is the ground under the toe, in the character's space.
  void follow_ground(const std::optional<GroundHit>& hit) {
    const float most = most_ground_height * size_;
    const float wanted = hit ? std::clamp(static_cast<float>(hit->height), -most, most) : 0;
    if (hit && !frame_.is_fresh) foot_.ground += frame_.moved.translation.y;
    // It follows any slope up to 45° exactly, and takes the edge of a stair as one.
    const float most_change = (ground_length(foot_.velocity) + 1.5F * size_) * frame_.seconds;
    foot_.ground += std::clamp(wanted - foot_.ground, -most_change, most_change);
    foot_.ground = std::clamp(foot_.ground, -most, most);

    const Vec3f normal = hit ? hit->normal / std::max(hit->normal.y, 0.7F) : Vec3f{};
    const Vec3f slope = transform_vector(Vec3f{foot_.slope_x, 0, foot_.slope_z}, frame_.moved);
    const float most_tilt = 4 * frame_.seconds;
    foot_.slope_x = slope.x + std::clamp(normal.x - slope.x, -most_tilt, most_tilt);
    foot_.slope_z = slope.z + std::clamp(normal.z - slope.z, -most_tilt, most_tilt);
  }

 private:
  void start_afresh() {
    foot_ = {
        .toe = toe_, .ground = foot_.ground, .slope_x = foot_.slope_x, .slope_z = foot_.slope_z};
  }

  [[nodiscard]] bool has_contact() const { return footing_.contact >= planted_from; }

  /// In a transition the new clips' contacts say little about where the foot is, so there it must
  /// also touch the ground to land, and leave it to be let go.
  void choose(bool are_others_planted) {
    const bool is_low = toe_.y < footing_.sole + touching_height * size_;
    if (foot_.is_planted == 0) {
      if (foot_.age >= step_seconds || !has_contact()) foot_.is_stepping = 0;
      // A contact starts with the heel, while the toe may still be on its way down.
      const bool is_slow = ground_length(foot_.velocity) < landing_speed * size_;
      const bool lands = has_contact() && (is_low || (is_slow && !frame_.is_in_transition));
      foot_.is_planted = frame_.is_on && lands && foot_.is_stepping == 0 ? 1 : 0;
      return;
    }
    constexpr float foresight = 0.04F;  // Seconds. A foot takes about that to get going.
    const bool is_strained =
        ground_length(foot_.slip + foot_.slip_velocity * foresight) > most_slip * size_;
    const bool is_astray = ground_length(foot_.slip) > most_slip_at_rest * size_ ||
                           std::abs(foot_.slip.y) > most_twist / 2;
    const bool is_at_rest = footing_.gait < 0.5F && are_others_planted && !frame_.is_in_transition;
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

  [[nodiscard]] Vec3f held_slip() const {
    const float speed = ground_length(foot_.velocity);
    const float left = speed - braking * size_ * frame_.seconds;
    const Vec3f skid = left > 0 ? foot_.velocity * (left / speed * frame_.seconds) : Vec3f{};
    const Quatf turn = same_hemisphere(frame_.moved.rotation, {});
    const float twist = std::clamp(foot_.slip.y + 2 * turn.y, -most_twist, most_twist);
    return {foot_.toe.x + skid.x - toe_.x, twist, foot_.toe.z + skid.z - toe_.z};
  }

  [[nodiscard]] Vec3f fading_slip() const {
    const Decay decay(foot_.age, step_seconds);
    return foot_.first_slip * decay.of_offset + foot_.first_slip_velocity * decay.of_velocity;
  }

  [[nodiscard]] float raised_by() const {
    const float done = std::min(foot_.age, step_seconds) / step_seconds;
    return (foot_.first_lift + 4 * foot_.lift * done) * (1 - done);
  }

  /// A transition or a blend may push a toe into the ground, or skim it along. So there it is kept
  /// above the ground, and clear of it while it moves. A clip that plays as it is, is left so.
  void keep_clear(float height) {
    const bool is_as_authored = !frame_.is_in_transition && footing_.blended == 0 &&
                                ground_length(foot_.first_slip) < most_slip_at_rest * size_;
    const float gap = foot_.is_planted != 0 ? 0 : ground_length(foot_.velocity) * clearance_seconds;
    const float lowest = footing_.sole + std::min(gap, most_clearance * size_);
    const float wanted = is_as_authored ? 0 : std::max(lowest - height, 0.0F);
    const float most_change = clearance_speed * size_ * frame_.seconds;
    foot_.clearance += std::clamp(wanted - foot_.clearance, -most_change, most_change);
  }

  const LockFrame& frame_;
  float size_;
  Footing footing_;
  Vec3f toe_;  ///< Where the clips have it.
  FootState& foot_;
};

std::optional<GroundHit> ground_under(const Ground& ground, const VQd& place, const Vec3f& toe) {
  const std::optional<GroundHit> hit = ground(transform_point(cast<double>(toe), place));
  if (!hit || !is_finite(hit->height) || !is_finite(hit->normal)) return std::nullopt;
  return GroundHit{hit->height - place.translation.y,
                   transform_vector(normalize(hit->normal), inverse(cast<float>(place.rotation)))};
}

/// Where a leg's ankle should be, and how long the leg may get on the way there.
struct FootGoal {
  FootGoal(const LegData& leg, const LegPose& now, const FootState& foot)
      : present(length(now.ankle - now.hip)),
        longest(std::max(1.0001F * present, straightest * leg.length)) {
    // The foot turns and tilts about its toe.
    const Quatf turn = normalize(mul(
        Quatf{0, foot.slip.y / 2, 0, 1},
        Quatf{foot.slope_z, 0, -foot.slope_x, 1 + length(Vec3f{foot.slope_x, 1, foot.slope_z})}));
    rotation = mul(now.foot, turn);
    heel = transform_vector(now.ankle - now.toe, turn);
    way = foot.toe + Vec3f{0, foot.ground, 0} + heel - now.hip;
  }

  /// Raises the ankle until the leg is no longer than `most`. A foot that trails does so by rolling
  /// onto its toe.
  void shorten_to(float most) {
    const float flat = ground_length(heel);
    const float trail = flat > 0 ? dot(heel * along_ground, way) / (flat * 0.2F * most) : 0;
    const float rise =
        std::min(rise_for(most) * std::min(trail, 1.0F), 0.95F * length(heel) - heel.y);
    if (trail > 0 && rise > 0) {
      const float height = heel.y + rise;
      const Vec3f raised =
          heel * along_ground * (std::sqrt(dot(heel, heel) - height * height) / flat) +
          Vec3f{0, height, 0};
      rotation = mul(rotation, swing(heel, raised, along_ground));
      way = way + raised - heel;
    }
    way.y += rise_for(most);
  }

  /// How far the ankle must rise towards the hip, for the leg to be no longer than `most`.
  [[nodiscard]] float rise_for(float most) const {
    const float square = most * most - way.x * way.x - way.z * way.z;
    return std::max(-way.y - std::sqrt(std::max(square, most * most / 4)), 0.0F);
  }

  float present;
  float longest;
  Quatf rotation;
  Vec3f heel;  ///< From the toe to the ankle.
  Vec3f way;   ///< From the hip to the ankle.
};

/// A leg that is nearly straight throws its knee a long way for a small change in its length. So
/// the bend that the lock adds changes at a limited pace, for which the foot gives way a little.
Vec3f with_steady_knee(const LegData& leg, const FootGoal& goal, float seconds, FootState& foot) {
  const float square = leg.length * leg.length;
  const auto knee_out = [&](float own_square) {
    return std::sqrt(std::max(square - own_square, 0.0F)) / 2;
  };
  const float own = knee_out(goal.present * goal.present);
  const float wanted = knee_out(dot(goal.way, goal.way)) - own;
  const float most_change = knee_speed * leg.length * seconds;
  foot.knee = std::clamp(wanted, foot.knee - most_change, foot.knee + most_change);
  if (foot.knee == wanted) return goal.way;
  const float steady = 2 * knee_out(std::max(own + foot.knee, 0.0F) * (own + foot.knee) * 4);
  const float most = most_give * leg.length;
  return goal.way - Vec3f{0, std::clamp(steady - length(goal.way), -most, most), 0};
}

void lower_roots(const Skeleton& skeleton, float depth, Pose& pose) {
  for (const std::uint32_t root : Access::data(skeleton).roots)
    Access::blocks(pose)[root / block_size].values[5 * block_size + root % block_size] -= depth;
}

bool is_moved(const FootState& foot) {
  return foot.is_planted != 0 || foot.age < step_seconds || foot.clearance != 0 ||
         foot.ground != 0 || foot.slope_x != 0 || foot.slope_z != 0;
}

}  // namespace

HWY_FLATTEN void lock_feet(const PlayerParts& player, const Ground& ground, Pose& pose,
                           Workspace& workspace) {
  const MotionSetData& set = player.set;
  PlayerState& state = player.state;
  const std::span<FootState> feet = player.feet();
  const VQd place = state.place.get();
  const LockFrame frame{std::min(state.since_pose, longest_pause), state.since_pose > longest_pause,
                        cast<float>(mul(state.posed_place.get(), inverse(place))),
                        state.locks_feet != 0, state.is_in_transition()};
  state.posed_place = place;
  state.since_pose = 0;

  // Where a leg falls short, the body comes down. It takes a moment, and until then the foot stays
  // a little above its place, which shows far less than a slide would.
  state.crouch.advance(frame.seconds);
  float crouch = 0;
  state.moves_feet = state.crouch.is_settled() && state.crouch.value == 0 ? 0 : 1;
  lower_roots(set.skeleton, state.crouch.value, pose);
  const Vec3f lowered{0, state.crouch.value, 0};

  for (std::size_t i = 0; i < feet.size(); ++i) {
    const LegData& leg = set.legs[i];
    FootState& foot = feet[i];
    const LegPose now = leg_pose(set.skeleton, leg, pose, workspace);
    const Footing footing =
        blend_at_joint(set, shown_by(player.layers), leg.joints.ankle, Footing{},
                       [&](const Mix& mix) { return footing_in(set, mix, leg.foot); });
    FootStep step(frame, leg, footing, now.toe + lowered, foot);
    step.move(std::ranges::count(feet, 0U, &FootState::is_planted) == 0);
    step.follow_ground(ground && frame.is_on ? ground_under(ground, place, foot.toe)
                                             : std::nullopt);
    if (is_moved(foot)) state.moves_feet = 1;

    FootGoal goal(leg, now, foot);
    goal.way.y -= lowered.y;
    const float easy = std::max(goal.present, goal.longest * (1 - softness));
    crouch = std::max(crouch, std::min(goal.rise_for(easy),
                                       most_crouch * leg.length + std::max(-foot.ground, 0.0F)));
    goal.way.y += lowered.y;
    const float wanted = length(goal.way);
    if (wanted > easy)
      goal.shorten_to(static_cast<float>(soften(wanted, goal.present, goal.longest, softness)));
    place_foot(set.skeleton, leg, now, now.hip + with_steady_knee(leg, goal, frame.seconds, foot),
               goal.rotation, pose, workspace);
  }
  state.crouch.aim_at(crouch > 1e-4F * set.legs[0].length ? crouch : 0, crouch_seconds);
}

}  // namespace rigor::detail
