/// One file, played as engines would play it, beside the motion that it should have.
#pragma once

#include <list>

#include "measure/difference.hpp"
#include "measure/objects.hpp"

namespace rigor::detail {

/// A source, and which parts of the played file stand for it.
struct Pairing {
  const Asset* source = nullptr;
  Correspondence matches{};
  Objects objects{};
  /// Pairs of local poses to measure as well, both by the `classic` rule.
  std::vector<std::array<Pose, 2>> poses{};
};

/// How much to look at.
enum class Extent : std::uint8_t { everything, joints, frames };

/// Each simulation is played once, however many engines share it. All of it throws a `Refusal`.
class EngineMeter {
 public:
  /// `played` and the sources must outlive it. `carried` is an error that the sources already have.
  EngineMeter(const Asset& played, std::vector<Pairing> pairings, double tolerance,
              const Deviation& carried = {}, Progress progress = {});

  /// One for each pairing, in its source's terms.
  const std::vector<Difference>& differences(Simulation how, Extent extent = Extent::everything);

  /// One for each clip of the played file and a last for its rest pose, in that file's terms.
  std::vector<Deviation> by_clip(const Simulation& how, Extent extent = Extent::everything);
  Deviation deviation(const Simulation& how, Extent extent = Extent::everything);

  /// With `fps`, an engine that resamples is judged at that rate instead of the best one.
  EngineResult play_in(Engine engine, std::optional<double> fps = {});

  [[nodiscard]] const std::vector<Pairing>& pairings() const { return pairings_; }

 private:
  struct Measured {
    Simulation how;
    Extent extent;
    std::vector<Difference> differences;
  };

  [[nodiscard]] Difference measure(const Pairing& pairing, const MeasureOptions& options,
                                   Extent extent) const;
  [[nodiscard]] std::vector<double> import_rates() const;
  /// The rate to advise, and whether it stays within the tolerance at all times.
  std::pair<double, bool> best_import_rate(Simulation how);

  const Asset& played_;
  std::vector<Pairing> pairings_;
  double tolerance_;
  Deviation carried_;
  Progress progress_;
  std::list<Measured> measured_;
};

}  // namespace rigor::detail
