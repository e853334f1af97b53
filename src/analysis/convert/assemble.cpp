#include <algorithm>
#include <map>
#include <set>

#include "convert/clip_edits.hpp"
#include "convert/edits.hpp"
#include "convert/inputs.hpp"
#include "convert/retargeted.hpp"
#include "rigor/base/detail/names.hpp"
#include "rigor/document/detail/count_keys.hpp"
#include "rigor/edit/detail/take_names.hpp"

namespace rigor {
namespace detail {
namespace {

std::string seconds_text(double seconds) {
  std::string text = std::to_string(seconds);
  return text.erase(text.size() - 3) + " s";
}

void name_file_in_warnings(ExportSource& source) {
  if (source.path.empty()) return;
  for (Warning& warning : source.document.warnings)
    warning.place =
        to_utf8(source.path.filename()) + (warning.place.empty() ? "" : ": " + warning.place);
}

/// Whether a warning about a file of clips still matters once its motion is on `model`. Nothing
/// else is taken from that file.
bool matters_on_model(const Warning& warning, const Document& model) {
  if (warning.kind == WarningKind::camera) return !model.cameras.empty();
  if (warning.kind == WarningKind::light) return !model.lights.empty();
  return warning.kind == WarningKind::constraint || warning.kind == WarningKind::morph ||
         warning.kind == WarningKind::motion || warning.kind == WarningKind::transform ||
         warning.kind == WarningKind::time || warning.kind == WarningKind::space;
}

/// Some exporters write a file of clips as bare names and tracks, to be played on the model's own
/// nodes. What no track drives is then as the model has it.
void borrow_rest_pose(Document& clips, const Document& model) {
  const auto is_bare = [](const doc::Node& node) { return node.rest == VQVd{} && !node.mesh; };
  if (!clips.gltf_source || !std::ranges::all_of(clips.nodes, is_bare)) return;
  const std::vector<doc::Index> partners = match_names(named(clips.nodes), named(model.nodes));
  for (std::size_t i = 0; i < partners.size(); ++i) {
    if (partners[i]) clips.nodes[i].rest = model.nodes[*partners[i]].rest;
  }
}

constexpr const char* unplayable_cause =
    "the clip is left out, since the model has none of the morph targets that it moves";

bool moves_morphs(const doc::Clip& clip) {
  return std::ranges::any_of(clip.channels, [](const doc::Channel& channel) {
    return channel.kind == doc::ChannelKind::morph_weight &&
           std::ranges::count(channel.values, 0.0F) < std::ssize(channel.values);
  });
}

class Assembler {
 public:
  Assembler(ExportSource model, const AssembleOptions& options)
      : options_(options), document_(std::move(model.document)) {
    if (const std::optional<Error> error = validate(document_)) throw Refusal(*error);
    convert_to_gltf_space(document_);
    note_origins(model.path, document_.clips);
    const Reference& given = inputs_.references.emplace_back(Reference{reference_asset(document_)});
    Partners& nodes = inputs_.references[0].nodes = Partners(given.asset->skeleton.size());
    report_.pruned = run_edit(document_, edit::prune_nodes, options.keep);
    for (std::uint32_t i = 0; i < report_.pruned.kept.size(); ++i)
      nodes[report_.pruned.kept[i]] = i;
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
      // The model tells what a BVH file's unit is.
      if (warning.kind == WarningKind::space && source.document.unit_is_assumed) continue;
      if (matters_on_model(warning, document_)) document_.warnings.push_back(std::move(warning));
    }
    note_origins(source.path, source.document.clips);
    for (const ClipOrigin& origin : std::span(report_.clips).last(source.document.clips.size())) {
      if (moves_morphs(source.document.clips[origin.index]))
        morph_takes_.emplace(origin.file, origin.index);
    }
    document_.files.insert(document_.files.end(), source.document.files.begin(),
                           source.document.files.end());
    if (const std::optional<Error> error = validate(source.document)) throw Refusal(*error);
    borrow_rest_pose(source.document, *inputs_.references[0].asset->storage);
    const edit::MergeCost cost = merge_file(document_, source, options_);
    report_.merged.push_back({source.path, cost});
    retargeted_.add(report_, source.document);
    for (Warning warning : cost.warnings) {
      warning.place = error_at(to_utf8(source.path.filename()), warning.place).message;
      document_.warnings.push_back(std::move(warning));
    }
    for (ClipOrigin& origin : std::span(report_.clips).last(source.document.clips.size()))
      origin.is_changed = cost.retargeted();

