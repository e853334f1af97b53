#include "support/meshes.hpp"

#include <algorithm>

namespace rigor::edit {
namespace {

void transform_all(std::vector<Vec3f>& vectors, const Mat3d& matrix) {
  for (Vec3f& v : vectors) v = cast<float>(transform_vector(cast<double>(v), matrix));
}

void transform_primitive(doc::Primitive& primitive, const Mat3d& matrix) {
  const Mat3d turn = scale_rows(detail::splat(1 / length(matrix.x)), matrix);
  const bool mirrors = is_mirrored(matrix);
  transform_all(primitive.positions, matrix);
  transform_all(primitive.normals, turn);
  for (std::array<float, 4>& tangent : primitive.tangents) {
    const Vec3f t = transform_vector(Vec3f{tangent[0], tangent[1], tangent[2]}, cast<float>(turn));
    tangent = {t.x, t.y, t.z, mirrors ? -tangent[3] : tangent[3]};
  }
  for (doc::MorphTarget& target : primitive.morph_targets) {
    transform_all(target.positions, matrix);
    transform_all(target.normals, turn);
    transform_all(target.tangents, turn);
  }
  if (mirrors) reverse_winding(primitive);
}

}  // namespace

bool has_editable_mesh(const Document& document, const doc::Node& node) {
  const auto is_unread = [](const doc::Primitive& primitive) {
    return primitive.positions.empty();
  };
  return node.extensions.empty() &&
         std::ranges::none_of(document.meshes[*node.mesh].primitives, is_unread);
}

void transform_meshes(Document& document, std::span<const Mat3d> matrices) {
  struct Version {
    Mat3d matrix;
    std::uint32_t mesh;
  };
  std::vector<std::vector<Version>> versions(document.meshes.size());
  for (std::size_t i = 0; i < matrices.size(); ++i) {
    doc::Index& mesh = document.nodes[i].mesh;
    if (!mesh) continue;
    std::vector<Version>& known = versions[*mesh];
    auto version = std::ranges::find(known, matrices[i], &Version::matrix);
    if (version == known.end()) {
      const auto copy = static_cast<std::uint32_t>(document.meshes.size());
      if (!known.empty()) document.meshes.push_back(doc::Mesh(document.meshes[*mesh]));
      version = known.insert(known.end(), {matrices[i], known.empty() ? *mesh : copy});
    }
    mesh = version->mesh;
  }
  for (const std::vector<Version>& known : versions) {
    for (const Version& version : known) {
      if (version.matrix == Mat3d{}) continue;
      for (doc::Primitive& primitive : document.meshes[version.mesh].primitives)
        transform_primitive(primitive, version.matrix);
    }
  }
}

bool has_meshes(const Document& document) {
  return std::ranges::any_of(document.nodes,
                             [](const doc::Node& node) { return node.mesh.has_value(); });
}

}  // namespace rigor::edit
