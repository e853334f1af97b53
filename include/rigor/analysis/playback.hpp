/// An asset's poses and vertices at any moment, as authored or as an engine would show them.
#pragma once

#include "rigor/analysis/deviation.hpp"
#include "rigor/io/asset.hpp"

namespace rigor {

/// Plays one asset, which must outlive it. It starts at the rest pose.
class Playback {
 public:
  /// With an engine it uses that engine's product of transforms, its way of turning between keys
  /// and its limit on weights. Without one it plays the asset as authored. Refuses a rest pose that
  /// overflows.
  static Result<Playback> start(const Asset& asset, std::optional<Engine> engine = {});

  Playback(Playback&&) noexcept;
  Playback& operator=(Playback&&) noexcept;
  ~Playback();

  /// Moves to `moment`, and returns the world matrix of every node, which lasts until the next
  /// seek. Refuses a clip out of range and a pose that overflows.
  Result<std::span<const Affinef>> seek(const Moment& moment);

  /// Where the vertices of `Asset::meshes[mesh]` are in the world, morphed and skinned.
  [[nodiscard]] std::vector<Vec3f> vertices(std::size_t mesh);

 private:
  struct State;
  explicit Playback(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

}  // namespace rigor
