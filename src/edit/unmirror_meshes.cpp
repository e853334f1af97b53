#include "rigor/edit/nodes.hpp"
#include "rigor/tracks.hpp"
#include "support/hierarchy.hpp"
#include "support/meshes.hpp"

namespace rigor::edit {
namespace {

/// Negates the first axis on which `scale` is negative, or else x.
Vec3d mirror_for(const Vec3d& scale) {
  if (scale.x < 0 || (scale.y >= 0 && scale.z >= 0)) return {-1, 1, 1};
  return scale.y < 0 ? Vec3d{1, -1, 1} : Vec3d{1, 1, -1};
}

}  // namespace

Result<Edited<UnmirrorCost>> unmirror_meshes(Document document) {
  if (const std::optional<Error> error = validate(document)) return *error;
  std::vector<doc::Node>& nodes = document.nodes;
  const Hierarchy hierarchy(nodes);
  const std::vector<WorldStated> states = rest_states(nodes);
  const std::vector<bool> is_joint = find_joints(document);

  UnmirrorCost cost;
  std::vector<Mat3d> mirrors(nodes.size());
  std::vector<doc::Index> holders(nodes.size());  // Where a mirrored mesh is now.
  for (std::uint32_t i = 0; i < states.size(); ++i) {
    if (!nodes[i].mesh || nodes[i].skin || !is_mirrored(to_affine(states[i])) ||
        !has_editable_mesh(document, nodes[i])) {
      continue;
    }
    cost.nodes.push_back(label_of(nodes, i));
    const Vec3d mirror = mirror_for(nodes[i].rest.scale);
    holders[i] = i;
    // Whatever else depends on the node needs its mirror, so then the mesh gets a node of its own.
    if (hierarchy.has_children(i) || is_joint[i] || nodes[i].camera || nodes[i].light) {
      holders[i] = static_cast<std::uint32_t>(nodes.size());
      doc::Node holder{.name = cost.nodes.back() + ".mesh",
                       .parent = static_cast<std::int32_t>(i),
                       .mesh = std::exchange(nodes[i].mesh, {}),
                       .morph_weights = std::exchange(nodes[i].morph_weights, {})};
      nodes.push_back(std::move(holder));
      mirrors.emplace_back();
    }
    nodes[*holders[i]].rest.scale = nodes[*holders[i]].rest.scale * mirror;
    mirrors[*holders[i]] = diagonal(mirror);
  }

  for (doc::Clip& clip : document.clips) {
    for (Track& track : clip.tracks) {
      if (track.part != Part::scale || holders[track.joint] != track.joint) continue;
      map_keys<Vec3d>(track.interpolation, track.values, [&](const Vec3d& scale) {
        return transform_vector(scale, mirrors[track.joint]);
      });
    }
    for (doc::Channel& channel : clip.channels) {
      if (channel.kind == doc::ChannelKind::morph_weight && holders[*channel.node])
        channel.node = holders[*channel.node];
    }
  }
  transform_meshes(document, mirrors);
  return Edited<UnmirrorCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
