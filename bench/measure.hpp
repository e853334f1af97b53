#pragma once

#include "contender.hpp"

namespace rigor::bench {

/// Contenders on one workload, rigor first. One without `run` only supplies results to compare
/// with, and one without `result` only a time.
struct Race {
  std::size_t outputs;
  std::size_t units;  ///< The joints, vertices or operations of one run.
  std::vector<Contender> contenders;
};

struct Timing {
  std::string name;
  double ns;  ///< For each unit.
};

/// Runs each contender once, and says which one's results differ from rigor's, if any.
std::optional<Error> verify(const Race& race);

/// Times the contenders in turns for about `seconds`, so that a noisy moment hits them all. Each
/// time is the least seen.
std::vector<Timing> measure(const Race& race, double seconds);

}  // namespace rigor::bench
