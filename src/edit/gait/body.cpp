#include "gait/body.hpp"

#include <algorithm>
#include <limits>

#include "rigor/base/detail/names.hpp"

namespace rigor::edit {
namespace {

class BodyFinder {
 public:
  explicit BodyFinder(const Document& document)
      : document_(document),
        nodes_(document.nodes),
        hierarchy_(nodes_),
        body_{.up = document.space.up},
        moves_(nodes_.size()),
        deforms_(find_vertex_movers(document)) {
    mark_ancestors(nodes_, hierarchy_, deforms_);
    for (const doc::Clip& clip : document.clips) {
      for (const Track& track : clip.tracks) {
        if (track.part == Part::translation && !moves_[track.joint])
          moves_[track.joint] = varies(track);
      }
    }
  }

  Body find(std::span<const std::uint32_t> ankles) && {
    count_joints();
    find_hips();
    if (!body_.hips) return std::move(body_);
    list_joints();
    measure_heights();
    skip_ground_roots();
    std::vector<std::uint32_t> found(ankles.begin(), ankles.end());
    if (found.empty()) found = find_ankles();
    for (const std::uint32_t ankle : found) body_.feet.push_back(describe_foot(ankle));
    // Among rigid objects, what is low and has no leg is only scenery.
    if (ankles.empty() && document_.skins.empty() && !document_.meshes.empty())
      std::erase_if(body_.feet, [](const Foot& foot) { return !foot.thigh; });
    // Hips without legs stand on nothing that was measured, but are as tall as they are high.
    if (body_.feet.empty())
      body_.height = std::clamp(body_.level(places_[*body_.hips]), body_.height, 4 * body_.height);
    return std::move(body_);
  }

 private:
  [[nodiscard]] doc::Index parent(std::uint32_t node) const { return parent_of(nodes_[node]); }

  [[nodiscard]] double distance(std::uint32_t a, std::uint32_t b) const {
    return length(places_[a] - places_[b]);
  }

  /// Whether most of the skeleton hangs from the node, so that it is no part of a limb.
  [[nodiscard]] bool is_trunk(std::uint32_t node) const {
    return hierarchy_.is_at_or_above(node, *body_.hips) ||
           2 * carried_[node] > carried_[*body_.hips] + 2;
  }

  void count_joints() {
    std::vector<bool> in_rig = find_joints(document_);
    if (document_.skins.empty()) in_rig.flip();
    mark_ancestors(nodes_, hierarchy_, in_rig);
    carried_.resize(nodes_.size());
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      const std::uint32_t node = hierarchy_.order()[i];
      carried_[node] += in_rig[node] ? 1 : 0;
      if (parent(node)) carried_[*parent(node)] += carried_[node];
    }
  }

  /// The deepest node with animated translation that carries nine tenths of what any such node
  /// does. The spine carries far less than the hips, which carry the legs too.
  void find_hips() {
    std::size_t most = 0;
    std::size_t most_moved = 0;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      most = std::max(most, carried_[node]);
      most_moved = std::max(most_moved, moves_[node] ? carried_[node] : 0);
    }
    // Where only a foot, a prop or a jaw is translated, the shape of the skeleton must tell.
    const bool is_scene = document_.skins.empty() && !document_.meshes.empty();
    const bool by_motion = most_moved > 0 && (is_scene || 3 * most_moved > most);
    if (by_motion) most = most_moved;
    doc::Index& hips = body_.hips;
    for (const std::uint32_t node : hierarchy_.order()) {
      const bool carries_most = (moves_[node] || !by_motion) && 10 * carried_[node] >= 9 * most;
      if (carries_most && (!hips || hierarchy_.is_at_or_above(*hips, node))) hips = node;
    }
  }

  /// The joints in the hips' tree with the bare nodes below them, which are the tips of bones.
  void list_joints() {
    std::vector<bool> is_joint = find_joints(document_);
    const bool has_skin = !document_.skins.empty();
    mark_descendants(nodes_, hierarchy_, is_joint);
    for (const std::uint32_t node : hierarchy_.subtree(detail::roots_of(nodes_)[*body_.hips])) {
      const doc::Node& n = nodes_[node];
      const bool is_bare = !n.camera && !n.light && !(has_skin && n.mesh);
      if (node == body_.hips || (is_bare && (is_joint[node] || !has_skin)))
        body_.joints.push_back(node);
    }
    is_tip_.resize(nodes_.size());
    std::vector<bool> leads_on(nodes_.size());
    for (const std::uint32_t node : body_.joints) {
      if (parent(node)) leads_on[*parent(node)] = true;
    }
    mark_ancestors(nodes_, hierarchy_, leads_on);
    for (const std::uint32_t node : body_.joints) is_tip_[node] = !leads_on[node];
  }

