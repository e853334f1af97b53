#include "retarget/plan.hpp"

#include <algorithm>

#include "retarget/t_pose.hpp"

namespace rigor::edit::retargeting {
namespace {

/// The deepest paired node that holds every leg.
doc::Index find_hips(const Pairing& pairing, const Legs& legs) {
  doc::Index hips = pairing.roles ? (*pairing.roles)[0].hips : std::nullopt;
  if (hips) return pairing.sources[*hips] ? hips : std::nullopt;
  if (legs.all.empty()) return std::nullopt;
  hips = pairing.model.parent(legs.all[0].thigh);
  for (const Leg& leg : legs.all)
    hips = hips ? pairing.model.common_ancestor(*hips, leg.thigh) : hips;
  return !hips || pairing.sources[*hips] ? hips : pairing.uppers[*hips];
}

/// Joints that move vertices and hang from nothing that is driven stay on the nearest joint of the
/// body. Where a rig has a second spine for its skin, as Rigify's do, each follows its twin.
void anchor_orphans(const Pairing& pairing, std::map<std::uint32_t, std::uint32_t>& anchors) {
  const Figure& model = pairing.model;
  const std::uint32_t hips = *(*pairing.roles)[0].hips;
  std::vector<bool> in_body(model.size());
  for (std::size_t node = 0; node < model.size(); ++node)
    in_body[node] = pairing.sources[node].has_value();
  mark_ancestors(model.nodes, model.hierarchy, in_body);
  std::vector<bool> is_anchored(model.size());
  for (const std::uint32_t node : model.hierarchy.order()) {
    if (const doc::Index parent = model.parent(node)) is_anchored[node] = is_anchored[*parent];
    if (in_body[node] || pairing.uppers[node] || model.document.skins.empty() ||
        !model.is_joint[node] || !model.moves_vertices[node] || !model.common_ancestor(node, hips))
      continue;
    std::uint32_t nearest = hips;
    for (const std::uint32_t other : model.hierarchy.subtree(hips)) {
      if (in_body[other] && model.distance(node, other) < model.distance(node, nearest))
        nearest = other;
    }
    if (is_anchored[node] && model.distance(node, nearest) > 0.005 * model.reach[hips]) continue;
    anchors.emplace(node, nearest);
    is_anchored[node] = true;
  }
}

std::map<std::uint32_t, std::uint32_t> find_anchors(const Pairing& pairing, const Legs& legs) {
  std::map<std::uint32_t, std::uint32_t> anchors;
  if (pairing.roles) {
    anchors = loose_joints(pairing.model, (*pairing.roles)[0]);
    anchor_orphans(pairing, anchors);
  }
  for (const Leg& leg : legs.all) {
    if (!pairing.model.is_below(leg.model.ankle, leg.knee))
      anchors.emplace(leg.model.ankle, leg.knee);
  }
  return anchors;
}

/// Where each joint of a chain lies from 0 to 1, by the middle of the bone that it turns.
std::vector<double> places_along(const Figure& figure, std::span<const std::uint32_t> chain) {
  std::vector<double> bones;
  for (std::size_t i = 1; i < chain.size(); ++i)
    bones.push_back(figure.distance(chain[i - 1], chain[i]) + 1e-9);
  bones.push_back(bones.back());
  std::vector<double> places(1);
  for (std::size_t i = 1; i < chain.size(); ++i)
    places.push_back(places.back() + (bones[i - 1] + bones[i]) / 2);
  for (double& place : places) place /= places.back();
  return places;
}

class Planner {
 public:
  explicit Planner(Plan& plan)
      : plan_(plan), pairing_(plan.pairing), model_(pairing_.model), source_(pairing_.source) {}

