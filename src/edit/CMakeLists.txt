rigor_require(TBB CONFIG)

rigor_add_layer(edit
  apply_root_transforms.cpp
  connect_skins.cpp
  engines/complete_clips.cpp
  engines/lift_skinned_mesh_tracks.cpp
  engines/partial_clips.cpp
  engines/rename_siblings.cpp
  engines/skin_skeletons.cpp
  extract_root_motion.cpp
  limit_weights.cpp
  mark_footsteps.cpp
  merge_clips.cpp
  prune_nodes.cpp
  reduce_keys.cpp
  refit/branches.cpp
  refit/fold.cpp
  refit/new_tracks.cpp
  refit/plan.cpp
  refit/refit.cpp
  refit/unfold.cpp
  resample_keys.cpp
  support/channels.cpp
  support/hierarchy.cpp
  support/least_squares.cpp
  support/meshes.cpp
  support/motion.cpp
  support/probes.cpp
  support/skeleton_fit.cpp
  trim_clips.cpp
  unmirror_meshes.cpp)
rigor_compile_as_one(rigor_edit)
target_link_libraries(rigor_edit PUBLIC rigor::document PRIVATE TBB::tbb)
