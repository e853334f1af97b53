/// Tells the formats apart, and goes from a reader's document to what the caller asked for.
#include "rigor/io/load.hpp"

#include <algorithm>

#include "bvh/read.hpp"
#include "fbx/read.hpp"
#include "gltf/gltf_source.hpp"
#include "limits.hpp"
#include "node_rules.hpp"
#include "private_folders.hpp"
#include "rig/read.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor {
namespace {

using detail::Refusal;
using detail::Scope;
using SourcePointer = std::shared_ptr<const detail::Source>;

/// A source that is a document already.
struct DocumentSource final : detail::Source {
  explicit DocumentSource(Document whole) : document(std::move(whole)) {}
  [[nodiscard]] Document read(Scope) const override { return document; }
  Document document;
};

/// `path` is null for a model in memory.
detail::Folder folder_of(const std::filesystem::path* path, const LoadOptions& options) {
  if (path) return {path->parent_path(), options.allow_outside_files, options.read_file};
  const FileReader no_files = [](const std::string&) -> Result<std::string> {
    return Error{"a model in memory needs LoadOptions::read_file for the files that it refers to"};
  };
  return {.read_file = options.read_file ? options.read_file : no_files};
}

/// A new format is a line here.
SourcePointer open_source(std::string bytes, const std::filesystem::path* path,
                          const LoadOptions& options) {
  if (bytes.size() > detail::max_file_bytes) {
    throw Refusal("is larger than the limit of 2 GiB", ErrorKind::limit);
  }
  const detail::Folder folder = folder_of(path, options);
  if (gltf::is_gltf(bytes)) return std::make_shared<detail::GltfSource>(bytes, folder);
  if (fbx::is_fbx(bytes)) return fbx::open(std::move(bytes), folder);
  if (rig_file::is_rig(bytes)) return std::make_shared<DocumentSource>(rig_file::read(bytes));
  if (bvh::is_bvh(bytes)) {
    const std::string clip = path ? detail::to_utf8(path->stem()) : "";
    return std::make_shared<DocumentSource>(bvh::read(bytes, options, clip));
  }
  if (bytes.empty()) throw Refusal("is empty");
  if (bytes.starts_with("version https://git-lfs")) {
    throw Refusal("is a Git LFS pointer, not the model; run 'git lfs pull'");
  }
  throw Refusal("is not a glTF, GLB or FBX file, nor a BVH or .rig one", ErrorKind::unsupported);
}

/// Brings a node up to date with a joint that was built from it and may have been replaced since.
/// What is unchanged keeps the digits that the file gave it.
void take_changes(const Joint& joint, doc::Node& node) {
  node.name = joint.name;
  node.parent = joint.parent;
  node.rule = joint.rule;
  node.shear = joint.shear;
  const VQVf built = cast<float>(node.rest);
  const VQVd rest = cast<double>(joint.rest);
  if (joint.rest.translation != built.translation) node.rest.translation = rest.translation;
  if (joint.rest.scale != built.scale) node.rest.scale = rest.scale;
  const Quatd turn = rest.rotation - normalize(node.rest.rotation);
  if (dot(turn, turn) > 1e-12) node.rest.rotation = rest.rotation;
}

/// `path` is null or empty for a model in memory.
Document read_source(const detail::Source& source, Scope scope, const std::filesystem::path* path) {
  Document document = source.read(scope);
  detail::remove_private_folders(document);
  std::vector<std::filesystem::path>& files = document.files;
  if (!path || path->empty() || (!files.empty() && files[0] == *path)) return document;
  std::sort(files.begin(), files.end());
  files.erase(std::unique(files.begin(), files.end()), files.end());
  files.insert(files.begin(), *path);
  return document;
}

Asset load_bytes(std::string bytes, const std::filesystem::path* path, const LoadOptions& options) {
  const SourcePointer source = open_source(std::move(bytes), path, options);
  const auto document = std::make_shared<Document>(read_source(*source, Scope::motion, path));
  detail::apply_rules(*document, options);
  Asset asset = detail::build_asset(document);
  // The asset has its vertices in another layout, and the source can give these again.
  for (doc::Mesh& mesh : document->meshes) mesh.primitives = {};
  asset.source = source;
  return asset;
}

Document read_bytes(std::string bytes, const std::filesystem::path* path,
                    const LoadOptions& options) {
  Document document =
      read_source(*open_source(std::move(bytes), path, options), Scope::everything, path);
  detail::apply_rules(document, options);
  detail::require_valid(document);
  return document;
}

}  // namespace

Result<Asset> load(const std::filesystem::path& path, const LoadOptions& options) {
  return detail::catch_refusal(path, [&] {
    Asset asset = load_bytes(detail::read_file(path), &path, options);
    asset.path = path;
    return asset;
  });
}

Result<Asset> load_from_memory(std::string_view bytes, const LoadOptions& options) {
  return detail::catch_refusal({},
                               [&] { return load_bytes(std::string(bytes), nullptr, options); });
}

Result<Document> read_document(const std::filesystem::path& path, const LoadOptions& options) {
  return detail::catch_refusal(path,
                               [&] { return read_bytes(detail::read_file(path), &path, options); });
}

Result<Document> read_document_from_memory(std::string_view bytes, const LoadOptions& options) {
  return detail::catch_refusal({},
                               [&] { return read_bytes(std::string(bytes), nullptr, options); });
}

Result<Asset> to_asset(Document document) {
  return detail::catch_refusal({}, [&] {
    detail::require_valid(document);
    const auto source = std::make_shared<DocumentSource>(std::move(document));
    Asset asset = detail::build_asset({source, &source->document});
    asset.source = source;
    return asset;
  });
}

Result<Document> to_document(const Asset& asset) {
  return detail::catch_refusal(asset.path, [&] {
    if (!asset.source) {
      throw Refusal("the asset was neither loaded from a file nor built by to_asset");
    }
    Document document = read_source(*asset.source, Scope::everything, &asset.path);
    const std::span<const Joint> joints = asset.skeleton.joints();
    for (std::size_t i = 0; i < std::min(joints.size(), document.nodes.size()); ++i) {
      take_changes(joints[i], document.nodes[i]);
    }
    detail::require_valid(document);
    return document;
  });
}

}  // namespace rigor
