#include "converted_json.hpp"

#include <algorithm>

namespace rigor::detail {
namespace {

Json point_json(const Vec3d& point) { return Json::array({point.x, point.y, point.z}); }

Json verdict_json(const std::filesystem::path& output, const Converted& made, std::size_t bytes) {
  const Wording wording(*made.result);
  const auto limit_json = [&](ExportLimit limit) {
    return Json{{"kind", to_string(limit)}, {"remedy", wording.remedy(made, limit)}};
  };
  Json json{{"passed", made.passed()},
            {"output", to_utf8(output)},
            {"bytes", bytes},
            {"compressed", made.compressed},
            {"size", made.size},
            {"tolerance", made.tolerance},
            {"vertices", made.vertices},
            {"share", made.share()},
            {"engines", array_of(made.engines, engine_json)},
            {"limits", array_of(made.limits, limit_json)},
            {"lost", names_json(made.lost)},
            {"partial_clips",
             array_of(clips_that_depend_on_order(made),
                      [&](std::size_t clip) { return made.result->clip_info[clip].name; })},
            {"partly_measured", made.partly_measured},
            {"cross_fade_distance", made.cross_fade ? Json(made.cross_fade->distance) : Json()},
            {"nodes_refitted", made.refit.refitted.size()},
            {"joints_added", made.connected.joined.size()}};
  json.update(distances_json(made));
  return json;
}

Json merged_json(const Converted& made, const MergedFile& file) {
  const auto measure_json = [&](const edit::RetargetMeasure& measure) {
    return Json{{"kind", to_string(measure.aspect)},
                {"value", measure.value},
                {"limit", measure.limit},
                {"passed", measure.holds()},
                {"clip", made.document.clips[measure.clip].name},
                {"time", measure.time},
                {"joint", node_label(made.result->skeleton, measure.joint)}};
  };
  const edit::MergeCost& cost = file.cost;
  const auto [x, y, z, w] = cost.similarity.rotation;
  return {{"file", to_utf8(file.path)},
          {"retargeted", cost.retargeted()},
          {"skeleton", to_string(cost.kinship)},
          {"found_by",
           {{"model", to_string(cost.map.model_found_by)},
            {"clips", to_string(cost.map.source_found_by)}}},
          {"scale", cost.similarity.scale},
          {"rotation", {x, y, z, w}},
          {"measures", array_of(file.measures, measure_json)},
          {"unmatched_joints", cost.unmatched_joints},
          {"unmatched_nodes", cost.unmatched_nodes},
          {"distance", cost.distance}};
}

Json exported_clip_json(const Converted& made, std::size_t index) {
  const ClipOrigin& origin = made.assembly.clips[index];
  const doc::Clip& clip = made.document.clips[index];
  Json json{{"name", clip.name},
            {"duration", clip.end},
            {"file", to_utf8(origin.path)},
            {"take", origin.take},
            {"start", origin.start}};
  if (index < made.assembly.seams.size()) {
    const edit::Seam& seam = made.assembly.seams[index];
    json.update({{"seam", seam.distance},
                 {"seam_speed", seam.speed},
                 {"is_cycle", seam.is_cycle},
                 {"lacks_closing_frame", seam.lacks_closing_frame}});
  }
  for (const edit::LoopedClip& looped : made.assembly.looped.clips) {
    if (looped.clip == index)
      json.update({{"seam_before", looped.before.distance}, {"jolt", looped.jolt}});
  }
  for (const edit::PinnedClip& pinned : made.assembly.pinned.clips) {
    if (pinned.clip == index)
      json.update({{"slide_before", pinned.slide_before}, {"slide", pinned.slide_after}});
  }
  for (const edit::MirroredClip& image : made.assembly.mirrored.clips) {
    if (image.clip == index) json["mirror_of"] = made.document.clips[image.source].name;
  }
  const std::vector<edit::RootMotion>& travel = made.assembly.root_motion.clips;
  if (index < travel.size())
    json.update({{"travel", travel[index].distance},
                 {"turn", travel[index].turn},
                 {"brought_from", point_json(travel[index].origin)}});
  return json;
}

Json export_json(const std::filesystem::path& output, const Converted& made, std::size_t bytes) {
  const AssemblyReport& report = made.assembly;
  const auto take = [](const ClipOrigin& one) {
    return Json{{"file", to_utf8(one.path)}, {"take", one.take}};
  };
  const auto applied = [](const edit::AppliedTransform& node) {
    return Json{{"name", node.name}, {"scale", node.scale}, {"turn", node.turn}};
  };
  Json json = verdict_json(output, made, bytes);
  json["clips"] = Json::array();
  for (std::size_t i = 0; i < std::min(report.clips.size(), made.document.clips.size()); ++i)
    json["clips"].push_back(exported_clip_json(made, i));
  json["merged"] =
      array_of(report.merged, [&](const MergedFile& file) { return merged_json(made, file); });
  json["left_out"] = {{"takes", array_of(report.empty_takes, take)},
                      {"cameras", report.pruned.cameras},
                      {"control_nodes", report.pruned.control_nodes},
                      {"hidden_meshes", report.pruned.hidden_meshes}};
  json["applied"] = array_of(made.applied.applied, applied);
  json["weights"] = {{"limit", made.weight_limit},
                     {"refitted", made.weights.refitted},
                     {"normalized", made.weights.normalized},
                     {"distance", made.weights.distance},
                     {"distance_if_dropped", made.weights.distance_if_dropped}};
  return json;
}

}  // namespace

Json json_of(const std::filesystem::path& output, const Baked& baked) {
  const auto split = [](const Split& one) {
    return Json{{"node", one.node}, {"frame", one.frame}, {"frame_name", one.frame_name}};
  };
  Json json = verdict_json(output, baked, baked.glb.size());
  json.update({{"lost_shear", std::ranges::count(baked.limits, ExportLimit::shear) > 0},
               {"lost_weights", std::ranges::count(baked.limits, ExportLimit::weights) > 0},
               {"splits", array_of(baked.refit.splits, split)},
               {"tracks_written", baked.refit.tracks_written},
               {"keys_written", baked.refit.keys_written},
               {"nodes_added", baked.nodes_added}});
  return json;
}

Json json_of(const std::filesystem::path& output, const Exported& exported) {
  Json json = export_json(output, exported, exported.glb.size());
  json.update(
      {{"unmirrored", exported.unmirrored.nodes},
       {"frames", array_of(exported.refit.splits, [](const Split& one) { return one.frame_name; })},
       {"keys", exported.keys.keys_after}});
  return json;
}

Json json_of(const std::filesystem::path& output, const ExportedRig& rig) {
  const auto event = [](const doc::Event& one) {
    return Json{{"name", one.name}, {"time", one.time}};
  };
  Json json = export_json(output, rig, rig.bytes.size());
  json.update({{"precision", rig.precision},
               {"joints", rig.joints},
               {"meshes", rig.meshes},
               {"vertices", rig.stored_vertices},
               {"channels", rig.channels}});
  for (std::size_t i = 0; i < rig.clips.size(); ++i) {
    const ExportedClip& clip = rig.clips[i];
    json["clips"][i].update({{"name", clip.name},
                             {"duration", clip.duration},
                             {"bytes", clip.bytes},
                             {"fps", clip.fps},
                             {"error", clip.error},
                             {"error_between_samples", clip.error_between_samples},
                             {"travel", clip.travel},
                             {"turn", clip.turn},
                             {"brought_from", point_json(clip.start)},
                             {"events", array_of(clip.events, event)}});
  }
  return json;
}

}  // namespace rigor::detail
