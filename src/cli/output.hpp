/// What the subcommands write: errors and files.
#pragma once

#include "commands.hpp"
#include "terminal.hpp"

namespace rigor::cli {

void print_error(std::string_view message);

[[nodiscard]] std::string lowercase_extension(const std::filesystem::path& path);

/// From now on no output may replace one of these files, by any name or link.
void protect(std::span<const std::filesystem::path> files);

/// All that were given to `protect`, which are all that were read.
[[nodiscard]] std::vector<std::filesystem::path> protected_paths();

/// Throws a `Failure` if `output` is protected. With an `extension` it must also end in that, so
/// that a slip cannot replace a model.
void require_free(const std::filesystem::path& output, std::string_view extension = {});

/// Writes the whole file or none of it, even if the user interrupts. Throws a `Failure`.
void write_output(const std::filesystem::path& path, std::string_view bytes);

/// As `write_output`, for a bake or an export: it makes the file's folder if there is none.
void write_model(const std::filesystem::path& path, std::string_view bytes);

/// Writes a page or a baseline, and says so unless the standard output is for JSON.
void write_and_say(const std::string& file, std::string_view bytes, bool json = false);

}  // namespace rigor::cli
