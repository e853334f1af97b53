/// From a model and its clips to one file that is ready for engines. `assemble` puts them together,
/// and `export_glb` fits the result to the engines, writes it and measures it.
#pragma once

#include "rigor/analysis/converted.hpp"

namespace rigor {

struct ExportOptions {
  /// Empty stands for all of `named_engines`, and keeps a shear although Unreal cannot show it.
  std::vector<Engine> engines{};
  double tolerance = 0.001;  ///< As in `CheckOptions`.
  /// Samples evenly, instead of choosing keys by the tolerance. An engine that resamples is taken
  /// to be set to this rate.
  std::optional<double> fps{};
  /// The most weights a vertex, as in `edit::limit_weights`. Empty takes the engines' lowest limit.
  std::optional<std::uint32_t> weights{};
  std::vector<WarningKind> accept{};  ///< As in `CheckOptions`.
  /// Leaves meshes, materials and images out of the file, and so out of the verdict.
  bool clips_only = false;
  /// Rounds and encodes meshes and keys with meshoptimizer, inside the same tolerance. It refuses
  /// an engine that cannot read that, and no `engines` then stands for those that can.
  bool compress = false;
  Progress progress{};  ///< It starts again from 0 if closer keys are tried.
};

struct Exported : Converted {
  std::string glb{};  ///< The bytes of a self-contained GLB file.
};

/// Applies the armature's transform, refits weights and transforms, and chooses keys. Then it reads
/// the file back, and plays it as each engine would beside the files that `assemble` was given.
Result<Exported> export_glb(Assembly assembly, const ExportOptions& options = {});

}  // namespace rigor
