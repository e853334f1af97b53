#include <algorithm>
#include <limits>

#include "rigor/document/detail/round_weights.hpp"
#include "rigor/edit/detail/parallel.hpp"
#include "rigor/edit/precision.hpp"
#include "support/motion.hpp"
#include "support/probes.hpp"

namespace rigor::edit {
namespace {

// Shares of the tolerance.
/// For the keys of one node. The errors along a chain seldom all point one way.
constexpr double share_of_a_node = 0.2;
constexpr double share_of_a_position_step = 0.25;
constexpr double share_of_weights = 0.7;

/// What a wider tolerance would show is not measured, so it makes surfaces no coarser.
constexpr double widest_for_surfaces = 0.001;

std::vector<std::array<double, 3>> precision_of_keys(const Document& document, double distance) {
  const Probes probes(document);
  std::vector<std::vector<Leverage>> by_clip(document.clips.size());
  detail::parallel_for(by_clip.size(), [&](std::size_t i) {
    const Probes::Reference reference(probes, document.clips[i]);
    for (const Track& track : document.clips[i].tracks)
      by_clip[i].push_back(reference.leverage(track.joint));
  });
  // A node is rounded alike in all clips, so that a pose which they share stays one pose.
  std::vector<Leverage> most(document.nodes.size());
  for (std::size_t i = 0; i < by_clip.size(); ++i) {
    for (std::size_t k = 0; k < by_clip[i].size(); ++k) {
      Leverage& leverage = most[document.clips[i].tracks[k].joint];
      leverage.reach = std::max(leverage.reach, by_clip[i][k].reach);
      leverage.parent_scale = std::max(leverage.parent_scale, by_clip[i][k].parent_scale);
    }
  }
  const auto over = [&](double lever) { return lever > 0 ? distance / lever : 0; };
  std::vector<std::array<double, 3>> nodes;
  nodes.reserve(most.size());
  for (const auto& [reach, parent_scale] : most)
    nodes.push_back({over(reach), over(parent_scale), over(reach)});
  return nodes;
}

/// Poses from all through the clips, and one with every node bent by 30°, as a game's own may be.
std::vector<std::vector<WorldStated>> poses_to_skin(const Document& document) {
  constexpr std::size_t count = 48;
  const Quatd bend = from_axis_angle(normalize(Vec3d{1, 1, 1}), radians(30.0));
  std::vector<std::vector<WorldStated>> poses{
      detail::world_states(document.nodes, [&](std::uint32_t node) {
        VQVd local = rest_of(document.nodes[node]);
        local.rotation = mul(bend, local.rotation);
        return local;
      })};
  const std::size_t clips = std::min(document.clips.size(), count);
  for (std::size_t i = 0; i < clips; ++i) {
    const doc::Clip& clip = document.clips[i * document.clips.size() / clips];
    const Motion motion(document.nodes, clip.tracks);
    const std::size_t each = count / clips;
    for (std::size_t k = 0; k < each; ++k) {
      const double share = (static_cast<double>(k) + 0.5) / static_cast<double>(each);
      poses.push_back(motion.pose(std::lerp(double{clip.start}, double{clip.end}, share)));
    }
  }
  return poses;
}

/// From the mesh's space to the world, for each entry of the skin.
std::vector<Affined> palette_in(const doc::Skin& skin, std::span<const WorldStated> pose) {
  std::vector<Affined> palette;
  palette.reserve(skin.joints.size());
  for (std::size_t i = 0; i < skin.joints.size(); ++i) {
    const Affined bind =
        skin.inverse_binds.empty() ? Affined{} : cast<double>(skin.inverse_binds[i]);
    palette.push_back(mul(bind, to_affine(pose[skin.joints[i]])));
  }
  return palette;
}

/// The furthest that weights of 8 bits move a vertex under any of the palettes.
double error_of_short_weights(const doc::Primitive& primitive,
                              std::span<const std::vector<Affined>> palettes) {
  const std::size_t width = primitive.weights_per_vertex;
  double furthest = 0;
  std::vector<float> rounded(width);
  for (std::size_t vertex = 0; width > 0 && vertex < primitive.positions.size(); ++vertex) {
    const std::span<const float> exact =
        std::span(primitive.weights).subspan(vertex * width, width);
    const double sum = std::accumulate(exact.begin(), exact.end(), 0.0);
    if (std::ranges::max(exact) >= sum) continue;
    std::ranges::copy(exact, rounded.begin());
    detail::round_weights(rounded, UINT8_MAX);
    for (const std::vector<Affined>& palette : palettes) {
      Vec3d moved;
      for (std::size_t k = 0; k < width; ++k) {
        if (exact[k] == 0) continue;
        moved += transform_point(cast<double>(primitive.positions[vertex]),
                                 palette[primitive.joints[vertex * width + k]]) *
                 (double{rounded[k]} / UINT8_MAX - exact[k] / sum);
      }
      furthest = std::max(furthest, length(moved));
    }
  }
  return furthest;
}

/// The diagonal of the box around the mesh, in its own space.
double diagonal_of(const doc::Mesh& mesh) {
  Vec3d low = splat(std::numeric_limits<double>::max());
  Vec3d high = -low;
  for (const doc::Primitive& primitive : mesh.primitives) {
    for (const Vec3f& position : primitive.positions) {
      for (std::size_t axis = 0; axis < 3; ++axis) {
        low[axis] = std::min<double>(low[axis], position[axis]);
        high[axis] = std::max<double>(high[axis], position[axis]);
      }
    }
  }
  return low.x <= high.x ? length(high - low) : 0;
}

/// A rigid mesh goes by its own size. The meshes of one skeleton all go by the largest, so that a
/// neck and a head are rounded alike where they meet.
std::vector<doc::MeshPrecision> precision_of_meshes(const Document& document, double share) {
  std::vector<double> sizes;
  std::vector<doc::MeshPrecision> meshes;
  sizes.reserve(document.meshes.size());
  meshes.reserve(document.meshes.size());
  for (const doc::Mesh& mesh : document.meshes)
    meshes.push_back({share_of_a_position_step * share * sizes.emplace_back(diagonal_of(mesh)), 8});
  if (document.skins.empty()) return meshes;

  const std::vector<WorldStated> rest = rest_states(document.nodes);
  const std::vector<std::uint32_t> roots = detail::roots_of(document.nodes);
  const auto scale_of = [&](const doc::Skin& skin) {
    return longest_row(axes(palette_in(skin, rest)[0]));
  };
  std::map<std::uint32_t, double> largest;  // In the world, by the root of the skeleton.
  for (const doc::Node& node : document.nodes) {
    if (!node.mesh || !node.skin) continue;
    const doc::Skin& skin = document.skins[*node.skin];
    double& size = largest[roots[skin.joints[0]]];
    size = std::max(size, sizes[*node.mesh] * scale_of(skin));
    for (const std::uint32_t joint : skin.joints)
      size = std::max(size, length(rest[joint].origin - rest[skin.joints[0]].origin));
  }

  const std::vector<std::vector<WorldStated>> poses = poses_to_skin(document);
  for (const doc::Node& node : document.nodes) {
    if (!node.mesh || !node.skin) continue;
    const doc::Skin& skin = document.skins[*node.skin];
    const double distance = share * largest[roots[skin.joints[0]]];
    doc::MeshPrecision& mesh = meshes[*node.mesh];
    // A mesh that is all but scaled away at rest may be as large as any in a clip.
    if (const double scale = scale_of(skin); 50 * share * sizes[*node.mesh] * scale > distance)
      mesh.position = share_of_a_position_step * distance / scale;

    std::vector<std::vector<Affined>> palettes;
    palettes.reserve(poses.size());
    for (const std::vector<WorldStated>& pose : poses) palettes.push_back(palette_in(skin, pose));
    for (const doc::Primitive& primitive : document.meshes[*node.mesh].primitives) {
      if (mesh.weight_bits == 8 &&
          error_of_short_weights(primitive, palettes) > share_of_weights * distance)
        mesh.weight_bits = 16;
    }
  }
  return meshes;
}

}  // namespace

Result<doc::Precision> choose_precision(const Document& document, const PrecisionOptions& options) {
  const double share = options.tolerance * options.budget;
  if (!(share > 0 && options.size > 0 && std::isfinite(share * options.size)))
    return Error{"the tolerance, the size and the budget must be positive"};
  if (const std::optional<Error> error = validate(document)) return *error;
  const double surface = std::min(options.tolerance, widest_for_surfaces);
  // At that tolerance a UV is within a quarter of a texel of 4,096, and a normal within a degree.
  return doc::Precision{
      .meshes = precision_of_meshes(document, share),
      .nodes = precision_of_keys(document, share_of_a_node * share * options.size),
      .morph_weight = share / 2,
      .uv = surface / 8,
      .direction = surface * 20};
}

}  // namespace rigor::edit
