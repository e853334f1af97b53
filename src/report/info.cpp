#include <fmt/format.h>

#include "contents.hpp"

namespace rigor {
namespace detail {
namespace {

std::size_t keys_in_tracks(const doc::Clip& clip) {
  std::size_t keys = 0;
  for (const Track& track : clip.tracks) keys += track.times.size();
  return keys;
}

/// The vertices that `skin` deforms, or all of them.
std::size_t vertices_of(const Asset& asset, std::optional<std::size_t> skin = {}) {
  std::size_t vertices = 0;
  for (const Mesh& mesh : asset.meshes) {
    if (!skin || mesh.skin == skin) vertices += mesh.positions->size();
  }
  return vertices;
}

Json info_json(const Asset& asset, const Contents& contents) {
  Json clips = Json::array();
  for (const doc::Clip& clip : asset.clip_info) {
    const double rate = frame_rate(clip);
    const std::size_t index = clips.size();
    clips.push_back(
        {{"name", clip.name},
         {"start", clip.start},
         {"end", clip.end},
         {"duration", clip.end - clip.start},
         {"fps", rate > 0 ? Json(rate) : Json()},
         {"travel", index < contents.travel.size() ? Json(contents.travel[index]) : Json()},
         {"tracks", clip.tracks.size()},
         {"keys", keys_in_tracks(clip)}});
  }
  Json skins = Json::array();
  for (std::size_t i = 0; i < asset.skins.size(); ++i) {
    const std::span<const std::uint32_t> joints = asset.skins[i].joints();
    skins.push_back({{"name", asset.skin_names[i]},
                     {"joints", std::vector(joints.begin(), joints.end())},
                     {"vertices", vertices_of(asset, i)}});
  }
  Json json{{"format", asset.format},
            {"metres_per_unit", asset.space.metres_per_unit},
            {"nodes", nodes_json(asset.skeleton)},
            {"clips", std::move(clips)},
            {"skins", std::move(skins)},
            {"vertices", vertices_of(asset)}};
  json.update(contents_json(asset, contents));
  return json;
}

/// Past a fixed depth a number stands for the indent, so that the output stays linear in size.
std::string indent(std::size_t depth) {
  constexpr std::size_t deepest = 20;
  return std::string(2 * std::min(depth, deepest), ' ') +
         (depth > deepest ? fmt::format("[{}] ", depth) : "");
}

/// What each node has besides a rotation and a translation.
std::vector<std::string> remarks(const Asset& asset) {
  std::vector<std::string> all(asset.skeleton.size());
  const auto remark = [&](std::size_t node, const std::string& text) {
    if (!all[node].ends_with(text)) all[node] += (all[node].empty() ? "" : ", ") + text;
  };
  for (std::size_t node = 0; node < all.size(); ++node) {
    const Joint& joint = asset.skeleton.joints()[node];
    const Vec3f s = joint.rest.scale;
    if (length(s - Vec3f{1, 1, 1}) > 1e-3F) {
      remark(node, is_uniform(s, 1e-4F) ? fmt::format("scale {:.4g}", s.x)
                                        : fmt::format("scale {:.4g} {:.4g} {:.4g}", s.x, s.y, s.z));
    }
    if (joint.shear != Mat3f{}) remark(node, "shear");
    if (asset.nodes[node].camera) remark(node, "camera");
    if (asset.nodes[node].light) remark(node, "light");
    if (!asset.nodes[node].visible) remark(node, "hidden");
  }
  for (const Mesh& mesh : asset.meshes) {
    const std::size_t morphs = mesh.morph_weights.size();
    remark(mesh.node, std::string(mesh.skin ? "skinned mesh" : "mesh") +
                          (morphs > 0 ? " with " + counted(morphs, "morph target") : ""));
  }
  return all;
}

void list_tree(const Asset& asset, Lines& lines) {
  const std::vector<std::string> notes = remarks(asset);
  std::vector<std::size_t> depths(asset.skeleton.size());
  Table table("><<<", {"#", "node", "rule"});
  for (const std::uint32_t node : asset.skeleton.depth_first()) {
    const Joint& joint = asset.skeleton.joints()[node];
    if (joint.parent != no_parent)
      depths[node] = depths[static_cast<std::size_t>(joint.parent)] + 1;
    table.add({std::to_string(node), indent(depths[node]) + node_label(asset.skeleton, node),
               std::string(to_string(joint.rule)), notes[node]});
  }
  table.append_to(lines);
}

void list_clips(const Asset& asset, const Contents& contents, Lines& lines) {
  Table table("><>>>>>>>",
              {"#", "clip", "start", "end", "length", "fps", "travel", "tracks", "keys"});
  for (std::size_t i = 0; i < asset.clip_info.size(); ++i) {
    const doc::Clip& clip = asset.clip_info[i];
    const double rate = frame_rate(clip);
    const double travel =
        i < contents.travel.size() ? contents.travel[i] * asset.space.metres_per_unit : 0;
    table.add({std::to_string(i), clip.name, fmt::format("{:.3f} s", clip.start),
               fmt::format("{:.3f} s", clip.end), fmt::format("{:.3f} s", clip.end - clip.start),
               rate > 0 ? fmt::format("{:.5g}", rate) : "-", travel > 0 ? metres_text(travel) : "-",
               std::to_string(clip.tracks.size()), std::to_string(keys_in_tracks(clip))});
  }
  table.append_to(lines);
}

void list_skins(const Asset& asset, Lines& lines) {
  Table table("><>>", {"#", "skin", "joints", "vertices"});
  for (std::size_t i = 0; i < asset.skins.size(); ++i) {
    table.add({std::to_string(i), asset.skin_names[i], std::to_string(asset.skins[i].size()),
               std::to_string(vertices_of(asset, i))});
  }
  table.append_to(lines);
}

}  // namespace
}  // namespace detail

Report report_of(const Asset& asset, const ReportOptions& options) {
  using namespace detail;
  Lines lines{fmt::format("{} ({}): {}, {}, {}, {} vertices", to_utf8(asset.path), asset.format,
                          counted(asset.skeleton.size(), "node"),
                          counted(asset.clips.size(), "clip"), counted(asset.skins.size(), "skin"),
                          vertices_of(asset))};
  const Contents contents = contents_of(asset);
  list_contents(asset, contents, lines);
  if (!asset.clips.empty()) list_clips(asset, contents, lines);
  if (!asset.skins.empty()) list_skins(asset, lines);
  if (asset.skeleton.size() > 0) list_tree(asset, lines);
  return finish_report(true, lines, info_json(asset, contents), asset.path, contents.warnings,
                       options);
}

}  // namespace rigor
