# Each example is also a test: it must exit with 0, or print what EXPECT matches.
function(rigor_add_example name source)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "EXPECT" "LIBRARIES;ARGUMENTS")
  add_executable(${name} ${source})
  rigor_configure(${name})
  if(NOT MSVC)
    # Users who leave members out must get no warning either.
    target_compile_options(${name} PRIVATE -Wmissing-field-initializers)
  endif()
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES})
  add_test(NAME examples.${name} COMMAND ${name} ${arg_ARGUMENTS})
  if(arg_EXPECT)
    set_tests_properties(examples.${name} PROPERTIES PASS_REGULAR_EXPRESSION "${arg_EXPECT}")
  endif()
endfunction()

if(TARGET rigor_runtime AND NOT CMAKE_CROSSCOMPILING)
  rigor_require(TBB CONFIG)
  rigor_add_example(threaded-crowd threaded_crowd.cpp LIBRARIES rigor::runtime TBB::tbb)
  rigor_add_example(editor editor.cpp LIBRARIES rigor::runtime
                    EXPECT "with a shear.*own descendant.*recomputed: 1\n.*is gone")
endif()

if(TARGET rigor_runtime)  # The test cli.pipeline runs it.
  add_executable(cast pipeline/cast.cpp)
  rigor_configure(cast)
  target_link_libraries(cast PRIVATE rigor::runtime)
endif()

if(TARGET rigor-sample)
  rigor_add_example(palette palette.cpp LIBRARIES rigor::io ARGUMENTS arm.glb
                    EXPECT "shoulder\n.*elbow\n.*wrist\n")
  add_test(NAME examples.sample COMMAND rigor-sample arm.glb)
  set_tests_properties(examples.sample PROPERTIES FIXTURES_SETUP arm)
  set_tests_properties(examples.palette PROPERTIES FIXTURES_REQUIRED arm)
endif()

if(TARGET rigor-walker AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME examples.walker COMMAND rigor-walker walker.rig)
  set_tests_properties(examples.walker PROPERTIES FIXTURES_SETUP walker)
  # It walks 3.6 m, runs 16 m, turns round, and goes 10 m back.
  set(story "^frame [67].: RightFoot at z = 0.*z = (19|20)\\..*z = [89]\\.[^\n]*\nIts arms are free")
  rigor_add_example(character character.cpp LIBRARIES rigor::runtime ARGUMENTS walker.rig
                    EXPECT "${story}")
  set_tests_properties(examples.character PROPERTIES FIXTURES_REQUIRED walker)
  if(rigor_tests_c)
    rigor_add_example(character-c character.c LIBRARIES rigor::c_runtime ARGUMENTS walker.rig
                      EXPECT "${story}")
    rigor_configure_c(character-c)
    set_tests_properties(examples.character-c PROPERTIES FIXTURES_REQUIRED walker)
  endif()
endif()
