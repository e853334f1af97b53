#include "rigor/document/editing.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "rigor/document/detail/copy_material.hpp"
#include "rigor/document/detail/hidden_meshes.hpp"
#include "rigor/document/detail/pass_down.hpp"
#include "rigor/document/detail/places.hpp"
#include "rigor/tracks/transform.hpp"

namespace rigor {
namespace {

/// These functions need a document whose indices are in range.
std::size_t checked_index(std::size_t index, std::size_t size) {
  RIGOR_REQUIRE(index < size);
  return index;
}

/// Keeps the elements that `for_each_reference` reaches or that `stays`, and renumbers the
/// references. `for_each_reference(visit)` calls `visit` on every `Index` into `list`.
template <class Element, class ForEachReference>
void keep_referenced(std::vector<Element>& list, bool source_elements_stay,
                     ForEachReference for_each_reference) {
  std::vector<bool> used(list.size());
  for_each_reference([&](const doc::Index& index) {
    if (index) used[checked_index(*index, used.size())] = true;
  });
  std::vector<Element> kept;
  std::vector<std::uint32_t> new_index(list.size());
  for (std::size_t i = 0; i < list.size(); ++i) {
    new_index[i] = static_cast<std::uint32_t>(kept.size());
    if (used[i] || (source_elements_stay && list[i].provenance)) kept.push_back(std::move(list[i]));
  }
  list = std::move(kept);
  for_each_reference([&](doc::Index& index) {
    if (index) index = new_index[*index];
  });
}

template <class Element>
std::uint32_t find_or_add(std::vector<Element>& list, Element element) {
  const auto index = std::ranges::find(list, element) - list.begin();
  if (index == std::ssize(list)) list.push_back(std::move(element));
  return static_cast<std::uint32_t>(index);
}

/// Whether the source has something that rigor does not model, and that might name a material, a
/// texture or an image.
bool may_use_looks(const Document& document) {
  const auto is_other = [](const doc::Channel& c) { return c.kind == doc::ChannelKind::other; };
  return !document.extensions.empty() ||
         std::ranges::any_of(document.clips, [&](const doc::Clip& clip) {
           return std::ranges::any_of(clip.channels, is_other);
         });
}

}  // namespace

std::optional<Error> keep_nodes(Document& document, std::span<const std::uint32_t> order) {
  std::vector<doc::Node>& nodes = document.nodes;
  std::vector<doc::Index> new_index(nodes.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) {
    if (order[i] >= nodes.size() || new_index[order[i]]) {
      return error_at(detail::place_of("nodes", order[i]), "is out of range, or is listed twice");
    }
    new_index[order[i]] = i;
  }
  const auto goes = [&](std::uint32_t node) {
    return !new_index[checked_index(node, new_index.size())];
  };
  for (const doc::Skin& skin : document.skins) {
    if (const auto lost = std::ranges::find_if(skin.joints, goes); lost != skin.joints.end()) {
      return error_at(detail::place_of("nodes", *lost, nodes[*lost].name),
                      "cannot be removed, because it is a joint of a skin");
    }
  }

  // For each node, the nearest that stays, from itself upwards.
  const std::vector<doc::Index> nearest =
      detail::pass_down(nodes, doc::Index(), [&](std::size_t node, doc::Index above) {
        return new_index[node] ? new_index[node] : above;
      });
  std::vector<doc::Node> kept;
  kept.reserve(order.size());
  for (const std::uint32_t old : order) {
    doc::Node& node = kept.emplace_back(std::move(nodes[old]));
    const auto parent = static_cast<std::size_t>(node.parent);
    const bool has_parent = parent < nearest.size() && nearest[parent];
    node.parent = has_parent ? static_cast<std::int32_t>(*nearest[parent]) : no_parent;
  }
  nodes = std::move(kept);

  for (doc::Skin& skin : document.skins) {
    for (std::uint32_t& joint : skin.joints) joint = *new_index[joint];
    if (skin.root) skin.root = goes(*skin.root) ? nearest[*skin.root] : new_index[*skin.root];
  }
  for (doc::Clip& clip : document.clips) {
    std::erase_if(clip.tracks, [&](const Track& track) { return goes(track.joint); });
    std::erase_if(clip.channels, [&](const doc::Channel& c) { return c.node && goes(*c.node); });
    for (Track& track : clip.tracks) track.joint = *new_index[track.joint];
    for (doc::Channel& channel : clip.channels) {
      if (channel.node) channel.node = new_index[*channel.node];
    }
  }
  return {};
}

void remove_unused(Document& document) {
  const auto on_nodes = [&](doc::Index doc::Node::*member) {
    return [&document, member](auto visit) {
      for (doc::Node& node : document.nodes) visit(node.*member);
    };
  };
  keep_referenced(document.meshes, false, on_nodes(&doc::Node::mesh));
  keep_referenced(document.skins, false, on_nodes(&doc::Node::skin));
  keep_referenced(document.cameras, false, on_nodes(&doc::Node::camera));
  keep_referenced(document.lights, false, on_nodes(&doc::Node::light));

  const bool looks_stay = may_use_looks(document);
  keep_referenced(document.materials, looks_stay, [&](auto visit) {
    for (doc::Mesh& mesh : document.meshes) {
      for (doc::Primitive& primitive : mesh.primitives) visit(primitive.material);
    }
  });
  keep_referenced(document.textures, looks_stay, [&](auto visit) {
    for (doc::Material& material : document.materials) {
      for (const auto slot : doc::texture_slots) visit((material.*slot).texture);
    }
  });
  keep_referenced(document.images, looks_stay, [&](auto visit) {
    for (doc::Texture& texture : document.textures) visit(texture.image);
  });
}

std::uint32_t detail::copy_material(Document& document, const Document& source,
                                    std::uint32_t material) {
  doc::Material copy = source.materials[checked_index(material, source.materials.size())];
  for (const auto slot : doc::texture_slots) {
    doc::Index& index = (copy.*slot).texture;
    if (!index) continue;
    doc::Texture texture = source.textures[checked_index(*index, source.textures.size())];
    if (texture.image)
      texture.image = find_or_add(
          document.images, source.images[checked_index(*texture.image, source.images.size())]);
    index = find_or_add(document.textures, std::move(texture));
  }
  return find_or_add(document.materials, std::move(copy));
}

std::vector<bool> detail::hidden_nodes(std::span<const doc::Node> nodes,
                                       std::span<const doc::Clip> clips) {
  std::vector<bool> animated(nodes.size());
  for (const doc::Clip& clip : clips) {
    for (const doc::Channel& channel : clip.channels) {
      if (channel.kind != doc::ChannelKind::visibility) continue;
      RIGOR_REQUIRE(channel.node && *channel.node < nodes.size());
      animated[*channel.node] = true;
    }
  }
  return pass_down(nodes, false, [&](std::size_t node, bool above) {
    return above || (!nodes[node].visible && !animated[node]);
  });
}

void detail::detach_hidden_meshes(Document& document) {
  std::vector<doc::Node>& nodes = document.nodes;
  const std::vector<bool> hidden = hidden_nodes(nodes, document.clips);
  std::vector<std::size_t> detached;
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    if (!hidden[i] || !nodes[i].mesh) continue;
    nodes[i].mesh = nodes[i].skin = std::nullopt;
    nodes[i].morph_weights.clear();
    detached.push_back(i);
  }
  if (detached.empty()) return;
  for (doc::Clip& clip : document.clips) {
    std::erase_if(clip.channels, [&](const doc::Channel& channel) {
      return channel.kind == doc::ChannelKind::morph_weight && channel.node &&
             std::ranges::binary_search(detached, std::size_t{*channel.node});
    });
  }
  std::string place = detail::place_of("nodes", detached[0], nodes[detached[0]].name);
  if (detached.size() > 1) place += " and " + std::to_string(detached.size() - 1) + " more";
  document.warnings.push_back(
      {WarningKind::visibility, Severity::warning, place,
       "few engines can hide a node, so its hidden mesh is written but not attached to it"});
}

