/// Check and export: arguments in, and the `report` layer's words out.
#include <algorithm>

#include "handle.hpp"
#include "rigor/io.hpp"
#include "rigor/io/detail/files.hpp"
#include "rigor/report.hpp"
#include "rigor/report/detail/fix_command.hpp"

using namespace rigor;
using namespace rigor::c;

struct rigor_report : Handle {
  static constexpr auto own_kind = Kind::report;
  bool passed = false;
  std::string text{};
  std::string warnings{};
  std::string json{};
  std::string file{};
};

namespace {

std::filesystem::path path_at(const char* path, const char* name) {
  return detail::from_utf8(text_at(path, name));
}

std::vector<std::string> strings_of(const rigor_strings& given, const char* name) {
  std::vector<std::string> strings;
  for (const char* const item : array_at(given.items, given.count, name))
    strings.emplace_back(text_at(item, name));
  return strings;
}

/// Zero stands for the default.
std::optional<double> if_given(double number) {
  return number != 0 ? std::optional(number) : std::nullopt;
}

std::string text_or_empty(const char* text) { return text != nullptr ? text : ""; }

LoadOptions load_options(const rigor_check_options& given) {
  LoadOptions options{.allow_outside_files = given.allow_outside_files != 0,
                      .metres_per_unit = if_given(given.metres_per_unit)};
  if (given.z_is_up != 0) options.up = UpAxis::z;
  for (const auto& [pattern, name] : array_at(given.rules, given.rule_count, "rules")) {
    const std::optional<ScaleRule> rule = parse_scale_rule(text_at(name, "a rule"));
    if (!rule) refuse("no scale rule is called '" + std::string(name) + "'");
    if (pattern == nullptr) {
      options.rule = rule;
    } else {
      options.node_rules.push_back({pattern, *rule});
    }
  }
  return options;
}

CheckOptions check_options(const rigor_check_options& given) {
  CheckOptions options;
  options.tolerance = if_given(given.tolerance).value_or(options.tolerance);
  if (given.engines != nullptr) options.engines = value_of(parse_engines(given.engines));
  if (given.accept != nullptr) options.accept = value_of(parse_kinds(given.accept));
  return options;
}

AssembleOptions assemble_options(const rigor_export_options& given) {
  AssembleOptions options{.keep = strings_of(given.keep, "keep"),
                          .loop = strings_of(given.loop, "loop"),
                          .pin_feet = strings_of(given.pin_feet, "pin_feet"),
                          .map = text_or_empty(given.map),
                          .map_path = given.map != nullptr ? "map" : ""};
  for (const auto& [pattern, name] : array_at(given.mirrors, given.mirror_count, "mirrors"))
    options.mirror.push_back({std::string(text_at(pattern, "a pattern")), text_or_empty(name)});
  for (const rigor_clip_choice& clip : array_at(given.clips, given.clip_count, "clips")) {
    options.clips.push_back({std::string(text_at(clip.pattern, "a pattern")),
                             text_or_empty(clip.name), if_given(moderate(clip.start, "start")),
                             if_given(moderate(clip.end, "end"))});
  }
  if (given.in_place != 0 || given.root_motion != 0)
    options.root_motion = {.turn = given.root_motion != 0,
                           .to_root_joint = given.root_motion != 0,
                           .keep_travel = strings_of(given.keep_travel, "keep_travel")};
  return options;
}

/// The files that an export reads.
struct Sources {
  Sources(const char* model_path, const rigor_export_options& given) {
    if (given.check.baseline != nullptr || given.check.write_baseline != 0)
      refuse("a baseline is for a check");
    const auto read = [&](const std::filesystem::path& path) {
      return ExportSource{value_of(read_document(path, load_options(given.check))), path};
    };
    model = read(path_at(model_path, "model"));
    for (const std::string& file : strings_of(given.clip_files, "clip_files"))
      clips.push_back(read(detail::from_utf8(file)));
  }

