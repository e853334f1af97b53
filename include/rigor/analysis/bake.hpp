#pragma once

#include "rigor/io/asset.hpp"

namespace rigor {

/// The engines that a bake is for.
enum class BakeTarget : std::uint8_t {
  /// The result is the same under `classic`, `softimage` and `aligned`. It cannot shear.
  any,
  /// Engines that multiply matrices. Exact, shear included.
  classic,
};

struct BakeOptions {
  BakeTarget target = BakeTarget::any;
  /// From 1e-5 to 1. It bounds joints and vertices as a share of the model's size, and each node's
  /// axes as a share of its longest.
  double tolerance = 0.001;
};

/// A node that became a leaf under a new, unscaled frame.
struct Split {
  std::uint32_t node = 0;
  std::uint32_t frame = 0;  ///< The new node's index.
  std::string frame_name{};
};

/// A baked file, and how it compares with its source when it is read back and played.
struct Baked {
  std::string glb{};  ///< The bytes of a self-contained GLB file.

  std::vector<Split> splits{};     ///< In the order of the nodes.
  std::size_t tracks_written = 0;  ///< Replaced or added. The others keep their data.
  std::size_t keys_written = 0;

  double size = 1;             ///< As in `CheckReport`, in the output's units.
  std::size_t vertices = 0;    ///< How many were measured.
  double joint_distance = 0;   ///< The furthest from the source at any time, in those units.
  double vertex_distance = 0;  ///< The same, for skinned and attached vertices.
  double axis_error = 0;       ///< The furthest tip of a node's axis, as a share of its longest.
  bool within_tolerance = true;
  bool lost_shear = false;  ///< The source shears by more than the tolerance, and the bake cannot.

  std::vector<std::string> warnings{};  ///< The asset's, and what was not carried into glTF.
};

/// A glTF file that moves as `asset` does under its rules. Every node keeps its name, its index
/// and its world transform, and all else in the file is kept. Refuses what could not stay valid.
/// `asset` comes from `load`; only its skeleton's rules may have been changed since.
Result<Baked> bake(const Asset& asset, const BakeOptions& options = {});

/// One result for each asset. Assets with one skeleton get the same frames, so that their clips
/// still play on each other.
[[nodiscard]] std::vector<Result<Baked>> bake(std::span<const Asset> assets,
                                              const BakeOptions& options = {});

}  // namespace rigor
