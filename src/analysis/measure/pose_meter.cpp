#include "measure/pose_meter.hpp"

#include <algorithm>
#include <numbers>

#include "rigor/io/detail/refusal.hpp"

namespace rigor::detail {
namespace {

/// In a large job, vertices are passed over if they cannot be off by this share of the tolerance.
constexpr float negligible_share = 1.0F / 16;

void sort_indices(std::vector<std::uint32_t>& indices) {
  if (!std::ranges::is_sorted(indices)) std::ranges::sort(indices);
  indices.erase(std::unique(indices.begin(), indices.end()), indices.end());
}

/// The square of the distance between two computations of one point, or 0 if rounding explains it.
double squared_gap(const Vec3f& a, const Vec3f& b) {
  const double gap = squared_length(a - b);
  return gap <= double{position_noise} * position_noise * squared_length(a) ? 0 : gap;
}

float finite_root(double square, const Skeleton& skeleton, std::uint32_t node) {
  const auto root = static_cast<float>(std::sqrt(square));
  if (is_finite(root)) return root;
  throw Refusal(describe_node(skeleton, node) + ": a difference is too large for a float");
}

}  // namespace

PoseMeter::PoseMeter(const Comparison& comparison)
    : with_(comparison),
      source_(with_.source, with_.options.source, with_.anchor),
      slots_(with_.source.skeleton.size()),
      worst_of_meshes_(with_.meshes.size()) {
  const Mat3d& space = with_.correspondence.space;
  if (space != Mat3d{}) space_ = to_affine(cast<float>(space));
  if (!with_.has_same_poses) {
    other_.emplace(with_.other, with_.options.other,
                   transform_vector(with_.anchor, inverse(space)));
  }
  for (const Affinef& world : source_.world()) rest_axes_.push_back(longest_axis(world));
  longest_axes_ = rest_axes_;
}

void PoseMeter::select(const ClipPair* clips) {
  for (const std::uint32_t node : nodes_) longest_axes_[node] = rest_axes_[node];
  for (const std::uint32_t pair : meshes_) worst_of_meshes_[pair] = {};
  for (const std::uint32_t node : peaked_) slots_[node] = 0;
  peaked_.clear();
  peaks_.clear();
  worst_of_objects_.clear();

  clips_ = clips;
  source_.select(clips ? std::optional(clips->source) : std::nullopt);
  if (other_)
    other_->select(clips ? std::optional(clips->other) : std::nullopt,
                   clips ? clips->travel.get() : nullptr);

  nodes_.clear();
  meshes_ = with_.morphing;
  for (std::size_t side = 0; side < 2; ++side) {
    const auto& movers = with_.movers[side];
    auto mover = movers.begin();
    for (const std::uint32_t node : (side == 0 ? source_ : other_player()).moving()) {
      const std::optional<std::uint32_t> in_source = side == 0 ? node : with_.partners[node];
      if (in_source && with_.correspondence.nodes[*in_source]) nodes_.push_back(*in_source);
      mover = std::lower_bound(mover, movers.end(), std::array{node, 0U});
      for (; mover != movers.end() && (*mover)[0] == node; ++mover) meshes_.push_back((*mover)[1]);
    }
  }
  sort_indices(nodes_);
  sort_indices(meshes_);
}

std::size_t PoseMeter::moving_vertices() const {
  std::size_t count = 0;
  for (const std::uint32_t pair : meshes_) count += with_.meshes[pair]->sides[0].positions->size();
  return count;
}

void PoseMeter::note_axis_lengths(std::span<const float> times) {
  for (const float time : times) {
    source_.seek({clips_->source, time});
    for (const std::uint32_t node : nodes_) {
      longest_axes_[node] = std::max(longest_axes_[node], longest_axis(source_.world()[node]));
    }
  }
}

void PoseMeter::seek(float time) {
  moment_ = clips_ ? Moment{clips_->source, time} : Moment{};
  source_.seek(moment_);
  if (!other_) return;
  other_->seek(clips_ ? Moment{clips_->other, static_cast<float>(time + clips_->offset)}
                      : Moment{});
}

void PoseMeter::set(const std::array<Pose, 2>& poses, float label) {
  moment_ = {.time = label};
  source_.set(poses[0]);
  if (other_) other_->set(poses[1]);
}

Affinef PoseMeter::other_world(std::uint32_t node) const {
  const Correspondence& matches = with_.correspondence;
  Affinef world = other_player().world()[*matches.nodes[node]];
  if (space_) world = mul(world, *space_);
  return matches.turns.empty() ? world : mul(to_affine(matches.turns[node]), world);
}

PoseScore PoseMeter::measure(Search search) {
  PoseScore score;
  if (other_) measure_nodes(score);
  for (const std::uint32_t pair : meshes_) measure_mesh(pair, search, score);
  return score;
}

Deviation& PoseMeter::peaks_of(std::uint32_t node) {
  if (slots_[node] == 0) {
    peaked_.push_back(node);
    peaks_.push_back({{.node = node}, {.node = node}, {.node = node}});
    slots_[node] = static_cast<std::uint32_t>(peaks_.size());
  }
  return peaks_[slots_[node] - 1];
}

void PoseMeter::measure_nodes(PoseScore& score) {
  const Skeleton& skeleton = with_.source.skeleton;
  for (const std::uint32_t node : nodes_) {
    const Affinef& wanted = source_.world()[node];
    const Affinef got = other_world(node);
    if (got == wanted) continue;
    Deviation& peaks = peaks_of(node);

    const float distance = finite_root(squared_gap(wanted.origin, got.origin), skeleton, node);
    const float share = std::min(distance / with_.objects.node_sizes[node], 1e30F);
    if (share > peaks.joint.share) peaks.joint.raise_to({share, distance, moment_, node});
    peaks.joint_distance = std::max<double>(peaks.joint_distance, distance);
    score.joint = std::max(score.joint, share);

    const double least = longest_axes_[node];
    const double longest = std::max(squared_longest_axis(wanted), least * least);
    const double miss = squared_longest_axis(difference(got, wanted)) / (longest > 0 ? longest : 1);
    const float error = finite_root(std::min(miss, 1e60), skeleton, node);
    const float axes = error * attachment_reach;
    if (axes > peaks.axes.share)
      peaks.axes.raise_to({axes, axes * with_.objects.node_sizes[node], moment_, node});
    peaks.axis_error = std::max<double>(peaks.axis_error, error);
    score.axes = std::max(score.axes, axes);
  }
}

void PoseMeter::fill_palettes(std::uint32_t pair) {
  const MeshPair& meshes = with_.correspondence.meshes[pair];
  for (std::size_t side = 0; side < 2; ++side) {
    morphed_[side] = nullptr;
    if (side == 1 && !other_) {
      palettes_[1] = palettes_[0];
      return;
    }
    const Asset& asset = side == 0 ? with_.source : with_.other;
    const Mesh& mesh = asset.meshes[side == 0 ? meshes.source : meshes.other];
    const std::span<const Affinef> world = (side == 0 ? source_ : *other_).world();
    const std::span<const std::uint32_t> nodes = palette_nodes(asset, mesh);
    palettes_[side].resize(nodes.size());
    for (std::size_t entry = 0; entry < nodes.size(); ++entry) {
      Affinef matrix = mul(inverse_bind(asset, mesh, entry), world[nodes[entry]]);
      if (side == 1 && space_) matrix = mul(matrix, *space_);
      palettes_[side][entry] = to_float3x4(matrix);
    }
  }
}

/// Returns the greatest of them.
float PoseMeter::fill_entry_errors(std::uint32_t pair) {
  const ClusteredMesh& clustered = *with_.meshes[pair];
  const Mesh& mesh = with_.source.meshes[with_.correspondence.meshes[pair].source];
  const std::span<const std::uint32_t> nodes = palette_nodes(with_.source, mesh);
  entry_errors_.assign(nodes.size(), {});
  float greatest = 0;
  for (std::size_t entry = 0; other_ && entry < nodes.size(); ++entry) {
    if (clustered.entry_bounds[entry].is_empty()) continue;
    const Affinef got = other_world(nodes[entry]);
    const Affinef miss = difference(got, source_.world()[nodes[entry]]);
    EntryError& error = entry_errors_[entry];
    error.miss = mul(inverse_bind(with_.source, mesh, entry), miss);
    // No vector grows by more than √3 times the longest axis.
    const float slack = clustered.entry_slack[entry];
    if (slack > 0) error.slack = slack * std::numbers::sqrt3_v<float> * longest_axis(got);
    error.most = clustered.entry_bounds[entry].reach(error.miss) + error.slack;
    if (!is_finite(error.most)) error.most = std::numeric_limits<float>::max();
    greatest = std::max(greatest, error.most);
  }
  return greatest;
}

template <class ErrorOf>
float PoseMeter::bound_of(const Cluster& cluster, ErrorOf error_of) const {
  if (cluster.unbounded) return std::numeric_limits<float>::infinity();
  float weighted = 0;
  float greatest = 0;
  for (const ClusterEntry& used : cluster.entries) {
    const float error = error_of(entry_errors_[used.entry]);
    weighted += used.weight * error;
    greatest = std::max(greatest, error);
  }
  float bound = std::min(weighted, greatest * (1 + cluster.sum_change));
  if (!cluster.reweighted) return bound;

  // Weight that moves from one joint to another matters as far as the two joints disagree.
  const Affinef main = to_affine(palettes_[0][cluster.main_entry]);
  for (const ClusterEntry& used : cluster.entries) {
    if (used.change == 0 || used.entry == cluster.main_entry) continue;
    bound +=
        used.change * cluster.bounds.reach(difference(to_affine(palettes_[0][used.entry]), main));
  }
  return cluster.sum_change > 0 ? bound + cluster.sum_change * cluster.bounds.reach(main) : bound;
}

/// A joint's error is greatest on vertices far from it, where it has little weight. So the box of
/// the cluster alone gives a much closer bound, for more work.
bool PoseMeter::stays_under(const Cluster& cluster, float floor) const {
  const auto anywhere = [](const EntryError& error) { return error.most; };
  const auto here = [&](const EntryError& error) {
    return std::min(error.most, cluster.bounds.reach(error.miss) + error.slack);
  };
  return bound_of(cluster, anywhere) <= floor || bound_of(cluster, here) <= floor;
}

void PoseMeter::measure_mesh(std::uint32_t pair, Search search, PoseScore& score) {
  const ClusteredMesh& mesh = *with_.meshes[pair];
  const float size = with_.objects.mesh_sizes[with_.correspondence.meshes[pair].source];
  const auto allowed = static_cast<float>(with_.options.tolerance * size);
  const float greatest = fill_entry_errors(pair);
  if (mesh.joints_bound_all && greatest <= position_noise * size) return;
  fill_palettes(pair);

  if (search != Search::every_vertex && !mesh.probes[0].indices.empty()) {
    const auto count = static_cast<std::uint32_t>(mesh.probes[0].indices.size());
    measure_vertices(pair, mesh.probes, {.count = count}, score);
  }
  if (search == Search::probes) return;
  const float& worst = worst_of_objects_[size];
  for (const Cluster& cluster : mesh.clusters) {
    if (search == Search::worst_only) {
      const float floor = worst_of_meshes_[pair] > allowed
                              ? worst
                              : std::clamp(worst, negligible_share * allowed, allowed);
      if (mesh.joints_bound_all && greatest <= floor) return;
      if (stays_under(cluster, floor)) continue;
    }
    measure_vertices(pair, mesh.sides, cluster, score);
  }
}

void PoseMeter::measure_vertices(std::uint32_t pair, const std::array<ClusteredSide, 2>& sides,
                                 const Cluster& run, PoseScore& score) {
  const MeshPair& meshes = with_.correspondence.meshes[pair];
  const Mesh& mesh = with_.source.meshes[meshes.source];
  for (std::size_t side = 0; side < 2; ++side) {
    std::span<const Vec3f> positions =
        std::span(*sides[side].positions).subspan(run.first, run.count);
    if (run.morphs) {
      if (!morphed_[side]) {
        morphed_[side] = side == 0
                             ? morphed_positions(with_.source, mesh, source_.moment())
                             : morphed_positions(with_.other, with_.other.meshes[meshes.other],
                                                 other_player().moment());
      }
      gathered_.resize(run.count);
      for (std::size_t i = 0; i < run.count; ++i) {
        gathered_[i] = (*morphed_[side])[sides[side].index(run.first + i)];
      }
      positions = gathered_;
    }
    posed_[side].resize(run.count);
    skin_vertices(positions, sides[side].weights.get(), run.first, palettes_[side], posed_[side],
                  scratch_);
  }

  double furthest = 0;
  std::size_t index = 0;
  for (std::size_t i = 0; i < run.count; ++i) {
    if (squared_length(posed_[0][i] - posed_[1][i]) <= furthest) continue;
    const double gap = squared_gap(posed_[0][i], posed_[1][i]);
    if (gap <= furthest) continue;
    furthest = gap;
    index = run.first + i;
    if (!is_finite(gap)) break;
  }
  if (furthest == 0) return;

  const float distance = finite_root(furthest, with_.source.skeleton, mesh.node);
  const float share = std::min(distance / with_.objects.mesh_sizes[meshes.source], 1e30F);
  const std::uint32_t node =
      palette_nodes(with_.source, mesh)[heaviest_entry(sides[0].weights.get(), index)];
  Deviation& peaks = peaks_of(node);
  peaks.vertex.raise_to({share, distance, moment_, node, static_cast<std::uint32_t>(meshes.source),
                         sides[0].index(index), static_cast<std::uint32_t>(meshes.other),
                         sides[1].index(index)});
  peaks.vertex_distance = std::max<double>(peaks.vertex_distance, distance);
  worst_of_meshes_[pair] = std::max(worst_of_meshes_[pair], distance);
  float& of_object = worst_of_objects_[with_.objects.mesh_sizes[meshes.source]];
  of_object = std::max(of_object, distance);
  score.vertex = std::max(score.vertex, share);
}

Deviation PoseMeter::worst() const {
  Deviation all;
  for (const Deviation& peaks : peaks_) all.raise_to(peaks);
  return all;
}

}  // namespace rigor::detail
