/// Running a command over many files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace rigor::cli {

struct Input {
  std::string file;
  std::filesystem::path relative;  ///< Below the folder that was given, or else just its name.
};

[[nodiscard]] std::string lowercase_extension(const std::filesystem::path& path);

/// Whether it is named as a glTF, GLB or FBX file is.
[[nodiscard]] bool is_model(const std::filesystem::path& path);

/// The arguments in order, with each folder replaced by the models in and below it. Throws a
/// `Failure` for a folder that has none.
[[nodiscard]] std::vector<Input> expand_folders(const std::vector<std::string>& arguments);

/// Calls `work(i)` for each `i` below `count`, in parallel. A terminal shows how many are done.
void for_each_file(std::size_t count, std::string_view verb,
                   const std::function<void(std::size_t)>& work);

}  // namespace rigor::cli
