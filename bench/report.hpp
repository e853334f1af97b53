#pragma once

#include "cases.hpp"

namespace rigor::bench {

struct Outcome {
  const Case* of;
  std::vector<Timing> timings;  ///< rigor's first.
};

/// A Markdown table, aligned so that it also reads in a terminal, and printed a row at a time.
std::string table_header();
std::string table_row(const Outcome& outcome);

std::string to_json(std::span<const Outcome> outcomes);

/// Bars for rigor and each peer, for every case with a goal of twice their speed or more.
std::string to_chart(std::span<const Outcome> outcomes);

}  // namespace rigor::bench
