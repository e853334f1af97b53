#include "export.hpp"

#include <algorithm>

#include "batch.hpp"
#include "depfile.hpp"
#include "output.hpp"
#include "rigor/draw/pages.hpp"
#include "rigor/io/detail/files.hpp"
#include "rigor/io/detail/refusal.hpp"

namespace rigor::cli {
namespace fs = std::filesystem;
namespace {

/// Reads the text into `seconds`, which stays empty for an empty text. False if it is no number.
bool parse_seconds(const std::string& text, std::optional<double>& seconds) {
  if (text.empty()) return true;
  char* end = nullptr;
  seconds = std::strtod(text.c_str(), &end);
  return *end == '\0' && std::isfinite(*seconds);
}

ClipChoice parse_clip_choice(const std::string& text) {
  ClipChoice choice{.pattern = text};
  // Clips are often called `hero@walk`, so an `@` starts a span only if one follows.
  const std::size_t at = text.rfind('@');
  const std::size_t colon = text.find(':', at);
  if (at != std::string::npos && colon != std::string::npos) {
    if (!parse_seconds(text.substr(at + 1, colon - at - 1), choice.start) ||
        !parse_seconds(text.substr(colon + 1), choice.end))
      throw Failure("--clip: '" + text.substr(at) + "' is not a span in seconds, such as @0.5:2");
    choice.pattern.erase(at);
  }
  if (const std::size_t equals = choice.pattern.find('='); equals != std::string::npos) {
    choice.name = choice.pattern.substr(0, equals);
    choice.pattern.erase(0, equals + 1);
  }
  return choice;
}

AssembleOptions assemble_options(const ExportArguments& arguments) {
  AssembleOptions options{
      .keep = arguments.keep, .loop = arguments.loop, .pin_feet = arguments.pin_feet};
  for (const std::string& text : arguments.mirror) {
    const std::size_t equals = text.find('=');  // With none, npos + 1 is 0.
    options.mirror.push_back(
        {text.substr(equals + 1), equals == std::string::npos ? "" : text.substr(0, equals)});
  }
  for (const std::string& clip : arguments.clips) options.clips.push_back(parse_clip_choice(clip));
  if (arguments.in_place || arguments.root_motion)
    options.root_motion = edit::RootMotionOptions{.turn = arguments.root_motion,
                                                  .to_root_joint = arguments.root_motion,
                                                  .keep_travel = arguments.keep_travel};
  if (arguments.map) {
    options.map_path = detail::from_utf8(*arguments.map);
    options.map = or_fail(detail::catch_refusal(
        options.map_path, [&] { return detail::read_file(options.map_path); }));
    protect(std::array{options.map_path});
  }
  return options;
}

ClipEvent parse_clip_event(const std::string& text) {
  const std::size_t colon = text.find(':');
  const std::size_t at = text.rfind('@');
  std::optional<double> time;
  if (colon == std::string::npos || at == std::string::npos || colon + 1 >= at ||
      !parse_seconds(text.substr(at + 1), time) || !time)
    throw Failure("--event: '" + text + "' is not CLIP:NAME@SECONDS, such as jump:land@0.8");
  return {text.substr(0, colon), text.substr(colon + 1, at - colon - 1), *time};
}

RigExportOptions rig_options(const ExportArguments& arguments) {
  const ExportOptions& given = arguments.options;
  if (!given.engines.empty())
    throw Failure("--for is for a .glb file; a .rig is played by rigor's own runtime");
  if (given.compress) {
    throw Failure(
        "--compress is for a .glb file; a .rig always has packed clips, as small as --precision "
        "allows, and meshes that need no decoding");
  }
  if (arguments.root_motion) {
    throw Failure(
        "--root-motion is for a .glb file; without it, a .rig holds travel and turn as each "
        "clip's root motion, and needs no joint for them");
  }
  RigExportOptions options{.fps = given.fps,
                           .weights = given.weights.value_or(0),
                           .feet = arguments.feet,
                           .tolerance = given.tolerance,
                           .accept = given.accept,
                           .clips_only = given.clips_only,
                           .keep_travel = arguments.keep_travel};
  options.precision = arguments.precision.value_or(options.precision);
  for (const std::string& event : arguments.events)
    options.events.push_back(parse_clip_event(event));
  return options;
}

/// The model, and then the files of clips. A folder gives those of its files that are not the
/// model.
std::vector<fs::path> source_paths(const ExportArguments& arguments) {
  std::vector<fs::path> paths{detail::from_utf8(arguments.model)};
  protect(paths);
  for (const Input& input : expand_folders(arguments.clip_files)) {
    if (!input.error.empty()) throw Failure(input.file + ": " + input.error);
    std::error_code missing;
    const fs::path path = detail::from_utf8(input.file);
    if (!fs::equivalent(path, paths[0], missing)) paths.push_back(path);
  }
  return paths;
}

void require_free_for_depfile(const ExportArguments& arguments) {
  const fs::path depfile = detail::from_utf8(*arguments.depfile);
  require_free(depfile);
  if (is_model(depfile) || lowercase_extension(depfile) == ".html")
    throw Failure("--depfile: '" + *arguments.depfile +
                  "' is named as a model or a page is; end it in .d");
}

/// Every file that was read, and the folders that were searched for clips, so that a new file in
/// one is noticed. A folder that holds an output changes with each export, and is left out.
std::vector<fs::path> dependencies(const ExportArguments& arguments) {
  std::vector<fs::path> paths = protected_paths();
  const auto holds_output = [&](const fs::path& folder) {
    const std::array outputs{arguments.output, *arguments.depfile,
                             arguments.html.value_or(arguments.output)};
    return std::ranges::any_of(outputs, [&](const std::string& output) {
      std::error_code missing;
      return fs::equivalent(fs::absolute(detail::from_utf8(output)).parent_path(), folder, missing);
    });
  };
  for (const std::string& name : arguments.clip_files) {
    const fs::path top = detail::from_utf8(name);
    std::error_code failed;
    if (!fs::is_directory(top, failed)) continue;
    if (!holds_output(top)) paths.push_back(top);
    for (fs::recursive_directory_iterator entry(top, failed), end; !failed && entry != end;
         entry.increment(failed)) {
      if (detail::to_utf8(entry->path().filename()).starts_with('.')) {
        entry.disable_recursion_pending();
      } else if (std::error_code unreadable;
                 entry->is_directory(unreadable) && !holds_output(*entry)) {
        paths.push_back(*entry);
      }
    }
  }
  return paths;
}

Assembly assemble_files(const ExportArguments& arguments) {
  const AssembleOptions options = assemble_options(arguments);
  const std::vector<fs::path> paths = source_paths(arguments);
  std::vector<Result<Document>> documents(paths.size(), Error{});
  for_each_file(paths.size(), "reading",
                [&](std::size_t i) { documents[i] = read_document(paths[i], arguments.load); });
  std::vector<ExportSource> sources;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    sources.push_back({or_fail(std::move(documents[i])), paths[i]});
    protect(sources.back().document.files);
  }
  if (arguments.config) protect(std::array{detail::from_utf8(*arguments.config)});
  require_free(detail::from_utf8(arguments.output));
  if (arguments.depfile) require_free_for_depfile(arguments);
  if (arguments.html) require_free(detail::from_utf8(*arguments.html), ".html");

