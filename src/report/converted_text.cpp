/// What a bake and an export say: the verdict, what to do, and then what was done.
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "converted_json.hpp"
#include "rigor/report/detail/account.hpp"
#include "rigor/report/detail/retargeting.hpp"

namespace rigor {
namespace detail {
namespace {

/// More clips than this are counted instead, unless the report is verbose.
constexpr std::size_t most_listed_clips = 12;

std::string kilobytes(std::size_t bytes) {
  return fmt::format("{:.1f} kB", static_cast<double>(bytes) / 1000);
}

std::string file_name(const std::filesystem::path& path) { return to_utf8(path.filename()); }

class Account {
 public:
  /// For a page, which has its own verdict and advice, and lengths in centimetres.
  Account(const Converted& made, const ReportOptions& options)
      : made_(made),
        wording_(*made.result, [](std::string_view name) { return std::string(name); }),
        options_(options) {}

  Account(const std::filesystem::path& output, const Converted& made, std::size_t bytes,
          const ReportOptions& options)
      : made_(made),
        wording_(*made.result),
        options_(options),
        lines_{to_utf8(output) + ": " + wording_.verdict(made)} {
    for (const std::string& advice : wording_.advice(made)) lines_.push_back("  " + advice);
    lines_.emplace_back();
    add("file", fmt::format("{}, {}, {}", counted(made.document.nodes.size(), "node"),
                            counted(made.document.clips.size(), "clip"), kilobytes(bytes)));
    if (made.compressed) {
      std::vector<Engine> readers;
      std::ranges::copy_if(named_engines, std::back_inserter(readers), reads_compressed);
      add("file",
          "compressed, so it is only for " + listed(readers) + ", with meshoptimizer's decoder");
    }
  }

  void add(std::string_view label, const std::string& text) {
    add_row(lines_, label, text);
    if (!text.empty()) rows_.push_back({std::string(label), text});
  }

  void add_clips() {
    const AssemblyReport& report = made_.assembly;
    const std::span<const doc::Clip> clips = made_.document.clips;
    const std::size_t count = listed_clips(std::min(report.clips.size(), clips.size()));
    std::size_t width = 0;
    for (const doc::Clip& clip : clips.first(count))
      width = std::clamp<std::size_t>(clip.name.size(), width, 40);
    for (std::size_t i = 0; i < count; ++i) {
      std::string text = fmt::format("{:<{}}  {:.3f} s  from {}", clips[i].name, width,
                                     clips[i].end, file_name(report.clips[i].path));
      if (report.clips[i].start != 0) text += fmt::format(" at {:.3f} s", report.clips[i].start);
      add("clips", i < report.root_motion.clips.size()
                       ? text + travel_text(report.root_motion.clips[i])
                       : text);
    }
    count_other_clips();
  }

  void add_packed_clips(std::span<const ExportedClip> clips) {
    Table table("<>>>>>>>>", {"clip", "seconds", "size", "fps", "at frames", "between", "travel",
                              "turn", "events"});
    for (const ExportedClip& clip : clips.first(listed_clips(clips.size()))) {
      table.add({clip.name, fmt::format("{:.3f}", clip.duration), kilobytes(clip.bytes),
                 fmt::format("{:.4g}", clip.fps), metres_text(clip.error),
                 metres_text(clip.error_between_samples), fmt::format("{:.2f} m", clip.travel),
                 fmt::format("{}°", std::lround(degrees(clip.turn))),
                 std::to_string(clip.events.size())});
    }
    if (!clips.empty()) table.append_to(lines_);
    count_other_clips();
  }

  /// The clips of a `.rig` that no longer start where their files have them.
  void add_brought_clips(std::span<const ExportedClip> clips) {
    Lines rows;
    for (const ExportedClip& clip : clips) {
      if (clip.start != Vec3d{})
        rows.push_back(fmt::format("{}: from {} away, where root_start puts it back", clip.name,
                                   metres_text(length(clip.start))));
    }
    add_each("centred", rows);
  }

