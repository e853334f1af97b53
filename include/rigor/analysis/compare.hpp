/// Does one file move as another does?
#pragma once

#include "rigor/analysis/playback.hpp"

namespace rigor {
namespace detail {
struct Correspondence;
}

struct CompareOptions {
  double tolerance = 0.001;        ///< As in `CheckOptions`, against the source's objects.
  std::optional<Engine> engine{};  ///< Plays the other file as this would, not as authored.
  Progress progress{};
  bool joints_only = false;  ///< Leaves meshes out of it, as for a file of clips.
};

/// What most likely made two files differ.
enum class LikelyCause : std::uint8_t {
  scale_rule,      ///< The other file does not follow the source's scale rule.
  lost_shear,      ///< The source shears, and the other file cannot.
  engine_product,  ///< The file is right, but the engine combines transforms in another way.
  engine_weights,  ///< The file is right, but the engine does not use its weights as they are.
  lost_motion,     ///< The node is animated in the source only.
  clip_length,     ///< The clip was cut, extended or retimed.
  sparse_keys,     ///< It is right at the other file's keys, and wrong between them.
  translation,     ///< The node was moved.
  rotation,        ///< The node was turned.
  scale,           ///< The node was scaled.
  weights,         ///< The joints agree, and the vertex's weights differ.
  morph,           ///< The joints agree, and the morph targets or their weights differ.
  geometry,        ///< The joints agree, and the mesh or its bind pose differs.
  quantised_keys,  ///< The other file's rotations were rounded to integers.
};

/// The enumerator's own name, which JSON and Python use too.
[[nodiscard]] std::string_view to_string(LikelyCause cause);

/// Where a difference starts.
struct Diagnosis {
  std::uint32_t node = 0;  ///< The first joint down the chain that goes wrong, in the source.
  Moment moment{};
  LikelyCause cause = LikelyCause::rotation;
};

struct ClipComparison : Deviation {
  std::size_t source = 0;  ///< The clip's index in each file.
  std::size_t other = 0;
  double offset = 0;  ///< The other's time is the source's plus this many seconds.
  bool passed = true;
  std::vector<float> times{};   ///< The source's.
  std::vector<float> shares{};  ///< The worst joint or vertex at each.
};

/// The deviation is over all the clips, or in the rest pose if the files share none. It is in
/// metres, and its nodes, meshes and moments are the source's.
struct CompareReport : Deviation {
  /// Nothing is over the tolerance, and nothing is in `losses`.
  bool passed = true;
  double tolerance = 0;
  double size = 1;           ///< Of the source's main object, in metres.
  std::size_t vertices = 0;  ///< How many of the source's were measured.

  std::optional<Diagnosis> diagnosis{};  ///< Empty if nothing is over the tolerance.

  /// What no distance shows: missing clips, meshes, vertices and morph targets, and another size or
  /// way up.
  std::vector<Warning> losses{};

  std::vector<ClipComparison> clips{};
  bool rest_differs = false;  ///< Over the tolerance. It fails only where a clip shows it.

  std::vector<std::uint32_t> unmatched_nodes{};  ///< The source's, which the other file lacks.
  std::vector<std::size_t> unmatched_clips{};
  std::vector<std::uint32_t> added_nodes{};  ///< The other file's, which the source lacks.
  std::vector<std::size_t> added_clips{};
  std::vector<std::string> unchecked{};  ///< As in `CheckReport`.

  /// For each node of the source, its partner in the other file.
  std::vector<std::optional<std::uint32_t>> partners{};
  /// The other file is this many times as large as the source, in the units that each states.
  double unit_factor = 1;
  bool axes_differ = false;  ///< It is turned as a whole, in the axes that each states.
  std::optional<Engine> engine{};
  std::shared_ptr<const detail::Correspondence> correspondence{};  ///< For drawing the two.
};

/// Matches nodes by name, prefixes aside, and clips by name or order. Nodes that have no name, or
/// share one, match by their place in the hierarchy, and failing that by their order. It allows for
/// the units and axes that each file states, clip starts, added nodes, bones turned by a constant,
/// and reordered or split vertices. Refuses two files that share no node.
Result<CompareReport> compare(const Asset& source, const Asset& other,
                              const CompareOptions& options = {});

}  // namespace rigor
