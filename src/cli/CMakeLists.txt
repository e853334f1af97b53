rigor_require(CLI11 CONFIG)
rigor_require(fmt CONFIG)

add_executable(rigor_cli
  bake.cpp
  batch.cpp
  check.cpp
  config.cpp
  settings.cpp
  depfile.cpp
  draw.cpp
  export.cpp
  inspect.cpp
  main.cpp
  output.cpp)
rigor_configure(rigor_cli)
rigor_compile_as_one(rigor_cli)
set_target_properties(rigor_cli PROPERTIES OUTPUT_NAME rigor)
target_compile_definitions(rigor_cli PRIVATE RIGOR_VERSION="${PROJECT_VERSION}")
target_link_libraries(rigor_cli PRIVATE rigor::draw CLI11::CLI11 fmt::fmt)
if(NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  target_sources(rigor_cli PRIVATE terminal.cpp)
  target_link_libraries(rigor_cli PRIVATE Threads::Threads)
endif()
rigor_check_includes(rigor_cli cli)
if(NOT MSVC)
  # The command only parses arguments and prints, and -O3 nearly doubles its time to compile.
  target_compile_options(rigor_cli PRIVATE $<$<CONFIG:Release>:-O1>)
endif()

if(WIN32)
  target_sources(rigor_cli PRIVATE windows/console.cpp windows/rigor.$<IF:$<BOOL:${MINGW}>,rc,manifest>)
  set_source_files_properties(windows/console.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endif()
