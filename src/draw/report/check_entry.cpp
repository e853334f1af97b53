/// What a report says of a file that was checked.
#include <fmt/format.h>

#include <algorithm>

#include "report/entry.hpp"
#include "rig/selection.hpp"
#include "rigor/analysis/detail/compensation.hpp"
#include "rigor/analysis/detail/simulation.hpp"
#include "rigor/draw/pages.hpp"
#include "svg/text.hpp"

namespace rigor {
namespace draw {
namespace {

constexpr std::size_t most_findings = 40;

/// What all the entries of a run may hold in memory, before the page chooses among their scenes.
constexpr std::size_t run_scene_bytes = 60'000'000;

/// A real engine that shows the finding and nothing else, if there is one.
Engine engine_to_show(const Asset& asset, const Finding& finding) {
  const auto product = [&](Engine engine) {
    return detail::simplest_product(asset, profile_of(engine).product);
  };
  const auto keeps_weights = [&](Engine engine) {
    const WeightLimit& limit = profile_of(engine).weights;
    return std::ranges::all_of(asset.meshes, [&](const Mesh& mesh) {
      return !mesh.skin ||
             ((limit.per_vertex == 0 || 4 * mesh.influences->size() <= limit.per_vertex) &&
              (limit.normalizes || !mesh.weight_sums));
    });
  };
  const auto shows_it = [&](Engine engine) {
    return keeps_weights(engine) && product(engine) == product(finding.worst_engine);
  };
  const auto found = std::ranges::find_if(finding.engines, shows_it);
  return finding.trouble || found == finding.engines.end() ? finding.worst_engine : *found;
}

Spot spot_of(const Asset& asset, const CheckReport& report, const Finding& finding) {
  const bool moves = finding.share > report.tolerance;
  Spot spot{.measure = !moves && finding.axis_error * attachment_reach > report.tolerance
                           ? Measure::axes
                       : finding.joint_distance > finding.vertex_distance ? Measure::joint
                                                                          : Measure::vertex,
            .moment = finding.moment,
            .node = finding.node,
            .size = finding.trouble && !moves ? report.size : finding.size,
            .share = finding.share,
            .vertex = {static_cast<std::uint32_t>(finding.mesh),
                       static_cast<std::uint32_t>(finding.vertex)},
            .engine = engine_to_show(asset, finding)};
  if (finding.at_rest) spot.clips.emplace_back();
  spot.clips.insert(spot.clips.end(), finding.clips.begin(), finding.clips.end());
  if (finding.trouble) return spot;

  spot.branch = finding.turned;
  const bool compensates = detail::compensates_for(asset.skeleton, finding.turned, finding.scaled);
  const bool shears = finding.scaled == finding.turned;
  if (!shears) {
    spot.causes.emplace_back(finding.scaled, whole_node_name(asset, finding.scaled) + " is scaled");
  }
  spot.causes.emplace_back(finding.turned,
                           whole_node_name(asset, finding.turned) + (shears        ? " shears"
                                                                     : compensates ? " compensates"
                                                                                   : " turns"));
  return spot;
}

std::string check_finding_html(const Asset& asset, const CheckReport& report,
                               const Finding& finding, const Spot& spot) {
  const detail::Wording wording = page_wording(asset);
  const detail::Explanation words = wording.explain(finding, report);
  const std::string amount =
      spot.measure == Measure::axes ? detail::percent(finding.axis_error)
      : finding.share > 0
          ? wording.length(std::max(finding.joint_distance, finding.vertex_distance))
          : "";
  const std::array<Fact, 5> facts{{{"Off", words.effect},
                                   {"Engines", words.engines},
                                   {"Cause", words.cause},
                                   {"Fix", words.fix},
                                   {"Clips", clips_html(wording, spot)}}};
  return finding_html(amount, words.headline, facts);
}

/// The caveats come first, since they decide whether the command is the one to run.
std::string advice_html(const Asset& asset, const CheckReport& report, std::string_view remedy) {
  std::string html;
  for (const std::string& caveat : page_wording(asset).shear_caveats(report)) {
    html += "<p>" + caveat + "</p>\n";
  }
  if (!report.lost.empty()) html += "<p>" + detail::loss_advice(report.lost) + "</p>\n";
  for (const std::string& advice :
       page_wording(asset).import_advice(report.engines, report.tolerance))
    html += "<p>" + advice + "</p>\n";
  if (!remedy.empty() && !report.findings.empty()) {
    html += fmt::format(
        "<p class='command'><span>To fix it: <code>{}</code></span>"
        "<button class='copy'>Copy</button></p>\n",
        escape(shorten(without_folder(std::string(remedy), asset.path), 100'000)));
  }
  return html.empty() ? html : "<div class='advice'>\n" + html + "</div>\n";
}

std::string notes_html(const Asset& asset, const CheckReport& report) {
  const detail::Wording wording = page_wording(asset);
  std::vector<std::string> notes;
  for (const Note& note : report.notes) {
    const detail::Explanation words = wording.explain(note);
    std::string& html = notes.emplace_back(sentence(words.headline));
    for (const auto& [label, text] : {Fact{"Off", words.effect}, Fact{"Cause", words.cause},
                                      Fact{"Engines", words.engines}, Fact{"Fix", words.fix}}) {
      if (!text.empty()) html += fmt::format(" <span class='quiet'>{}: {}.</span>", label, text);
    }
  }
  notes.push_back(sentence(wording.narrowest_type(report)));
  return list_html("Notes", notes);
}

/// Lists the findings, and gives the subject a spot for each.
void add_findings(Entry& entry, Subject& subject, const CheckReport& report) {
  const Asset& asset = subject.source;
  std::vector<Engine> engines;
  std::string items;
  for (const Finding& finding : report.findings) {
    if (finding.accepted) continue;
    engines.insert(engines.end(), finding.engines.begin(), finding.engines.end());
    if (++entry.findings > most_findings) continue;
    Spot& spot = subject.spots.emplace_back(spot_of(asset, report, finding));
    spot.is_pinned = entry.findings > 1 && finding.share > report.tolerance;
    items += check_finding_html(asset, report, finding, spot);
  }
  if (entry.findings == 0) return;
  entry.text += "<ol class='findings'>\n" + items + "</ol>\n";
  if (entry.findings > most_findings) {
    entry.text +=
        fmt::format("<p>These are the worst {} of {}. <code>--json</code> lists all.</p>\n",
                    most_findings, entry.findings);
  }

  const Spot& worst = subject.spots[0];
  entry.status = Entry::Status::differs;
  entry.share = worst.share;
  entry.centimetres = worst.share * worst.size * asset.space.metres_per_unit * 100;
  std::ranges::sort(engines);
  engines.erase(std::unique(engines.begin(), engines.end()), engines.end());
  // Each is named, so that a search for one engine finds the file.
  for (const Engine engine : engines)
    entry.engines.append(entry.engines.empty() ? "" : ", ").append(profile_of(engine).title);
}

/// A file without findings still shows its character.
Spot clean_spot(const Subject& subject, const CheckReport& report) {
  Spot spot{.measure = Measure::vertex, .size = report.size, .clips = all_clips(subject.matches)};
  if (!subject.matches.clips.empty()) spot.moment = {0, subject.matches.clips[0].start};
  return spot;
}

std::vector<EngineChoice> checked_engines(const Subject& subject, const CheckReport& report) {
  std::vector<std::optional<Engine>> engines;
  engines.reserve(report.engines.size());
  for (const EngineResult& result : report.engines) engines.emplace_back(result.engine);
  for (const Spot& spot : subject.spots) {
    if (spot.engine) engines.push_back(spot.engine);
  }
  std::vector<EngineChoice> choices = engine_choices(engines);
  // Other findings were measured without it.
  const bool shows_resampling = std::ranges::any_of(report.findings, [](const Finding& finding) {
    return finding.trouble && finding.trouble->kind == NoteKind::resampling;
  });
  if (shows_resampling) resample_as_judged(choices, report.engines);
  return choices;
}

}  // namespace
}  // namespace draw

ReportEntry::ReportEntry(const Asset& asset, const CheckReport& report, std::string_view remedy,
                         std::size_t files) {
  using namespace draw;
  const detail::Correspondence matches = detail::match_itself(asset);
  Subject subject{asset, asset, matches, "As authored", report.tolerance};
  Entry entry{.path = asset.path,
              .is_partial = !report.unchecked.empty(),
              .warnings = asset.diagnostics.size(),
              .summary = sentence(page_wording(asset).verdict(report))};
  add_findings(entry, subject, report);
  if (!report.lost.empty()) entry.status = Entry::Status::differs;
  entry.text += advice_html(asset, report, remedy);
  entry.text += text_list_html("Not checked", report.unchecked) + notes_html(asset, report) +
                text_list_html("Warnings", detail::warning_lines({}, asset.diagnostics, true));

  if (entry.findings == 0 && asset.source && !asset.meshes.empty())
    subject.spots = {clean_spot(subject, report)};
  if (!subject.spots.empty()) {
    subject.engines = checked_engines(subject, report);
    // A clean file gets only the room that the others leave.
    const std::size_t shared = entry.findings > 0 ? run_scene_bytes : page_scene_bytes;
    add_picture(entry, subject, shared / std::max<std::size_t>(files, 1));
  }
  entry_ = std::make_shared<const Entry>(std::move(entry));
}

}  // namespace rigor
