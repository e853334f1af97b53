#include "measure/clusters.hpp"

#include <algorithm>
#include <unordered_map>

namespace rigor::detail {
namespace {

constexpr std::uint32_t most_vertices_in_a_cluster = 256;
constexpr std::size_t most_probes = 256;
constexpr std::uint32_t no_entry = UINT32_MAX;

/// A vertex of the source and its copy in the other.
struct VertexPair {
  std::array<std::uint32_t, 2> vertex{};
  std::uint32_t main_entry = 0;
};

ClusteredSide copy_out(const Positions& positions, const InfluenceSets* weights,
                       std::span<const VertexPair> pairs, std::size_t side) {
  std::vector<std::uint32_t> indices;
  std::vector<Vec3f> copied;
  indices.reserve(pairs.size());
  copied.reserve(pairs.size());
  for (const VertexPair& pair : pairs) {
    indices.push_back(pair.vertex[side]);
    copied.push_back((*positions)[pair.vertex[side]]);
  }
  ClusteredSide out{std::make_shared<const std::vector<Vec3f>>(std::move(copied)), {}, indices};
  if (weights == nullptr) return out;
  InfluenceSets sets(weights->size());
  for (std::size_t set = 0; set < sets.size(); ++set) {
    sets[set].reserve(pairs.size());
    for (const std::uint32_t index : indices) sets[set].push_back((*weights)[set][index]);
  }
  out.weights = std::make_shared<const InfluenceSets>(std::move(sets));
  return out;
}

class Clusterer {
 public:
  Clusterer(const MeshSide& source, const MeshSide& other, std::span<const Mat3f> turns,
            std::span<const std::optional<std::uint32_t>> partners)
      : source_(source),
        other_(other),
        is_same_mesh_(&source.mesh == &other.mesh),
        positions_{morphed_positions(source.asset, source.mesh),
                   morphed_positions(other.asset, other.mesh)},
        ranges_{morph_ranges(source.asset, source.mesh), morph_ranges(other.asset, other.mesh)} {
    const std::span<const std::uint32_t> nodes = palette_nodes(source.asset, source.mesh);
    std::unordered_map<std::uint32_t, std::uint32_t> entry_of;
    for (std::uint32_t entry = 0; entry < nodes.size(); ++entry) {
      entry_of.try_emplace(nodes[entry], entry);
      binds_[0].push_back(inverse_bind(source.asset, source.mesh, entry));
    }
    for (const std::uint32_t node : palette_nodes(other.asset, other.mesh)) {
      const auto entry = static_cast<std::uint32_t>(entries_.size());
      const auto found = partners[node] ? entry_of.find(*partners[node]) : entry_of.end();
      const std::optional<Mat3f> back =
          found == entry_of.end() || turns.empty() ? Mat3f{} : try_inverse(turns[found->first]);
      const bool has_partner = found != entry_of.end() && back;
      entries_.push_back(is_same_mesh_ ? entry : has_partner ? found->second : no_entry);
      binds_[1].push_back(
          mul(inverse_bind(other.asset, other.mesh, entry), to_affine(back.value_or(Mat3f{}))));
    }
    changes_.resize(nodes.size());
    usage_.resize(nodes.size());
    mesh_.entry_bounds.resize(nodes.size());
    mesh_.entry_slack.resize(nodes.size());
  }

  ClusteredMesh run(const MeshPair& pair, bool only_reweighted) && {
    std::vector<VertexPair> pairs = list_pairs(pair);
    if (only_reweighted) {
      std::erase_if(pairs, [&](const VertexPair& one) { return !is_reweighted(one); });
    }
    if (source_.weights) std::ranges::stable_sort(pairs, {}, &VertexPair::main_entry);

    for (std::uint32_t first = 0, end = 0; first < pairs.size(); first = end) {
      while (end < pairs.size() && end - first < most_vertices_in_a_cluster &&
             pairs[end].main_entry == pairs[first].main_entry) {
        ++end;
      }
      add_cluster(std::span(pairs).subspan(first, end - first), first);
    }

    const std::vector<VertexPair> probes = choose_probes();
    const bool keeps_order = !pair.vertices && !source_.weights && !other_.weights;
    for (std::size_t side = 0; side < 2; ++side) {
      const InfluenceSets* weights = (side == 0 ? source_ : other_).weights.get();
      mesh_.sides[side] = keeps_order ? ClusteredSide{positions_[side]}
                                      : copy_out(positions_[side], weights, pairs, side);
      mesh_.probes[side] = copy_out(positions_[side], weights, probes, side);
    }
    return std::move(mesh_);
  }

 private:
  /// A candidate for a probe. The error of a vertex grows with its distance from its joint, and
  /// with the weight that it lost.
  struct Probe {
    VertexPair pair{};
    float priority = -1;
  };

  [[nodiscard]] std::vector<VertexPair> list_pairs(const MeshPair& pair) const {
    std::vector<VertexPair> pairs(pair.vertices ? pair.vertices->size() : positions_[0]->size());
    for (std::uint32_t i = 0; i < pairs.size(); ++i) {
      pairs[i].vertex = pair.vertices ? (*pair.vertices)[i] : std::array{i, i};
      pairs[i].main_entry = heaviest_entry(source_.weights.get(), pairs[i].vertex[0]);
    }
    return pairs;
  }

