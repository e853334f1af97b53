/// A model and the clips of other files, put together for an export.
#pragma once

#include <algorithm>
#include <filesystem>

#include "rigor/edit.hpp"
#include "rigor/io/asset.hpp"

namespace rigor {
namespace detail {
struct Inputs;
}

/// The model, or a file whose clips are to be added to it.
struct ExportSource {
  Document document{};
  std::filesystem::path path{};  ///< For messages, and for the name of a take that has none.
};

/// Which clips to export, under what name, and how much of each.
struct ClipChoice {
  /// The names of the clips to take, in which `*` stands for any text and `?` for any character.
  std::string pattern{};
  std::string name{};  ///< A new name, unless it is empty.
  /// The span to keep, in the seconds of the clip's own file. Empty keeps that end as it is.
  std::optional<double> start{};
  std::optional<double> end{};
};

struct AssembleOptions {
  std::vector<ClipChoice> clips{};  ///< In the order wanted. Empty takes them all.
  std::vector<std::string> keep{};  ///< As in `edit::prune_nodes`. `*` keeps every node.
  std::optional<edit::RootMotionOptions> root_motion{};  ///< Empty leaves travel in the clips.
  // These name the clips as `clips` leaves them, and are applied in this order.
  std::vector<std::string> loop{};      ///< As in `edit::loop_clips`.
  std::vector<std::string> pin_feet{};  ///< As in `edit::pin_feet`.
  std::vector<edit::MirrorChoice> mirror{};
  /// The text of a map of joints, as `write_joint_maps` gives it. A file of clips that it has no
  /// lines for is paired as it would be without one.
  std::string map{};
  std::filesystem::path map_path{};  ///< For messages.
};

/// A clip of the output that was retargeted.
struct MergedClip {
  std::size_t clip = 0;
  std::size_t source = 0;  ///< Its index in its own file.
  double start = 0;        ///< The time on that clip's own clock that is now zero.
};

/// A file of clips, and how well they fitted the model.
struct MergedFile {
  std::filesystem::path path{};
  edit::MergeCost cost{};

  // The rest is for a file that was retargeted.
  /// For drawing: its bare skeleton with its clips, turned and scaled into the model's world.
  std::shared_ptr<const Asset> skeleton{};
  std::vector<MergedClip> clips{};  ///< Filled by the export, as `measures` is.
  /// Taken on the output as it was read back. Their clips, times and joints are the output's.
  std::vector<edit::RetargetMeasure> measures{};

  [[nodiscard]] bool holds() const {
    return std::ranges::all_of(measures, &edit::RetargetMeasure::holds);
  }
};

/// Where a clip came from.
struct ClipOrigin {
  std::filesystem::path path{};
  std::string take{};     ///< Its name there.
  double start = 0;       ///< The time there that is now zero.
  std::size_t keys = 0;   ///< How many the whole take has there, in its tracks and channels.
  std::size_t file = 0;   ///< 0 for the model, and from 1 for the files of clips.
  std::size_t index = 0;  ///< Among the clips that were taken from that file.
  /// Its motion was changed on purpose, so it is not expected to play as it does in its file.
  bool is_changed = false;
};

/// What `assemble` did.
struct AssemblyReport {
  std::vector<ClipOrigin> clips{};        ///< One for each clip of the result.
  std::vector<ClipOrigin> empty_takes{};  ///< Clips that were left out: they animate nothing.
  std::vector<MergedFile> merged{};
  edit::PruneCost pruned{};
  edit::RootMotionCost root_motion{};  ///< No clips, unless it was asked for.

  std::vector<edit::Seam> seams{};  ///< One for each clip.
  edit::ContactsCost contacts{};    ///< Of the clips while they still had their travel.
  // An export replaces what these say of the result with what it measures in the written file.
  edit::LoopCost looped{};
  edit::PinCost pinned{};
  edit::MirrorCost mirrored{};
  double mirror_distance = 0;  ///< The furthest that a joint is from the image of its twin.
};

/// A model with its clips, before anything is fitted to an engine.
struct Assembly {
  /// In metres with Y up, and with its scale rules, keys and weights as they were authored. Its
  /// warnings name their files.
  Document document{};
  AssemblyReport report{};
  /// The files as they were given, which an export is measured against. Whatever a program changes
  /// in `document` counts as part of them.
  std::shared_ptr<const detail::Inputs> inputs{};
};

/// The model with its own clips and those of the other files, each starting at zero. A take with a
/// name such as "mixamo.com" or "Take 001" gets its file's. An error names the file at fault.
Result<Assembly> assemble(ExportSource model, std::vector<ExportSource> clips = {},
                          const AssembleOptions& options = {});

/// The map by which `assemble` pairs the joints, as text to edit. It has a section for each file of
/// clips if they differ. Skeletons that have nothing in common get a form to fill in.
Result<std::string> write_joint_maps(Document model, std::span<const ExportSource> clips,
                                     const AssembleOptions& options = {});

}  // namespace rigor
