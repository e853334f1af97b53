#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>

#include "game.hpp"
#include "report.hpp"
#include "retarget.hpp"
#include "rigor/runtime/detail/target_choice.hpp"

namespace rigor::bench {
namespace {

struct Options {
  std::vector<std::string> models;
  std::optional<double> unit;
  std::string target;
  std::string chart;
  std::vector<std::string> only;
  bool quick = false;
  bool json = false;
  bool verify = false;
};

int fail(const std::string& message) {
  std::cerr << "rigor-bench: " << message << '\n';
  return 2;
}

/// Keeps the least time of each contender.
void merge(const std::vector<Timing>& pass, std::vector<Timing>& best) {
  if (best.empty()) best = pass;
  for (std::size_t i = 0; i < pass.size(); ++i) best[i].ns = std::min(best[i].ns, pass[i].ns);
}

int run(const Options& options) {
  if (!options.target.empty()) detail::choose_target(options.target);
  std::vector<Subject> subjects;
  for (const std::string& model : options.models) {
    Result<Subject> subject = subject_from_file(model, options.unit);
    if (!subject) return fail(subject.error().message);
    subjects.push_back(*std::move(subject));
  }
  if (subjects.empty()) subjects = {humanoid(), with_unrelated_keys(), with_tiny_components()};

  std::vector<Case> cases = all_cases(subjects[0]);
  std::vector<ClipFacts> clips;
  for (const Subject& subject : subjects) {
    const Result<ClipFacts> facts = add_clip_cases(subject, cases);
    if (!facts) return fail(subject.name + ": " + facts.error().message);
    clips.push_back(*facts);
    add_retarget_case(subject, cases);
  }
  add_game_cases(cases);
  std::vector<Outcome> outcomes;
  for (const Case& one : cases) {
    const auto is_named = [&](const std::string& prefix) {
      return one.workload.starts_with(prefix);
    };
    if (options.only.empty() || std::any_of(options.only.begin(), options.only.end(), is_named))
      outcomes.push_back({&one});
  }

  // A shared machine is slow for seconds on end, so each case is timed in several passes, far
  // apart.
  const int passes = options.verify ? 1 : options.quick ? 2 : 10;
  for (int pass = 0; pass < passes; ++pass) {
    std::cerr << "Pass " << pass + 1 << " of " << passes << '\n';
    for (Outcome& outcome : outcomes) {
      const Race race = outcome.of->prepare();
      const std::optional<Error> error = pass == 0 ? verify(race) : std::nullopt;
      if (error) return fail(outcome.of->workload + ": " + error->message);
      if (!options.verify) merge(measure(race, options.quick ? 0.15 : 0.3), outcome.timings);
    }
  }
  if (options.verify) return 0;

  std::cout << (options.json ? to_json(outcomes, clips)
                             : to_table(outcomes, clips, subjects[0].joints()));
  if (!options.chart.empty() &&
      !(std::ofstream(options.chart) << to_chart(outcomes) << std::flush)) {
    return fail("cannot write " + options.chart);
  }
  return 0;
}

}  // namespace
}  // namespace rigor::bench

int main(int argc, char** argv) try {
  const std::vector<std::string_view> targets = rigor::detail::runnable_targets();
  rigor::bench::Options options;
  CLI::App app("Times rigor beside GLM, Eigen and cglm.", "rigor-bench");
  app.add_option("MODEL", options.models, "Files to play instead of the generated rigs");
  app.add_option("--unit", options.unit,
                 "Metres a unit of the files, where they do not say or are wrong")
      ->check(CLI::PositiveNumber);
  app.add_flag("--quick", options.quick, "Take fewer samples");
  app.add_flag("--json", options.json, "Print one JSON document instead of the table");
  app.add_flag("--verify", options.verify, "Only check that the contenders agree");
  app.add_option("--chart", options.chart, "Write an SVG chart to this file");
  app.add_option("--only", options.only, "Run the workloads whose names start with this")
      ->allow_extra_args(false);
  app.add_option("--target", options.target, "Run rigor's kernels on this instruction set")
      ->check(CLI::IsMember(std::vector<std::string>(targets.begin(), targets.end())));
  CLI11_PARSE(app, argc, argv);
  return rigor::bench::run(options);
} catch (const std::exception& error) {
  return rigor::bench::fail(error.what());
}
