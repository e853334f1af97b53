#include "retarget/match.hpp"

#include <algorithm>

#include "retarget/shoe.hpp"
#include "retarget/t_pose.hpp"

namespace rigor::edit {
namespace retargeting {
namespace {

/// Whether the source's skin holds most of the paired bones. A file of clips may keep only a
/// head's, for its morph targets, and rest in mid-stride.
bool is_mostly_bound(const Pairing& pairing) {
  double whole = 0;
  double bound = 0;
  for (const Bone& bone : pairing.bones) {
    const double size = pairing.model.distance(bone.upper, bone.lower);
    whole += size;
    if (pairing.source.is_joint[*pairing.sources[bone.upper]]) bound += size;
  }
  return bound >= 0.75 * whole;
}

/// A body that was saved with another axis up gets a bind pose that stands on the ground.
void stand_upright(Figure& figure, const Humanoid& humanoid) {
  const Vec3d up = upright_axis(figure.reference(), humanoid);
  if (up.y > 0 || !find_neutral_pose(figure, humanoid)) return;
  Stance stance = figure.reference();
  const Quatd raise = from_axis_angle(
      up.x == 0 ? Vec3d{up.z > 0 ? -1.0 : 1.0, 0, 0} : Vec3d{0, 0, up.x}, angle_of(up, {0, 1, 0}));
  for (VQd& node : stance) node = mul(node, VQd{raise});

  // It may also have been laid down about its hips.
  const Limb& leg = humanoid.sides[0].leg;
  const std::uint32_t foot = leg.end.value_or(*leg.lower);
  const double level =
      std::min(stance[foot].translation.y, lowest_of(find_shoes(figure, std::array{foot}), stance));
  if (std::abs(level) > 0.3 * figure.distance(*leg.upper, *leg.lower)) {
    for (VQd& node : stance) node.translation.y -= level;
  }
  figure.bind = std::move(stance);
}

/// Where a leg without a foot joint meets the ground, in the space of its knee without scale.
Vec3d end_of_shin(const Figure& figure, const Humanoid& humanoid, const Limb& leg) {
  const double thigh = figure.distance(*leg.upper, *leg.lower);
  constexpr double usual_share = 1.15;  // A shin and a foot, over a thigh.
  const Stance* const standing = find_neutral_pose(figure, humanoid);
  if (!standing || line_in(*standing, *leg.lower, *leg.upper).y < thigh / 2) {
    const Stance& rest = figure.rest.world;
    return inverse_transform_vector(line_in(rest, *leg.upper, *leg.lower), rest[*leg.upper]) *
           usual_share;
  }
  const VQd& knee = (*standing)[*leg.lower];
  const auto is_likely = [&](double drop) { return drop > 0.5 * thigh && drop < 2 * thigh; };
  double drop =
      knee.translation.y - lowest_of(find_shoes(figure, std::array{*leg.lower}), *standing);
  if (!is_likely(drop)) drop = knee.translation.y;
  if (!is_likely(drop)) drop = usual_share * thigh;
  return inverse_transform_vector(Vec3d{0, -drop, 0}, knee);
}

/// The node to add below that knee.
doc::Node leg_end(const Figure& figure, const Humanoid& humanoid, const Limb& leg) {
  const Vec3d place =
      transform_point(end_of_shin(figure, humanoid, leg), figure.rest.world[*leg.lower]);
  const Affined to_knee =
      try_inverse(to_affine(figure.rest.states[*leg.lower])).value_or(Affined{});
  return {.name = figure.nodes[*leg.lower].name + " end",
          .parent = static_cast<std::int32_t>(*leg.lower),
          .rest = {.translation = transform_point(place, to_knee)}};
}

}  // namespace

Result<Match> Match::make(const Document& model, Document source, const JointMap* map) {
  if (const std::optional<Error> error = map ? check_map(*map, model, source) : std::nullopt)
    return *error;
  Match match;
  match.source_document_ = std::make_unique<Document>(std::move(source));
  // The model's own clips are no part of it, so that one merge does not change the next.
  match.model_ = std::make_unique<Figure>(model, std::span<const doc::Clip>());
  match.source_ = std::make_unique<Figure>(*match.source_document_, match.source_document_->clips);
  Result<JointMap> found = map ? *map : find_map(*match.model_, *match.source_);
  if (!found) return found.error();
  match.map_ = *std::move(found);
  match.pair(match.map_);
  match.turn_source();
  if (match.pairing_->roles) match.end_legs();
  return match;
}

void Match::pair(const JointMap& map) {
  pairing_ = std::make_unique<Pairing>(*model_, *source_, map);
  if (pairing_->kinship != Kinship::own_skeleton && !is_mostly_bound(*pairing_))
    source_->bind.reset();
  if (pairing_->roles) stand_upright(*model_, (*pairing_->roles)[0]);
}

void Match::turn_source() {
  const Quatd turn = find_world_turn(*pairing_);
  change_ = {.rotation = turn, .scale = pairing_->unit};
  if (angle_between(turn, Quatd{}) < 1e-6 && change_.scale == 1) return;

  const auto axis = [&](const Vec3d& in_gltf) {
    const Vec3d v = transform_vector(in_gltf, inverse(turn));
    return Vec3d{std::round(v.x), std::round(v.y), std::round(v.z)};
  };
  source_document_->space = {change_.scale, axis({1, 0, 0}), axis({0, 1, 0}), axis({0, 0, 1})};
  convert_to_gltf_space(*source_document_);
  source_ = std::make_unique<Figure>(*source_document_, source_document_->clips);
  pair(map_);
}

void Match::end_legs() {
  const std::array<const Figure*, 2> figures{model_.get(), source_.get()};
  std::array<std::vector<doc::Node>, 2> added;  // To the model, and to the source.
  JointMap map = map_;
  for (std::size_t side = 0; side < 2; ++side) {
    const auto& roles = *pairing_->roles;
    const std::array legs{roles[0].sides[side].leg, roles[1].sides[side].leg};
    const bool is_driven = legs[0].end && pairing_->sources[*legs[0].end];
    if ((legs[0].end && legs[1].end) || is_driven ||
        pairing_->sources[*legs[0].lower] != legs[1].lower)
      continue;
    const auto end_in = [&](std::size_t i) {
      if (legs[i].end) return *legs[i].end;
      added[i].push_back(leg_end(*figures[i], roles[i], legs[i]));
      return static_cast<std::uint32_t>(figures[i]->size() + added[i].size() - 1);
    };
    map.joints.push_back({end_in(0), end_in(1), side == 0 ? "leftFoot" : "rightFoot"});
  }
  if (map == map_) return;

  if (!added[0].empty()) {
    model_document_ = std::make_unique<Document>(model_->document);
    std::ranges::move(added[0], std::back_inserter(model_document_->nodes));
    model_ = std::make_unique<Figure>(*model_document_, std::span<const doc::Clip>());
    model_->own_size -= added[0].size();
  }
  std::ranges::move(added[1], std::back_inserter(source_document_->nodes));
  source_ = std::make_unique<Figure>(*source_document_, source_document_->clips);
  source_->own_size -= added[1].size();
  pair(map);
}

}  // namespace retargeting

Result<JointMap> map_joints(const Document& model, const Document& source) {
  std::array documents{model, source};
  for (Document& document : documents) {
    if (const std::optional<Error> error = validate(document)) return *error;
    convert_to_gltf_space(document);
  }
  return retargeting::find_map({documents[0], {}}, {documents[1], documents[1].clips});
}

}  // namespace rigor::edit
