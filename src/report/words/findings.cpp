#include <fmt/format.h>

#include <algorithm>

#include "rigor/analysis/detail/compensation.hpp"
#include "rigor/report/detail/wording.hpp"

namespace rigor::detail {
namespace {

std::string effect_of(const Wording& wording, const Finding& finding, double tolerance) {
  // Whatever is far below the tolerance would only distract from what is over it.
  const double noise = tolerance / 100;
  std::vector<std::string> parts;
  if (finding.joint_distance > noise * finding.size) {
    parts.push_back("its joint by " + wording.distance(finding.joint_distance, finding.size));
  }
  if (finding.vertex_distance > noise * finding.size) {
    parts.push_back("vertices by " + wording.distance(finding.vertex_distance, finding.size));
  }
  if (finding.axis_error > noise) parts.push_back("axes by " + percent(finding.axis_error));
  return listed(parts);
}

}  // namespace

bool shear_shows(const CheckReport& report) {
  return report.narrowest_type == TransformType::affine &&
         (report.bake_residual > report.tolerance * report.size ||
          report.narrower_error * attachment_reach > report.tolerance);
}

std::string Wording::verdict(const CheckReport& report) const {
  const auto differs = [&](const EngineResult& result) {
    return std::ranges::any_of(report.findings, [&](const Finding& finding) {
      return !finding.accepted && std::ranges::count(finding.engines, result.engine) > 0;
    });
  };
  const std::vector<Engine> wrong = engines_among(report.engines, differs);
  const std::vector<Engine> right = engines_among(report.engines, std::not_fn(differs));
  const auto accepted =
      static_cast<std::size_t>(std::ranges::count(report.findings, true, &Finding::accepted));
  const std::string scope =
      fmt::format("{} of its size ({})", percent(report.tolerance), length(report.size));

  std::string text = fmt::format("will differ in {} by more than {}", listed(wrong), scope);
  if (wrong.empty())
    text = fmt::format("no {}difference above {}, checked for {}",
                       accepted > 0 ? "new or worse " : "", scope, listed(right));
  if (!wrong.empty() && !right.empty()) text += ", and is right in " + listed(right);
  const auto depends_on_order = [](const Note& note) {
    return note.kind == NoteKind::unkeyed_parts || note.kind == NoteKind::partial_clips;
  };
  if (wrong.empty() && std::ranges::any_of(report.notes, depends_on_order))
    text += "; in Babylon.js, some clips only from the rest pose";
  if (accepted > 0) text += fmt::format("; {} in the baseline", accepted);
  if (!report.unchecked.empty())
    text +=
        fmt::format("; {} not be checked", counted(report.unchecked.size(), "thing") + " could");
  return report.lost.empty() ? text
                             : fmt::format("has something that is LOST ({}); for the rest, {}",
                                           flag_value(report.lost), text);
}

Explanation Wording::explain(const Finding& finding, const CheckReport& report) const {
  std::string occurs;
  if (finding.share + finding.axis_error > 0 &&
      finding.clips.size() + (finding.at_rest ? 1 : 0) > 1)
    occurs = (finding.at_rest ? "the rest pose, and " : "") + clips(finding.clips, 6);
  if (finding.trouble) {
    Explanation words = explain(*finding.trouble);
    words.occurs = occurs;
    return words;
  }
  const double allowed = report.tolerance * finding.size;
  const char* what = finding.joint_distance > allowed    ? " moves"
                     : finding.vertex_distance > allowed ? "'s vertices move"
                                                         : "'s axes turn or stretch";
  const bool compensates = compensates_for(asset_.skeleton, finding.turned, finding.scaled);
  std::string cause =
      fmt::format("{} {} the scale of {}{}", node(finding.turned),
                  compensates ? "compensates for" : "turns under", node(finding.scaled),
                  compensates ? " (Segment Scale Compensate)" : "");
  if (finding.scaled == finding.turned) {
    cause = node(finding.turned) +
            " has a matrix that shears, which a translation, a rotation and a scale cannot hold";
  } else if (finding.nodes > 1) {
    cause += fmt::format(", and {} the same",
                         finding.nodes == 2 ? "1 more joint does"
                                            : fmt::format("{} more joints do", finding.nodes - 1));
  }
  return {fmt::format("{}{} {}", node(finding.node), what, when(finding.moment)),
          effect_of(*this, finding, report.tolerance), cause, listed(finding.engines), occurs};
}

std::string Wording::narrowest_type(const CheckReport& report) const {
  const TransformType type = report.narrowest_type;
  std::string text = fmt::format("the narrowest type that holds it is {}", type_name(type));
  // As a share of a very short axis, the error of ignoring its scale says nothing.
  if (type == TransformType::vq || report.narrower_error > 2) return text;
  const auto armature = std::ranges::find(report.notes, NoteKind::armature_scale, &Note::kind);
  if (type == TransformType::vqs && armature != report.notes.end()) return text;
  return fmt::format("{}; {} would move an axis by {}", text,
                     type_name(static_cast<TransformType>(static_cast<int>(type) - 1)),
                     percent(report.narrower_error));
}

std::vector<std::string> Wording::shear_caveats(const CheckReport& report) const {
  const std::vector<Engine> cannot = engines_among(report.engines, std::not_fn(can_shear));
  const std::vector<Engine> can = engines_among(report.engines, can_shear);
  const auto is_of_scale = [](const Finding& finding) {
    return !finding.trouble && !finding.accepted;
  };
  if (!shear_shows(report) || cannot.empty() || std::ranges::none_of(report.findings, is_of_scale))
    return {};
  std::vector<std::string> caveats{fmt::format(
      "The source really shears, so no command makes it right in {}. A bake with --for {} puts "
      "every joint in its place{}.",
      listed(cannot), flag_value(cannot),
      report.vertices == 0
          ? ""
          : ", and leaves vertices off by " + distance(report.bake_residual, report.size))};
  if (!can.empty())
    caveats.push_back(
        fmt::format("To judge the other engines alone, pass --for {}.", flag_value(can)));
  return caveats;
}

}  // namespace rigor::detail
