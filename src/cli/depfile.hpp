/// The files that an output was made from, as Make and Ninja read them.
#pragma once

#include <filesystem>
#include <span>
#include <string>

namespace rigor::cli {

/// A rule that `output` depends on `inputs`, and an empty rule for each of those, so that one that
/// is deleted does not stop Make. Throws a `Failure` for a name that the format cannot hold.
[[nodiscard]] std::string depfile_text(const std::filesystem::path& output,
                                       std::span<const std::filesystem::path> inputs);

}  // namespace rigor::cli
