#include <algorithm>

#include "gait/carriers.hpp"
#include "gait/staging.hpp"
#include "support/clip_names.hpp"

namespace rigor::edit {
namespace {

class RootMotionExtractor {
 public:
  RootMotionExtractor(Document& document, const RootMotionOptions& options)
      : document_(document),
        options_(options),
        body_(find_body(document)),
        movers_(find_vertex_movers(document)),
        hierarchy_(document.nodes),
        rests_(rest_states(document.nodes)) {}

  Result<RootMotionCost> run(const std::vector<bool>& kept, const std::vector<bool>& turning) && {
    plan(kept, turning);
    if (options_.to_root_joint && body_.hips && !kept.empty())
      cost_.root_joint = find_or_add_root();
    for (std::size_t i = 0; i < kept.size(); ++i) {
      if (carriers_[i].empty()) continue;
      doc::Clip& clip = document_.clips[i];
      Motion motion(document_.nodes, std::move(clip.tracks));
      if (!(cost_.root_joint ? give_to_root(cost_.clips[i], motion)
                             : take_out(carriers_[i], cost_.clips[i], motion)))
        return too_wild(clip);
      clip.tracks = std::move(motion).take_tracks();
    }
    return std::move(cost_);
  }

 private:
  /// Finds each clip's travel and the nodes to take it from. There are none if it has no travel.
  void plan(const std::vector<bool>& kept, const std::vector<bool>& turning) {
    const std::uint32_t hips = body_.hips.value_or(0);
    for (const doc::Clip& clip : document_.clips) {
      cost_.clips.push_back({constant_track(hips, Part::translation, {}, clip.start),
                             constant_track(hips, Part::rotation, {}, clip.start)});
    }
    carriers_.resize(kept.size());
    if (!body_.hips) return;

    struct Moving {
      std::size_t clip;
      Footwork footwork;
      Travel travel;
    };
    std::vector<Moving> moving;
    Staging staging(body_, rests_[hips].origin);
    for (std::size_t i = 0; i < kept.size(); ++i) {
      const doc::Clip& clip = document_.clips[i];
      if (kept[i]) continue;
      const Motion motion(document_.nodes, clip.tracks);
      Footwork footwork(body_, clip, motion);
      const bool is_pose = !(clip.start < clip.end);
      Travel travel =
          is_pose ? Travel{} : find_travel(footwork, motion, options_.turn || turning[i]);
      if (travel.is_still() && !staging.is_across_stage(footwork, travel)) {
        staging.add_held(footwork);
      } else if (!is_pose) {
        moving.push_back({i, std::move(footwork), std::move(travel)});
      }
    }

    for (auto& [i, footwork, travel] : moving) {
      const Vec3d start = staging.start_of(footwork);
      const bool is_brought = staging.is_across_stage(footwork, travel);
      if (!is_brought) {
        catch_up(travel, footwork, start);
        if (travel.is_still() || staging.stays_on_spot(footwork, travel)) continue;
      }
      cost_.clips[i] = to_root_motion(travel, footwork, is_brought ? start : Vec3d{});
      const Motion motion(document_.nodes, document_.clips[i].tracks);
      carriers_[i] = find_carriers(document_, movers_, footwork, motion, travel.turns());
    }
  }

  /// Whether `joint` can take the travel of every clip, and no vertex move.
  [[nodiscard]] bool can_be_root(std::uint32_t joint) const {
    if (joint == body_.hips || movers_[joint]) return false;
    for (std::size_t i = 0; i < carriers_.size(); ++i) {
      if (carriers_[i].empty()) continue;
      const doc::Clip& clip = document_.clips[i];
      const auto is_below = [&](std::uint32_t n) { return hierarchy_.is_at_or_above(joint, n); };
      if (!std::ranges::all_of(carriers_[i], is_below) ||
          !lets_children_move(Motion(document_.nodes, clip.tracks), joint, clip.start, true))
        return false;
    }
    return true;
  }

  /// The node above all of `below` that a new root can hang from, or none for the top of the scene.
  [[nodiscard]] doc::Index parent_for_root(std::span<const std::uint32_t> below) const {
    const std::vector<doc::Node>& nodes = document_.nodes;
    const auto fits = [&](std::uint32_t parent) {
      // Under any other rule a child would notice a node between itself and a parent with a scale.
      const bool is_scaled = length(nodes[parent].rest.scale - splat(1.0)) > 1e-6;
      return std::ranges::all_of(below, [&](std::uint32_t node) {
        if (node == parent || !hierarchy_.is_at_or_above(parent, node)) return false;
        return !is_scaled || nodes[branch_of(parent, node)].rule == ScaleRule::classic;
      });
    };
    doc::Index parent = parent_of(nodes[below[0]]);
    while (parent && !fits(*parent)) parent = parent_of(nodes[*parent]);
    return parent;
  }

