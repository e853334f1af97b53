#include "rigor/analysis/export_rig.hpp"

#include <algorithm>

#include "convert/clips_only.hpp"
#include "convert/driver.hpp"
#include "export/rig_parts.hpp"
#include "rigor/base/detail/names.hpp"
#include "rigor/document/detail/places.hpp"
#include "rigor/edit/detail/parallel.hpp"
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

/// The character's place over the clip. It starts where the source did, which `root_start`
/// gives; playing uses only its changes.
std::vector<Track> root_motion_tracks(const edit::RootMotion& motion) {
  if (motion.translation.times.size() < 2) return {};
  return {change_space(motion.translation, {.parent = {.translation = motion.origin}}),
          motion.rotation};
}

/// A GLB keeps the extensions that rigor does not model. A `.rig` has no place for them.
void warn_of_extensions(const Document& document, std::vector<Warning>& warnings) {
  constexpr std::string_view instancing = "EXT_mesh_gpu_instancing";
  for (std::size_t i = 0; i < document.nodes.size(); ++i) {
    const doc::Node& node = document.nodes[i];
    if (node.mesh &&
        std::ranges::count(node.extensions, instancing, &doc::ExtensionUse::name) > 0) {
      warnings.push_back({WarningKind::mesh, Severity::loss, place_of("nodes", i, node.name),
                          "a .rig holds its mesh once, and none of its GPU instances"});
    }
  }
  for (const std::string& name : document.extensions) {
    // A rig's materials have a transmission, and its channels show and hide.
    if (name == instancing || name == "KHR_materials_transmission" || name == "KHR_node_visibility")
      continue;
    const bool is_effect = name.find("_materials_") != std::string::npos;
    warnings.push_back({is_effect ? WarningKind::material : WarningKind::extension,
                        Severity::warning, "", "a .rig does not hold " + name});
  }
}

