#pragma once

#include "cases.hpp"

namespace rigor::bench {

struct Outcome {
  const Case* of;
  std::vector<Timing> timings;  ///< rigor's first.
};

/// A Markdown table, aligned so that it also reads in a terminal.
std::string to_table(std::span<const Outcome> outcomes, std::size_t joints);

std::string to_json(std::span<const Outcome> outcomes);

/// Bars for rigor and each peer, for every case with a goal of twice their speed or more.
std::string to_chart(std::span<const Outcome> outcomes);

}  // namespace rigor::bench
