rigor_require(Eigen3 CONFIG)
rigor_require(glm CONFIG)
rigor_require(GTest CONFIG)
rigor_require(nlohmann_json CONFIG)
include(GoogleTest)

add_library(test-support STATIC support/rules_reference.cpp)
rigor_configure(test-support)
target_include_directories(test-support PUBLIC .)
target_link_libraries(test-support PUBLIC rigor::math GTest::gmock
                                   PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(test-support PUBLIC RIGOR_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
if(NOT MSVC)
  # Tests take longer to optimise than to run.
  target_compile_options(test-support PUBLIC -O0)
endif()

# The program test-NAME, from SOURCES and linked to LIBRARIES, with each of its tests in CTest.
function(rigor_add_tests name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(test-${name} ${arg_SOURCES})
  rigor_configure(test-${name})
  rigor_compile_as_one(test-${name})
  target_link_libraries(test-${name} PRIVATE ${arg_LIBRARIES} test-support GTest::gtest_main)
  if(CMAKE_CROSSCOMPILING)
    # An emulator takes longer to start than a test to run.
    add_test(NAME ${name} COMMAND test-${name})
    set_tests_properties(${name} PROPERTIES LABELS emulated)
  else()
    gtest_discover_tests(test-${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
                         DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 1200)
  endif()
endfunction()

foreach(layer IN LISTS rigor_layers)
  add_subdirectory(${layer})
endforeach()
if(rigor_tests_c)
  add_subdirectory(c)
endif()
add_subdirectory(portability)
if("cli" IN_LIST rigor_layers)
  add_subdirectory(docs)
endif()
