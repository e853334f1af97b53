/// What the other file lacks of the source's meshes.
#include <algorithm>
#include <set>
#include <utility>

#include "match/parts.hpp"
#include "match/point_tree.hpp"
#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/analysis/detail/skinning.hpp"
#include "rigor/document/detail/places.hpp"
#include "rigor/io/detail/triangles.hpp"

namespace rigor::detail {
namespace {

/// A morph target that is off by less than this share of its own reach was kept.
constexpr float kept_morph_share = 0.1F;

/// An asset at rest, seen in the source's world.
class AtRest {
 public:
  AtRest(const Asset& of, const Vec3d& anchor, const Mat3d& space) : asset(of) {
    const PosePlayer player(of, {}, transform_vector(anchor, inverse(space)));
    for (const Affinef& world : player.world())
      world_.push_back(mul(world, to_affine(cast<float>(space))));
  }

  [[nodiscard]] std::vector<Vec3f> vertices(const Mesh& mesh) const {
    return posed_vertices(asset, mesh, *mesh.positions, weights_of(mesh), world_);
  }

  /// How far a morph target moves each vertex, in the world.
  [[nodiscard]] std::vector<Vec3f> offsets(const Mesh& mesh, const doc::MorphTarget& target) const {
    std::vector<Vec3f> moved(mesh.positions->size());
    for (std::size_t i = 0; i < target.positions.size(); ++i)
      moved[target.vertices[i]] = offset(mesh, target, target.vertices[i]);
    return moved;
  }

  [[nodiscard]] Vec3f offset(const Mesh& mesh, const doc::MorphTarget& target,
                             std::uint32_t vertex) const {
    const auto found = std::ranges::lower_bound(target.vertices, vertex);
    Vec3f sum;
    if (found == target.vertices.end() || *found != vertex) return sum;
    const Vec3f& stored =
        target.positions[static_cast<std::size_t>(found - target.vertices.begin())];
    for_each_weight(weights_of(mesh), vertex, [&](std::size_t entry, float weight) {
      const Vec3f on_joint = transform_vector(stored, inverse_bind(asset, mesh, entry));
      sum += transform_vector(on_joint, world_[palette_nodes(asset, mesh)[entry]]) * weight;
    });
    return sum;
  }

  /// Whether a mirror takes part in posing the mesh, which makes engines turn its faces round.
  [[nodiscard]] bool is_mirrored(const Mesh& mesh) const {
    const std::span<const std::uint32_t> nodes = palette_nodes(asset, mesh);
    for (std::size_t entry = 0; entry < nodes.size(); ++entry) {
      if (determinant(axes(mul(inverse_bind(asset, mesh, entry), world_[nodes[entry]]))) < 0)
        return true;
    }
    return determinant(axes(world_[mesh.node])) < 0;
  }

  const Asset& asset;

