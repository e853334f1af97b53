if(TARGET rigor_io)
  add_executable(rigor-sample sample.cpp)
  rigor_configure(rigor-sample)
  target_link_libraries(rigor-sample PRIVATE rigor::io)
endif()

# Generated humanoids, and the picture of one walk on several of them.
if(TARGET rigor_edit)
  add_library(rigor_person STATIC EXCLUDE_FROM_ALL person.cpp)
  rigor_configure(rigor_person)
  target_include_directories(rigor_person PUBLIC . ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(rigor_person PUBLIC rigor::edit)
  add_executable(rigor-retarget-picture retarget_picture.cpp)
  rigor_configure(rigor-retarget-picture)
  target_link_libraries(rigor-retarget-picture PRIVATE rigor_person)
endif()

# The generated character of the examples and the benchmark.
add_library(rigor_walker STATIC EXCLUDE_FROM_ALL walker.cpp)
rigor_configure(rigor_walker)
target_include_directories(rigor_walker INTERFACE .)
target_link_libraries(rigor_walker PRIVATE rigor::runtime)
if(RIGOR_TESTS OR RIGOR_C_API)
  add_executable(rigor-walker walker_main.cpp)
  rigor_configure(rigor-walker)
  target_link_libraries(rigor-walker PRIVATE rigor_walker rigor::runtime)
endif()

# The character of the crowd's example. The npm package runs this as WebAssembly.
add_executable(rigor-doll EXCLUDE_FROM_ALL doll.cpp)
rigor_configure(rigor-doll)
target_link_libraries(rigor-doll PRIVATE rigor_walker rigor::runtime)
