/// The command line, from words to arguments. Only this file knows CLI11.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <map>

#include "commands.hpp"
#include "config.hpp"
#include "draw.hpp"
#include "export.hpp"
#include "output.hpp"

namespace rigor::cli {
namespace {

/// Adds a subcommand that calls `run` once it is parsed. Returns it and its arguments.
template <class Arguments>
std::pair<CLI::App&, Arguments&> add_command(CLI::App& app, Verdict& verdict,
                                             const std::string& name, const std::string& summary,
                                             Verdict (*run)(const Arguments&)) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& command = *app.add_subcommand(name, summary);
  command.callback([&verdict, arguments, run] { verdict = run(*arguments); });
  return {command, *arguments};
}

/// CLI11 takes "nan" and "inf" for numbers.
CLI::Validator finite_number() {
  const auto problem = [](const std::string& text) {
    char* end = nullptr;
    const float number = std::strtof(text.c_str(), &end);
    const bool is_number = !text.empty() && *end == '\0' && std::isfinite(number);
    return is_number ? "" : "'" + text + "' is not a finite number, such as 0.5";
  };
  return {problem, ""};
}

/// The length of a unit, by its name or as a number of metres.
double metres_in(const std::string& unit) {
  const std::map<std::string, double> named{
      {"mm", 0.001}, {"cm", 0.01}, {"m", 1}, {"inch", 0.0254}, {"foot", 0.3048}};
  if (named.contains(unit)) return named.at(unit);
  const double metres = finite_number()(unit).empty() ? std::strtod(unit.c_str(), nullptr) : 0;
  if (metres > 0) return metres;
  throw Failure("--unit: '" + unit +
                "' is not mm, cm, m, inch, foot or a positive number of metres");
}

/// The options of every command that reads a model.
void add_reading_options(CLI::App& command, CommonArguments& arguments) {
  LoadOptions& options = arguments.load;
  command.add_flag("--allow-outside-files", options.allow_outside_files,
                   "Let a model refer to files outside its own folder");
  const auto set_unit = [&options](const std::string& unit) {
    options.metres_per_unit = metres_in(unit);
  };
  command
      .add_option_function<std::string>(
          "--unit", set_unit,
          "The unit of BVH files: mm, cm, m, inch, foot or a number of metres; cm unless given")
      ->type_name("UNIT");
  const auto set_up = [&options](const std::string& axis) {
    options.up = axis == "z" ? UpAxis::z : UpAxis::y;
  };
  command
      .add_option_function<std::string>("--up", set_up, "The up axis of BVH files; y unless given")
      ->transform(CLI::IsMember({"y", "z"}, CLI::ignore_case))
      ->type_name("AXIS");
  command.add_flag("--verbose", arguments.report.verbose, "List every clip, warning and note");
}

void add_common_options(CLI::App& command, CommonArguments& arguments) {
  const auto add_rule = [&options = arguments.load](const std::string& text) {
    const std::size_t equals = text.rfind('=');
    const std::string name = text.substr(equals + 1);  // With no `=`, npos + 1 is 0.
    const std::optional<ScaleRule> rule = parse_scale_rule(name);
    if (!rule) {
      throw Failure("--rule: '" + name + "' is not classic, softimage, aligned or compensate");
    }
    if (equals == std::string::npos) {
      options.rule = rule;
    } else {
      options.node_rules.push_back({text.substr(0, equals), *rule});
    }
  };
  command
      .add_option_function<std::vector<std::string>>(
          "--rule", [add_rule](const auto& texts) { std::ranges::for_each(texts, add_rule); },
          "Read every node, or those whose names fit a pattern, under classic, softimage, aligned "
          "or compensate; may be repeated")
      ->type_name("[PATTERN=]RULE")
      ->allow_extra_args(false);
  add_reading_options(command, arguments);
  command.add_flag("--json", arguments.json, "Print one JSON document");
}

/// An option whose value is a list with commas, which may also be given in several parts.
template <class Item>
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<Item>& items,
                      Result<std::vector<Item>> (*parse)(std::string_view),
                      const std::string& help) {
  return command
      .add_option_function<std::string>(
          name, [=, &items](const std::string& list) { items = or_fail(parse(list), name); }, help)
      ->multi_option_policy(CLI::MultiOptionPolicy::Join)
      ->delimiter(',');
}

void add_engines(CLI::App& command, std::vector<Engine>& engines) {
  add_list(command, "--for", engines, parse_engines,
           "Some of three, babylon, godot, unity, unreal, bevy and blender; all unless given. "
           "classic is any engine that multiplies matrices")
      ->type_name("ENGINE,...");
}