  /// Calls `visit(entry, w' - w)` for each entry that either side of the pair uses.
  template <class Visit>
  void for_each_change(const VertexPair& pair, Visit visit) {
    touched_.clear();
    const auto add = [&](std::uint32_t entry, float weight) {
      if (entry == no_entry) return;
      changes_[entry] += weight;
      touched_.push_back(entry);
    };
    for_each_weight(source_.weights.get(), pair.vertex[0],
                    [&](auto entry, float weight) { add(entry, -weight); });
    for_each_weight(other_.weights.get(), pair.vertex[1],
                    [&](auto entry, float weight) { add(entries_[entry], weight); });
    for (const std::uint32_t entry : touched_) {
      // Normalising the same weights twice leaves this much.
      if (abs(changes_[entry]) > 4e-7F) visit(entry, changes_[entry]);
      changes_[entry] = 0;
    }
  }

  bool is_reweighted(const VertexPair& pair) {
    bool differs = false;
    for_each_change(pair, [&](std::uint32_t, float) { differs = true; });
    return differs;
  }

  /// The record of `entry` in the cluster under way.
  ClusterEntry& use(std::uint32_t entry, Cluster& cluster) {
    std::uint32_t& slot = usage_[entry];
    if (slot >= cluster.entries.size() || cluster.entries[slot].entry != entry) {
      slot = static_cast<std::uint32_t>(cluster.entries.size());
      cluster.entries.push_back({entry});
    }
    return cluster.entries[slot];
  }

  /// Returns the vertex's priority as a probe, or less than 0 if it cannot be one.
  float add_vertex(const VertexPair& pair, Cluster& cluster) {
    const Vec3f position = (*positions_[0])[pair.vertex[0]];
    const float range = ranges_[0].empty() ? 0 : ranges_[0][pair.vertex[0]];
    const bool morphs = range > 0 || (!ranges_[1].empty() && ranges_[1][pair.vertex[1]] > 0);
    cluster.morphs |= morphs;
    cluster.unbounded |= morphs && !is_same_mesh_;
    cluster.bounds.add(position, range);

    for_each_weight(other_.weights.get(), pair.vertex[1], [&](auto its_entry, float weight) {
      const std::uint32_t entry = entries_[its_entry];
      cluster.unbounded |= entry == no_entry;
      if (entry == no_entry) return;
      ClusterEntry& used = use(entry, cluster);
      used.weight = std::max(used.weight, weight);
      mesh_.entry_bounds[entry].add(position, range);
      if (is_same_mesh_) return;
      const Vec3f apart = transform_point((*positions_[1])[pair.vertex[1]], binds_[1][its_entry]) -
                          transform_point(position, binds_[0][entry]);
      mesh_.entry_slack[entry] = std::max(mesh_.entry_slack[entry], length(apart));
    });

    const auto lever = [&](std::uint32_t entry) {
      return length(transform_point(position, binds_[0][entry]));
    };
    float sum = 0;
    float moved = 0;
    if (source_.weights != other_.weights) {
      for_each_change(pair, [&](std::uint32_t entry, float change) {
        ClusterEntry& used = use(entry, cluster);
        used.change = std::max(used.change, abs(change));
        sum += change;
        moved += abs(change) * lever(entry);
        cluster.reweighted = true;
      });
    }
    if (abs(sum) > 4e-6F) cluster.sum_change = std::max(cluster.sum_change, abs(sum));
    return morphs ? -1 : moved + 1e-3F * lever(pair.main_entry);
  }

  void add_cluster(std::span<const VertexPair> pairs, std::uint32_t first) {
    Cluster cluster{first, static_cast<std::uint32_t>(pairs.size()), pairs[0].main_entry};
    const bool continues = !mesh_.clusters.empty() && source_.weights &&
                           mesh_.clusters.back().main_entry == cluster.main_entry;
    if (!continues) probes_.emplace_back();
    for (const VertexPair& pair : pairs) {
      const float priority = add_vertex(pair, cluster);
      if (priority > probes_.back().priority) probes_.back() = {pair, priority};
    }
    mesh_.joints_bound_all &= !cluster.reweighted && !cluster.unbounded;
    mesh_.morphs |= cluster.morphs;
    mesh_.clusters.push_back(std::move(cluster));
  }

  std::vector<VertexPair> choose_probes() {
    std::ranges::stable_sort(probes_, std::greater{}, &Probe::priority);
    std::vector<VertexPair> chosen;
    for (const Probe& probe : probes_) {
      if (probe.priority >= 0 && chosen.size() < most_probes) chosen.push_back(probe.pair);
    }
    return chosen;
  }

  const MeshSide& source_;
  const MeshSide& other_;
  bool is_same_mesh_;
  std::array<Positions, 2> positions_;
  std::array<std::vector<float>, 2> ranges_;
  /// For each entry of each side, from its mesh's space to the space of the source's joint.
  std::array<std::vector<Affinef>, 2> binds_;
  std::vector<std::uint32_t> entries_;  ///< The source's entry for each of the other's.
  std::vector<Probe> probes_;
  ClusteredMesh mesh_;

  std::vector<float> changes_;
  std::vector<std::uint32_t> touched_;
  std::vector<std::uint32_t> usage_;
};

}  // namespace

ClusteredMesh cluster_mesh(const MeshSide& source, const MeshSide& other, const MeshPair& pair,
                           std::span<const Mat3f> turns,
                           std::span<const std::optional<std::uint32_t>> partners,
                           bool only_reweighted) {
  return Clusterer(source, other, turns, partners).run(pair, only_reweighted);
}

}  // namespace rigor::detail
