find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# The program test-NAME, from SOURCES and linked to LIBRARIES, with each of its tests in CTest.
function(rigor_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${arg_SOURCES})
  rigor_configure(test-${name})
  target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test-${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main)
  target_compile_definitions(test-${name} PRIVATE RIGOR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  if(NOT MSVC)
    # Tests take longer to optimise than to run.
    target_compile_options(test-${name} PRIVATE -O0)
  endif()
  gtest_discover_tests(test-${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                       DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
endfunction()

foreach(layer IN LISTS rigor_layers)
  add_subdirectory(${layer})
endforeach()
