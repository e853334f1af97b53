/// What all reports share: their warnings, their refusals, and several of them as one.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "layout.hpp"

namespace rigor {
namespace detail {

Lines warning_lines(const std::filesystem::path& file, std::vector<Warning> warnings,
                    bool verbose) {
  constexpr std::size_t most = 20;
  std::ranges::stable_sort(warnings, std::greater<>(), &Warning::severity);
  // What is true of many files or nodes is said once.
  std::map<std::pair<Severity, std::string>, std::size_t> times;
  for (const Warning& warning : warnings) ++times[{warning.severity, warning.cause}];

  const std::string name = file.empty() ? "" : to_utf8(file) + ": ";
  Lines lines;
  std::size_t notes = 0;
  std::size_t unlisted = 0;
  for (const Warning& warning : warnings) {
    const std::size_t count =
        verbose ? 1 : std::exchange(times[{warning.severity, warning.cause}], 0);
    if (!verbose && warning.severity == Severity::note) {
      notes += count;
    } else if (!verbose && lines.size() == most) {
      unlisted += count;
    } else if (count > 0) {
      const std::string label = warning.severity == Severity::loss
                                    ? fmt::format("LOST ({})", to_string(warning.kind))
                                    : std::string(to_string(warning.severity));
      lines.push_back(
          fmt::format("{}: {}{}{}", label, name, warning.message(),
                      count > 1 ? fmt::format(" (and {} more like it)", count - 1) : ""));
    }
  }
  if (unlisted > 0)
    lines.push_back(fmt::format("warning: {}and {} more; --verbose lists them", name, unlisted));
  if (notes > 0)
    lines.push_back(fmt::format("note: {}{} on what nobody would see; --verbose lists them", name,
                                counted(notes, "note")));
  std::ranges::transform(lines, lines.begin(), printable);
  return lines;
}

Report finish_report(bool passed, const Lines& lines, Json json, const std::filesystem::path& file,
                     const std::vector<Warning>& warnings, const ReportOptions& options) {
  json["warnings"] = messages(warnings);
  json["diagnostics"] = diagnostics_json(warnings);
  Report report{passed ? Verdict::passed : Verdict::failed, lines,
                warning_lines(file, warnings, options.verbose),
                json.dump(-1, ' ', false, Json::error_handler_t::replace)};
  std::ranges::transform(lines, report.lines.begin(), printable);
  return report;
}

}  // namespace detail

Report report_of(const std::filesystem::path& file, const Error& error) {
  const detail::Json json{
      {"file", detail::to_utf8(file)}, {"passed", false}, {"error", error.message}};
  return {Verdict::refused,
          {},
          {"error: " + detail::printable(error.message)},
          json.dump(-1, ' ', false, detail::Json::error_handler_t::replace)};
}

Report combine(std::span<const Report> reports) {
  Report all;
  std::array<std::size_t, 3> counts{};
  for (const Report& one : reports) {
    all.verdict = std::max(all.verdict, one.verdict);
    ++counts.at(static_cast<std::size_t>(one.verdict));
    if (reports.size() > 1 && !one.lines.empty()) all.lines.emplace_back();
    all.lines.insert(all.lines.end(), one.lines.begin(), one.lines.end());
    all.warnings.insert(all.warnings.end(), one.warnings.begin(), one.warnings.end());
    all.json += (all.json.empty() ? "" : ",") + one.json;
  }
  all.json =
      fmt::format(R"({{"passed":{},"files":[{}]}})", all.verdict == Verdict::passed, all.json);
  if (reports.size() > 1) {
    all.lines.insert(all.lines.begin(), fmt::format("{}: {} fine, {} wrong, {} refused",
                                                    detail::counted(reports.size(), "file"),
                                                    counts[0], counts[1], counts[2]));
  }
  return all;
}

}  // namespace rigor