  /// What was done to clips on request, and the seams that are left.
  void add_clip_edits() {
    const AssemblyReport& report = made_.assembly;
    if (report.seams.size() != made_.document.clips.size()) return;
    const auto name = [&](std::size_t clip) { return made_.document.clips[clip].name; };
    Lines looped;
    for (const auto& [clip, before, after, jolt] : report.looped.clips) {
      looped.push_back(fmt::format("{}: a seam of {} and {:.2f} m/s is now {} and {:.2f} m/s{}",
                                   name(clip), metres_text(before.distance), before.speed,
                                   metres_text(after.distance), after.speed,
                                   before.lacks_closing_frame ? ", with its closing frame" : ""));
    }
    add_each("looped", looped);
    Lines pinned;
    for (const edit::PinnedClip& clip : report.pinned.clips) {
      pinned.push_back(fmt::format("{}: {}", name(clip.clip),
                                   clip.contacts.empty()
                                       ? "no foot is planted"
                                       : "a slide of " + metres_text(clip.slide_before) +
                                             " is now " + metres_text(clip.slide_after)));
    }
    add_each("pinned", pinned);
    Lines mirrored;
    for (const auto& [clip, source] : report.mirrored.clips)
      mirrored.push_back(name(clip) + ", from " + name(source));
    add_each("mirrored", mirrored);
    add_seams();
  }

  void add_assembly() {
    const AssemblyReport& report = made_.assembly;
    add_retargeting();
    add_unmatched("joints that have no motion in ", &edit::MergeCost::unmatched_joints);
    add_unmatched("animated only in ", &edit::MergeCost::unmatched_nodes);
    Lines takes;
    for (const ClipOrigin& take : report.empty_takes)
      takes.push_back(fmt::format("\"{}\" of {}", take.take, file_name(take.path)));
    add_names("left out", counted(takes.size(), "empty take"), takes);
    add_names("left out", counted(report.pruned.cameras.size(), "default camera"),
              report.pruned.cameras);
    add_names("left out", counted(report.pruned.control_nodes.size(), "unused node"),
              report.pruned.control_nodes);
    add_names("left out", "hidden", report.pruned.hidden_meshes);
  }

  void add_edits() {
    Lines applied;
    for (const edit::AppliedTransform& node : made_.applied.applied) {
      const std::string scale = node.scale != 1 ? fmt::format("scale {:.4g}", node.scale) : "";
      applied.push_back(fmt::format("{} ({}{}{})", node.name, scale,
                                    !scale.empty() && node.turn ? ", " : "",
                                    node.turn ? "turn" : ""));
    }
    add("applied", listed(applied, 8));
    add_names("applied", "mirrors", made_.unmirrored.nodes);
    if (made_.weights.refitted > 0)
      add("weights", fmt::format("refitted to {} influences on {} vertices", made_.weight_limit,
                                 made_.weights.refitted));
    if (made_.weights.normalized > 0)
      add("weights", fmt::format("made to sum to 1 on {} vertices", made_.weights.normalized));

    Lines frames;
    for (const Split& split : made_.refit.splits) frames.push_back(split.frame_name);
    if (!made_.refit.refitted.empty())
      add("nodes",
          fmt::format("{} refitted to the engines' scale rules", made_.refit.refitted.size()));
    add_names("nodes", fmt::format("{} added", frames.size()), frames);
    if (!frames.empty()) add("nodes", "Parentage changed, which matters to retargeting and IK.");
    if (!made_.connected.joined.empty())
      add("skins", counted(made_.connected.joined.size(), "joint") + " added, to connect them");
  }

  void add_errors() {
    if (made_.engines.empty()) add("error", distances(made_));
    for (const EngineResult& result : made_.engines) {
      const std::vector<Engine> alike = engines_among(
          made_.engines,
          [&](const EngineResult& other) { return distances(other) == distances(result); });
      if (alike[0] == result.engine)
        add("error", distances(result) +
                         (alike.size() == made_.engines.size() ? "" : ", in " + listed(alike)));
    }
    add("allowed",
        fmt::format("{}, which is {} of its size", wording_.length(made_.tolerance * made_.size),
                    percent(made_.tolerance)));
  }

