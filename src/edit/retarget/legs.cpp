#include "retarget/legs.hpp"

#include <algorithm>

#include "gait/footwork.hpp"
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

std::vector<LegJoints> creature_legs(const Pairing& pairing) {
  const auto source_of = [&](doc::Index node) { return node ? pairing.sources[*node] : node; };
  // Its clips are left out, so that one merge does not change the next.
  const Document& model = pairing.model.document;
  const Document bare{.nodes = model.nodes, .skins = model.skins, .meshes = model.meshes};
  std::vector<LegJoints> legs;
  for (const Foot& foot : find_body(bare).feet) {
    doc::Index toe;
    for (const std::uint32_t point : std::span(foot.points).subspan(1)) {
      if (pairing.sources[point]) toe = point;
    }
    legs.push_back({{Limb{foot.thigh, foot.knee, foot.ankle()},
                     Limb{source_of(foot.thigh), source_of(foot.knee), source_of(foot.ankle())}},
                    {toe, source_of(toe)}});
  }
  return legs;
}

double leg_length(const Figure& figure, const Limb& leg) {
  return figure.distance(*leg.upper, *leg.lower) +
         length(line_in(figure.reference(), *leg.lower, *leg.end));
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
      for (Leg& leg : legs_.all) stand(leg.source, *legs_.standing);
    } else {
      find_ground_from_clips();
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
    if (legs.empty() && pairing_.roles) {
      // A leg without a foot is as long as its hip is high.
      const auto height = [](const Figure& figure, const Limb& leg) {
        const double hip = figure.reference()[*leg.upper].translation.y;
        const double thigh = figure.distance(*leg.upper, *leg.lower);
        return hip > 1.2 * thigh ? hip : 2.2 * thigh;
      };
      own = height(model_, (*pairing_.roles)[0].sides[0].leg);
      other = height(source_, (*pairing_.roles)[1].sides[0].leg);
    }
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

  [[nodiscard]] Leg describe(const LegJoints& joints) const {
    const auto& [own, other] = joints.limbs;
    Leg leg{.thigh = *own.upper,
            .knee = *own.lower,
            .model = {*own.end, joints.toes[0]},
            .source = {*other.end, joints.toes[1]}};
    const auto offset = [](const Stance& stance, const Sole& sole) {
      return inverse_transform_vector(line_in(stance, sole.ankle, *sole.toe), stance[sole.ankle]);
    };
    const Stance& standing = model_.reference();
    const Quatd turn = poses_.turn(*own.end, *other.end);
    if (leg.model.toe) leg.model.toe_offset = offset(standing, leg.model);
    leg.source.toe_offset = leg.source.toe
                                ? offset(source_.rest.world, leg.source)
                                : transform_vector(leg.model.toe_offset, turn) / legs_.scale;
    if (!leg.model.toe)
      leg.model.toe_offset = transform_vector(leg.source.toe_offset, inverse(turn)) * legs_.scale;
    stand(leg.model, standing);

    // For now the source's foot is as the model's, but for the drop from its ankle to its toe.
    const Quatd flat = mul(inverse(turn), standing[*own.end].rotation);
    leg.source.toe_level = std::min(leg.model.toe_level, 0.03 * legs_.length) / legs_.scale;
    leg.source.ankle_level = leg.source.toe_level - transform_vector(leg.source.toe_offset, flat).y;

    const Vec3d line = line_in(standing, leg.thigh, *own.end);
    Vec3d front = across(line_in(standing, leg.thigh, leg.knee), normalize(line));
    if (pairing_.roles && length(front) < 0.1 * length(line)) {
      const auto& [left, right] = (*pairing_.roles)[0].sides;
      front = cross(line, line_in(standing, *right.leg.upper, *left.leg.upper));
    }
    leg.front = inverse_transform_vector(normalize(front), standing[leg.thigh]);
    const Vec3d ahead = transform_vector(leg.model.toe_offset, standing[*own.end]);
    leg.heel_axis = inverse_transform_vector(cross(Vec3d{0, 1, 0}, ahead), standing[*own.end]);
    for (std::size_t i = 0; i < 2 && pairing_.roles; ++i) {
      const doc::Index toes = (*pairing_.roles)[0].sides[i].toes;
      if (!toes || toes != leg.model.toe) continue;
      leg.toes = toes;
      leg.toes_line = inverse_transform_vector(across(ahead, {0, 1, 0}) * 0.6, standing[*toes]);
    }
    return leg;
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

  /// The ground is where the lowest foot usually is, of the frames in which that is low at all. A
  /// body that never comes near the world's ground swims, flies or falls.
  void find_ground_from_clips() {
    std::vector<double> lifts;
    for (const Stance& frame : source_.frames) {
      double lowest = std::numeric_limits<double>::max();
      for (const Leg& leg : legs_.all) lowest = std::min(lowest, leg.source.in(frame).clearance());
      lifts.push_back(lowest);
    }
    if (lifts.empty()) return;
    std::ranges::sort(lifts);
    const double length = legs_.length / legs_.scale;
    lifts.erase(std::ranges::upper_bound(lifts, lifts[lifts.size() / 16] + 0.04 * length),
                lifts.end());
    const double lift = lifts[lifts.size() / 2];
    if (lift > 0.2 * length) return;
    for (Leg& leg : legs_.all) {
      leg.source.ankle_level += lift;
      leg.source.toe_level += lift;
    }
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

Vec3d Legs::slip(const std::array<FootPlace, 2>& from, const std::array<FootPlace, 2>& to) const {
  const double raised = from[1].toe_lift - from[1].ankle_lift + to[1].toe_lift - to[1].ankle_lift;
  const double on_heel = std::clamp(raised * scale / (0.04 * length) - 0.5, 0.0, 1.0);
  const auto move = [&](std::size_t i) {
    return lerp(to[i].toe - from[i].toe, to[i].ankle - from[i].ankle, on_heel);
  };
  return across(move(0) - move(1) * scale, {0, 1, 0});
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
    for (Span span : foot.contacts) {
      // On short legs, a foot that is low for the body's height is already well into its step.
      const double highest = foot.level_in(span) + 0.06 * legs_.length / legs_.scale;
      while (foot.soles[span.first] > highest) ++span.first;
      while (foot.soles[span.last] > highest) --span.last;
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
