find_package(CLI11 CONFIG REQUIRED)
find_package(Eigen3 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)
find_path(RIGOR_CGLM_INCLUDE_DIR cglm/cglm.h REQUIRED)  # Debian ships no CMake package for it.
find_package(fmt CONFIG REQUIRED)
find_package(glm CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

# Only the peers, and the header-only layer beside them, are tuned for this machine.
set(native peers/cglm.cpp peers/eigen.cpp peers/glm.cpp peers/header_only.cpp)
set_source_files_properties(${native} PROPERTIES
  COMPILE_OPTIONS "-O3;-march=native" SKIP_UNITY_BUILD_INCLUSION ON)

add_executable(rigor-bench cases.cpp clip_cases.cpp game.cpp inputs.cpp main.cpp measure.cpp ours.cpp
               report.cpp retarget.cpp ${native})
rigor_configure(rigor-bench)
rigor_compile_as_one(rigor-bench)
target_include_directories(rigor-bench PRIVATE . ${PROJECT_SOURCE_DIR}/tests)
target_include_directories(rigor-bench SYSTEM PRIVATE ${RIGOR_CGLM_INCLUDE_DIR})
target_link_libraries(rigor-bench PRIVATE rigor::io rigor_walker CLI11::CLI11 Eigen3::Eigen TBB::tbb
                      fmt::fmt glm::glm nlohmann_json::nlohmann_json)

include(${PROJECT_SOURCE_DIR}/tests/io/fbx/Writer.cmake)
add_executable(rigor-bench-load fbx_load.cpp)
rigor_configure(rigor-bench-load)
target_link_libraries(rigor-bench-load PRIVATE rigor::io rigor_fbx_writer fmt::fmt)

add_executable(rigor-bench-analysis analysis.cpp)
rigor_configure(rigor-bench-analysis)
target_include_directories(rigor-bench-analysis PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(rigor-bench-analysis PRIVATE rigor::analysis rigor_person fmt::fmt)

add_test(NAME bench.ContendersAgree COMMAND rigor-bench --verify)
target_include_directories(rigor-bench-load PRIVATE ${PROJECT_SOURCE_DIR}/src/io)
