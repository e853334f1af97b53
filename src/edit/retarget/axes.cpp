#include "retarget/axes.hpp"

#include <algorithm>
#include <map>

#include "retarget/t_pose.hpp"

namespace rigor::edit::retargeting {
namespace {

/// One bone as the model has it, and as the source does.
using Lines = std::array<Vec3d, 2>;

/// In radians, with the longer bones counting for more in the mean.
struct Mismatch {
  double worst = 0;
  double mean = 0;
};

Mismatch mismatch_of(std::span<const Lines> lines, const Quatd& turn = {}) {
  Mismatch mismatch;
  double total = 0;
  for (const auto& [own, other] : lines) {
    const double angle = angle_of(transform_vector(own, turn), other);
    mismatch.worst = std::max(mismatch.worst, angle);
    mismatch.mean += angle * length(own);
    total += length(own);
  }
  if (total > 0) mismatch.mean /= total;
  return mismatch;
}

/// Lays the longest bone on its partner by the shortest turn, and rolls the others onto theirs.
Quatd best_turn(std::span<const Lines> lines) {
  if (lines.empty()) return {};
  const Lines longest = std::ranges::max(lines, {}, [](const Lines& l) { return length(l[0]); });
  const Quatd swing = rotation_between(longest[0], longest[1]);
  const Vec3d axis = normalize(longest[1]);
  double sine = 0;
  double cosine = 1e-6 * length(longest[0]) * length(longest[1]);
  for (const auto& [own, other] : lines) {
    const Vec3d from = across(transform_vector(own, swing), axis);
    sine += dot(cross(from, other), axis);
    cosine += dot(from, other);
  }
  return mul(swing, from_axis_angle(axis, std::atan2(sine, cosine)));
}

class PoseMatcher {
 public:
  explicit PoseMatcher(const Pairing& pairing)
      : pairing_(pairing), model_(pairing.model), source_(pairing.source) {
    double longest = 0;
    for (const Bone& b : pairing.bones)
      longest = std::max(longest, model_.distance(b.upper, b.lower));
    for (const Bone& bone : pairing.bones) {
      const doc::Index upper = pairing.sources[bone.upper];
      const std::uint32_t lower = *pairing.sources[bone.lower];
      if (!(model_.distance(bone.upper, bone.lower) > 0.02 * longest) ||
          source_.distance(*upper, lower) == 0 || !source_.is_below(lower, *upper))
        continue;
      bones_.push_back(bone);
      if (model_.parent(bone.lower) != bone.upper || source_.parent(lower) != upper) continue;
      offsets_.push_back(
          {inverse_transform_vector(line_in(model_.rest.world, bone.upper, bone.lower),
                                    model_.rest.world[bone.upper]),
           inverse_transform_vector(pairing.source_line(source_.rest.world, bone),
                                    source_.rest.world[*upper])});
      offsets_by_joint_[bone.upper].push_back(offsets_.back());
    }
  }

  [[nodiscard]] MatchedPoses of_one_skeleton() const {
    const bool axes_agree = agree_after({});
    if (model_.bind && source_.bind) {
      if (std::optional<MatchedPoses> bound = if_one_pose(*model_.bind, *source_.bind))
        return *std::move(bound);
    }
    for (const Stance* const own : {&model_.rest.world, &model_.reference()}) {
      MatchedPoses at_rest{*own, source_.rest.world};
      if (mismatch_of(lines_in(*own, at_rest.source)).worst < same_direction &&
          (!axes_agree || differ_by_roll(at_rest)))
        return at_rest;
    }
    if (axes_agree) return all_turned_by({});
    for (const Stance* const other : source_poses()) {
      for (const Stance* const own : {&model_.reference(), &model_.rest.world}) {
        if (std::optional<MatchedPoses> poses = if_one_pose(*own, *other)) return *std::move(poses);
      }
    }
    if (const Quatd turn = best_change_of_axes(); agree_after(turn)) return all_turned_by(turn);
    const std::optional<Humanoid> own = find_humanoid(model_);
    const std::optional<Humanoid> other = find_humanoid(source_);
    if (own && other) return aligned({t_pose(model_, *own), t_pose(source_, *other)});
    return aligned(nearest_poses());
  }

