#include "retarget/legs.hpp"

#include <algorithm>

#include "gait/footwork.hpp"
#include "retarget/standing.hpp"
#include "retarget/t_pose.hpp"

namespace rigor::edit::retargeting {
namespace {

/// A leg of the model and its partner, from the thigh to the toe.
struct LegJoints {
  std::array<Limb, 2> limbs{};
  std::array<doc::Index, 2> toes{};
};

std::vector<LegJoints> humanoid_legs(const Pairing& pairing) {
  const auto& [own, other] = *pairing.roles;
  std::vector<LegJoints> legs;
  legs.reserve(2);
  for (std::size_t i = 0; i < 2; ++i)
    legs.push_back(
        {{own.sides[i].leg, other.sides[i].leg},
         {toe_point(pairing.model, own.sides[i]), toe_point(pairing.source, other.sides[i])}});
  return legs;
}

/// It takes the source's clips to tell which joints bend a leg.
std::vector<LegJoints> creature_legs(const Pairing& pairing) {
  std::vector<doc::Index> followers(pairing.source.size());
  for (std::uint32_t node = 0; node < pairing.model.size(); ++node) {
    if (const doc::Index source = pairing.sources[node]) followers[*source] = node;
  }
  const auto in_model = [&](doc::Index node) { return node ? followers[*node] : node; };
  std::vector<LegJoints> legs;
  for (const Foot& foot : find_body(pairing.source.document).feet) {
    doc::Index toe;
    for (const std::uint32_t point : std::span(foot.points).subspan(1)) {
      if (followers[point]) toe = point;
    }
    legs.push_back({{Limb{in_model(foot.thigh), in_model(foot.knee), in_model(foot.ankle())},
                     Limb{foot.thigh, foot.knee, foot.ankle()}},
                    {in_model(toe), toe}});
  }
  return legs;
}

class LegFinder {
 public:
  LegFinder(const Pairing& pairing, const MatchedPoses& poses)
      : pairing_(pairing), model_(pairing.model), source_(pairing.source), poses_(poses) {}

  Legs run() && {
    std::vector<LegJoints> found =
        pairing_.roles ? humanoid_legs(pairing_) : creature_legs(pairing_);
    std::erase_if(found, [&](const LegJoints& leg) {
      const auto& [own, other] = leg.limbs;
      const auto is_paired = [&](doc::Index a, doc::Index b) {
        return a && b && pairing_.sources[*a] == b;
      };
      return !is_paired(own.upper, other.upper) || !is_paired(own.lower, other.lower) ||
             !is_paired(own.end, other.end);
    });
    find_scale(found);
    for (const LegJoints& leg : found) legs_.all.push_back(describe(leg));
    if (found.empty()) return std::move(legs_);

    legs_.standing = find_standing_pose();
    if (legs_.standing) {
      for (Leg& leg : legs_.all) stand_source(leg, *legs_.standing);
    } else {
      find_ground_from_clips(found);
    }
    return std::move(legs_);
  }

 private:
  void find_scale(std::span<const LegJoints> legs) {
    double own = 0;
    double other = 0;
    for (const LegJoints& leg : legs) {
      own += leg_length(model_, leg.limbs[0]);
      other += leg_length(source_, leg.limbs[1]);
    }
    if (own > 0) legs_.length = own / static_cast<double>(legs.size());
    for (const Bone& bone : own == 0 ? std::span(pairing_.bones) : std::span<const Bone>()) {
      own += model_.distance(bone.upper, bone.lower);
      other += length(pairing_.source_line(source_.rest.world, bone));
    }
    if (own > 0 && other > 0) legs_.scale = own / other;
  }

  static void stand(Sole& sole, const Stance& stance) {
    const FootPlace place = sole.in(stance);
    sole.ankle_level = place.ankle.y;
    sole.toe_level = place.toe.y;
  }

  void stand_source(Leg& leg, const Stance& stance) const {
    stand(leg.source, stance);
    std::vector<std::uint32_t> nodes;
    std::ranges::copy_if(source_.hierarchy.subtree(leg.source.ankle), std::back_inserter(nodes),
                         [&](std::uint32_t node) { return !source_.is_tip(node); });
    leg.source_shoes = find_shoes(source_, nodes);
    leg.source_floor = lowest_of(leg.source_shoes, stance);
  }

