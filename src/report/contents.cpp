#include "contents.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/analysis/detail/skinning.hpp"
#include "rigor/document/detail/pass_down.hpp"
#include "rigor/document/detail/triangles.hpp"
#include "rigor/edit/root_motion.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::detail {
namespace {

/// The skeleton of a file without meshes, which may have cameras, lights and markers beside it.
std::vector<std::size_t> nodes_of_largest_tree(const Asset& asset) {
  const std::vector<std::uint32_t> roots = roots_of(asset.nodes);
  std::vector<std::vector<std::size_t>> trees(roots.size());
  for (std::size_t node = 0; node < roots.size(); ++node) {
    const doc::Node& one = asset.nodes[node];
    if (!one.camera && !one.light) trees[roots[node]].push_back(node);
  }
  if (trees.empty()) return {};
  return *std::ranges::max_element(trees, {}, [](const auto& tree) { return tree.size(); });
}

double rest_height(const Asset& asset) {
  const PosePlayer rest(asset, {}, find_anchor(asset));
  std::vector<double> heights;
  const auto add = [&](const Vec3f& point) {
    heights.push_back(dot(cast<double>(point), asset.space.up));
  };
  for (const Mesh& mesh : asset.meshes) {
    if (!mesh.is_shown) continue;
    const Positions morphed = morphed_positions(asset, mesh);
    std::ranges::for_each(posed_vertices(asset, mesh, *morphed, weights_of(mesh), rest.world()),
                          add);
  }
  if (heights.empty()) {
    for (const std::size_t node : nodes_of_largest_tree(asset)) add(rest.world()[node].origin);
  }
  return heights.empty() ? 0 : std::ranges::max(heights) - std::ranges::min(heights);
}

std::size_t most_weights_of(const doc::Primitive& primitive) {
  const std::size_t width = primitive.weights_per_vertex;
  std::ptrdiff_t most = 0;
  for (std::size_t first = 0; first < primitive.weights.size(); first += width) {
    const std::span<const float> weights = std::span(primitive.weights).subspan(first, width);
    most = std::max(most, std::ranges::count_if(weights, [](float weight) { return weight > 0; }));
  }
  return static_cast<std::size_t>(most);
}

std::string name_or_number(const std::string& name, std::size_t index) {
  return name.empty() ? '#' + std::to_string(index) : name;
}

void count_meshes(const Document& document, Contents& contents) {
  std::vector<std::size_t> uses(document.meshes.size());
  for (const doc::Node& node : document.nodes) {
    if (node.mesh) ++uses[*node.mesh];
  }
  std::set<std::string> morphs;  // A face's meshes often share their targets' names.
  for (std::size_t i = 0; i < uses.size(); ++i) {
    if (uses[i] == 0) continue;
    const doc::Mesh& mesh = document.meshes[i];
    contents.meshes += uses[i];
    for (const doc::Primitive& primitive : mesh.primitives) {
      contents.triangles += uses[i] * (triangle_list(primitive).size() / 3);
      contents.most_weights = std::max(contents.most_weights, most_weights_of(primitive));
    }
    for (std::size_t k = 0; k < mesh.morphs.size(); ++k) {
      const std::string name = name_or_number(mesh.morphs[k].name, k);
      if (morphs.insert(name).second || mesh.morphs[k].name.empty())
        contents.morph_targets.push_back(name);
    }
  }
}

/// A reader puts the name of an image that it lost between single quotes.
std::string lost_image(const Warning& warning) {
  const std::size_t first = warning.cause.find('\'');
  const std::size_t last = warning.cause.find("' ", first + 1);
  return last == std::string::npos ? warning.place
                                   : warning.cause.substr(first + 1, last - first - 1);
}

void count_looks(const Document& document, Contents& contents) {
  for (std::size_t i = 0; i < document.materials.size(); ++i)
    contents.materials.push_back(name_or_number(document.materials[i].name, i));
  for (std::size_t i = 0; i < document.images.size(); ++i) {
    if (!document.images[i].bytes.empty())
      contents.textures.push_back(name_or_number(document.images[i].name, i));
  }
  for (const Warning& warning : document.warnings) {
    if (warning.kind == WarningKind::texture && warning.severity == Severity::loss)
      contents.missing_textures.push_back(lost_image(warning));
  }
}

/// Such as "Y" or "-Z".
std::string axis_name(const Vec3d& axis) {
  const char* const letter = axis.x != 0 ? "X" : axis.y != 0 ? "Y" : "Z";
  return (axis.x + axis.y + axis.z < 0 ? "-" : "") + std::string(letter);
}

std::string unit_name(double metres) {
  constexpr auto units = std::to_array<std::pair<double, const char*>>({{1, "metres"},
                                                                        {0.01, "centimetres"},
                                                                        {0.001, "millimetres"},
                                                                        {0.0254, "inches"},
                                                                        {0.3048, "feet"}});
  for (const auto& [size, name] : units) {
    if (std::abs(metres / size - 1) < 1e-5) return name;
  }
  return "units of " + metres_text(metres);
}

/// "2: skin and eyes", or nothing for none.
std::string count_and_names(std::span<const std::string> names) {
  constexpr std::size_t most = 6;
  return names.empty() ? "" : fmt::format("{}: {}", names.size(), listed(names, most));
}

}  // namespace

