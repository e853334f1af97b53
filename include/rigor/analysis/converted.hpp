/// What a bake and both kinds of export give: a file that was read back and played beside the files
/// that it was made from.
#pragma once

#include "rigor/analysis/assembly.hpp"
#include "rigor/analysis/check.hpp"

namespace rigor {
namespace detail {
struct Correspondence;
}

/// What leaves a file wrong in some engine.
enum class ExportLimit : std::uint8_t {
  weights,     ///< Too few a vertex, for the motion or for an engine.
  shear,       ///< The source shears, and one of the engines cannot.
  fps,         ///< The even keys are too far apart.
  joints,      ///< A skin has too many for an engine.
  merge,       ///< A file's clips do not play on the model as they do in that file.
  resampling,  ///< An engine resamples, and none of its rates has the source's frames.
  engine,      ///< An engine cannot load or bind something else. See `obstacles`.
  loop,        ///< A clip that was to be looped still has a seam, in pose or in speed.
  pin,         ///< A foot that was to be pinned still slides.
  mirror,      ///< A mirrored clip is no true image.
  keys,        ///< None of those: no keys were found that come close enough.
  retarget,    ///< A retargeted clip is past a limit. See `MergedFile::measures`.
};

/// How far a pinned foot may slide, as a share of the model's size.
inline constexpr double most_pinned_slide = 0.005;

/// How much of a jolt a looped clip may keep, in the model's sizes a second.
inline constexpr double most_looped_jolt = 0.1;

/// The enumerator's own name, which JSON and Python use too.
[[nodiscard]] std::string_view to_string(ExportLimit limit);

/// The furthest joint or vertex halfway through a cross-fade, from the same one in the source.
struct CrossFade {
  std::array<std::size_t, 2> clips{};
  std::uint32_t node = 0;
  double distance = 0;
};

/// The deviation is the worst in any engine. It is in metres, and its nodes, meshes and moments are
/// the output's.
struct Converted : Deviation {
  Document document{};  ///< What was written.

  // What each edit did. One that was not run leaves its member empty.
  AssemblyReport assembly{};
  edit::ApplyCost applied{};
  edit::WeightsCost weights{};
  std::uint32_t weight_limit = 0;  ///< 0 is none.
  edit::RefitCost refit{};
  edit::UnmirrorCost unmirrored{};
  edit::KeysCost keys{};  ///< It starts from the refitted keys. `ClipOrigin` counts the sources'.
  edit::ConnectCost connected{};
  std::vector<edit::RootMotion> stored_travel{};  ///< The root motion of each clip of a `.rig`.
  bool compressed =
      false;  ///< The file has the numbers of `document` rounded, and needs a decoder.

  double tolerance = 0;
  double size = 1;                      ///< As in `CheckReport`, in metres.
  std::size_t vertices = 0;             ///< How many were measured.
  std::vector<EngineResult> engines{};  ///< Empty for a `.rig` file, which the runtime plays.
  std::vector<Note> obstacles{};        ///< What `check` finds in the output that stops an engine.
  std::optional<CrossFade> cross_fade{};  ///< Empty with fewer than two clips. It is not bounded.

  bool within_tolerance = true;
  std::vector<ExportLimit> limits{};  ///< Why it is wrong. Empty if it is not.
  /// The least tolerance that is known to be enough, if the one given is not.
  double needed_tolerance = 0;
  std::vector<Warning> diagnostics{};
  std::vector<WarningKind> lost{};  ///< The kinds of the losses among those that were not accepted.
  /// Some motion did not reach the file, or could not be measured, and the deviation leaves it out.
  bool partly_measured = false;

  /// For drawing: the document before it was fitted to engines, and the file read back. Nodes and
  /// clips keep their indices.
  std::shared_ptr<const Asset> source{};
  std::shared_ptr<const Asset> result{};
  std::shared_ptr<const detail::Correspondence> correspondence{};

  /// What sets the command's exit status.
  [[nodiscard]] bool passed() const { return limits.empty() && lost.empty(); }
};

}  // namespace rigor
