find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.10 CONFIG REQUIRED)

pybind11_add_module(_native NO_EXTRAS
  native/assets.cpp
  native/documents.cpp
  native/checks.cpp
  native/edits.cpp
  native/kernel.cpp
  native/module.cpp
  native/operations.cpp
  native/packing.cpp
  native/pictures.cpp
  native/retarget.cpp
  native/shortcuts.cpp
  native/skeletons.cpp)
rigor_configure(_native)
target_link_libraries(_native PRIVATE rigor::draw)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Another module in the same process may hold other versions of the libraries that are linked in.
  target_link_options(_native PRIVATE LINKER:--exclude-libs,ALL)
endif()
target_compile_definitions(_native PRIVATE RIGOR_VERSION="${PROJECT_VERSION}")
# pybind11's templates take most of the time to compile, so the files that use them share the cost.
rigor_compile_as_one(_native)
set_source_files_properties(native/operations.cpp native/shortcuts.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

if(RIGOR_TESTS)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/python tests)
endif()
if(SKBUILD)
  install(TARGETS _native DESTINATION rigor)
  install(FILES ${rigor_notices} DESTINATION rigor OPTIONAL)
endif()
