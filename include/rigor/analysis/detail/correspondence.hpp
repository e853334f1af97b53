/// Which node, clip and vertex of one asset stands for which of another.
#pragma once

#include "rigor/edit/root_motion.hpp"
#include "rigor/io/asset.hpp"

namespace rigor::detail {

/// For each node of one asset, the node of another that stands for it, if there is one.
using Partners = std::vector<std::optional<std::uint32_t>>;

/// A stretch of a source's clip, and where the other asset has it.
struct ClipPair {
  std::size_t source = 0;
  std::size_t other = 0;
  float start = 0;  ///< In the source's seconds.
  float end = 0;
  double offset = 0;  ///< The other's time is the source's plus this.
  std::shared_ptr<const edit::RootMotion>
      travel{};  ///< To put back into the other's clip, if not null.
};

struct MeshPair {
  std::size_t source = 0;  ///< Indices into each asset's `meshes`.
  std::size_t other = 0;
  /// A vertex of the source and its copy in the other. Null pairs all of them, in order.
  std::shared_ptr<const std::vector<std::array<std::uint32_t, 2>>> vertices{};
};

struct Correspondence {
  Partners nodes;
  /// From the other's world to the source's: a change of units and axes.
  Mat3d space{};
  /// For each node of the source, the constant by which its partner is turned and scaled: the
  /// source's axes are `turns[node] * other's axes * space`. Empty means identities.
  std::vector<Mat3f> turns{};
  std::vector<ClipPair> clips{};
  std::vector<MeshPair> meshes{};
  std::size_t unmatched_vertices = 0;  ///< Of the source's meshes that the other does not have.
  /// The times of both are the same floats, so that a jump falls at the same instant in each.
  bool shares_times = false;
  bool judges_rest = true;  ///< Otherwise the rest pose counts only where a clip shows it.
};

/// An asset beside itself.
[[nodiscard]] Correspondence match_itself(const Asset& asset);

/// Nodes match by name and may be turned by any constant. Clips match by name or order and may
/// start at different times. Vertices may be reordered, split and moved between meshes. A turn that
/// `tolerance` allows is left to be measured. Throws a `Refusal`.
[[nodiscard]] Correspondence match(const Asset& source, const Asset& other, double tolerance);

/// Completes `known`, which has the nodes and clips of a file that rigor wrote from `source`. Both
/// are in glTF's units and axes, and a node's axes may differ only by what applying an armature's
/// transform does. Throws a `Refusal`.
[[nodiscard]] Correspondence match_output(const Asset& source, const Asset& output,
                                          Correspondence known, double tolerance);

/// By their names, as `match_names` pairs them.
[[nodiscard]] Partners match_nodes(const Skeleton& from, const Skeleton& to);

/// Whether two files hold one skeleton: most of the smaller one's bones, each a node with its
/// parent, are in the other. With `units`, the length of `b`'s unit in `a`'s, they must also be as
/// long.
[[nodiscard]] bool share_skeleton(const Skeleton& a, const Skeleton& b,
                                  std::optional<double> units = {});

}  // namespace rigor::detail
