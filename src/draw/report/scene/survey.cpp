#include "report/scene/survey.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "rig/selection.hpp"
#include "rig/upright.hpp"
#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/analysis/detail/skinning.hpp"

namespace rigor::draw {
namespace {

constexpr std::size_t most_joints = 200;
constexpr std::size_t most_meshes = 500;
constexpr std::size_t most_surveyed_vertices = 1'000'000;

/// One side at one moment, as an engine plays it.
class Snapshot {
 public:
  Snapshot(const Side& side, std::optional<Engine> engine, const Moment& moment)
      : side_(side),
        simulation_(engine ? detail::simulation_of(side.asset, *engine) : detail::Simulation{}),
        player_(side.asset, simulation_, side.anchor) {
    player_.seek(moment);
  }

  [[nodiscard]] Vec3d joint(std::uint32_t node) const { return seen(player_.world()[node].origin); }

  Vec3d vertex(const MeshVertex& which) {
    std::vector<Vec3f>& posed = meshes_[which.mesh];
    if (posed.empty()) {
      const Mesh& mesh = side_.asset.meshes[which.mesh];
      const auto weights = mesh.skin ? detail::limited_weights(mesh, simulation_.weights) : nullptr;
      posed = detail::posed_vertices(
          side_.asset, mesh, *detail::morphed_positions(side_.asset, mesh, player_.moment()),
          weights.get(), player_.world());
    }
    return seen(posed[which.vertex]);
  }

 private:
  [[nodiscard]] Vec3d seen(const Vec3f& p) const {
    return transform_vector(cast<double>(p), side_.to_view);
  }

