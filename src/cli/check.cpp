#include <fmt/format.h>

#include "cli/batch.hpp"
#include "cli/check_output.hpp"
#include "cli/outcome.hpp"
#include "io/files.hpp"

namespace rigor::cli {
namespace {

/// `word` as a shell must be given it.
std::string shell_word(std::string word) {
  if (word.starts_with('-')) word.insert(0, "./");
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 ||
           std::string_view("_-+./:@").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::all_of(word.begin(), word.end(), is_plain)) return word;
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

std::string fix_command(const std::string& file, const CheckArguments& arguments) {
  const std::string output =
      detail::to_utf8(detail::from_utf8(file).replace_extension(".baked.glb"));
  std::string command = fmt::format("rigor bake {} -o {}", shell_word(file), shell_word(output));
  if (arguments.load.rule) command += fmt::format(" --rule {}", to_string(*arguments.load.rule));
  if (arguments.check.tolerance != CheckOptions{}.tolerance) {
    command += fmt::format(" --tolerance {}", arguments.check.tolerance);
  }
  if (arguments.load.allow_outside_files) command += " --allow-outside-files";
  return command;
}

Outcome check_file(const std::string& file, const CheckArguments& arguments) {
  const Result<Asset> asset = load(detail::from_utf8(file), arguments.load);
  if (!asset) return refused(file, asset.error().message);
  const Result<CheckReport> report = check(*asset, arguments.check);
  if (!report) return refused(file, report.error().message);

  const std::string fix = fix_command(file, arguments);
  return {.file = file,
          .status = report->findings.empty() ? fine : over_tolerance,
          .warnings = asset->warnings,
          .lines = report_lines(*asset, *report, fix),
          .json = report_json(*asset, *report, fix)};
}

}  // namespace

Status run_check(const CheckArguments& arguments) {
  const std::vector<Input> inputs = expand_folders(arguments.files);
  std::vector<Outcome> outcomes(inputs.size());
  for_each_file(inputs.size(), "checked",
                [&](std::size_t i) { outcomes[i] = check_file(inputs[i].file, arguments); });
  return print_outcomes(outcomes, arguments.json);
}

}  // namespace rigor::cli
