/// Changing a document into what glTF can hold.
#include <algorithm>
#include <map>
#include <set>

#include "gltf/extensions.hpp"
#include "gltf/write/write.hpp"
#include "rigor/document/detail/pass_down.hpp"
#include "rigor/document/detail/places.hpp"
#include "rigor/io/detail/refusal.hpp"
#include "source.hpp"

namespace rigor::gltf {
namespace {

/// glTF lets a skin list a node only once, so a child stands in for it.
void add_stand_ins(Document& document, doc::Skin& skin) {
  std::set<std::uint32_t> seen;
  for (std::uint32_t& joint : skin.joints) {
    if (seen.insert(joint).second) continue;
    document.nodes.push_back(
        {document.nodes[joint].name + ".bind", static_cast<std::int32_t>(joint)});
    joint = static_cast<std::uint32_t>(document.nodes.size() - 1);
  }
}

/// A glTF source's own skins stay as they are, right or wrong.
void conform_skins(Document& document) {
  const auto is_new = [&](const doc::Skin& skin) {
    return !document.gltf_source || !skin.provenance;
  };
  for (doc::Skin& skin : document.skins) {
    if (is_new(skin)) add_stand_ins(document, skin);
  }

  // glTF wants a common root over a skin's joints, so where one has none, all the roots get one.
  const std::vector<std::uint32_t> roots = detail::roots_of(document.nodes);
  const auto spans_roots = [&](const doc::Skin& skin) {
    return is_new(skin) && std::ranges::any_of(skin.joints, [&](std::uint32_t joint) {
             return roots[joint] != roots[skin.joints[0]];
           });
  };
  if (std::ranges::none_of(document.skins, spans_roots)) return;
  for (doc::Node& node : document.nodes) {
    if (node.parent == no_parent) node.parent = static_cast<std::int32_t>(roots.size());
  }
  document.nodes.push_back({"RootNode"});
}

/// A glTF mesh needs a primitive, and a primitive needs vertices.
void drop_empty_meshes(Document& document) {
  std::vector<doc::Index> new_index;
  std::vector<doc::Mesh> kept;
  for (doc::Mesh& mesh : document.meshes) {
    std::erase_if(mesh.primitives, [](const doc::Primitive& primitive) {
      return primitive.positions.empty() && !primitive.provenance;
    });
    new_index.emplace_back();
    if (mesh.primitives.empty()) continue;
    new_index.back() = static_cast<std::uint32_t>(kept.size());
    kept.push_back(std::move(mesh));
  }
  document.meshes = std::move(kept);
  for (doc::Node& node : document.nodes) {
    if (node.mesh) node.mesh = new_index[*node.mesh];
    if (!node.mesh) node.morph_weights.clear();
  }
  for (doc::Clip& clip : document.clips) {
    std::erase_if(clip.channels, [&](const doc::Channel& channel) {
      return channel.kind == doc::ChannelKind::morph_weight && !document.nodes[*channel.node].mesh;
    });
  }
}

/// Adds a key at `time`, before the first or after the last, that holds that one's value.
template <class Keyed>
void hold_until(Keyed& keys, float time) {
  const bool at_end = time > keys.times.back();
  const auto stride = std::ssize(keys.values) / std::ssize(keys.times);
  const auto edge = at_end ? keys.values.end() - stride : keys.values.begin();
  std::vector<float> key(edge, edge + stride);
  if (keys.interpolation == Interpolation::cubic) {
    const auto width = stride / 3;
    std::fill_n(at_end ? edge + 2 * width : edge, width, 0.0F);
    std::fill_n(key.begin(), width, 0.0F);
    std::fill_n(key.begin() + 2 * width, width, 0.0F);
  }
  keys.values.insert(at_end ? keys.values.end() : keys.values.begin(), key.begin(), key.end());
  keys.times.insert(at_end ? keys.times.end() : keys.times.begin(), time);
}

/// A glTF animation lasts from its first key to its last and needs a channel. So where the keys do
/// not cover the clip's span, one value is held to its ends.
void cover_span(doc::Clip& clip, std::span<const doc::Node> nodes) {
  const float start = clip.start;
  const float end = clip.end;
  if (clip.tracks.empty() && clip.channels.empty()) {
    const Vec3f t = cast<float>(nodes[0].rest.translation);
    clip.tracks.push_back({0, Part::translation, Interpolation::step, {start}, {t.x, t.y, t.z}});
  }
  fit_span_to_keys(clip);
  const auto hold = [&](auto& keys) {
    if (start < clip.start && start < end) hold_until(keys, start);
    if (end > clip.end && start < end) hold_until(keys, end);
  };
  clip.tracks.empty() ? hold(clip.channels[0]) : hold(clip.tracks[0]);
  fit_span_to_keys(clip);
}

/// A pointer channel must point at something, so a property that is only animated gets a value.
void add_animated_properties(Document& document, const doc::Clip& clip) {
  for (const doc::Channel& channel : clip.channels) {
    if (channel.kind != doc::ChannelKind::property) continue;
    std::vector<doc::Property>& properties = document.nodes[*channel.node].properties;
    if (std::ranges::count(properties, channel.name, &doc::Property::name) > 0) continue;
    const float* first =
        &channel.values[channel.interpolation == Interpolation::cubic ? channel.width : 0];
    properties.push_back({channel.name, std::vector<double>(first, first + channel.width)});
    if (channel.width == 1) properties.back().value = double{*first};
  }
}

/// Drops the channels that only `KHR_animation_pointer` can hold, but for properties.
void drop_pointer_channels(Document& document) {
  std::vector<bool> is_seen(document.nodes.size());  // Whether hiding the node hides anything.
  for (std::size_t first = 0; first < is_seen.size(); ++first) {
    if (!document.nodes[first].mesh && !document.nodes[first].light) continue;
    for (std::size_t node = first; node < is_seen.size() && !is_seen[node];
         node = static_cast<std::size_t>(document.nodes[node].parent))
      is_seen[node] = true;
  }
  for (std::size_t i = 0; i < document.clips.size(); ++i) {
    doc::Clip& clip = document.clips[i];
    std::map<WarningKind, std::string> lost;  // The first of each kind.
    std::erase_if(clip.channels, [&](const doc::Channel& channel) {
      const bool hides = channel.kind == doc::ChannelKind::visibility;
      const bool points = channel.kind == doc::ChannelKind::other && channel.name.starts_with('/');
      if (points)
        lost.emplace(WarningKind::property, "its animation of " + channel.name.substr(0, 100));
      if (hides && is_seen[*channel.node]) {
        const doc::Node& node = document.nodes[*channel.node];
        const auto differs = [&](float shown) { return (shown != 0) != node.visible; };
        if (std::ranges::any_of(channel.values, differs))
          lost.emplace(WarningKind::visibility,
                       "showing and hiding " + detail::place_of("nodes", *channel.node, node.name));
      }
      return hides || points;
    });
    for (const auto& [kind, what] : lost) {
      document.warnings.push_back(
          {kind, Severity::loss, detail::place_of("clips", i, clip.name),
           what + " needs KHR_animation_pointer, which one of the engines lacks"});
    }
  }
}

/// Where properties go into extras, an engine has only the other keys to take a clip's length from.
void cover_span_without_properties(doc::Clip& clip, std::span<const doc::Node> nodes) {
  const auto first = std::stable_partition(
      clip.channels.begin(), clip.channels.end(),
      [](const doc::Channel& channel) { return channel.kind != doc::ChannelKind::property; });
  const std::vector<doc::Channel> properties(first, clip.channels.end());
  clip.channels.erase(first, clip.channels.end());
  cover_span(clip, nodes);
  clip.channels.insert(clip.channels.end(), properties.begin(), properties.end());
}

void conform_clip(Document& document, std::size_t index, const GlbOptions& options) {
  doc::Clip& clip = document.clips[index];
  const std::string place = detail::place_of("clips", index, clip.name);
  for (const Track& track : clip.tracks) {
    const doc::Node& node = document.nodes[track.joint];
    if (track.part == Part::translation || node.shear == Mat3f{}) continue;
    throw detail::Refusal(
        error_at(place, detail::place_of("nodes", track.joint, node.name) +
                            " shears, so glTF cannot animate its rotation or scale"));
  }
  (lacks(options, pointer_name) ? cover_span_without_properties : cover_span)(clip, document.nodes);
  add_animated_properties(document, clip);
  if (const double start = clip.time_offset + clip.start; start < 0) {
    document.warnings.push_back({WarningKind::time, Severity::warning, place,
                                 "glTF has no negative times, so the clip starts at 0 instead of " +
                                     std::to_string(start) + " s"});
    clip.time_offset = -clip.start;
  }
  detail::move_to_file_clock(document, index);
}

}  // namespace

void conform(Document& document, const GlbOptions& options) {
  if (document.space != doc::Space{}) {
    convert_to_gltf_space(document);
    if (const std::optional<Error> error = validate(document)) {
      throw detail::Refusal(error_at(error->place, "in metres, a length is too large for a float"));
    }
  }
  drop_empty_meshes(document);
  conform_skins(document);
  if (lacks(options, pointer_name)) drop_pointer_channels(document);
  if (document.nodes.empty()) {
    const auto is_empty = [](const doc::Clip& clip) { return clip.channels.empty(); };
    if (std::erase_if(document.clips, is_empty) > 0) {
      document.warnings.push_back({WarningKind::motion, Severity::warning, "clips",
                                   "a clip is not carried where there are no nodes"});
    }
  }
  for (std::size_t i = 0; i < document.clips.size(); ++i) conform_clip(document, i, options);
}

}  // namespace rigor::gltf
