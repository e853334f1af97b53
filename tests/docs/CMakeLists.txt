# Compiles and runs the C++ examples of README.md and docs/*.md, as the tests docs.PAGE.
#
# - A ```cpp block that has `int main(` is a whole program, and is compiled exactly as it stands.
# - Any other ```cpp block is a run of statements, with `using namespace rigor`. It sees the
#   variables of the page's earlier blocks, and may declare the same names again. Its #include
#   lines move to the top of the file. Every layer's header is included already.
# - Lines between `<!-- cpp` and `-->`, each on a line of its own, are compiled but not shown. Use
#   them to set a scene, or to check what the page says.
# - A ```c++ block is shown but not compiled. Keep it for declarations and other libraries' code.
#
# An example fails by `assert`, which is always on here, or by returning other than 0. It runs in a
# folder of its own that holds the sample, arm.glb. Errors point into the page.

# Sets `statements` and `includes` to the code of a page's fragments, and `programs` to the files
# that hold its whole programs.
function(read_examples page stem)
  file(READ ${page} rest)
  set(line 1)
  set(closers "")
  set(statements "")
  set(includes "")
  set(programs "")
  while(rest MATCHES "\n(```cpp|<!-- cpp)\n")
    set(opener "${CMAKE_MATCH_0}")
    string(FIND "${rest}" "${opener}" at)
    string(LENGTH "${opener}" width)
    math(EXPR at "${at} + ${width}")
    string(SUBSTRING "${rest}" 0 ${at} before)
    string(SUBSTRING "${rest}" ${at} -1 rest)
    string(REGEX MATCHALL "\n" breaks "${before}")
    list(LENGTH breaks count)
    math(EXPR line "${line} + ${count}")

    string(REGEX MATCH "\n(```|-->)" closer "${rest}")
    string(FIND "${rest}" "${closer}" at)
    string(SUBSTRING "${rest}" 0 ${at} code)
    set(code "#line ${line} \"${page}\"\n${code}\n")

    if(code MATCHES "int main\\(")
      write_source(${stem}-${line}.cpp "${code}")
      list(APPEND programs ${stem}-${line})
    else()
      string(REGEX MATCHALL "#include [^ \n]*" found "${code}")
      list(APPEND includes ${found})
      string(REGEX REPLACE "#include [^\n]*" "" code "${code}")
      string(APPEND statements "{\n${code}")
      string(APPEND closers "}")
    endif()
  endwhile()
  set(statements "${statements}${closers}" PARENT_SCOPE)
  set(includes "${includes}" PARENT_SCOPE)
  set(programs "${programs}" PARENT_SCOPE)
endfunction()

# Leaves an unchanged file alone, so that editing a page's prose compiles nothing.
function(write_source name text)
  set(path ${CMAKE_CURRENT_BINARY_DIR}/${name})
  file(WRITE ${path}.new "${text}")
  file(COPY_FILE ${path}.new ${path} ONLY_IF_DIFFERENT)
endfunction()

function(add_example_program name)
  add_executable(docs-${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  rigor_configure(docs-${name})
  target_link_libraries(docs-${name} PRIVATE rigor::draw rigor_walker glm::glm Eigen3::Eigen Threads::Threads)
  if(NOT MSVC)
    target_compile_options(docs-${name} PRIVATE -O0 -Wno-shadow -Wno-unused)
  endif()
  target_compile_options(docs-${name} PRIVATE -UNDEBUG)
endfunction()

# The test docs.NAME, which runs the command that follows beside a fresh sample.
function(add_example_test name)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/run/${name})
  file(MAKE_DIRECTORY ${folder})
  add_test(NAME docs.${name} COMMAND ${ARGN} WORKING_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/arm.glb COMMAND rigor-sample ${folder}/arm.glb
                     DEPENDS rigor-sample VERBATIM)
  set(samples ${samples} ${folder}/arm.glb PARENT_SCOPE)
endfunction()

find_package(Threads REQUIRED)

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${pages})

set(head "#include <cassert>" "#include <iostream>" "#include <string_view>" "#include <vector>")
foreach(layer math tracks runtime io edit analysis report draw)
  list(APPEND head "#include <rigor/${layer}.hpp>")
endforeach()
list(APPEND head "#include <walker.hpp>")
set(body "")
set(samples "")
foreach(page IN LISTS pages)
  cmake_path(GET page STEM stem)
  read_examples(${page} ${stem})
  foreach(program IN LISTS programs)
    add_example_program(${program})
    add_example_test(${program} docs-${program})
  endforeach()
  if(NOT statements STREQUAL "")
    list(APPEND head ${includes})
    string(APPEND body "if (page == \"${stem}\") {\n${statements}\nreturn 0;\n}\n")
    add_example_test(${stem} docs-pages ${stem})
  endif()
endforeach()

list(JOIN head "\n" head)
write_source(pages.cpp "${head}
using namespace rigor;
int main(int, char** arguments) {
const std::string_view page = arguments[1];
${body}return 2;
}
")
add_example_program(pages)
add_custom_target(docs-samples ALL DEPENDS ${samples})
