/// Edits and export. A cost crosses as a tuple, in the order of its class in `edit.py`.

#include <utility>

#include "results.hpp"
#include "retarget.hpp"

namespace rigor::python {
namespace {

py::tuple fields_of(const edit::RefitCost& cost) {
  const auto split = [](const Split& s) {
    return py::make_tuple(s.node, s.frame, text(s.frame_name));
  };
  return py::make_tuple(list_of(cost.splits, split), cost.refitted, cost.tracks_written,
                        cost.keys_written, cost.lost_shear);
}

py::tuple fields_of(const edit::WeightsCost& cost) {
  return py::make_tuple(cost.most_before, cost.refitted, cost.normalized, cost.distance,
                        cost.distance_if_dropped);
}

py::tuple fields_of(const edit::PruneCost& cost) {
  return py::make_tuple(texts(cost.cameras), texts(cost.control_nodes), texts(cost.hidden_meshes));
}

py::tuple fields_of(const edit::ApplyCost& cost) {
  const auto node = [](const edit::AppliedTransform& a) {
    return py::make_tuple(text(a.name), a.scale, a.turn);
  };
  return py::make_tuple(list_of(cost.applied, node));
}

py::tuple fields_of(const edit::RootMotionCost& cost) {
  const auto clip = [](const edit::RootMotion& motion) {
    const auto keys = [](const Track& track) {
      return py::make_tuple(track.times, track.values, track.interpolation == Interpolation::step);
    };
    return py::make_tuple(keys(motion.translation), keys(motion.rotation),
                          py::make_tuple(motion.origin.x, motion.origin.y, motion.origin.z),
                          motion.distance, motion.turn, motion.carried);
  };
  return py::make_tuple(cost.root_joint, list_of(cost.clips, clip));
}

py::tuple fields_of(const edit::Contact& c) {
  return py::make_tuple(c.foot, c.start, c.end, py::make_tuple(c.place.x, c.place.y, c.place.z),
                        c.slide);
}

py::tuple fields_of(const edit::ContactsCost& cost) {
  const auto clip = [](const edit::ClipContacts& found) {
    const auto [x, y, z] = found.ground_velocity;
    return py::make_tuple(list_of(found.contacts, [](const auto& c) { return fields_of(c); }),
                          py::make_tuple(x, y, z));
  };
  return py::make_tuple(cost.feet, list_of(cost.clips, clip));
}

py::tuple fields_of(const edit::Seam& s) {
  return py::make_tuple(s.is_cycle, s.lacks_closing_frame, s.distance, s.node, s.speed, s.turn);
}

py::list seams_list(const std::vector<edit::Seam>& seams) {
  return list_of(seams, [](const edit::Seam& seam) { return fields_of(seam); });
}

py::tuple fields_of(const edit::LoopCost& cost) {
  return py::make_tuple(list_of(cost.clips, [](const edit::LoopedClip& c) {
    return py::make_tuple(c.clip, fields_of(c.before), fields_of(c.after), c.jolt);
  }));
}

py::tuple fields_of(const edit::PinCost& cost) {
  return py::make_tuple(list_of(cost.clips, [](const edit::PinnedClip& c) {
    return py::make_tuple(c.clip, c.slide_before, c.slide_after);
  }));
}

py::tuple fields_of(const edit::MirrorCost& cost) {
  const auto clip = [](const edit::MirroredClip& c) { return py::make_tuple(c.clip, c.source); };
  return py::make_tuple(list_of(cost.clips, clip), cost.twins, cost.asymmetry);
}

py::tuple fields_of(const edit::KeysCost& cost) {
  return py::make_tuple(cost.keys_before, cost.keys_after, cost.distance);
}
py::tuple fields_of(const edit::TrimCost& cost) {
  return py::make_tuple(cost.dropped, cost.starts);
}
py::tuple fields_of(const edit::FootstepCost& cost) { return py::make_tuple(cost.footsteps); }
py::tuple fields_of(const edit::ConnectCost& cost) { return py::make_tuple(cost.joined); }
py::tuple fields_of(const edit::UnmirrorCost& cost) { return py::make_tuple(texts(cost.nodes)); }

/// Binds an edit as a function that returns its document and its cost.
template <class Cost, class... Arguments>
void bind_edit(py::module_& module, const char* name,
               Result<edit::Edited<Cost>> (*function)(Document, Arguments...)) {
  module.def(name, [function](const Document& document, Arguments... arguments) {
    edit::Edited<Cost> edited = without_gil([&] { return function(document, arguments...); });
    return py::make_tuple(std::move(edited.document), fields_of(edited.cost));
  });
}

using SourceFields = std::pair<Document, std::filesystem::path>;
using ChoiceFields =
    std::tuple<std::string, std::string, std::optional<double>, std::optional<double>>;

using Patterns = std::vector<std::string>;
using MirrorFields = std::vector<std::pair<std::string, std::string>>;
/// What to loop, to pin and to mirror, the clips that keep their travel, `clips_only`, and the text
/// of a map of joints.
using ClipEditFields = std::tuple<Patterns, Patterns, MirrorFields, Patterns, bool, std::string>;

std::vector<edit::MirrorChoice> mirror_choices(const MirrorFields& fields) {
  std::vector<edit::MirrorChoice> choices;
  choices.reserve(fields.size());
  for (const auto& [name, pattern] : fields) choices.push_back({pattern, name});
  return choices;
}

py::list merged_list(const AssemblyReport& assembly) {
  return list_of(assembly.merged,
                 [](const MergedFile& file) { return merge_fields(file.cost, file.measures); });
}

py::dict describe_export(const Exported& exported) {
  using namespace py::literals;
  const AssemblyReport& assembly = exported.assembly;
  const auto origin = [](const ClipOrigin& o) {
    return py::make_tuple(o.path, text(o.take), o.start, o.keys);
  };
  return py::dict("glb"_a = py::bytes(exported.glb), "document"_a = exported.document,
                  "clips"_a = list_of(assembly.clips, origin),
                  "empty_takes"_a = list_of(assembly.empty_takes, origin),
                  "merged"_a = merged_list(assembly), "pruned"_a = fields_of(assembly.pruned),
                  "root_motion"_a = fields_of(assembly.root_motion),
                  "applied"_a = fields_of(exported.applied),
                  "weights"_a = fields_of(exported.weights), "refit"_a = fields_of(exported.refit),
                  "keys"_a = fields_of(exported.keys), "seams"_a = seams_list(assembly.seams),
                  **describe_converted(exported, report_of("The export", exported)));
}

Assembly assemble_sources(const std::vector<SourceFields>& sources,
                          const std::vector<ChoiceFields>& choices,
                          const std::vector<std::string>& keep, bool in_place, bool root_motion,
                          const ClipEditFields& edits) {
  const auto& [loop, pin_feet, mirror, keep_travel, clips_only, map] = edits;
  AssembleOptions options{
      .keep = keep, .loop = loop, .pin_feet = pin_feet, .mirror = mirror_choices(mirror)};
  options.map = map;
  for (const auto& [pattern, name, start, end] : choices)
    options.clips.push_back({pattern, name, start, end});
  if (in_place || root_motion)
    options.root_motion = edit::RootMotionOptions{root_motion, root_motion, keep_travel};
  std::vector<ExportSource> clips;
  for (std::size_t i = 1; i < sources.size(); ++i)
    clips.push_back({sources[i].first, sources[i].second});
  return unwrap(assemble({sources.at(0).first, sources[0].second}, std::move(clips), options));
}

py::dict export_sources(const std::vector<SourceFields>& sources,
                        const std::vector<ChoiceFields>& choices,
                        const std::vector<std::string>& keep, bool in_place, bool root_motion,
                        const std::string& engines, double tolerance, std::optional<double> fps,
                        std::optional<std::uint32_t> weights, const std::string& accept,
                        const ClipEditFields& edits, bool compress) {
  const ExportOptions options{
      parsed(parse_engines, engines), tolerance, fps, weights, parsed(parse_kinds, accept),
      std::get<bool>(edits),          compress};
  return describe_export(without_gil([&] {
    return export_glb(assemble_sources(sources, choices, keep, in_place, root_motion, edits),
                      options);
  }));
}

py::dict export_sources_to_rig(
    const std::vector<SourceFields>& sources, const std::vector<ChoiceFields>& choices,
    const std::vector<std::string>& keep, bool in_place, double precision,
    std::optional<double> fps, std::uint32_t weights,
    const std::vector<std::tuple<std::string, std::string, double>>& events,
    const std::vector<std::string>& feet, double tolerance, const std::string& accept,
    const ClipEditFields& edits) {
  using namespace py::literals;
  RigExportOptions options{precision,
                           fps,
                           weights,
                           {},
                           feet,
                           tolerance,
                           parsed(parse_kinds, accept),
                           std::get<bool>(edits),
                           std::get<3>(edits)};
  for (const auto& [clip, name, time] : events) options.events.push_back({clip, name, time});
  const ExportedRig rig = without_gil([&] {
    return export_rig(assemble_sources(sources, choices, keep, in_place, false, edits), options);
  });
  const auto describe_clip = [](const ExportedClip& c) {
    const auto event = [](const doc::Event& e) { return py::make_tuple(e.time, text(e.name)); };
    return py::make_tuple(text(c.name), c.duration, c.bytes, c.fps, c.error,
                          c.error_between_samples, c.travel, c.turn, list_of(c.events, event),
                          py::make_tuple(c.start.x, c.start.y, c.start.z));
  };
  return py::dict(
      "rig"_a = py::bytes(reinterpret_cast<const char*>(rig.bytes.data()), rig.bytes.size()),
      "within_precision"_a = rig.within_precision, "channels"_a = texts(rig.channels),
      "clips"_a = list_of(rig.clips, describe_clip), "seams"_a = seams_list(rig.assembly.seams),
      "merged"_a = merged_list(rig.assembly),
      **describe_converted(rig, report_of("The export", rig)));
}

}  // namespace

void bind_edits(py::module_& module) {
  bind_edit(
      module, "refit", +[](Document document, std::vector<ScaleRule> rules, double tolerance) {
        return edit::refit(std::move(document), {std::move(rules), false, tolerance, tolerance});
      });
  bind_edit(
      module, "prune_nodes", +[](Document document, std::vector<std::string> keep) {
        return edit::prune_nodes(std::move(document), keep);
      });
  bind_edit(
      module, "mark_footsteps", +[](Document document, std::vector<std::string> feet) {
        return edit::mark_footsteps(std::move(document), feet);
      });
  bind_edit(
      module, "extract_root_motion",
      +[](Document document, bool turn, bool to_root_joint, Patterns kept) {
        return edit::extract_root_motion(std::move(document),
                                         {turn, to_root_joint, std::move(kept)});
      });
  bind_edit(
      module, "find_contacts", +[](Document document, Patterns feet) {
        return edit::find_contacts(std::move(document), feet);
      });
  bind_edit(
      module, "loop_clips", +[](Document document, Patterns clips) {
        return edit::loop_clips(std::move(document), clips);
      });
  bind_edit(
      module, "pin_feet", +[](Document document, Patterns clips, Patterns feet) {
        return edit::pin_feet(std::move(document), clips, feet);
      });
  bind_edit(
      module, "mirror_clips", +[](Document document, const MirrorFields& clips) {
        return edit::mirror_clips(std::move(document), mirror_choices(clips));
      });
  module.def("measure_seams", [](const Document& document) {
    return seams_list(without_gil([&] { return edit::measure_seams(document); }));
  });
  bind_edit(module, "connect_skins", &edit::connect_skins);
  bind_edit(module, "limit_weights", &edit::limit_weights);
  bind_retargeting(module);
  bind_edit(module, "trim_clips", &edit::trim_clips);
  bind_edit(module, "reduce_keys", &edit::reduce_keys);
  bind_edit(module, "resample_keys", &edit::resample_keys);
  bind_edit(module, "apply_root_transforms", &edit::apply_root_transforms);
  bind_edit(module, "unmirror_meshes", &edit::unmirror_meshes);
  module.def("export", &export_sources);
  module.def("export_rig", &export_sources_to_rig);
}

}  // namespace rigor::python
