/// The one way from a document to a file: edit, write, read back, measure, and try again with
/// closer keys while that helps. A bake, a GLB and a `.rig` differ only in their recipes.
#pragma once

#include "convert/compression.hpp"
#include "convert/edits.hpp"
#include "convert/judge.hpp"
#include "rigor/io/save.hpp"

namespace rigor::detail {

template <class Output>
struct Recipe {
  std::vector<Edit> edits{};  ///< Run once.
  std::vector<Edit> fits{};   ///< Run after those, in each attempt, with that attempt's budget.
  /// Puts the file's bytes in the output, and returns them.
  std::function<std::string_view(Output&, double budget)> write{};
  /// Measures a bound of the format's own, and returns its error over that bound.
  std::function<double(Output&, EngineMeter&)> measure_more{};
};

inline void conform(Converted& output, double /*budget*/) {
  output.document = value_or_refuse(conform_to_gltf(std::move(output.document)));
}

/// Writes a file that needs no extension which one of the engines lacks.
template <class Output>
auto glb_writer(const Judge& judge) {
  return [&judge](Output& output, double budget) -> std::string_view {
    GlbOptions options = glb_options_for(judge.goal().engines, output.document);
    output.compressed = judge.goal().compress;
    if (output.compressed) options.compress = precision_for(output.document, judge, budget);
    Glb glb = value_or_refuse(to_glb(output.document, options));
    std::ranges::move(glb.warnings, std::back_inserter(output.document.warnings));
    return output.glb = std::move(glb.bytes);
  };
}

/// `start` has the document to convert, which `judge` was built for. Throws a `Refusal`.
template <class Output>
Output convert(Output start, const Recipe<Output>& recipe, const Judge& judge) {
  constexpr int most_retries = 4;
  constexpr double least_budget = 0.004;
  start.tolerance = judge.goal().tolerance;
  start.source = judge.source();
  for (const Edit& edit : recipe.edits) edit(start, 0);

  struct Attempt {
    Output output;
    std::optional<EngineMeter> meter{};
    double excess = 0;  ///< 1 or less is right.
  };
  const auto attempt = [&](double budget) {
    Attempt made{start};
    for (const Edit& fit : recipe.fits) fit(made.output, budget);
    made.meter.emplace(judge.measure(recipe.write(made.output, budget), made.output));
    made.excess = judge.excess(made.output, *made.meter);
    if (recipe.measure_more)
      made.excess = std::max(made.excess, recipe.measure_more(made.output, *made.meter));
    return made;
  };

  // An error grows on its way down the hierarchy, by as much as the rig's levers make of it, so
  // only measuring tells what budget is enough. A closer file is larger, and is kept only if it is
  // better.
  double budget = 0.9;
  auto best = std::make_unique<Attempt>(attempt(budget));
  double last = best->excess;
  for (int retry = 1; retry <= most_retries && last > 1 && budget > least_budget; ++retry) {
    budget = std::max(budget * std::max(std::pow(0.85 / last, retry), 0.05), least_budget);
    auto next = std::make_unique<Attempt>(attempt(budget));
    const bool is_hopeless = next->excess > std::max(2.0, 0.8 * last);
    last = next->excess;
    if (last <= 1 || last < best->excess - 0.25) best = std::move(next);
    if (is_hopeless) break;
  }
  judge.conclude(best->output, *best->meter);
  return std::move(best->output);
}

}  // namespace rigor::detail
