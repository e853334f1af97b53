/// The parts of an engine's behaviour that move joints and vertices.
#pragma once

#include "rigor/analysis/engines.hpp"
#include "rigor/io/asset.hpp"

namespace rigor::detail {

/// With no engine named, all are judged.
[[nodiscard]] inline std::vector<Engine> or_all_engines(const std::vector<Engine>& named) {
  return named.empty() ? std::vector(named_engines.begin(), named_engines.end()) : named;
}

/// How to play an asset. The default is as it was authored.
struct Simulation {
  std::optional<EngineProduct> product{};  ///< Empty follows each node's own rule.
  WeightLimit weights{};
  /// Replaces each world matrix with the nearest VQV: the best that a bake for a VQV engine can do.
  bool without_shear = false;
  bool nlerp = false;  ///< As `EngineProfile::turns_by_nlerp`.
  double fps = 0;      ///< The rate at which clips are resampled. 0 keeps their keys.

  [[nodiscard]] Simulation at(double rate) const {
    return {product, weights, without_shear, nlerp, rate};
  }

  /// Whether the two give the same poses, whatever they make of the weights.
  [[nodiscard]] bool poses_as(Simulation other) const {
    other.weights = weights;
    return *this == other;
  }

  friend bool operator==(const Simulation&, const Simulation&) = default;
};

/// The simulation with the fewest departures that plays `asset` as `engine` does, so that engines
/// which agree on it are played once. It does not resample.
[[nodiscard]] Simulation simulation_of(const Asset& asset, Engine engine);

/// The clip's tracks as the simulation's importer leaves them.
[[nodiscard]] std::vector<Track> imported_tracks(const doc::Clip& clip, const Simulation& how);

/// Whether resampling at `fps` can change the motion: some key is off its frames, or is cubic.
[[nodiscard]] bool is_changed_by_resampling(const Asset& asset, double fps);

/// The rule that `product` follows where no scale is negative.
[[nodiscard]] constexpr ScaleRule rule_of(EngineProduct product) {
  if (product == EngineProduct::matrices) return ScaleRule::classic;
  return product == EngineProduct::aligned_vqv ? ScaleRule::aligned : ScaleRule::softimage;
}

/// The product that gives the same poses of `asset` as `product` does, and is the cheapest to play.
/// Empty if those are the authored poses.
[[nodiscard]] std::optional<EngineProduct> simplest_product(const Asset& asset,
                                                            EngineProduct product);

/// Applies `child`, then `parent`, as Unreal's `FTransform` does.
[[nodiscard]] VQVf unreal_product(const VQVf& child, const VQVf& parent);

/// As `Mesh::influences`.
using InfluenceSets = std::vector<std::vector<Influences>>;

/// Calls `visit(entry, weight)` for each palette entry that moves a skinned vertex.
template <class Visit>
void for_each_influence(const InfluenceSets& sets, std::size_t vertex, Visit visit) {
  for (const std::vector<Influences>& set : sets) {
    const Influences& four = set[vertex];
    for (std::size_t i = 0; i < 4; ++i) {
      if (four.weights[i] > 0) visit(four.entries[i], four.weights[i]);
    }
  }
}

/// The weights of `mesh` that an engine uses. They are the mesh's own pointer if it uses them all,
/// unchanged.
[[nodiscard]] std::shared_ptr<const InfluenceSets> limited_weights(const Mesh& mesh,
                                                                   const WeightLimit& limit);

}  // namespace rigor::detail
