/// Check and export: arguments in, and the `report` layer's words out.
#include <algorithm>

#include "handle.hpp"
#include "rigor/io.hpp"
#include "rigor/io/detail/files.hpp"
#include "rigor/report.hpp"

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

LoadOptions load_options(const rigor_check_options& given) {
  return {.allow_outside_files = given.allow_outside_files != 0,
          .metres_per_unit = if_given(given.metres_per_unit)};
}

CheckOptions check_options(const rigor_check_options& given) {
  CheckOptions options;
  options.tolerance = if_given(given.tolerance).value_or(options.tolerance);
  if (given.engines != nullptr) options.engines = value_of(parse_engines(given.engines));
  if (given.accept != nullptr) options.accept = value_of(parse_kinds(given.accept));
  return options;
}

Assembly assemble_files(const char* model, const rigor_export_options& given) {
  const auto read = [&](const std::filesystem::path& path) {
    return ExportSource{value_of(read_document(path, load_options(given.check))), path};
  };
  AssembleOptions options{.keep = strings_of(given.keep, "keep"),
                          .loop = strings_of(given.loop, "loop"),
                          .pin_feet = strings_of(given.pin_feet, "pin_feet")};
  for (const std::string& pattern : strings_of(given.mirror, "mirror"))
    options.mirror.push_back({pattern});
  for (const std::string& pattern : strings_of(given.clips, "clips"))
    options.clips.push_back({pattern});
  if (given.in_place != 0 || given.root_motion != 0)
    options.root_motion = {.turn = given.root_motion != 0,
                           .to_root_joint = given.root_motion != 0,
                           .keep_travel = strings_of(given.keep_travel, "keep_travel")};
  ExportSource first = read(path_at(model, "model"));
  std::vector<ExportSource> others;
  for (const std::string& file : strings_of(given.clip_files, "clip_files"))
    others.push_back(read(detail::from_utf8(file)));
  return value_of(assemble(std::move(first), std::move(others), options));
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
  const ExportedRig rig = value_of(export_rig(assemble_files(model, given), options));
  keep_report(report_of(output, rig),
              {reinterpret_cast<const char*>(rig.bytes.data()), rig.bytes.size()}, report);
}

void export_as_glb(const char* model, const std::filesystem::path& output,
                   const rigor_export_options& given, rigor_report** report) {
  const CheckOptions judged = check_options(given.check);
  if (given.precision != 0 || given.footsteps.count > 0)
    refuse("precision and footsteps are for a .rig file");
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
  keep_report(report_of(output, exported), exported.glb, report);
}

}  // namespace

rigor_status rigor_check(const char* path, const rigor_check_options* options,
                         rigor_report** report) {
  return guarded(__func__, [&] {
    cleared(report, "report");
    const rigor_check_options given = options != nullptr ? *options : rigor_check_options{};
    const Asset asset = value_of(load(path_at(path, "path"), load_options(given)));
    const Report checked = report_of(asset, value_of(check(asset, check_options(given))));
    keep_report(combine({&checked, 1}), {}, report);
  });
}

rigor_status rigor_export(const char* model, const char* output_name,
                          const rigor_export_options* options, rigor_report** report) {
  return guarded(__func__, [&] {
    cleared(report, "report");
    const rigor_export_options given = options != nullptr ? *options : rigor_export_options{};
    const std::filesystem::path output = path_at(output_name, "output_name");
    if (output.extension() == ".rig") return export_as_rig(model, output, given, report);
    if (output.extension() != ".glb") refuse("output_name must end in .glb or .rig");
    export_as_glb(model, output, given, report);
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
