#include "gait/ends.hpp"

#include <algorithm>
#include <numbers>

namespace rigor::edit {

std::vector<std::uint32_t> posed_joints(const Body& body, std::span<const doc::Node> nodes) {
  std::vector<bool> is_posed(nodes.size());
  is_posed[*body.hips] = true;
  for (const Foot& foot : body.feet) is_posed[foot.ankle()] = true;
  mark_descendants(nodes, Hierarchy(nodes), is_posed);
  std::vector<std::uint32_t> joints = body.joints;
  std::erase_if(joints, [&](std::uint32_t node) { return !is_posed[node]; });
  return joints;
}

std::vector<double> headings_of(std::span<const Affined> poses, const Vec3d& up) {
  std::vector<double> angles(poses.size());
  std::optional<Quatd> first;
  std::size_t known = 0;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    angles[i] = angles[known];
    if (!try_inverse(poses[i])) continue;
    const Quatd rotation = nearest_vq(poses[i]).value.rotation;
    if (!first) first = rotation;
    const Quatd q = mul(inverse(*first), rotation);
    const double twist = dot(detail::vector_part(q), up);
    // This is the squared cosine of half the tilt, which is a third at about 110 degrees.
    if (twist * twist + q.w * q.w < 1.0 / 3) continue;
    angles[i] += std::remainder(2 * std::atan2(twist, q.w) - angles[i], 2 * std::numbers::pi);
    for (std::size_t k = known + 1; k < i; ++k) {
      const double share = static_cast<double>(k - known) / static_cast<double>(i - known);
      angles[k] = std::lerp(angles[known], angles[i], share);
    }
    known = i;
  }
  return angles;
}

Ends compare_ends(const Footwork& footwork, const Motion& motion) {
  const Body& body = footwork.body;
  const Timeline& timeline = footwork.timeline;
  if (timeline.last() < 3 * timeline.per_frame) return {};
  const std::array<std::size_t, 4> samples{0, timeline.per_frame,
                                           timeline.last() - timeline.per_frame, timeline.last()};
  std::array<double, 4> times{};
  std::ranges::transform(samples, times.begin(), [&](std::size_t i) { return timeline.times[i]; });
  const double turn = headings_of(footwork.hips, body.up).back();

  // Sums over the joints of products of two vectors: the jump from the end to the start, and how
  // far the joint goes in a frame there.
  double jump_jump = 0;
  double jump_pace = 0;
  double pace_pace = 0;
  double furthest_jump = 0;
  double furthest_pace = 0;
  for (const std::vector<Affined>& path :
       motion.sample(posed_joints(body, motion.nodes()), times)) {
    std::array<Vec3d, 4> places{};
    for (std::size_t k = 0; k < 4; ++k) {
      places[k] = transform_vector(path[k].origin - footwork.hips[samples[k]].origin,
                                   from_axis_angle(body.up, -turn * timeline.share(samples[k])));
    }
    const Vec3d jump = places[0] - places[3];
    const Vec3d pace = (places[1] - places[0] + places[3] - places[2]) / 2.0;
    jump_jump += dot(jump, jump);
    jump_pace += dot(jump, pace);
    pace_pace += dot(pace, pace);
    furthest_jump = std::max(furthest_jump, length(jump));
    furthest_pace =
        std::max({furthest_pace, length(places[1] - places[0]), length(places[3] - places[2])});
  }
  // The joints jump about as far as a frame takes them, and in about that direction.
  const bool is_one_frame = jump_pace > 0.6 * pace_pace && jump_pace < 1.8 * pace_pace &&
                            jump_pace * jump_pace > 0.3 * jump_jump * pace_pace;
  const bool are_alike =
      furthest_jump < 0.1 * body.height + (is_one_frame ? 1.5 : 0.5) * furthest_pace;
  return {are_alike, are_alike && furthest_jump > 1e-4 * body.height && is_one_frame};
}

}  // namespace rigor::edit
