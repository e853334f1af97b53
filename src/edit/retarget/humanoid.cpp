#include "retarget/humanoid.hpp"

#include <algorithm>

#include "rigor/document/detail/vrm_bones.hpp"

namespace rigor::edit {

std::span<const std::string> humanoid_roles() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> roles{"hips", "spine", "chest", "neck", "head", "jaw"};
    for (const std::string side : {"left", "right"}) {
      for (const char* part :
           {"Eye", "Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot",
            "Toes", "ThumbMetacarpal", "ThumbProximal", "ThumbDistal"})
        roles.push_back(side + part);
      for (const char* finger : {"Index", "Middle", "Ring", "Little"}) {
        for (const char* bone : {"Proximal", "Intermediate", "Distal"})
          roles.push_back(side + finger + bone);
      }
    }
    return roles;
  }();
  return all;
}

namespace retargeting {
namespace {

Humanoid roles_by_vrm(const Figure& figure) {
  Humanoid humanoid{.found_by = FoundBy::vrm};
  for (std::uint32_t node = 0; node < figure.size(); ++node) {
    for (const doc::ExtensionUse& use : figure.nodes[node].extensions) {
      if (doc::Index* const slot = humanoid.slot(detail::vrm_bone_of(use))) *slot = node;
    }
  }
  return humanoid;
}

double length_of(const Figure& figure, const Limb& limb) {
  const double upper = figure.distance(*limb.upper, *limb.lower);
  return upper + (limb.end ? figure.distance(*limb.lower, *limb.end) : upper);
}

/// Whether the limbs are four separate ones, each of two bones of like length.
bool has_sound_limbs(const Figure& figure, const Humanoid& humanoid) {
  if (!humanoid.has_limbs()) return false;
  std::vector<Limb> limbs;
  for (const Side& side : humanoid.sides) limbs.insert(limbs.end(), {side.arm, side.leg});
  return std::ranges::all_of(limbs, [&](const Limb& limb) {
    const double share = figure.distance(*limb.upper, *limb.lower) / length_of(figure, limb);
    return share > 0.15 && share < 0.85 && !figure.is_below(*limb.upper, *limb.lower) &&
           std::ranges::count_if(limbs, [&](const Limb& other) {
             return figure.hierarchy.is_at_or_above(*limb.upper, *other.upper);
           }) == 1;
  });
}

Vec3d between_sides(const Stance& stance, const Humanoid& humanoid, Limb Side::*limb,
                    doc::Index Limb::*joint) {
  return (stance[*(humanoid.sides[0].*limb.*joint)].translation +
          stance[*(humanoid.sides[1].*limb.*joint)].translation) /
         2.0;
}

/// Whether the node moves vertices, or may be meant to in a file that has none.
bool is_in_skin(const Figure& figure, std::uint32_t node) {
  return figure.document.meshes.empty() ? !figure.is_tip(node) : figure.moves_vertices[node];
}

/// The chain of the skin's joints that goes up from between the thighs to just below the shoulders,
/// whatever the limbs hang from. It is empty if there is none.
std::vector<std::uint32_t> find_spine_by_place(const Figure& figure, const Humanoid& humanoid) {
  const Stance& stance = figure.lifelike();
  const Vec3d base = between_sides(stance, humanoid, &Side::leg, &Limb::upper);
  const Vec3d trunk = between_sides(stance, humanoid, &Side::arm, &Limb::upper) - base;
  const auto height_of = [&](std::uint32_t node) {
    return dot(stance[node].translation - base, trunk) / dot(trunk, trunk);
  };
  const auto is_vertebra = [&](doc::Index node) {
    return node && is_in_skin(figure, *node) && height_of(*node) > -0.35 &&
           length(across(stance[*node].translation - base, normalize(trunk))) <
               0.35 * length(trunk);
  };
  std::vector<std::uint32_t> spine;
  for (std::uint32_t top = 0; top < figure.size(); ++top) {
    if (!is_vertebra(top) || height_of(top) > 1 ||
        height_of(top) <= (spine.empty() ? 0.4 : height_of(spine.back())))
      continue;
    std::vector<std::uint32_t> chain{top};
    while (is_vertebra(figure.parent(chain.back()))) chain.push_back(*figure.parent(chain.back()));
    if (chain.size() > 1 && height_of(chain.back()) < 0.35)
      spine.assign(chain.rbegin(), chain.rend());
  }
  return spine;
}

/// In a rig such as Rigify makes, the limbs hang from controls or from nothing, and the skin has a
/// spine of its own. The trunk's roles are then that spine's. False if there is no such spine.
bool take_loose_spine(const Figure& figure, Humanoid& humanoid) {
  std::vector<std::uint32_t> spine = find_spine_by_place(figure, humanoid);
  if (spine.empty()) return false;
  // Hips that carry both the legs and this spine are its hips too.
  const Limb& leg = humanoid.sides[0].leg;
  if (!figure.hierarchy.is_at_or_above(*humanoid.hips, spine[0]) ||
      figure.distance(*humanoid.hips, *leg.upper) > 0.5 * length_of(figure, leg))
    humanoid.hips = spine[0];
  spine = figure.path(*humanoid.hips, spine.back());
  humanoid.chest = spine.back();
  humanoid.spine = spine.size() < 2 ? doc::Index{} : spine.front();
  for (Side& side : humanoid.sides) {
    if (side.shoulder && !is_in_skin(figure, *side.shoulder)) side.shoulder.reset();
  }
  return true;
}

/// The hips are where the legs and the spine part, or a pelvis just above that. The chest is where
/// the arms part, unless that is the neck, as in a 3ds Max Biped.
bool find_trunk(const Figure& figure, Humanoid& humanoid) {
  const Side& left = humanoid.sides[0];
  const Side& right = humanoid.sides[1];
  const doc::Index arms = figure.common_ancestor(*left.arm.upper, *right.arm.upper);
  const doc::Index legs = figure.common_ancestor(*left.leg.upper, *right.leg.upper);
  const doc::Index fork = arms && legs ? figure.common_ancestor(*arms, *legs) : std::nullopt;
  if (!fork) return false;

  const auto is_near = [&](doc::Index node) {
    return node && figure.distance(*node, *fork) < 0.3 * length_of(figure, left.leg);
  };
  doc::Index& hips = humanoid.hips;
  if (!is_near(hips) || !figure.hierarchy.is_at_or_above(*hips, *fork)) hips = fork;
  while (is_near(figure.parent(*hips)) && figure.moves_vertices[*figure.parent(*hips)])
    hips = figure.parent(*hips);

  const bool hang_from_neck = humanoid.neck && figure.is_below(*humanoid.neck, *fork) &&
                              figure.hierarchy.is_at_or_above(*humanoid.neck, *arms);
  const std::vector<std::uint32_t> spine =
      figure.path(*fork, hang_from_neck ? *figure.parent(*humanoid.neck) : *arms);
  const auto carries_skin = [&](std::uint32_t node) { return is_in_skin(figure, node); };
  if (std::ranges::any_of(spine, carries_skin) || !take_loose_spine(figure, humanoid)) {
    humanoid.chest = spine.empty() ? doc::Index{} : spine.back();
    humanoid.spine = spine.size() < 2 ? doc::Index{} : spine.front();
    for (Side& side : humanoid.sides) {
      const std::vector<std::uint32_t> collar = figure.path(*arms, *figure.parent(*side.arm.upper));
      if (!side.shoulder || std::ranges::count(collar, *side.shoulder) == 0)
        side.shoulder = collar.empty() ? doc::Index{} : collar.front();
    }
  }
  if (humanoid.head && !figure.is_below(*humanoid.head, humanoid.top()))
    humanoid.head = humanoid.jaw = humanoid.sides[0].eye = humanoid.sides[1].eye = std::nullopt;
  return true;
}

/// Whether the thighs go on from the trunk in some pose. Those of a dog are at right angles to it.
bool stands_upright(const Figure& figure, const Humanoid& humanoid) {
  const auto is_upright = [&](const Stance& stance) {
    const Vec3d hips = between_sides(stance, humanoid, &Side::leg, &Limb::upper);
    const Vec3d trunk = between_sides(stance, humanoid, &Side::arm, &Limb::upper) - hips;
    const Vec3d thighs = between_sides(stance, humanoid, &Side::leg, &Limb::lower) - hips;
    return angle_of(trunk, -thighs) < radians(50.0);
  };
  if (figure.bind) return is_upright(*figure.bind);
  return humanoid.found_by != FoundBy::shape || is_upright(figure.rest.world) ||
         4 * std::ranges::count_if(figure.frames, is_upright) > std::ssize(figure.frames);
}

/// Positive if the toes point, and the knees bend, the way that the body faces with its left and
/// right as they are. It is about 1 for each that plainly does.
double evidence_of_sides(const Figure& figure, const Humanoid& humanoid) {
  const std::span<const Stance> stances =
      figure.bind || figure.frames.empty() ? std::span(&figure.reference(), 1) : figure.frames;
  double sum = 0;
  for (const Stance& stance : stances) {
    const Vec3d left = line_in(stance, *humanoid.sides[1].leg.upper, *humanoid.sides[0].leg.upper);
    for (const Side& side : humanoid.sides) {
      if (!side.leg.end) continue;
      const Vec3d leg = line_in(stance, *side.leg.end, *side.leg.upper);
      const Vec3d front = normalize(cross(left, leg));
      const double knee = dot(line_in(stance, *side.leg.upper, *side.leg.lower), front);
      sum += std::clamp(20 * knee / length_of(figure, side.leg), -0.5, 0.5);
      if (const doc::Index toe = toe_point(figure, side))
        sum += dot(normalize(line_in(stance, *side.leg.end, *toe)), front);
    }
  }
  return sum / static_cast<double>(2 * stances.size());
}

/// Some riggers name the sides as they see them from the front.
void settle_sides(const Figure& figure, Humanoid& humanoid) {
  auto& [left, right] = humanoid.sides;
  const Stance& stance = figure.lifelike();
  const Vec3d leftwards = line_in(stance, *right.leg.upper, *left.leg.upper);
  const double evidence = evidence_of_sides(figure, humanoid);
  const bool is_guess = humanoid.found_by == FoundBy::shape;
  if (std::abs(evidence) > (is_guess ? 0.05 : 0.3) ? evidence < 0 : is_guess && leftwards.x < 0)
    std::swap(left, right);
}

std::optional<Humanoid> completed(const Figure& figure, Humanoid humanoid) {
  if (!has_sound_limbs(figure, humanoid) || !find_trunk(figure, humanoid) ||
      !stands_upright(figure, humanoid))
    return std::nullopt;
  if (humanoid.found_by != FoundBy::vrm) {
    add_extremities_by_shape(figure, humanoid);
    settle_sides(figure, humanoid);
  }
  const std::vector<std::uint32_t> neck =
      humanoid.head ? figure.path(humanoid.top(), *humanoid.head) : std::vector<std::uint32_t>();
  humanoid.neck = neck.size() < 2 ? doc::Index{} : neck.front();
  // A joint has one role.
  std::vector<bool> is_taken(figure.size());
  for (doc::Index* const slot : humanoid.slots()) {
    if (*slot && is_taken[**slot]) slot->reset();
    if (*slot) is_taken[**slot] = true;
  }
  return humanoid.has_limbs() ? std::optional(humanoid) : std::nullopt;
}

}  // namespace

std::vector<doc::Index*> Humanoid::slots() {
  std::vector<doc::Index*> all{&hips, &spine, &chest, &neck, &head, &jaw};
  for (Side& s : sides) {
    all.insert(all.end(), {&s.eye, &s.shoulder, &s.arm.upper, &s.arm.lower, &s.arm.end,
                           &s.leg.upper, &s.leg.lower, &s.leg.end, &s.toes});
    for (Finger& finger : s.fingers) {
      for (doc::Index& joint : finger) all.push_back(&joint);
    }
  }
  return all;
}

std::vector<doc::Index> Humanoid::joints() const {
  Humanoid copy = *this;
  std::vector<doc::Index> all;
  for (const doc::Index* const slot : copy.slots()) all.push_back(*slot);
  return all;
}

doc::Index* Humanoid::slot(std::string_view role) {
  const std::span<const std::string> roles = humanoid_roles();
  const auto found = std::ranges::find(roles, role);
  return found == roles.end() ? nullptr : slots()[static_cast<std::size_t>(found - roles.begin())];
}

bool Humanoid::has_limbs() const {
  return std::ranges::all_of(sides, [](const Side& side) {
    return side.arm.upper && side.arm.lower && side.leg.upper && side.leg.lower;
  });
}

std::optional<Humanoid> find_humanoid(const Figure& figure) {
  for (const auto find : {roles_by_vrm, roles_by_names, limbs_by_shape}) {
    if (std::optional<Humanoid> humanoid = completed(figure, find(figure))) return humanoid;
  }
  return std::nullopt;
}

std::map<std::uint32_t, std::uint32_t> loose_joints(const Figure& figure,
                                                    const Humanoid& humanoid) {
  std::map<std::uint32_t, std::uint32_t> loose;
  const auto follow = [&](std::initializer_list<doc::Index> chain) {
    doc::Index above;
    for (const doc::Index joint : chain) {
      if (!joint) continue;
      if (above && !figure.is_below(*joint, *above)) loose.emplace(*joint, *above);
      above = joint;
    }
  };
  follow({humanoid.hips, humanoid.spine, humanoid.chest, humanoid.neck, humanoid.head});
  for (const Side& s : humanoid.sides) {
    follow({humanoid.top(), s.shoulder, s.arm.upper, s.arm.lower, s.arm.end});
    follow({humanoid.hips, s.leg.upper, s.leg.lower, s.leg.end, s.toes});
    for (const Finger& finger : s.fingers) follow({s.arm.end, finger[0], finger[1], finger[2]});
  }
  return loose;
}

doc::Index toe_point(const Figure& figure, const Side& side) {
  if (side.toes || !side.leg.end) return side.toes;
  const doc::Index tip = figure.main_child(*side.leg.end);
  const double shin = figure.distance(*side.leg.lower, *side.leg.end);
  return tip && figure.distance(*side.leg.end, *tip) > 0.1 * shin ? tip : std::nullopt;
}

}  // namespace retargeting
}  // namespace rigor::edit
