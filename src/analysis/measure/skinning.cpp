#include "rigor/analysis/detail/skinning.hpp"

#include <algorithm>

#include "rigor/edit/detail/control_points.hpp"

namespace rigor::detail {
namespace {

bool morphs(const doc::Channel& channel, const Mesh& mesh) {
  return channel.kind == doc::ChannelKind::morph_weight && channel.node == mesh.node &&
         channel.index < mesh.morph_targets->size();
}

Keys<double> keys_of(const doc::Channel& channel) {
  return {channel.interpolation, channel.times, channel.values};
}

std::vector<float> default_morph_weights(const Mesh& mesh) {
  std::vector<float> weights = mesh.morph_weights;
  weights.resize(mesh.morph_targets->size());
  return weights;
}

/// No value of the channel is further from `centre` than this.
double furthest_from(const doc::Channel& channel, double centre) {
  double furthest = 0;
  for_each_control_point(keys_of(channel),
                         [&](double value) { furthest = std::max(furthest, abs(value - centre)); });
  return furthest;
}

}  // namespace

void skin_vertices(std::span<const Vec3f> positions, const InfluenceSets* sets, std::size_t first,
                   std::span<const Float3x4> palette, std::span<Vec3f> out,
                   std::vector<Vec3f>& scratch) {
  if (sets == nullptr) return transform_points(positions, to_affine(palette[0]), out);
  const auto set = [&](std::size_t index) {
    return std::span((*sets)[index]).subspan(first, positions.size());
  };
  deform({.positions = positions, .influences = set(0)}, palette, out);
  for (std::size_t index = 1; index < sets->size(); ++index) {
    scratch.resize(positions.size());
    deform({.positions = positions, .influences = set(index)}, palette, scratch);
    for (std::size_t i = 0; i < out.size(); ++i) out[i] += scratch[i];
  }
}

std::vector<Vec3f> posed_vertices(const Asset& asset, const Mesh& mesh,
                                  std::span<const Vec3f> positions, const InfluenceSets* sets,
                                  std::span<const Affinef> world) {
  std::vector<Float3x4> palette;
  for (const std::uint32_t node : palette_nodes(asset, mesh)) {
    palette.push_back(to_float3x4(mul(inverse_bind(asset, mesh, palette.size()), world[node])));
  }
  std::vector<Vec3f> posed(positions.size());
  std::vector<Vec3f> scratch;
  skin_vertices(positions, sets, 0, palette, posed, scratch);
  return posed;
}

std::vector<float> morph_weights_at(const Asset& asset, const Mesh& mesh, const Moment& moment) {
  if (!mesh.morph_targets) return {};
  std::vector<float> weights = default_morph_weights(mesh);
  if (moment.clip) {
    for (const doc::Channel& channel : asset.clip_info[*moment.clip].channels) {
      if (!morphs(channel, mesh)) continue;
      weights[channel.index] = static_cast<float>(keys_of(channel).at(moment.time));
    }
  }
  return weights;
}

Positions morphed_positions(const Asset& asset, const Mesh& mesh, const Moment& moment) {
  const std::vector<float> weights = morph_weights_at(asset, mesh, moment);
  if (std::ranges::all_of(weights, [](float weight) { return weight == 0; })) return mesh.positions;

  std::vector<Vec3f> positions = *mesh.positions;
  for (std::size_t index = 0; index < weights.size(); ++index) {
    const doc::MorphTarget& target = (*mesh.morph_targets)[index];
    for (std::size_t i = 0; weights[index] != 0 && i < target.positions.size(); ++i) {
      positions[target.vertices[i]] += target.positions[i] * weights[index];
    }
  }
  return std::make_shared<const std::vector<Vec3f>>(std::move(positions));
}

std::vector<float> morph_ranges(const Asset& asset, const Mesh& mesh) {
  if (!mesh.morph_targets) return {};
  const std::vector<float> defaults = default_morph_weights(mesh);
  std::vector<double> swings(defaults.size());
  bool is_animated = false;
  for (const doc::Clip& clip : asset.clip_info) {
    for (const doc::Channel& channel : clip.channels) {
      if (!morphs(channel, mesh)) continue;
      is_animated = true;
      double& swing = swings[channel.index];
      swing = std::max(swing, furthest_from(channel, defaults[channel.index]));
    }
  }
  std::vector<float> ranges(is_animated ? mesh.positions->size() : 0);
  for (std::size_t index = 0; index < swings.size(); ++index) {
    const doc::MorphTarget& target = (*mesh.morph_targets)[index];
    for (std::size_t i = 0; swings[index] > 0 && i < target.positions.size(); ++i) {
      ranges[target.vertices[i]] += static_cast<float>(swings[index]) * length(target.positions[i]);
    }
  }
  return ranges;
}

}  // namespace rigor::detail
