#include "private_folders.hpp"

#include <algorithm>

namespace rigor::detail {
namespace {

bool is_ascii_letter(char c) { return (c >= 'A' && c <= 'Z') || (c >= 'a' && c <= 'z'); }

/// Other text starts with a slash too, such as the path of an asset in Unreal, and has to stay.
bool starts_private_path(std::string_view text) {
  constexpr std::array<std::string_view, 9> roots{
      "\\\\", "/Users/", "/home/", "/Volumes/", "/mnt/", "/media/", "/tmp/", "/var/", "file:/"};
  const bool has_drive = text.size() > 2 && is_ascii_letter(text[0]) && text[1] == ':' &&
                         (text[2] == '\\' || text[2] == '/');
  return has_drive ||
         std::ranges::any_of(roots, [&](std::string_view root) { return text.starts_with(root); });
}

/// A path runs to the end of the text, or to a mark that no path holds.
void cut_folders(std::string& text) {
  if (text.find_first_of("/\\") == std::string::npos) return;
  const std::string_view whole = text;
  std::string kept;
  for (std::size_t at = 0; at < whole.size();) {
    const bool may_start =
        at == 0 || std::string_view(" \"'|=(:\n").find(whole[at - 1]) != std::string_view::npos;
    if (may_start && starts_private_path(whole.substr(at))) {
      const std::string_view path = whole.substr(at, whole.find_first_of("\"|\r\n", at) - at);
      at += path.find_last_of("/\\") + 1;
    } else {
      kept += whole[at++];
    }
  }
  text = std::move(kept);
}

}  // namespace

void remove_private_folders(Document& document) {
  const auto in_names = [](auto&... lists) {
    (std::ranges::for_each(lists, [](auto& element) { cut_folders(element.name); }), ...);
  };
  in_names(document.nodes, document.clips, document.skins, document.meshes, document.materials,
           document.textures, document.images, document.cameras, document.lights);

  const auto in_properties = [](auto& owner) {
    for (doc::Property& property : owner.properties) {
      if (auto* const text = std::get_if<std::string>(&property.value)) cut_folders(*text);
    }
  };
  std::ranges::for_each(document.nodes, in_properties);
  std::ranges::for_each(document.materials, in_properties);
  for (Warning& warning : document.warnings) {
    cut_folders(warning.place);
    cut_folders(warning.cause);
  }
}

}  // namespace rigor::detail
