add_library(runtime-fixture OBJECT fixture.cpp)
rigor_configure(runtime-fixture)
target_link_libraries(runtime-fixture PUBLIC rigor::runtime rigor_walker test-support)

rigor_add_tests(runtime
  SOURCES arrays_test.cpp bulk_test.cpp clip_test.cpp crowd_test.cpp hierarchy_test.cpp ik_test.cpp
          layers_test.cpp lod_test.cpp misuse_test.cpp pack_test.cpp palette_test.cpp playback_test.cpp
          rig_test.cpp scene_test.cpp skeleton_test.cpp skinning_test.cpp subnormal_test.cpp
          bounds_test.cpp library_test.cpp retarget_test.cpp
          foot_lock_test.cpp motion_set_test.cpp player_test.cpp saved_state_test.cpp
  LIBRARIES runtime-fixture)

# A program of its own, because its operator new would hide small overruns from AddressSanitizer.
rigor_add_tests(allocation SOURCES allocation_test.cpp LIBRARIES runtime-fixture)
target_include_directories(test-runtime PRIVATE ${PROJECT_SOURCE_DIR}/src/runtime)

# For the tests of the npm package.
add_executable(rigor-random-rigs random_rigs_main.cpp)
rigor_configure(rigor-random-rigs)
target_link_libraries(rigor-random-rigs PRIVATE runtime-fixture)