  /// The level of the lowest joint of a limb. A root, or a marker that hangs from one and moves no
  /// vertex, may be anywhere.
  [[nodiscard]] double lowest_in(std::span<const WorldStated> pose) const {
    double lowest = std::numeric_limits<double>::max();
    for (const std::uint32_t node : body_.joints) {
      const bool counts = hierarchy_.is_at_or_above(*body_.hips, node) || deforms_[node];
      if (counts && is_tip_[node]) lowest = std::min(lowest, body_.level(pose[node].origin));
    }
    return lowest;
  }

  [[nodiscard]] std::vector<double> heights_in(std::span<const WorldStated> pose) const {
    const double lowest = lowest_in(pose);
    std::vector<double> heights;
    for (const WorldStated& state : pose) heights.push_back(body_.level(state.origin) - lowest);
    return heights;
  }

  /// Poses from all through the clips, or through an even choice of many.
  [[nodiscard]] std::vector<std::vector<WorldStated>> some_poses() const {
    constexpr std::size_t most_clips = 12;
    const std::size_t clips = std::min(document_.clips.size(), most_clips);
    std::vector<std::vector<WorldStated>> poses;
    for (std::size_t i = 0; i < clips; ++i) {
      const doc::Clip& clip = document_.clips[i * document_.clips.size() / clips];
      const Motion motion(nodes_, clip.tracks);
      const std::size_t count = 3 * most_clips / clips;
      for (std::size_t k = 0; k < count; ++k) {
        const double time = std::lerp(double{clip.start}, double{clip.end},
                                      static_cast<double>(k) / static_cast<double>(count));
        poses.push_back(motion.pose(time));
      }
    }
    return poses;
  }

  void stand_as(std::span<const WorldStated> pose, std::vector<double> heights) {
    places_.clear();
    for (const WorldStated& state : pose) places_.push_back(state.origin);
    body_.heights = std::move(heights);
    double tallest = 0;
    double reach = 0;
    for (const std::uint32_t node : body_.joints) {
      if (!hierarchy_.is_at_or_above(*body_.hips, node)) continue;
      tallest = std::max(tallest, body_.heights[node]);
      reach = std::max(reach, distance(node, *body_.hips));
    }
    is_flat_ = !(tallest > reach / 8);
    body_.height = is_flat_ ? reach : tallest;
    if (!(body_.height > 0)) body_.height = 1 / document_.space.metres_per_unit;
  }

  /// How high each node is when it is at its lowest in the clips, a few outliers aside.
  [[nodiscard]] std::vector<double> low_heights() const {
    std::vector<std::vector<double>> by_pose;
    by_pose.reserve(poses_.size());
    for (const std::vector<WorldStated>& pose : poses_) by_pose.push_back(heights_in(pose));
    std::vector<double> lows;
    for (std::size_t node = 0; node < nodes_.size(); ++node) {
      std::ranges::sort(by_pose, {}, [&](const std::vector<double>& pose) { return pose[node]; });
      lows.push_back(by_pose[by_pose.size() / 8][node]);
    }
    return lows;
  }

  /// Whether the rest pose stands on all its feet, to judge by the clips. Some files rest on their
  /// backs, in mid-stride, or with every bone along one axis.
  [[nodiscard]] bool rest_stands(std::span<const double> lows) const {
    const double height = body_.height;
    if (is_flat_) return false;
    for (const std::uint32_t tip : body_.joints) {
      if (!is_tip_[tip] || !hierarchy_.is_at_or_above(*body_.hips, tip)) continue;
      if (lows[tip] > 1.6 * height) return false;
      if (body_.heights[tip] > 0.02 * height) continue;
      const auto is_lifted_twin = [&](std::uint32_t other) {
        return is_tip_[other] && are_twins(tip, other, 0.02) && lows[other] < 0.02 * height &&
               body_.heights[other] > 0.1 * height;
      };
      if (lows[tip] > 0.25 * height || std::ranges::any_of(body_.joints, is_lifted_twin))
        return false;
    }
    return true;
  }

