#include "rigor/analysis/export_rig.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>

#include "bake/rewrite.hpp"
#include "export/rig_parts.hpp"
#include "rigor/base/detail/names.hpp"
#include "rigor/document/detail/places.hpp"
#include "rigor/edit/events.hpp"
#include "rigor/tracks.hpp"

namespace rigor::detail {
namespace {

void add_clip_event(const ClipEvent& event, std::span<doc::Clip> clips) {
  const std::string place = "event \"" + event.name + '"';
  bool is_added = false;
  for (doc::Clip& clip : clips) {
    if (!fits_pattern(clip.name, event.clip)) continue;
    // Durations are printed to a millisecond, so one that is typed back must be accepted.
    if (!(event.time >= clip.start && event.time <= clip.end + 5e-4)) {
      throw Refusal(error_at(place, "it is outside the clip \"" + clip.name + "\", which ends at " +
                                        std::to_string(clip.end) + " s"));
    }
    const float time = std::min(static_cast<float>(event.time), clip.end);
    clip.events.insert(std::ranges::upper_bound(clip.events, time, {}, &doc::Event::time),
                       {time, event.name});
    is_added = true;
  }
  if (!is_added) throw Refusal(error_at(place, "no clip is called \"" + event.clip + '"'));
}

/// A clip of the runtime lasts from its first key to its last, so it needs a key at each end.
void key_both_ends(doc::Clip& clip) {
  if (clip.tracks.empty()) return;
  const auto starts = [&](const Track& track) { return track.times.front() <= clip.start; };
  const auto ends = [&](const Track& track) { return track.times.back() >= clip.end; };
  std::vector<float> times = clip.tracks[0].times;
  if (std::ranges::none_of(clip.tracks, starts)) times.insert(times.begin(), clip.start);
  if (std::ranges::none_of(clip.tracks, ends)) times.push_back(clip.end);
  if (times != clip.tracks[0].times) clip.tracks[0] = with_keys_at(clip.tracks[0], times);
}

/// The character's place over the clip. It starts where the source did, so that a reader can put
/// the clip back there; playing uses only its changes.
std::vector<Track> root_motion_tracks(const edit::RootMotion& motion) {
  if (motion.translation.times.size() < 2) return {};
  return {change_space(motion.translation, {.parent = {.translation = motion.origin}}),
          motion.rotation};
}

/// One warning for all that the document has and the file will not.
void warn_of_what_a_rig_lacks(const Document& document, const RigMeshes& meshes,
                              std::vector<Warning>& warnings) {
  bool has_more_sets = false;
  for (const doc::Mesh& mesh : document.meshes) {
    for (const doc::Primitive& primitive : mesh.primitives)
      has_more_sets |= primitive.uv_sets.size() > 1 || primitive.color_sets.size() > 1;
  }
  bool has_other_channels = false;
  for (const doc::Clip& clip : document.clips) {
    has_other_channels |=
        std::ranges::count(clip.channels, doc::ChannelKind::other, &doc::Channel::kind) > 0;
  }
  std::string list;
  const auto add_if = [&](bool has, std::string_view what) {
    if (has) list.append(list.empty() ? "" : "; ").append(what);
  };
  add_if(std::ranges::any_of(document.nodes, [](const doc::Node& n) { return !!n.camera; }),
         "cameras");
  add_if(std::ranges::any_of(document.nodes, [](const doc::Node& n) { return !!n.light; }),
         "lights");
  add_if(meshes.primitives_left_out() > 0, "points, lines and meshes that cannot be read");
  add_if(has_more_sets, "a second set of UVs or colours");
  add_if(has_other_channels, "animation of anything but a node");
  if (!list.empty())
    warnings.push_back({WarningKind::file, Severity::warning, "", "a .rig does not hold " + list});
}

class RigExporter {
 public:
  RigExporter(Assembly assembly, const RigExportOptions& options)
      : options_(options),
        document_(std::move(assembly.document)),
        result_{.assembly = std::move(assembly.report)} {
    if (!is_finite(options.precision) || options.precision <= 0)
      throw Refusal(error_at("precision", "must be a finite length above 0"));
    result_.applied = take_edit(document_, edit::apply_root_transforms(std::move(document_)));
    result_.weights =
        take_edit(document_, edit::limit_weights(std::move(document_), options.weights));
    take_edit(document_, edit::mark_footsteps(std::move(document_), options.feet));
    for (const ClipEvent& event : options.events) add_clip_event(event, document_.clips);
    if (result_.assembly.root_motion.clips.empty()) {
      travel_ =
          take_edit(document_, edit::extract_root_motion(std::move(document_), {.turn = true}))
              .clips;
    }
    travel_.resize(document_.clips.size());
    for (doc::Clip& clip : document_.clips) key_both_ends(clip);
  }

