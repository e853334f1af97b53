/// The difference between two assets in one pose.
#pragma once

#include <map>

#include "measure/clusters.hpp"
#include "measure/difference.hpp"
#include "measure/objects.hpp"
#include "rigor/analysis/detail/pose_player.hpp"

namespace rigor::detail {

/// All that is worked out once for a measurement, and then shared by its threads.
struct Comparison {
  /// Keeps references to all its arguments but the options.
  Comparison(const Asset& source_asset, const Asset& other_asset, const Correspondence& matches,
             const Objects& source_objects, MeasureOptions measure_options);

  const Asset& source;
  const Asset& other;
  const Correspondence& correspondence;
  const Objects& objects;
  MeasureOptions options;

  Vec3d anchor;
  /// The same poses on both sides, so that only the weights can differ.
  bool has_same_poses = false;
  std::vector<std::optional<std::uint32_t>> partners;  ///< The source's node for each other node.
  /// One for each pair of meshes. Pairs that draw the same data share theirs.
  std::vector<std::shared_ptr<const ClusteredMesh>> meshes;
  /// For each side, sorted: a node, and a pair of meshes that it moves.
  std::array<std::vector<std::array<std::uint32_t, 2>>, 2> movers;
  std::vector<std::uint32_t> morphing;  ///< The pairs of meshes that some clip morphs.
};

/// How hard to look for the worst vertex.
enum class Search : std::uint8_t {
  every_vertex,
  /// Only those that could be their object's worst so far, or their mesh's first over the
  /// tolerance. Under a sixteenth of the tolerance, only the probes.
  worst_only,
  probes,
};

/// The worst of one pose, as shares.
struct PoseScore {
  float joint = 0;
  float axes = 0;
  float vertex = 0;
};

/// Plays both assets, and keeps each node's worst errors until they are taken. One for each thread.
class PoseMeter {
 public:
  explicit PoseMeter(const Comparison& comparison);

  /// Chooses the pair of clips to play, or with null the rest pose, and forgets all peaks.
  void select(const ClipPair* clips);
  [[nodiscard]] std::span<const std::uint32_t> moving_nodes() const { return nodes_; }
  [[nodiscard]] std::span<const std::uint32_t> moving_meshes() const { return meshes_; }
  [[nodiscard]] std::size_t moving_vertices() const;

  /// Notes how long each node's axes get at these times. An error in axes that have shrunk to
  /// nothing is then measured against that, as what hangs on them has shrunk too.
  void note_axis_lengths(std::span<const float> times);

  void seek(float time);
  void set(const std::array<Pose, 2>& poses, float label);
  PoseScore measure(Search search);

  /// The peaks since `select`, of each node that has any.
  [[nodiscard]] const std::vector<Deviation>& peaks() const { return peaks_; }
  /// Null for a node that has none.
  [[nodiscard]] const Deviation* find_peaks(std::uint32_t node) const {
    return slots_[node] > 0 ? &peaks_[slots_[node] - 1] : nullptr;
  }
  [[nodiscard]] Deviation worst() const;  ///< Of all the peaks.

  [[nodiscard]] const PosePlayer& source_player() const { return source_; }
  [[nodiscard]] const PosePlayer& other_player() const { return other_ ? *other_ : source_; }
  /// The other's matrix for a node of the source that has a partner, in the source's terms.
  [[nodiscard]] Affinef other_world(std::uint32_t node) const;

 private:
  /// How one entry of the palette displaces the vertices that it moves.
  struct EntryError {
    Affinef miss{{}, {}, {}, {}};  ///< From a bind position to its displacement,
    float slack = 0;               ///< give or take this.
    float most = 0;                ///< For any of them.
  };

  void measure_nodes(PoseScore& score);
  void measure_mesh(std::uint32_t pair, Search search, PoseScore& score);
  void fill_palettes(std::uint32_t pair);
  float fill_entry_errors(std::uint32_t pair);
  template <class ErrorOf>
  [[nodiscard]] float bound_of(const Cluster& cluster, ErrorOf error_of) const;
  [[nodiscard]] bool stays_under(const Cluster& cluster, float floor) const;
  void measure_vertices(std::uint32_t pair, const std::array<ClusteredSide, 2>& sides,
                        const Cluster& run, PoseScore& score);
  Deviation& peaks_of(std::uint32_t node);

  const Comparison& with_;
  PosePlayer source_;
  std::optional<PosePlayer> other_;  ///< Empty when the poses are the same.
  std::optional<Affinef> space_;     ///< Empty for the identity.
  const ClipPair* clips_ = nullptr;
  Moment moment_;

  std::vector<std::uint32_t> nodes_;   ///< Of the source, that either side can move. Sorted.
  std::vector<std::uint32_t> meshes_;  ///< Likewise, the pairs of meshes.
  std::vector<float> rest_axes_;       ///< Each node's longest axis at rest.
  std::vector<float> longest_axes_;    ///< The same, or its longest in this clip if that is more.

  std::vector<Deviation> peaks_;             ///< Of the nodes in `peaked_`.
  std::vector<std::uint32_t> peaked_;        ///< The nodes that have peaks.
  std::vector<std::uint32_t> slots_;         ///< Each node's index in `peaks_`, plus 1.
  std::vector<float> worst_of_meshes_;       ///< A distance for each pair of meshes.
  std::map<float, float> worst_of_objects_;  ///< The same for each object, by its size.

  // Scratch memory for the mesh under way.
  std::array<std::vector<Float3x4>, 2> palettes_;
  std::array<Positions, 2> morphed_;
  std::vector<EntryError> entry_errors_;
  std::array<std::vector<Vec3f>, 2> posed_;
  std::vector<Vec3f> gathered_;
  std::vector<Vec3f> scratch_;
};

}  // namespace rigor::detail
