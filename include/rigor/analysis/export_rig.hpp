/// From an assembly to a `.rig` file, which the runtime opens with `Rig::open`.
#pragma once

#include "rigor/analysis/export.hpp"

namespace rigor {

/// An event to add to the clips whose names fit `clip`, as in `ClipChoice::pattern`.
struct ClipEvent {
  std::string clip{};
  std::string name{};
  double time = 0;  ///< In the exported clip, which starts at zero.
};

struct RigExportOptions {
  double precision = 0.0001;    ///< In metres. It holds for joints and vertices at each frame.
  std::optional<double> fps{};  ///< Empty takes each clip's own rate.
  std::uint32_t weights = 0;    ///< The most a vertex, as in `edit::limit_weights`. 0 keeps all.
  std::vector<ClipEvent> events{};
  std::vector<std::string> feet{};    ///< For `edit::mark_footsteps`.
  double tolerance = 0.001;           ///< As in `CheckOptions`. It holds between the frames too.
  std::vector<WarningKind> accept{};  ///< As in `CheckOptions`.
  bool clips_only = false;            ///< As in `ExportOptions`. Morph targets keep their channels.
  /// Patterns of the clips whose travel stays in their poses, and which get no root motion.
  std::vector<std::string> keep_travel{};
  Progress progress{};  ///< As in `ExportOptions`.
};

/// One clip of a `.rig` file. Distances are in metres.
struct ExportedClip {
  std::string name{};
  float duration = 0;
  std::size_t bytes = 0;             ///< Its packed size.
  double fps = 0;                    ///< The rate that it was sampled at.
  double error = 0;                  ///< The furthest joint or vertex at a frame.
  double error_between_samples = 0;  ///< The same at any time.
  double travel = 0;  ///< Of the root motion that it holds, from its start to its end.
  double turn = 0;    ///< Radians, anticlockwise from above.
  std::vector<doc::Event> events{};
  Vec3d start{};  ///< As `root_start` gives it: not zero if the clip was brought across a stage.
};

/// A `.rig` file, and what it holds.
struct ExportedRig : Converted {
  std::vector<std::byte> bytes{};
  std::vector<ExportedClip> clips{};
  std::vector<std::string> channels{};  ///< Their names, in the file's order.
  std::size_t joints = 0;
  std::size_t meshes = 0;
  std::size_t stored_vertices = 0;

  double precision = 0;
  bool within_precision = true;
};

/// Applies the armature's transform, takes travel and turn out of the clips and stores them as root
/// motion, packs the clips, writes the file and measures it as `export_glb` does. An assembly whose
/// travel `AssembleOptions::root_motion` has already dealt with gets no root motion.
Result<ExportedRig> export_rig(Assembly assembly, const RigExportOptions& options = {});

}  // namespace rigor
