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

/// The game's ground, in the character's space.
class GroundProbe {
 public:
  GroundProbe(const Ground& ground, const VQd& place)
      : ground_(ground), axes_(to_mat3(place.rotation)), origin_(place.translation) {}

  [[nodiscard]] std::optional<GroundHit> under(const Vec3f& toe) const {
    if (!ground_) return std::nullopt;
    const std::optional<GroundHit> hit =
        ground_(transform_vector(cast<double>(toe), axes_) + origin_);
    if (!hit || !is_finite(hit->height) || !is_finite(hit->normal)) return std::nullopt;
    return GroundHit{hit->height - origin_.y,
                     cast<float>(transform_vector(cast<double>(hit->normal), transpose(axes_)))};
  }

 private:
  const Ground& ground_;
  Mat3d axes_;
  Vec3d origin_;
};

LockFrame frame_of(const PlayerState& state, const Place& posed_place, float leg) {
  const Quatd back = inverse(state.place.rotation);
  const Vec3d shift = posed_place.translation - state.place.translation;
  const bool is_near = dot(shift, shift) < 1e4 * leg * leg;
  const Quatf turn = cast<float>(mul(posed_place.rotation, back));
  return {
      .seconds = state.since_pose < shortest_frame ? 0 : std::min(state.since_pose, longest_pause),
      .is_fresh = state.since_pose > longest_pause || !is_near,
      .moved =
          to_affine(to_mat3(turn), is_near ? cast<float>(transform_vector(shift, back)) : Vec3f{}),
      .steered = -small_turn(turn) - state.own_turn,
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
  BodyState& body = player.body();
  const std::span<FootState> feet = player.feet();
  const LockFrame frame = frame_of(state, body.posed_place, set.legs[0].length);
  body.posed_place = state.place;
  state.since_pose = 0;
  state.own_turn = 0;

  // Where a leg falls short, the body comes down. It takes a moment, and until then the foot stays
  // a little above its place, which shows far less than a slide would.
  body.crouch.advance(frame.seconds);
  state.moves_feet = body.crouch.is_settled() && body.crouch.value == 0 ? 0 : 1;
  const Vec3f lowered{0, body.crouch.value, 0};
  if (lowered.y != 0) {
    for (const std::uint32_t root : Access::data(set.skeleton).roots)
      shift_joint(pose, root, -lowered);
  }

  const GroundProbe probe(ground, state.place.get());
  float crouch = 0;
  for (std::size_t first = 0; first < feet.size();) {
    const LegPair pair(set.skeleton, std::span(set.legs).subspan(first), pose, workspace);
    std::array<FootTarget, 2> targets;
    for (std::size_t i = 0; i < pair.size(); ++i, ++first) {
      const LegData& leg = set.legs[first];
      FootState& foot = feet[first];
      const LegPose now = pair[i];
      const Footing footing =
          blend_at_joint(set, shown_by(player.layers), leg.joints.ankle, Footing{},
                         [&](const Mix& mix) { return footing_in(set, mix, leg.foot); });
      FootStep step(frame, set.feet[leg.foot], leg, footing, now.hip, now.toe + lowered, foot);
      step.move(may_step(feet));
      step.follow_ground(frame.is_on ? probe.under(foot.toe) : std::nullopt);
      if (is_moved(foot)) state.moves_feet = 1;

      FootGoal goal(leg, now, foot, lowered.y);
      const float deepest = most_crouch * leg.length + std::max(-foot.ground, 0.0F);
      crouch = std::max(crouch, std::min(goal.rise_for(goal.easy, lowered.y), deepest));
      keep_within_reach(leg, frame.seconds, goal, foot);
      targets[i] = {with_steady_knee(leg, goal, frame.seconds, foot), goal.rotation};
    }
    pair.place_feet(targets, pose, workspace);
  }
  body.crouch.aim_at(crouch > 1e-4F * set.legs[0].length ? crouch : 0, crouch_seconds);
}

}  // namespace rigor::detail
