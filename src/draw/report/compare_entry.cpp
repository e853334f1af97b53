/// What a report says of two files that were compared.
#include <fmt/format.h>

#include <algorithm>

#include "report/entry.hpp"
#include "rig/selection.hpp"
#include "rigor/draw/pages.hpp"
#include "rigor/io/detail/files.hpp"
#include "svg/text.hpp"

namespace rigor {
namespace draw {
namespace {

const WorstCase& worst_of(const CompareReport& report, Measure measure) {
  if (measure == Measure::axes) return report.axes;
  return measure == Measure::joint ? report.joint : report.vertex;
}

/// One for each kind of error that is over the tolerance, or else for the greater distance.
std::vector<Spot> compared_spots(const Asset& source, const CompareReport& report) {
  std::array measures{Measure::vertex, Measure::joint, Measure::axes};
  if (report.vertices == 0 || report.joint.share > report.vertex.share) {
    std::swap(measures[0], measures[1]);
  }
  std::vector<Measure> shown;
  std::ranges::copy_if(measures, std::back_inserter(shown), [&](Measure measure) {
    return worst_of(report, measure).share > report.tolerance;
  });
  if (shown.empty()) shown = {measures[0]};

  const double metres = source.space.metres_per_unit;
  std::vector<Spot> spots;
  for (const Measure measure : shown) {
    const WorstCase& worst = worst_of(report, measure);
    const bool has_distance = measure != Measure::axes && worst.share > 0;
    Spot& spot = spots.emplace_back(
        Spot{.measure = measure,
             .moment = worst.moment,
             .node = worst.node,
             .size = (has_distance ? worst.distance / worst.share : report.size) / metres,
             .share = has_distance ? worst.share : 0,
             .engine = report.engine});
    for (const ClipComparison& clip : report.clips) {
      if (!clip.passed || !report.diagnosis) spot.clips.emplace_back(clip.source);
    }
    const std::vector<detail::ClipPair>& pairs = report.correspondence->clips;
    if (worst.share == 0 && !pairs.empty()) spot.moment = {pairs[0].source, pairs[0].start};
    if (report.diagnosis) {
      const std::uint32_t node = report.diagnosis->node;
      spot.causes.emplace_back(node, "It starts at " + whole_node_name(source, node));
    }
  }
  return spots;
}

std::string compared_finding_html(const Asset& source, const CompareReport& report,
                                  const Spot& spot) {
  const detail::Wording wording = page_wording(source);
  const detail::Explanation words = wording.explain(report);
  const WorstCase& worst = worst_of(report, spot.measure);
  constexpr std::array subjects{"the furthest joint is", "the furthest vertex is near",
                                "the axes are furthest off at"};
  const std::array<Fact, 4> facts{
      {{"Starts at", report.diagnosis ? wording.node(report.diagnosis->node) : ""},
       {"Cause", words.cause},
       {"Fix", words.fix},
       {"Clips", clips_html(wording, spot)}}};
  return finding_html(
      spot.measure == Measure::axes ? detail::percent(report.axis_error)
                                    : wording.length(worst.distance / source.space.metres_per_unit),
      worst.share == 0 ? "nothing differs"
                       : fmt::format("{} {}, {}", subjects[static_cast<std::size_t>(spot.measure)],
                                     wording.node(worst.node), wording.when(worst.moment)),
      facts);
}

}  // namespace
}  // namespace draw

ReportEntry::ReportEntry(const Asset& source, const Asset& other, const CompareReport& report) {
  using namespace draw;
  RIGOR_REQUIRE(report.correspondence != nullptr);
  const std::string source_name = "The source";
  std::string other_name = legible(detail::to_utf8(other.path.filename()));
  if (other_name.empty()) other_name = "The other file";
  const Subject subject{source,
                        other,
                        *report.correspondence,
                        source_name,
                        report.tolerance,
                        engine_choices({report.engine, std::nullopt}, other_name),
                        compared_spots(source, report)};

  const detail::Wording wording = page_wording(source);
  Entry entry{.path = other.path,
              .command = Entry::Command::compare,
              .status = report.passed ? Entry::Status::clean : Entry::Status::differs,
              .is_partial = !report.unchecked.empty(),
              .share = subject.spots[0].share,
              .centimetres = std::max(report.joint.distance, report.vertex.distance) * 100,
              .findings = report.diagnosis ? subject.spots.size() : 0,
              .warnings = source.diagnostics.size() + other.diagnostics.size(),
              .engines = std::string(report.engine ? profile_of(*report.engine).title : ""),
              .summary = fmt::format("It {}. The source is <bdi>{}</bdi>.",
                                     wording.explain(report).headline,
                                     escape(detail::to_utf8(source.path.filename()))),
              .text = "<ol class='findings'>\n"};
  for (const Spot& spot : subject.spots) entry.text += compared_finding_html(source, report, spot);
  std::vector<std::string> remarks = wording.remarks(report, page_wording(other));
  for (std::string& remark : remarks) remark = sentence(remark);
  entry.text += "</ol>\n" + text_list_html("Lost", messages(report.losses)) +
                text_list_html("Not compared", report.unchecked) + list_html("Notes", remarks) +
                text_list_html("Warnings of the source", messages(source.diagnostics)) +
                text_list_html("Warnings of the other file", messages(other.diagnostics));
  add_picture(entry, subject, page_scene_bytes);
  entry_ = std::make_shared<const Entry>(std::move(entry));
}

}  // namespace rigor