  [[nodiscard]] Leg describe(const LegJoints& joints) const {
    const auto& [own, other] = joints.limbs;
    Leg leg{.thigh = *own.upper,
            .knee = *own.lower,
            .model = {*own.end, joints.toes[0]},
            .source = {*other.end, joints.toes[1]}};
    const Stance& standing = model_.reference();
    const Vec3d line = line_in(standing, leg.thigh, *own.end);
    Vec3d front = across(line_in(standing, leg.thigh, leg.knee), normalize(line));
    if (pairing_.roles && length(front) < 0.1 * length(line)) front = cross(line, leftwards());
    leg.front = inverse_transform_vector(normalize(front), standing[leg.thigh]);

    if (leg.model.toe) leg.model.toe_offset = toe_offset_in(standing, leg.model);
    if (leg.source.toe) leg.source.toe_offset = toe_offset_in(source_.rest.world, leg.source);
    if (pairing_.roles) {
      leg.source.is_stump = source_.is_tip(leg.source.ankle);
      leg.ahead = inverse_transform_vector(normalize(cross(leftwards(), Vec3d{0, 1, 0})),
                                           standing[*own.end]);
      shoe_humanoid(leg);
    } else {
      shoe_creature(leg);
    }
    const Quatd turn = poses_.turn(*own.end, *other.end);
    match_toes(leg, turn);
    stand(leg.model, standing);
    const Vec3d ahead = transform_vector(leg.model.toe_offset, standing[*own.end]);
    leg.heel_axis = inverse_transform_vector(cross(Vec3d{0, 1, 0}, ahead), standing[*own.end]);

    // Until its ground is found, the source stands on the world's with a foot of the usual build.
    const Quatd flat = mul(inverse(turn), standing[*own.end].rotation);
    const double share = leg.source.toe ? 0.03 : leg.source.is_stump ? 0 : 0.08;
    leg.source.toe_level = share * legs_.length / legs_.scale;
    leg.source.ankle_level = leg.source.toe_level - transform_vector(leg.source.toe_offset, flat).y;
    return leg;
  }

  [[nodiscard]] Vec3d leftwards() const {
    const auto& [left, right] = (*pairing_.roles)[0].sides;
    return line_in(model_.reference(), *right.leg.upper, *left.leg.upper);
  }

  static Vec3d toe_offset_in(const Stance& stance, const Sole& sole) {
    return inverse_transform_vector(line_in(stance, sole.ankle, *sole.toe), stance[sole.ankle]);
  }

  /// Gives the leg the mesh that `nodes` move, and its floor.
  void put_on(Leg& leg, std::span<const std::uint32_t> nodes) const {
    leg.shoes = find_shoes(model_, nodes);
    leg.floor = leg.shoes.empty() ? leg.model.in(model_.reference()).toe.y
                                  : lowest_of(leg.shoes, model_.reference());
  }

  void shoe_creature(Leg& leg) const {
    std::vector<std::uint32_t> nodes;
    std::ranges::copy_if(model_.hierarchy.subtree(leg.model.ankle), std::back_inserter(nodes),
                         [&](std::uint32_t node) { return pairing_.sources[node].has_value(); });
    put_on(leg, nodes);
  }

  void shoe_humanoid(Leg& leg) const {
    const std::uint32_t ankle = leg.model.ankle;
    const auto& [left, right] = (*pairing_.roles)[0].sides;
    const doc::Index toes = (left.leg.end == ankle ? left : right).toes;
    std::vector<std::uint32_t> nodes{ankle};
    if (toes) nodes.push_back(*toes);
    put_on(leg, nodes);
    if (leg.shoes.empty()) {
      put_on(leg, std::array{leg.knee});
      leg.model.is_stump = !leg.shoes.empty() || ankle >= model_.own_size;
      if (toes && !leg.model.is_stump) leg.toes = usual_toes(ankle, *toes);
    } else if (leg.shoes.back().node == toes) {
      leg.toes = std::move(leg.shoes.back());
      leg.shoes.pop_back();
    } else {
      leg.model.toe.reset();
      leg.model.toe_offset = tip_of(leg);
    }
  }

  /// For a skeleton without a mesh.
  [[nodiscard]] Shoe usual_toes(std::uint32_t ankle, std::uint32_t toes) const {
    const Vec3d ahead = across(line_in(model_.reference(), ankle, toes), {0, 1, 0});
    return {toes, {inverse_transform_vector(ahead * 0.6, model_.reference()[toes])}};
  }

