/// What glTF allows, and some importer refuses, binds wrongly or ignores.
#include <algorithm>
#include <map>
#include <set>

#include "check/notes.hpp"
#include "measure/asset_facts.hpp"
#include "rigor/edit/detail/unkeyed_parts.hpp"
#include "rigor/edit/detail/varies.hpp"
#include "rigor/io/detail/needed_extensions.hpp"
#include "rigor/io/detail/scenes.hpp"

namespace rigor::detail {
namespace {

/// Sets the flag of `node` and of those above it.
void flag_upwards(const Skeleton& skeleton, std::optional<std::uint32_t> node,
                  std::vector<bool>& flags) {
  for (; node && !flags[*node]; node = parent_of(skeleton, *node)) flags[*node] = true;
}

void note_twin_siblings(const Asset& asset, NoteTally& notes) {
  std::vector<bool> leads_to_motion(asset.skeleton.size());
  for (const doc::Clip& clip : asset.clip_info) {
    for (const Track& track : clip.tracks)
      flag_upwards(asset.skeleton, track.joint, leads_to_motion);
    for (const doc::Channel& channel : clip.channels)
      flag_upwards(asset.skeleton, channel.node, leads_to_motion);
  }
  std::map<std::pair<std::int32_t, std::string_view>, std::uint32_t> firsts;
  for (std::uint32_t node = 0; node < asset.skeleton.size(); ++node) {
    const Joint& joint = asset.skeleton.joints()[node];
    if (joint.name.empty()) continue;
    const std::uint32_t first = firsts.try_emplace({joint.parent, joint.name}, node).first->second;
    if (first != node && (leads_to_motion[node] || leads_to_motion[first]))
      notes.add(NoteKind::twin_siblings, node);
  }
}

void note_skinned_mesh_tracks(const Asset& asset, NoteTally& notes) {
  std::vector<bool> is_skinned(asset.skeleton.size());
  for (const Mesh& mesh : asset.meshes) {
    if (mesh.skin) is_skinned[mesh.node] = true;
  }
  for (std::size_t clip = 0; clip < asset.clip_info.size(); ++clip) {
    for (const Track& track : asset.clip_info[clip].tracks) {
      if (is_skinned[track.joint] && edit::varies(track))
        notes.add(NoteKind::skinned_mesh_track, track.joint, {clip, track.times[0]});
    }
  }
}

void note_unskinned_meshes(const Asset& asset, NoteTally& notes) {
  std::set<std::uint32_t> skinned;  // Meshes of the document.
  for (const doc::Node& node : asset.nodes) {
    if (node.mesh && node.skin) skinned.insert(*node.mesh);
  }
  if (skinned.empty()) return;
  for (const Mesh& mesh : asset.meshes) {
    if (!mesh.skin && skinned.contains(*asset.nodes[mesh.node].mesh))
      notes.add(NoteKind::unskinned_mesh, mesh.node);
  }
}

bool importer_trips(const EngineProfile& engine, const Note& note) {
  switch (note.kind) {
    case NoteKind::morph_count:
      return engine.morphs_per_mesh > 0 && note.amount > engine.morphs_per_mesh;
    case NoteKind::twin_siblings: return engine.binds_by_path;
    case NoteKind::skinned_mesh_track: return engine.moves_skinned_meshes;
    default: return engine.needs_whole_rigs;
  }
}

}  // namespace

void note_importers(const CheckInput& input, std::vector<Note>& notes) {
  const Asset& asset = input.asset;
  NoteTally tally;
  for (const Mesh& mesh : asset.meshes) {
    if (!mesh.morph_weights.empty())
      tally.add(NoteKind::morph_count, mesh.node, {},
                static_cast<double>(mesh.morph_weights.size()));
  }
  note_twin_siblings(asset, tally);
  note_skinned_mesh_tracks(asset, tally);
  note_unskinned_meshes(asset, tally);
  if (const doc::Index root = find_rig_across_scenes(*asset.storage))
    tally.add(NoteKind::rig_across_scenes, *root);
  std::vector<Note> found;
  tally.append_to(found);
  for (Note& note : found)
    note.engines = engines_where(
        input, [&](const EngineProfile& engine) { return importer_trips(engine, note); });

  const std::vector<std::string> needed = needed_extensions(*asset.storage);
  found.push_back({.kind = NoteKind::missing_extension,
                   .nodes = 0,
                   .engines = engines_where(input, [&](const EngineProfile& engine) {
                     return std::ranges::any_of(needed, [&](const std::string& name) {
                       return lacks_extension(engine.engine, name);
                     });
                   })});
  for (Note& note : found) {
    if (!note.engines.empty()) notes.push_back(std::move(note));
  }
}

void note_unkeyed_parts(const CheckInput& input, std::vector<Note>& notes) {
  const std::vector<Engine> engines =
      engines_where(input, [](const EngineProfile& engine) { return engine.keeps_last_pose; });
  if (engines.empty()) return;
  const auto [whole, partial] = find_unkeyed_clips(*input.asset.storage);
  // Each clip is right from the rest pose, so this fails only an engine that was asked for.
  const bool is_named = !std::ranges::equal(input.engines, named_engines);
  const auto add = [&](NoteKind kind, const std::vector<std::size_t>& clips) {
    if (clips.empty()) return;
    notes.push_back({.kind = kind,
                     .moment = {clips[0], input.asset.clip_info[clips[0]].start},
                     .amount = static_cast<double>(clips.size()),
                     .nodes = 0,
                     .clips = clips,
                     .engines = is_named ? engines : std::vector<Engine>{}});
  };
  add(NoteKind::unkeyed_parts, whole);
  add(NoteKind::partial_clips, partial);
}

std::optional<Note> note_hiding(const CheckInput& input) {
  const Asset& asset = input.asset;
  const std::vector<Engine> engines =
      engines_where(input, [](const EngineProfile& engine) { return engine.ignores_hiding; });
  std::vector<bool> is_drawn(asset.skeleton.size());
  for (const Mesh& mesh : asset.meshes) flag_upwards(asset.skeleton, mesh.node, is_drawn);
  for (std::size_t clip = 0; clip < asset.clip_info.size() && !engines.empty(); ++clip) {
    for (const doc::Channel& channel : asset.clip_info[clip].channels) {
      if (channel.kind == doc::ChannelKind::visibility && is_drawn[*channel.node] &&
          std::ranges::count(channel.values, 0.0F) > 0)
        return Note{.kind = NoteKind::hiding,
                    .node = *channel.node,
                    .moment = {clip, channel.times[0]},
                    .engines = engines};
    }
  }
  return std::nullopt;
}

}  // namespace rigor::detail
