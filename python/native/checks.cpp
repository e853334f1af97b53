/// Checking and comparing. Reports cross as dictionaries of plain values.

#include "results.hpp"
#include "rigor/report/detail/wording.hpp"

namespace rigor::python {
namespace {

using namespace py::literals;

py::dict with_words(const detail::Explanation& words, py::dict fields) {
  fields["message"] = text(words.headline);
  fields["cause"] = text(words.cause);
  fields["advice"] = text(words.fix);
  return fields;
}

py::dict describe_finding(const Finding& finding) {
  return py::dict(
      "scaled"_a = finding.scaled, "turned"_a = finding.turned, "node"_a = finding.node,
      "clip"_a = finding.moment.clip, "time"_a = finding.moment.time,
      "joint_distance"_a = finding.joint_distance, "vertex_distance"_a = finding.vertex_distance,
      "share"_a = finding.share, "engine"_a = to_string(finding.engine),
      "both_engines"_a = finding.both_engines, "at_rest"_a = finding.at_rest,
      "clips"_a = finding.clips, "kind"_a = kind_of(finding),
      "engines"_a = names_of(finding.engines), "size"_a = finding.size,
      "axis_error"_a = finding.axis_error, "nodes"_a = finding.nodes,
      "amount"_a = finding.trouble ? finding.trouble->amount : 0, "accepted"_a = finding.accepted);
}

py::dict describe_note(const Note& note) {
  return py::dict("kind"_a = to_string(note.kind), "node"_a = note.node,
                  "clip"_a = note.moment.clip, "time"_a = note.moment.time,
                  "amount"_a = note.amount, "nodes"_a = note.nodes, "vertices"_a = note.vertices,
                  "distance"_a = note.distance, "share"_a = note.share, "clips"_a = note.clips,
                  "engines"_a = names_of(note.engines));
}

py::dict describe_check(const CheckReport& report, const Asset& asset) {
  const detail::Wording wording(asset);
  const auto finding = [&](const Finding& one) {
    return with_words(wording.explain(one, report), describe_finding(one));
  };
  const auto note = [&](const Note& one) {
    return with_words(wording.explain(one), describe_note(one));
  };
  return py::dict(
      "size"_a = report.size, "tolerance"_a = report.tolerance, "vertices"_a = report.vertices,
      "findings"_a = list_of(report.findings, finding), "notes"_a = list_of(report.notes, note),
      "narrowest_type"_a = detail::type_name(report.narrowest_type),
      "narrower_error"_a = report.narrower_error, "bake_residual"_a = report.bake_residual,
      "engines"_a = list_of(report.engines, describe_engine), "lost"_a = names_of(report.lost),
      "passed"_a = report.passed(), "unchecked"_a = texts(report.unchecked),
      "_text"_a = text_of(report_of(asset, report)));
}

/// An axis has its share of the longest, so `reach` is what to divide by.
py::object describe_worst(const WorstCase& worst, float reach = 1) {
  if (worst.share == 0) return py::none();
  return py::make_tuple(worst.node, worst.moment.clip, worst.moment.time, worst.distance,
                        worst.share / reach);
}

py::dict describe_comparison(const CompareReport& report, const Asset& source, const Asset& other) {
  const auto clip = [](const ClipComparison& one) {
    return py::make_tuple(one.source, one.other, one.offset, one.passed, describe_worst(one.joint),
                          describe_worst(one.vertex), describe_worst(one.axes, attachment_reach));
  };
  py::object cause = py::none();
  if (const std::optional<Diagnosis>& found = report.diagnosis) {
    cause = py::make_tuple(to_string(found->cause), found->node, found->moment.clip,
                           found->moment.time, text(detail::Wording(source).explain(report).cause));
  }
  return py::dict(
      "passed"_a = report.passed, "size"_a = report.size, "tolerance"_a = report.tolerance,
      "vertices"_a = report.vertices, "joint_distance"_a = report.joint_distance,
      "vertex_distance"_a = report.vertex_distance, "axis_error"_a = report.axis_error,
      "joint"_a = describe_worst(report.joint), "vertex"_a = describe_worst(report.vertex),
      "axes"_a = describe_worst(report.axes, attachment_reach), "cause"_a = cause,
      "clips"_a = list_of(report.clips, clip), "rest_differs"_a = report.rest_differs,
      "unit_factor"_a = report.unit_factor, "axes_differ"_a = report.axes_differ,
      "partners"_a = report.partners, "unmatched_nodes"_a = report.unmatched_nodes,
      "unmatched_clips"_a = report.unmatched_clips, "added_nodes"_a = report.added_nodes,
      "added_clips"_a = report.added_clips, "unchecked"_a = texts(report.unchecked),
      "_text"_a = text_of(report_of(source, other, report)),
      "losses"_a = texts(messages(report.losses)));
}

CheckReport check_asset(const Asset& asset, double tolerance, const std::string& engines,
                        const std::string& accept) {
  return unwrap(
      check(asset, {tolerance, parsed(parse_engines, engines), {}, parsed(parse_kinds, accept)}));
}

CompareReport compare_assets(const Asset& source, const Asset& other, double tolerance,
                             const std::string& engine, bool joints_only) {
  const std::vector<Engine> engines = parsed(parse_engines, engine);
  if (engines.size() > 1) throw detail::Refusal("compare plays the file in one engine at a time");
  return unwrap(compare(
      source, other,
      {tolerance, engines.empty() ? std::nullopt : std::optional(engines[0]), {}, joints_only}));
}

}  // namespace

void bind_checks(py::module_& module) {
  py::class_<CheckReport>(module, "CheckReport").def("describe", &describe_check);
  py::class_<CompareReport>(module, "CompareReport").def("describe", &describe_comparison);
  module.def("check", &check_asset, WithoutGil());
  module.def("compare", &compare_assets, WithoutGil());

  py::class_<Baseline>(module, "Baseline")
      .def(py::init())
      .def_static("parse", [](std::string_view json) { return unwrap(parse_baseline(json)); })
      .def("json", [](const Baseline& baseline) { return py::bytes(to_json(baseline)); })
      .def("record", &record_findings)
      .def("accept", [](const Baseline& baseline, const std::string& file, const Asset& asset,
                        CheckReport report) {
        accept_findings(baseline, file, asset, report);
        return report;
      });
}

}  // namespace rigor::python
