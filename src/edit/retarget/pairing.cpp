#include "retarget/pairing.hpp"

#include <algorithm>
#include <set>

#include "rigor/base/detail/names.hpp"

namespace rigor::edit::retargeting {
namespace {

std::vector<Bone> find_bones(const Pairing& pairing) {
  const Figure& model = pairing.model;
  const std::vector<std::uint32_t> roots = detail::roots_of(model.nodes);
  std::vector<Bone> still;
  std::vector<Bone> moving;
  for (const std::uint32_t node : model.hierarchy.order()) {
    doc::Index upper = pairing.uppers[node];
    while (upper && !model.is_joint[*upper]) upper = pairing.uppers[*upper];
    if (!pairing.sources[node] || !upper || !model.is_joint[node]) continue;
    // Each exporter gives a bare tip a length of its own.
    if (model.is_tip(node) && pairing.source.is_tip(*pairing.sources[node]) &&
        model.distance(*upper, node) < 0.25 * model.reach[roots[node]] && still.size() > 3)
      continue;
    const std::size_t carried = model.hierarchy.subtree(*upper).size();
    const doc::Index top = pairing.uppers[*upper];
    const bool is_root =
        !model.moves_vertices[*upper] && (!top || model.distance(*top, *upper) == 0);
    const bool moves = pairing.source.animated[*pairing.sources[node]].translation;
    if (is_root && carried > 3 && (moves || 2 * model.hierarchy.subtree(node).size() > carried))
      continue;
    (moves ? moving : still).push_back({*upper, node});
  }
  // Where most bones stretch, only their lengths at rest are left to go by.
  if (moving.size() >= still.size()) still.insert(still.end(), moving.begin(), moving.end());
  return still;
}

/// The poses that may show the source's bones at their own lengths. Its rest pose may be any frame
/// of a clip, stretched or not.
std::vector<Stance> unstretched_poses(const Pairing& pairing) {
  const Figure& source = pairing.source;
  Posture authored(source.nodes);
  authored.place_all(source.hierarchy);
  Posture unscaled = source.rest;
  for (std::size_t node = 0; node < pairing.sources.size(); ++node) {
    const doc::Index partner = pairing.sources[node];
    if (partner && source.animated[*partner].scale)
      unscaled.locals[*partner].scale = pairing.model.nodes[node].rest.scale;
  }
  unscaled.place_all(source.hierarchy);
  std::vector<Stance> poses{std::move(authored.world), source.rest.world,
                            std::move(unscaled.world)};
  if (source.bind) poses.push_back(*source.bind);
  return poses;
}

/// The ratio, if it is one between two units of length.
std::optional<double> as_change_of_unit(double ratio) {
  constexpr std::array metres{0.001, 0.01, 0.0254, 0.1, 0.3048, 1.0};
  for (const double from : metres) {
    for (const double to : metres) {
      if (std::abs(ratio * from / to - 1) < 1e-3) return to / from;
    }
  }
  return std::nullopt;
}

/// The model's unit over the source's, if their bones are the same but for that.
std::optional<double> find_unit(const Pairing& pairing) {
  const Figure& model = pairing.model;
  for (std::uint32_t node = 0; node < model.size(); ++node) {
    // A part of a body cannot go wherever the source has it, and leave the rest behind.
    if (!pairing.sources[node] || pairing.uppers[node] || !model.is_joint[node]) continue;
    for (doc::Index above = model.parent(node); above; above = model.parent(*above)) {
      if (model.moves_vertices[*above] && model.distance(*above, node) > 0) return std::nullopt;
    }
  }
  double own = 0;
  for (const Bone& bone : pairing.bones) own += model.distance(bone.upper, bone.lower);
  if (own == 0) return 1;
  for (const Stance& stance : unstretched_poses(pairing)) {
    double other = 0;
    for (const Bone& bone : pairing.bones) other += length(pairing.source_line(stance, bone));
    const auto is_as_long = [&](const Bone& bone) {
      const double wanted = model.distance(bone.upper, bone.lower);
      const double found = length(pairing.source_line(stance, bone)) * own / other;
      return std::abs(found - wanted) <= 1e-3 * wanted + 1e-5 * own;
    };
    if (!(other > 0) || !std::ranges::all_of(pairing.bones, is_as_long)) continue;
    if (const std::optional<double> unit = as_change_of_unit(own / other)) return unit;
    if (pairing.source.document.unit_is_assumed) return own / other;
  }
  return std::nullopt;
}

/// The roles of the map. Those that it leaves out still help to tell how a skeleton stands.
std::optional<Humanoid> roles_in(const Figure& figure, const JointMap& map,
                                 std::uint32_t MappedJoint::*side) {
  Humanoid humanoid = find_humanoid(figure).value_or(Humanoid{});
  for (const MappedJoint& joint : map.joints) {
    doc::Index* const slot = humanoid.slot(joint.role);
    if (!slot || *slot == joint.*side) continue;
    for (doc::Index* const other : humanoid.slots()) {
      if (*other == joint.*side) other->reset();
    }
    *slot = joint.*side;
  }
  return humanoid.hips && humanoid.has_limbs() ? std::optional(humanoid) : std::nullopt;
}

/// The nodes of the model that a clip may move. What is above a skeleton and still only places it,
/// and each exporter does that its own way.
std::vector<bool> find_movable(const Figure& model, const Figure& source,
                               std::span<const doc::Index> partners) {
  std::vector<bool> source_moves(source.size());
  for (const doc::Clip& clip : source.clips) {
    for (const Track& track : clip.tracks)
      source_moves[track.joint] = source_moves[track.joint] || varies(track);
  }
  std::vector<bool> holds_joints = find_joints(model.document);
  std::vector<bool> movable = holds_joints;
  for (std::size_t i = 0; i < movable.size(); ++i)
    movable[i] = movable[i] || (partners[i] && source_moves[*partners[i]]);
  mark_descendants(model.nodes, model.hierarchy, movable);
  mark_ancestors(model.nodes, model.hierarchy, holds_joints);
  for (std::size_t i = 0; i < movable.size(); ++i)
    movable[i] = movable[i] || (!holds_joints[i] && !model.nodes[i].skin);
  return movable;
}

JointMap map_by_names(const Figure& model, const Figure& source) {
  const std::vector<doc::Index> partners = namesakes(model.document, source.document);
  const std::vector<bool> movable = find_movable(model, source, partners);
  JointMap map{.model_found_by = FoundBy::names, .source_found_by = FoundBy::names};
  std::vector<doc::Index> nearest(model.size());  // The source of each node, or else of one above.
  for (const std::uint32_t node : model.hierarchy.order()) {
    const doc::Index above = model.parent(node) ? nearest[*model.parent(node)] : std::nullopt;
    nearest[node] = above;
    if (!partners[node] || !movable[node]) continue;
    // A prop stays on the joint that the model has it on.
    if (!model.is_joint[node] && above && !source.is_below(*partners[node], *above)) continue;
    nearest[node] = partners[node];
    map.joints.push_back({node, *partners[node]});
  }
  return map;
}

/// Pairs the children of paired joints, for as long as `find_child(node, parent's source)` names a
/// node that is free.
template <class FindChild>
void pair_children(const Figure& model, const Figure& source, JointMap& map, FindChild find_child) {
  std::vector<doc::Index> sources(model.size());
  std::vector<bool> is_taken(source.size());
  for (const MappedJoint& joint : map.joints) {
    sources[joint.joint] = joint.source;
    is_taken[joint.source] = true;
  }
  for (const std::uint32_t node : model.hierarchy.order()) {
    const doc::Index parent = model.parent(node);
    if (sources[node] || !model.is_joint[node] || !parent || !sources[*parent]) continue;
    const doc::Index child = find_child(node, *sources[*parent]);
    if (!child || is_taken[*child]) continue;
    sources[node] = child;
    is_taken[*child] = true;
    map.joints.push_back({node, *child});
  }
}

/// A joint that was renamed is still where it was.
void pair_renamed(const Pairing& pairing, JointMap& map) {
  const Figure& model = pairing.model;
  const Figure& source = pairing.source;
  pair_children(model, source, map, [&](std::uint32_t node, std::uint32_t above) {
    const Vec3d own = line_in(model.reference(), *model.parent(node), node);
    const Vec3d own_local = inverse_transform_vector(own, model.reference()[*model.parent(node)]);
    std::vector<std::uint32_t> found;
    for (const std::uint32_t child : source.children[above]) {
      const Vec3d other = line_in(source.reference(), above, child) * pairing.unit;
      const Vec3d local = inverse_transform_vector(other, source.reference()[above]);
      if (std::min(length(other - own), length(local - own_local)) < 1e-3 * length(own))
        found.push_back(child);
    }
    return found.size() == 1 ? doc::Index(found[0]) : std::nullopt;
  });
}

JointMap map_by_roles(const Figure& model, const Figure& source, const Humanoid& own,
                      const Humanoid& other) {
  JointMap map{.model_found_by = own.found_by, .source_found_by = other.found_by};
  const std::vector<doc::Index> joints = own.joints();
  const std::vector<doc::Index> sources = other.joints();
  std::vector<bool> holds_role(model.size());
  for (std::size_t role = 0; role < joints.size(); ++role) {
    if (!joints[role]) continue;
    holds_role[*joints[role]] = true;
    if (sources[role])
      map.joints.push_back({*joints[role], *sources[role], humanoid_roles()[role]});
  }
  mark_ancestors(model.nodes, model.hierarchy, holds_role);

  // A tail or an ear has no role, but may have the same name in both.
  const std::vector<doc::Index> partners = namesakes(model.document, source.document);
  pair_children(model, source, map, [&](std::uint32_t node, std::uint32_t above) {
    const doc::Index partner = partners[node];
    const bool may_twist = above == other.sides[0].arm.lower || above == other.sides[1].arm.lower;
    const bool fits = partner && source.parent(*partner) == above && !source.is_tip(*partner);
    return fits && !holds_role[node] && !may_twist ? partner : std::nullopt;
  });
  return map;
}

/// Gives the pairs of `by_names` the roles of `by_roles`. False if the names belie the shape, as
/// where `LeftShoulder` is a collar bone in one file and an upper arm in the other.
bool add_roles(JointMap& by_names, const JointMap& by_roles) {
  for (const MappedJoint& wanted : by_roles.joints) {
    const auto found = std::ranges::find(by_names.joints, wanted.joint, &MappedJoint::joint);
    if (found == by_names.joints.end() || found->source != wanted.source) return false;
    found->role = wanted.role;
  }
  return true;
}

/// Whether nearly every joint of the model has a namesake, and each hangs from its parent's.
bool is_one_tree(const Pairing& pairing) {
  std::size_t paired = 0;
  for (std::uint32_t node = 0; node < pairing.model.size(); ++node) {
    const doc::Index source = pairing.sources[node];
    if (!source || !pairing.model.is_joint[node]) continue;
    const doc::Index upper = pairing.uppers[node];
    if (upper && !pairing.source.is_below(*source, *pairing.sources[*upper])) return false;
    ++paired;
  }
  return 10 * paired >=
         9 * static_cast<std::size_t>(std::ranges::count(pairing.model.is_joint, true));
}

Error nothing_in_common(const Figure& model, const JointMap& by_names, std::size_t matched,
                        const std::string& no_humanoid) {
  std::vector<bool> is_missing = model.is_joint;
  const auto joints = std::ranges::count(is_missing, true);
  for (const MappedJoint& joint : by_names.joints) is_missing[joint.joint] = false;
  const auto missing = std::find(is_missing.begin(), is_missing.end(), true);
  std::string cause =
      "it has " + std::to_string(matched) + " of the model's " + std::to_string(joints) + " joints";
  if (missing != is_missing.end()) {
    const auto node = static_cast<std::uint32_t>(missing - is_missing.begin());
    cause += ", and none is called \"" + label_of(model.nodes, node) + '"';
  }
  return {"its skeleton does not fit the model's: " + cause + "; and " + no_humanoid +
          ". Pair their joints yourself: --write-map FILE writes a map to fill in, and --map FILE "
          "reads it"};
}

}  // namespace

Pairing::Pairing(const Figure& of_model, const Figure& of_source, const JointMap& map)
    : model(of_model), source(of_source), sources(model.size()), uppers(model.size()) {
  for (const MappedJoint& joint : map.joints) sources[joint.joint] = joint.source;
  for (const std::uint32_t node : model.hierarchy.order()) {
    if (const doc::Index parent = model.parent(node))
      uppers[node] = sources[*parent] ? parent : uppers[*parent];
  }
  bones = find_bones(*this);

  if (std::ranges::all_of(map.joints, [](const MappedJoint& j) { return j.role.empty(); })) {
    const std::optional<double> found = find_unit(*this);
    unit = found.value_or(1);
    kinship = found ? Kinship::own_skeleton : Kinship::other_proportions;
    return;
  }
  const std::optional<Humanoid> own = roles_in(model, map, &MappedJoint::joint);
  const std::optional<Humanoid> other = roles_in(source, map, &MappedJoint::source);
  if (own && other) roles = {*own, *other};
  const std::vector<doc::Index> partners = namesakes(model.document, source.document);
  const auto is_by_name = [&](const MappedJoint& j) { return partners[j.joint] == j.source; };
  kinship = !roles || std::ranges::all_of(map.joints, is_by_name) ? Kinship::other_proportions
                                                                  : Kinship::other_humanoid;
}

std::vector<doc::Index> namesakes(const Document& model, const Document& source) {
  return detail::match_names(detail::named(model.nodes), detail::named(source.nodes));
}

Result<JointMap> find_map(const Figure& model, const Figure& source) {
  JointMap by_names = map_by_names(model, source);
  const auto matched = static_cast<std::size_t>(std::ranges::count_if(
      by_names.joints, [&](const MappedJoint& j) { return bool{model.is_joint[j.joint]}; }));
  const auto joints = static_cast<std::size_t>(std::ranges::count(model.is_joint, true));
  const bool names_fit = 2 * matched > std::min(joints, source.size());
  // Nodes without names pair by their order, which says little.
  const bool has_names = std::ranges::any_of(
      by_names.joints, [&](const MappedJoint& j) { return !model.nodes[j.joint].name.empty(); });
  bool has_same_tree = false;
  if (names_fit) {
    const Pairing pairing(model, source, by_names);
    has_same_tree = has_names && is_one_tree(pairing);
    if (pairing.kinship == Kinship::own_skeleton) {
      pair_renamed(pairing, by_names);
      return by_names;
    }
  }
  const std::optional<Humanoid> own = find_humanoid(model);
  const std::optional<Humanoid> other = find_humanoid(source);
  if (own && other) {
    JointMap by_roles = map_by_roles(model, source, *own, *other);
    JointMap with_roles = by_names;
    if (names_fit && has_names && add_roles(with_roles, by_roles)) return with_roles;
    // A shape is only a guess, which may find arms at other places along two birds' wings.
    const bool is_guess = own->found_by == FoundBy::shape || other->found_by == FoundBy::shape;
    return has_same_tree && is_guess ? by_names : by_roles;
  }
  if (names_fit) return by_names;
  return nothing_in_common(model, by_names, matched,
                           own     ? "it is no humanoid, with two arms and two legs"
                           : other ? "the model is no humanoid, with two arms and two legs"
                                   : "neither is a humanoid");
}

std::optional<Error> check_map(const JointMap& map, const Document& model, const Document& source) {
  if (map.joints.empty()) return error_at("map", "it pairs no joints");
  std::set<std::uint32_t> joints;
  std::set<std::string_view> roles;
  for (std::size_t i = 0; i < map.joints.size(); ++i) {
    const MappedJoint& joint = map.joints[i];
    const std::string place = "map.joints[" + std::to_string(i) + "]";
    if (joint.joint >= model.nodes.size() || joint.source >= source.nodes.size())
      return error_at(place, "there is no such node");
    if (!joints.insert(joint.joint).second)
      return error_at(place, '"' + label_of(model.nodes, joint.joint) + "\" is paired twice");
    if (joint.role.empty()) continue;
    if (!Humanoid().slot(joint.role))
      return error_at(place, "there is no role called \"" + joint.role + '"');
    if (!roles.insert(joint.role).second)
      return error_at(place, "two joints have the role " + joint.role);
  }
  return std::nullopt;
}

}  // namespace rigor::edit::retargeting
