# scrim_precompile(TARGET HEADER...) makes a precompiled header for other targets to reuse.
function(scrim_precompile target)
  file(CONFIGURE OUTPUT ${target}.cc CONTENT "")
  add_library(${target} OBJECT ${CMAKE_CURRENT_BINARY_DIR}/${target}.cc)
  target_precompile_headers(${target} PRIVATE ${ARGN})
  # Clang's holds paths and times, so ccache is given this to hash in its place. It still hashes the
  # headers themselves, which Clang's preprocessor reads again.
  if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    file(CONFIGURE OUTPUT CMakeFiles/${target}.dir/cmake_pch.hxx.pch.sum CONTENT "${ARGN}")
  endif()
endfunction()

set(SCRIM_PRECOMPILED <algorithm> <chrono> <deque> <functional> <map> <memory> <optional> <set>
    <string> <variant> <vector> <fmt/format.h> <ranges> <tl/expected.hpp>
    <google/protobuf/generated_message_reflection.h> <google/protobuf/message.h>)
scrim_precompile(scrim_pch ${SCRIM_PRECOMPILED})

# scrim_library(PREFIX [USES target...] [PRIVATE target...] [PCH target])
#
# Makes one library of the folder that is included as "PREFIX/...": `base` is src/base and
# `scenarios/engine` is itself. Its include path holds a link to that folder alone, so including a
# header of a library that USES does not lead to fails the build.
function(scrim_library prefix)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "PCH" "USES;PRIVATE")
  string(REPLACE "/" "_" target "scrim_${prefix}")
  set(folder ${PROJECT_SOURCE_DIR}/src/${prefix})
  if(NOT EXISTS ${folder})
    set(folder ${PROJECT_SOURCE_DIR}/${prefix})
  endif()
  if(NOT arg_PCH)
    set(arg_PCH scrim_pch)
  endif()

  set(root ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET prefix PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${folder} ${root}/${prefix} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cc)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} PUBLIC ${root})
  target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE ${arg_PRIVATE})
  target_precompile_headers(${target} REUSE_FROM ${arg_PCH})
endfunction()
