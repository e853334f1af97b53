#include <charconv>
#include <deque>

#include "gltf/extensions.hpp"
#include "gltf/targets.hpp"
#include "gltf/write/morph_weights.hpp"
#include "gltf/write/writing.hpp"

namespace rigor::gltf {
namespace {

/// What one glTF channel holds: a track, a channel, or all the morph weights of a node.
struct Curve {
  doc::Index node;
  std::string property;  ///< As in `Target`.
  doc::Index channel;    ///< In the source's animation, for a channel that rigor does not model.
  Interpolation interpolation;
  const std::vector<float>* times;
  const std::vector<float>* values;
  std::size_t width;  ///< Of an element of the accessor.

  [[nodiscard]] bool has_keys_of(const Curve& other) const {
    return interpolation == other.interpolation && *times == *other.times &&
           *values == *other.values;
  }
};

/// The curves of a clip, which must outlive them.
struct Curves {
  Curves(const Document& document, const doc::Clip& clip) {
    for (const Track& track : clip.tracks) {
      add(track.joint, std::string(part_names[static_cast<std::size_t>(track.part)]), track,
          components(track.part));
    }
    std::map<std::uint32_t, std::vector<const doc::Channel*>> morphs;
    for (const doc::Channel& channel : clip.channels) {
      const std::size_t width = channel.width <= 4 ? channel.width : 1;
      switch (channel.kind) {
        case doc::ChannelKind::morph_weight: morphs[*channel.node].push_back(&channel); break;
        case doc::ChannelKind::visibility:
          add(channel.node, std::string(visible_property), channel, 1);
          break;
        case doc::ChannelKind::property:
          add(channel.node, extra_property(channel.name), channel, width);
          break;
        case doc::ChannelKind::other: add(channel.node, {}, channel, width).channel = channel.index;
      }
    }
    for (const auto& [node, channels] : morphs) {
      merged.push_back(
          merge_morph_weights(channels, morph_weights_of(document, document.nodes[node])));
      add(node, std::string(weights_property), merged.back(), 1);
    }
  }

  template <class Keyed>
  Curve& add(doc::Index node, std::string property, const Keyed& keys, std::size_t width) {
    list.push_back(
        {node, std::move(property), {}, keys.interpolation, &keys.times, &keys.values, width});
    return list.back();
  }

  std::vector<Curve> list;
  std::deque<doc::Channel> merged;
};

/// A channel of the output.
struct Pairing {
  const Curve* before = nullptr;  ///< Null if it is new, or if the reader could not read it.
  const Curve* after = nullptr;   ///< Null if it was removed, or could not be read.
};

class AnimationWriter {
 public:
  /// `before` has no provenance if the clip is new.
  AnimationWriter(Writing& writing, const Slot& record, const doc::Clip& clip,
                  const doc::Clip& before)
      : writing_(writing),
        record_(record),
        source_(before.provenance ? writing.source_root["animations"].at(before.provenance.index)
                                  : Field()),
        curves_(writing.document, clip),
        old_curves_(writing.original, before) {
    if (writing.avoids(pointer_name))
      std::erase_if(curves_.list, [](const Curve& curve) {
        return Target{0, curve.property}.extra().has_value();
      });
  }

  /// `stands_for` has, for each node, the source's nodes whose channels it may take over.
  void write(const std::vector<std::vector<std::uint32_t>>& stands_for) {
    const std::vector<Pairing> pairings = pair_with_source(stands_for);
    const Field old_channels = source_["channels"];
    std::vector<Json> channels;
    std::vector<std::size_t> kept;  // Which pairing each of `channels` is.
    for (std::size_t i = 0; i < pairings.size(); ++i) {
      if (pairings[i].before && !pairings[i].after) continue;
      Json channel = i < old_channels.size() ? Json(old_channels.at(i)) : Json();
      if (!aim(channel, pairings[i].after)) continue;
      channels.push_back(std::move(channel));
      kept.push_back(i);
    }

    // A sampler stays as it is if any channel still plays it. Otherwise the first to change takes
    // it.
    for (const Field& sampler : source_["samplers"].elements()) samplers_.emplace_back(sampler);
    in_use_.resize(samplers_.size());
    std::vector<std::size_t> sampler_of(channels.size());
    const auto is_unchanged = [](const Pairing& p) {
      return !p.after || (p.before && p.after->has_keys_of(*p.before));
    };
    for (std::size_t i = 0; i < channels.size(); ++i) {
      if (!is_unchanged(pairings[kept[i]])) continue;
      sampler_of[i] = channels[i].root()["sampler"].count();
      in_use_[sampler_of[i]] = true;
      const Slot interpolation = samplers_[sampler_of[i]]["interpolation"];
      if (interpolation.field().is_count()) interpolation.erase();  // The reader mended it.
    }
    for (std::size_t i = 0; i < channels.size(); ++i) {
      if (is_unchanged(pairings[kept[i]])) continue;
      sampler_of[i] = write_sampler(channels[i].root()["sampler"], pairings[kept[i]]);
    }
    store(channels, sampler_of);
  }

