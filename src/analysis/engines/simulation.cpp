#include "rigor/analysis/detail/simulation.hpp"

#include <algorithm>
#include <set>

#include "measure/asset_facts.hpp"

namespace rigor::detail {
namespace {

/// The rotation that Unreal reads from axes which may shear. It takes the quaternion from the trace
/// when that is positive, and otherwise from the greatest element of the diagonal. The choice
/// changes the answer under shear, so `from_rotation_matrix` cannot stand in for this.
Quatf unreal_rotation(const Mat3f& m) {
  if (min_abs(row_lengths(m)) == 0) return {};
  const Vec3f skew{m.y.z - m.z.y, m.z.x - m.x.z, m.x.y - m.y.x};
  const float trace = m.x.x + m.y.y + m.z.z;
  if (trace > 0) return normalize(quat(skew, trace + 1));

  std::size_t i = m.y.y > m.x.x ? 1 : 0;
  if (m.z.z > m[i][i]) i = 2;
  Vec3f axis = m[i] + transpose(m)[i];
  axis[i] = 1 + 2 * m[i][i] - trace;
  return normalize(quat(axis, skew[i]));
}

bool has_negative_part(const Vec3f& v) { return v.x < 0 || v.y < 0 || v.z < 0; }

/// One joint's share of a vertex.
struct Influence {
  std::uint16_t entry = 0;
  float weight = 0;
};

/// The influences that an engine keeps of one vertex, as they are in the mesh. Returns whether any
/// was dropped.
bool keep_influences(const InfluenceSets& sets, std::size_t vertex, const WeightLimit& limit,
                     std::vector<Influence>& kept) {
  kept.clear();
  for (const std::vector<Influences>& set : sets) {
    for (std::size_t i = 0; i < 4; ++i) {
      kept.push_back({set[vertex].entries[i], set[vertex].weights[i]});
    }
  }
  if (limit.per_vertex == 0 || kept.size() <= limit.per_vertex) return false;
  if (limit.keeps_heaviest && !std::ranges::is_sorted(kept, std::greater{}, &Influence::weight)) {
    std::ranges::stable_sort(kept, std::greater{}, &Influence::weight);
  }
  const bool drops = std::any_of(kept.begin() + limit.per_vertex, kept.end(),
                                 [](const Influence& one) { return one.weight > 0; });
  kept.resize(limit.per_vertex);
  return drops;
}

/// The limit with the fewest demands that gives the asset the same weights.
WeightLimit simplest_limit(const Asset& asset, const WeightLimit& limit) {
  std::set<const InfluenceSets*> seen;
  std::array<WeightLimit, 3> simpler{
      {{}, {limit.per_vertex}, {limit.per_vertex, limit.keeps_heaviest}}};
  std::array<bool, 3> is_alike{true, true, true};
  for (const Mesh& mesh : asset.meshes) {
    if (!mesh.skin || !seen.insert(mesh.influences.get()).second) continue;
    const auto wanted = limited_weights(mesh, limit);
    for (std::size_t i = 0; i < simpler.size(); ++i) {
      const auto got = limited_weights(mesh, simpler[i]);
      is_alike[i] &=
          got == wanted || std::ranges::equal(*got, *wanted, [](const auto& a, const auto& b) {
            return std::ranges::equal(a, b, [](const Influences& x, const Influences& y) {
              return x.entries == y.entries && x.weights == y.weights;
            });
          });
    }
  }
  const auto first = static_cast<std::size_t>(std::ranges::find(is_alike, true) - is_alike.begin());
  return first < simpler.size() ? simpler[first] : limit;
}

}  // namespace

Simulation simulation_of(const Asset& asset, Engine engine) {
  const EngineProfile& profile = profile_of(engine);
  return {.product = simplest_product(asset, profile.product),
          .weights = simplest_limit(asset, profile.weights),
          .nlerp = profile.turns_by_nlerp && !asset.clips.empty()};
}

std::optional<EngineProduct> simplest_product(const Asset& asset, EngineProduct product) {
  const auto follows = [&](ScaleRule rule) {
    return std::ranges::all_of(asset.skeleton.joints(), [&](const Joint& joint) {
      return joint.parent == no_parent || joint.rule == rule;
    });
  };
  if (product == EngineProduct::matrices && follows(ScaleRule::classic)) return std::nullopt;

  const ScalesUsed used = scales_used(asset);
  if (!used.any) return std::nullopt;
  const bool has_matrix = std::ranges::any_of(
      asset.skeleton.joints(), [](const Joint& joint) { return joint.shear != Mat3f{}; });
  if (!used.negative && !has_matrix && product != EngineProduct::matrices)
    product = EngineProduct::vqv;
  if (product != EngineProduct::unreal && follows(rule_of(product))) return std::nullopt;

  // Uniform scales commute with rotations, so only compensation can tell the rules apart.
  const bool compensates =
      std::ranges::count(asset.skeleton.joints(), ScaleRule::compensate, &Joint::rule) > 0;
  return used.uneven || compensates ? std::optional(product) : std::nullopt;
}

VQVf unreal_product(const VQVf& child, const VQVf& parent) {
  VQVf world = mul<ScaleRule::softimage>(child, parent);
  if (!has_negative_part(child.scale) && !has_negative_part(parent.scale)) return world;
  const Affinef matrix = mul(to_affine(child), to_affine(parent));
  const Mat3f unit_axes{normalize(matrix.x), normalize(matrix.y), normalize(matrix.z)};
  world.rotation = unreal_rotation(scale_rows(sign(world.scale), unit_axes));
  return world;
}

std::shared_ptr<const InfluenceSets> limited_weights(const Mesh& mesh, const WeightLimit& limit) {
  if (!mesh.skin) return mesh.influences;
  const InfluenceSets& sets = *mesh.influences;
  const std::size_t slots = limit.per_vertex == 0
                                ? 4 * sets.size()
                                : std::min<std::size_t>(limit.per_vertex, 4 * sets.size());
  const bool keeps_sums = !limit.normalizes && mesh.weight_sums;
  if (slots == 4 * sets.size() && !keeps_sums) return mesh.influences;

  const std::size_t count = mesh.positions->size();
  InfluenceSets limited((slots + 3) / 4, std::vector<Influences>(count, {.weights = {}}));
  bool changes = keeps_sums;
  std::vector<Influence> kept;
  for (std::size_t vertex = 0; vertex < count; ++vertex) {
    const bool drops = keep_influences(sets, vertex, limit, kept);
    changes |= drops;
    float factor = keeps_sums ? (*mesh.weight_sums)[vertex] : 1;
    if (drops && limit.normalizes) {
      float total = 0;
      for (const Influence& one : kept) total += one.weight;
      if (total == 0) kept[0].weight = total = 1;
      factor = 1 / total;
    }
    for (std::size_t i = 0; i < kept.size(); ++i) {
      limited[i / 4][vertex].entries[i % 4] = kept[i].entry;
      limited[i / 4][vertex].weights[i % 4] = kept[i].weight * factor;
    }
  }
  return changes ? std::make_shared<const InfluenceSets>(std::move(limited)) : mesh.influences;
}

}  // namespace rigor::detail
