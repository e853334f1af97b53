/// Finding the same thing in two files by its name.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace rigor::detail {

/// A node of a forest, or an item of a flat list such as a file's clips.
struct Named {
  std::string_view name{};
  std::int32_t parent = -1;      ///< An index into the same list, or -1. There are no cycles.
  std::array<float, 3> place{};  ///< Its local translation at rest, to tell namesakes apart.
};

/// The names and parents of a list of joints or nodes, which must outlive the result.
template <class Nodes>
[[nodiscard]] std::vector<Named> named(const Nodes& nodes) {
  std::vector<Named> list;
  list.reserve(nodes.size());
  for (const auto& node : nodes) {
    const auto [x, y, z] = node.rest.translation;
    list.push_back({node.name,
                    node.parent,
                    {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z)}});
  }
  return list;
}

/// `Hips` for `mixamorig:Hips`, and `Walk` for `Armature|Walk`.
[[nodiscard]] inline std::string_view without_namespace(std::string_view name) {
  return name.substr(name.find_last_of(":|") + 1);  // With none, npos + 1 is 0.
}

/// For each of `from`, its partner in `to`, if it has one. No two have the same partner.
///
/// Equal names pair first. What is left pairs without its namespace (`mixamorig1:Hips`,
/// `Armature|Walk`), then without case and punctuation, which importers rewrite, and then without
/// a prefix that most of its list has (`Bip01 Spine`). Repeated and empty names are told apart by
/// their ancestors' names, by their places and their numbers of descendants, and failing that by
/// their order.
[[nodiscard]] std::vector<std::optional<std::uint32_t>> match_names(std::span<const Named> from,
                                                                    std::span<const Named> to);

/// Whether `name`, with or without its namespace, fits `pattern`, in which `*` stands for any text
/// and `?` for any one character.
[[nodiscard]] bool fits_pattern(std::string_view name, std::string_view pattern);

}  // namespace rigor::detail