  /// The front of the sole of a foot that does not bend, on which it pivots. In the ankle's space.
  [[nodiscard]] Vec3d tip_of(const Leg& leg) const {
    const Shoe& shoe = leg.shoes[0];
    const VQd& ankle = model_.reference()[shoe.node];
    const Vec3d forwards = transform_vector(leg.ahead, ankle);
    Vec3d tip;
    for (const Vec3d& point : shoe.points) {
      const Vec3d line = transform_vector(point, ankle);
      const bool is_low = ankle.translation.y + line.y < leg.floor + 0.03 * legs_.length;
      if (is_low && dot(line, forwards) > dot(tip, forwards))
        tip = forwards * dot(line, forwards) + Vec3d{0, line.y, 0};
    }
    return inverse_transform_vector(tip, ankle);
  }

  /// A foot is compared with the source's at the toe only if both have one. `turn` is from the
  /// space of the model's ankle to that of the source's.
  void match_toes(Leg& leg, const Quatd& turn) const {
    if (!leg.source.toe || leg.model.is_stump) {
      leg.model.toe.reset();
      leg.model.toe_offset = {};
    } else if (leg.model.toe_offset == Vec3d{}) {
      leg.model.toe_offset = transform_vector(leg.source.toe_offset, inverse(turn)) * legs_.scale;
    }
  }

  /// The floor of a motion capture is seldom just where its skeleton would stand.
  [[nodiscard]] const Stance* find_standing_pose() const {
    if (source_.document.format == "BVH") return nullptr;
    const Stance* const pose =
        pairing_.roles ? find_neutral_pose(source_, (*pairing_.roles)[1]) : &source_.reference();
    const bool is_bound = source_.bind && pose == &*source_.bind;
    const auto is_on_ground = [&](const Leg& leg) {
      const FootPlace place = leg.source.in(*pose);
      const double near = (is_bound ? 0.25 : 0.1) * legs_.length / legs_.scale;
      return std::abs(place.toe_lift) < near &&
             std::abs(place.ankle_lift - place.toe_lift) < near / 2;
    };
    return pose && std::ranges::all_of(legs_.all, is_on_ground) ? pose : nullptr;
  }

  /// The ground is where the lowest foot usually is, of the frames in which that is low at all.
  void find_ground_from_clips(std::span<const LegJoints> found) {
    std::vector<double> lifts;
    for (const Stance& frame : source_.frames) {
      double lowest = std::numeric_limits<double>::max();
      for (const Leg& leg : legs_.all) lowest = std::min(lowest, leg.source.in(frame).clearance());
      lifts.push_back(lowest);
    }
    if (lifts.empty()) return;
    std::ranges::sort(lifts);
    const double near = 0.04 * legs_.length / legs_.scale;
    lifts.erase(std::ranges::upper_bound(lifts, lifts[lifts.size() / 16] + near), lifts.end());
    const double lift = lifts[lifts.size() / 2];
    if (std::abs(lift) > near && !stands_at(lift, found)) return;
    for (Leg& leg : legs_.all) {
      leg.source.ankle_level += lift;
      leg.source.toe_level += lift;
    }
  }

  /// Whether the source has a floor of its own so far above the world's. If not it falls, flies or
  /// swims there.
  [[nodiscard]] bool stands_at(double lift, std::span<const LegJoints> found) const {
    std::vector<Limb> limbs;
    limbs.reserve(found.size());
    for (const LegJoints& leg : found) limbs.push_back(leg.limbs[1]);
    if (lift > 0.2 * legs_.length / legs_.scale || (lift > 0 && hangs_in_the_air(source_, limbs)))
      return false;
    return !pairing_.roles || std::ranges::any_of((*pairing_.roles)[1].sides, [&](const Side& s) {
      return s.leg.end && !frames_with_flat_foot(source_, s).empty();
    });
  }

