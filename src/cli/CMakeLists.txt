find_package(CLI11 CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(nlohmann_json 3.11 CONFIG REQUIRED)
find_package(TBB CONFIG REQUIRED)

add_executable(rigor_cli
  assets.cpp
  batch.cpp
  check.cpp
  check_output.cpp
  info.cpp
  main.cpp
  outcome.cpp
  output.cpp
  pose.cpp)
rigor_configure(rigor_cli)
set_target_properties(rigor_cli PROPERTIES OUTPUT_NAME rigor)
target_compile_definitions(rigor_cli PRIVATE RIGOR_VERSION="${PROJECT_VERSION}")
target_link_libraries(rigor_cli PRIVATE
  rigor::analysis
  CLI11::CLI11
  fmt::fmt
  nlohmann_json::nlohmann_json
  TBB::tbb)