  [[nodiscard]] MatchedPoses of_other_proportions() const {
    const Quatd turn = best_change_of_axes();
    const Mismatch axes = mismatch_of(offsets_, turn);
    const bool are_bound = model_.bind && source_.bind;
    if (pairing_.roles) {
      const bool axes_agree = axes.mean < radians(6.0) && limbs_agree(turn);
      return axes_agree && !are_bound ? all_turned_by(turn) : in_t_poses();
    }
    // Where the two stand alike, the model keeps its own posture.
    MatchedPoses nearest = nearest_poses();
    const bool are_alike =
        mismatch_of(lines_in(nearest.model, nearest.source)).mean < radians(20.0);
    if (axes.mean < radians(10.0) && !(are_bound && are_alike)) return all_turned_by(turn);
    return are_bound && are_alike ? nearest : aligned(std::move(nearest));
  }

  [[nodiscard]] MatchedPoses in_t_poses() const {
    const auto& [own, other] = *pairing_.roles;
    MatchedPoses poses{t_pose(model_, own), t_pose(source_, other)};
    if (!find_neutral_pose(source_, other)) discount_curve(poses);
    // What is no part of the body, such as a root, is the same at rest.
    for (std::uint32_t node = 0; node < model_.size(); ++node) {
      const doc::Index source = pairing_.sources[node];
      if (!source || !model_.is_below(*own.hips, node)) continue;
      poses.model[node] = model_.rest.world[node];
      poses.source[*source] = source_.rest.world[*source];
    }
    return poses;
  }

 private:
  static constexpr double same_direction = radians(0.5);

  /// The trunk of a source that never stands at ease was laid straight. At ease it would curve much
  /// as the model's does, and the model must not gain that curve a second time.
  void discount_curve(MatchedPoses& poses) const {
    const auto& [own, other] = *pairing_.roles;
    const auto lean_of = [](const Stance& stance, doc::Index from, doc::Index to) {
      const Vec3d bone = from && to ? line_in(stance, *from, *to) : Vec3d{};
      return std::atan2(bone.z, std::abs(bone.y));
    };
    const std::vector<std::uint32_t> trunk = model_.path(*own.hips, own.head.value_or(own.top()));
    for (std::size_t i = 0; i + 1 < trunk.size(); ++i) {
      if (model_.is_below(*own.sides[0].leg.upper, trunk[i])) continue;
      const bool is_neck = model_.is_below(trunk[i], own.top());
      const double lean = lean_of(poses.model, trunk[i], trunk[i + 1]) -
                          (is_neck ? lean_of(poses.source, other.neck, other.head)
                                   : lean_of(poses.source, other.spine, other.neck));
      const double most = radians(is_neck ? 20.0 : 8.0);
      Quatd& rotation = poses.model[trunk[i]].rotation;
      rotation = mul(rotation, from_axis_angle(Vec3d{1, 0, 0}, -std::clamp(lean, -most, most)));
    }
  }

  [[nodiscard]] std::vector<Lines> lines_in(const Stance& own, const Stance& other) const {
    std::vector<Lines> lines;
    lines.reserve(bones_.size());
    for (const Bone& bone : bones_)
      lines.push_back({line_in(own, bone.upper, bone.lower), pairing_.source_line(other, bone)});
    return lines;
  }

  [[nodiscard]] std::vector<const Stance*> source_poses() const {
    std::vector<const Stance*> poses{&source_.reference(), &source_.rest.world};
    for (const Stance& frame : source_.first_frames) poses.push_back(&frame);
    return poses;
  }

  /// The two poses, with the model's turned as a whole if that lays it much better on the other.
  [[nodiscard]] MatchedPoses facing_alike(const Stance& own, const Stance& other) const {
    const std::vector<Lines> lines = lines_in(own, other);
    const Quatd turn = best_turn(lines);
    MatchedPoses poses{own, other};
    if (mismatch_of(lines).mean > 2 * mismatch_of(lines, turn).mean + same_direction / 4) {
      for (std::uint32_t node = 0; node < model_.size(); ++node) {
        // A root that stands still has no part in how the body above it is turned.
        const doc::Index source = pairing_.sources[node];
        if (source && !source_.animated[*source].rotation && model_.is_below(bones_[0].upper, node))
          continue;
        poses.model[node] = mul(poses.model[node], VQd{turn});
      }
    }
    return poses;
  }

