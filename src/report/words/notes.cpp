#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "rigor/io/detail/needed_extensions.hpp"
#include "rigor/report/detail/wording.hpp"

namespace rigor::detail {
namespace {

std::string and_others(const Note& note) {
  return note.nodes > 1 ? fmt::format(" (and {})", counted(note.nodes - 1, "other node")) : "";
}

std::string vertex_count(std::size_t count) {
  return fmt::format("{} {}", count, count == 1 ? "vertex" : "vertices");
}

/// "three and bevy read 4; godot reads 8".
std::string weights_read(std::span<const Engine> engines) {
  std::vector<std::string> parts;
  std::vector<Engine> rest(engines.begin(), engines.end());
  while (!rest.empty()) {
    const std::uint32_t limit = profile_of(rest[0]).weights.per_vertex;
    const auto others = std::stable_partition(rest.begin(), rest.end(), [&](Engine engine) {
      return profile_of(engine).weights.per_vertex == limit;
    });
    const std::span<const Engine> alike(rest.begin(), others);
    parts.push_back(
        fmt::format("{} read{} {}", listed(alike), alike.size() == 1 ? "s" : "", limit));
    rest.erase(rest.begin(), others);
  }
  return parts.empty() ? "some engines read only 4" : fmt::to_string(fmt::join(parts, "; "));
}

Explanation explain_extensions(const Asset& asset, std::span<const Engine> engines) {
  std::vector<std::string> names = needed_extensions(*asset.storage);
  std::erase_if(names, [&](const std::string& name) {
    return std::ranges::none_of(engines, [&](Engine one) { return lacks_extension(one, name); });
  });
  const auto any_has = [&](std::string_view part) {
    return std::ranges::any_of(
        names, [&](const std::string& name) { return name.find(part) != std::string::npos; });
  };
  Explanation words{
      .headline = "the file needs " + (names.empty() ? "an extension" : listed(names)),
      .cause = "an engine that lacks an extension which a file needs may refuse all of it",
      .fix = "rigor export writes a file that does without"};
  if (any_has("_texture_")) {
    words.fix = "export it with PNG or JPEG images";
  } else if (any_has("instancing")) {
    words.cause = "an engine without it draws one instance of each mesh, or refuses the file";
    words.fix = "export it with a node for each instance";
  } else if (!std::ranges::all_of(names, is_common_extension)) {
    words.fix = "export it without that, or let rigor export --accept extension make it optional";
  }
  return words;
}

std::string what_the_node_does(const Note& note) {
  switch (note.kind) {
    case NoteKind::shear:
      return fmt::format("shears by {:.1f}°", degrees(std::asin(std::min(note.amount, 1.0))));
    case NoteKind::mirror: return "is mirrored";
    case NoteKind::determinant_sign: return "turns inside out";
    case NoteKind::zero_scale: return "has a scale of zero";
    default: return fmt::format("has a rotation whose length is off by {:.2g}", note.amount);
  }
}

}  // namespace

Explanation Wording::explain_skin(const Note& note) const {
  const std::string name = node(note.node);
  switch (note.kind) {
    case NoteKind::weight_count:
      return {
          .headline = fmt::format("{}{} has {} with more than 4 weights, up to {:.0f}", name,
                                  and_others(note), vertex_count(note.vertices), note.amount),
          .cause = weights_read(note.engines),
          .fix = "rigor export refits the weights to the engine's limit, and says what is left"};
    case NoteKind::weight_sum:
      return {.headline =
                  fmt::format("{}{} has {} whose weights do not sum to 1; the worst sum is {:.4g}",
                              name, and_others(note), vertex_count(note.vertices), note.amount),
              .cause =
                  "an engine that does not normalise weights pulls such a vertex towards the "
                  "world's origin, or pushes it away",
              .fix = "rigor export normalises them"};
    case NoteKind::joint_count:
      return {
          .headline =
              fmt::format("{}{} has a skin of {:.0f} joints", name, and_others(note), note.amount),
          .cause = fmt::format("{} draws at most {} joints a skin", profile_of(Engine::bevy).title,
                               profile_of(Engine::bevy).joints_per_skin),
          .fix = "split the mesh between skins, or remove joints, where it was authored"};
    case NoteKind::broken_skeleton:
      return {
          .headline = fmt::format("{}{} lies between two joints of a skin, and is not one itself",
                                  name, and_others(note)),
          .cause = "an engine that takes only a skin's joints as bones breaks the skeleton there",
          .fix = "rigor export makes every such node a joint"};
    case NoteKind::several_roots:
      return {
          .headline = fmt::format("{} is one of {:.0f} root joints of a skin", name, note.amount),
          .cause = "an engine that needs one root bone takes them for separate skeletons",
          .fix = "rigor export joins them under one root joint"};
    case NoteKind::armature_scale:
      return {.headline = fmt::format("{}{} is an armature with a scale of {:.4g}", name,
                                      and_others(note), note.amount),
              .cause =
                  "an exporter left a change of units there, and whatever is attached to a joint "
                  "inherits it, as do physics and root motion",
              .fix = "rigor export applies it, and leaves every vertex where it is"};
    default:
      return {
          .headline = fmt::format("the rest pose is not the skin's bind pose, from {} down", name),
          .cause =
              "it was saved in a pose, so engines differ on which is the reference pose, "
              "and retargeting starts from the wrong one",
          .fix = "put the rig in its bind pose before exporting it"};
  }
}

Explanation Wording::explain_clips(const Note& note) const {
  constexpr std::size_t most = 4;
  const bool is_one = note.clips.size() == 1;
  switch (note.kind) {
    case NoteKind::late_clip: {
      std::vector<std::string> parts(note.clips.size());
      for (std::size_t i = 0; i < std::min(parts.size(), most); ++i) {
        const doc::Clip& info = asset_.clip_info[note.clips[i]];
        parts[i] = fmt::format("{} of {:.4g} s will last {:.4g} s", clip(note.clips[i]),
                               info.end - info.start, info.end);
      }
      return {.headline = listed(parts, most),
              .cause = fmt::format("{} late, and an engine plays from 0, holding the first key",
                                   is_one ? "it starts" : "they start"),
              .fix = "rigor export starts every clip at 0"};
    }
    case NoteKind::empty_clip:
      return {
          .headline = fmt::format("{} {} empty", clips(note.clips, most), is_one ? "is" : "are"),
          .cause = "an exporter wrote a take without motion, which an engine may play by default",
          .fix = "rigor export leaves such takes out"};
    case NoteKind::unkeyed_parts:
      return {.headline = fmt::format("{} {} no keys for something that another clip moves",
                                      clips(note.clips, most), is_one ? "has" : "have"),
              .cause = "in Babylon.js that stays where the last clip left it",
              .fix = "rigor export makes the clips key the same parts"};
    case NoteKind::partial_clips:
      return {.headline = fmt::format("{} {} only part of what other clips move",
                                      clips(note.clips, most), is_one ? "keys" : "key"),
              .cause = "in Babylon.js the rest stays where the last clip left it",
              .fix = "if it is to play alone there, export it with babylon in --for"};
    case NoteKind::duplicate_clip_names:
      return {.headline = fmt::format("{} share names", clips(note.clips, most)),
              .cause = "an engine that finds clips by name renames one, or reaches only one",
              .fix = "give each clip a name of its own"};
    default:
      return {.headline =
                  fmt::format("{} and {} are each fine alone, but {} moves when they are layered",
                              clip(note.clips.at(0)), clip(note.clips.at(1)), node(note.node)),
              .cause = "one scales a node unevenly, and the other turns a node under it",
              .fix = "combine them into one clip where they were authored, and bake that"};
  }
}

Explanation Wording::explain_import(const Note& note) const {
  if (note.kind == NoteKind::missing_extension) return explain_extensions(asset_, note.engines);
  const std::string name = node(note.node);
  switch (note.kind) {
    case NoteKind::morph_count:
      return {.headline = fmt::format("{} has {:.0f} morph targets", name, note.amount),
              .cause = fmt::format("{} refuses a file that has more than {} on one mesh",
                                   profile_of(Engine::bevy).title,
                                   profile_of(Engine::bevy).morphs_per_mesh),
              .fix = "remove those that are not used, or split the mesh, where it was authored"};
    case NoteKind::twin_siblings:
      return {
          .headline = fmt::format("{}{} has the name of a sibling", name, and_others(note)),
          .cause = "an engine that binds tracks by the path of names plays the same ones on both",
          .fix = "rigor export numbers them"};
    case NoteKind::skinned_mesh_track:
      return {.headline = fmt::format("{}{} draws a skinned mesh, and {} moves it", name,
                                      and_others(note), clip(note.moment.clip.value_or(0))),
              .cause = "only its joints should move such a mesh, but there its node does too",
              .fix = "rigor export gives those tracks to a new parent"};
    case NoteKind::unskinned_mesh:
      return {
          .headline = fmt::format("{}{} draws a skinned mesh, or a part of one, without its skin",
                                  name, and_others(note)),
          .cause = "an engine that takes a whole mesh to be skinned throws when it poses that",
          .fix = "rigor export separates the two uses; give weights to a part that has none"};
    case NoteKind::rig_across_scenes:
      return {.headline = fmt::format("{} is in two scenes, or not in that of its mesh", name),
              .cause = "an engine that builds each scene apart parts the mesh from its joints",
              .fix = "rigor export keeps each rig in one scene"};
    case NoteKind::hiding:
      return {
          .headline = fmt::format("{} is hidden in {}", name, clip(note.moment.clip.value_or(0))),
          .cause = "an engine without KHR_node_visibility shows it all the time",
          .fix = "scale it to zero instead where it was authored, or pass --accept visibility"};
    default:
      return {.headline = fmt::format("{} has a dual quaternion skin", name),
              .cause = "engines blend joints linearly, so a bent or twisted limb loses volume",
              .fix =
                  "set its skinning method to Classic Linear and correct the weights, or pass "
                  "--accept skin"};
  }
}

Explanation Wording::explain(const Note& note) const {
  Explanation words;
  switch (note.kind) {
    case NoteKind::shear:
    case NoteKind::mirror:
    case NoteKind::determinant_sign:
    case NoteKind::zero_scale:
    case NoteKind::unnormalised_rotation:
      return {fmt::format("{} {} {}{}", node(note.node), what_the_node_does(note),
                          when(note.moment), and_others(note))};
    case NoteKind::duplicate_names:
      words = {.headline = fmt::format("{:.0f} nodes are named {}", note.amount, node(note.node)),
               .cause =
                   "engines rename them or bind tracks by name, so a clip from another file may "
                   "drive the wrong one",
               .fix = "give each node a name of its own"};
      if (const auto more = note.nodes - static_cast<std::size_t>(note.amount); more > 0) {
        words.headline += fmt::format(", and {} more share other names", more);
      }
      break;
    case NoteKind::long_turn:
      words = {
          .headline = "a turn between two keys runs at another pace",
          .cause =
              "the keys are far apart, and the engine blends rotations in a straight line (nlerp)",
          .fix = "rigor export adds the keys that it needs"};
      break;
    case NoteKind::resampling:
      words = {
          .headline = "the motion is lost between the frames that the engine samples",
          .cause =
              "it resamples clips on import, and no rate that it takes has all the clips' frames",
          .fix =
              "author the clips at one rate, up to 120 frames a second, with keys on whole frames"};
      break;
    case NoteKind::missing_extension:
    case NoteKind::morph_count:
    case NoteKind::twin_siblings:
    case NoteKind::skinned_mesh_track:
    case NoteKind::unskinned_mesh:
    case NoteKind::rig_across_scenes:
    case NoteKind::hiding:
    case NoteKind::dual_quaternion: words = explain_import(note); break;
    case NoteKind::late_clip:
    case NoteKind::empty_clip:
    case NoteKind::duplicate_clip_names:
    case NoteKind::unkeyed_parts:
    case NoteKind::partial_clips:
    case NoteKind::layered_clips: words = explain_clips(note); break;
    default: words = explain_skin(note);
  }
  words.engines = listed(note.engines);
  if (note.share > 1e-6) {
    const bool is_of_joints = note.kind == NoteKind::long_turn || note.kind == NoteKind::resampling;
    words.effect =
        fmt::format("{}by {} {}",
                    note.kind == NoteKind::layered_clips ? ""
                    : is_of_joints                       ? node(note.node) + ' '
                                                         : "vertices ",
                    distance(note.distance, note.distance / note.share), when(note.moment));
  }
  return words;
}

}  // namespace rigor::detail
