add_test(NAME c.walker COMMAND rigor-walker hero.rig)
set_tests_properties(c.walker PROPERTIES FIXTURES_SETUP hero)

# The test c.NAME, which runs the command that follows beside hero.rig.
function(add_c_test name)
  add_test(NAME c.${name} COMMAND ${ARGN})
  set_tests_properties(c.${name} PROPERTIES FIXTURES_REQUIRED hero)
endfunction()

function(add_c_program name source library)
  add_executable(test-c-${name} ${source})
  rigor_configure(test-c-${name})
  rigor_configure_c(test-c-${name})
  target_link_libraries(test-c-${name} PRIVATE ${library})
  add_c_test(${name} test-c-${name} hero.rig)
endfunction()

add_c_program(runtime runtime_test.c rigor::c_runtime)

# A library that was built with a sanitizer loads only into a program that was too.
find_package(Python COMPONENTS Interpreter QUIET)
if(Python_FOUND AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
  set(suites Runtime Page)
  if(TARGET rigor_c AND TARGET rigor_cli)
    list(APPEND suites Tools)
  endif()
  add_c_test(ctypes Python::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/ctypes_test.py ${suites})
  set_tests_properties(c.ctypes PROPERTIES
    ENVIRONMENT "LD_LIBRARY_PATH=${PROJECT_BINARY_DIR}/lib:$ENV{LD_LIBRARY_PATH};RIGOR_BUILD=${PROJECT_BINARY_DIR};CC=${CMAKE_C_COMPILER}")
endif()
