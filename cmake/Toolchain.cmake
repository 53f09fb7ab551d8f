# Compiler and linker settings. Every target shares them, so that one precompiled header fits all.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_FLAGS_DEBUG "-g1")
set(CMAKE_CXX_FLAGS_RELWITHDEBINFO "-O1 -g1")

# Compiling a few files together instantiates the JSON and standard templates once for all of them,
# which halves a cold build. The price is that names in one library's anonymous namespaces must
# differ.
set(CMAKE_UNITY_BUILD ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 10)

# Designated initializers leave fields out on purpose. GCC 12 reports overlapping copies inside
# std::string that cannot happen (GCC bug 105329), and takes the files of a unity build for headers.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    "$<$<CXX_COMPILER_ID:GNU>:-Wno-restrict;-Wno-subobject-linkage>")
# The harness is also a shared library.
add_compile_options(-fPIC -fno-semantic-interposition -fvisibility-inlines-hidden)
add_compile_definitions(FMT_SHARED)
if(SCRIM_WERROR)
  add_compile_options(-Werror)
endif()

if(SCRIM_SANITIZE)
  add_compile_options(-fsanitize=${SCRIM_SANITIZE} -fno-sanitize-recover=all
                      -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS)
  # This check needs a pipe, and so reports sound objects where a test uses up the descriptors.
  add_compile_options(-fno-sanitize=vptr)
  # ThreadSanitizer does not model Asio's fences, which can add a report but never hide one.
  add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
  # Told of ThreadSanitizer, protobuf's headers lay maps out otherwise than its library has them.
  if(SCRIM_SANITIZE STREQUAL thread)
    add_compile_options(-U__SANITIZE_THREAD__ -D_GLIBCXX_TSAN=1)
  endif()
  add_link_options(-fsanitize=${SCRIM_SANITIZE})
endif()

# Counters alone: tracing comparisons too would slow every other test of this build down.
if(SCRIM_FUZZERS)
  add_compile_options(-fsanitize-coverage=inline-8bit-counters,pc-table)
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # Without this sloppiness ccache skips every file that uses a precompiled header. The base folder
  # lets a clone in another place use the same cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
      CCACHE_PCH_EXTSUM=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
endif()

# CMake would also name the header, by an absolute path that ccache cannot make relative.
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  set(CMAKE_CXX_COMPILE_OPTIONS_USE_PCH -Xclang -include-pch -Xclang <PCH_FILE>)
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold HAVE_MOLD)
if(HAVE_MOLD)
  add_link_options(-fuse-ld=mold)
endif()
