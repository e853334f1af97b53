#include <fmt/format.h>

#include <algorithm>
#include <unordered_map>

#include "rigor/report/detail/wording.hpp"

namespace rigor::detail {
namespace {

/// The source's nodes that have a partner, though another of its nodes has the same name, or none.
std::vector<std::uint32_t> paired_namesakes(const Skeleton& source, const CompareReport& report) {
  const std::span<const Joint> joints = source.joints();
  std::unordered_map<std::string_view, std::size_t> uses;
  for (const Joint& joint : joints) ++uses[joint.name];
  std::vector<std::uint32_t> found;
  for (std::uint32_t node = 0; node < report.partners.size(); ++node) {
    if (report.partners[node] && uses[joints[node].name] > 1) found.push_back(node);
  }
  return found;
}

std::string rule_in_artists_terms(ScaleRule rule) {
  if (rule == ScaleRule::compensate) return "Segment Scale Compensate on (compensate)";
  return rule == ScaleRule::aligned ? "Inherit Scale set to Aligned (aligned)"
                                    : fmt::format("the {} rule", to_string(rule));
}

}  // namespace

std::string Wording::likely_cause(const CompareReport& report) const {
  const Diagnosis& diagnosis = *report.diagnosis;
  const std::string name = node(diagnosis.node);
  const std::string_view player = report.engine ? profile_of(*report.engine).title : "the engine";
  switch (diagnosis.cause) {
    case LikelyCause::scale_rule:
      return fmt::format(
          "an ignored scale rule: {} has {} in the source, and the other file does not pass scale "
          "on to it that way",
          name, rule_in_artists_terms(asset_.skeleton.joints()[diagnosis.node].rule));
    case LikelyCause::lost_shear:
      return name + " shears in the source, and the other file lost that";
    case LikelyCause::engine_product:
      return fmt::format("the file is right, but {} passes scale on to {} in another way", player,
                         name);
    case LikelyCause::engine_weights:
      return fmt::format("the file is right, but {} does not use its skin weights as they are",
                         player);
    case LikelyCause::lost_motion:
      return name + " is animated in the source, and not in the other file";
    case LikelyCause::clip_length:
      return "the clip has another length: it was cut, extended or retimed";
    case LikelyCause::sparse_keys:
      return fmt::format(
          "too few keys: {} is right at the other file's keys, and wrong between them", name);
    case LikelyCause::quantised_keys:
      return name + " is a little off at every key, as quantised keys are";
    case LikelyCause::translation: return name + " has another translation";
    case LikelyCause::rotation: return name + " has another rotation";
    case LikelyCause::scale: return name + " has another scale";
    case LikelyCause::weights: return "the joints agree, but skin weights were dropped or changed";
    case LikelyCause::morph: return "the joints agree, but morph targets were dropped or changed";
    case LikelyCause::geometry: break;
  }
  return "the joints agree, but the mesh or its bind pose was changed";
}

Explanation Wording::explain(const CompareReport& report) const {
  const std::string size = length(report.size / asset_.space.metres_per_unit);
  const auto wrong =
      static_cast<std::size_t>(std::ranges::count(report.clips, false, &ClipComparison::passed));
  const std::size_t count = report.diagnosis ? wrong : report.clips.size();
  const std::string scope =
      fmt::format("{} of its size ({}), in {}", percent(report.tolerance), size,
                  count == 0 ? "the rest pose" : counted(count, "clip"));
  Explanation words;
  words.headline = report.diagnosis ? "differs from its source by more than " + scope
                   : report.passed
                       ? "moves as its source does, to within " + scope
                       : "has lost something of its source; the rest is within " + scope;
  if (report.engine)
    words.headline += fmt::format(", as {} plays it", profile_of(*report.engine).title);
  if (!report.unchecked.empty()) words.headline += "; only partly compared";
  if (!report.diagnosis) return words;

  words.cause = likely_cause(report);
  std::vector<std::size_t> failed;
  for (const ClipComparison& one : report.clips) {
    if (!one.passed) failed.push_back(one.source);
  }
  if (report.clips.size() > 1) words.occurs = clips(failed, 6);
  if (report.diagnosis->cause == LikelyCause::scale_rule) {
    words.fix = "convert the source with rigor export or rigor bake, which follow its rules";
  }
  return words;
}

std::vector<std::string> Wording::remarks(const CompareReport& report, const Wording& other) const {
  std::vector<std::string> lines;
  if (!report.unmatched_clips.empty())
    lines.push_back("the other file lacks " + clips(report.unmatched_clips, 6));
  if (!report.unmatched_nodes.empty()) {
    lines.push_back(fmt::format("the other file lacks {}: {}",
                                counted(report.unmatched_nodes.size(), "node"),
                                nodes(report.unmatched_nodes)));
  }
  if (!report.added_clips.empty()) {
    lines.push_back("the other file adds " + other.clips(report.added_clips, 6));
  }
  if (!report.added_nodes.empty()) {
    lines.push_back(fmt::format("the other file adds {}: {}",
                                counted(report.added_nodes.size(), "node"),
                                other.nodes(report.added_nodes)));
  }
  if (const auto namesakes = paired_namesakes(asset_.skeleton, report); !namesakes.empty()) {
    lines.push_back(
        fmt::format("{} with no name of their own paired up by their place in the hierarchy, or "
                    "else by their order: {}",
                    counted(namesakes.size(), "node"), nodes(namesakes)));
  }
  if (std::ranges::count(report.losses, WarningKind::space, &Warning::kind) == 0) {
    if (report.unit_factor != 1)
      lines.push_back(
          fmt::format("the other file is {:.4g} times as large, which a BVH file's unit explains",
                      report.unit_factor));
    if (report.axes_differ)
      lines.emplace_back("the other file is turned as a whole, which a BVH file's axes explain");
  }
  if (report.rest_differs && !report.diagnosis) {
    lines.emplace_back("the rest poses differ, though no clip shows it");
  }
  return lines;
}

}  // namespace rigor::detail
