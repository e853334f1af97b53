#include "check_json.hpp"

namespace rigor::detail {
namespace {

Json node_json(const Asset& asset, std::size_t node) {
  return {{"index", node}, {"name", asset.skeleton.joints()[node].name}};
}

Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

void add_words(const Explanation& words, Json& json) {
  json["message"] = words.headline;
  json["cause"] = text_or_null(words.cause);
  json["advice"] = text_or_null(words.fix);
}

Json finding_json(const Asset& asset, const CheckReport& report, const Finding& finding) {
  const auto node = [&](std::size_t index) {
    // A trouble with a clip is about no node, and the file may have none.
    return index < asset.skeleton.size() ? node_json(asset, index) : Json();
  };
  Json json{{"kind", kind_of(finding)},
            {"engines", names_json(finding.engines)},
            {"clip", or_null(finding.moment.clip)},
            {"time", finding.moment.time},
            {"node", finding.nodes > 0 ? node(finding.node) : Json()},
            {"joint_distance", finding.joint_distance},
            {"vertex_distance", finding.vertex_distance},
            {"axis_error", finding.axis_error},
            {"size", finding.size},
            {"share", finding.share},
            {"scaled", finding.trouble ? Json() : node(finding.scaled)},
            {"turned", finding.trouble ? Json() : node(finding.turned)},
            {"nodes", finding.nodes},
            {"amount", finding.trouble ? finding.trouble->amount : 0},
            {"engine", to_string(finding.engine)},
            {"both_engines", finding.both_engines},
            {"at_rest", finding.at_rest},
            {"clips", finding.clips},
            {"accepted", finding.accepted}};
  add_words(Wording(asset).explain(finding, report), json);
  return json;
}

Json note_json(const Asset& asset, const Note& note) {
  // Programs read `node` from every note, so one about a clip names the first node.
  const bool has_node = note.node < asset.skeleton.size();
  Json json{{"kind", to_string(note.kind)},
            {"engines", names_json(note.engines)},
            {"clip", or_null(note.moment.clip)},
            {"time", note.moment.time},
            {"node", has_node ? node_json(asset, note.node) : Json{{"index", 0}, {"name", ""}}},
            {"amount", note.amount},
            {"nodes", note.nodes},
            {"vertices", note.vertices},
            {"distance", note.distance},
            {"share", note.share},
            {"clips", note.clips}};
  add_words(Wording(asset).explain(note), json);
  return json;
}

/// An axis has its share of the longest, so `reach` is what to divide by.
Json worst_json(const Asset& source, const WorstCase& worst, float reach = 1) {
  if (worst.share == 0) return {};
  return {{"node", node_json(source, worst.node)},
          {"clip", or_null(worst.moment.clip)},
          {"time", worst.moment.time},
          {"distance", worst.distance},
          {"share", worst.share / reach}};
}

Json comparison_json(const Asset& source, const ClipComparison& clip) {
  return {{"name", source.clip_info[clip.source].name},
          {"source", clip.source},
          {"other", clip.other},
          {"offset", clip.offset},
          {"passed", clip.passed},
          {"joint", worst_json(source, clip.joint)},
          {"vertex", worst_json(source, clip.vertex)},
          {"axes", worst_json(source, clip.axes, attachment_reach)}};
}

Json diagnosis_json(const Asset& source, const CompareReport& report) {
  if (!report.diagnosis) return {};
  return {{"kind", to_string(report.diagnosis->cause)},
          {"node", node_json(source, report.diagnosis->node)},
          {"clip", or_null(report.diagnosis->moment.clip)},
          {"time", report.diagnosis->moment.time},
          {"message", Wording(source).explain(report).cause}};
}

}  // namespace

Json json_of(const Asset& asset, const CheckReport& report, const std::string& fix) {
  return {
      {"file", to_utf8(asset.path)},
      {"passed", report.passed()},
      {"complete", report.unchecked.empty()},
      {"unchecked", report.unchecked},
      {"size", report.size},
      {"tolerance", report.tolerance},
      {"vertices", report.vertices},
      {"engines", array_of(report.engines, engine_json)},
      {"findings", array_of(report.findings,
                            [&](const Finding& one) { return finding_json(asset, report, one); })},
      {"notes", array_of(report.notes, [&](const Note& one) { return note_json(asset, one); })},
      {"narrowest_type", type_name(report.narrowest_type)},
      {"narrower_error", report.narrower_error},
      {"bake_residual", report.bake_residual},
      {"fix", text_or_null(fix)},
      {"lost", names_json(report.lost)}};
}

Json json_of(const Asset& source, const Asset& other, const CompareReport& report) {
  const auto node_names = [](const Asset& asset, std::span<const std::uint32_t> nodes) {
    return array_of(nodes, [&](std::size_t node) { return node_label(asset.skeleton, node); });
  };
  const auto clip_names = [](const Asset& asset, std::span<const std::size_t> clips) {
    return array_of(clips, [&](std::size_t clip) {
      const std::string& name = asset.clip_info[clip].name;
      return name.empty() ? '#' + std::to_string(clip) : name;
    });
  };
  Json vertex = worst_json(source, report.vertex);
  if (!vertex.is_null()) {
    vertex["mesh"] = node_json(source, source.meshes[report.vertex.mesh].node);
    vertex["index"] = report.vertex.vertex;
  }
  return {
      {"source", to_utf8(source.path)},
      {"other", to_utf8(other.path)},
      {"engine", report.engine ? Json(to_string(*report.engine)) : Json()},
      {"passed", report.passed},
      {"complete", report.unchecked.empty()},
      {"unchecked", report.unchecked},
      {"size", report.size},
      {"tolerance", report.tolerance},
      {"vertices", report.vertices},
      {"joint_distance", report.joint_distance},
      {"vertex_distance", report.vertex_distance},
      {"axis_error", report.axis_error},
      {"joint", worst_json(source, report.joint)},
      {"vertex", std::move(vertex)},
      {"axes", worst_json(source, report.axes, attachment_reach)},
      {"cause", diagnosis_json(source, report)},
      {"losses", diagnostics_json(report.losses)},
      {"clips", array_of(report.clips,
                         [&](const ClipComparison& one) { return comparison_json(source, one); })},
      {"rest_differs", report.rest_differs},
      {"unit_factor", report.unit_factor},
      {"axes_differ", report.axes_differ},
      {"unmatched_nodes", node_names(source, report.unmatched_nodes)},
      {"unmatched_clips", clip_names(source, report.unmatched_clips)},
      {"added_nodes", node_names(other, report.added_nodes)},
      {"added_clips", clip_names(other, report.added_clips)}};
}

}  // namespace rigor::detail
