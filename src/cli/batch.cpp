#include "cli/batch.hpp"

#include <fmt/format.h>
#include <oneapi/tbb/parallel_for.h>

#include <algorithm>
#include <mutex>

#include "cli/commands.hpp"
#include "io/files.hpp"

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

namespace rigor::cli {
namespace fs = std::filesystem;
namespace {

bool is_hidden(const fs::path& path) { return detail::to_utf8(path.filename()).starts_with('.'); }

std::vector<fs::path> models_below(const fs::path& folder) {
  std::vector<fs::path> models;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, error), end; entry != end && !error;
       entry.increment(error)) {
    std::error_code unreadable;  // Loading it will say why.
    if (is_hidden(entry->path())) {
      entry.disable_recursion_pending();
    } else if (is_model(entry->path()) && !entry->is_directory(unreadable)) {
      models.push_back(entry->path());
    }
  }
  const std::string name = detail::to_utf8(folder);
  if (error) throw Failure(name + ": cannot be listed: " + error.message());
  if (models.empty()) throw Failure(name + ": has no .gltf, .glb or .fbx file in it");
  std::sort(models.begin(), models.end());
  return models;
}

}  // namespace

std::string lowercase_extension(const fs::path& path) {
  std::string extension = detail::to_utf8(path.extension());
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return extension;
}

bool is_model(const fs::path& path) {
  const std::string extension = lowercase_extension(path);
  return extension == ".gltf" || extension == ".glb" || extension == ".fbx";
}

std::vector<Input> expand_folders(const std::vector<std::string>& arguments) {
  std::vector<Input> inputs;
  for (const std::string& argument : arguments) {
    const fs::path path = detail::from_utf8(argument);
    std::error_code missing;
    if (!fs::is_directory(path, missing)) {
      inputs.push_back({argument, path.filename()});
      continue;
    }
    for (const fs::path& model : models_below(path)) {
      inputs.push_back({detail::to_utf8(model), model.lexically_relative(path)});
    }
  }
  return inputs;
}

void for_each_file(std::size_t count, std::string_view verb,
                   const std::function<void(std::size_t)>& work) {
  const bool shows_progress = count > 1 && isatty(2) != 0;
  std::mutex turn;
  std::size_t done = 0;
  const auto show_progress = [&](std::size_t more) {
    const std::lock_guard lock(turn);
    done += more;
    const std::string line = fmt::format("{} {} of {} files", verb, done, count);
    const std::string shown = done < count ? line : std::string(line.size(), ' ') + '\r';
    if (shows_progress) std::fputs(('\r' + shown).c_str(), stderr);
  };
  show_progress(0);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t i) {
    work(i);
    show_progress(1);
  });
}

}  // namespace rigor::cli
