# Every dependency, under the name that find_package knows it by, with the version to download.
#
#   TARGETS  what rigor links           INCLUDE  folders of headers
#   SOURCES  patterns of files, none for a library of headers; EXCLUDE is a regex of exceptions
#
# A function rigor_adapt_PACKAGE(target root generated) adds whatever else its build needs.

set(rigor_pin_hwy TARGETS hwy::hwy
  URL https://github.com/google/highway/archive/1.3.0.tar.gz
  SHA512 8b9f4fdc4fa60b6817417959853f5b55bf86aec9d35fc6664dda15179cc55e0a9940f3a46011a84b95263ba342dc47ca1cb93b04481ff4b63d724cce1815d7c6
  INCLUDE . SOURCES hwy/abort.cc hwy/aligned_allocator.cc hwy/per_target.cc hwy/print.cc hwy/targets.cc)

set(rigor_pin_nlohmann_json TARGETS nlohmann_json::nlohmann_json
  URL https://github.com/nlohmann/json/archive/v3.12.0.tar.gz
  SHA512 6cc1e86261f8fac21cc17a33da3b6b3c3cd5c116755651642af3c9e99bb3538fd42c1bd50397a77c8fb6821bc62d90e6b91bcdde77a78f58f2416c62fc53b97d
  INCLUDE include)

set(rigor_pin_FastFloat TARGETS FastFloat::fast_float
  URL https://github.com/fastfloat/fast_float/archive/v8.1.0.tar.gz
  SHA512 5d8c5594e1999b7274e6d28248d269155673c1d02509111338b8518e3ebe6767530cbd2108d6406d7ef023a0cf9b33a2aa5a2dea3ffadf34f426a148d087c197
  INCLUDE include)

