#include "retarget/leftovers.hpp"

#include <algorithm>
#include <set>

#include "rigor/base/detail/names.hpp"

namespace rigor::edit::retargeting {
namespace {

std::span<const doc::Morph> morphs_of(const Figure& figure, std::uint32_t node) {
  const doc::Index mesh = figure.nodes[node].mesh;
  return mesh ? figure.document.meshes[*mesh].morphs : std::span<const doc::Morph>();
}

std::vector<detail::Named> names_of(std::span<const doc::Morph> morphs) {
  std::vector<detail::Named> names;
  for (const doc::Morph& morph : morphs) names.push_back({morph.name});
  return names;
}

std::vector<std::uint32_t> nodes_with_morphs(const Figure& figure) {
  std::vector<std::uint32_t> nodes;
  for (std::uint32_t node = 0; node < figure.size(); ++node) {
    if (!morphs_of(figure, node).empty()) nodes.push_back(node);
  }
  return nodes;
}

/// For each node of the source, the model's that takes its visibility and its properties.
std::vector<doc::Index> receivers_of(const Pairing& pairing) {
  const std::vector<doc::Index> partners =
      namesakes(pairing.model.document, pairing.source.document);
  std::vector<doc::Index> receivers(pairing.source.size());
  for (std::uint32_t node = 0; node < partners.size(); ++node) {
    if (partners[node] && !pairing.sources[node]) receivers[*partners[node]] = node;
  }
  for (std::uint32_t node = 0; node < partners.size(); ++node) {
    if (pairing.sources[node]) receivers[*pairing.sources[node]] = node;
  }
  return receivers;
}

bool is_from(const MorphSource& morph, const doc::Channel& channel) {
  return channel.kind == doc::ChannelKind::morph_weight && morph.source_node == channel.node &&
         morph.source_target == channel.index;
}

/// The first few, in quotes.
std::string listed(const std::vector<std::string>& names) {
  constexpr std::size_t most = 5;
  std::string text;
  for (std::size_t i = 0; i < std::min(names.size(), most); ++i)
    text += (i > 0 ? ", \"" : "\"") + names[i] + '"';
  return names.size() > most ? text + " and " + std::to_string(names.size() - most) + " more"
                             : text;
}

class LeftoverLister {
 public:
  LeftoverLister(const Pairing& pairing, MergeCost& cost)
      : pairing_(pairing),
        model_(pairing.model),
        source_(pairing.source),
        cost_(cost),
        receivers_(receivers_of(pairing)),
        is_used_(source_.size()) {
    for (const NodeSource& source : cost.sources) {
      if (source.node) is_used_[*source.node] = true;
    }
  }

  void run() {
    for (std::uint32_t node = 0; node < model_.own_size; ++node) {
      if (model_.is_joint[node] && !cost_.sources[node].node && !model_.nodes[node].skin)
        cost_.unmatched_joints.push_back(label_of(model_.nodes, node));
    }
    list_joints();
    list_channels();
    for (const std::uint32_t node : unmatched_)
      cost_.unmatched_nodes.push_back(label_of(source_.nodes, node));
  }

 private:
  void warn(Severity severity, const std::vector<std::string>& names, const std::string& cause) {
    if (!names.empty())
      cost_.warnings.push_back({WarningKind::unmatched, severity, listed(names), cause});
  }

  [[nodiscard]] bool is_idle(std::uint32_t node) const {
    return !pairing_.sources[node] && !cost_.sources[node].node;
  }

  /// A joint of the model that moves vertices, has no source, and could be what `source` is meant
  /// for: it has the same role, or else it hangs from the same joint.
  [[nodiscard]] doc::Index idle_counterpart(std::uint32_t source) const {
    if (pairing_.roles) {
      const std::vector<doc::Index> others = (*pairing_.roles)[1].joints();
      const auto role =
          static_cast<std::size_t>(std::ranges::find(others, source) - others.begin());
      const doc::Index own =
          role < others.size() ? (*pairing_.roles)[0].joints()[role] : doc::Index{};
      return own && is_idle(*own) && model_.moves_vertices[*own] ? own : std::nullopt;
    }
    // A control or a camera moves nothing in its own file either.
    const bool has_skin = !source_.document.skins.empty();
    if (source_.nodes[source].camera || source_.nodes[source].light ||
        (has_skin && !source_.moves_vertices[source]))
      return std::nullopt;
    doc::Index above = source_.parent(source);
    while (above && !is_used_[*above]) above = source_.parent(*above);
    if (!above) return std::nullopt;
    for (const std::uint32_t node : model_.hierarchy.order()) {
      const doc::Index upper = pairing_.uppers[node];
      if (is_idle(node) && model_.is_joint[node] && model_.moves_vertices[node] && upper &&
          pairing_.sources[*upper] == above)
        return node;
    }
    return std::nullopt;
  }

