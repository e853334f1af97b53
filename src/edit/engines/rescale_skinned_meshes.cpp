#include <cmath>

#include "rigor/edit/engines.hpp"
#include "support/hierarchy.hpp"
#include "support/meshes.hpp"

namespace rigor::edit {
namespace {

/// A change of units, such as from millimetres, is not worth new vertices.
constexpr double least_shrinking = 2000;

/// About what the skin scales its vertices by at rest, if that is tiny, and otherwise 1. It is a
/// power of two, so that applying it rounds nothing.
double tiny_scale_of(const doc::Skin& skin, std::span<const WorldStated> rests) {
  if (skin.inverse_binds.empty()) return 1;
  const Affined bind = cast<double>(skin.inverse_binds[0]);
  const double own = longest_row(axes(bind));
  const double drawn = longest_row(axes(mul(bind, to_affine(rests[skin.joints[0]]))));
  // A joint that rests at a scale of zero shrinks its vertices too, but not by its bind matrix.
  const bool is_tiny = drawn > 1e-12 && drawn * least_shrinking < 1 && own < 0.1;
  return is_tiny ? std::exp2(std::round(std::log2(drawn))) : 1;
}

}  // namespace

Result<Edited<NodesCost>> rescale_skinned_meshes(Document document) {
  if (const std::optional<Error> error = validate(document)) return *error;
  const std::span<const doc::Node> nodes = document.nodes;
  const std::vector<WorldStated> rests = rest_states(nodes);
  std::vector<double> scales;
  scales.reserve(document.skins.size());
  for (const doc::Skin& skin : document.skins) scales.push_back(tiny_scale_of(skin, rests));
  for (const doc::Node& node : nodes) {
    if (node.mesh && node.skin && !has_editable_mesh(document, node)) scales[*node.skin] = 1;
  }

  NodesCost cost;
  std::vector<Mat3d> matrices(nodes.size());
  for (std::uint32_t i = 0; i < nodes.size(); ++i) {
    if (!nodes[i].mesh || !nodes[i].skin || scales[*nodes[i].skin] == 1) continue;
    matrices[i] = diagonal(splat(scales[*nodes[i].skin]));
    cost.nodes.push_back(i);
  }
  for (std::size_t i = 0; i < scales.size(); ++i) {
    const Vec3f growth = splat(static_cast<float>(1 / scales[i]));
    for (Affinef& bind : document.skins[i].inverse_binds)
      bind = to_affine(scale_rows(growth, axes(bind)), bind.origin);
  }
  if (!cost.nodes.empty()) transform_meshes(document, matrices);
  return Edited<NodesCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
