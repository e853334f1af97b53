# How every target of the project is declared. Nothing here changes a directory-wide or global
# setting, so a parent project keeps its own.

# The language level, warnings and output folder of one compiled target. Its own folder is its only
# private include root, so that it cannot reach the private headers of another.
function(rigor_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  # A game's -ffast-math or /fp:fast would let the compiler drop the checks for NaN and infinity.
  if(MSVC)
    target_compile_options(${target} PRIVATE
      /fp:precise /W4 /utf-8 /bigobj $<$<BOOL:${RIGOR_WERROR}>:/WX>)
  else()
    # Designated initialisers leave out the members that keep their defaults.
    target_compile_options(${target} PRIVATE -fno-finite-math-only
      -Wall -Wextra -Wpedantic -Wshadow -Wno-missing-field-initializers
      $<$<BOOL:${RIGOR_WERROR}>:-Werror>)
  endif()
  if(WIN32)
    target_compile_definitions(${target} PRIVATE NOMINMAX _CRT_SECURE_NO_WARNINGS
                               _CRT_NONSTDC_NO_WARNINGS)
  endif()
  if(MINGW AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    # A unity file has more sections than a plain object file can hold. And on Windows GCC aligns
    # the stack to 16 bytes only, yet spills wider vectors to it with aligned moves.
    target_compile_options(${target} PRIVATE
      $<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj,-muse-unaligned-vector-move>)
  endif()
  if(RIGOR_STANDALONE AND NOT MSVC AND NOT APPLE AND NOT EMSCRIPTEN)
    set(is_program $<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>)
    target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc
                        $<$<OR:${is_program},$<BOOL:${MINGW}>>:-static>)
  endif()
endfunction()

# Compiles a target's files as one, which halves the work where they share heavy templates.
# CMAKE_UNITY_BUILD=OFF keeps them apart, for quick rebuilds after an edit.
function(rigor_compile_as_one target)
  if(NOT DEFINED CMAKE_UNITY_BUILD)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endfunction()

# A program in C99. It is linked as C++, so that it gets the flags that the library was built with.
function(rigor_configure_c target)
  set_target_properties(${target} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF LINKER_LANGUAGE CXX)
endfunction()

# The static library rigor::LAYER, from the sources that follow its name.
function(rigor_add_layer layer)
  add_library(rigor_${layer} STATIC ${ARGN})
  add_library(rigor::${layer} ALIAS rigor_${layer})
  set_target_properties(rigor_${layer} PROPERTIES EXPORT_NAME ${layer})
  rigor_configure(rigor_${layer})
  rigor_check_includes(rigor_${layer} ${layer})
endfunction()

# Makes the build of `target` fail if the given layers include a header of a later one. All public
# headers share one folder, so the compiler would not object.
function(rigor_check_includes target)
  list(JOIN rigor_all_layers "," layers)
  list(JOIN ARGN "," checked)
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLAYERS=${layers} -DCHECKED=${checked}
            -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
endfunction()

# For the layers that a game links, since many games turn off exceptions and RTTI.
function(rigor_without_exceptions target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
  if(EMSCRIPTEN)
    # It would emulate longjmp in a way that Clang refuses beside -fwasm-exceptions.
    target_compile_options(${target} PRIVATE -sSUPPORT_LONGJMP=0)
  endif()
endfunction()

# A kernel is made of thousands of tiny functions, so it is forty times as slow where they are not
# inlined. This keeps a game playable in a Debug build. Its symbols and assertions stay.
macro(rigor_always_optimise target)
  if(RIGOR_ALWAYS_OPTIMISE AND MSVC)
    # MSVC refuses to optimise beside its run-time checks. The variable is this folder's own copy.
    string(REGEX REPLACE "/(Od|Ob0|RTC1)" "" CMAKE_CXX_FLAGS_DEBUG "${CMAKE_CXX_FLAGS_DEBUG}")
    set_target_properties(${target} PROPERTIES MSVC_RUNTIME_CHECKS "")
    target_compile_options(${target} PRIVATE $<$<CONFIG:Debug>:/O2>)
  elseif(RIGOR_ALWAYS_OPTIMISE)
    target_compile_options(${target} PRIVATE $<$<OR:$<CONFIG:Debug>,$<CONFIG:>>:-O3>)
  endif()
endmacro()