/// What the document has and the file will not.
void warn_of_what_a_rig_lacks(const Document& document, const RigMeshes& meshes,
                              const RigMaterials& materials, std::vector<Warning>& warnings) {
  warn_of_extensions(document, warnings);
  // What is amiss with a camera or a light is no loss to a file that holds neither.
  std::erase_if(warnings, [](const Warning& warning) {
    return warning.kind == WarningKind::camera || warning.kind == WarningKind::light;
  });
  bool has_more_sets = false;
  for (const doc::Mesh& mesh : document.meshes) {
    for (const doc::Primitive& primitive : mesh.primitives)
      has_more_sets |= primitive.uv_sets.size() > 2 || primitive.color_sets.size() > 1;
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
  add_if(has_more_sets, "a third set of UVs, or a second of colours");
  if (has_other_channels)
    warnings.push_back({WarningKind::property, Severity::loss, "",
                        "a .rig holds no animation of anything but a node"});
  if (materials.textures_left_out() > 0) {
    warnings.push_back(
        {WarningKind::texture, Severity::loss, "",
         "a .rig holds no texture that needs a glTF extension or a third set of UVs"});
  }
  if (!list.empty())
    warnings.push_back({WarningKind::file, Severity::warning, "", "a .rig does not hold " + list});
}

/// What the steps of a `.rig`'s recipe share.
class RigWriter {
 public:
  RigWriter(const RigExportOptions& options, const Judge& judge)
      : options_(options),
        size_(smallest_moving_size(*judge.source())),
        is_as_assembled_(judge.has_inputs()) {}

  void add_contacts_and_events(Converted& output) const {
    Document& document = output.document;
    // Contacts are plainer to see in a clip that travels than in what is left of it.
    const edit::ContactsCost& known = output.assembly.contacts;
    const auto is_named = [&](std::uint32_t foot) {
      return options_.feet.empty() || std::ranges::any_of(options_.feet, [&](const auto& pattern) {
               return fits_pattern(document.nodes[foot].name, pattern);
             });
    };
    if (is_as_assembled_ && std::ranges::all_of(known.feet, is_named)) {
      for (std::size_t i = 0; i < known.clips.size(); ++i)
        edit::add_contact_channels(document.clips[i], known.feet, known.clips[i].contacts);
    }
    if (!is_as_assembled_ || !options_.feet.empty())
      run_edit(document, edit::find_contacts, options_.feet);
    run_edit(document, edit::mark_footsteps, options_.feet);
    for (const ClipEvent& event : options_.events) add_clip_event(event, document.clips);
  }

  void store_travel(Converted& output) {
    if (output.assembly.root_motion.clips.empty())
      travel_ = run_edit(output.document, edit::extract_root_motion,
                         edit::RootMotionOptions{.turn = true, .keep_travel = options_.keep_travel})
                    .clips;
    output.stored_travel = travel_;
    travel_.resize(output.document.clips.size());
    for (doc::Clip& clip : output.document.clips) key_both_ends(clip);
  }

  std::string_view write(ExportedRig& output, double budget) const {
    Document& document = output.document;
    const Skeleton skeleton = or_refuse(Skeleton::build(to_joints(document.nodes)), "nodes");
    const RigChannels channels(document);
    const RigMeshes meshes(document, skeleton, channels);
    std::vector<Result<Packed>> packed(document.clips.size(), Error{});
    parallel_for(packed.size(), [&](std::size_t i) {
      const Result<Clip> clip = build_clip(document.clips[i], travel_[i], skeleton, channels);
      packed[i] =
          clip ? pack(*clip, pack_options(document.clips[i], meshes, budget)) : clip.error();
    });
    std::vector<Clip> clips;
    for (std::size_t i = 0; i < packed.size(); ++i) {
      const doc::Clip& source = document.clips[i];
      const Clip& clip =
          clips.emplace_back(or_refuse(packed[i], place_of("clips", i, source.name)).clip);
      const bool travels = travel_[i].translation.times.size() > 1;
      output.clips.push_back({.name = source.name,
                              .duration = clip.end() - clip.start(),
                              .bytes = clip.size_in_bytes(),
                              .fps = packed[i]->fps,
                              .travel = travels ? travel_[i].distance : 0,
                              .turn = travels ? travel_[i].turn : 0,
                              .events = source.events,
                              .start = travel_[i].origin});
    }
    std::vector<std::vector<std::uint32_t>> carried;
    carried.reserve(travel_.size());
    for (const edit::RootMotion& travel : travel_) carried.push_back(travel.carried);
    output.joints = skeleton.size();
    for (const Channel& channel : channels.all()) output.channels.emplace_back(channel.name);
    if (options_.clips_only) {
      output.bytes =
          value_or_refuse(write_rig({skeleton, clips, {}, channels.all(), {}, {}, {}, carried}));
      drop_warnings_about_meshes(document);
    } else {
      const RigMaterials materials(document);
      output.bytes =
          value_or_refuse(write_rig({skeleton, clips, meshes.skins(), channels.all(), meshes.all(),
                                     materials.all(), materials.images(), carried}));
      output.meshes = meshes.all().size();
      for (const RigMesh& mesh : meshes.all())
        output.stored_vertices += mesh.vertices.positions.size();
      warn_of_what_a_rig_lacks(document, meshes, materials, document.warnings);
    }
    return {reinterpret_cast<const char*>(output.bytes.data()), output.bytes.size()};
  }

 private:
  static Result<Clip> build_clip(const doc::Clip& source, const edit::RootMotion& travel,
                                 const Skeleton& skeleton, const RigChannels& channels) {
    std::vector<Event> events;
    events.reserve(source.events.size());
    for (const doc::Event& event : source.events) events.push_back({event.time, event.name});
    const Result<Clip> clip = Clip::build(skeleton, source.tracks);
    if (!clip) return clip.error();
    return clip->with(
        {source.name, root_motion_tracks(travel), channels.tracks_of(source), events});
  }

  [[nodiscard]] PackOptions pack_options(const doc::Clip& clip, const RigMeshes& meshes,
                                         double budget) const {
    const double rate = frame_rate(clip);
    return {.precision = options_.precision * std::min(1.0, 1.09 * budget),
            .fps = options_.fps.value_or(rate > 0 ? rate * std::ceil(23.9 / rate) : 0),
            .meshes = meshes.measured(),
            .tolerance = budget * options_.tolerance * size_,
            .tolerance_reach = attachment_reach * size_};
  }

  const RigExportOptions& options_;
  double size_;
  bool is_as_assembled_;  ///< No program has changed the document since `assemble` surveyed it.
  std::vector<edit::RootMotion> travel_;  ///< For each clip. Without keys, none is stored.
};

double measure_precision(ExportedRig& output, EngineMeter& meter) {
  const auto furthest = [](const Deviation& found) {
    return std::max(found.joint_distance, found.vertex_distance);
  };
  const std::vector<Deviation> at_frames = meter.by_clip({}, Extent::frames);
  const std::vector<Deviation> always = meter.by_clip({});
  double worst = furthest(at_frames.back());
  for (std::size_t i = 0; i < output.clips.size(); ++i) {
    output.clips[i].error = furthest(at_frames[i]);
    output.clips[i].error_between_samples = std::max(furthest(always[i]), output.clips[i].error);
    worst = std::max(worst, output.clips[i].error);
  }
  output.within_precision = worst <= output.precision;
  if (!output.within_precision) output.limits = {ExportLimit::keys};
  // No closer packing makes up for fewer weights.
  return output.weights.refitted > 0 && worst > 2 * output.precision ? 0 : worst / output.precision;
}

ExportedRig export_assembly_to_rig(Assembly assembly, const RigExportOptions& options) {
  if (!is_finite(options.precision) || options.precision <= 0)
    throw Refusal(error_at("precision", "must be a finite length above 0"));
  require_nodes(assembly);
  const Judge judge({{},
                     options.tolerance,
                     options.fps,
                     options.accept,
                     options.clips_only,
                     /*compress=*/false,
                     options.progress},
                    assembly.document, assembly.inputs);
  ExportedRig start;
  start.document = std::move(assembly.document);
  start.assembly = std::move(assembly.report);
  start.weight_limit = options.weights;
  start.precision = options.precision;

  RigWriter writer(options, judge);
  const Recipe<ExportedRig> recipe{
      .edits = {edit_into(&Converted::applied, edit::apply_root_transforms),
                edit_into(&Converted::weights, edit::limit_weights, options.weights),
                [&](Converted& output, double) { writer.add_contacts_and_events(output); },
                [&](Converted& output, double) { writer.store_travel(output); }},
      .write = [&](ExportedRig& output, double budget) { return writer.write(output, budget); },
      .measure_more = measure_precision};
  ExportedRig rig = convert(std::move(start), recipe, judge);
  if (!rig.within_precision) rig.needed_tolerance = 0;  // No tolerance is enough.
  return rig;
}

}  // namespace
}  // namespace rigor::detail

rigor::Result<rigor::ExportedRig> rigor::export_rig(Assembly assembly,
                                                    const RigExportOptions& options) {
  return detail::catch_refusal(
      {}, [&] { return detail::export_assembly_to_rig(std::move(assembly), options); });
}
