# The WebAssembly of rigor/three: the runtime alone, with none of Emscripten's JavaScript. The entry
# must be small, so the runtime's sources are compiled again here, and all but a frame's for size.

get_target_property(folder rigor_runtime SOURCE_DIR)
get_target_property(unsorted rigor_runtime SOURCES)

# The object library crowd_NAME, from the runtime's sources that match PATTERN and are not yet in
# another. They are compiled as one file, at the optimisation level LEVEL.
macro(crowd_objects name level pattern)
  set(sources ${unsorted})
  list(FILTER sources INCLUDE REGEX "${pattern}")
  list(REMOVE_ITEM unsorted ${sources})
  list(TRANSFORM sources PREPEND ${folder}/)
  add_library(crowd_${name} OBJECT ${sources} ${ARGN})
  rigor_configure(crowd_${name})
  rigor_compile_as_one(crowd_${name})
  rigor_without_exceptions(crowd_${name})
  target_include_directories(crowd_${name} PRIVATE ${folder} ${PROJECT_SOURCE_DIR}/include)
  target_compile_options(crowd_${name} PRIVATE ${level} -flto -fno-threadsafe-statics -fno-c++-static-destructors)
  target_link_libraries(crowd_${name} PRIVATE hwy::hwy)
  set_target_properties(crowd_${name} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
endmacro()

list(FILTER unsorted EXCLUDE REGEX "^(arrays|crowds|packing|scenes)/|^(target|rig/write|skinning/skinning)\\.cpp")
crowd_objects(kernels -O2 "^(clips/(layers|sample)|player/offsets|walks/(palette|plain_locals))\\.cpp")
crowd_objects(clocks -Os "^(player/(blend_space|clocks|frame)|playback/(curves|cycle))\\.cpp" native/players.cpp)
crowd_objects(extras -Oz "^retarget/|^(rig/library|player/foot_lock)\\.cpp" native/extras.cpp)
crowd_objects(rest -Oz "." native/describe.cpp native/one_skin.cpp native/setup.cpp native/support.cpp
              ${PROJECT_SOURCE_DIR}/src/tracks/keys.cpp ${PROJECT_SOURCE_DIR}/src/base/names.cpp)

# Emscripten would run Binaryen only from -O2 on, and with options that are too new for this one.
find_program(RIGOR_WASM_OPT wasm-opt REQUIRED)
set(features bulk-memory exception-handling multivalue mutable-globals nontrapping-float-to-int
             reference-types sign-ext simd)
list(TRANSFORM features PREPEND --enable-)

function(crowd_module name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE crowd_kernels crowd_clocks crowd_rest)
  target_link_options(${name} PRIVATE
    --no-entry -sSTANDALONE_WASM -sASSERTIONS=0 -sMALLOC=emmalloc -sALLOW_MEMORY_GROWTH
    -sINITIAL_MEMORY=2MB -sSTACK_SIZE=1MB -Wl,--stack-first
    -Wl,--wrap=__cxa_allocate_exception,--wrap=__cxa_throw,--wrap=__abort_message,--wrap=_ZSt9terminatev)
  set_target_properties(${name} PROPERTIES SUFFIX .wasm LINKER_LANGUAGE CXX
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  add_custom_command(TARGET ${name} POST_BUILD VERBATIM
    COMMAND ${RIGOR_WASM_OPT} -Oz ${features} --low-memory-unused --zero-filled-memory 
            --strip-producers --strip-target-features
            $<TARGET_FILE:${name}> -o $<TARGET_FILE:${name}>)
endfunction()

crowd_module(crowd-full $<TARGET_OBJECTS:crowd_extras>)

# Without the extras. The calls to them that remain are never reached, and become imports.
crowd_module(crowd)
target_link_options(crowd PRIVATE -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0)

# Writes the example's character.
add_subdirectory(${PROJECT_SOURCE_DIR}/tools tools EXCLUDE_FROM_ALL)
target_link_options(rigor-doll PRIVATE -sENVIRONMENT=node -sNODERAWFS -sASSERTIONS=0 -sSTACK_SIZE=1MB)
set(doll ${PROJECT_BINARY_DIR}/bin/doll.rig)
add_custom_command(OUTPUT ${doll} COMMAND rigor-doll ${doll} DEPENDS rigor-doll VERBATIM)
add_custom_target(crowd-doll ALL DEPENDS ${doll})
