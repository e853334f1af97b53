#include "report/scene/skins.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "report/scene/packing.hpp"
#include "rigor/analysis/detail/skinning.hpp"

namespace rigor::draw {
namespace {

/// A mesh under its default morph weights, and the step that its positions are rounded to.
struct RestShape {
  detail::Positions positions;
  int exponent = 0;
};

RestShape rest_shape(const Asset& asset, const Mesh& mesh, double precision) {
  const detail::Positions positions = detail::morphed_positions(asset, mesh);
  double extent = 0;
  for (const Vec3f& p : *positions) {
    extent = std::max(extent, length(cast<double>(p) - cast<double>(positions->front())));
  }
  // A mesh of one point has no size of its own.
  if (extent == 0) extent = length(cast<double>(positions->front())) + 1e-6;
  return {positions, step_exponent(extent * precision)};
}

void append_in_steps(Integers& out, const Vec3f& v, int exponent) {
  for (const float value : {v.x, v.y, v.z}) out.push_back(in_steps(value, exponent));
}

/// For each node, the morph targets that some clip drives.
std::map<std::uint32_t, std::set<std::uint32_t>> driven_targets(const Asset& asset) {
  std::map<std::uint32_t, std::set<std::uint32_t>> driven;
  for (const doc::Clip& clip : asset.clip_info) {
    for (const doc::Channel& channel : clip.channels) {
      if (channel.kind == doc::ChannelKind::morph_weight && channel.node)
        driven[*channel.node].insert(channel.index);
    }
  }
  return driven;
}

std::vector<std::string> morphs_json(Side& side, std::span<const OptionalVertex> vertices,
                                     std::span<const std::int64_t> exponents) {
  struct Offsets {
    Integers vertices;
    Integers steps;
  };
  std::map<std::uint32_t, std::set<std::uint32_t>> driven = driven_targets(side.asset);
  std::map<std::array<std::uint32_t, 2>, Offsets> found;  // By mesh and target.
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const OptionalVertex& vertex = vertices[i];
    if (!vertex) continue;
    const Mesh& mesh = side.asset.meshes[vertex->mesh];
    for (const std::uint32_t index : driven[mesh.node]) {
      if (!mesh.morph_targets || index >= mesh.morph_targets->size()) break;
      const doc::MorphTarget& target = (*mesh.morph_targets)[index];
      const auto moved = std::ranges::lower_bound(target.vertices, vertex->vertex);
      if (moved == target.vertices.end() || *moved != vertex->vertex) continue;
      Offsets& offsets = found[{vertex->mesh, index}];
      offsets.vertices.push_back(static_cast<std::int64_t>(i));
      append_in_steps(offsets.steps,
                      target.positions[static_cast<std::size_t>(moved - target.vertices.begin())],
                      static_cast<int>(exponents[i]));
    }
  }
  std::vector<std::string> morphs;
  for (const auto& [key, offsets] : found) {
    const Mesh& mesh = side.asset.meshes[key[0]];
    const std::uint32_t target = key[1];
    side.morphs.push_back(
        {mesh.node, target, target < mesh.morph_weights.size() ? mesh.morph_weights[target] : 0});
    morphs.push_back(fmt::format(R"({{"vertices":{},"offsets":{}}})",
                                 json_differences(offsets.vertices),
                                 json_differences(offsets.steps, 3)));
  }
  return morphs;
}

/// The place of a palette entry's node in `side`, then the twelve numbers of its inverse bind.
std::string entry_json(Side& side, const Mesh& mesh, std::size_t entry) {
  const std::size_t place = side.follow(detail::palette_nodes(side.asset, mesh)[entry]);
  const Affined bind = mul(cast<double>(detail::inverse_bind(side.asset, mesh, entry)),
                           inverse(to_affine(side.turns[place])));
  std::vector<double> numbers;
  for (const Vec3d& row : {bind.x, bind.y, bind.z, bind.origin}) {
    for (const double value : {row.x, row.y, row.z})
      numbers.push_back(detail::is_finite(value) ? value : 0);
  }
  return fmt::format("[{},{:.7g}]", place, fmt::join(numbers, ","));
}

}  // namespace

std::string shape_json(Side& side, std::span<const OptionalVertex> vertices, double precision) {
  std::map<std::uint32_t, RestShape> shapes;
  Integers exponents;
  Integers positions;
  for (const OptionalVertex& vertex : vertices) {
    if (!vertex) {
      exponents.push_back(0);
      append_in_steps(positions, {}, 0);
      continue;
    }
    RestShape& shape = shapes[vertex->mesh];
    if (!shape.positions)
      shape = rest_shape(side.asset, side.asset.meshes[vertex->mesh], precision);
    exponents.push_back(shape.exponent);
    append_in_steps(positions, (*shape.positions)[vertex->vertex], shape.exponent);
  }
  return fmt::format(R"({{"exponents":{},"positions":{},"morphs":[{}]}})",
                     json_differences(exponents), json_differences(positions, 3),
                     fmt::join(morphs_json(side, vertices, exponents), ","));
}

std::string weights_json(Side& side, std::span<const OptionalVertex> vertices,
                         const WeightLimit& limit, double precision) {
  const int exponent = step_exponent(precision * 4);
  std::map<std::uint32_t, std::shared_ptr<const detail::InfluenceSets>> limited;
  // By skin and entry. A rigid mesh's node stands for its skin, counted on from the real ones.
  std::map<std::array<std::size_t, 2>, std::size_t> known;
  std::vector<std::string> palette;
  Integers counts;
  Integers entries;
  Integers weights;
  for (const OptionalVertex& vertex : vertices) {
    counts.push_back(0);
    if (!vertex) continue;
    const Mesh& mesh = side.asset.meshes[vertex->mesh];
    auto& sets = limited[vertex->mesh];
    if (mesh.skin && !sets) sets = detail::limited_weights(mesh, limit);
    const std::size_t skin = mesh.skin ? *mesh.skin : side.asset.skins.size() + mesh.node;
    // It is the running sum that is rounded, so that weights which sum to 1 still do.
    double sum = 0;
    detail::for_each_weight(sets.get(), vertex->vertex, [&](std::uint16_t entry, float weight) {
      const auto [place, is_new] = known.try_emplace({skin, entry}, palette.size());
      if (is_new) palette.push_back(entry_json(side, mesh, entry));
      ++counts.back();
      entries.push_back(static_cast<std::int64_t>(place->second));
      weights.push_back(in_steps(sum + weight, exponent) - in_steps(sum, exponent));
      sum += weight;
    });
  }
  return fmt::format(R"({{"palette":[{}],"counts":{},"entries":{},"exponent":{},"weights":{}}})",
                     fmt::join(palette, ","), json_list(counts), json_list(entries), exponent,
                     json_list(weights));
}

}  // namespace rigor::draw