Contents contents_of(const Asset& asset) {
  Contents contents{.warnings = asset.diagnostics};
  if (const Result<double> height = catch_refusal({}, [&] { return rest_height(asset); }))
    contents.height = *height;
  Result<Document> document = to_document(asset);
  if (!document) {
    contents.warnings.push_back(
        {.cause = "its meshes and materials cannot be listed: " + document.error().message});
    return contents;
  }
  for (const Warning& warning : document->warnings) {
    if (std::ranges::count(asset.diagnostics, warning) == 0) contents.warnings.push_back(warning);
  }
  count_meshes(*document, contents);
  count_looks(*document, contents);
  if (const auto taken = edit::extract_root_motion(*std::move(document))) {
    for (const edit::RootMotion& motion : taken->cost.clips)
      contents.travel.push_back(motion.distance);
  }
  return contents;
}

void list_contents(const Asset& asset, const Contents& contents, Lines& lines) {
  const double metres = asset.space.metres_per_unit;
  const auto assumed = [](bool is_assumed) { return is_assumed ? " (assumed)" : ""; };
  add_row(lines, "size",
          fmt::format("{} tall, {} up{}, in {}{}", metres_text(contents.height * metres),
                      axis_name(asset.space.up), assumed(asset.storage->axes_are_assumed),
                      unit_name(metres), assumed(asset.storage->unit_is_assumed)));
  if (contents.meshes > 0) {
    add_row(lines, "meshes",
            fmt::format("{}, with {}{}", contents.meshes, counted(contents.triangles, "triangle"),
                        contents.most_weights > 0
                            ? " and up to " + counted(contents.most_weights, "weight") + " a vertex"
                            : ""));
  }
  add_row(lines, "morphs", count_and_names(contents.morph_targets));
  add_row(lines, "materials", count_and_names(contents.materials));
  add_row(lines, "textures", count_and_names(contents.textures));
  add_row(lines, "missing", count_and_names(contents.missing_textures));
}

Json contents_json(const Asset& asset, const Contents& contents) {
  return {{"height", contents.height},
          {"up", axis_name(asset.space.up)},
          {"meshes", contents.meshes},
          {"triangles", contents.triangles},
          {"most_weights", contents.most_weights},
          {"morph_targets", contents.morph_targets},
          {"materials", contents.materials},
          {"textures", contents.textures},
          {"missing_textures", contents.missing_textures}};
}

}  // namespace rigor::detail