  const Pairing& pairing_;
  const Figure& model_;
  const Figure& source_;
  const MatchedPoses& poses_;
  Legs legs_;
};

Body body_of(const Figure& source, const Legs& legs) {
  std::vector<std::uint32_t> ankles;
  ankles.reserve(legs.all.size());
  for (const Leg& leg : legs.all) ankles.push_back(leg.source.ankle);
  return ankles.empty() ? Body{} : find_body(source.document, ankles);
}

}  // namespace

FootPlace Sole::in(const Stance& stance) const {
  const Vec3d& at = stance[ankle].translation;
  const Vec3d front = toe ? stance[*toe].translation : transform_point(toe_offset, stance[ankle]);
  return {at, front, at.y - ankle_level, front.y - toe_level};
}

std::vector<Feet> Legs::feet_in(const Stance& model, const Stance& source) const {
  std::vector<Feet> feet;
  feet.reserve(all.size());
  double lowest = std::numeric_limits<double>::max();
  double lowest_ankle = lowest;
  for (const Leg& leg : all) {
    Feet& pair = feet.emplace_back(Feet{leg.model.in(model), leg.source.in(source)});
    pair.height = pair.source.clearance() * scale;
    pair.depth = std::max(-pair.height, 0.0);
    // Joints may be lower than they stand while the sole still lies on the ground.
    if (pair.depth > 0 && !leg.shoes.empty() && !leg.source_shoes.empty())
      pair.depth = std::clamp((leg.source_floor - lowest_of(leg.source_shoes, source)) * scale, 0.0,
                              pair.depth);
    pair.on_this_level = fade(pair.depth / (0.1 * length) - 1);
    pair.sole =
        leg.shoes.empty() ? pair.model.clearance() : lowest_of(leg.shoes, model) - leg.floor;
    pair.toes = leg.toes ? leg.toes->lowest(model[leg.toes->node]) - leg.floor : pair.sole;
    lowest = std::min(lowest, pair.height);
    lowest_ankle = std::min(lowest_ankle, pair.source.ankle_lift * scale);
  }
  // Stumps follow the source's ankles, and the body sinks by what the source gains on tiptoe.
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (!all[i].model.is_stump) continue;
    const double height = feet[i].source.ankle_lift * scale - (lowest_ankle - lowest);
    feet[i].can_bear = height - feet[i].height < 0.01 * length;
    feet[i].height = height;
  }
  return feet;
}

Vec3d Legs::slip(const Feet& from, const Feet& to) const {
  const auto raised = [](const FootPlace& foot) { return foot.toe_lift - foot.ankle_lift; };
  const double on_heel = std::clamp(
      (raised(from.source) + raised(to.source)) * scale / (0.04 * length) - 0.5, 0.0, 1.0);
  const auto move = [&](FootPlace Feet::*foot) {
    return lerp((to.*foot).toe - (from.*foot).toe, (to.*foot).ankle - (from.*foot).ankle, on_heel);
  };
  return across(move(&Feet::model) - move(&Feet::source) * scale, {0, 1, 0});
}

Legs find_legs(const Pairing& pairing, const MatchedPoses& poses) {
  return LegFinder(pairing, poses).run();
}

ContactReader::ContactReader(const Figure& source, const Legs& legs)
    : source_(source), legs_(legs), body_(body_of(source, legs)) {}

std::vector<std::vector<bool>> ContactReader::planted(const doc::Clip& clip,
                                                      std::span<const double> times) const {
  std::vector planted(legs_.all.size(), std::vector<bool>(times.size()));
  if (body_.feet.empty()) return planted;
  const Footwork footwork(body_, clip, Motion(source_.nodes, clip.tracks));
  const Timeline& timeline = footwork.timeline;
  for (std::size_t leg = 0; leg < planted.size(); ++leg) {
    const FootPath& foot = footwork.feet[leg];
    const Sole& sole = legs_.all[leg].source;
    const std::vector<std::uint32_t>& points = body_.feet[leg].points;
    const auto toe = static_cast<std::size_t>(std::ranges::find(points, sole.toe) - points.begin());
    const auto height = [&](std::size_t i) {
      const double ankle = foot.ankle(i).y - sole.ankle_level;
      return toe < points.size() ? std::min(ankle, foot.points[toe][i].origin.y - sole.toe_level)
                                 : ankle;
    };
    for (Span span : foot.contacts) {
      // On short legs, a foot that is low for the body's height is already well into its step. So
      // is one that touches the ground with only the tips of long toes.
      double highest = height(span.first);
      for (std::size_t i = span.first; i <= span.last; ++i) highest = std::min(highest, height(i));
      highest += 0.06 * legs_.length / legs_.scale;
      while (height(span.first) > highest) ++span.first;
      while (height(span.last) > highest) --span.last;
      const auto at = [&](double time) {
        return planted[leg].begin() + (std::ranges::lower_bound(times, time) - times.begin());
      };
      std::fill(at(timeline.times[span.first] - timeline.step / 8),
                at(timeline.times[span.last] + timeline.step / 8), true);
    }
  }
  return planted;
}

}  // namespace rigor::edit::retargeting
