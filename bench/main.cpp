#include <CLI/CLI.hpp>
#include <fstream>
#include <iostream>

#include "report.hpp"
#include "runtime/target_choice.hpp"

namespace rigor::bench {
namespace {

struct Options {
  std::string model;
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

int run(const Options& options) {
  if (!options.target.empty()) detail::choose_target(options.target);
  const Result<Rig> rig = options.model.empty() ? humanoid() : rig_from_file(options.model);
  if (!rig) return fail(rig.error().message);

  if (!options.json && !options.verify) {
    std::cout << simd_target() << ", " << rig->joints()
              << " joints. Times are nanoseconds for each "
              << "joint, point, node or operation.\n\n"
              << table_header();
  }
  const std::vector<Case> cases = all_cases(*rig);
  std::vector<Outcome> outcomes;
  for (const Case& one : cases) {
    const auto is_named = [&](const std::string& prefix) {
      return one.workload.starts_with(prefix);
    };
    if (!options.only.empty() && std::none_of(options.only.begin(), options.only.end(), is_named))
      continue;
    const Race race = one.prepare();
    if (const std::optional<Error> error = verify(race))
      return fail(one.workload + ": " + error->message);
    if (options.verify) continue;
    outcomes.push_back({&one, measure(race, options.quick ? 0.3 : 2)});
    if (!options.json) std::cout << table_row(outcomes.back()) << std::flush;
  }
  if (options.json) std::cout << to_json(outcomes);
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
  app.add_option("MODEL", options.model, "A glTF or FBX rig to use instead of the humanoid");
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
