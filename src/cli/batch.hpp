/// Running a command over many files.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "rigor/io.hpp"

namespace rigor::cli {

struct Input {
  std::string file;
  std::filesystem::path relative;  ///< Below the folder that was given, or else just its name.
  std::string error;               ///< Why a folder gave no files, or not all of them.
};

/// Whether it is named as a glTF, GLB, VRM, FBX, BVH or .rig file is.
[[nodiscard]] bool is_model(const std::filesystem::path& path);

/// The arguments in order, with each folder replaced by the models in and below it. The search does
/// not go down into `skipped`. All of them are protected from outputs.
[[nodiscard]] std::vector<Input> expand_folders(const std::vector<std::string>& arguments,
                                                const std::filesystem::path& skipped = {});

/// Loads the file, and protects it and those that it refers to.
[[nodiscard]] Result<Asset> load_input(const Input& input, const LoadOptions& options);

/// Calls `work(i)` for each `i` below `count`, in parallel. A terminal shows how many are done.
void for_each_file(std::size_t count, std::string_view verb,
                   const std::function<void(std::size_t)>& work);

}  // namespace rigor::cli
