/// The JSON of a bake and of each kind of export. docs/command.md describes it.
#pragma once

#include "layout.hpp"

namespace rigor::detail {

[[nodiscard]] Json json_of(const std::filesystem::path& output, const Baked& baked);
[[nodiscard]] Json json_of(const std::filesystem::path& output, const Exported& exported);
[[nodiscard]] Json json_of(const std::filesystem::path& output, const ExportedRig& rig);

}  // namespace rigor::detail
