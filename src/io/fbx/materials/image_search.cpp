#include "fbx/materials/image_search.hpp"

#include <algorithm>

#include "rigor/io/detail/refusal.hpp"

namespace rigor::fbx {
namespace {

std::string in_lower_case(std::string text) {
  for (char& c : text) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c;
  return text;
}

/// `name`, and the same with each extension that can be decoded. Those come first if it cannot be.
std::vector<std::string> names_for(const std::string& name) {
  const std::string stem = name.substr(0, name.rfind('.'));
  const std::string own = in_lower_case(name.substr(stem.size()));
  std::vector<std::string> names;
  bool can_be_decoded = own.empty();
  for (const char* const extension : {".png", ".tga", ".jpg", ".jpeg", ".bmp"}) {
    if (own == extension) can_be_decoded = true;
    if (own != extension) names.push_back(stem + extension);
  }
  names.insert(can_be_decoded ? names.begin() : names.end(), name);
  return names;
}

/// Where the reference says, then in its last folder alone, such as `hero.fbm`, then beside the
/// model, and then where artists keep textures.
std::vector<std::string> folders_for(const std::string& reference, bool looks_outside) {
  const std::size_t name_size = detail::tail_of(reference).size();
  const auto folder_of = [&](const std::string& path) {
    return path.substr(0, path.size() - name_size);
  };
  const std::string last = folder_of(detail::tail_of(reference, 2));
  std::vector<std::string> folders{folder_of(reference), last, ""};
  for (const char* const usual :
       {"textures/", "Textures/", "texture/", "tex/", "maps/", "images/", "materials/"})
    folders.emplace_back(usual);
  if (!looks_outside) return folders;
  for (std::size_t i = 1, inside = folders.size(); i < inside; ++i)
    folders.push_back("../" + folders[i]);
  return folders;
}

}  // namespace

const std::map<std::string, std::string>& ImageSearch::names_in(
    const std::filesystem::path& folder) {
  const auto [listing, is_new] = listings_.try_emplace(folder);
  if (!is_new) return listing->second;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    const std::string name = detail::to_utf8(entry->path().filename());
    std::string& kept = listing->second[in_lower_case(name)];
    kept = std::max(kept, name);  // So that the order of the listing does not matter.
  }
  return listing->second;
}

std::optional<std::string> ImageSearch::respelt(const std::string& reference) {
  std::error_code ignored;
  std::filesystem::path found;
  for (const std::filesystem::path& part : detail::resolve(folder_, reference)) {
    if (std::filesystem::exists(found / part, ignored)) {
      found /= part;
      continue;
    }
    const std::map<std::string, std::string>& names = names_in(found);
    const auto other_case = names.find(in_lower_case(detail::to_utf8(part)));
    if (other_case == names.end()) return std::nullopt;
    found /= detail::from_utf8(other_case->second);
  }
  // The new spelling may be a link that leads outside.
  found = detail::resolve(folder_, detail::to_utf8(found));
  if (!std::filesystem::is_regular_file(found, ignored)) return std::nullopt;
  return detail::to_utf8(found);
}

std::vector<std::string> ImageSearch::candidates(const std::string& reference) {
  const std::vector<std::string> folders = folders_for(reference, folder_.allow_outside_files);
  std::vector<std::string> found;
  for (const std::string& name : names_for(detail::tail_of(reference))) {
    for (const std::string& folder : folders) {
      try {
        const std::optional<std::string> path =
            folder_.read_file ? folder + name : respelt(folder + name);
        if (path && std::ranges::count(found, *path) == 0) found.push_back(*path);
      } catch (const detail::Refusal&) {
        continue;  // It may not be read, so the search goes on.
      }
    }
    if (!folder_.read_file && !found.empty()) break;
  }
  return found;
}

}  // namespace rigor::fbx
