/// Asks the clips about each foot, moves it, and bends its leg to match.
#include "player/foot_lock.hpp"

#include <hwy/base.h>

#include <algorithm>

#include "player/foot_goal.hpp"
#include "player/mixing.hpp"

namespace rigor::detail {
namespace {

constexpr float longest_pause = 0.25F;   ///< With no pose for longer, the feet start afresh.
constexpr float shortest_frame = 1e-5F;  ///< A shorter one is too short to measure a speed in.
constexpr float crouch_seconds = 0.15F;
/// To keep a foot planted, beyond what the ground asks. It is a share of the leg's length.
constexpr float most_crouch = 0.08F;

/// However small its steps are, a gait that is blended with an idle says when the foot lifts.
Footing footing_in(const MotionSetData& set, const Mix& mix, std::uint32_t index) {
  constexpr float least_gait = 0.03F;
  Footing all;
  Footing gaits;
  for (const Voice& voice : mix.playing()) {
    const MotionClip& clip = set.clips[voice.clip];
    const FootInClip& foot = clip.feet[index];
    const auto [sweep, is_down] = foot.parts[clip.part_at(voice.time)];
    // A gait's own slide is a flaw, but for a foot that it drags.
    const bool is_gait = clip.travels && mix.loops != 0 && voice.rate != 0;
    const bool is_meant = !is_gait || (foot.drags && !is_down);
    const Footing own = Footing{is_down ? 1.0F : 0.0F, foot.sole, is_gait ? 1.0F : 0.0F,
                                is_meant ? sweep * std::abs(voice.rate) : 0} *
                        voice.weight;
    all = all + own;
    if (is_gait) gaits = gaits + own;
  }
  if (gaits.gait < least_gait) return {all.contact, all.sole, 0, all.sweep};
  return {gaits.contact / gaits.gait, all.sole, 1, gaits.sweep};
}

/// A foot may take a step of its own while another is planted, and no other is taking one.
bool may_step(std::span<const FootState> feet) {
  return std::ranges::count(feet, 1U, &FootState::is_planted) > 1 &&
         std::ranges::count(feet, 1U, &FootState::is_stepping) == 0;
}

std::optional<GroundHit> ground_under(const Ground& ground, const VQd& place, const Vec3f& toe) {
  const std::optional<GroundHit> hit = ground(transform_point(cast<double>(toe), place));
  if (!hit || !is_finite(hit->height) || !is_finite(hit->normal)) return std::nullopt;
  return GroundHit{hit->height - place.translation.y,
                   transform_vector(normalize(hit->normal), inverse(cast<float>(place.rotation)))};
}

LockFrame frame_of(const PlayerState& state, float leg) {
  const VQd moved = mul(state.posed_place.get(), inverse(state.place.get()));
  const bool is_near = dot(moved.translation, moved.translation) < 1e4 * leg * leg;
  const VQf near_move = is_near ? cast<float>(moved) : VQf{};
  return {
      .seconds = state.since_pose < shortest_frame ? 0 : std::min(state.since_pose, longest_pause),
      .is_fresh = state.since_pose > longest_pause || !is_near,
      .moved = near_move,
      .steered = -small_turn(near_move.rotation) - state.own_turn,
      .is_on = state.locks_feet != 0,
      .is_in_transition = state.is_in_transition()};
}

bool is_moved(const FootState& foot) {
  return foot.is_planted != 0 || foot.age < FootStep::step_seconds || foot.clearance != 0 ||
         foot.lag != Vec3f{} || foot.roll != 0 || foot.ground != 0 || foot.slope_x != 0 ||
         foot.slope_z != 0;
}

}  // namespace

HWY_FLATTEN void lock_feet(const PlayerParts& player, const Ground& ground, Pose& pose,
                           Workspace& workspace) {
  const MotionSetData& set = player.set;
  PlayerState& state = player.state;
  const std::span<FootState> feet = player.feet();
  const VQd place = state.place.get();
  const LockFrame frame = frame_of(state, set.legs[0].length);
  state.posed_place = place;
  state.since_pose = 0;
  state.own_turn = 0;

  // Where a leg falls short, the body comes down. It takes a moment, and until then the foot stays
  // a little above its place, which shows far less than a slide would.
  state.crouch.advance(frame.seconds);
  float crouch = 0;
  state.moves_feet = state.crouch.is_settled() && state.crouch.value == 0 ? 0 : 1;
  const Vec3f lowered{0, state.crouch.value, 0};
  for (const std::uint32_t root : Access::data(set.skeleton).roots)
    shift_joint(pose, root, -lowered);

  for (std::size_t i = 0; i < feet.size(); ++i) {
    const LegData& leg = set.legs[i];
    FootState& foot = feet[i];
    const LegPose now = leg_pose(set.skeleton, leg, pose, workspace);
    const Footing footing =
        blend_at_joint(set, shown_by(player.layers), leg.joints.ankle, Footing{},
                       [&](const Mix& mix) { return footing_in(set, mix, leg.foot); });
    FootStep step(frame, set.feet[leg.foot], leg, footing, now.hip, now.toe + lowered, foot);
    step.move(may_step(feet));
    step.follow_ground(ground && frame.is_on ? ground_under(ground, place, foot.toe)
                                             : std::nullopt);
    if (is_moved(foot)) state.moves_feet = 1;

    FootGoal goal(leg, now, foot, lowered.y);
    goal.way.y -= lowered.y;
    const float easy = std::max(goal.present, goal.longest * (1 - leg_softness));
    crouch = std::max(crouch, std::min(goal.rise_for(easy),
                                       most_crouch * leg.length + std::max(-foot.ground, 0.0F)));
    goal.way.y += lowered.y;
    keep_within_reach(leg, easy, frame.seconds, goal, foot);
    place_foot(set.skeleton, leg, now, now.hip + with_steady_knee(leg, goal, frame.seconds, foot),
               goal.rotation, pose, workspace);
  }
  state.crouch.aim_at(crouch > 1e-4F * set.legs[0].length ? crouch : 0, crouch_seconds);
}

}  // namespace rigor::detail
