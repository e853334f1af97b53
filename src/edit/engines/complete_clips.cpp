#include <set>
#include <tuple>

#include "engines/partial_clips.hpp"
#include "rigor/document/detail/pass_down.hpp"
#include "rigor/edit/engines.hpp"
#include "support/channels.hpp"
#include "support/motion.hpp"

namespace rigor::edit {
namespace {

/// What clips key.
struct KeyedParts {
  void add(const doc::Clip& clip) {
    for (const Track& track : clip.tracks) tracks.emplace(track.joint, track.part);
    for (const doc::Channel& channel : clip.channels) {
      if (channel.kind == doc::ChannelKind::morph_weight ||
          channel.kind == doc::ChannelKind::visibility)
        channels.emplace(*channel.node, channel.kind, channel.index);
    }
  }

  std::set<std::pair<std::uint32_t, Part>> tracks;
  std::set<std::tuple<std::uint32_t, doc::ChannelKind, std::uint32_t>> channels;
};

/// For each node, the root of its tree. A skinned mesh belongs to its skeleton's.
std::vector<std::uint32_t> object_of_each_node(const Document& document) {
  const std::vector<std::uint32_t> roots = detail::roots_of(document.nodes);
  std::vector<std::uint32_t> objects = roots;
  for (std::size_t i = 0; i < objects.size(); ++i) {
    if (const doc::Index skin = document.nodes[i].skin)
      objects[i] = roots[document.skins[*skin].joints[0]];
  }
  return objects;
}

/// Keys at rest the parts of `wanted` that the clip lacks, on the nodes that `applies` accepts.
template <class Applies>
void key_at_rest(doc::Clip& clip, const Document& document, const KeyedParts& wanted,
                 Applies applies) {
  KeyedParts own;
  own.add(clip);
  for (const auto& [node, part] : wanted.tracks) {
    if (applies(node) && !own.tracks.contains({node, part}))
      clip.tracks.push_back(constant_track(node, part, rest_of(document.nodes[node]), clip.start));
  }
  for (const auto& [node, kind, index] : wanted.channels) {
    if (!applies(node) || own.channels.contains({node, kind, index})) continue;
    const doc::Node& owner = document.nodes[node];
    const bool is_weight = kind == doc::ChannelKind::morph_weight;
    const float shown = owner.visible ? 1 : 0;
    clip.channels.push_back(
        {.kind = kind,
         .node = node,
         .index = index,
         .interpolation = is_weight ? Interpolation::linear : Interpolation::step,
         .times = {clip.start},
         .values = {is_weight ? morph_weights_of(document, owner)[index] : shown}});
  }
}

KeyedParts both_parts_of_mirrors(const doc::Clip& clip, std::span<const doc::Node> nodes) {
  KeyedParts parts;
  for (const Track& track : clip.tracks) {
    const auto [x, y, z] = nodes[track.joint].rest.scale;
    if (track.part != Part::translation && (x < 0 || y < 0 || z < 0))
      parts.tracks.insert({{track.joint, Part::rotation}, {track.joint, Part::scale}});
  }
  return parts;
}

}  // namespace

Result<Edited<CompleteCost>> complete_clips(Document document, PartialClips partial) {
  if (const std::optional<Error> error = validate(document)) return *error;
  const std::size_t keys_before = count_keys(document);
  const std::vector<bool> is_partial = find_partial_clips(document, Hierarchy(document.nodes));
  const std::vector<std::uint32_t> objects = object_of_each_node(document);
  KeyedParts all;
  for (doc::Clip& clip : document.clips) {
    key_at_rest(clip, document, both_parts_of_mirrors(clip, document.nodes),
                [](std::uint32_t) { return true; });
    all.add(clip);
  }

  CompleteCost cost;
  for (std::size_t i = 0; i < document.clips.size(); ++i) {
    doc::Clip& clip = document.clips[i];
    std::set<std::uint32_t> moved_objects;
    for (const Track& track : clip.tracks) moved_objects.insert(objects[track.joint]);
    key_at_rest(clip, document, all, [&](std::uint32_t node) {
      return partial == PartialClips::complete ||
             (!is_partial[i] && moved_objects.contains(objects[node]));
    });
    KeyedParts own;
    own.add(clip);
    if (own.tracks.size() < all.tracks.size() || own.channels.size() < all.channels.size())
      cost.partial_clips.push_back(i);
  }
  cost.keys_added = count_keys(document) - keys_before;
  return Edited<CompleteCost>{std::move(document), std::move(cost)};
}

}  // namespace rigor::edit
