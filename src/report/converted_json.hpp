/// The JSON of a bake and of each kind of export. docs/command.md describes it.
#pragma once

#include "layout.hpp"

namespace rigor::detail {

/// The clips that one of the output's engines plays differently after each other clip.
[[nodiscard]] std::vector<std::size_t> clips_that_depend_on_order(const Converted& output);

[[nodiscard]] Json json_of(const std::filesystem::path& output, const Baked& baked);
[[nodiscard]] Json json_of(const std::filesystem::path& output, const Exported& exported);
[[nodiscard]] Json json_of(const std::filesystem::path& output, const ExportedRig& rig);

}  // namespace rigor::detail