  void run() {
    for (const std::uint32_t node : model_.hierarchy.order()) {
      if (!pairing_.sources[node]) continue;
      plan_.drives[node] = {.first = follow(node, *pairing_.sources[node])};
      plan_shift(node, *plan_.drives[node]);
    }
    for (const Leg& leg : plan_.legs.all) {
      for (const std::uint32_t node : {leg.thigh, leg.knee, leg.model.ankle})
        plan_.drives[node]->leads = true;
    }
    if (plan_.hips) plan_hips(*plan_.drives[*plan_.hips]);
    if (!pairing_.roles) return;

    const auto& [own, other] = *pairing_.roles;
    spread(own.hips, own.spine, own.chest);
    spread(own.top(), own.neck, own.head);
    // Planting may tilt the hips and raise a heel. The spine and the toes do not follow.
    std::vector<doc::Index> steady{own.spine, own.chest, own.sides[0].toes, own.sides[1].toes};
    if (!own.chest)
      steady.insert(steady.end(),
                    {own.neck, own.head, own.sides[0].shoulder, own.sides[1].shoulder});
    for (const doc::Index node : steady) {
      if (node && plan_.drives[*node]) plan_.drives[*node]->leads = true;
    }
    for (const Leg& leg : plan_.legs.all) {
      if (leg.toes && !plan_.drives[leg.toes->node])
        plan_.drives[leg.toes->node] = {.first = follow(leg.toes->node, leg.source.ankle),
                                        .is_paired = false};
    }
    for (std::size_t i = 0; i < 2; ++i) {
      aim(own.sides[i].arm, other.sides[i].arm);
      aim(own.sides[i].leg, other.sides[i].leg);
      if (pairing_.kinship == Kinship::other_humanoid) plan_twist(own.sides[i].arm);
    }
  }

 private:
  [[nodiscard]] Follow follow(std::uint32_t node, std::uint32_t source) const {
    return {source, plan_.poses.turn(node, source)};
  }

  [[nodiscard]] bool hangs_from_skin(std::uint32_t node) const {
    for (doc::Index above = model_.parent(node); above; above = model_.parent(*above)) {
      if (model_.moves_vertices[*above] && model_.distance(*above, node) > 0) return true;
    }
    return false;
  }

  void plan_shift(std::uint32_t node, Drive& drive) const {
    const std::uint32_t source = drive.first.node;
    const doc::Index upper = pairing_.uppers[node];
    if (plan_.anchors.contains(node)) return;
    if (upper ? plan_.hips && model_.is_below(*plan_.hips, *upper) : !hangs_from_skin(node)) {
      drive.shift = Shift::travel;
      const Vec3d gap = model_.reference()[node].translation -
                        source_.reference()[source].translation * plan_.legs.scale;
      // Without a bind pose, the source may rest anywhere along its path.
      drive.offset = source_.bind ? gap : Vec3d{0, plan_.hips ? gap.y : 0, 0};
    } else if (pairing_.kinship == Kinship::other_proportions && upper &&
               source_.animated[source].translation &&
               source_.is_below(source, *pairing_.sources[*upper])) {
      const double other = source_.distance(*source_.parent(source), source);
      const double own = model_.distance(*model_.parent(node), node);
      drive.shift = Shift::stretch;
      drive.stretch = other > 0.1 * own / plan_.legs.scale ? own / other : plan_.legs.scale;
    }
  }

  /// The point between the tops of a humanoid's legs is as high above its ankles, in legs, as the
  /// source's is. Where the joint of the hips lies is a rigger's whim.
  void plan_hips(Drive& drive) const {
    const Legs& legs = plan_.legs;
    const Stance& own = model_.reference();
    const Stance& other = legs.standing ? *legs.standing : source_.lifelike();
    const auto middle = [](const Stance& stance, const Humanoid& humanoid) {
      const auto& [left, right] = humanoid.sides;
      const Vec3d point = line_in(stance, *humanoid.hips, *left.leg.upper) +
                          line_in(stance, *humanoid.hips, *right.leg.upper);
      return inverse_transform_vector(point / 2.0, stance[*humanoid.hips]);
    };
    drive.shift = Shift::travel;
    drive.leads = true;
    if (pairing_.roles) {
      drive.point = middle(own, (*pairing_.roles)[0]);
      drive.source_point = middle(other, (*pairing_.roles)[1]);
    }
    drive.offset = transform_point(drive.point, own[*plan_.hips]);
    if (legs.standing == &source_.reference())
      drive.offset -= transform_point(drive.source_point, other[drive.first.node]) * legs.scale;
    if (legs.standing && !pairing_.roles) return;
    drive.offset.y = 0;
    for (const Leg& leg : legs.all)
      drive.offset.y += (leg.model.ankle_level - leg.source.ankle_level * legs.scale) /
                        static_cast<double>(legs.all.size());
  }

  /// Shares out the bend from `base` to `top` among the joints from `first` on that have no partner
  /// of their own.
  void spread(doc::Index base, doc::Index first, doc::Index top) {
    if (!first || !top || !pairing_.sources[*base] || !pairing_.sources[*top]) return;
    std::vector<std::uint32_t> chain{*base};
    for (const std::uint32_t node : model_.path(*base, *top)) {
      if (!model_.hierarchy.is_at_or_above(*first, node)) continue;
      chain.push_back(node);
      const bool is_free =
          node == first && node != top && pairing_.kinship == Kinship::other_humanoid;
      if (!pairing_.sources[node] || is_free) continue;
      spread_over(chain);
      chain = {node};
    }
  }

