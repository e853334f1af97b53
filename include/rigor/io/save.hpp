#pragma once

#include <filesystem>

#include "rigor/document.hpp"
#include "rigor/document/precision.hpp"

namespace rigor {

/// Changes a document into what glTF can hold, with a warning wherever that shows. Its nodes keep
/// their indices, and more may follow them. Doing it twice changes nothing.
/// - Units and axes become glTF's, by `convert_to_gltf_space`.
/// - A skin whose joints have no common root gets one, and a joint that a skin lists twice gets a
///   child to stand in for it.
/// - A clip's `time_offset` goes into its keys, no time is negative, and keys cover its span.
///
/// `to_glb` does this itself. Call it first to compare a document with the file that it becomes.
[[nodiscard]] Result<Document> conform_to_gltf(Document document);

struct GlbOptions {
  /// Extensions that the engine lacks, which the file then does without. Compressed or quantised
  /// data is decoded, pointer channels go, and others become optional. Only instancing and an
  /// image format, such as `KHR_texture_basisu`, stay required. docs/gltf.md has the details.
  std::vector<std::string> lacked_extensions{};
  /// Arranges scenes as importers need them. A file without one gets one, a scene holds the joints
  /// of its skinned meshes, and a rig that several scenes share stays only in the first to open.
  bool mend_scenes = false;
  /// Rounds meshes and keys this far, and encodes them with `EXT_meshopt_compression`. Vertices are
  /// welded and reordered. Its lists are those of the document as `conform_to_gltf` leaves it.
  std::optional<doc::Precision> compress{};
};

struct Glb {
  std::string bytes{};
  std::vector<Warning> warnings{};  ///< What writing changed or left out. Not the document's own.
};

/// Any valid document as one self-contained GLB file, with its nodes in the same order. From a glTF
/// source, all that was not edited stays as it was, and data that nothing uses any more is dropped.
/// A rule other than `classic` is saved in the node's extras, which only rigor reads: bake first
/// for an engine.
Result<Glb> to_glb(const Document& document, const GlbOptions& options = {});

/// Writes `to_glb` to a temporary file and renames it. Returns the warnings.
Result<std::vector<Warning>> save(const Document& document, const std::filesystem::path& path,
                                  const GlbOptions& options = {});

}  // namespace rigor