 private:
  /// The source's channels in their order, then new ones.
  std::vector<Pairing> pair_with_source(const std::vector<std::vector<std::uint32_t>>& stands_for) {
    const Field channels = source_["channels"];
    std::vector<Pairing> pairings(channels.size());
    std::map<Target, std::size_t> by_target;
    for (std::size_t i = 0; i < pairings.size(); ++i) {
      if (auto target = channel_target(channels.at(i), writing_.source_root["nodes"])) {
        by_target.emplace(*std::move(target), i);
      }
    }
    for (const Curve& old : old_curves_.list) {
      if (old.channel) {
        pairings[*old.channel].before = &old;
      } else if (const auto found = by_target.find({*old.node, old.property});
                 found != by_target.end()) {
        pairings[found->second].before = &old;  // A property that was in the extras has none.
      }
    }

    const auto claim = [&](std::size_t index, const Curve& curve) {
      const bool is_free = index < channels.size() && !pairings[index].after;
      if (is_free) pairings[index].after = &curve;
      return is_free;
    };
    const auto claim_for_node = [&](const Curve& curve) {
      return std::ranges::any_of(stands_for[*curve.node], [&](std::uint32_t node) {
        const auto found = by_target.find({node, curve.property});
        return found != by_target.end() && claim(found->second, curve);
      });
    };
    // Nodes of the source have first claim to their own channels.
    for (const bool own : {true, false}) {
      for (const Curve& curve : curves_.list) {
        if (curve.channel) {
          if (own && !claim(*curve.channel, curve)) warn_of_foreign_channel();
          continue;
        }
        const doc::Node& node = writing_.document.nodes[*curve.node];
        if (writing_.source_index(node, writing_.original.nodes).has_value() != own) continue;
        if (!claim_for_node(curve)) pairings.push_back({.after = &curve});
      }
    }
    return pairings;
  }

  void warn_of_foreign_channel() {
    writing_.warn(
        WarningKind::property, Severity::loss, record_.field().place(),
        "a channel that animates something of another file, such as a material, is dropped");
  }

  /// Points a channel at its target's place in the output. False if that was removed.
  bool aim(Json& channel, const Curve* curve) {
    const Slot target = channel["target"];
    const Slot pointer = target.extension(pointer_name)["pointer"];
    if (curve && !curve->channel) {
      const bool is_core = Target{0, curve->property}.part() || curve->property == weights_property;
      if (is_core && (!pointer.field() || writing_.avoids(pointer_name))) {
        target.extension(pointer_name).erase();
        target["node"].set(*curve->node);
        target["path"].set(curve->property);
      } else {
        target["path"].set("pointer");
        pointer.set("/nodes/" + std::to_string(*curve->node) + '/' + curve->property);
      }
      return true;
    }
    if (pointer.field()) return !writing_.avoids(pointer_name) && renumber_pointer(pointer);
    const Field node = target["node"].field();
    if (!node) return true;
    const doc::Index moved = writing_.renumberings["nodes"].new_index[node.count()];
    if (moved) target["node"].set(*moved);
    return moved.has_value();
  }

  bool renumber_pointer(const Slot& pointer) {
    const std::string text = pointer.field().text();
    for (const auto& [list, renumbering] : writing_.renumberings) {
      const std::string prefix = '/' + std::string(list) + '/';
      if (!text.starts_with(prefix)) continue;
      std::size_t index = SIZE_MAX;
      const char* rest =
          std::from_chars(&text[prefix.size()], text.data() + text.size(), index).ptr;
      if (index >= renumbering.new_index.size()) break;
      if (!renumbering.new_index[index]) return false;
      pointer.set(prefix + std::to_string(*renumbering.new_index[index]) + rest);
    }
    return true;
  }

