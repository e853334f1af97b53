# Exports each folder of ASSETS that has an export.toml, and again whenever a file that it read has
# changed. See docs/pipeline.md.
#
#   cmake -S examples/pipeline -B build -G Ninja -DASSETS=/path/to/assets
#   ninja -C build
cmake_minimum_required(VERSION 3.21)
project(game_assets NONE)

set(ASSETS ${PROJECT_SOURCE_DIR}/assets CACHE PATH "The folder that holds a folder for each asset")
find_program(RIGOR rigor REQUIRED)

file(GLOB configs CONFIGURE_DEPENDS ${ASSETS}/*/export.toml)
set(rigs)
foreach(config IN LISTS configs)
  cmake_path(GET config PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  add_custom_command(
    OUTPUT ${name}.rig
    COMMAND ${RIGOR} export --config ${config} -o ${name}.rig --depfile ${name}.d
    DEPENDS ${config} ${RIGOR}
    DEPFILE ${name}.d
    COMMENT "Exporting ${name}"
    VERBATIM)
  list(APPEND rigs ${name}.rig)
endforeach()
add_custom_target(rigs ALL DEPENDS ${rigs})
