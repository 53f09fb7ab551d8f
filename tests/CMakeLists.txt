find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# The distribution's interpreter is the one that sees the distribution's modules.
find_program(PYTHON python3 HINTS /usr/bin NO_CMAKE_PATH REQUIRED)

# Tests run for milliseconds and compile for seconds.
add_compile_options(-O0)
scrim_precompile(scrim_test_pch ${SCRIM_PRECOMPILED} <gmock/gmock.h> <gtest/gtest.h>)
target_link_libraries(scrim_test_pch PRIVATE GTest::gmock)

scrim_library(tests/support PCH scrim_test_pch
  USES scrim_scenarios_fuzz scrim_scenarios_local scrim_scenarios_render scrim_scenarios_replay
    scrim_scenarios_report scrim_envoy_proto scrim_agones_proto GTest::gmock
  PRIVATE OpenSSL::Crypto)

# A sanitized build is several times slower.
if(SCRIM_SANITIZE)
  set(seeds 1)
  set(fleet_seeds 1)
  set(search_seeds 50)
else()
  set(seeds 100)
  set(fleet_seeds 10)
  set(search_seeds 2500)
endif()

function(scrim_test name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cc)
  add_executable(${name}_tests ${sources})
  set_target_properties(${name}_tests PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name}_tests PRIVATE scrim_tests_support GTest::gmock_main ${ARGN})
  # Of a template's copies the linker keeps the first, which should be an optimized one.
  target_link_options(${name}_tests PRIVATE
    "LINKER:--whole-archive,$<TARGET_FILE:scrim_base>,$<TARGET_FILE:scrim_kube>"
    "LINKER:$<TARGET_FILE:scrim_model>,$<TARGET_FILE:scrim_fakes>,--no-whole-archive")
  target_precompile_headers(${name}_tests REUSE_FROM scrim_test_pch)
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

scrim_test(unit)
target_compile_definitions(unit_tests PRIVATE SCRIM_SEEDS=${seeds})
scrim_test(io scrim_io_http_client PkgConfig::httplib)
scrim_test(property rapidcheck scrim_scenarios_harness)
scrim_test(contract)
add_subdirectory(fuzz)

add_executable(property-bench EXCLUDE_FROM_ALL bench/properties.cc)
set_target_properties(property-bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(property-bench PRIVATE harness rapidcheck PkgConfig::json)

add_executable(stand-in-kubelet kubelet/main.cc)
set_target_properties(stand-in-kubelet PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(stand-in-kubelet PRIVATE scrim_tests_support)
target_precompile_headers(stand-in-kubelet REUSE_FROM scrim_test_pch)

# A scenario with a Fleet, or with many Pods or minutes, takes ten times as long as another, and `search` makes many such.
file(GLOB areas CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/scenarios/suite
  ${PROJECT_SOURCE_DIR}/scenarios/suite/*)
list(REMOVE_ITEM areas manifests steps)
foreach(area ${areas})
  string(REGEX MATCH "^(autoscalers|fleet|node-pools|scheduling|workloads)" of_fleets ${area})
  add_test(NAME scenarios.${area} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMAND scrim run scenarios/suite/${area} --seeds $<IF:$<BOOL:${of_fleets}>,${fleet_seeds},${seeds}>)
endforeach()

add_test(NAME example.invariant WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
  COMMAND scrim fuzz examples/invariant/two-zones.yaml --seeds ${seeds})
add_test(NAME search COMMAND scrim fuzz --seeds ${search_seeds})
set_tests_properties(search PROPERTIES COST 100)  # The longest starts first.

file(GLOB scripts CONFIGURE_DEPENDS cli/*_test.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME cli.${name} COMMAND ${PYTHON} -B ${script} -v)
  set_tests_properties(cli.${name} PROPERTIES
    ENVIRONMENT SCRIM_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY} SKIP_RETURN_CODE 77)
endforeach()