  ExportedRig run() && {
    const Skeleton skeleton = or_refuse(Skeleton::build(to_joints(document_.nodes)), "nodes");
    const RigChannels channels(document_);
    const RigMeshes meshes(document_, skeleton, channels);
    std::vector<Result<Packed>> packed(document_.clips.size(), Error{});
    tbb::parallel_for(std::size_t{0}, packed.size(),
                      [&](std::size_t i) { packed[i] = pack_clip(i, skeleton, channels, meshes); });
    std::vector<Clip> clips;
    clips.reserve(packed.size());
    for (std::size_t i = 0; i < packed.size(); ++i)
      clips.push_back(or_refuse(packed[i], place_of("clips", i, document_.clips[i].name)).clip);
    const RigMaterials materials(document_);
    result_.bytes = value_or_refuse(write_rig({skeleton, clips, meshes.skins(), channels.all(),
                                               meshes.all(), materials.all(), materials.images()}));

    describe(value_or_refuse(Rig::open(result_.bytes)), packed);
    result_.warnings = document_.warnings;
    // Whatever became of the materials, only their names are wanted.
    std::erase_if(result_.warnings, [](const Warning& warning) {
      return warning.kind == WarningKind::material || warning.kind == WarningKind::texture;
    });
    warn_of_what_a_rig_lacks(document_, meshes, result_.warnings);
    find_limits();
    return std::move(result_);
  }

 private:
  Result<Packed> pack_clip(std::size_t index, const Skeleton& skeleton, const RigChannels& channels,
                           const RigMeshes& meshes) const {
    const doc::Clip& source = document_.clips[index];
    std::vector<Event> events;
    events.reserve(source.events.size());
    for (const doc::Event& event : source.events) events.push_back({event.time, event.name});
    Result<Clip> clip = Clip::build(skeleton, source.tracks);
    if (clip) {
      clip = clip->with(
          {source.name, root_motion_tracks(travel_[index]), channels.tracks_of(source), events});
    }
    if (!clip) return clip.error();
    return pack(*clip, {.precision = options_.precision,
                        .fps = options_.fps.value_or(0),
                        .meshes = meshes.measured()});
  }

  void describe(const Rig& rig, std::span<const Result<Packed>> packed) {
    result_.joints = rig.skeleton().size();
    result_.meshes = rig.meshes().size();
    for (const RigMesh& mesh : rig.meshes()) result_.vertices += mesh.vertices.positions.size();
    for (const Channel& channel : rig.channels()) result_.channels.emplace_back(channel.name);
    for (std::size_t i = 0; i < packed.size(); ++i) {
      const Clip& clip = rig.clips()[i];
      const bool travels = travel_[i].translation.times.size() > 1;
      result_.clips.push_back({std::string(clip.name()), clip.end() - clip.start(),
                               clip.size_in_bytes(), packed[i]->fps, packed[i]->error,
                               packed[i]->error_between_samples, travels ? travel_[i].distance : 0,
                               travels ? travel_[i].turn : 0, document_.clips[i].events});
    }
  }

  void find_limits() {
    const double precision = options_.precision;
    if (result_.weights.distance > precision) result_.limits.push_back(ExportLimit::weights);
    if (std::ranges::any_of(result_.assembly.merged,
                            [&](const MergedFile& file) { return file.cost.distance > precision; }))
      result_.limits.push_back(ExportLimit::merge);
    result_.within_precision =
        result_.limits.empty() && std::ranges::all_of(result_.clips, [&](const ExportedClip& clip) {
          return clip.error <= precision;
        });
  }

  const RigExportOptions& options_;
  Document document_;
  ExportedRig result_;
  std::vector<edit::RootMotion> travel_;  ///< For each clip. Without keys, none is stored.
};

}  // namespace
}  // namespace rigor::detail

rigor::Result<rigor::ExportedRig> rigor::export_rig(Assembly assembly,
                                                    const RigExportOptions& options) {
  return detail::catch_refusal(
      {}, [&] { return detail::RigExporter(std::move(assembly), options).run(); });
}