  /// The child of `parent` that is at or above `node`.
  [[nodiscard]] std::uint32_t branch_of(doc::Index parent, std::uint32_t node) const {
    while (parent_of(document_.nodes[node]) != parent) node = *parent_of(document_.nodes[node]);
    return node;
  }

  std::uint32_t find_or_add_root() {
    std::vector<doc::Node>& nodes = document_.nodes;
    const std::vector<bool> is_joint = find_joints(document_);
    std::uint32_t top = *body_.hips;
    for (doc::Index node = body_.hips; node; node = parent_of(nodes[*node]))
      top = is_joint[*node] ? *node : top;
    if (can_be_root(top)) return top;

    std::vector<std::uint32_t> below{top};
    for (const Foot& foot : body_.feet) below.push_back(foot.ankle());
    for (const std::vector<std::uint32_t>& carriers : carriers_)
      below.insert(below.end(), carriers.begin(), carriers.end());
    const doc::Index parent = parent_for_root(below);
    for (std::uint32_t& node : below) node = branch_of(parent, node);

    const auto root = static_cast<std::uint32_t>(nodes.size());
    const bool is_taken = std::ranges::any_of(nodes, [](const doc::Node& node) {
      // Unreal does not tell bones apart by case.
      return node.name == "root" || node.name == "Root" || node.name == "ROOT";
    });
    nodes.push_back({.name = is_taken ? "root_motion" : "root",
                     .parent = nodes[below[0]].parent,
                     .rule = nodes[below[0]].rule});
    for (const std::uint32_t node : below) nodes[node].parent = static_cast<std::int32_t>(root);
    hierarchy_ = Hierarchy(nodes);
    rests_ = rest_states(nodes);
    for (doc::Skin& skin : document_.skins) add_to_skin(root, skin);
    return root;
  }

  void add_to_skin(std::uint32_t root, doc::Skin& skin) const {
    const std::uint32_t first = skin.joints[0];
    if (!hierarchy_.is_at_or_above(root, first)) return;
    skin.inverse_binds.resize(skin.joints.size());
    const Affined to_world = mul(cast<double>(skin.inverse_binds[0]), to_affine(rests_[first]));
    skin.inverse_binds.push_back(
        cast<float>(relative_to(to_world, to_affine(rests_[root])).value_or(Affined{})));
    skin.joints.push_back(root);
    if (skin.root && hierarchy_.is_at_or_above(root, *skin.root)) skin.root = root;
  }

  [[nodiscard]] bool take_out(std::span<const std::uint32_t> carriers, RootMotion& taken,
                              Motion& motion) const {
    for (const std::uint32_t carrier : carriers) {
      const std::span<const std::uint32_t> below = hierarchy_.subtree(carrier);
      taken.carried.insert(taken.carried.end(), below.begin(), below.end());
    }
    std::ranges::sort(taken.carried);
    return move_all(
        motion, carriers, taken, [&](double time) { return inverse(taken.at(time)); }, body_);
  }

  /// The root goes from its rest along the travel, and its children stay where they were.
  [[nodiscard]] bool give_to_root(const RootMotion& taken, Motion& motion) const {
    const std::uint32_t root = *cost_.root_joint;
    const Motion old = motion;
    const std::vector<float> knots = knots_of(std::array{taken.translation, taken.rotation});
    for (const Part part : {Part::rotation, Part::translation}) {
      if (std::ranges::count(old.tracks_of(root), part, &Track::part) > 0)
        motion.set(constant_track(root, part, rest_of(document_.nodes[root]), knots[0]));
    }
    const auto travel = [&](double time) { return taken.at(time); };
    return move_all(motion, std::array{root}, taken, travel, body_) &&
           std::ranges::all_of(hierarchy_.subtree(root), [&](std::uint32_t node) {
             return parent_of(document_.nodes[node]) != root ||
                    motion.move(
                        node, old, [](double) { return VQd{}; }, knots, body_.height);
           });
  }

  Document& document_;
  const RootMotionOptions& options_;
  Body body_;
  std::vector<bool> movers_;
  Hierarchy hierarchy_;
  std::vector<WorldStated> rests_;
  std::vector<std::vector<std::uint32_t>> carriers_;  ///< For each clip.
  RootMotionCost cost_;
};

}  // namespace

Result<Edited<RootMotionCost>> extract_root_motion(Document document,
                                                   const RootMotionOptions& options) {
  if (const std::optional<Error> error = validate(document)) return *error;
  const Result<std::vector<bool>> kept =
      choose_clips(document.clips, options.keep_travel, "keep travel");
  if (!kept) return kept.error();
  const Result<std::vector<bool>> turning =
      choose_clips(document.clips, options.take_turn, "take turn");
  if (!turning) return turning.error();
  Result<RootMotionCost> cost = RootMotionExtractor(document, options).run(*kept, *turning);
  if (!cost) return cost.error();
  return Edited<RootMotionCost>{std::move(document), *std::move(cost)};
}

}  // namespace rigor::edit