  void list_joints() {
    std::set<std::uint32_t> moving;
    for (const doc::Clip& clip : source_.clips) {
      for (const Track& track : clip.tracks) {
        if (!is_used_[track.joint] && !moving.contains(track.joint) && varies(track))
          moving.insert(track.joint);
      }
    }
    std::vector<bool> is_kept = is_used_;  // What it does to the nodes below it is carried.
    mark_ancestors(source_.nodes, source_.hierarchy, is_kept);
    std::vector<std::string> lost;
    std::vector<std::string> unseen;
    std::vector<std::string> props;
    doc::Index still;
    for (const std::uint32_t node : moving) {
      if (pairing_.kinship == Kinship::own_skeleton ? !receivers_[node] : !is_kept[node])
        unmatched_.insert(node);
      const doc::Index idle =
          is_kept[node] && !pairing_.roles ? std::nullopt : idle_counterpart(node);
      if (!still) still = idle;
      const doc::Node& own = source_.nodes[node];
      if (!idle && own.mesh && !own.skin && own.visible && !receivers_[node] &&
          pairing_.kinship == Kinship::own_skeleton) {
        props.push_back(label_of(source_.nodes, node));
        continue;
      }
      if (idle || (!is_kept[node] && unmatched_.contains(node)))
        (idle ? lost : unseen).push_back(label_of(source_.nodes, node));
    }
    if (still) {
      warn(Severity::loss, lost,
           "animated, but paired with no joint of the model, whose \"" +
               label_of(model_.nodes, *still) +
               "\" stays still. Pair them with --write-map and --map");
    }
    warn(Severity::loss, props, "an animated mesh that the model lacks. Add it to the model");
    warn(Severity::note, unseen, "animated, but the model has no such joint");
  }

  void list_channels() {
    std::set<std::string> morphs;
    std::set<std::string> others;
    for (const doc::Clip& clip : source_.clips) {
      for (const doc::Channel& channel : clip.channels) {
        if (channel.kind != doc::ChannelKind::morph_weight) {
          if (channel.kind != doc::ChannelKind::other && receivers_[*channel.node]) continue;
          if (channel.node) unmatched_.insert(*channel.node);
          others.insert(channel.name.empty() && channel.node
                            ? label_of(source_.nodes, *channel.node)
                            : channel.name);
        } else if (std::ranges::none_of(
                       cost_.morphs, [&](const MorphSource& m) { return is_from(m, channel); })) {
          unmatched_.insert(*channel.node);
          const std::string& name = morphs_of(source_, *channel.node)[channel.index].name;
          if (std::ranges::any_of(channel.values, [](float value) { return value != 0; }))
            morphs.insert(name.empty() ? std::to_string(channel.index) : name);
        }
      }
    }
    std::size_t targets = 0;
    for (const std::uint32_t node : nodes_with_morphs(model_))
      targets += morphs_of(model_, node).size();
    // The same character has them under other names. Another one has another face.
    const bool is_seen = targets > cost_.morphs.size() && pairing_.kinship == Kinship::own_skeleton;
    warn(is_seen ? Severity::loss : Severity::note, {morphs.begin(), morphs.end()},
         "animated, but the model has no morph target of that name");
    warn(Severity::note, {others.begin(), others.end()},
         "animated, but the model has nothing for that channel to drive");
  }

  const Pairing& pairing_;
  const Figure& model_;
  const Figure& source_;
  MergeCost& cost_;
  std::vector<doc::Index> receivers_;
  std::vector<bool> is_used_;  ///< For each node of the source, whether it drives one of the model.
  std::set<std::uint32_t> unmatched_;
};

}  // namespace

std::vector<MorphSource> match_morphs(const Pairing& pairing) {
  const std::vector<std::uint32_t> nodes = nodes_with_morphs(pairing.model);
  const std::vector<std::uint32_t> others = nodes_with_morphs(pairing.source);
  const std::vector<doc::Index> receivers = receivers_of(pairing);
  std::vector<MorphSource> morphs;
  for (const std::uint32_t node : nodes) {
    const std::span<const doc::Morph> own = morphs_of(pairing.model, node);
    std::vector<bool> is_driven(own.size());
    const auto is_partner = [&](std::uint32_t other) {
      return receivers[other] == node ||
             (nodes.size() == 1 && others.size() == 1 && pairing.kinship == Kinship::own_skeleton);
    };
    std::vector<std::uint32_t> sources = others;
    std::stable_partition(sources.begin(), sources.end(), is_partner);
    for (const std::uint32_t source : sources) {
      // A mesh that has a partner of its own drives no other that has one.
      if (!is_partner(source) && receivers[source] && is_partner(sources[0])) continue;
      const std::vector<doc::Index> targets =
          detail::match_names(names_of(own), names_of(morphs_of(pairing.source, source)));
      for (std::uint32_t target = 0; target < own.size(); ++target) {
        if (!targets[target] || is_driven[target] ||
            (own[target].name.empty() && !is_partner(source)))
          continue;
        is_driven[target] = true;
        morphs.push_back({node, target, source, *targets[target]});
      }
    }
  }
  return morphs;
}

std::vector<doc::Channel> move_channels(const Pairing& pairing, std::span<const MorphSource> morphs,
                                        const doc::Clip& clip) {
  if (clip.channels.empty()) return {};
  const std::vector<doc::Index> receivers = receivers_of(pairing);
  std::vector<doc::Channel> moved;
  for (const doc::Channel& channel : clip.channels) {
    for (const MorphSource& morph : morphs) {
      if (!is_from(morph, channel)) continue;
      moved.push_back(channel);
      moved.back().node = morph.node;
      moved.back().index = morph.target;
    }
    const bool is_on_node =
        channel.kind == doc::ChannelKind::visibility || channel.kind == doc::ChannelKind::property;
    if (!is_on_node || !receivers[*channel.node]) continue;
    moved.push_back(channel);
    moved.back().node = receivers[*channel.node];
  }
  return moved;
}

void list_leftovers(const Pairing& pairing, MergeCost& cost) {
  LeftoverLister(pairing, cost).run();
}

}  // namespace rigor::edit::retargeting
