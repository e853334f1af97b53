if(NOT EMSCRIPTEN)
  rigor_require(TBB CONFIG)
endif()

rigor_add_layer(edit
  apply_root_transforms.cpp
  choose_precision.cpp
  connect_skins.cpp
  engines/complete_clips.cpp
  engines/lift_skinned_mesh_tracks.cpp
  engines/partial_clips.cpp
  engines/rename_siblings.cpp
  engines/rescale_skinned_meshes.cpp
  engines/separate_unskinned_meshes.cpp
  engines/skin_skeletons.cpp
  extract_root_motion.cpp
  find_contacts.cpp
  gait/body.cpp
  gait/carriers.cpp
  gait/ends.cpp
  gait/footwork.cpp
  gait/planting.cpp
  gait/staging.cpp
  gait/timeline.cpp
  gait/travel.cpp
  limit_weights.cpp
  loop_clips.cpp
  mark_footsteps.cpp
  merge_clips.cpp
  mirror/mirror_clips.cpp
  mirror/sides.cpp
  mirror/symmetry.cpp
  pin_feet.cpp
  prune_nodes.cpp
  reduce_keys.cpp
  refit/branches.cpp
  refit/fold.cpp
  refit/lines.cpp refit/new_tracks.cpp
  refit/plan.cpp
  refit/refit.cpp
  refit/unfold.cpp
  resample_keys.cpp
  retarget/axes.cpp
  retarget/carry_by_posing.cpp
  retarget/carry_exactly.cpp
  retarget/figure.cpp
  retarget/foot_roll.cpp
  retarget/humanoid.cpp
  retarget/leftovers.cpp
  retarget/leg_solver.cpp
  retarget/legs.cpp
  retarget/map_file.cpp
  retarget/match.cpp
  retarget/measure.cpp
  retarget/pairing.cpp
  retarget/plan.cpp
  retarget/planting.cpp
  retarget/poser.cpp
  retarget/roles_by_names.cpp
  retarget/roles_by_shape.cpp
  retarget/shoe.cpp
  retarget/standing.cpp
  retarget/t_pose.cpp
  support/channels.cpp
  support/clip_names.cpp
  support/hierarchy.cpp
  support/least_squares.cpp
  support/meshes.cpp
  support/motion.cpp
  support/probes.cpp
  trim_clips.cpp
  unmirror_meshes.cpp)
rigor_compile_as_one(rigor_edit)
target_link_libraries(rigor_edit PUBLIC rigor::document)

if(EMSCRIPTEN)
  target_sources(rigor_edit PRIVATE threads/one_thread.cpp)
else()
  target_sources(rigor_edit PRIVATE threads/onetbb.cpp)
  target_link_libraries(rigor_edit PRIVATE TBB::tbb)
endif()