  [[nodiscard]] Report finish(Json json, const std::filesystem::path& file = {}) const {
    return finish_report(made_.passed(), lines_, std::move(json), file, made_.diagnostics,
                         options_);
  }

  [[nodiscard]] const std::vector<AccountRow>& rows() const { return rows_; }

 private:
  /// Stands in for the free function, so that every length is in the wording's unit.
  [[nodiscard]] std::string metres_text(double metres) const {
    return wording_.length(metres / made_.result->space.metres_per_unit);
  }

  [[nodiscard]] std::size_t listed_clips(std::size_t count) const {
    return options_.verbose ? count : std::min(count, most_listed_clips);
  }

  void add_each(std::string_view label, std::span<const std::string> rows) {
    const std::size_t count = listed_clips(rows.size());
    for (const std::string& row : rows.first(count)) add(label, row);
    if (count < rows.size()) add(label, fmt::format("and {} more", rows.size() - count));
  }

  /// Whether the clip has lost its travel and kept its turn, so that it snaps back when it repeats.
  [[nodiscard]] bool keeps_turn_in_place(std::size_t clip) const {
    const std::vector<edit::RootMotion>& taken = made_.assembly.root_motion.clips;
    return clip < taken.size() && !taken[clip].carried.empty() && taken[clip].turn == 0 &&
           std::abs(made_.assembly.seams[clip].turn) > radians(1.0);
  }

  void add_seams() {
    Lines open;
    std::string first;
    for (std::size_t i = 0; i < made_.assembly.seams.size(); ++i) {
      const edit::Seam& seam = made_.assembly.seams[i];
      const bool jumps = seam.distance > 2 * made_.tolerance * made_.size;
      const bool turns = keeps_turn_in_place(i);
      const bool was_looped =
          std::ranges::count(made_.assembly.looped.clips, i, &edit::LoopedClip::clip) > 0;
      if (!seam.is_cycle || was_looped || !(jumps || turns)) continue;
      const std::string& name = made_.document.clips[i].name;
      if (open.empty()) first = name;
      std::string& row = open.emplace_back(name + ": ");
      if (turns)
        row += fmt::format("it ends turned by {:.0f}°{}", degrees(seam.turn),
                           jumps ? ", and besides that " : "");
      if (jumps) {
        row += fmt::format("{} jumps {} from the end to the start{}", wording_.node(seam.node),
                           metres_text(seam.distance),
                           seam.lacks_closing_frame ? ", for want of a closing frame" : "");
      }
    }
    add_each("seams", open);
    if (open.empty()) return;
    const bool is_plain = first.find_first_of(" |&;<>()$`\\\"'") == std::string::npos;
    add("seams", fmt::format("If a clip is meant to repeat, close it as with --loop {}.",
                             is_plain ? first : '"' + first + '"'));
  }

  void count_other_clips() {
    const std::size_t others =
        made_.document.clips.size() - listed_clips(made_.document.clips.size());
    if (others > 0) add("", fmt::format("and {} more; --verbose lists them", others));
  }

  void add_names(std::string_view label, const std::string& what,
                 std::span<const std::string> names) {
    if (!names.empty())
      add(label, what + ": " + listed(names, options_.verbose ? names.size() : 8));
  }

  /// Files that were retargeted alike share their rows, with the worst of each measure.
  void add_retargeting() {
    std::map<std::string, std::pair<Lines, std::map<edit::RetargetAspect, edit::RetargetMeasure>>>
        groups;
    for (const MergedFile& file : made_.assembly.merged) {
      if (!file.cost.retargeted()) continue;
      auto& [files, worst] = groups[how_retargeted(file.cost)];
      files.push_back(file_name(file.path));
      for (const edit::RetargetMeasure& measure : file.measures) {
        if (measure.value >= worst[measure.aspect].value) worst[measure.aspect] = measure;
      }
    }
    for (const auto& [how, group] : groups) {
      add("retarget", fmt::format("{} {} retargeted from {}", listed(group.first, 2),
                                  group.first.size() == 1 ? "was" : "were", how));
      for (const auto& [aspect, measure] : group.second)
        add("retarget",
            fmt::format("{:<21}{:>9}, of {} allowed", title_of(aspect),
                        amount_of(aspect, measure.value), amount_of(aspect, measure.limit)));
    }
  }