  void measure_heights() {
    const std::vector<WorldStated> rest = rest_states(nodes_);
    stand_as(rest, heights_in(rest));
    limb_lengths_ = detail::pass_down(nodes_, 0.0, [&](std::size_t i, double above) {
      const auto node = static_cast<std::uint32_t>(i);
      return is_trunk(node) || !parent(node) ? 0 : above + distance(node, *parent(node));
    });
    poses_ = some_poses();
    lows_ = poses_.empty() ? body_.heights : low_heights();
    if (!poses_.empty() && !rest_stands(lows_)) return stand_as(poses_[0], lows_);
    // A skin may have thick soles, or no joint below its shins.
    const double lowest = lowest_in(rest) / body_.height;
    if (lowest > -0.1 && lowest < (document_.skins.empty() ? 0.1 : 0.35))
      body_.ground = lowest_in(rest);
  }

  /// Whether two joints are as far along their limbs, to within `share`.
  [[nodiscard]] bool are_twins(std::uint32_t a, std::uint32_t b, double share) const {
    return a != b && std::abs(limb_lengths_[a] - limb_lengths_[b]) < share * limb_lengths_[a];
  }

  /// A joint on the ground that carries the hips is a root, and not the hips.
  void skip_ground_roots() {
    for (const std::uint32_t node : hierarchy_.subtree(*body_.hips)) {
      const std::uint32_t hips = *body_.hips;
      const double share = moves_[node] ? 0.5 : 0.9;
      if (parent(node) == hips &&
          body_.heights[hips]<0.05 * body_.height&& static_cast<double>(carried_[node])> share *
              static_cast<double>(carried_[hips]))
        body_.hips = node;
    }
  }

  /// The joint at which the limb that ends in `tip` comes down to the ground, if it does so.
  [[nodiscard]] doc::Index ankle_above(std::uint32_t tip) const {
    double top = 0;
    for (doc::Index node = parent(tip); node; node = parent(*node)) {
      top = std::max(top, body_.heights[*node]);
      if (node == body_.hips) break;
    }
    if (top < 0.15 * body_.height || !hierarchy_.is_at_or_above(*body_.hips, tip)) return {};
    std::vector<std::uint32_t> low{tip};
    while (!is_trunk(*parent(low.back())) && body_.heights[*parent(low.back())] < 0.35 * top)
      low.push_back(*parent(low.back()));
    // On a short leg, a joint that only twists the shin is low too.
    while (low.size() > 2 && !poses_.empty() && never_bends(low.back(), low[low.size() - 2]))
      low.pop_back();
    return low.back();
  }

  /// Where the rest pose raises one heel, only the toe of that foot is low. Its ankle is the joint
  /// above that matches the other's.
  void even_out(std::vector<std::uint32_t>& ankles) const {
    const auto has_twin = [&](std::uint32_t node) {
      return std::ranges::any_of(ankles, [&](auto other) { return are_twins(node, other, 0.02); });
    };
    for (std::uint32_t& ankle : ankles) {
      std::uint32_t node = ankle;
      while (!has_twin(node) && !is_trunk(*parent(node))) node = *parent(node);
      if (has_twin(node) && std::ranges::count(ankles, node) == 0) ankle = node;
    }
  }

  /// The top of the low branch that ends in `tip`, for a foot that hangs from no leg.
  [[nodiscard]] std::uint32_t top_of_branch(std::uint32_t tip) const {
    while (parent(tip) && !is_trunk(*parent(tip))) tip = *parent(tip);
    return tip;
  }

