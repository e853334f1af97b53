#include "gait/carriers.hpp"

#include <algorithm>

namespace rigor::edit {
namespace {

/// The node's place at each time of the clip.
std::vector<Affined> path_of(const Motion& motion, std::uint32_t node, const Timeline& timeline) {
  return std::move(motion.sample(std::array{node}, timeline.times)[0]);
}

/// The hips, or the highest node above them that must give up the travel in their place.
std::uint32_t main_carrier(const std::vector<bool>& movers, const Footwork& footwork,
                           const Motion& motion, bool turns) {
  const Body& body = footwork.body;
  const auto travels = [&](std::uint32_t node) {
    const std::vector<Affined> path = path_of(motion, node, footwork.timeline);
    return std::ranges::any_of(path, [&](const Affined& at) {
      return length(body.over_ground(at.origin - path[0].origin)) > 0.01 * body.height;
    });
  };
  std::uint32_t carrier = *body.hips;
  for (doc::Index node = parent_of(motion.nodes()[carrier]); node;
       node = parent_of(motion.nodes()[*node])) {
    if (movers[*node] || (turns && motion.animates(*node, Part::rotation)) ||
        (motion.animates(*node, Part::translation) && travels(*node)) ||
        !lets_children_move(motion, *node, footwork.timeline.times[0], turns))
      carrier = *node;
  }
  return carrier;
}

/// Whether a node that is no joint stays within reach of the hips, or at one distance from them.
bool goes_along(const Footwork& footwork, const Motion& motion, std::uint32_t node) {
  const std::vector<Affined> path = path_of(motion, node, footwork.timeline);
  double moved = 0;
  double strayed = 0;
  std::size_t close = 0;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const Vec3d from_hips = path[i].origin - footwork.hips[i].origin;
    moved = std::max(moved, length(path[i].origin - path[0].origin));
    strayed = std::max(strayed, length(from_hips - (path[0].origin - footwork.hips[0].origin)));
    close += length(from_hips) < footwork.body.height ? 1 : 0;
  }
  return strayed < moved / 2 || 2 * close > path.size();
}

}  // namespace

bool lets_children_move(const Motion& motion, std::uint32_t node, double start, bool turns) {
  if (motion.animates(node, Part::scale)) return false;
  const Affined world = to_affine(motion.world(node, start));
  return try_inverse(world) && (!turns || is_uniform(world, 1e-4));
}

std::vector<std::uint32_t> find_carriers(const Document& document, const std::vector<bool>& movers,
                                         const Footwork& footwork, const Motion& motion,
                                         bool turns) {
  const Hierarchy hierarchy(document.nodes);
  const std::uint32_t main = main_carrier(movers, footwork, motion, turns);
  const auto is_below_main = [&](std::uint32_t n) { return hierarchy.is_at_or_above(main, n); };
  std::vector<bool> belongs(document.nodes.size());
  for (const Foot& foot : footwork.body.feet) belongs[foot.ankle()] = true;
  for (const doc::Skin& skin : document.skins) {
    if (std::ranges::none_of(skin.joints, is_below_main)) continue;
    for (const std::uint32_t joint : skin.joints) belongs[joint] = true;
  }
  mark_ancestors(document.nodes, hierarchy, belongs);

  std::vector<std::uint32_t> carriers;
  const std::span<const std::uint32_t> order = hierarchy.order();
  for (std::size_t i = 0; i < order.size();) {
    const std::uint32_t node = order[i];
    const doc::Index parent = parent_of(document.nodes[node]);
    const bool carries =
        node == main ||
        (!hierarchy.is_at_or_above(node, main) &&
         (belongs[node] ||
          (motion.animates(node, Part::translation) && goes_along(footwork, motion, node) &&
           (!parent || lets_children_move(motion, *parent, footwork.timeline.times[0], turns)))));
    if (carries) carriers.push_back(node);
    i += carries ? hierarchy.subtree(node).size() : 1;
  }
  return carriers;
}

bool move_all(Motion& motion, std::span<const std::uint32_t> carriers, const RootMotion& travel,
              const std::function<VQd(double)>& change, const Body& body) {
  const Motion old = motion;
  const std::vector<float> knots = knots_of(std::array{travel.translation, travel.rotation});
  return std::ranges::all_of(carriers, [&](std::uint32_t node) {
    return motion.move(node, old, change, knots, body.height);
  });
}

}  // namespace rigor::edit
