/// Plays clips, and writes down every matrix that the viewer will need.
#pragma once

#include "report/scene/packing.hpp"
#include "report/scene/side.hpp"
#include "rigor/analysis/detail/correspondence.hpp"
#include "rigor/analysis/detail/pose_player.hpp"

namespace rigor::draw {

/// A "motion" is one side under one product of transforms. The first is the source as authored.
class Recorder {
 public:
  /// Keeps references to the sides, which must have all their nodes by the first `record`. The
  /// first `joints` nodes of each are partners. `precision` is a share of the subject's size.
  Recorder(const Side& source, const Side& other, std::size_t joints, double precision);

  /// The index of the motion that shows the other side in `engine`, which is added if it is new.
  std::size_t motion_for(std::optional<Engine> engine, double fps);

  /// How many matrices one frame has.
  [[nodiscard]] std::size_t matrices() const;

  /// JSON for a pair of clips at the source's `times`, or with null for the rest pose. Throws a
  /// `Refusal` if a pose overflows.
  std::string record(const detail::ClipPair* clips, std::span<const float> times);

 private:
  /// For each of the side's nodes, its world matrix at each time, in the viewer's space.
  using Matrices = std::vector<std::vector<Affined>>;

  Matrices play(std::size_t motion, std::span<const Moment> moments) const;
  [[nodiscard]] Integers row_exponents(std::span<const Matrices> motions) const;

  const Side& source_;
  const Side& other_;
  std::size_t joints_;
  double precision_;
  std::vector<detail::Simulation> simulations_;
  std::vector<std::unique_ptr<detail::PosePlayer>> players_;
};

}  // namespace rigor::draw