  const Side& side_;
  detail::Simulation simulation_;
  detail::PosePlayer player_;
  std::map<std::uint32_t, std::vector<Vec3f>> meshes_;
};

Survey empty_survey(const Subject& subject) {
  const doc::Space space = upright_space(subject.source);
  const Mat3d upright = mul(transpose(Mat3d{space.right, space.up, space.front}),
                            diagonal(detail::splat(1 / subject.spots[0].size)));
  const Vec3d anchor = detail::find_anchor(subject.source);
  const Mat3d& to_source = subject.matches.space;
  Survey found{.source = {subject.source, anchor, upright},
               .other = {subject.other, transform_point(anchor, inverse(to_affine(to_source))),
                         mul(to_source, upright)}};
  const std::string remark = upright_remark(subject.source, space);
  if (!remark.empty()) found.omissions.push_back(remark);
  return found;
}

void choose_joints(const Subject& subject, Survey& found) {
  std::vector<std::uint32_t> seeds;
  for (const Spot& spot : subject.spots) {
    seeds.push_back(spot.node);
    for (const auto& cause : spot.causes) seeds.push_back(cause.first);
  }
  const detail::Correspondence& matches = subject.matches;
  const Selection selection =
      select_nodes(subject.source, seeds, most_joints,
                   [&](std::uint32_t node) { return matches.nodes[node].has_value(); });
  for (const std::uint32_t node : selection.nodes) {
    found.source.follow(node);
    found.other.follow(matches.nodes[node].value_or(0),
                       matches.turns.empty() ? Mat3d{} : cast<double>(matches.turns[node]));
  }
  found.bones = selection.bones;
  if (selection.thinned) {
    found.omissions.push_back(fmt::format("The skeleton has {} of its {} nodes.",
                                          selection.nodes.size(), subject.source.skeleton.size()));
  }
}

std::vector<bool> branch_of(const Skeleton& skeleton, std::optional<std::uint32_t> top) {
  std::vector<bool> inside(skeleton.size());
  for (const std::uint32_t node : skeleton.depth_first()) {
    const std::int32_t parent = skeleton.joints()[node].parent;
    inside[node] =
        !top || node == *top || (parent != no_parent && inside[static_cast<std::size_t>(parent)]);
  }
  return inside;
}

/// Of a level, the meshes that are nearest to a spot.
std::vector<std::uint32_t> choose_meshes(const Subject& subject, const Snapshot& worst,
                                         Survey& found) {
  const Asset& asset = subject.source;
  std::vector<std::pair<double, std::uint32_t>> by_distance;
  for (const std::uint32_t mesh : visible_meshes(asset)) {
    const std::span<const std::uint32_t> nodes = detail::palette_nodes(asset, asset.meshes[mesh]);
    double nearest = std::numeric_limits<double>::max();
    for (const Spot& spot : subject.spots) {
      nearest = std::min(nearest, length(worst.joint(nodes[0]) - worst.joint(spot.node)));
    }
    by_distance.emplace_back(nearest, mesh);
  }
  std::ranges::sort(by_distance);
  std::vector<std::uint32_t> meshes;
  std::size_t vertices = 0;
  for (const auto& [distance, mesh] : by_distance) {
    if (meshes.size() == most_meshes || vertices > most_surveyed_vertices) {
      found.omissions.push_back(
          fmt::format("The nearest {} of {} meshes are shown.", meshes.size(), by_distance.size()));
      break;
    }
    meshes.push_back(mesh);
    vertices += asset.meshes[mesh].positions->size();
  }
  std::ranges::sort(meshes);
  return meshes;
}

/// A mesh repeats a vertex along its seams, and only one of the copies need have been paired. The
/// others get the same partner.
void pair_copies(const Mesh& mesh, std::uint32_t index,
                 std::map<MeshVertex, MeshVertex>& partners) {
  const auto key_of = [&](std::uint32_t vertex) {
    float joints = 0;  // Tells apart the vertices of two lips that touch.
    detail::for_each_weight(
        detail::weights_of(mesh), vertex,
        [&](std::uint16_t entry, float weight) { joints += weight * static_cast<float>(entry); });
    const Vec3f place = (*mesh.positions)[vertex];
    return std::array{place.x, place.y, place.z, joints};
  };
  std::map<std::array<float, 4>, MeshVertex> by_place;
  for (auto pair = partners.lower_bound({index, 0});
       pair != partners.end() && pair->first.mesh == index; ++pair) {
    by_place.emplace(key_of(pair->first.vertex), pair->second);
  }
  for (std::uint32_t vertex = 0; vertex < mesh.positions->size(); ++vertex) {
    const auto copy = by_place.find(key_of(vertex));
    if (copy != by_place.end()) partners.try_emplace({index, vertex}, copy->second);
  }
}

std::map<MeshVertex, MeshVertex> find_partners(const Subject& subject,
                                               std::span<const std::uint32_t> meshes) {
  std::map<MeshVertex, MeshVertex> partners;
  for (const detail::MeshPair& pair : subject.matches.meshes) {
    const auto source = static_cast<std::uint32_t>(pair.source);
    const auto other = static_cast<std::uint32_t>(pair.other);
    if (!std::ranges::binary_search(meshes, source)) continue;
    const std::size_t count =
        pair.vertices ? pair.vertices->size() : subject.source.meshes[source].positions->size();
    for (std::uint32_t i = 0; i < count; ++i) {
      const auto [from, to] = pair.vertices ? (*pair.vertices)[i] : std::array{i, i};
      partners.try_emplace(partners.end(), {source, from}, MeshVertex{other, to});
    }
  }
  for (const std::uint32_t mesh : meshes) pair_copies(subject.source.meshes[mesh], mesh, partners);
  return partners;
}

std::optional<MeshVertex> furthest_vertex(const Subject& subject, const Survey& found,
                                          std::size_t spot_index) {
  const Spot& spot = subject.spots[spot_index];
  if (spot.measure != Measure::vertex) return std::nullopt;
  if (spot.is_pinned && found.partners.contains(spot.vertex)) return spot.vertex;
  const detail::ClipPair* clips = pair_of(subject, spot.moment.clip);
  Snapshot source(found.source, std::nullopt, spot.moment);
  Snapshot other(found.other, spot.engine,
                 clips != nullptr
                     ? Moment{clips->other, static_cast<float>(spot.moment.time + clips->offset)}
                     : Moment{});
  std::optional<MeshVertex> furthest;
  double most = 0;
  for (const auto& pair : found.partners) {
    const Mesh& mesh = subject.source.meshes[pair.first.mesh];
    bool counts = false;
    detail::for_each_weight(
        detail::weights_of(mesh), pair.first.vertex, [&](std::uint16_t entry, float) {
          counts = counts ||
                   found.branches[spot_index][detail::palette_nodes(subject.source, mesh)[entry]];
        });
    const double gap = counts ? length(source.vertex(pair.first) - other.vertex(pair.second)) : 0;
    if (gap > most) furthest = pair.first;
    most = std::max(most, gap);
  }
  return furthest;
}

}  // namespace

const detail::ClipPair* pair_of(const Subject& subject, std::optional<std::size_t> clip) {
  const auto pair = std::ranges::find_if(
      subject.matches.clips, [&](const detail::ClipPair& one) { return one.source == clip; });
  return pair == subject.matches.clips.end() ? nullptr : &*pair;
}

Survey survey(const Subject& subject) {
  Survey found = empty_survey(subject);
  choose_joints(subject, found);

  Snapshot worst(found.source, std::nullopt, subject.spots[0].moment);
  const std::vector<std::uint32_t> meshes = choose_meshes(subject, worst, found);
  found.surface = surface_of(subject.source, meshes);
  found.textures = decode_textures(found.surface.paints);
  if (const auto unread = std::ranges::count(
          found.textures, false, [](const auto& texture) { return texture.has_value(); });
      unread > 0) {
    found.omissions.push_back(
        fmt::format("{} of its {} textures cannot be shown.", unread, found.textures.size()));
  }
  found.partners = find_partners(subject, meshes);
  for (const MeshVertex& vertex : found.surface.vertices) {
    found.posed.push_back(cast<float>(worst.vertex(vertex)));
  }

  double least_share = 1;
  for (std::size_t i = 0; i < subject.spots.size(); ++i) {
    const Spot& spot = subject.spots[i];
    least_share = std::min(least_share, std::max(spot.share, subject.tolerance) *
                                            std::min(spot.size / subject.spots[0].size, 1.0));
    found.branches.push_back(branch_of(subject.source.skeleton, spot.branch));
    found.furthest.push_back(furthest_vertex(subject, found, i));
  }
  found.precision = std::clamp(least_share / 200, 1e-7, 4e-5);
  return found;
}

}  // namespace rigor::draw
