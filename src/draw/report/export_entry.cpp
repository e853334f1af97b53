/// What a report says of a file that was exported.
#include <fmt/format.h>

#include <algorithm>

#include "report/entry.hpp"
#include "report/footprints.hpp"
#include "rigor/draw/pages.hpp"
#include "rigor/io/detail/files.hpp"
#include "rigor/report/detail/account.hpp"
#include "svg/text.hpp"

namespace rigor {
namespace draw {
namespace {

/// The engines that play the file alike. The runtime, which plays a `.rig`, is none of them.
struct Alike {
  Deviation deviation;
  std::vector<Engine> engines{};
};

/// Worst first.
std::vector<Alike> group_engines(const Converted& output) {
  std::vector<EngineResult> results = output.engines;
  std::ranges::stable_sort(results, std::greater{}, &EngineResult::share);
  std::vector<Alike> groups;
  for (const EngineResult& result : results) {
    if (groups.empty() ||
        detail::percent(groups.back().deviation.share()) != detail::percent(result.share()))
      groups.push_back({result});
    groups.back().engines.push_back(result.engine);
  }
  if (groups.empty()) groups.push_back({output});
  return groups;
}

std::string exported_finding_html(const Converted& output, const Alike& alike) {
  const detail::Wording wording = page_wording(*output.result);
  const Deviation& error = alike.deviation;
  const std::array facts{Fact{"Worst", error.share() > 0 ? wording.worst_case(error) : ""}};
  return finding_html(
      wording.length(std::max(error.joint_distance, error.vertex_distance)),
      "at most, in " + (alike.engines.empty() ? "rigor's runtime" : detail::listed(alike.engines)),
      facts);
}

/// The terminal's rows, with each label once.
std::string account_html(const Converted& output) {
  std::string html = "<dl class='account'>\n";
  std::string label;
  for (const detail::AccountRow& row : detail::account_rows(output)) {
    if (!row.label.empty() && row.label != label) {
      label = row.label;
      html += "<dt class='quiet'>" + label;
    }
    html += "<dd>" + escape(shorten(row.text, longest_line)) + '\n';
  }
  return html + "</dl>\n";
}

void add_exported_picture(Entry& entry, const Converted& output, std::span<const Alike> groups) {
  Subject subject{*output.source, *output.result, *output.correspondence, "The source",
                  output.tolerance};
  std::vector<std::optional<Engine>> engines;
  for (const auto& [error, alike] : groups) {
    const WorstCase& worst = error.worst();
    subject.spots.push_back(
        {.measure = error.joint_distance > error.vertex_distance ? Measure::joint : Measure::vertex,
         .moment = worst.moment,
         .node = worst.node < output.source->skeleton.size() ? worst.node : 0,
         .size = output.size,
         .share = worst.share,
         .clips = all_clips(subject.matches),
         .engine = alike.empty() ? std::nullopt : std::optional(alike[0])});
    engines.insert(engines.end(), alike.begin(), alike.end());
  }
  const std::string name = legible(detail::to_utf8(entry.path.filename()));
  subject.engines = engines.empty() ? std::vector{EngineChoice{{}, "rigor's runtime", name}}
                                    : engine_choices(engines, name);
  resample_as_judged(subject.engines, output.engines);
  const bool shares_page = std::ranges::any_of(
      output.assembly.merged, [](const MergedFile& file) { return !file.measures.empty(); });
  add_picture(entry, subject, page_scene_bytes / (shares_page ? 3 : 1));
}

}  // namespace
}  // namespace draw

ReportEntry::ReportEntry(const std::filesystem::path& path, const Converted& output) {
  using namespace draw;
  RIGOR_REQUIRE(output.source && output.result && output.correspondence);
  const detail::Wording wording = page_wording(*output.result);
  Entry entry{.path = path,
              .command = Entry::Command::export_glb,
              .status = output.passed() ? Entry::Status::clean : Entry::Status::differs,
              .is_partial = output.partly_measured,
              .share = output.share(),
              .centimetres = std::max(output.joint_distance, output.vertex_distance) * 100,
              .warnings = output.diagnostics.size(),
              .summary = fmt::format("It {}.", wording.verdict(output))};
  for (const std::string& advice : wording.advice(output)) entry.text += "<p>" + advice + "</p>\n";
  if (!entry.text.empty()) entry.text = "<div class='advice'>\n" + entry.text + "</div>\n";

  const std::vector<Alike> groups = group_engines(output);
  entry.text += "<ol class='findings'>\n";
  for (const Alike& alike : groups) entry.text += exported_finding_html(output, alike);
  entry.text += "</ol>\n" + account_html(output) +
                text_list_html("Warnings", detail::warning_lines({}, output.diagnostics, true)) +
                footprints_html(output);
  add_exported_picture(entry, output, groups);
  entry.companions = retargeted_entries(path, output);
  entry_ = std::make_shared<const Entry>(std::move(entry));
}

}  // namespace rigor
