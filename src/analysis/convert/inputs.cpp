#include "convert/inputs.hpp"

#include "convert/edits.hpp"

namespace rigor::detail {

Reference own_reference(std::shared_ptr<const Asset> asset) {
  Correspondence itself = match_itself(*asset);
  return {std::move(asset), std::move(itself.nodes), std::move(itself.clips)};
}

std::shared_ptr<const Asset> reference_asset(Document document) {
  for (doc::Clip& clip : document.clips) clip.time_offset = 0;
  return std::make_shared<const Asset>(value_or_refuse(to_asset(std::move(document))));
}

std::shared_ptr<const Asset> graft(const Asset& model, std::span<const std::uint32_t> kept,
                                   Document clips, const edit::MergeCost& merged) {
  const auto joined =
      std::make_shared<Document>(Document{.nodes = {model.nodes.begin(), model.nodes.end()}});
  std::vector<doc::Node>& nodes = joined->nodes;
  // A second node under each constant keeps a child that compensates from cancelling its scale.
  const auto hang = [&](std::int32_t parent, const VQSd& local) {
    nodes.push_back(
        {.parent = parent, .rest = {local.rotation, local.translation, splat(local.scale)}});
    return static_cast<std::int32_t>(nodes.size() - 1);
  };
  const std::int32_t top = hang(hang(no_parent, merged.similarity), {});
  const auto first = static_cast<std::uint32_t>(nodes.size());
  for (doc::Node& node : clips.nodes) {
    node.parent = node.parent == no_parent ? top : node.parent + static_cast<std::int32_t>(first);
    nodes.push_back(std::move(node));
  }
  for (std::size_t i = 0; i < std::min(kept.size(), merged.sources.size()); ++i) {
    const edit::NodeSource& source = merged.sources[i];
    if (!source.node) continue;
    const std::int32_t parent = hang(static_cast<std::int32_t>(first + *source.node), source.axes);
    nodes[kept[i]] = {nodes[kept[i]].name, parent};
  }

  const auto asset = std::make_shared<Asset>(model);
  asset->skeleton = or_refuse(Skeleton::build(to_joints(nodes)), "nodes");
  asset->clips.clear();
  for (doc::Clip& clip : clips.clips) {
    for (Track& track : clip.tracks) track.joint += first;
    for (const doc::Channel& channel : std::exchange(clip.channels, {})) {
      for (const edit::MorphSource& morph : merged.morphs) {
        if (channel.kind != doc::ChannelKind::morph_weight || channel.node != morph.source_node ||
            channel.index != morph.source_target)
          continue;
        doc::Channel& moved = clip.channels.emplace_back(channel);
        moved.node = kept[morph.node];
        moved.index = morph.target;
      }
    }
    asset->clips.push_back(or_refuse(Clip::build(asset->skeleton, clip.tracks), "clips"));
  }
  joined->clips = std::move(clips.clips);
  asset->clip_info = joined->clips;
  asset->nodes = nodes;
  asset->storage = joined;
  asset->source = nullptr;
  return asset;
}

}  // namespace rigor::detail
