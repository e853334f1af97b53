cmake_minimum_required(VERSION 3.21)
project(rigor VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Exact, fast 3D transforms and transform hierarchies")

set(rigor_layers math runtime io analysis draw cli)
set(RIGOR_LAST_LAYER cli CACHE STRING "Build the layers up to this one: ${rigor_layers}")
set_property(CACHE RIGOR_LAST_LAYER PROPERTY STRINGS ${rigor_layers})
option(RIGOR_TESTS "Build the tests and the examples" ${PROJECT_IS_TOP_LEVEL})
option(RIGOR_BENCH "Build rigor-bench" OFF)
option(RIGOR_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

list(FIND rigor_layers "${RIGOR_LAST_LAYER}" rigor_last)
if(rigor_last EQUAL -1)
  message(FATAL_ERROR "RIGOR_LAST_LAYER is '${RIGOR_LAST_LAYER}', not one of: ${rigor_layers}")
endif()
math(EXPR rigor_count "${rigor_last} + 1")
list(SUBLIST rigor_layers 0 ${rigor_count} rigor_layers)

include(GNUInstallDirs)
include(cmake/Targets.cmake)

foreach(layer IN LISTS rigor_layers)
  add_subdirectory(src/${layer})
endforeach()

if(RIGOR_TESTS AND TARGET rigor_io)
  add_subdirectory(tools)
endif()
if(RIGOR_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(RIGOR_BENCH)
  add_subdirectory(bench)
endif()
