#include "fbx/materials/textures.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <set>

#include "image_files.hpp"
#include "rigor/io/detail/base64.hpp"

namespace rigor::fbx {
namespace {

std::string_view file_name(const Record& record) {
  for (const std::string_view field : {"RelativeFilename", "FileName", "Filename"}) {
    if (const std::string_view name = record.child(field).text(); !name.empty()) return name;
  }
  return {};
}

const Object* video_of(const Object& texture) {
  const std::vector<const Object*> videos = texture.sources_of("Video");
  return videos.empty() ? nullptr : videos[0];
}

std::string_view image_name(const Object& texture) {
  const Object* const video = video_of(texture);
  const std::string_view name = video ? file_name(*video->record) : std::string_view();
  return name.empty() ? file_name(*texture.record) : name;
}

/// An ASCII file holds it in pieces of base64.
std::string embedded_bytes(const Record& content) {
  std::string bytes;
  for (std::size_t i = 0; i < content.values.size(); ++i) {
    const std::string piece(content.text(i));
    bytes += content.ascii ? detail::from_base64(piece) : piece;
  }
  return bytes;
}

/// The file scales coordinates about one pivot, turns them about another, moves them, and may then
/// swap u and v. Its v runs up the image, and a document's runs down.
doc::UvTransform read_placement(const Properties& texture, const Shading& shading,
                                bool is_from_blender) {
  const Vec3d scaling = texture.vector("Scaling", {1, 1, 1});
  const Vec3d scaling_pivot = texture.vector("TextureScalingPivot");
  const Vec3d rotation_pivot = texture.vector("TextureRotationPivot");
  const double written = texture.vector("Rotation").z;
  double angle = is_from_blender ? -written : radians(written);

  // Where the top left corner of the image lands.
  const Vec3d corner{shading.uv_offset[0], shading.uv_scale[1] + shading.uv_offset[1], 0};
  const Vec3d scaled = (corner - scaling_pivot) * scaling + scaling_pivot;
  Vec3d origin = transform_vector(scaled - rotation_pivot, from_axis_angle(Vec3d{0, 0, 1}, angle)) +
                 rotation_pivot + texture.vector("Translation");
  Vec3d scale = scaling * Vec3d{shading.uv_scale[0], shading.uv_scale[1], 0};
  if (texture.integer("UVSwap") != 0) {
    // A swap is a mirror in v, and then a quarter turn.
    std::swap(origin.x, origin.y);
    scale.y = -scale.y;
    angle = radians(90.0) - angle;
  }
  const Vec3f offset = cast<float>(Vec3d{origin.x, 1 - origin.y, angle});
  if (!is_finite(offset) || !is_finite(cast<float>(scale))) return {};
  return {
      {offset.x, offset.y}, offset.z, {static_cast<float>(scale.x), static_cast<float>(scale.y)}};
}

}  // namespace

TextureFinder::TextureFinder(const Scene& scene, const detail::Folder& folder,
                             std::vector<std::filesystem::path>& files, Warnings& warnings)
    : scene_(scene), folder_(folder), files_(files), warnings_(warnings), search_(folder) {
  for (const Object* const video : scene.objects_of("Video")) {
    const Record& content = video->record->child("Content");
    if (!content.text().empty()) contents_.emplace(file_name(*video->record), &content);
  }
  if (folder.read_file) return;
  // Those that no material turns out to need are listed too, so that nothing overwrites them.
  std::set<std::string> references;
  for (const Object* const texture : scene.objects_of("Texture")) {
    if (!content_of(*texture))
      references.insert(plain_text(*texture->record, image_name(*texture)));
  }
  references.erase("");
  for (const std::string& reference : references) {
    const std::vector<std::string> found = search_.candidates(reference);
    if (!found.empty()) files.push_back(detail::from_utf8(found[0]));
  }
}

FileTexture TextureFinder::find(const ShadingInput& input, const Shading& shading) {
  if (!input.texture) return {};
  const auto [entry, is_new] = by_input_.try_emplace(input.texture);
  if (is_new) {
    const Object* const found = first_file_texture(*input.texture);
    entry->second = {found, found ? file_of(*found) : nullptr};
  }
  const Object* const texture = entry->second.first;
  if (!entry->second.second) return {};

  const Properties& properties = texture->properties;
  const auto wrap = [&](std::string_view mode) {
    return properties.integer(mode) == 0 ? doc::Wrap::repeat : doc::Wrap::clamp;
  };
  return {texture,
          entry->second.second,
          {wrap("WrapModeU"), wrap("WrapModeV")},
          read_placement(properties, shading, scene_.is_from_blender()),
          properties.text("UVSet")};
}

/// A layered texture or a shader, such as 3ds Max's Normal Bump, takes other textures as inputs.
const Object* TextureFinder::first_file_texture(const Object& input) {
  constexpr int most_steps = 16;
  const auto is_texture = [](const Link& link) { return link.object->type().ends_with("Texture"); };
  const Object* texture = &input;
  for (int step = 0; step < most_steps && image_name(*texture).empty(); ++step) {
    const auto next = std::ranges::find_if(texture->sources, is_texture);
    if (next == texture->sources.end()) break;
    if (texture->type() != "LayeredTexture") {
      warnings_.warn(WarningKind::material, input.place(),
                     "of a shader, only the image that it starts from is carried");
    } else if (std::ranges::count_if(texture->sources, is_texture) > 1) {
      warnings_.lose(WarningKind::material, input.place(),
                     "of a layered texture, only the first layer is carried");
    }
    texture = next->object;
  }
  if (!image_name(*texture).empty() || video_of(*texture)) return texture;
  warnings_.lose(WarningKind::texture, input.place(),
                 "not carried, because it names no image file");
  return nullptr;
}

/// Null unless its image is embedded.
const Record* TextureFinder::content_of(const Object& texture) const {
  const Object* const video = video_of(texture);
  if (video && !video->record->child("Content").text().empty())
    return &video->record->child("Content");
  const auto earlier = contents_.find(image_name(texture));
  return earlier == contents_.end() ? nullptr : earlier->second;
}

const ImageFile* TextureFinder::file_of(const Object& texture) {
  const std::string reference = plain_text(*texture.record, image_name(texture));
  const std::string name = detail::tail_of(reference);
  const Record* const content = content_of(texture);
  try {
    if (content && !embedded_.contains(content))
      embedded_.emplace(content, ImageFile{name, embedded_bytes(*content)});
    const ImageFile& file = content ? embedded_.at(content) : read_beside_model(reference);
    if (detail::is_cut_short(file.bytes)) throw detail::Refusal(detail::cut_short_cause);
    return &file;
  } catch (const detail::Refusal& cause) {
    warnings_.lose(WarningKind::texture, texture.place(),
                   "not carried, because '" + name.substr(0, 200) + "' " + cause.what());
    return nullptr;
  }
}

const ImageFile& TextureFinder::read_beside_model(const std::string& reference) {
  std::string cause;
  for (const std::string& candidate : search_.candidates(reference)) {
    try {
      if (!external_.contains(candidate)) {
        external_.emplace(candidate, ImageFile{detail::tail_of(candidate),
                                               detail::read_reference(folder_, candidate, files_)});
      }
      return external_.at(candidate);
    } catch (const detail::Refusal& refusal) {
      if (cause.empty()) cause = refusal.what();
    }
  }
  if (!cause.empty()) throw detail::Refusal(cause);
  throw detail::Refusal(folder_.allow_outside_files
                            ? "is missing; put it beside the model"
                            : "is missing; put it beside the model, or pass --allow-outside-files "
                              "to look outside the model's folder");
}

}  // namespace rigor::fbx