  /// Files of one skeleton lack the same joints, and share a row.
  void add_unmatched(const std::string& what, Lines edit::MergeCost::*names) {
    std::map<Lines, Lines> files;
    for (const MergedFile& file : made_.assembly.merged)
      files[file.cost.*names].push_back(file_name(file.path));
    for (const auto& [nodes, in] : files) add_names("unmatched", what + listed(in, 2), nodes);
  }

  [[nodiscard]] std::string travel_text(const edit::RootMotion& motion) const {
    std::string text = fmt::format("; {} of travel", metres_text(motion.distance));
    if (motion.turn != 0) text += fmt::format(" and {:.0f}° of turn", degrees(motion.turn));
    const doc::Index root = made_.assembly.root_motion.root_joint;
    text += root ? " moved to " + wording_.node(*root) : " taken out";
    return root || motion.origin == Vec3d{}
               ? text
               : text + ", and its start moved by " + metres_text(length(motion.origin));
  }

  [[nodiscard]] std::string distances(const Deviation& found) const {
    const std::string vertices =
        made_.vertices > 0 ? ", vertices " + wording_.length(found.vertex_distance) : "";
    return fmt::format("joints {}{}, axes {}", wording_.length(found.joint_distance), vertices,
                       percent(found.axis_error));
  }

  const Converted& made_;
  Wording wording_;
  const ReportOptions& options_;
  Lines lines_;
  std::vector<AccountRow> rows_;
};

}  // namespace

std::vector<AccountRow> account_rows(const Converted& output) {
  const ReportOptions options;
  Account account(output, options);
  account.add_errors();
  account.add_clips();
  account.add_clip_edits();
  account.add_assembly();
  account.add_edits();
  return account.rows();
}

}  // namespace detail

Report report_of(const std::filesystem::path& input, const std::filesystem::path& output,
                 const Baked& baked, const ReportOptions& options) {
  detail::Account account(output, baked, baked.glb.size(), options);
  account.add_edits();
  if (const std::size_t more = baked.nodes_added - baked.refit.splits.size(); more > 0)
    account.add("nodes",
                fmt::format("{} added that glTF needs for cameras, lights or skins", more));
  account.add("tracks", baked.refit.tracks_written == 0
                            ? "all keep their data"
                            : fmt::format("{} written, with {}", baked.refit.tracks_written,
                                          detail::counted(baked.refit.keys_written, "key")));
  account.add_errors();
  detail::Json json{{"file", detail::to_utf8(input)}};
  json.update(detail::json_of(output, baked));
  return account.finish(std::move(json), input);
}

Report report_of(const std::filesystem::path& output, const Exported& exported,
                 const ReportOptions& options) {
  detail::Account account(output, exported, exported.glb.size(), options);
  account.add_clips();
  account.add_clip_edits();
  account.add_assembly();
  account.add_edits();
  std::size_t source_keys = 0;
  for (const ClipOrigin& origin : exported.assembly.clips) source_keys += origin.keys;
  if (source_keys > 0)
    account.add("keys", fmt::format("{}, from {}", exported.keys.keys_after, source_keys));
  account.add_errors();
  return account.finish(detail::json_of(output, exported));
}

Report report_of(const std::filesystem::path& output, const ExportedRig& exported,
                 const ReportOptions& options) {
  detail::Account account(output, exported, exported.bytes.size(), options);
  account.add("holds", fmt::format("{} vertices and {}", exported.stored_vertices,
                                   detail::counted(exported.channels.size(), "channel")));
  account.add_brought_clips(exported.clips);
  account.add_clip_edits();
  account.add_assembly();
  account.add_edits();
  account.add_errors();
  account.add("allowed", fmt::format("{} at each frame{}", detail::metres_text(exported.precision),
                                     exported.within_precision ? "" : ", which is not held"));
  account.add_packed_clips(exported.clips);
  return account.finish(detail::json_of(output, exported));
}

}  // namespace rigor
