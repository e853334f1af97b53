/// The humanoid map of a VRM file, which a document holds in the places of its nodes' extensions.
#pragma once

#include <string_view>

#include "rigor/document/node.hpp"

namespace rigor::detail {

/// The place of an entry of the map, such as `extensions.VRM.humanoid.humanBones[3] ("hips")`.
[[nodiscard]] inline std::string vrm_bone_place(const std::string& entry, std::string_view bone) {
  return entry + " (\"" + std::string(bone) + "\")";
}

/// The bone that such a place names, as VRM 1.0 calls it. Empty for any other use.
[[nodiscard]] inline std::string_view vrm_bone_of(const doc::ExtensionUse& use) {
  const std::string_view place = use.place;
  const std::size_t start = place.rfind(" (\"");
  if (!use.name.starts_with("VRM") || start == std::string_view::npos || !place.ends_with("\")"))
    return {};
  return place.substr(start + 3, place.size() - start - 5);
}

}  // namespace rigor::detail
