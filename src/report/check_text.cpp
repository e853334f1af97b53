/// What `check` and `compare` say.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "check_json.hpp"

namespace rigor {
namespace detail {
namespace {

constexpr std::size_t most_findings_in_text = 20;
constexpr std::size_t most_unchecked_in_text = 5;

void add_rows(Lines& lines, std::size_t indent, const Explanation& words) {
  add_row(lines, "off", words.effect, indent);
  add_row(lines, "cause", words.cause, indent);
  add_row(lines, "engines", words.engines, indent);
  add_row(lines, "occurs in", words.occurs, indent);
  add_row(lines, "fix", words.fix, indent);
}

void add_unchecked(Lines& lines, std::string_view label, std::span<const std::string> parts) {
  for (std::size_t i = 0; i < parts.size() && i < most_unchecked_in_text; ++i) {
    lines.push_back(fmt::format("  {}: {}", label, parts[i]));
  }
  if (parts.size() > most_unchecked_in_text) {
    lines.push_back(fmt::format("  {}: {} more, which --json lists", label,
                                parts.size() - most_unchecked_in_text));
  }
}

void add_findings(Lines& lines, const Wording& wording, const CheckReport& report) {
  std::size_t count = 0;
  for (const Finding& finding : report.findings) {
    if (finding.accepted || ++count > most_findings_in_text) continue;
    const Explanation words = wording.explain(finding, report);
    lines.insert(lines.end(), {"", fmt::format("  {:>2}. {}", count, words.headline)});
    add_rows(lines, 6, words);
  }
  if (count > most_findings_in_text) {
    lines.insert(lines.end(), {"", fmt::format("  and {} more, which --json lists",
                                               count - most_findings_in_text)});
  }
  if (count > 0 && !report.notes.empty()) lines.emplace_back();
}

void add_notes(Lines& lines, const Wording& wording, const CheckReport& report, bool verbose) {
  // Those with no cause or fix to tell share one line in a report that is otherwise clean.
  Lines brief;
  for (const Note& note : report.notes) {
    Explanation words = wording.explain(note);
    if (words.cause.empty()) {
      brief.push_back(std::move(words.headline));
    } else {
      lines.push_back("  note: " + words.headline);
      add_rows(lines, 8, words);
    }
  }
  if (verbose) brief.push_back(wording.narrowest_type(report));
  if (report.passed() && !brief.empty()) brief = {fmt::to_string(fmt::join(brief, "; "))};
  for (const std::string& note : brief) lines.push_back("  note: " + note);
}

Lines check_lines(const Asset& asset, const CheckReport& report, const ReportOptions& options) {
  const Wording wording(asset);
  Lines lines{to_utf8(asset.path) + ": " + wording.verdict(report)};
  if (!options.fix.empty()) lines.push_back("  To fix it: " + options.fix);
  for (const std::string& caveat : wording.shear_caveats(report)) lines.push_back("  " + caveat);
  if (!report.lost.empty()) lines.push_back("  " + loss_advice(report.lost));
  for (const std::string& advice : wording.import_advice(report.engines, report.tolerance))
    lines.push_back("  " + advice);
  if (options.mended > 0)
    lines.push_back(fmt::format("  note: the baseline has {} that it no longer needs",
                                counted(options.mended, "finding")));
  if (report.newer_than_baseline > 0)
    lines.push_back(fmt::format(
        "  note: the baseline is from a release that did not look for {} here. To fail on new ones "
        "of those kinds, write it again with --write-baseline",
        counted(report.newer_than_baseline, "fault")));
  add_unchecked(lines, "not checked", report.unchecked);
  add_findings(lines, wording, report);
  add_notes(lines, wording, report, options.verbose);
  return lines;
}

Lines compare_lines(const Asset& source, const Asset& other, const CompareReport& report) {
  const Wording wording(source);
  const Explanation words = wording.explain(report);
  Lines lines{to_utf8(other.path) + ": " + words.headline};
  for (const std::string& loss : warning_lines({}, report.losses, false))
    lines.push_back("  " + loss);
  if (std::ranges::count(report.losses, WarningKind::mesh, &Warning::kind) > 0 &&
      other.meshes.empty())
    lines.emplace_back("  If it is meant to hold clips alone, pass --joints-only.");
  add_rows(lines, 2, words);
  if (report.diagnosis && std::max(report.joint.share, report.axes.share) > report.tolerance)
    add_row(lines, "starts at", wording.node(report.diagnosis->node));

  const auto add_worst = [&](std::string_view label, const WorstCase& worst,
                             const std::string& amount) {
    add_row(lines, label,
            worst.share <= 1e-6 ? "the same"
                                : fmt::format("{} {}, {}", amount, wording.node(worst.node),
                                              wording.when(worst.moment)));
  };
  const auto amount = [](const WorstCase& worst) {
    return fmt::format("{} ({})", metres_text(worst.distance), percent(worst.share));
  };
  add_worst("joints", report.joint, amount(report.joint) + " at");
  if (report.vertices > 0) add_worst("vertices", report.vertex, amount(report.vertex) + " near");
  add_worst("axes", report.axes, percent(report.axis_error) + " at");
  add_unchecked(lines, "not compared", report.unchecked);
  for (const std::string& remark : wording.remarks(report, Wording(other)))
    lines.push_back("  note: " + remark);
  return lines;
}

}  // namespace
}  // namespace detail

Report report_of(const Asset& asset, const CheckReport& checked, const ReportOptions& options) {
  return detail::finish_report(checked.passed(), detail::check_lines(asset, checked, options),
                               detail::json_of(asset, checked, options.fix), asset.path,
                               asset.diagnostics, options);
}

Report report_of(const Asset& source, const Asset& other, const CompareReport& compared,
                 const ReportOptions& options) {
  Report report = detail::finish_report(
      compared.passed, detail::compare_lines(source, other, compared),
      detail::json_of(source, other, compared), source.path, source.diagnostics, options);
  std::ranges::move(detail::warning_lines(other.path, other.diagnostics, options.verbose),
                    std::back_inserter(report.warnings));
  return report;
}

}  // namespace rigor
