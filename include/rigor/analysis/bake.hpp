#pragma once

#include <functional>

#include "rigor/analysis/converted.hpp"

namespace rigor {

struct BakeOptions {
  double tolerance = 0.001;  ///< As in `CheckOptions`.
  /// Empty stands for any engine: the result is then the same under `classic`, `softimage` and
  /// `aligned`, and cannot shear. For `Engine::classic` alone it is exact, shear included.
  std::vector<Engine> engines{};
  std::vector<WarningKind> accept{};  ///< As in `CheckOptions`.
  bool compress = false;  ///< As in `ExportOptions`. No `engines` still stands for the three rules.
};

struct Baked : Converted {
  std::string glb{};  ///< The bytes of a self-contained GLB file.
  /// How many more nodes the file has than the asset: the frames, and those that glTF needs to aim
  /// a camera or a light or to hold a skin.
  std::size_t nodes_added = 0;
};

/// A glTF file that moves as `asset` does under its rules. Every node keeps its name, its index
/// and its world transform, and all else in the file is kept. Refuses what could not stay valid.
/// `asset` comes from `load` or `to_asset`; only its skeleton's rules may have been changed since.
Result<Baked> bake(const Asset& asset, const BakeOptions& options = {});

/// One result for each asset. Assets with one skeleton get the same frames, so that their clips
/// still play on each other.
[[nodiscard]] std::vector<Result<Baked>> bake(std::span<const Asset> assets,
                                              const BakeOptions& options = {});

/// The same for files that should not all be in memory at once. It calls `load(i)` up to twice for
/// each `i` below `count`, and hands each result to `done` in order, as soon as it is ready.
void bake_each(std::size_t count, const std::function<Result<Asset>(std::size_t)>& load,
               const std::function<void(std::size_t, Result<Baked>)>& done,
               const BakeOptions& options = {});

}  // namespace rigor