  void spread_over(std::span<const std::uint32_t> chain) {
    std::vector<std::uint32_t> sources{*pairing_.sources[chain.front()]};
    const std::uint32_t last = *pairing_.sources[chain.back()];
    if (pairing_.kinship == Kinship::other_humanoid) {
      for (const std::uint32_t node : source_.path(sources[0], last)) sources.push_back(node);
    }
    if (sources.size() == 1) sources.push_back(last);
    const std::vector<double> own = places_along(model_, chain);
    const std::vector<double> other =
        sources.size() == chain.size() ? own : places_along(source_, sources);
    for (std::size_t i = 1; i + 1 < chain.size(); ++i) {
      std::size_t k = 0;
      while (k + 2 < other.size() && other[k + 1] <= own[i]) ++k;
      plan_.drives[chain[i]] = {.first = follow(chain[i], sources[k]),
                                .second = follow(chain[i], sources[k + 1]),
                                .share = (own[i] - other[k]) / (other[k + 1] - other[k]),
                                .is_paired = false};
    }
  }

  /// The line from `node` to `end` in the space of `node`, with the joints between at rest.
  [[nodiscard]] Vec3d bone_of(std::uint32_t node, std::uint32_t end) const {
    const Stance& stance = plan_.anchors.contains(end) ? model_.reference() : model_.rest.world;
    return inverse_transform_vector(line_in(stance, node, end), stance[node]);
  }

  void aim(const Limb& own, const Limb& other) {
    const auto aim_bone = [&](doc::Index node, doc::Index end, doc::Index source, doc::Index at) {
      if (!node || !plan_.drives[*node] || pairing_.sources[*node] != source) return;
      Drive& drive = *plan_.drives[*node];
      drive.leads = true;
      if (!end || !at) return;
      drive.aim = at;
      drive.bone = bone_of(*node, *end);
    };
    aim_bone(own.upper, own.lower, other.upper, other.lower);
    aim_bone(own.lower, own.end, other.lower, other.end);
    aim_bone(own.end, {}, other.end, {});
  }

  /// Twist joints lie along the forearm, in line with the hand or beside it. Without any, the
  /// forearm takes half, so that neither the wrist nor the elbow is wrung.
  void plan_twist(const Limb& arm) {
    if (!arm.end || !plan_.drives[*arm.upper] || !plan_.drives[*arm.lower] ||
        !plan_.drives[*arm.end] || !plan_.drives[*arm.lower]->aim)
      return;
    Forearm forearm{arm};
    const Vec3d bone = line_in(model_.rest.world, *arm.lower, *arm.end);
    for (const std::uint32_t node : model_.hierarchy.subtree(*arm.lower).subspan(1)) {
      const Vec3d place = line_in(model_.rest.world, *arm.lower, node);
      const double share = dot(place, bone) / dot(bone, bone);
      if (!plan_.drives[node] && model_.moves_vertices[node] && model_.is_joint[node] &&
          !model_.is_below(node, *arm.end) && share > 0.1 && share < 1.05 &&
          length(across(place, normalize(bone))) < 0.08 * length(bone))
        forearm.shares.emplace_back(node, std::min(share, 1.0));
    }
    forearm.shares.emplace_back(*arm.lower, forearm.shares.empty() ? 0.5 : 0);
    for (const auto& [node, share] : forearm.shares) {
      if (node != arm.lower)
        plan_.drives[node] = {.first = follow(node, *pairing_.sources[*arm.lower]),
                              .is_paired = false,
                              .leads = true};
    }
    plan_.forearms.push_back(std::move(forearm));
  }

  Plan& plan_;
  const Pairing& pairing_;
  const Figure& model_;
  const Figure& source_;
};

}  // namespace

Plan::Plan(const Pairing& of_pairing)
    : pairing(of_pairing),
      poses(match_poses(pairing)),
      legs(find_legs(pairing, poses)),
      anchors(find_anchors(pairing, legs)),
      nodes(attached(pairing.model, pairing.model.reference(), anchors)),
      hierarchy(nodes),
      drives(nodes.size()),
      hips(find_hips(pairing, legs)) {
  Planner(*this).run();
}

}  // namespace rigor::edit::retargeting
