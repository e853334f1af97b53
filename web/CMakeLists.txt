# The npm package's WebAssembly. web/build runs this, and then bundles the JavaScript around it.
# The preset links at -O1: from -O2 on, conda-forge's Emscripten runs a Binaryen too old for it.

# The command is linked twice, for two file systems. They differ only in Emscripten's JavaScript,
# so the package has one rigor.wasm for both.
target_sources(rigor_cli PRIVATE native/host.cpp)
set_source_files_properties(native/host.cpp TARGET_DIRECTORY rigor_cli
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_options(rigor_cli PRIVATE -sENVIRONMENT=node -sNODERAWFS)

add_executable(rigor_in_memory $<TARGET_OBJECTS:rigor_cli>)
target_link_libraries(rigor_in_memory PRIVATE $<TARGET_PROPERTY:rigor_cli,LINK_LIBRARIES>)
target_link_options(rigor_in_memory PRIVATE -sENVIRONMENT=web,worker)
set_target_properties(rigor_in_memory PROPERTIES LINKER_LANGUAGE CXX OUTPUT_NAME rigor
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin/in-memory)
add_dependencies(rigor_in_memory rigor_cli)
add_custom_command(TARGET rigor_in_memory POST_BUILD WORKING_DIRECTORY ${PROJECT_BINARY_DIR}/bin
                   COMMAND ${CMAKE_COMMAND} -E compare_files rigor.wasm in-memory/rigor.wasm)

foreach(target rigor_cli rigor_in_memory)
  target_link_options(${target} PRIVATE
    --js-library=${CMAKE_CURRENT_SOURCE_DIR}/native/host.js
    -sEXPORT_ES6 -sINVOKE_RUN=0 -sEXPORTED_RUNTIME_METHODS=callMain,FS -sASSERTIONS=0
    -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=4GB -sSTACK_SIZE=8MB -Wl,--stack-first)
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/native/host.js)
endforeach()

add_subdirectory(crowd)
