/// The files that a user gave, kept so that an output can be played beside them.
#pragma once

#include "rigor/analysis/converted.hpp"
#include "rigor/analysis/detail/correspondence.hpp"

namespace rigor::detail {

/// Motion that the output should have, in glTF's units and axes.
struct Reference {
  std::shared_ptr<const Asset> asset{};
  Partners nodes{};  ///< The output's node for each of the asset's.
  std::vector<ClipPair> clips{};
  /// It has the first reference's meshes and, before its own, that one's nodes. See `graft`.
  bool is_graft = false;
};

/// A test of a change that the user asked for, on the output as it was read back. It adds to
/// `limits` if it fails. `travel` has what to put back into each clip, or null.
using OwnTest = std::function<void(
    Converted& output, std::span<const std::shared_ptr<const edit::RootMotion>> travel)>;

struct Inputs {
  /// The model first, which alone is judged at rest and for what its meshes lose.
  std::vector<Reference> references{};
  std::shared_ptr<const Asset> assembled{};  ///< The document as `assemble` left it.
  std::vector<OwnTest> tests{};
};

/// An asset as its own reference, for an output whose nodes and clips keep their indices.
[[nodiscard]] Reference own_reference(std::shared_ptr<const Asset> asset);

/// The document as an asset whose clips count from their `time_offset`, so that floats hold them.
[[nodiscard]] std::shared_ptr<const Asset> reference_asset(Document document);

/// The model as a file of clips should move it, with none of the keys that merging made. It has
/// that file's own hierarchy and tracks, and each of the model's nodes hangs from the one that
/// drives it. `kept` gives the model's node for each of `merged.sources`.
[[nodiscard]] std::shared_ptr<const Asset> graft(const Asset& model,
                                                 std::span<const std::uint32_t> kept,
                                                 Document clips, const edit::MergeCost& merged);

}  // namespace rigor::detail