set(rigor_pin_meshoptimizer TARGETS meshoptimizer::meshoptimizer
  URL https://github.com/zeux/meshoptimizer/archive/v1.0.1.tar.gz
  SHA512 8083df3cf41b90a472aaede06bcc316ec4c1c2f34775fd1f436dcea11d241087ae9e18aad115d46e7b2aaca2d754dd672872cddb6910db22770c064097b31254
  INCLUDE src SOURCES src/*.cpp)

set(rigor_pin_ZLIB TARGETS ZLIB::ZLIB
  URL https://github.com/madler/zlib/archive/v1.3.2.tar.gz
  SHA512 16fea4df307a68cf0035858abe2fd550250618a97590e202037acd18a666f57afc10f8836cbbd472d54a0e76539d0e558cb26f059d53de52ff90634bbf4f47d4
  INCLUDE . SOURCES *.c EXCLUDE ^gz)

set(rigor_pin_Stb TARGETS Stb::Stb
  URL https://github.com/nothings/stb/archive/f75e8d1cad7d90d72ef7a4661f1b994ef78b4e31.tar.gz
  SHA512 4a733aefb816a366c999663e3d482144616721b26c321ee5dd0dce611a34050b6aef97d46bd2c4f8a9631d83b097491a7ce88607fd9493d880aaa94567a68cce
  INCLUDE .)

set(rigor_pin_ModpB64 TARGETS ModpB64::ModpB64
  URL https://github.com/client9/stringencoders/archive/e1448a9415f4ebf6f559c86718193ba067cbb99d.tar.gz
  SHA512 68c9b9a9eb09075c792cfc0a8ce1959c60a86e5256de8568b0cb6934f748fd9e95c5f1801a8982fecac65850a8f2d633a64dc98e4505ee8e6914bd0b0fb996cf
  INCLUDE src SOURCES src/modp_b64.c)

# Its tables are the output of a program. A cross build runs that through its emulator.
function(rigor_adapt_ModpB64 target root generated)
  add_executable(${target}_tables ${root}/src/modp_b64_gen.c ${root}/src/arraytoc.c)
  add_custom_command(OUTPUT ${generated}/modp_b64_data.h
                     COMMAND ${target}_tables > ${generated}/modp_b64_data.h)
  file(CONFIGURE OUTPUT ${generated}/config.h CONTENT "")
  target_sources(${target} PRIVATE ${generated}/modp_b64_data.h)
  target_include_directories(${target} PRIVATE ${generated})
  # Its header defines `bool`, which is a keyword from C23 on.
  set_target_properties(${target} ${target}_tables PROPERTIES C_STANDARD 99 UNITY_BUILD OFF)
endfunction()

set(rigor_pin_draco TARGETS draco::draco
  URL https://github.com/google/draco/archive/1.5.7.tar.gz
  SHA512 8b444744cdf12fb9d276916eb2ff0735cd1a6497b65b88813ec457fe2169db987db62e3db253a7d0f3ae7d45ae6502e8a9f8c0b81abde73e07b3bec69f9dc170
  INCLUDE src
  SOURCES src/draco/attributes/*.cc src/draco/compression/*.cc src/draco/compression/*/*.cc
          src/draco/compression/*/*/*.cc src/draco/core/*.cc src/draco/mesh/*.cc
          src/draco/metadata/*.cc src/draco/point_cloud/*.cc
  EXCLUDE "_test|cycle_timer|mesh_(are_equivalent|cleanup|splitter|stripifier|utils)")

function(rigor_adapt_draco target root generated)
  set(features MESH_COMPRESSION POINT_CLOUD_COMPRESSION NORMAL_ENCODING STANDARD_EDGEBREAKER
      PREDICTIVE_EDGEBREAKER BACKWARDS_COMPATIBILITY ATTRIBUTE_INDICES_DEDUPLICATION
      ATTRIBUTE_VALUES_DEDUPLICATION)
  list(TRANSFORM features REPLACE ".+" "#define DRACO_\\0_SUPPORTED\n")
  string(JOIN "" features ${features})
  file(CONFIGURE OUTPUT ${generated}/draco/draco_features.h CONTENT "${features}")
  target_include_directories(${target} SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # Only the tests encode.
  if(NOT RIGOR_TESTS)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources EXCLUDE REGEX "encod[^/]*$")
    set_target_properties(${target} PROPERTIES SOURCES "${sources}")
  endif()
endfunction()

set(rigor_pin_TBB TARGETS TBB::tbb
  URL https://github.com/uxlfoundation/oneTBB/archive/v2022.1.0.tar.gz
  SHA512 7582748f7d0e0ab46ea6ee7771dfaf7fc08ca7ab7f274fb3373eae0e3411aaafbac192ece15008d9a3d9e8566f8737f96f3f4b5ccf11449ac089d5cd9ebb9eab
  INCLUDE include SOURCES src/tbb/*.cpp EXCLUDE parallel_pipeline)

# The flags of oneTBB's own static build. Without the pipeline, it compiles as one file. Without
# weak symbols it never calls dlopen, which a static program cannot rely on.
function(rigor_adapt_TBB target root generated)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_compile_definitions(${target} PUBLIC __TBB_NO_IMPLICIT_LINKAGE=1
    PRIVATE __TBB_BUILD __TBB_DYNAMIC_LOAD_ENABLED=0 __TBB_SOURCE_DIRECTLY_INCLUDED=1
            __TBB_WEAK_SYMBOLS_PRESENT=0
            $<$<PLATFORM_ID:Darwin>:_XOPEN_SOURCE>)
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-flifetime-dse=1>)
  if(CMAKE_SYSTEM_PROCESSOR MATCHES "AMD64|amd64|x86_64" AND NOT CMAKE_CXX_COMPILER_ID STREQUAL MSVC)
    target_compile_options(${target} PRIVATE -mrtm -mwaitpkg)
  endif()
  if(UNIX)
    target_link_libraries(${target} PRIVATE -pthread ${CMAKE_DL_LIBS})
  endif()
endfunction()

set(rigor_pin_fmt TARGETS fmt::fmt
  URL https://github.com/fmtlib/fmt/archive/12.2.0.tar.gz
  SHA512 5ac2ba0f54a484999ed5407d82b77aad170cea49a267decd2c0eedadf3b14413e2a83fcc8e9ca9c16640595e019b8636e160f72314d8be50653324e82ac745eb
  INCLUDE include SOURCES src/format.cc)

# Emscripten's Clang refuses the way that fmt 10, Debian's, checks its own format strings.
function(rigor_adapt_fmt target root generated)
  if(EMSCRIPTEN)
    target_compile_definitions(${target} PRIVATE FMT_CONSTEVAL=)
  endif()
endfunction()

set(rigor_pin_CLI11 TARGETS CLI11::CLI11
  URL https://github.com/CLIUtils/CLI11/archive/v2.7.2.tar.gz
  SHA512 437cd9d704c1b0de0516bdc8cb115befb2e7170417375a64845a2bc2385fa07948c4af724ec615d27fbc102dbe13a7117f33873d6776fe9b17f293d42fe64dd9
  INCLUDE include)

# Only the tests need the rest.

set(rigor_pin_GTest TARGETS GTest::gmock GTest::gtest GTest::gtest_main
  URL https://github.com/google/googletest/archive/v1.17.0.tar.gz
  SHA512 0f57e9ef06925e5b7722df1eb92ef5850e8dce79220ea16a8aaff586a71c0b01460ef1713649ee24ffedb2e6ad5a51e9198c5a5ae1b2789e43feb1f494e7d45c
  INCLUDE googlemock googlemock/include googletest googletest/include
  SOURCES googlemock/src/gmock-all.cc googletest/src/gtest-all.cc googletest/src/gtest_main.cc)

set(rigor_pin_glm TARGETS glm::glm
  URL https://github.com/g-truc/glm/archive/1.0.1.tar.gz
  SHA512 c6c6fa1ea7a7e97820e36ee042a78be248ae828c99c1b1111080d9bf334a5160c9993a70312351c92a867cd49907c95f9f357c8dfe2bc29946da6e83e27ba20c
  INCLUDE .)

set(rigor_pin_Eigen3 TARGETS Eigen3::Eigen
  URL https://gitlab.com/libeigen/eigen/-/archive/3.4.0/eigen-3.4.0.tar.gz
  SHA512 ba75ecb760e32acf4ceaf27115468e65d4f77c44f8d519b5a13e7940af2c03a304ad433368cb6d55431f307c5c39e2666ab41d34442db3cf441638e51f5c3b6a
  INCLUDE .)

set(rigor_pin_pugixml TARGETS pugixml::pugixml
  URL https://github.com/zeux/pugixml/archive/v1.15.tar.gz
  SHA512 b8a70f1f230b0902b719346ce0a551eafe534f81262280dceeb92d5ad90ea4e635173e08e225bf66eb5f4724ac4568bd40dc923f184571f02502dac49bc0b7f5
  INCLUDE src SOURCES src/pugixml.cpp)
