#include "support/probes.hpp"

#include <algorithm>

#include "support/motion.hpp"

namespace rigor::edit {
namespace {

/// A joint answers for the vertices that follow it by at least this share of their heaviest weight.
constexpr float least_weight_share = 0.5F;

/// Something may yet be attached to any node, so each has points this share of the model away.
constexpr double socket_share = 0.05;

/// The outermost of some points, in 14 directions.
class Outermost {
 public:
  void add(const Vec3f& p) {
    const std::array<float, 7> heights{
        p.x, p.y, p.z, p.x + p.y + p.z, p.x + p.y - p.z, p.x - p.y + p.z, p.y + p.z - p.x};
    const bool is_first = best_.empty();
    best_.resize(2 * heights.size());
    for (std::size_t i = 0; i < best_.size(); ++i) {
      const float height = i % 2 == 0 ? heights[i / 2] : -heights[i / 2];
      if (is_first || height > best_[i].first) best_[i] = {height, p};
    }
  }

  [[nodiscard]] std::vector<Vec3f> points() const {
    std::vector<Vec3f> distinct;
    for (const auto& [height, point] : best_) {
      if (std::ranges::count(distinct, point) == 0) distinct.push_back(point);
    }
    return distinct;
  }

 private:
  std::vector<std::pair<float, Vec3f>> best_;
};

/// Sets the rotations that turn between linear keys to what normalised lerp gives. `keys` has the
/// key of each track that was last used, since `time` only grows.
void turn_by_nlerp(std::span<const Track> tracks, float time, std::span<std::size_t> keys,
                   Pose& pose) {
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    const Track& track = tracks[i];
    if (track.part != Part::rotation || track.interpolation != Interpolation::linear) continue;
    const std::vector<float>& times = track.times;
    if (time <= times.front() || time >= times.back()) continue;
    std::size_t& key = keys[i];
    while (times[key + 1] <= time) ++key;
    const Keys<Quatd> rotations(track);
    const double share = (double{time} - times[key]) / (double{times[key + 1]} - times[key]);
    VQVf local = pose.get(track.joint);
    local.rotation = cast<float>(nlerp(rotations.value(key), rotations.value(key + 1), share));
    pose.set(track.joint, local);
  }
}

}  // namespace

Probes::Probes(const Document& document)
    : document_(document), hierarchy_(document.nodes), rests_(rest_states(document.nodes)) {
  add_vertices();
  add_sockets();
}

Affined Probes::vertex_to_node(const doc::Node& node, std::uint16_t entry) const {
  const std::vector<Affinef>& binds = document_.skins[*node.skin].inverse_binds;
  return binds.empty() ? Affined{} : cast<double>(binds[entry]);
}

void Probes::add_vertices() {
  std::vector<Outermost> by_node(document_.nodes.size());
  std::vector<std::optional<std::vector<Vec3f>>> by_mesh(document_.meshes.size());
  for (std::size_t i = 0; i < by_node.size(); ++i) {
    const doc::Node& node = document_.nodes[i];
    if (!node.mesh) continue;
    std::optional<std::vector<Vec3f>>& rigid = by_mesh[*node.mesh];
    Outermost of_mesh;
    for (const doc::Primitive& primitive : document_.meshes[*node.mesh].primitives) {
      const std::size_t width = node.skin ? primitive.weights_per_vertex : 0;
      for (std::size_t v = 0; v < primitive.positions.size() && (node.skin || !rigid); ++v) {
        if (width == 0) {
          of_mesh.add(primitive.positions[v]);
          continue;
        }
        const std::span<const float> weights =
            std::span(primitive.weights).subspan(v * width, width);
        const float least = least_weight_share * std::ranges::max(weights);
        for (std::size_t j = 0; j < width; ++j) {
          if (weights[j] < least || weights[j] == 0) continue;
          const std::uint16_t entry = primitive.joints[v * width + j];
          by_node[document_.skins[*node.skin].joints[entry]].add(
              transform_point(primitive.positions[v], cast<float>(vertex_to_node(node, entry))));
        }
      }
    }
    if (!node.skin && !rigid) rigid = of_mesh.points();
    for (const Vec3f& point : node.skin ? of_mesh.points() : *rigid) by_node[i].add(point);
  }
  for (const Outermost& outermost : by_node) points_.push_back(outermost.points());
}

void Probes::add_sockets() {
  socket_distances_.resize(points_.size());
  // The size of each tree of nodes, which is as near as this gets to the size of each object.
  for (const std::uint32_t root : hierarchy_.order()) {
    if (document_.nodes[root].parent != no_parent) continue;
    Outermost tree;
    for (const std::uint32_t node : hierarchy_.subtree(root)) {
      const Affined world = to_affine(rests_[node]);
      if (!document_.nodes[node].skin) tree.add(cast<float>(world.origin));
      for (const Vec3f& point : points_[node])
        tree.add(cast<float>(transform_point(cast<double>(point), world)));
    }
    double size = 0;
    const std::vector<Vec3f> corners = tree.points();
    for (const Vec3f& a : corners) {
      for (const Vec3f& b : corners) size = std::max(size, double{length(a - b)});
    }
    for (const std::uint32_t node : hierarchy_.subtree(root)) {
      const bool is_view = document_.nodes[node].camera || document_.nodes[node].light;
      socket_distances_[node] =
          is_view || size == 0 ? 1 / document_.space.metres_per_unit : socket_share * size;
    }
  }
}

