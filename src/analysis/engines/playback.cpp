#include "rigor/analysis/playback.hpp"

#include "rigor/analysis/detail/pose_player.hpp"
#include "rigor/analysis/detail/skinning.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor {

struct Playback::State {
  State(const Asset& played, const detail::Simulation& simulation)
      : asset(played),
        limit(simulation.weights),
        player(played, simulation, {}),
        weights(played.meshes.size()) {}

  const Asset& asset;
  WeightLimit limit;
  detail::PosePlayer player;
  std::vector<std::shared_ptr<const detail::InfluenceSets>> weights;  ///< Filled on first use.
};

Playback::Playback(std::unique_ptr<State> state) : state_(std::move(state)) {}
Playback::Playback(Playback&&) noexcept = default;
Playback& Playback::operator=(Playback&&) noexcept = default;
Playback::~Playback() = default;

Result<Playback> Playback::start(const Asset& asset, std::optional<Engine> engine) {
  return detail::catch_refusal(asset.path, [&] {
    const detail::Simulation simulation =
        engine ? detail::simulation_of(asset, *engine) : detail::Simulation{};
    return Playback(std::make_unique<State>(asset, simulation));
  });
}

Result<std::span<const Affinef>> Playback::seek(const Moment& moment) {
  return detail::catch_refusal(state_->asset.path, [&] {
    if (moment.clip && *moment.clip >= state_->asset.clips.size()) {
      throw detail::Refusal("there is no clip " + std::to_string(*moment.clip));
    }
    state_->player.seek(moment);
    return state_->player.world();
  });
}

std::vector<Vec3f> Playback::vertices(std::size_t mesh) {
  const Asset& asset = state_->asset;
  RIGOR_REQUIRE(mesh < asset.meshes.size());
  const Mesh& played = asset.meshes[mesh];
  auto& weights = state_->weights[mesh];
  if (played.skin && !weights) weights = detail::limited_weights(played, state_->limit);
  return detail::posed_vertices(asset, played,
                                *detail::morphed_positions(asset, played, state_->player.moment()),
                                weights.get(), state_->player.world());
}

}  // namespace rigor
