rigor_require(hwy CONFIG)

# Highway compiles each of these once for every instruction set, by including it again.
set(kernels
  arrays/arrays.cpp arrays/points.cpp clips/layers.cpp clips/sample.cpp crowds/transfer.cpp
  crowds/walk.cpp pose.cpp retarget/carry.cpp rig/scans.cpp scenes/scene_kernel.cpp
  skinning/skinning.cpp target.cpp player/leg_pose.cpp player/offsets.cpp
  walks/hierarchy.cpp walks/palette.cpp walks/plain_locals.cpp)
if(RIGOR_FUZZ)
  # Measuring a mesh is mostly skinning, which the sanitizers slow a thousandfold unless it is
  # optimised. For the other kernels that would cost more in compiling than it saves.
  set(optimised skinning/skinning.cpp)
  list(REMOVE_ITEM kernels ${optimised})
  set_source_files_properties(${optimised} PROPERTIES COMPILE_OPTIONS -O1)
endif()
if(CMAKE_UNITY_BUILD)
  # A unity build needs one file of all the kernels. Highway includes again whichever file
  # HWY_TARGET_INCLUDE names, and each kernel sets that to itself, so it is set back at the end.
  list(TRANSFORM kernels REPLACE ".+" "#include \"\\0\"\n")
  list(JOIN kernels "" includes)
  set(all ${CMAKE_CURRENT_BINARY_DIR}/kernels.cpp)
  set(again "#undef HWY_TARGET_INCLUDE\n#define HWY_TARGET_INCLUDE \"${all}\"\n")
  file(CONFIGURE OUTPUT ${all} CONTENT "${again}#include <hwy/foreach_target.h>\n${includes}${again}")
  set(kernels ${all})
endif()
list(APPEND kernels ${optimised})
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

rigor_add_layer(runtime ${kernels}
  clips/clip.cpp clips/extras.cpp
  clips/group_plan.cpp clips/key_groups.cpp clips/simplify.cpp clips/tracks_of.cpp
  ik/aim.cpp ik/bend.cpp ik/pivot.cpp ik/reach.cpp ik/turns.cpp
  lod/lod.cpp lod/still_branches.cpp
  packing/add_samples.cpp packing/bit_search.cpp packing/channels.cpp packing/error_meter.cpp
  packing/feedback.cpp packing/interval_meter.cpp packing/pack.cpp packing/quantise.cpp
  packing/sample_rate.cpp
  playback/curves.cpp playback/cycle.cpp playback/events.cpp
  player/blend_space.cpp player/clocks.cpp player/find_landings.cpp player/find_legs.cpp
  player/foot_lock.cpp player/frame.cpp
  player/measure_clips.cpp player/motion_set.cpp player/player.cpp
  player/saved_state.cpp player/transition.cpp
  retarget/bind.cpp retarget/bone_axes.cpp retarget/local_maps.cpp retarget/pairing.cpp
  retarget/retargeter.cpp
  rig/bounds.cpp rig/check_clip.cpp rig/library.cpp rig/open.cpp rig/rig.cpp rig/write.cpp
  scenes/scene.cpp scenes/scene_data.cpp
  skeleton/plans.cpp skeleton/skeleton.cpp skeleton/world_type.cpp
  skinning/skin.cpp walks/one_joint.cpp walks/world_to_local.cpp workspace.cpp)
rigor_compile_as_one(rigor_runtime)
target_link_libraries(rigor_runtime PUBLIC rigor::tracks PRIVATE hwy::hwy)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64|ARM64")
  # The kernels keep vectors in structs, which scalable vectors forbid, so every such CPU runs NEON.
  # The second definition turns off Highway's run-time choice, whose NEON asks for AES: a Raspberry
  # Pi lacks that, and GCC leaves it off implicit constructors and then refuses to inline into them.
  target_compile_definitions(rigor_runtime PRIVATE HWY_COMPILE_ONLY_STATIC TOOLCHAIN_MISS_SYS_AUXV_H
    "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
else()
  # The other variants add nothing that the kernels use.
  target_compile_definitions(rigor_runtime PRIVATE
    "HWY_DISABLED_TARGETS=~(HWY_AVX3|HWY_AVX2|HWY_SSE4|HWY_WASM|HWY_EMU128|HWY_SCALAR)")
endif()
rigor_without_exceptions(rigor_runtime)
rigor_always_optimise(rigor_runtime)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC keeps only small structs in registers. It copies a matrix of vectors through the stack.
  target_compile_options(rigor_runtime PRIVATE --param=sra-max-scalarization-size-Ospeed=2048)
endif()
