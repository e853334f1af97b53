# A project in C alone, which takes the installed C API.
cmake_minimum_required(VERSION 3.21)
project(c_consumer LANGUAGES C)

find_package(rigor 0.1 CONFIG REQUIRED COMPONENTS c_runtime)
add_executable(character ../../../examples/character.c)
target_link_libraries(character PRIVATE rigor::c_runtime)
