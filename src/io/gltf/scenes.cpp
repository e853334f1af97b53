#include "gltf/scenes.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "gltf/gltf_source.hpp"
#include "rigor/document/detail/pass_down.hpp"
#include "rigor/io/detail/scenes.hpp"

namespace rigor::gltf {
namespace {

/// By its root, each tree that has a skinned mesh or a joint, with the trees that its meshes need.
std::map<std::uint32_t, std::set<std::uint32_t>> find_rigs(const Document& document) {
  const std::vector<std::uint32_t> roots = detail::roots_of(document.nodes);
  std::map<std::uint32_t, std::set<std::uint32_t>> rigs;
  std::vector<std::set<std::uint32_t>> trees_of_skins;
  for (const doc::Skin& skin : document.skins) {
    std::set<std::uint32_t>& trees = trees_of_skins.emplace_back();
    for (const std::uint32_t joint : skin.joints) trees.insert(roots[joint]);
    for (const std::uint32_t root : trees) rigs.try_emplace(root);
  }
  for (std::size_t node = 0; node < roots.size(); ++node) {
    if (const doc::Index skin = document.nodes[node].skin)
      rigs[roots[node]].insert(trees_of_skins[*skin].begin(), trees_of_skins[*skin].end());
  }
  return rigs;
}

bool is_from_source(const Document& document, const doc::Node& node) {
  return node.provenance.file == document.gltf_source->number;
}

/// The scenes of the document's glTF source, with its nodes as they are numbered now.
Scenes scenes_of(const Document& document) {
  std::map<std::uint32_t, std::uint32_t> new_index;
  for (std::uint32_t i = 0; i < document.nodes.size(); ++i) {
    if (is_from_source(document, document.nodes[i]))
      new_index.emplace(document.nodes[i].provenance.index, i);
  }
  Scenes scenes(document.gltf_source->file.json.root());
  for (std::vector<std::uint32_t>& roots : scenes.roots) {
    std::erase_if(roots, [&](std::uint32_t old) { return !new_index.contains(old); });
    for (std::uint32_t& root : roots) root = new_index[root];
  }
  return scenes;
}

}  // namespace

Scenes::Scenes(const Field& root) {
  for (const Field& scene : root["scenes"].elements()) {
    std::vector<std::uint32_t>& listed = roots.emplace_back();
    for (const Field& node : scene["nodes"].elements())
      listed.push_back(static_cast<std::uint32_t>(node.count()));
  }
  if (root["scene"].is_count() && root["scene"].count() < roots.size())
    shown = static_cast<std::size_t>(root["scene"].count());
}

std::vector<std::uint32_t> keep_rigs_whole(Scenes& scenes, const Document& document) {
  const std::map<std::uint32_t, std::set<std::uint32_t>> rigs = find_rigs(document);
  std::vector<std::size_t> order(scenes.roots.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::stable_partition(order.begin(), order.end(),
                        [&](std::size_t scene) { return scene == scenes.shown; });

  std::set<std::uint32_t> placed;
  std::set<std::uint32_t> moved;
  for (const std::size_t scene : order) {
    std::vector<std::uint32_t>& roots = scenes.roots[scene];
    std::erase_if(roots, [&](std::uint32_t root) {
      const bool is_taken = rigs.contains(root) && !placed.insert(root).second;
      if (is_taken) moved.insert(root);
      return is_taken;
    });
    // The list grows as it is read.
    for (std::size_t i = 0; i < roots.size(); ++i) {
      const auto rig = rigs.find(roots[i]);
      if (rig == rigs.end()) continue;
      for (const std::uint32_t needed : rig->second) {
        if (!placed.insert(needed).second) continue;
        roots.push_back(needed);
        moved.insert(needed);
      }
    }
  }
  return {moved.begin(), moved.end()};
}

}  // namespace rigor::gltf

namespace rigor::detail {

bool has_scene(const Document& document) {
  return !document.gltf_source || document.gltf_source->file.json.root()["scenes"].size() > 0;
}

std::vector<bool> nodes_in_scene(const Document& document) {
  const bool has_all = !document.gltf_source || !has_scene(document);
  std::vector<bool> is_listed(document.nodes.size(), has_all);
  if (has_all) return is_listed;
  const gltf::Scenes scenes = gltf::scenes_of(document);
  for (const std::uint32_t root : scenes.roots[scenes.shown]) is_listed[root] = true;
  return pass_down(document.nodes, false, [&](std::size_t index, bool above) {
    // The writer puts a new tree into the shown scene.
    const doc::Node& node = document.nodes[index];
    return above || is_listed[index] ||
           (node.parent == no_parent && !gltf::is_from_source(document, node));
  });
}

doc::Index find_rig_across_scenes(const Document& document) {
  if (!document.gltf_source) return std::nullopt;
  gltf::Scenes scenes = gltf::scenes_of(document);
  const std::vector<std::uint32_t> moved = gltf::keep_rigs_whole(scenes, document);
  return moved.empty() ? doc::Index() : moved[0];
}

}  // namespace rigor::detail