  /// Returns its index in `samplers_`.
  std::size_t write_sampler(const Field& old_index, const Pairing& pairing) {
    std::size_t index = old_index ? old_index.count() : samplers_.size();
    if (index == samplers_.size() || in_use_[index]) {
      samplers_.push_back(old_index ? Json(source_["samplers"].at(index)) : Json());
      index = samplers_.size() - 1;
    }
    in_use_.resize(samplers_.size());
    in_use_[index] = true;

    Json& sampler = samplers_[index];
    const Curve& curve = *pairing.after;
    AccessorWriter& accessors = writing_.accessors;
    const Field old_input = sampler.root()["input"];
    // The reader mends repeated times, so equal times may still be more in the file.
    const bool keeps_times =
        pairing.before && *pairing.before->times == *curve.times &&
        old_input.element_of(writing_.source_root["accessors"])["count"].count() ==
            curve.times->size();
    if (!keeps_times) accessors.write(sampler["input"], *curve.times, 1, Use::times);

    if (curve.property == visible_property) {
      write_visibility(sampler, curve);
      return index;
    }
    std::size_t width = curve.width;
    if (curve.channel && pairing.before) {
      const Field old = sampler.root()["output"].element_of(writing_.source_root["accessors"]);
      if (old["type"].text() == "SCALAR") width = 1;
    }
    accessors.write(sampler["output"], *curve.values, width, Use::data);
    sampler["interpolation"].set_or_erase(
        curve.interpolation != Interpolation::linear,
        interpolation_names[static_cast<std::size_t>(curve.interpolation)]);
    return index;
  }

  /// glTF has a boolean as steps of one byte.
  void write_visibility(Json& sampler, const Curve& curve) {
    const std::size_t per_key = values_per_key(curve.interpolation);
    std::vector<std::uint8_t> shown;
    for (std::size_t i = per_key / 2; i < curve.values->size(); i += per_key) {
      shown.push_back((*curve.values)[i] != 0 ? 1 : 0);
    }
    writing_.accessors.write<std::uint8_t>(sampler["output"], shown, 1, Use::data);
    sampler["interpolation"].set("STEP");
  }

  /// Leaves out the samplers that are no longer played.
  void store(std::vector<Json>& channels, std::span<const std::size_t> sampler_of) {
    record_["samplers"].set_or_erase(!channels.empty(), Json::array());
    record_["channels"].set_or_erase(!channels.empty(), Json::array());
    std::vector<std::size_t> new_index(samplers_.size());
    for (std::size_t i = 0; i < samplers_.size(); ++i) {
      if (in_use_[i]) new_index[i] = record_["samplers"].append(std::move(samplers_[i]));
    }
    for (std::size_t i = 0; i < channels.size(); ++i) {
      channels[i]["sampler"].set(new_index[sampler_of[i]]);
      record_["channels"].append(std::move(channels[i]));
    }
  }

  Writing& writing_;
  const Slot& record_;
  Field source_;
  Curves curves_;
  Curves old_curves_;
  std::vector<Json> samplers_;
  std::vector<bool> in_use_;
};

/// A node of the source stands for itself. A new one stands for its children, because an edit that
/// puts a node above another often moves that one's tracks up to it.
std::vector<std::vector<std::uint32_t>> find_stand_ins(const Writing& writing) {
  const std::vector<doc::Node>& nodes = writing.document.nodes;
  std::vector<std::vector<std::uint32_t>> stands_for(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    const doc::Index old = writing.source_index(nodes[i], writing.original.nodes);
    if (!old) continue;
    stands_for[i] = {*old};
    const auto parent = static_cast<std::size_t>(nodes[i].parent);
    if (parent < nodes.size() && !writing.source_index(nodes[parent], writing.original.nodes)) {
      stands_for[parent].push_back(*old);
    }
  }
  return stands_for;
}

void write_events(const Slot& list, std::span<const doc::Event> events) {
  list.erase();
  for (const auto& [time, name] : events) {
    Json event;
    event["time"].set(time);
    event["name"].set(name);
    list.append(std::move(event));
  }
}

/// For a file that cannot have pointer channels. Only rigor reads these.
void write_property_channels(const Slot& list, std::span<const doc::Channel> channels) {
  for (const doc::Channel& channel : channels) {
    if (channel.kind != doc::ChannelKind::property) continue;
    Json record;
    record["node"].set(*channel.node);
    record["name"].set(channel.name);
    record["interpolation"].set(
        interpolation_names[static_cast<std::size_t>(channel.interpolation)]);
    record["times"].set(Json::array(channel.times));
    record["values"].set(Json::array(channel.values));
    list.append(std::move(record));
  }
}

}  // namespace

void write_clips(Writing& writing) {
  const std::vector<std::vector<std::uint32_t>> stands_for = find_stand_ins(writing);
  writing.write_list(writing.file.json["animations"], "animations", &Document::clips,
                     [&](const Slot& record, const doc::Clip& clip, const doc::Clip& before, auto) {
                       AnimationWriter(writing, record, clip, before).write(stands_for);
                       const Slot properties = record["extras"][channels_key];
                       if (record.field().find("extras").find(channels_key)) properties.erase();
                       if (writing.avoids(pointer_name))
                         write_property_channels(properties, clip.channels);
                       if (clip.events != before.events)
                         write_events(record["extras"][events_key], clip.events);
                     });
}

}  // namespace rigor::gltf
