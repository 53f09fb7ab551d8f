cmake_minimum_required(VERSION 3.25)
project(scrim VERSION 0.1.0 LANGUAGES CXX)

option(SCRIM_TESTS "Build the tests" ON)
option(SCRIM_WERROR "Treat compiler warnings as errors" OFF)
option(SCRIM_FUZZERS "Build the libFuzzer targets, which takes Clang" OFF)
set(SCRIM_SANITIZE "" CACHE STRING "Sanitizers, as for -fsanitize=")

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)

add_custom_target(programs)
add_subdirectory(proto)
add_subdirectory(src)
add_subdirectory(fakes)
add_subdirectory(scenarios)
add_subdirectory(cmd)
include(cmake/Install.cmake)

if(SCRIM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
