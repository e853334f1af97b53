#include "convert/clip_edits.hpp"

#include <algorithm>

#include "convert/edits.hpp"
#include "rigor/document/detail/pass_down.hpp"
#include "rigor/tracks.hpp"

namespace rigor::detail {
namespace {

using Travels = std::span<const std::shared_ptr<const edit::RootMotion>>;

/// The output's nodes and clips as they were read back, under a last node that puts each clip's
/// travel back.
Document as_read_back(const Converted& output, Travels travels) {
  const Asset& result = *output.result;
  Document document{.nodes = {result.nodes.begin(), result.nodes.end()},
                    .clips = {result.clip_info.begin(), result.clip_info.end()},
                    .skins = result.storage->skins};
  const auto top = static_cast<std::uint32_t>(document.nodes.size());
  for (doc::Node& node : document.nodes) {
    node = {node.name, node.parent == no_parent ? static_cast<std::int32_t>(top) : node.parent,
            node.rule, node.rest, node.shear};
  }
  document.nodes.emplace_back();
  for (std::size_t i = 0; i < document.clips.size(); ++i) {
    doc::Clip& clip = document.clips[i];
    clip.channels.clear();
    if (!travels[i] || travels[i]->carried.empty()) continue;
    for (Track track :
         {travels[i]->rotation,
          change_space(travels[i]->translation, {.parent = {.translation = travels[i]->origin}})}) {
      track.joint = top;
      clip.tracks.push_back(std::move(track));
    }
  }
  return document;
}

/// What two moments of a file that is within its tolerance may differ by.
double allowance(const Converted& output) { return 2 * output.tolerance * output.size; }

void test_loops(Converted& output, Travels travels) {
  const Document document = as_read_back(output, travels);
  const std::vector<edit::Seam> seams = value_or_refuse(edit::measure_seams(document));
  bool is_open = false;
  for (edit::LoopedClip& looped : output.assembly.looped.clips) {
    looped.after = output.assembly.seams[looped.clip] = seams[looped.clip];
    looped.jolt = value_or_refuse(edit::measure_jolt(document, looped.clip));
    // A joint may be off by the allowance from one thirtieth of a second to the next.
    is_open |= looped.after.distance > allowance(output) ||
               looped.jolt > std::max(most_looped_jolt * output.size, 30 * allowance(output));
  }
  if (is_open) output.limits.push_back(ExportLimit::loop);
}

void test_pins(Converted& output, Travels travels) {
  const Document document = as_read_back(output, travels);
  bool slides = false;
  for (edit::PinnedClip& pinned : output.assembly.pinned.clips) {
    pinned.slide_after =
        value_or_refuse(edit::measure_slide(document, pinned.clip, pinned.contacts));
    slides |= pinned.slide_after > std::max(most_pinned_slide * output.size, allowance(output));
  }
  if (slides) output.limits.push_back(ExportLimit::pin);
}

std::vector<WorldStated> pose_of(const Document& document, std::size_t clip, double time) {
  std::vector<VQVd> locals;
  locals.reserve(document.nodes.size());
  for (const doc::Node& node : document.nodes) locals.push_back(normalize(node.rest));
  for (const Track& track : document.clips[clip].tracks) evaluate(track, time, locals[track.joint]);
  return world_states(document.nodes, [&](std::uint32_t node) { return locals[node]; });
}

/// Each joint that has a twin must be where a mirror shows that twin.
void test_mirrors(Converted& output, Travels travels) {
  constexpr int moments = 48;
  const Document document = as_read_back(output, travels);
  const edit::MirrorCost& mirror = output.assembly.mirrored;
  double furthest = 0;
  for (const edit::MirroredClip& pair : mirror.clips) {
    for (int i = 0; i <= moments; ++i) {
      const double time = double{document.clips[pair.source].end} * i / moments;
      const std::vector<WorldStated> source = pose_of(document, pair.source, time);
      const std::vector<WorldStated> image = pose_of(document, pair.clip, time);
      for (const std::uint32_t node : mirror.paired_joints) {
        const Vec3d& twin = source[mirror.twins[node]].origin;
        const Vec3d seen = twin - mirror.normal * (2 * dot(twin - mirror.point, mirror.normal));
        furthest = std::max(furthest, length(image[node].origin - seen));
      }
    }
  }
  output.assembly.mirror_distance = furthest;
  // Bones of unequal lengths can add up to more in a bent limb than at rest.
  if (furthest > 3 * mirror.asymmetry + allowance(output))
    output.limits.push_back(ExportLimit::mirror);
}

}  // namespace

std::vector<OwnTest> edit_clips(Document& document, const AssembleOptions& options,
                                AssemblyReport& report) {
  std::vector<OwnTest> tests;
  if (!options.loop.empty()) {
    report.looped = run_edit(document, edit::loop_clips, options.loop);
    for (const edit::LoopedClip& looped : report.looped.clips)
      report.clips[looped.clip].is_changed = true;
    tests.emplace_back(test_loops);
  }
  if (!options.pin_feet.empty()) {
    report.pinned =
        run_edit(document, edit::pin_feet, options.pin_feet, std::span<const std::string>());
    for (const edit::PinnedClip& pinned : report.pinned.clips)
      report.clips[pinned.clip].is_changed = true;
    tests.emplace_back(test_pins);
  }
  if (!options.mirror.empty()) {
    report.mirrored = run_edit(document, edit::mirror_clips, options.mirror);
    for (const edit::MirroredClip& pair : report.mirrored.clips) {
      report.clips.push_back(report.clips[pair.source]);
      report.clips.back().is_changed = true;
    }
    tests.emplace_back(test_mirrors);
  }
  return tests;
}

void take_out_travel(Document& document, const AssembleOptions& options, AssemblyReport& report) {
  if (!options.root_motion) return;
  edit::RootMotionOptions how = *options.root_motion;
  how.take_turn.insert(how.take_turn.end(), options.loop.begin(), options.loop.end());
  report.root_motion = run_edit(document, edit::extract_root_motion, how);
}

void survey_clips(Document& document, AssemblyReport& report) {
  report.seams = value_or_refuse(edit::measure_seams(document));
  std::vector<std::size_t> channels;
  channels.reserve(document.clips.size());
  for (const doc::Clip& clip : document.clips) channels.push_back(clip.channels.size());
  report.contacts = run_edit(document, edit::find_contacts, std::span<const std::string>());
  // Only a `.rig` is to hold the new channels.
  for (std::size_t i = 0; i < channels.size(); ++i) document.clips[i].channels.resize(channels[i]);
}

}  // namespace rigor::detail