 private:
  std::vector<Affinef> world_;
};

template <class Visit>
void for_each_vertex_pair(const MeshPair& pair, const Mesh& source, Visit visit) {
  for (std::uint32_t i = 0; i < (pair.vertices ? pair.vertices->size() : source.positions->size());
       ++i)
    pair.vertices ? visit((*pair.vertices)[i][0], (*pair.vertices)[i][1]) : visit(i, i);
}

/// The positions that the node's mesh draws. Files often hold others, which exporters leave out.
std::set<std::array<float, 3>> drawn_positions(const Document& document, std::uint32_t node) {
  std::set<std::array<float, 3>> drawn;
  for (const doc::Primitive& part : document.meshes[*document.nodes[node].mesh].primitives) {
    const auto add = [&](const Vec3f& p) { drawn.insert({p.x, p.y, p.z}); };
    if (part.indices.empty()) std::ranges::for_each(part.positions, add);
    for (const std::uint32_t index : part.indices) add(part.positions[index]);
  }
  return drawn;
}

/// What the triangles of a file add up to, however they are split into meshes.
struct Faces {
  double area = 0;
  double volume = 0;  ///< Below 0 if they face inwards.
  bool has_mirror = false;
};

Faces sum_faces(const Asset& asset, const Vec3d& anchor, const Mat3d& space) {
  const AtRest rest(asset, anchor, space);
  Faces sum;
  std::vector<std::array<Vec3d, 3>> triangles;
  Vec3d centre;
  for (const TriangleMesh& part : read_triangles(asset)) {
    if (!part.mesh.is_shown) continue;
    sum.has_mirror |= rest.is_mirrored(part.mesh);
    const std::vector<Vec3f> at = rest.vertices(part.mesh);
    const std::vector<std::uint32_t>& corners = part.corners;
    for (std::size_t i = 0; i + 2 < corners.size(); i += 3) {
      const auto corner = [&](std::size_t k) { return cast<double>(at[corners[i + k]]); };
      const auto& [a, b, c] = triangles.emplace_back(std::array{corner(0), corner(1), corner(2)});
      const double area = length(cross(b - a, c - a)) / 2;
      sum.area += area;
      centre += (a + b + c) * (area / 3);
    }
  }
  if (sum.area > 0) centre = centre * (1 / sum.area);
  for (const auto& [a, b, c] : triangles) sum.volume += dot(a - centre, cross(b - a, c - a)) / 6;
  return sum;
}

/// Empty if the file gives it none.
std::string_view morph_name(const Mesh& mesh, std::size_t target) {
  return mesh.morph_names ? std::string_view((*mesh.morph_names)[target]) : std::string_view{};
}

class LossFinder {
 public:
  LossFinder(const Asset& source, const Asset& other, const Correspondence& matches,
             const Objects& objects, double tolerance)
      : source_(source, find_anchor(source), {}),
        other_(other, find_anchor(source), matches.space),
        objects_(objects),
        tolerance_(static_cast<float>(tolerance)),
        is_paired_(source.meshes.size()),
        lost_morphs_(source.meshes.size()) {
    for (const MeshPair& pair : matches.meshes) {
      const Mesh& mesh = source.meshes[pair.source];
      if (!other.meshes[pair.other].is_shown) continue;
      std::vector<bool>& is_paired = is_paired_[pair.source];
      is_paired.resize(mesh.positions->size());
      for_each_vertex_pair(pair, mesh,
                           [&](std::uint32_t a, std::uint32_t) { is_paired[a] = true; });
      for (std::size_t i = 0; mesh.morph_targets && i < mesh.morph_targets->size(); ++i) {
        if (!has_morph(pair, i)) lost_morphs_[pair.source].insert(i);
      }
    }
  }

  std::vector<Warning> run() {
    std::vector<Warning> losses;
    for (std::size_t i = 0; i < is_paired_.size(); ++i) {
      const Mesh& mesh = source_.asset.meshes[i];
      if (!mesh.is_shown) continue;
      const auto lose = [&](WarningKind kind, std::size_t count, std::size_t all,
                            const char* what) {
        if (count == 0) return;
        losses.push_back(
            {kind, Severity::loss,
             place_of("nodes", mesh.node, source_.asset.skeleton.joints()[mesh.node].name),
             std::to_string(count) + " of its " + std::to_string(all) + what});
      };
      lose(WarningKind::mesh, count_missing(i), mesh.positions->size(),
           " vertices are missing, not shown, or were moved");
      lose(WarningKind::morph, lost_morphs_[i].size(), mesh.morph_weights.size(),
           " morph targets are missing, or were changed");
    }
    return losses;
  }

 private:
  /// Whether a target of the other's mesh does what the source's does: one of the same name, or
  /// without that any, since exporters rename and reorder.
  [[nodiscard]] bool has_morph(const MeshPair& pair, std::size_t target) const {
    const Mesh& from = source_.asset.meshes[pair.source];
    const Mesh& to = other_.asset.meshes[pair.other];
    const std::vector<Vec3f> wanted = source_.offsets(from, (*from.morph_targets)[target]);
    std::array<std::uint32_t, 2> furthest{};
    float reach = 0;
    for_each_vertex_pair(pair, from, [&](std::uint32_t a, std::uint32_t b) {
      if (length(wanted[a]) > reach) furthest = {a, b};
      reach = std::max(reach, length(wanted[a]));
    });
    const float allowed =
        std::max(tolerance_ * objects_.mesh_sizes[pair.source], kept_morph_share * reach);
    if (reach <= allowed) return true;
    const std::string_view name = morph_name(from, target);
    std::vector<std::size_t> all;
    std::vector<std::size_t> namesakes;
    for (std::size_t i = 0; to.morph_targets && i < to.morph_targets->size(); ++i) {
      all.push_back(i);
      if (!name.empty() && morph_name(to, i) == name) namesakes.push_back(i);
    }
    return std::ranges::any_of(namesakes.empty() ? all : namesakes, [&](std::size_t i) {
      const doc::MorphTarget& one = (*to.morph_targets)[i];
      if (length(other_.offset(to, one, furthest[1]) - wanted[furthest[0]]) > allowed) return false;
      const std::vector<Vec3f> got = other_.offsets(to, one);
      bool agrees = true;
      for_each_vertex_pair(pair, from, [&](std::uint32_t a, std::uint32_t b) {
        agrees &= length(got[b] - wanted[a]) <= allowed;
      });
      return agrees;
    });
  }