  ExportSource model;
  std::vector<ExportSource> clips;
};

Assembly assemble_files(const char* model, const rigor_export_options& given) {
  const AssembleOptions options = assemble_options(given);
  Sources sources(model, given);
  return value_of(assemble(std::move(sources.model), std::move(sources.clips), options));
}

std::string joined(std::span<const std::string> lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

void keep_report(const Report& words, std::string file, rigor_report** report) {
  create(allocator_from(nullptr), report, [&](rigor_report& own) {
    own.passed = words.verdict == Verdict::passed;
    own.text = joined(words.lines);
    own.warnings = joined(words.warnings);
    own.json = words.json;
    own.file = std::move(file);
  });
}

void check_file(const std::string& file, const rigor_check_options& given, rigor_report** report) {
  const detail::CheckRequest request{{file}, load_options(given), check_options(given)};
  Baseline baseline =
      given.baseline != nullptr ? value_of(parse_baseline(given.baseline)) : Baseline{};
  const Asset asset = value_of(load(detail::from_utf8(file), request.load));
  CheckReport checked = value_of(check(asset, request.check));

  const std::string name = given.baseline_name != nullptr ? given.baseline_name : file;
  if (given.write_baseline != 0) record_findings(baseline, name, asset, checked);
  ReportOptions wording{.verbose = given.verbose != 0,
                        .mended = accept_findings(baseline, name, asset, checked)};
  const detail::RigOutline outline = detail::outline_of(file, asset);
  wording.fix = detail::fix_command(outline, checked, {&outline, 1}, request);
  const Report words = report_of(asset, checked, wording);
  keep_report(combine({&words, 1}), given.write_baseline != 0 ? to_json(baseline) : "", report);
}

void export_as_rig(const char* model, const std::filesystem::path& output,
                   const rigor_export_options& given, rigor_report** report) {
  const CheckOptions judged = check_options(given.check);
  if (given.check.engines != nullptr || given.root_motion != 0 || given.compress != 0)
    refuse("engines, root_motion and compress are for a .glb file");
  RigExportOptions options{.fps = if_given(given.fps),
                           .weights = given.weights,
                           .feet = strings_of(given.footsteps, "footsteps"),
                           .tolerance = judged.tolerance,
                           .accept = judged.accept,
                           .clips_only = given.clips_only != 0,
                           .keep_travel = strings_of(given.keep_travel, "keep_travel")};
  options.precision = if_given(given.precision).value_or(options.precision);
  for (const auto& [clips, name, time] : array_at(given.events, given.event_count, "events")) {
    options.events.push_back({std::string(text_at(clips, "an event's clips")),
                              std::string(text_at(name, "an event's name")),
                              moderate(time, "an event's time")});
  }
  const ExportedRig rig = value_of(export_rig(assemble_files(model, given), options));
  keep_report(report_of(output, rig, {given.check.verbose != 0}),
              {reinterpret_cast<const char*>(rig.bytes.data()), rig.bytes.size()}, report);
}

void export_as_glb(const char* model, const std::filesystem::path& output,
                   const rigor_export_options& given, rigor_report** report) {
  const CheckOptions judged = check_options(given.check);
  if (given.precision != 0 || given.footsteps.count > 0 || given.event_count > 0)
    refuse("precision, footsteps and events are for a .rig file");
  if (given.keep_travel.count > 0 && given.in_place == 0 && given.root_motion == 0)
    refuse("keep_travel needs in_place or root_motion, or a .rig file");
  const ExportOptions options{
      .engines = judged.engines,
      .tolerance = judged.tolerance,
      .fps = if_given(given.fps),
      .weights = given.weights != 0 ? std::optional(given.weights) : std::nullopt,
      .accept = judged.accept,
      .clips_only = given.clips_only != 0,
      .compress = given.compress != 0};
  const Exported exported = value_of(export_glb(assemble_files(model, given), options));
  keep_report(report_of(output, exported, {given.check.verbose != 0}), exported.glb, report);
}

}  // namespace

rigor_status rigor_check(const char* path, const rigor_check_options* options,
                         rigor_report** report) {
  return guarded(__func__, [&] {
    cleared(report, "report");
    check_file(std::string(text_at(path, "path")),
               options != nullptr ? *options : rigor_check_options{}, report);
  });
}

rigor_status rigor_export(const char* model, const char* output_name,
                          const rigor_export_options* options, rigor_report** report) {
  return guarded(__func__, [&] {
    cleared(report, "report");
    const rigor_export_options given = options != nullptr ? *options : rigor_export_options{};
    const std::filesystem::path output = path_at(output_name, "output_name");
    if (output.extension() == ".rig") return export_as_rig(model, output, given, report);
    if (output.extension() != ".glb" && output.extension() != ".vrm")
      refuse("output_name must end in .glb or .rig");
    export_as_glb(model, output, given, report);
  });
}

rigor_status rigor_export_map(const char* model, const rigor_export_options* options,
                              rigor_report** report) {
  return guarded(__func__, [&] {
    cleared(report, "report");
    const rigor_export_options& given = pointee(options, "options");
    if (given.clip_files.count == 0) refuse("a map needs a file of clips to pair with the model");
    Sources sources(model, given);
    keep_report({},
                value_of(write_joint_maps(std::move(sources.model.document), sources.clips,
                                          assemble_options(given))),
                report);
  });
}

rigor_status rigor_report_read(const rigor_report* report, rigor_report_contents* contents) {
  return guarded(__func__, [&] {
    const rigor_report& own = checked(report, "report");
    pointee(contents, "contents") = {own.passed,
                                     own.text.c_str(),
                                     own.warnings.c_str(),
                                     own.json.c_str(),
                                     own.file.empty() ? nullptr : own.file.data(),
                                     own.file.size()};
  });
}

void rigor_report_destroy(rigor_report* report) { destroy(report); }