  [[nodiscard]] std::optional<MatchedPoses> if_one_pose(const Stance& own,
                                                        const Stance& other) const {
    MatchedPoses poses = facing_alike(own, other);
    if (mismatch_of(lines_in(poses.model, poses.source)).worst < same_direction) return poses;
    return std::nullopt;
  }

  [[nodiscard]] MatchedPoses nearest_poses() const {
    MatchedPoses best = facing_alike(model_.reference(), source_.reference());
    if (source_.bind) return best;
    const auto distance = [&](const MatchedPoses& p) {
      return mismatch_of(lines_in(p.model, p.source)).mean;
    };
    for (const Stance& frame : source_.first_frames) {
      MatchedPoses poses = facing_alike(model_.reference(), frame);
      if (distance(poses) < 0.8 * distance(best)) best = std::move(poses);
    }
    return best;
  }

  /// A rest pose may be a frame of a clip. If only a head nods in it, no bone shows that; but a
  /// change of axes is a roll about the bone, or a quarter turn.
  [[nodiscard]] bool differ_by_roll(const MatchedPoses& poses) const {
    return std::ranges::all_of(bones_, [&](const Bone& bone) {
      const std::uint32_t source = *pairing_.sources[bone.lower];
      const Quatd turn = poses.turn(bone.lower, source);
      const Vec3d along = inverse_transform_vector(line_in(poses.model, bone.upper, bone.lower),
                                                   poses.model[bone.lower]);
      return !source_.animated[source].rotation || !model_.children[bone.lower].empty() ||
             angle_between(turn, nearest_axis_rotation(turn)) < same_direction ||
             angle_of(along, transform_vector(along, turn)) < same_direction;
    });
  }

  /// Whether each joint of the model has its source's axes once `turn` is applied, to judge by
  /// where its children are. A child may also have been moved, as a 3ds Max Biped moves its thighs
  /// and collar bones. That is so if no other axes would put all the children right, and is taken
  /// to be so for a few that are only a little off.
  [[nodiscard]] bool agree_after(const Quatd& turn) const {
    constexpr double near = radians(2.0);
    std::size_t doubtful = 0;
    for (const auto& [joint, offsets] : offsets_by_joint_) {
      const double worst = mismatch_of(offsets, turn).worst;
      const bool one_agrees = std::ranges::any_of(offsets, [&](const Lines& lines) {
        return mismatch_of({&lines, 1}, turn).worst < near;
      });
      if (worst < near || (one_agrees && mismatch_of(offsets, best_turn(offsets)).worst > near))
        continue;
      if (worst > radians(12.0)) return false;
      ++doubtful;
    }
    return 8 * doubtful <= offsets_by_joint_.size();
  }

  /// The one change of every joint's axes that fits best, or none if that is about as good.
  [[nodiscard]] Quatd best_change_of_axes() const {
    const auto mean = [&](const Quatd& turn) { return mismatch_of(offsets_, turn).mean; };
    const Quatd best = std::ranges::min(axis_rotations(), {}, mean);
    return mean({}) < mean(best) + radians(1.0) ? Quatd{} : best;
  }

  /// Whether the long bones lie along the same axes. In BVH files of a T and an A pose they do not.
  [[nodiscard]] bool limbs_agree(const Quatd& turn) const {
    const auto offset = [](const Figure& figure, const Limb& limb) {
      return inverse_transform_vector(line_in(figure.rest.world, *limb.upper, *limb.lower),
                                      figure.rest.world[*limb.upper]);
    };
    const Side& own = (*pairing_.roles)[0].sides[0];
    const Side& other = (*pairing_.roles)[1].sides[0];
    const std::array limbs{Lines{offset(model_, own.arm), offset(source_, other.arm)},
                           Lines{offset(model_, own.leg), offset(source_, other.leg)}};
    return mismatch_of(limbs, turn).worst < radians(6.0);
  }

  [[nodiscard]] MatchedPoses all_turned_by(const Quatd& turn) const {
    MatchedPoses poses{model_.reference(), source_.rest.world};
    for (std::size_t node = 0; node < model_.size(); ++node) {
      if (const doc::Index source = pairing_.sources[node])
        poses.source[*source].rotation = mul(inverse(turn), poses.model[node].rotation);
    }
    return poses;
  }

