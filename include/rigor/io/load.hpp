#pragma once

#include <functional>

#include "rigor/io/asset.hpp"

namespace rigor {

/// Gives the bytes of a file that a model refers to, by the name that the model uses, with forward
/// slashes and no percent-encoding.
using FileReader = std::function<Result<std::string>(const std::string& name)>;

/// A scale rule for the nodes whose names fit `pattern`, in which `*` stands for any text and `?`
/// for any one character. A name also fits without its namespace, such as `mixamorig:`.
struct NodeRule {
  std::string pattern{};
  ScaleRule rule = ScaleRule::classic;
};

/// Which axis of a file points up. With `z`, a character faces -Y, as in Blender and 3ds Max.
enum class UpAxis : std::uint8_t { y, z };

struct LoadOptions {
  /// Reads every node under this rule instead of the file's own.
  std::optional<ScaleRule> rule{};
  /// Lets the file refer to files outside its own folder.
  bool allow_outside_files = false;
  /// Takes the place of the file system for buffers and images, and decides for itself which names
  /// to allow. An asset keeps a copy of it, and asks for images only in `to_document`.
  FileReader read_file{};
  /// The length of one unit of a BVH file, which does not say. Centimetres unless given.
  std::optional<double> metres_per_unit{};
  /// Apply after `rule`, in order. One that fits no node gets a warning.
  std::vector<NodeRule> node_rules{};
  /// The up axis of a BVH file, which does not say. Y unless given.
  std::optional<UpAxis> up{};
};

/// Reads a glTF, GLB, FBX, BVH or .rig file, told apart by content. An error names the file, the
/// place and the cause.
Result<Asset> load(const std::filesystem::path& path, const LoadOptions& options = {});

/// The same, from the bytes of a file. It opens no file: those that the model refers to come from
/// `options.read_file`.
Result<Asset> load_from_memory(std::string_view bytes, const LoadOptions& options = {});

/// As `load` and `load_from_memory`, but gives all of the file as a document, to edit or to draw.
Result<Document> read_document(const std::filesystem::path& path, const LoadOptions& options = {});
Result<Document> read_document_from_memory(std::string_view bytes, const LoadOptions& options = {});

}  // namespace rigor