void add_accept(CLI::App& command, std::vector<WarningKind>& kinds) {
  add_list(command, "--accept", kinds, parse_kinds,
           "Let losses of these kinds pass; each is printed beside LOST")
      ->type_name("KIND,...");
}

void add_html_option(CLI::App& command, std::optional<std::string>& html) {
  command.add_option("--html", html, "Also write a page that shows the differences")
      ->type_name("OUT.html");
}

void add_tolerance(CLI::App& command, double& tolerance) {
  const auto problem = [](const std::string& text) {
    const double share = std::strtod(text.c_str(), nullptr);
    return share >= 1e-5 && share <= 1 ? "" : "'" + text + "' is not a share from 0.00001 to 1";
  };
  command.add_option("--tolerance", tolerance, "A share of the model's size; 0.001 unless given")
      ->type_name("SHARE")
      ->check(finite_number())
      ->check(problem);
}

void add_compress(CLI::App& command, bool& compress) {
  command.add_flag("--compress", compress,
                   "Round and encode meshes and keys, within the tolerance; for three and babylon");
}

void add_file(CLI::App& command, const std::string& name, std::string& file) {
  command.add_option(name, file, "A glTF, GLB, FBX, BVH or .rig file")->required()->type_name("");
}

void add_files(CLI::App& command, std::vector<std::string>& files) {
  command.add_option("FILE", files, "glTF, GLB, FBX, BVH or .rig files, or folders of them")
      ->required()
      ->type_name("");
}

void add_info(CLI::App& app, Verdict& verdict) {
  const auto [command, arguments] = add_command(
      app, verdict, "info", "List a file's size, meshes, materials, clips and nodes", run_info);
  add_file(command, "FILE", arguments.file);
  add_common_options(command, arguments);
}

void add_pose(CLI::App& app, Verdict& verdict) {
  const auto [command, arguments] =
      add_command(app, verdict, "pose", "Print the world transform of every node", run_pose);
  add_file(command, "FILE", arguments.file);
  command.add_option("--clip", arguments.clip, "The clip to play; without one, the rest pose")
      ->type_name("NAME|INDEX");
  command
      .add_option("--time", arguments.times, "When, in the clip or else in clip 0; may be repeated")
      ->type_name("SECONDS")
      ->allow_extra_args(false)
      ->check(finite_number());
  add_common_options(command, arguments);
}

void add_check(CLI::App& app, Verdict& verdict) {
  const auto [command, arguments] =
      add_command(app, verdict, "check", "Find where a rig will differ between engines", run_check);
  add_files(command, arguments.files);
  add_engines(command, arguments.check.engines);
  add_accept(command, arguments.check.accept);
  add_tolerance(command, arguments.check.tolerance);
  CLI::Option* const baseline =
      command
          .add_option("--baseline", arguments.baseline,
                      "Fail only on findings that are new or worse than these")
          ->type_name("FILE.json");
  command
      .add_option("--write-baseline", arguments.write_baseline,
                  "Accept the findings, and save them")
      ->type_name("FILE.json")
      ->excludes(baseline);
  add_html_option(command, arguments.html);
  add_common_options(command, arguments);
}

void add_compare(CLI::App& app, Verdict& verdict) {
  const auto [command, arguments] = add_command(
      app, verdict, "compare", "Find whether one file moves as another does", run_compare);
  const auto set_engine = [&engine = arguments.compare.engine](const std::string& name) {
    const std::vector<Engine> engines = or_fail(parse_engines(name), "--for");
    if (engines.size() > 1) throw Failure("--for: compare plays the file in one engine at a time");
    engine = engines[0];
  };
  command.add_option("SOURCE", arguments.source, "The file that is right")
      ->required()
      ->type_name("");
  command.add_option("OTHER", arguments.other, "Its export or its later version, in any format")
      ->required()
      ->type_name("");
  command.add_option_function<std::string>("--for", set_engine, "Play OTHER as this engine would")
      ->type_name("ENGINE");
  command.add_flag("--joints-only", arguments.compare.joints_only,
                   "Leave meshes out of it, as for a file of clips");
  add_html_option(command, arguments.html);
  add_tolerance(command, arguments.compare.tolerance);
  add_common_options(command, arguments);
}