  [[nodiscard]] std::vector<std::uint32_t> find_ankles() const {
    std::vector<std::uint32_t> ankles;
    std::vector<std::uint32_t> loose;  // The feet of an IK rig.
    for (const std::uint32_t tip : body_.joints) {
      if (is_flat_ || !is_tip_[tip] || is_trunk(tip) || body_.heights[tip] > 0.1 * body_.height)
        continue;
      const doc::Index ankle = ankle_above(tip);
      const std::uint32_t foot = ankle.value_or(top_of_branch(tip));
      std::vector<std::uint32_t>& list = ankle ? ankles : loose;
      const bool is_foot = body_.heights[foot] < 0.3 * body_.height &&
                           (ankle || (document_.meshes.empty() ? moves_[foot] : deforms_[foot]));
      if (is_foot && std::ranges::count(list, foot) == 0) list.push_back(foot);
    }
    if (document_.meshes.empty() && !ankles.empty()) loose.clear();
    constexpr std::size_t most_feet = 32;
    if (ankles.size() + loose.size() > most_feet) return {};
    // Beside loose feet, the end of a shin is no foot, nor is a hand that hangs low.
    std::erase_if(ankles, [&](std::uint32_t ankle) {
      return std::ranges::any_of(loose, [&](std::uint32_t foot) {
        const std::span<const std::uint32_t> below = hierarchy_.subtree(ankle);
        const auto is_at_foot = [&](auto n) { return distance(n, foot) < 0.15 * body_.height; };
        const auto is_down = [&](auto n) { return body_.heights[n] < 0.03 * body_.height; };
        return std::ranges::any_of(below, is_at_foot) || std::ranges::none_of(below, is_down);
      });
    });
    even_out(ankles);
    // Legs come in pairs of one length. A tail or a staff that reaches the ground has no twin.
    std::vector<std::uint32_t> paired;
    std::ranges::copy_if(ankles, std::back_inserter(paired), [&](std::uint32_t ankle) {
      return std::ranges::any_of(ankles, [&](auto other) { return are_twins(ankle, other, 0.08); });
    });
    if (paired.empty() && loose.empty()) return ankles;
    paired.insert(paired.end(), loose.begin(), loose.end());
    return paired;
  }

  /// Whether the limb runs straight through `joint` to `below` in every pose, as it does through a
  /// joint that only twists a bone.
  [[nodiscard]] bool never_bends(std::uint32_t joint, std::uint32_t below) const {
    return std::ranges::all_of(poses_, [&](const std::vector<WorldStated>& pose) {
      const Vec3d at = pose[joint].origin;
      return dot(normalize(at - pose[*parent(joint)].origin), normalize(pose[below].origin - at)) >
             0.999;
    });
  }

  /// The next joint up the limb from `node` that bends it. `spare` more must be left above that.
  [[nodiscard]] doc::Index joint_above(std::uint32_t node, std::size_t spare) const {
    std::vector<std::uint32_t> limb;
    for (doc::Index above = parent(node); above && !is_trunk(*above); above = parent(*above))
      limb.push_back(*above);
    for (std::size_t i = 0; i < limb.size(); ++i) {
      if (i + spare + 1 >= limb.size() ||
          (distance(limb[i], node) > 0.03 * body_.height && !never_bends(limb[i], node)))
        return limb[i];
    }
    return {};
  }

  /// The point of the sole that is under the ankle while the foot is at its flattest.
  [[nodiscard]] Vec3d heel_of(const Foot& foot) const {
    const auto lift = [&](const std::vector<WorldStated>& pose) {
      const double lowest = lowest_in(pose);
      double sum = 0;
      for (const std::uint32_t point : foot.points)
        sum += std::abs(body_.level(pose[point].origin) - lowest);
      return try_inverse(to_affine(pose[foot.ankle()])) ? sum : std::numeric_limits<double>::max();
    };
    if (poses_.empty()) return {};
    const WorldStated& ankle = (*std::ranges::min_element(poses_, {}, lift))[foot.ankle()];
    const std::optional<Affined> to_ankle = try_inverse(to_affine(ankle));
    return to_ankle ? transform_vector(body_.up * -foot.heights[0], *to_ankle) : Vec3d{};
  }

  /// How high a joint of a foot is while that stands. Its twin on the other side has the same
  /// height, or the two would not land alike.
  [[nodiscard]] double above_sole(std::uint32_t point) const {
    double least = std::min(body_.heights[point], lows_[point]);
    for (const std::uint32_t node : body_.joints) {
      const bool is_twin =
          are_twins(point, node, 0.005) && body_.heights[node] < 0.3 * body_.height;
      if (is_twin) least = std::min({least, body_.heights[node], lows_[node]});
    }
    return least;
  }

