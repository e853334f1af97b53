#include <algorithm>

#include "rigor/edit/engines.hpp"

namespace rigor::edit {
namespace {

doc::Mesh without_weights(doc::Mesh mesh) {
  for (doc::Primitive& primitive : mesh.primitives) {
    primitive.weights_per_vertex = 0;
    primitive.joints.clear();
    primitive.weights.clear();
  }
  return mesh;
}

}  // namespace

Result<Edited<NodesCost>> separate_unskinned_meshes(Document document) {
  if (const std::optional<Error> error = validate(document)) return *error;
  std::vector<doc::Mesh>& meshes = document.meshes;
  NodesCost cost;
  std::vector<bool> is_skinned(meshes.size());
  for (std::uint32_t i = 0; i < document.nodes.size(); ++i) {
    doc::Node& node = document.nodes[i];
    if (!node.mesh || !node.skin) continue;
    // A primitive without positions could not be decoded, and may well have weights.
    const auto is_rigid = [](const doc::Primitive& primitive) {
      return primitive.weights_per_vertex == 0 && !primitive.positions.empty();
    };
    is_skinned[*node.mesh] = !std::ranges::all_of(meshes[*node.mesh].primitives, is_rigid);
    if (is_skinned[*node.mesh]) continue;
    node.skin.reset();
    cost.nodes.push_back(i);
  }

  std::vector<doc::Index> copies(meshes.size());
  for (std::uint32_t i = 0; i < document.nodes.size(); ++i) {
    doc::Node& node = document.nodes[i];
    if (!node.mesh || node.skin || !is_skinned[*node.mesh]) continue;
    doc::Index& copy = copies[*node.mesh];
    if (!copy) {
      copy = static_cast<std::uint32_t>(meshes.size());
      meshes.push_back(without_weights(meshes[*node.mesh]));
    }
    node.mesh = copy;
    cost.nodes.push_back(i);
  }
  return Edited<NodesCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
