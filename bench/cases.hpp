#pragma once

#include "measure.hpp"

namespace rigor::bench {

/// What a case is held to: a speed-up over the fastest peer, or a limit on its time as a multiple
/// of another contender's.
struct Goal {
  double speedup = 0;
  std::string_view baseline;
  double most_times_baseline = 0;
};

struct Case {
  std::string workload;
  std::string counted;  ///< What `count` counts: "characters", "nodes" and so on.
  std::size_t count;
  Goal goal;
  std::function<Race()> prepare;  ///< Only one case's data is in memory at a time.
};

/// Every case, on `rig` wherever it takes a rig. The cases refer to it.
std::vector<Case> all_cases(const Rig& rig);

}  // namespace rigor::bench
