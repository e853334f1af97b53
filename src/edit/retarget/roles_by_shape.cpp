/// Finding a human body in a tree of joints whose names say nothing.
#include <algorithm>

#include "retarget/humanoid.hpp"

namespace rigor::edit::retargeting {
namespace {

using Chain = std::vector<std::uint32_t>;

/// `top` and the longest chain below it, as far as a limb could go.
Chain chain_from(const Figure& figure, std::uint32_t top) {
  constexpr std::size_t most_joints = 9;
  Chain chain;
  for (doc::Index node = top; node && chain.size() < most_joints; node = figure.main_child(*node))
    chain.push_back(*node);
  return chain;
}

/// How much the part of a chain from `first` to `last` is like one bone, from 0 to 1. Each joint on
/// the way counts against that, but less so if it could be a twist joint.
double as_one_bone(const Figure& figure, const Chain& chain, std::size_t first, std::size_t last) {
  const Vec3d bone = line_in(figure.rest.world, chain[first], chain[last]);
  double likeness = 1;
  for (std::size_t i = first + 1; i < last; ++i) {
    const Vec3d part = line_in(figure.rest.world, chain[first], chain[i]);
    const bool could_twist = angle_of(part, bone) < radians(3.0) &&
                             length(part) < 0.7 * length(bone) &&
                             figure.children[chain[i]].size() == 1;
    likeness *= could_twist ? 0.78 : 0.6;
  }
  return likeness;
}

/// Two limbs that mirror each other.
struct LimbPair {
  std::uint32_t fork = 0;
  std::array<std::uint32_t, 2> tops{};  ///< The children of the fork that lead to them.
  std::array<Limb, 2> limbs{};
  double score = 0;  ///< About the length of one of their bones, if they are plainly limbs.
};

/// The two long bones of like length in each of two chains.
LimbPair as_limbs(const Figure& figure, std::uint32_t fork, const Chain& a, const Chain& b) {
  LimbPair best{.fork = fork, .tops = {a[0], b[0]}};
  const auto ratio = [](double x, double y) { return x > 0 && y > 0 ? std::min(x / y, y / x) : 0; };
  const std::size_t size = std::min(a.size(), b.size());
  for (std::size_t i = 0; i < size; ++i) {
    for (std::size_t j = i + 1; j < size; ++j) {
      for (std::size_t k = j + 1; k < size; ++k) {
        const double upper = figure.distance(a[i], a[j]);
        const double lower = figure.distance(a[j], a[k]);
        const double symmetry =
            ratio(upper, figure.distance(b[i], b[j])) * ratio(lower, figure.distance(b[j], b[k]));
        // Collar bones start close together. Arms do not.
        const double apart = figure.distance(a[i], b[i]) / (upper + lower);
        const double score = std::sqrt(upper * lower) * std::pow(ratio(upper, lower), 0.25) *
                             as_one_bone(figure, a, i, j) * as_one_bone(figure, a, j, k) *
                             symmetry * symmetry * std::min(0.5 + apart, 1.0);
        if (symmetry < 0.7 || !(score > best.score)) continue;
        best.score = score;
        best.limbs = {Limb{a[i], a[j], a[k]}, Limb{b[i], b[j], b[k]}};
      }
    }
  }
  return best;
}

/// The first `count` of `nodes` by the length of the chains below them.
Chain longest(const Figure& figure, Chain nodes, std::size_t count) {
  std::ranges::stable_sort(nodes, std::greater(), [&](std::uint32_t n) { return figure.reach[n]; });
  nodes.resize(std::min(nodes.size(), count));
  return nodes;
}

/// The likeliest first.
std::vector<LimbPair> find_limb_pairs(const Figure& figure) {
  constexpr std::size_t most_branches = 12;
  constexpr std::size_t most_pairs = 24;
  std::vector<LimbPair> pairs;
  for (std::uint32_t fork = 0; fork < figure.size(); ++fork) {
    std::vector<Chain> chains;
    for (const std::uint32_t top : longest(figure, figure.children[fork], most_branches))
      chains.push_back(chain_from(figure, top));
    for (std::size_t a = 0; a < chains.size(); ++a) {
      for (std::size_t b = a + 1; b < chains.size(); ++b) {
        const LimbPair pair = as_limbs(figure, fork, chains[a], chains[b]);
        if (pair.score > 0) pairs.push_back(pair);
      }
    }
  }
  std::ranges::stable_sort(pairs, std::greater(), &LimbPair::score);
  pairs.resize(std::min(pairs.size(), most_pairs));
  return pairs;
}

/// Whether `arms` are further up the same trunk than `legs`.
bool are_on_one_trunk(const Figure& figure, const LimbPair& legs, const LimbPair& arms) {
  const doc::Index hips = figure.common_ancestor(legs.fork, arms.fork);
  const auto holds = [&](const LimbPair& pair, std::uint32_t node) {
    return std::ranges::any_of(
        pair.tops, [&](std::uint32_t top) { return figure.hierarchy.is_at_or_above(top, node); });
  };
  return hips && !holds(legs, arms.fork) && !holds(arms, legs.fork) &&
         figure.distance(*hips, legs.fork) < figure.distance(*hips, arms.fork);
}

/// In an IK rig a leg ends in a bare tip, and the foot is another joint that stands there.
doc::Index foot_at(const Figure& figure, const Limb& leg) {
  if (!figure.is_tip(*leg.end)) return leg.end;
  const double near = 0.05 * figure.distance(*leg.lower, *leg.end);
  for (std::uint32_t node = 0; node < figure.size(); ++node) {
    if (figure.is_joint[node] && !figure.is_tip(node) && !figure.is_below(node, *leg.upper) &&
        figure.distance(node, *leg.end) < near)
      return node;
  }
  return leg.end;
}

/// The neck is the branch of the chest that goes on from the trunk. The head is where it forks, or
/// else its last joint.
doc::Index find_head(const Figure& figure, const Humanoid& humanoid) {
  const Stance& stance = figure.lifelike();
  const std::uint32_t chest = humanoid.top();
  const auto& [left, right] = humanoid.sides;
  const Vec3d up = normalize(line_in(stance, *left.leg.upper, *left.arm.upper) +
                             line_in(stance, *right.leg.upper, *right.arm.upper));
  // The arms may hang from the neck, or from no part of the spine.
  const std::uint32_t arms = *figure.common_ancestor(*left.arm.upper, *right.arm.upper);
  doc::Index head;
  double highest = 0;
  for (const std::uint32_t child : figure.children[figure.is_below(arms, chest) ? arms : chest]) {
    if (figure.hierarchy.is_at_or_above(child, *left.arm.upper) ||
        figure.hierarchy.is_at_or_above(child, *right.arm.upper))
      continue;
    for (const std::uint32_t node : chain_from(figure, child)) {
      const double height = dot(line_in(stance, chest, node), up);
      if (height > highest) head = child;
      highest = std::max(highest, height);
    }
  }
  while (head && figure.children[*head].size() == 1 && !figure.is_tip(figure.children[*head][0]))
    head = figure.children[*head][0];
  return head;
}

/// The thumb is the finger that starts nearest to the wrist, and the rest follow by their distance
/// from it. With fewer than four, there is no telling which they stand for.
void find_fingers(const Figure& figure, Side& side) {
  std::vector<Chain> chains;
  for (const std::uint32_t base : longest(figure, figure.children[*side.arm.end], 5)) {
    Chain chain = chain_from(figure, base);
    if (figure.is_tip(chain.back())) chain.pop_back();
    if (chain.size() > 3) chain.erase(chain.begin(), chain.end() - 3);
    if (chain.size() > 1) chains.push_back(std::move(chain));
  }
  if (chains.size() < 4) return;
  const auto sort_from = [&](std::size_t first, std::uint32_t from) {
    std::ranges::stable_sort(std::span(chains).subspan(first), {},
                             [&](const Chain& chain) { return figure.distance(from, chain[0]); });
  };
  sort_from(0, *side.arm.end);
  sort_from(1, chains[0][1]);
  for (std::size_t finger = 0; finger < chains.size(); ++finger)
    std::ranges::copy(chains[finger], side.fingers[finger].begin());
}

}  // namespace

Humanoid limbs_by_shape(const Figure& figure) {
  Humanoid humanoid{.found_by = FoundBy::shape};
  auto& [left, right] = humanoid.sides;
  const std::vector<LimbPair> pairs = find_limb_pairs(figure);
  double best = 0;
  for (const LimbPair& legs : pairs) {
    for (const LimbPair& arms : pairs) {
      if (legs.score * arms.score <= best || !are_on_one_trunk(figure, legs, arms)) continue;
      best = legs.score * arms.score;
      left = {.arm = arms.limbs[0], .leg = legs.limbs[0]};
      right = {.arm = arms.limbs[1], .leg = legs.limbs[1]};
    }
  }
  if (best == 0) return humanoid;

  for (Side& side : humanoid.sides) side.leg.end = foot_at(figure, side.leg);
  const Stance& stance = figure.lifelike();
  if (dot(line_in(stance, *left.arm.upper, *right.arm.upper),
          line_in(stance, *left.leg.upper, *right.leg.upper)) < 0)
    std::swap(left.arm, right.arm);
  return humanoid;
}

void add_extremities_by_shape(const Figure& figure, Humanoid& humanoid) {
  if (!humanoid.head) humanoid.head = find_head(figure, humanoid);
  for (Side& side : humanoid.sides) {
    for (Limb* const limb : {&side.arm, &side.leg}) {
      // Several children of a forearm are fingers, with no hand between.
      if (!limb->end && figure.children[*limb->lower].size() == 1)
        limb->end = figure.main_child(*limb->lower);
    }
    const doc::Index toe = toe_point(figure, side);
    if (toe && !figure.is_tip(*toe)) side.toes = toe;
    const auto is_missing = [](const Finger& finger) { return !finger[0]; };
    if (side.arm.end && std::ranges::all_of(side.fingers, is_missing)) find_fingers(figure, side);
  }
}

}  // namespace rigor::edit::retargeting