    convert_to_gltf_space(source.document);
    const Reference& model = inputs_.references[0];
    inputs_.references.push_back(
        {graft(*model.asset, report_.pruned.kept, std::move(source.document), cost),
         model.nodes,
         {},
         true});
  }

  Assembly finish() && {
    trim_clips();
    name_clips();
    if (!options_.clips.empty()) choose_clips();
    retargeted_.keep_clips(document_);
    std::ranges::move(edit_clips(document_, options_, report_), std::back_inserter(inputs_.tests));
    survey_clips(document_, report_);
    // A clip that was changed on purpose has a test of its own, and is its own reference after
    // that.
    if (std::ranges::any_of(report_.clips, &ClipOrigin::is_changed))
      inputs_.references.emplace_back(own_reference(reference_asset(document_))).clips.clear();
    if (!retargeted_.empty()) inputs_.tests.push_back(std::move(retargeted_).test(document_));
    take_out_travel(document_, options_, report_);
    pair_clips();
    inputs_.assembled = reference_asset(document_);
    return {std::move(document_), std::move(report_),
            std::make_shared<const Inputs>(std::move(inputs_))};
  }

 private:
  void note_origins(const std::filesystem::path& path, std::span<const doc::Clip> clips) {
    std::vector<double>& offsets = time_offsets_.emplace_back();
    for (const doc::Clip& clip : clips) {
      report_.clips.push_back({.path = path,
                               .take = clip.name,
                               .keys = count_keys(clip),
                               .file = time_offsets_.size() - 1,
                               .index = offsets.size()});
      offsets.push_back(clip.time_offset);
    }
  }

  /// What to put back into a clip so that it is its source again.
  [[nodiscard]] std::shared_ptr<const edit::RootMotion> travel_of(std::size_t clip) const {
    const std::vector<edit::RootMotion>& taken = report_.root_motion.clips;
    return clip < taken.size() ? std::make_shared<const edit::RootMotion>(taken[clip]) : nullptr;
  }

  /// Gives each clip to the reference that it came from.
  void pair_clips() {
    for (std::size_t i = 0; i < report_.clips.size(); ++i) {
      const ClipOrigin& origin = report_.clips[i];
      const double start =
          origin.is_changed ? 0 : origin.start - time_offsets_[origin.file][origin.index];
      Reference& reference =
          origin.is_changed ? inputs_.references.back() : inputs_.references[origin.file];
      reference.clips.push_back({origin.is_changed ? i : origin.index, i, static_cast<float>(start),
                                 static_cast<float>(start + document_.clips[i].end), -start,
                                 travel_of(i)});
    }
    // A root joint that was given the travel moves as it never did.
    for (Reference& reference : inputs_.references) {
      std::ranges::replace(reference.nodes, report_.root_motion.root_joint, std::nullopt);
    }
    std::erase_if(inputs_.references,
                  [](const Reference& one) { return one.is_graft && one.clips.empty(); });
  }

  void trim_clips() {
    const edit::TrimCost cost = run_edit(document_, edit::trim_clips);
    std::vector<ClipOrigin> kept;
    for (std::size_t i = 0; i < report_.clips.size(); ++i) {
      ClipOrigin& origin = report_.clips[i];
      origin.start += cost.starts[i];
      if (!std::ranges::binary_search(cost.dropped, i)) {
        kept.push_back(origin);
      } else if (morph_takes_.contains({origin.file, origin.index})) {
        unplayable_ = to_utf8(origin.path.filename()) + ": \"" + origin.take + '"';
        document_.warnings.push_back(
            {WarningKind::unmatched, Severity::loss, unplayable_, unplayable_cause});
      } else {
        report_.empty_takes.push_back(origin);
      }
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
      if (!origin.path.empty() && (is_shared || edit::is_default_take_name(origin.take)))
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
                    (all.empty() ? ": there are none" : "; there are" + names) +
                    (unplayable_.empty() ? "" : ". " + unplayable_ + ": " + unplayable_cause));
    }
    trim_clips();
    number_repeated_names();
  }

  const AssembleOptions& options_;
  Document document_;
  AssemblyReport report_;
  Inputs inputs_;
  Retargeted retargeted_;
  std::vector<std::vector<double>> time_offsets_;  ///< Of each clip of each file.
  /// The file and the index of each merged take that moves morph targets, and so is not empty.
  std::set<std::pair<std::size_t, std::size_t>> morph_takes_;
  std::string unplayable_;  ///< The last of those that drove nothing in the model, for messages.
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