  const ProgressLine progress("merging");
  ExportSource model = std::move(sources.front());
  sources.erase(sources.begin());
  // It is written first, because it is most wanted where the export is refused.
  if (arguments.write_map) {
    if (sources.empty()) throw Failure("--write-map needs a file of clips to pair with the model");
    if (is_model(detail::from_utf8(*arguments.write_map)))
      throw Failure("--write-map: '" + *arguments.write_map +
                    "' is named as a model is; a map is text");
    write_and_say(*arguments.write_map, or_fail(write_joint_maps(model.document, sources, options)),
                  arguments.json);
  }
  if (arguments.map) model.document.files.push_back(options.map_path);
  return or_fail(assemble(std::move(model), std::move(sources), options));
}

std::string_view bytes_of(const Exported& exported) { return exported.glb; }
std::string_view bytes_of(const ExportedRig& rig) {
  return {reinterpret_cast<const char*>(rig.bytes.data()), rig.bytes.size()};
}

template <class Output, class Options>
Verdict export_with(const ExportArguments& arguments,
                    Result<Output> (*function)(Assembly, const Options&), Options options) {
  Assembly assembly = assemble_files(arguments);
  const Output exported = [&] {
    ProgressLine progress("exporting");
    options.progress = std::ref(progress);
    return or_fail(function(std::move(assembly), options), arguments.model);
  }();
  const fs::path output = detail::from_utf8(arguments.output);
  write_model(output, bytes_of(exported));
  if (arguments.depfile)
    write_model(detail::from_utf8(*arguments.depfile),
                depfile_text(output, dependencies(arguments)));
  const Verdict verdict = print(report_of(output, exported, arguments.report), arguments.json);
  if (arguments.html)
    write_and_say(*arguments.html, draw_report(std::array{ReportEntry(output, exported)}),
                  arguments.json);
  return verdict;
}

}  // namespace

Verdict run_export(const ExportArguments& arguments) {
  const std::string extension = lowercase_extension(detail::from_utf8(arguments.output));
  if (extension == ".rig") return export_with(arguments, export_rig, rig_options(arguments));
  if (arguments.precision || !arguments.events.empty() || !arguments.feet.empty())
    throw Failure("--precision, --event and --footsteps are for a .rig file");
  if (!arguments.keep_travel.empty() && !arguments.in_place && !arguments.root_motion)
    throw Failure(
        "--keep-travel goes with --in-place or --root-motion; without them, all travel stays");
  if (extension != ".glb" && extension != ".vrm")
    throw Failure("--output: '" + arguments.output + "' does not end in .glb or .rig");
  return export_with(arguments, export_glb, arguments.options);
}

}  // namespace rigor::cli