  [[nodiscard]] bool is_paired(std::size_t mesh, std::size_t vertex) const {
    return !is_paired_[mesh].empty() && is_paired_[mesh][vertex];
  }

  /// Where the other file has a vertex: as it stands itself, and as its partners do.
  [[nodiscard]] PointTree kept_vertices() const {
    std::vector<PointTree::Point> points;
    for (const AtRest* side : {&source_, &other_}) {
      for (std::size_t mesh = 0; mesh < side->asset.meshes.size(); ++mesh) {
        if (!side->asset.meshes[mesh].is_shown) continue;
        const std::vector<Vec3f> at = side->vertices(side->asset.meshes[mesh]);
        for (std::size_t i = 0; i < at.size(); ++i) {
          if (is_finite(at[i]) && (side == &other_ || is_paired(mesh, i)))
            points.push_back({at[i]});
        }
      }
    }
    return PointTree(std::move(points));
  }

  /// A vertex without a partner is not missing if it was welded to another, or was never drawn.
  std::size_t count_missing(std::size_t index) {
    const Mesh& mesh = source_.asset.meshes[index];
    if (std::ranges::count(is_paired_[index], true) == std::ssize(*mesh.positions)) return 0;
    if (!kept_) kept_ = kept_vertices();
    const std::vector<Vec3f> at = source_.vertices(mesh);
    std::vector<Vec3f> missing;
    for (std::size_t i = 0; i < at.size(); ++i) {
      if (!is_paired(index, i) &&
          kept_->distance_to(at[i]) > tolerance_ * objects_.mesh_sizes[index])
        missing.push_back((*mesh.positions)[i]);
    }
    if (missing.empty()) return 0;
    if (!whole_) whole_ = to_document(source_.asset);
    if (*whole_ && (**whole_).nodes[mesh.node].mesh) {
      const auto drawn = drawn_positions(**whole_, mesh.node);
      std::erase_if(missing, [&](const Vec3f& p) { return !drawn.contains({p.x, p.y, p.z}); });
    }
    return missing.size();
  }

  AtRest source_;
  AtRest other_;
  const Objects& objects_;
  float tolerance_;
  std::vector<std::vector<bool>> is_paired_;  ///< By mesh and vertex. Empty for a mesh with none.
  std::vector<std::set<std::size_t>> lost_morphs_;
  std::optional<PointTree> kept_;
  std::optional<Result<Document>> whole_;
};

}  // namespace

std::vector<Warning> find_losses(const Asset& source, const Asset& other,
                                 const Correspondence& matches, const Objects& objects,
                                 double tolerance) {
  if (source.meshes.empty()) return {};
  return LossFinder(source, other, matches, objects, tolerance).run();
}

std::optional<Warning> find_face_loss(const Asset& source, const Asset& other, const Mat3d& space) {
  // Another diagonal in each quad changes the area by less than this.
  constexpr double same_area = 0.03;
  if (source.meshes.empty() || !source.source || !other.source) return std::nullopt;
  const Vec3d anchor = find_anchor(source);
  const Faces before = sum_faces(source, anchor, {});
  const Faces after = sum_faces(other, anchor, space);
  const auto loss = [](const std::string& cause) {
    return Warning{WarningKind::mesh, Severity::loss, "", cause};
  };
  if (before.area > 0 && abs(after.area - before.area) > same_area * before.area) {
    return loss("the other file's triangles cover " +
                std::to_string(std::lround(100 * after.area / before.area)) +
                "% of the area of the source's");
  }
  const bool has_inside = abs(before.volume) > 1e-3 * std::pow(before.area, 1.5);
  if (has_inside && !before.has_mirror && !after.has_mirror && after.volume / before.volume < -0.5)
    return loss("the other file's triangles face the other way");
  return std::nullopt;
}

}  // namespace rigor::detail
