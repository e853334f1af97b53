# The C API, as shared libraries that export its names and nothing else. librigor-runtime has the
# runtime's part. librigor has that too, and check and export.

add_library(rigor_c_objects OBJECT boundary.cpp clips.cpp handle.cpp players.cpp poses.cpp rigs.cpp)
rigor_configure(rigor_c_objects)
rigor_compile_as_one(rigor_c_objects)
target_link_libraries(rigor_c_objects PUBLIC rigor::runtime)
target_compile_definitions(rigor_c_objects PUBLIC RIGOR_BUILDING_C_API
                                           PRIVATE RIGOR_VERSION="${PROJECT_VERSION}")

include(GNUInstallDirs)

# The library rigor::NAME, in the file libFILE, with a FILE.pc for pkg-config.
function(add_c_library name file description)
  set(target rigor_${name})
  add_library(${target} SHARED ${ARGN})
  add_library(rigor::${name} ALIAS ${target})
  rigor_configure(${target})
  target_link_libraries(${target} PRIVATE rigor_c_objects)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME ${file} VERSION ${PROJECT_VERSION} SOVERSION 0
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    INTERFACE_COMPILE_FEATURES "")  # Its users need no C++.
  if(APPLE)
    target_link_options(${target} PRIVATE "LINKER:-exported_symbol,_rigor_*")
  elseif(NOT WIN32)
    target_link_options(${target} PRIVATE
                        "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,--gc-sections")
  endif()

  # The paths start from the file's own folder, so that an installed tree can be moved.
  set(folder ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig)
  file(RELATIVE_PATH to_headers ${folder} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
  configure_file(rigor.pc.in ${file}.pc @ONLY)
  if(RIGOR_INSTALL)
    install(TARGETS ${target} EXPORT rigor-c INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${file}.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
  endif()
endfunction()

add_c_library(c_runtime rigor-runtime "Skeletal animation for games, from C")
if(TARGET rigor_report)
  add_c_library(c rigor "Skeletal animation, and the check and export of rigs, from C" tools.cpp)
  target_link_libraries(rigor_c PRIVATE rigor::report)
endif()

if(RIGOR_INSTALL)
  install(EXPORT rigor-c NAMESPACE rigor:: DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/rigor)
  install(FILES ${PROJECT_SOURCE_DIR}/include/rigor/rigor.h DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rigor)
endif()
