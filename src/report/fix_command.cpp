#include "rigor/report/detail/fix_command.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "rigor/analysis/detail/correspondence.hpp"
#include "rigor/base/detail/utf8.hpp"
#include "rigor/io/detail/files.hpp"
#include "rigor/report/detail/wording.hpp"

namespace rigor::detail {
namespace {

/// Double quotes are the only ones that cmd.exe knows. A program's startup code reads backslashes
/// as escapes only where they come before a quote.
std::string quoted_for_windows(std::string_view word) {
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

/// `word` as a shell must be given it.
std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char c) {
    return (c < 0x80 && std::isalnum(c) != 0) ||
           std::string_view("_-+./:@,=").find(static_cast<char>(c)) != std::string_view::npos;
  };
  if (std::ranges::all_of(word, is_plain) && !word.starts_with('=')) return word;
  if (std::filesystem::path::preferred_separator == '\\') return quoted_for_windows(word);

  // What cannot be printed has to be spelled out in bytes, which only $'...' allows.
  const bool in_bytes = printable(word) != word;
  std::string quoted = in_bytes ? "$'" : "'";
  for (const char c : word) {
    const auto byte = static_cast<unsigned char>(c);
    if (in_bytes && !is_plain(byte)) {
      quoted += fmt::format("\\x{:02x}", byte);
    } else {
      quoted += c == '\'' ? "'\\''" : std::string(1, c);
    }
  }
  return quoted + "'";
}

/// So that the command line takes it for neither a flag, a subcommand nor a list.
std::string file_word(const std::string& file) {
  const bool is_ambiguous = file.starts_with('-') || file.starts_with('[') ||
                            file.find_first_of("./") == std::string::npos;
  return shell_word(is_ambiguous ? "./" + file : file);
}

/// Beside `file`, with `ending` for its extension, and short enough for any file system.
std::string output_beside(const std::string& file, std::string_view ending) {
  const std::filesystem::path path = from_utf8(file);
  const std::string whole = to_utf8(path.stem());
  std::string stem;
  for (const std::string_view character : characters(whole)) {
    if (stem.size() < 200) stem += character;
  }
  return to_utf8(path.parent_path() / from_utf8(stem.append(ending)));
}

/// Whether the two have one skeleton, and one may be clips for the other.
bool belong_together(const RigOutline& a, const RigOutline& b) {
  const auto is_clips = [](const RigOutline& rig) { return rig.has_clips && !rig.has_vertices; };
  if (a.file == b.file || (!is_clips(a) && !is_clips(b) && a.has_clips == b.has_clips))
    return false;
  return share_skeleton(a.skeleton, b.skeleton, b.metres_per_unit / a.metres_per_unit);
}

std::string shared_flags(const CheckRequest& arguments, const CheckReport& report,
                         const std::vector<Engine>& engines) {
  std::string flags;
  if (!engines.empty()) flags += " --for " + flag_value(engines);
  std::vector<WarningKind> accept = arguments.check.accept;
  accept.insert(accept.end(), report.lost.begin(), report.lost.end());
  if (!accept.empty()) flags += " --accept " + flag_value(accept);
  if (arguments.load.rule) flags += fmt::format(" --rule {}", to_string(*arguments.load.rule));
  for (const NodeRule& rule : arguments.load.node_rules) {
    const std::string value = fmt::format("{}={}", rule.pattern, to_string(rule.rule));
    flags += (value.starts_with('-') ? " --rule=" : " --rule ") + shell_word(value);
  }
  if (arguments.check.tolerance != CheckOptions{}.tolerance) {
    flags += fmt::format(" --tolerance {}", arguments.check.tolerance);
  }
  if (const std::optional<double> metres = arguments.load.metres_per_unit)
    flags += fmt::format(" --unit {}", *metres);
  if (arguments.load.up) flags += arguments.load.up == UpAxis::z ? " --up z" : " --up y";
  if (arguments.load.allow_outside_files) flags += " --allow-outside-files";
  return flags;
}

std::string words_of(std::span<const RigOutline* const> rigs) {
  std::string words;
  for (const RigOutline* rig : rigs) words += ' ' + file_word(rig->file);
  return words;
}

std::string bake_command(const RigOutline& rig, std::span<const RigOutline* const> family,
                         const CheckRequest& arguments) {
  if (family.size() == 1) {
    return fmt::format("rigor bake {} -o {}", file_word(rig.file),
                       file_word(output_beside(rig.file, ".baked.glb")));
  }
  // Outputs are named after their inputs, so equal names need the folders that they came from.
  std::set<std::filesystem::path> stems;
  for (const RigOutline* one : family) stems.insert(from_utf8(one->file).stem());
  std::string files;
  for (const std::string& argument : arguments.files) files += ' ' + file_word(argument);
  return fmt::format("rigor bake{} -o {}", stems.size() == family.size() ? words_of(family) : files,
                     file_word(output_beside(family[0]->file, ".baked")));
}

std::string export_command(const RigOutline& rig, std::vector<const RigOutline*> family) {
  const auto drawn = std::ranges::find(family, true, &RigOutline::has_vertices);
  const RigOutline* model =
      rig.has_vertices || !rig.has_clips || drawn == family.end() ? &rig : *drawn;
  std::erase_if(family, [&](const RigOutline* one) {
    return one == model ||
           (one != &rig && (!one->has_clips || (one->has_vertices && model->has_clips)));
  });
  return fmt::format("rigor export {}{} -o {}", file_word(model->file), words_of(family),
                     file_word(output_beside(model->file, ".exported.glb")));
}

}  // namespace

RigOutline outline_of(const std::string& file, const Asset& asset) {
  return {file, asset.skeleton, asset.space.metres_per_unit, !asset.meshes.empty(),
          !asset.clips.empty()};
}

std::string fix_command(const RigOutline& rig, const CheckReport& report,
                        std::span<const RigOutline> others, const CheckRequest& arguments) {
  // No command mends a shear for an engine that cannot show it, so the fix is for the others.
  std::vector<Engine> engines = arguments.check.engines;
  const std::vector<Engine> can = engines_among(report.engines, can_shear);
  const bool leaves_some_out = shear_shows(report) && can.size() < report.engines.size();
  if (leaves_some_out) engines = can;
  bool needs_bake = false;
  bool needs_export = false;
  for (const Finding& finding : report.findings) {
    if (finding.accepted || (leaves_some_out && std::ranges::find_first_of(finding.engines, can) ==
                                                    finding.engines.end()))
      continue;
    constexpr std::array mended_by_a_bake{NoteKind::unkeyed_parts, NoteKind::partial_clips,
                                          NoteKind::unskinned_mesh, NoteKind::rig_across_scenes};
    if (!finding.trouble || std::ranges::count(mended_by_a_bake, finding.trouble->kind) > 0) {
      needs_bake = true;
      continue;
    }
    constexpr std::array mended_in_the_source{NoteKind::joint_count, NoteKind::resampling,
                                              NoteKind::morph_count, NoteKind::hiding,
                                              NoteKind::dual_quaternion};
    needs_export |= std::ranges::count(mended_in_the_source, finding.trouble->kind) == 0;
  }
  if (!needs_bake && !needs_export) return {};

  std::vector<const RigOutline*> family;
  for (const RigOutline& other : others) {
    if (&other == &rig || belong_together(rig, other)) family.push_back(&other);
  }
  return (needs_export ? export_command(rig, family) : bake_command(rig, family, arguments)) +
         shared_flags(arguments, report, engines);
}

}  // namespace rigor::detail