void add_draw(CLI::App& app, Verdict& verdict) {
  CLI::App& draw =
      *app.add_subcommand("draw", "Draw transforms or a rig as SVG, or write the guide");
  draw.require_subcommand(0, 1);
  draw.footer(R"(A transform is steps that apply from left to right, in quotes:
  "scale 1.6,1 rotate 30 translate 6,2"
The steps are: scale S|X,Y|X,Y,Z; rotate DEGREES [about x|y|z|X,Y,Z]; rotate X,Y,Z;
translate X,Y|X,Y,Z; matrix, with 6 or 12 numbers; identity.)");
  const auto add_subject = [&](Subject subject, const char* name, const char* summary,
                               const char* transforms = nullptr) {
    const auto added = add_command(draw, verdict, name, summary, run_draw);
    added.second.subject = subject;
    added.first.add_option("-o,--output", added.second.output, "The file to write")
        ->required()
        ->type_name(subject == Subject::guide ? "OUT.html" : "OUT.svg");
    if (transforms == nullptr) {
      added.first.footer("");
    } else {
      added.first.add_option("TRANSFORM", added.second.transforms, transforms)->type_name("");
    }
    return added;
  };

  add_subject(Subject::transform, "transform", "One transform", "The transform");
  const auto [product, pair] = add_subject(Subject::product, "product", "A child under a parent",
                                           "The child, then the parent");
  product.add_option("--rule", pair.rule, "One rule, step by step, instead of all four")
      ->type_name("RULE")
      ->check(CLI::IsMember({"classic", "softimage", "aligned", "compensate"}));
  product.add_flag("--back", pair.back, "The way from the product back to the parent");
  add_subject(Subject::table, "table", "The multiplication table");
  add_subject(Subject::inverse, "inverse", "Transforms beside their inverses",
              "Up to 16; without any, three examples");
  add_subject(Subject::interpolate, "interpolate", "Four paths between two transforms",
              "The start, then the end; without them, an example");

  const auto [pose, rig] = add_subject(Subject::pose, "pose", "A rig under two rules, overlaid");
  add_file(pose, "FILE", rig.file);
  pose.add_option("--clip", rig.clip, "The clip to play; without one, the rest pose")
      ->type_name("NAME|INDEX");
  pose.add_option("--time", rig.time, "When, in the clip or else in clip 0")
      ->type_name("SECONDS")
      ->check(finite_number());
  pose.add_option("--rules", rig.rules, "The two rules; classic,softimage unless given")
      ->type_name("RULE")
      ->delimiter(',')
      ->expected(2)
      ->allow_extra_args(false)
      ->check(CLI::IsMember({"classic", "softimage", "aligned", "compensate", "authored"}));
  pose.add_option("--view", rig.view, "The axis that points at the reader")
      ->type_name("AXIS")
      ->check(CLI::IsMember({"x", "y", "z"}));
  add_reading_options(pose, rig);
  add_subject(Subject::guide, "guide", "An interactive guide to transforms, as one page");

  // Set last, so that the subjects do not inherit it.
  draw.allow_extras()->callback([&draw] {
    if (!draw.get_subcommands().empty() && draw.remaining_size() == 0) return;
    const std::string given =
        draw.remaining_size() > 0 ? ", not '" + draw.remaining()[0] + "'" : "";
    throw Failure("draw takes transform, product, table, inverse, interpolate, pose or guide" +
                  given);
  });
}

void add_bake(CLI::App& app, Verdict& verdict) {
  const auto [command, arguments] = add_command(
      app, verdict, "bake", "Rewrite a rig so that it plays the same in every engine", run_bake);
  const auto set_target = [&options = arguments.bake](const std::string& list) {
    if (list != "any") options.engines = or_fail(parse_engines(list), "--for");
  };
  add_files(command, arguments.files);
  command.add_option("-o,--output", arguments.output, "The file to write, or a folder for several")
      ->type_name("OUT.glb|FOLDER")
      ->required();
  command
      .add_option_function<std::string>(
          "--for", set_target, "Any engine, the default; those that multiply matrices; or a list")
      ->type_name("any|classic|ENGINES");
  add_accept(command, arguments.bake.accept);
  add_compress(command, arguments.bake.compress);
  add_tolerance(command, arguments.bake.tolerance);
  add_common_options(command, arguments);
}

CLI::Option* add_clip_patterns(CLI::App& command, const std::string& name,
                               std::vector<std::string>& patterns, const std::string& help) {
  return command.add_option(name, patterns, help + "; may be repeated")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
}