  [[nodiscard]] Foot describe_foot(std::uint32_t ankle) const {
    Foot foot{.points = {ankle}};
    doc::Index shin;  // The tip of the limb that is nearest, which is the leg of a loose foot.
    for (const std::uint32_t node : body_.joints) {
      if (hierarchy_.is_at_or_above(ankle, node)) {
        // The target that aims a knee often hangs from the foot, and bears no weight.
        const bool is_above = body_.heights[node] > body_.heights[ankle] + 0.1 * body_.height;
        if (node != ankle && (deforms_[node] || !is_above)) foot.points.push_back(node);
      } else if (!hierarchy_.is_at_or_above(*body_.hips, node)) {
        if (!deforms_[node] && !is_trunk(node) && moves_[node] &&
            distance(node, ankle) < 0.01 * body_.height)
          foot.markers.push_back(node);
      } else if (is_tip_[node] && (!shin || distance(node, ankle) < distance(*shin, ankle))) {
        shin = node;
      }
    }
    for (const std::uint32_t point : foot.points) foot.heights.push_back(above_sole(point));
    if (hierarchy_.is_at_or_above(*body_.hips, ankle) && joint_above(ankle, 0)) {
      foot.knee = joint_above(ankle, 1);
    } else if (shin) {
      foot.knee = distance(*shin, ankle) < 0.06 * body_.height ? joint_above(*shin, 1) : shin;
    }
    if (foot.knee) foot.thigh = joint_above(*foot.knee, 0);
    if (!foot.thigh || distance(*foot.knee, ankle) > 3 * distance(*foot.thigh, *foot.knee))
      foot.thigh = foot.knee = {};
    foot.is_loose = !foot.knee || !hierarchy_.is_at_or_above(*foot.knee, ankle);
    foot.heel = heel_of(foot);
    return foot;
  }

  const Document& document_;
  std::span<const doc::Node> nodes_;
  Hierarchy hierarchy_;
  Body body_;
  std::vector<bool> moves_;           ///< Some clip animates the node's translation.
  std::vector<bool> deforms_;         ///< It, or a node below it, moves vertices.
  std::vector<bool> is_tip_;          ///< It is a joint of the body with none below it.
  std::vector<std::size_t> carried_;  ///< How many joints are at or below it.
  std::vector<Vec3d> places_;         ///< Where it is while the body stands.
  std::vector<double> limb_lengths_;  ///< How far it is along its limb.
  std::vector<double> lows_;          ///< As from `low_heights`.
  std::vector<std::vector<WorldStated>> poses_;
  bool is_flat_ = false;  ///< The body has no height to speak of.
};

}  // namespace

Body find_body(const Document& document, std::span<const std::uint32_t> ankles) {
  return BodyFinder(document).find(ankles);
}

Result<Body> find_body(const Document& document, std::span<const std::string> patterns) {
  const std::vector<doc::Node>& nodes = document.nodes;
  std::vector<std::uint32_t> ankles;
  for (const std::string& pattern : patterns) {
    std::vector<std::uint32_t> fitting;
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
      if (detail::fits_pattern(nodes[node].name, pattern)) fitting.push_back(node);
    }
    if (fitting.empty()) return error_at("feet", "no joint is called \"" + pattern + '"');
    for (const std::uint32_t node : fitting) {
      // A rigid mesh is often named after the joint that carries it.
      const doc::Index parent = parent_of(nodes[node]);
      const bool is_namesake = parent && nodes[*parent].name == nodes[node].name;
      if (!is_namesake && std::ranges::count(ankles, node) == 0) ankles.push_back(node);
    }
  }
  return find_body(document, ankles);
}

std::vector<bool> find_vertex_movers(const Document& document) {
  std::vector<bool> moves(document.nodes.size());
  for (std::size_t i = 0; i < moves.size(); ++i) {
    const doc::Node& node = document.nodes[i];
    if (node.mesh && !node.skin) moves[i] = true;
    if (!node.mesh || !node.skin) continue;
    for (const doc::Primitive& primitive : document.meshes[*node.mesh].primitives) {
      for (std::size_t k = 0; k < primitive.joints.size(); ++k) {
        if (primitive.weights[k] > 0)
          moves[document.skins[*node.skin].joints[primitive.joints[k]]] = true;
      }
    }
  }
  return moves;
}

}  // namespace rigor::edit