  /// Swings each joint of the model, from the top down, until its bones lie as the source's do.
  [[nodiscard]] MatchedPoses aligned(MatchedPoses poses) const {
    std::vector<std::vector<Bone>> bones_of(model_.size());
    for (const Bone& bone : bones_) bones_of[bone.upper].push_back(bone);
    for (const std::uint32_t node : model_.hierarchy.order()) {
      std::vector<Lines> lines;
      for (const Bone& bone : bones_of[node])
        lines.push_back(
            {line_in(poses.model, node, bone.lower), pairing_.source_line(poses.source, bone)});
      if (!lines.empty()) turn_part(poses.model, model_.hierarchy.subtree(node), best_turn(lines));
    }
    return poses;
  }

  const Pairing& pairing_;
  const Figure& model_;
  const Figure& source_;
  std::vector<Bone> bones_;     ///< Those that are long enough to have a direction.
  std::vector<Lines> offsets_;  ///< The same in their upper joints' own spaces.
  std::map<std::uint32_t, std::vector<Lines>> offsets_by_joint_;
};

/// The direction in which the source's joints follow each other as the model's do upwards.
Vec3d up_in(const Pairing& pairing, const Stance& stance) {
  Vec3d up;
  for (const Bone& bone : pairing.bones)
    up += pairing.source_line(stance, bone) *
          line_in(pairing.model.reference(), bone.upper, bone.lower).y;
  return normalize(up);
}

/// A body that lies along Z may also be asleep, in a file with Y up. Then it rests along Y, and it
/// is the ground at Y = 0 that it keeps to.
bool has_z_up(const Pairing& pairing) {
  const Figure& source = pairing.source;
  if (!source.document.axes_are_assumed || source.frames.empty()) return false;
  double size = 0;
  for (const Bone& bone : pairing.bones)
    size += length(pairing.source_line(source.rest.world, bone));
  const auto is_ground = [&](double level) { return level > -0.01 * size && level < 0.05 * size; };
  Vec3d up;
  std::ptrdiff_t stands_on_z = 0;
  for (const Stance& frame : source.frames) {
    up += up_in(pairing, frame);
    Vec3d lowest = splat(std::numeric_limits<double>::max());
    for (const Bone& bone : pairing.bones) {
      const Vec3d& place = frame[*pairing.sources[bone.lower]].translation;
      lowest = {0, std::min(lowest.y, place.y), std::min(lowest.z, place.z)};
    }
    stands_on_z += is_ground(lowest.z) && !is_ground(lowest.y) ? 1 : 0;
  }
  const auto is_z = [](const Vec3d& v) { return v.z > 0.75 * length(v); };
  return is_z(up) &&
         (is_z(up_in(pairing, source.rest.world)) || 3 * stands_on_z > std::ssize(source.frames));
}

/// The quarter turn about Y by which the file's character faces away from +Z.
Quatd facing_of(const Figure& figure, const Humanoid& humanoid) {
  const Stance* const neutral = find_neutral_pose(figure, humanoid);
  if (neutral != &figure.reference()) return {};
  const auto& [left, right] = humanoid.sides;
  const Vec3d trunk = line_in(*neutral, *left.leg.lower, *left.arm.upper);
  if (trunk.y < 0.7 * length(trunk)) return {};
  const Quatd facing =
      turn_about({0, 1, 0}, {1, 0, 0}, line_in(*neutral, *right.leg.upper, *left.leg.upper));
  const Quatd square = nearest_axis_rotation(facing);
  return angle_between(facing, square) < radians(15.0) ? square : Quatd{};
}

}  // namespace

MatchedPoses match_poses(const Pairing& pairing) {
  const PoseMatcher matcher(pairing);
  if (pairing.kinship == Kinship::own_skeleton) return matcher.of_one_skeleton();
  return pairing.kinship == Kinship::other_humanoid ? matcher.in_t_poses()
                                                    : matcher.of_other_proportions();
}

Quatd find_world_turn(const Pairing& pairing) {
  const bool lies_down = has_z_up(pairing);
  const Quatd raise = lies_down ? from_axis_angle(Vec3d{1, 0, 0}, radians(-90.0)) : Quatd{};
  if (!pairing.roles) return raise;
  const auto& [own, other] = *pairing.roles;
  const Quatd back = lies_down ? raise : inverse(facing_of(pairing.source, other));
  return same_hemisphere(mul(back, facing_of(pairing.model, own)), {});
}

}  // namespace rigor::edit::retargeting