void fit_span_to_keys(doc::Clip& clip) {
  float start = std::numeric_limits<float>::max();
  float end = std::numeric_limits<float>::lowest();
  const auto cover = [&](const std::vector<float>& times) {
    if (times.empty()) return;
    start = std::min(start, times.front());
    end = std::max(end, times.back());
  };
  for (const Track& track : clip.tracks) cover(track.times);
  for (const doc::Channel& channel : clip.channels) cover(channel.times);
  clip.start = start <= end ? start : 0;
  clip.end = start <= end ? end : 0;
}

float apply_time_offset(doc::Clip& clip) {
  if (clip.time_offset == 0) return 0;
  const double offset = std::exchange(clip.time_offset, 0);
  const auto shifted = [&](float time) {
    constexpr double largest = std::numeric_limits<float>::max();
    return static_cast<float>(std::clamp(time + offset, -largest, largest));
  };
  double rounding = 0;
  const auto shift = [&](std::vector<float>& times) {
    const std::vector<float> before = times;
    shift_times(times, offset);
    for (std::size_t i = 0; i < times.size(); ++i) {
      rounding = std::max(rounding, std::abs(times[i] - offset - before[i]));
    }
  };
  for (Track& track : clip.tracks) shift(track.times);
  for (doc::Channel& channel : clip.channels) shift(channel.times);
  for (doc::Event& event : clip.events) event.time = shifted(event.time);
  clip.start = shifted(clip.start);
  clip.end = shifted(clip.end);
  return static_cast<float>(rounding);
}

std::vector<float> morph_weights_of(const Document& document, const doc::Node& node) {
  if (!node.mesh || !node.morph_weights.empty()) return node.morph_weights;
  RIGOR_REQUIRE(*node.mesh < document.meshes.size());
  const doc::Mesh& mesh = document.meshes[*node.mesh];
  std::vector<float> weights;
  weights.reserve(mesh.morphs.size());
  for (const doc::Morph& morph : mesh.morphs) weights.push_back(morph.weight);
  return weights;
}

std::vector<Joint> to_joints(std::span<const doc::Node> nodes) {
  std::vector<Joint> joints;
  joints.reserve(nodes.size());
  for (const doc::Node& node : nodes) {
    joints.push_back({node.name, node.parent, node.rule, cast<float>(node.rest), node.shear});
  }
  return joints;
}

}  // namespace rigor
