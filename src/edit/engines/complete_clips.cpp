#include <algorithm>
#include <set>
#include <tuple>

#include "engines/partial_clips.hpp"
#include "rigor/document/detail/pass_down.hpp"
#include "rigor/edit/detail/unkeyed_parts.hpp"
#include "rigor/edit/engines.hpp"
#include "support/channels.hpp"
#include "support/motion.hpp"

namespace rigor::edit {
namespace {

bool poses_a_node(const doc::Channel& channel) {
  return channel.kind == doc::ChannelKind::morph_weight ||
         channel.kind == doc::ChannelKind::visibility;
}

/// What clips key.
struct KeyedParts {
  void add(const doc::Clip& clip) {
    for (const Track& track : clip.tracks) tracks.emplace(track.joint, track.part);
    for (const doc::Channel& channel : clip.channels) {
      if (poses_a_node(channel)) channels.emplace(*channel.node, channel.kind, channel.index);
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

/// Says of each clip which nodes it is meant to pose, as against those that it leaves to another.
class ClipScopes {
 public:
  explicit ClipScopes(const Document& document)
      : objects_(object_of_each_node(document)), moved_objects_(document.clips.size()) {
    const std::vector<bool> is_partial = find_partial_clips(document, Hierarchy(document.nodes));
    for (std::size_t clip = 0; clip < is_partial.size(); ++clip) {
      if (is_partial[clip]) continue;
      for (const Track& track : document.clips[clip].tracks)
        moved_objects_[clip].insert(objects_[track.joint]);
    }
  }

  [[nodiscard]] bool covers(std::size_t clip, std::uint32_t node) const {
    return moved_objects_[clip].contains(objects_[node]);
  }

 private:
  std::vector<std::uint32_t> objects_;
  std::vector<std::set<std::uint32_t>> moved_objects_;
};

/// The value of a morph weight or of visibility where no clip gives one.
float value_at_rest(const Document& document, std::uint32_t node, doc::ChannelKind kind,
                    std::uint32_t index) {
  const doc::Node& owner = document.nodes[node];
  if (kind == doc::ChannelKind::morph_weight) return morph_weights_of(document, owner)[index];
  return owner.visible ? 1 : 0;
}

/// Those that some clip takes away from their rest values.
KeyedParts moved_parts(const Document& document) {
  KeyedParts moved;
  for (const doc::Clip& clip : document.clips) {
    for (const Track& track : clip.tracks) {
      if (!moved.tracks.contains({track.joint, track.part}) &&
          !stays_at(track, rest_of(document.nodes[track.joint])))
        moved.tracks.emplace(track.joint, track.part);
    }
    for (const doc::Channel& channel : clip.channels) {
      if (!poses_a_node(channel)) continue;
      const float rest = value_at_rest(document, *channel.node, channel.kind, channel.index);
      if (std::ranges::count(channel.values, rest) < std::ssize(channel.values))
        moved.channels.emplace(*channel.node, channel.kind, channel.index);
    }
  }
  return moved;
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
    const bool is_weight = kind == doc::ChannelKind::morph_weight;
    clip.channels.push_back(
        {.kind = kind,
         .node = node,
         .index = index,
         .interpolation = is_weight ? Interpolation::linear : Interpolation::step,
         .times = {clip.start},
         .values = {value_at_rest(document, node, kind, index)}});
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
  const ClipScopes scopes(document);
  KeyedParts all;
  for (doc::Clip& clip : document.clips) {
    key_at_rest(clip, document, both_parts_of_mirrors(clip, document.nodes),
                [](std::uint32_t) { return true; });
    all.add(clip);
  }

  CompleteCost cost;
  for (std::size_t i = 0; i < document.clips.size(); ++i) {
    doc::Clip& clip = document.clips[i];
    key_at_rest(clip, document, all, [&](std::uint32_t node) {
      return partial == PartialClips::complete || scopes.covers(i, node);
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

namespace rigor::detail {

UnkeyedClips find_unkeyed_clips(const Document& document) {
  UnkeyedClips found;
  if (document.clips.size() < 2) return found;
  const edit::ClipScopes scopes(document);
  const edit::KeyedParts moved = edit::moved_parts(document);
  for (std::size_t clip = 0; clip < document.clips.size(); ++clip) {
    edit::KeyedParts own;
    own.add(document.clips[clip]);
    std::vector<std::uint32_t> unkeyed;
    for (const auto& part : moved.tracks) {
      if (!own.tracks.contains(part)) unkeyed.push_back(part.first);
    }
    for (const auto& part : moved.channels) {
      if (!own.channels.contains(part)) unkeyed.push_back(std::get<0>(part));
    }
    if (unkeyed.empty() || (own.tracks.empty() && own.channels.empty())) continue;
    const bool is_whole =
        std::ranges::any_of(unkeyed, [&](std::uint32_t node) { return scopes.covers(clip, node); });
    (is_whole ? found.whole : found.partial).push_back(clip);
  }
  return found;
}

}  // namespace rigor::detail