double Probes::morph_reach(std::uint32_t node, std::uint32_t target) const {
  const doc::Node& owner = document_.nodes[node];
  float furthest = 0;
  for (const doc::Primitive& primitive : document_.meshes[*owner.mesh].primitives) {
    for (const Vec3f& offset : primitive.morph_targets[target].positions)
      furthest = std::max(furthest, length(offset));
  }
  const Affined to_world =
      owner.skin
          ? mul(vertex_to_node(owner, 0), to_affine(rests_[document_.skins[*owner.skin].joints[0]]))
          : to_affine(rests_[node]);
  return furthest * longest_row(axes(to_world));
}

template <class Visit>
bool Probes::Reference::play(std::span<const Track> tracks, Turning turning, Visit visit) const {
  if (!skeleton_) return false;
  std::vector<Track> renumbered(tracks.begin(), tracks.end());
  for (Track& track : renumbered) track.joint = slots_[track.joint];
  const Result<Clip> clip = Clip::build(*skeleton_, renumbered);
  if (!clip) return false;
  Pose pose(nodes_.size());
  Workspace workspace(*skeleton_);
  std::vector<Affinef> world(nodes_.size());
  std::vector<std::size_t> keys(tracks.size());
  for (std::size_t i = 0; i < times_.size(); ++i) {
    sample(*clip, times_[i], pose);
    local_to_world(*skeleton_, pose, world, workspace);
    visit(i, world);
    if (turning == Turning::slerp) continue;
    turn_by_nlerp(renumbered, times_[i], keys, pose);
    local_to_world(*skeleton_, pose, world, workspace);
    visit(i, world);
  }
  return true;
}

Probes::Reference::Reference(const Probes& probes, const doc::Clip& clip)
    : probes_(probes), slots_(probes.points_.size()), leverages_(slots_.size()) {
  const std::span<const doc::Node> nodes = probes.document_.nodes;
  std::vector<bool> matters(nodes.size());
  for (const Track& track : clip.tracks) matters[track.joint] = true;
  mark_descendants(nodes, probes.hierarchy_, matters);
  mark_ancestors(nodes, probes.hierarchy_, matters);
  std::vector<Joint> joints;
  for (const std::uint32_t i : probes.hierarchy_.order()) {
    if (!matters[i]) continue;
    slots_[i] = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back(i);
    const doc::Index parent = parent_of(nodes[i]);
    joints.push_back({{},
                      parent ? static_cast<std::int32_t>(slots_[*parent]) : no_parent,
                      nodes[i].rule,
                      cast<float>(nodes[i].rest),
                      nodes[i].shear});
  }
  if (Result<Skeleton> built = Skeleton::build(joints)) skeleton_ = *std::move(built);

  for (const double time : with_times_between(knots_of(clip.tracks)))
    times_.push_back(static_cast<float>(time));
  // Tracks with unrelated keys can have very many knots between them.
  constexpr std::size_t max_matrices = std::size_t{1} << 22;
  const std::size_t stride = (1 + times_.size() * nodes_.size() / max_matrices) | 1;
  for (std::size_t i = 0; i * stride < times_.size(); ++i) times_[i] = times_[i * stride];
  times_.resize((times_.size() + stride - 1) / stride);

  std::vector<float> radii;
  std::vector<double> scales;  // The greatest, so that a node which shrinks away matters less.
  for (const std::uint32_t node : nodes_) {
    scales.push_back(longest_row(axes(to_affine(probes.rests_[node]))));
    radii.push_back(0);
    for (const Vec3f& point : probes.points_[node])
      radii.back() = std::max(radii.back(), length(point));
  }
  std::vector<float> reach(nodes_.size());
  play(clip.tracks, Turning::slerp, [&](std::size_t /*time*/, std::span<const Affinef> world) {
    world_.insert(world_.end(), world.begin(), world.end());
    std::ranges::fill(reach, 0.0F);
    for (std::size_t i = nodes_.size(); i-- > 0;) {
      Leverage& leverage = leverages_[nodes_[i]];
      const float scale = max_abs(detail::row_lengths(axes(world[i])));
      scales[i] = std::max(scales[i], double{scale});
      reach[i] = std::max(
          {reach[i], radii[i] * scale, static_cast<float>(probes.socket_distances_[nodes_[i]])});
      leverage.reach = std::max(leverage.reach, double{reach[i]});
      const auto parent = static_cast<std::size_t>(joints[i].parent);
      const Affinef above = joints[i].parent == no_parent ? Affinef{} : world[parent];
      leverage.parent_scale =
          std::max(leverage.parent_scale, longest_row(cast<double>(axes(above))));
      if (joints[i].parent != no_parent)
        reach[parent] = std::max(reach[parent], reach[i] + length(world[i].origin - above.origin));
    }
  });
  for (std::size_t i = 0; i < nodes_.size(); ++i)
    arms_.push_back(static_cast<float>(
        scales[i] > 1e-20 ? probes.socket_distances_[nodes_[i]] / scales[i] : 0));
}

double Probes::Reference::distance(std::span<const Track> tracks) const {
  float worst = 0;
  const auto compare = [&](std::size_t time, std::span<const Affinef> world) {
    for (std::size_t i = 0; i < world.size(); ++i) {
      const Affinef& a = world[i];
      const Affinef& b = world_[time * world.size() + i];
      const Affinef change{a.x - b.x, a.y - b.y, a.z - b.z, a.origin - b.origin};
      const auto note = [&](const Vec3f& moved) { worst = std::max(worst, dot(moved, moved)); };
      note(change.origin);
      for (const Vec3f& axis : {change.x, change.y, change.z})
        note(change.origin + axis * arms_[i]);
      for (const Vec3f& point : probes_.points_[nodes_[i]]) note(transform_point(point, change));
    }
  };
  const bool was_played = world_.size() == times_.size() * nodes_.size() &&
                          play(tracks, Turning::slerp_then_nlerp, compare);
  return was_played ? std::sqrt(worst) : std::numeric_limits<double>::infinity();
}

}  // namespace rigor::edit