void add_export(CLI::App& app, Verdict& verdict) {
  const auto [command, arguments] = add_command(
      app, verdict, "export", "Make one file for engines from a model and its clips", run_export);
  ExportOptions& options = arguments.options;
  add_file(command, "MODEL", arguments.model);
  command
      .add_option("CLIPS", arguments.clip_files, "Files, or folders of them, whose clips to add")
      ->type_name("");
  command.add_option("-o,--output", arguments.output, "The file to write")
      ->type_name("OUT.glb|OUT.rig")
      ->required();
  add_engines(command, options.engines);
  add_accept(command, options.accept);
  command
      .add_option("--clip", arguments.clips,
                  "Take only this clip, with a new name or cut to those seconds; may be repeated")
      ->type_name("[NAME=]CLIP[@START:END]")
      ->allow_extra_args(false);
  command
      .add_option("--map", arguments.map,
                  "Pair the clips' joints with the model's as this file says")
      ->type_name("FILE");
  command
      .add_option("--write-map", arguments.write_map,
                  "Write how the joints are paired, to edit and pass to --map")
      ->type_name("FILE");
  command
      .add_flag("--in-place", arguments.in_place, "Take travel over the ground out of the clips")
      ->excludes(command.add_flag("--root-motion", arguments.root_motion,
                                  "For a .glb: move travel and turn to a root joint"));
  add_clip_patterns(command, "--keep-travel", arguments.keep_travel,
                    "Leave the travel in these clips");
  add_clip_patterns(command, "--loop", arguments.loop, "Make these clips end as they start");
  add_clip_patterns(command, "--pin-feet", arguments.pin_feet,
                    "Take the slide out of planted feet in these clips");
  add_clip_patterns(command, "--mirror", arguments.mirror,
                    "Add these clips' mirror images, as CLIP_mirrored unless named")
      ->type_name("[NAME=]PATTERN");
  command.add_flag("--clips-only", options.clips_only, "Leave out meshes, materials and images");
  add_compress(command, options.compress);
  command
      .add_option("--fps", options.fps, "Sample evenly, instead of choosing keys by the tolerance")
      ->type_name("N")
      ->check(finite_number())
      ->check(CLI::Range(1.0, 1000.0).description(""));
  command
      .add_option(
          "--weights", options.weights,
          "Maximum bone influences per vertex, or 0 for any; the engines' limit unless given")
      ->type_name("N")
      ->check(CLI::Range(0, 12).description(""));
  command
      .add_option("--precision", arguments.precision,
                  "For a .rig: how far a vertex may be off at a frame; 0.0001 unless given")
      ->type_name("METRES")
      ->check(finite_number());
  command.add_option("--event", arguments.events, "For a .rig: add an event; may be repeated")
      ->type_name("CLIP:NAME@SECONDS")
      ->allow_extra_args(false);
  command
      .add_option("--footsteps", arguments.feet,
                  "For a .rig: add an event each time that one of these comes down")
      ->type_name("JOINT,JOINT")
      ->delimiter(',')
      ->allow_extra_args(false);
  command
      .add_option("--keep", arguments.keep,
                  "Keep these cameras, control nodes and hidden meshes; '*' is all")
      ->type_name("PATTERN")
      ->allow_extra_args(false);
  add_html_option(command, arguments.html);
  command
      .add_option("--depfile", arguments.depfile,
                  "List the files that were read, for Make or Ninja")
      ->type_name("OUT.d");
  add_config(app, command, arguments.config,
             {"model", "clips", "output", "html", "depfile", "map", "write-map"});
  add_tolerance(command, options.tolerance);
  add_common_options(command, arguments);
}

Verdict run(int argc, char** argv) {
  CLI::App app(
      "Shows where a rig will differ between engines, and rewrites it so that it does not.",
      "rigor");
  app.set_version_flag("--version", "rigor " RIGOR_VERSION " (" + std::string(simd_target()) + ")",
                       "Print the version and the instruction set in use");
  app.footer("Exit status: 0 right, 1 something differs or is lost, 2 bad input or usage.");
  app.require_subcommand(0, 1);

  Verdict verdict = Verdict::passed;
  add_info(app, verdict);
  add_pose(app, verdict);
  add_check(app, verdict);
  add_compare(app, verdict);
  add_bake(app, verdict);
  add_export(app, verdict);
  add_draw(app, verdict);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    app.exit(help_or_version);
    return Verdict::passed;
  } catch (const CLI::ParseError& error) {
    throw Failure(std::string(error.what()) + " (see --help)");
  }
  if (app.get_subcommands().empty()) {
    std::cerr << app.help();
    return Verdict::refused;
  }
  return verdict;
}

}  // namespace
}  // namespace rigor::cli

int main(int argc, char** argv) try {
  using namespace rigor::cli;
  // A closed pipe and a full quota are errors of a write, not reasons to die.
#if defined(SIGPIPE) && defined(SIGXFSZ)
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
#endif
  try {
    const rigor::Verdict verdict = run(argc, argv);
    const bool failed = std::fflush(stdout) != 0 || std::ferror(stdout) != 0;
    if (failed && errno != EPIPE) throw Failure("standard output cannot be written");
    return static_cast<int>(verdict);
  } catch (const std::bad_alloc&) {
    std::fputs("rigor: error: there is not enough memory\n", stderr);
  } catch (const std::exception& failure) {
    print_error(failure.what());
  }
  return static_cast<int>(rigor::Verdict::refused);
} catch (...) {
  return static_cast<int>(rigor::Verdict::refused);  // Not even the error could be printed.
}
