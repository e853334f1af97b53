/// `--config FILE`, which holds a subcommand's arguments.
#pragma once

#include <CLI/CLI.hpp>
#include <optional>

namespace rigor::cli {

/// Adds the option to `command`, and has `app` read the file that it names into `file`. The keys
/// are the long names of the options, and the names of the positional arguments in small letters.
/// The values of `path_keys` are relative to the file. The command line overrides it, key by key.
void add_config(CLI::App& app, CLI::App& command, std::optional<std::string>& file,
                std::vector<std::string> path_keys);

}  // namespace rigor::cli
