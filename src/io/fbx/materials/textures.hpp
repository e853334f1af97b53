/// From a material's input to an image file, and how that lies on the mesh.
#pragma once

#include "fbx/materials/image_search.hpp"
#include "fbx/materials/shading.hpp"
#include "rigor/io/detail/files.hpp"

namespace rigor::fbx {

/// An image file, still encoded.
struct ImageFile {
  std::string name;  ///< Without its folder.
  std::string bytes;
};

struct FileTexture {
  const Object* object = nullptr;
  const ImageFile* file = nullptr;  ///< The same for every texture that shows that file.
  doc::Sampler sampler;
  doc::UvTransform transform;
  std::string_view uv_set;

  explicit operator bool() const { return file != nullptr; }
};

class TextureFinder {
 public:
  /// Adds to `files` the images on disk that the scene refers to.
  TextureFinder(const Scene& scene, const detail::Folder& folder,
                std::vector<std::filesystem::path>& files, Warnings& warnings);

  /// Empty if `input` has no texture, or with a warning if its image cannot be had.
  FileTexture find(const ShadingInput& input, const Shading& shading);

 private:
  const Object* first_file_texture(const Object& input);
  [[nodiscard]] const Record* content_of(const Object& texture) const;
  const ImageFile* file_of(const Object& texture);
  const ImageFile& read_beside_model(const std::string& reference);

  const Scene& scene_;
  const detail::Folder& folder_;
  std::vector<std::filesystem::path>& files_;
  Warnings& warnings_;
  ImageSearch search_;
  /// An image is embedded only once, in the first `Video` that has its file's name.
  std::map<std::string_view, const Record*> contents_;
  std::map<const Record*, ImageFile> embedded_;
  std::map<std::string, ImageFile> external_;
  /// For what is connected to a material, the texture that it leads to and that one's image.
  std::map<const Object*, std::pair<const Object*, const ImageFile*>> by_input_;
};

}  // namespace rigor::fbx
