/// What a report says of a file of clips that was retargeted.
#include <fmt/format.h>

#include <algorithm>

#include "report/entry.hpp"
#include "rigor/io/detail/files.hpp"
#include "rigor/report/detail/retargeting.hpp"
#include "svg/text.hpp"

namespace rigor::draw {
namespace {

constexpr std::size_t most_retargeted_files = 12;

double share_of_limit(const edit::RetargetMeasure& measure) {
  return measure.value / measure.limit;
}

/// The output stands where the viewer expects a source, because it is the one that has a mesh.
void add_retargeted_picture(Entry& entry, const std::filesystem::path& path,
                            const Converted& output, const MergedFile& file,
                            std::span<const edit::RetargetMeasure> measures, std::size_t room) {
  const Asset& result = *output.result;
  detail::Correspondence matches{detail::Partners(result.skeleton.size())};
  std::vector<bool> is_taken(file.skeleton->skeleton.size());
  const auto pair = [&](std::uint32_t node, doc::Index source) {
    if (!source || is_taken[*source] || matches.nodes[node]) return;
    matches.nodes[node] = source;
    is_taken[*source] = true;
  };
  for (const edit::MappedJoint& joint : file.cost.map.joints) pair(joint.joint, joint.source);
  for (std::uint32_t node = 0; node < file.cost.sources.size(); ++node)
    pair(node, file.cost.sources[node].node);
  const std::vector<edit::RootMotion>& travel = output.assembly.root_motion.clips;
  for (const MergedClip& clip : file.clips) {
    matches.clips.push_back(
        {clip.clip, clip.source, 0, result.clip_info[clip.clip].end, clip.start});
    if (clip.clip < travel.size())
      matches.clips.back().travel = std::make_shared<const edit::RootMotion>(travel[clip.clip]);
  }
  const auto name_of = [](const std::filesystem::path& one) {
    return legible(detail::to_utf8(one.filename()));
  };
  Subject subject{
      result,           *file.skeleton,
      matches,          name_of(path),
      output.tolerance, {{{}, "None: as the files say", "The source, " + name_of(file.path)}}};
  subject.is_retargeted = true;
  for (const edit::RetargetMeasure& measure : measures) {
    Spot& spot =
        subject.spots.emplace_back(Spot{.moment = {measure.clip, static_cast<float>(measure.time)},
                                        .node = file.cost.map.joints[0].joint,
                                        .size = output.size,
                                        .clips = all_clips(matches)});
    if (!matches.nodes[measure.joint]) continue;
    spot.node = measure.joint;
    spot.causes = {{spot.node, detail::node_label(result.skeleton, spot.node)}};
  }
  add_picture(entry, subject, room);
}

}  // namespace

std::vector<Entry> retargeted_entries(const std::filesystem::path& path, const Converted& output) {
  std::vector<const MergedFile*> files;
  for (const MergedFile& file : output.assembly.merged) {
    if (!file.measures.empty()) files.push_back(&file);
  }
  std::ranges::stable_sort(files, {}, &MergedFile::holds);
  files.resize(std::min(files.size(), most_retargeted_files));

  const detail::Wording wording = page_wording(*output.result);
  std::vector<Entry> entries;
  for (const MergedFile* const file : files) {
    std::vector<edit::RetargetMeasure> measures = file->measures;
    std::ranges::stable_sort(measures, std::greater(), share_of_limit);
    Entry& entry = entries.emplace_back(
        Entry{.path = file->path,
              .command = Entry::Command::export_glb,
              .status = file->holds() ? Entry::Status::clean : Entry::Status::differs,
              .summary = "Retargeted from " + detail::how_retargeted(file->cost) + '.',
              .text = "<ol class='findings'>\n"});
    for (const edit::RetargetMeasure& measure : measures) {
      const std::array<Fact, 2> facts{{{"Limit", detail::amount_of(measure.aspect, measure.limit)},
                                       {"Worst", detail::worst_of(wording, measure)}}};
      entry.text += finding_html(detail::amount_of(measure.aspect, measure.value),
                                 fmt::format("{}: {} the limit", detail::title_of(measure.aspect),
                                             measure.holds() ? "within" : "past"),
                                 facts);
    }
    entry.text += "</ol>\n";
    add_retargeted_picture(entry, path, output, *file, measures,
                           page_scene_bytes / (files.size() + 1));
  }
  return entries;
}

}  // namespace rigor::draw
