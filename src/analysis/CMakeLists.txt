rigor_require(TBB CONFIG)
rigor_require(nlohmann_json 3.11 CONFIG)

rigor_add_layer(analysis
  check/baseline.cpp
  check/causes.cpp
  check/check.cpp
  check/dual_quaternions.cpp
  check/importer_notes.cpp
  check/layering.cpp
  check/notes.cpp
  check/scale_findings.cpp
  check/structure_notes.cpp
  check/transform_notes.cpp
  check/weights.cpp
  compare/compare.cpp
  compare/diagnosis.cpp
  convert/assemble.cpp
  convert/bake.cpp
  convert/clip_edits.cpp
  convert/edits.cpp
  convert/export.cpp
  convert/export_rig.cpp
  convert/inputs.cpp
  convert/judge.cpp
  convert/retargeted.cpp
  convert/shared_frames.cpp
  convert/trial_poses.cpp
  engines/importers.cpp
  engines/playback.cpp
  engines/profiles.cpp
  engines/simulation.cpp
  export/rig_parts.cpp
  match/correspondence.cpp
  match/losses.cpp
  match/space.cpp
  match/turns.cpp
  match/vertices.cpp
  measure/asset_facts.cpp
  measure/clusters.cpp
  measure/comparison.cpp
  measure/difference.cpp
  measure/engine_meter.cpp
  measure/objects.cpp
  measure/pose_meter.cpp
  measure/pose_player.cpp
  measure/skinning.cpp
  measure/times.cpp
  parallel.cpp)
rigor_compile_as_one(rigor_analysis)
target_link_libraries(rigor_analysis PUBLIC rigor::edit rigor::io
                                     PRIVATE nlohmann_json::nlohmann_json TBB::tbb)
