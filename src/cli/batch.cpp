#include "batch.hpp"

#include <algorithm>

#include "output.hpp"
#include "rigor/edit/detail/parallel.hpp"
#include "rigor/io/detail/files.hpp"
#include "rigor/report/detail/wording.hpp"

namespace rigor::cli {
namespace fs = std::filesystem;
namespace {

bool is_hidden(const fs::path& path) { return detail::to_utf8(path.filename()).starts_with('.'); }

/// A folder that cannot be listed becomes an input with an error, and the search goes on.
std::vector<Input> models_below(const fs::path& top, const fs::path& skipped) {
  std::vector<Input> inputs;
  for (std::vector<fs::path> folders{top}; !folders.empty();) {
    const fs::path folder = std::move(folders.back());
    folders.pop_back();
    std::error_code error;
    for (fs::directory_iterator entry(folder, error), end; entry != end && !error;
         entry.increment(error)) {
      std::error_code unreadable;  // Loading it will say why.
      const fs::path& path = entry->path();
      if (is_hidden(path)) continue;
      if (!entry->is_directory(unreadable)) {
        if (is_model(path)) inputs.push_back({detail::to_utf8(path), path.lexically_relative(top)});
      } else if (fs::equivalent(path, skipped, unreadable)) {
        continue;
      } else if (entry->is_symlink(unreadable)) {
        // A link may lead round in a circle, or out to a whole drive.
        print({.warnings = detail::warning_lines(
                   path, {{.cause = "skipped, as it is a link to a folder; name it to include it"}},
                   false)});
      } else {
        folders.push_back(path);
      }
    }
    if (error)
      inputs.push_back({detail::to_utf8(folder), {}, "cannot be listed: " + error.message()});
  }
  if (inputs.empty())
    return {{detail::to_utf8(top), {}, "has no .gltf, .glb, .vrm, .fbx, .bvh or .rig file in it"}};
  std::sort(inputs.begin(), inputs.end(),
            [](const Input& a, const Input& b) { return a.relative < b.relative; });
  return inputs;
}

}  // namespace

bool is_model(const fs::path& path) {
  const std::string extension = lowercase_extension(path);
  return extension == ".gltf" || extension == ".glb" || extension == ".vrm" ||
         extension == ".fbx" || extension == ".bvh" || extension == ".rig";
}

std::vector<Input> expand_folders(const std::vector<std::string>& arguments,
                                  const fs::path& skipped) {
  std::vector<Input> inputs;
  for (const std::string& argument : arguments) {
    const fs::path path = detail::from_utf8(argument);
    std::error_code missing;
    if (!fs::is_directory(path, missing)) {
      inputs.push_back({argument, path.filename()});
      continue;
    }
    for (Input& input : models_below(path, skipped)) inputs.push_back(std::move(input));
  }
  for (const Input& input : inputs) protect(std::array{detail::from_utf8(input.file)});
  return inputs;
}

Result<Asset> load_input(const Input& input, const LoadOptions& options) {
  if (!input.error.empty()) return Error{input.file + ": " + input.error};
  Result<Asset> asset = load(detail::from_utf8(input.file), options);
  if (asset) protect(asset->storage->files);
  return asset;
}

void for_each_file(std::size_t count, std::string_view verb,
                   const std::function<void(std::size_t)>& work) {
  ProgressLine progress(verb);
  std::atomic<std::size_t> done = 0;
  detail::parallel_for(count, [&](std::size_t i) {
    work(i);
    progress(static_cast<double>(++done) / static_cast<double>(count));
  });
}

}  // namespace rigor::cli
