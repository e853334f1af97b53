#include "fbx/read.hpp"

#include <optional>

#include "fbx/container/parse.hpp"
#include "fbx/geometry/meshes.hpp"
#include "fbx/motion/clips.hpp"
#include "fbx/motion/skinned_meshes.hpp"
#include "fbx/nodes/cameras.hpp"
#include "fbx/nodes/nodes.hpp"
#include "fbx/objects/left_out.hpp"

namespace rigor::fbx {
namespace {

/// Keeps the parsed file, so that polygons, materials and images are read only if they are wanted.
class FbxSource final : public detail::Source {
 public:
  FbxSource(std::string bytes, detail::Folder folder)
      : bytes_(std::move(bytes)), folder_(std::move(folder)), scene_(bytes_, scene_warnings_) {}

  [[nodiscard]] Document read(detail::Scope scope) const override {
    const bool everything = scope == detail::Scope::everything;
    const Tree& tree = scene_.tree();
    Warnings warnings = scene_warnings_;
    Warnings look_warnings;  // These matter only where the look does.
    Document document{.format = "FBX " + std::to_string(tree.version) +
                                (tree.root.ascii ? ", ASCII" : ", binary"),
                      .space = read_space(scene_, warnings),
                      .nodes = read_nodes(scene_, warnings),
                      .skins_list_every_bone = false};
    const std::vector<bool> undrawn = show_exempt_nodes(scene_, document.nodes);
    read_cameras_and_lights(scene_, document, look_warnings);

    std::optional<MaterialReader> materials;
    if (everything) materials.emplace(scene_, folder_, document, look_warnings);
    const MeshUses uses =
        read_meshes(scene_, scope, materials ? &*materials : nullptr, undrawn, document, warnings);
    if (scope == detail::Scope::faces) return document;
    read_clips(scene_, uses.morphs, document, warnings);
    place_skinned_meshes(scene_, uses.skinned, document, warnings);
    warn_of_what_is_not_evaluated(scene_, document, warnings);
    document.warnings = warnings.list();
    if (!everything) return document;

    aim_cameras_and_lights(document);
    warn_of_what_is_not_carried(scene_, look_warnings);
    for (Warning& warning : look_warnings.list()) document.warnings.push_back(std::move(warning));
    return document;
  }

 private:
  std::string bytes_;
  detail::Folder folder_;
  Warnings scene_warnings_;
  Scene scene_;
};

}  // namespace

bool is_fbx(std::string_view bytes) {
  if (bytes.starts_with(binary_signature)) return true;
  // Without these, UTF-16 is recognised too, and can be refused by name.
  constexpr std::string_view marks_and_blanks{"\xEF\xBB\xBF\xFE\xFF\0 \t\r\n", 10};
  std::string text(bytes.substr(0, 4096));
  std::erase_if(text, [&](char c) { return marks_and_blanks.find(c) != std::string_view::npos; });
  return text.starts_with("FBXHeaderExtension") ||
         (text.starts_with(';') && text.find("FBX") != std::string::npos);
}

std::shared_ptr<const detail::Source> open(std::string bytes, const detail::Folder& folder) {
  return std::make_shared<const FbxSource>(std::move(bytes), folder);
}

}  // namespace rigor::fbx
