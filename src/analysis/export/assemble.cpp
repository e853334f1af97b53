#include <algorithm>
#include <map>
#include <set>

#include "bake/rewrite.hpp"
#include "rigor/analysis/export.hpp"
#include "rigor/base/detail/names.hpp"
#include "rigor/document/detail/count_keys.hpp"

namespace rigor {
namespace detail {
namespace {

/// The names that exporters give a take when the artist gives none.
bool is_default_take_name(std::string_view name) {
  constexpr std::array<std::string_view, 9> patterns{
      "",      "*mixamo.com*", "Take 0??", "*|Take 0??*", "Take0??", "Default Take", "Unreal Take",
      "Scene", "Animation"};
  return std::ranges::any_of(patterns,
                             [&](std::string_view pattern) { return fits_pattern(name, pattern); });
}

std::string seconds_text(double seconds) {
  std::string text = std::to_string(seconds);
  return text.erase(text.size() - 3) + " s";
}

void name_file_in_warnings(ExportSource& source) {
  if (source.path.empty()) return;
  for (Warning& warning : source.document.warnings)
    warning.place = to_utf8(source.path) + (warning.place.empty() ? "" : ": " + warning.place);
}

/// Whether a warning about a file of clips still matters once its motion is on `model`. Nothing
/// else is taken from that file.
bool matters_on_model(const Warning& warning, const Document& model) {
  if (warning.kind == WarningKind::camera) return !model.cameras.empty();
  if (warning.kind == WarningKind::light) return !model.lights.empty();
  return warning.kind == WarningKind::constraint || warning.kind == WarningKind::motion ||
         warning.kind == WarningKind::transform || warning.kind == WarningKind::time ||
         warning.kind == WarningKind::space;
}

class Assembler {
 public:
  Assembler(ExportSource model, const AssembleOptions& options)
      : options_(options), document_(std::move(model.document)) {
    if (const std::optional<Error> error = validate(document_)) throw Refusal(*error);
    convert_to_gltf_space(document_);
    note_origins(model.path, document_.clips);
    report_.pruned = take_edit(document_, edit::prune_nodes(std::move(document_), options.keep));
  }

  void add_clips(ExportSource source) {
    // Without this, an empty take would come out as its file's rest pose.
    std::erase_if(source.document.clips, [&](const doc::Clip& clip) {
      const bool is_empty = clip.tracks.empty() && clip.channels.empty();
      if (is_empty) report_.empty_takes.push_back({source.path, clip.name});
      return is_empty;
    });
    if (source.document.clips.empty()) throw Refusal("it has no animation to add to the model");
    for (Warning& warning : source.document.warnings) {
      if (matters_on_model(warning, document_)) document_.warnings.push_back(std::move(warning));
    }
    note_origins(source.path, source.document.clips);
    report_.merged.push_back(
        {source.path, take_edit(document_, edit::merge_clips(std::move(document_),
                                                             std::move(source.document)))});
  }

  Assembly finish() && {
    trim_clips();
    name_clips();
    if (!options_.clips.empty()) choose_clips();
    if (options_.root_motion)
      report_.root_motion = take_edit(
          document_, edit::extract_root_motion(std::move(document_), *options_.root_motion));
    return {std::move(document_), std::move(report_)};
  }

 private:
  void note_origins(const std::filesystem::path& path, std::span<const doc::Clip> clips) {
    for (const doc::Clip& clip : clips)
      report_.clips.push_back({.path = path, .take = clip.name, .keys = count_keys(clip)});
  }

  void trim_clips() {
    const edit::TrimCost cost = take_edit(document_, edit::trim_clips(std::move(document_)));
    std::vector<ClipOrigin> kept;
    for (std::size_t i = 0; i < report_.clips.size(); ++i) {
      report_.clips[i].start += cost.starts[i];
      (std::ranges::binary_search(cost.dropped, i) ? report_.empty_takes : kept)
          .push_back(report_.clips[i]);
    }
    report_.clips = std::move(kept);
  }

  /// Engines find clips by name, so no two keep the same one.
  void number_repeated_names() {
    std::set<std::string> taken;
    for (doc::Clip& clip : document_.clips) {
      const std::string name = clip.name;
      for (int n = 2; !taken.insert(clip.name).second; ++n)
        clip.name = name + '_' + std::to_string(n);
    }
  }

  void name_clips() {
    std::map<std::string, std::set<std::filesystem::path>> users;
    for (const ClipOrigin& origin : report_.clips) users[origin.take].insert(origin.path);
    for (std::size_t i = 0; i < report_.clips.size(); ++i) {
      const ClipOrigin& origin = report_.clips[i];
      // A name that several files' only takes share says as little as a default one.
      const bool is_shared = users[origin.take].size() > 1 &&
                             std::ranges::count(report_.clips, origin.path, &ClipOrigin::path) == 1;
      if (!origin.path.empty() && (is_shared || is_default_take_name(origin.take)))
        document_.clips[i].name = to_utf8(origin.path.stem());
    }
    number_repeated_names();
  }

  static doc::Clip chosen_part(doc::Clip clip, const ClipOrigin& origin, const ClipChoice& choice) {
    const double start = std::max(choice.start.value_or(origin.start) - origin.start, 0.0);
    const double end =
        choice.end ? std::min(*choice.end - origin.start, double{clip.end}) : clip.end;
    if ((choice.start || choice.end) && !(start < end)) {
      throw Refusal("nothing is left of the clip \"" + clip.name +
                    "\" when it is cut: it runs from " + seconds_text(origin.start) + " to " +
                    seconds_text(origin.start + clip.end));
    }
    clip.start = static_cast<float>(start);
    clip.end = static_cast<float>(end);
    if (!choice.name.empty()) clip.name = choice.name;
    return clip;
  }

  void choose_clips() {
    const std::vector<doc::Clip> all = std::exchange(document_.clips, {});
    const std::vector<ClipOrigin> origins = std::exchange(report_.clips, {});
    for (const ClipChoice& choice : options_.clips) {
      const std::size_t before = report_.clips.size();
      for (std::size_t i = 0; i < all.size(); ++i) {
        if (!fits_pattern(all[i].name, choice.pattern)) continue;
        document_.clips.push_back(chosen_part(all[i], origins[i], choice));
        report_.clips.push_back(origins[i]);
      }
      if (report_.clips.size() > before) continue;
      std::string names;
      for (const doc::Clip& clip : all) names += (names.empty() ? " \"" : ", \"") + clip.name + '"';
      throw Refusal("no clip is called \"" + choice.pattern + "\"" +
                    (all.empty() ? ": there are none" : "; there are" + names));
    }
    trim_clips();
    number_repeated_names();
  }

  const AssembleOptions& options_;
  Document document_;
  AssemblyReport report_;
};

}  // namespace
}  // namespace detail

Result<Assembly> assemble(ExportSource model, std::vector<ExportSource> clips,
                          const AssembleOptions& options) {
  const std::filesystem::path path = model.path;
  detail::name_file_in_warnings(model);
  Result<detail::Assembler> assembler =
      detail::catch_refusal(path, [&] { return detail::Assembler(std::move(model), options); });
  if (!assembler) return assembler.error();
  for (ExportSource& source : clips) {
    detail::name_file_in_warnings(source);
    const Result<bool> added = detail::catch_refusal(std::filesystem::path(source.path), [&] {
      assembler->add_clips(std::move(source));
      return true;
    });
    if (!added) return added.error();
  }
  return detail::catch_refusal({}, [&] { return std::move(*assembler).finish(); });
}

}  // namespace rigor
