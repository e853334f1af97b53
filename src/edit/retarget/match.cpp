#include "retarget/match.hpp"

namespace rigor::edit {
namespace retargeting {

Result<Match> Match::make(const Document& model, Document source, const JointMap* map) {
  if (const std::optional<Error> error = map ? check_map(*map, model, source) : std::nullopt)
    return *error;
  Match match;
  match.source_document_ = std::make_unique<Document>(std::move(source));
  Document& document = *match.source_document_;
  // The model's own clips are no part of it, so that one merge does not change the next.
  match.model_ = std::make_unique<Figure>(model, std::span<const doc::Clip>());
  match.source_ = std::make_unique<Figure>(document, document.clips);
  Result<JointMap> found = map ? *map : find_map(*match.model_, *match.source_);
  if (!found) return found.error();
  match.map_ = *std::move(found);
  match.pairing_ = std::make_unique<Pairing>(*match.model_, *match.source_, match.map_);

  const Quatd turn = find_world_turn(*match.pairing_);
  match.change_ = {.rotation = turn, .scale = match.pairing_->unit};
  if (angle_between(turn, Quatd{}) < 1e-6 && match.change_.scale == 1) return match;

  const auto axis = [&](const Vec3d& in_gltf) {
    const Vec3d v = transform_vector(in_gltf, inverse(turn));
    return Vec3d{std::round(v.x), std::round(v.y), std::round(v.z)};
  };
  document.space = {match.change_.scale, axis({1, 0, 0}), axis({0, 1, 0}), axis({0, 0, 1})};
  convert_to_gltf_space(document);
  match.source_ = std::make_unique<Figure>(document, document.clips);
  match.pairing_ = std::make_unique<Pairing>(*match.model_, *match.source_, match.map_);
  return match;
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
