# find_package(Scrim) gives Scrim::harness, for scrim/harness.h, which needs no other package.
# find_package(Scrim COMPONENTS testing) also gives Scrim::testing, for the other headers.

include(${CMAKE_CURRENT_LIST_DIR}/ScrimTargets.cmake)

foreach(component ${Scrim_FIND_COMPONENTS})
  if(NOT component MATCHES "^(harness|testing)$")
    set(Scrim_FOUND FALSE)
    set(Scrim_NOT_FOUND_MESSAGE "Scrim has the components harness and testing, and not ${component}")
    return()
  endif()
endforeach()

if("testing" IN_LIST Scrim_FIND_COMPONENTS AND NOT TARGET Scrim::testing)
  include(CMakeFindDependencyMacro)
  find_dependency(GTest CONFIG)
  find_dependency(nlohmann_json)
  find_dependency(rapidcheck)
  add_library(Scrim::testing INTERFACE IMPORTED)
  target_link_libraries(Scrim::testing INTERFACE
    Scrim::harness GTest::gmock nlohmann_json::nlohmann_json rapidcheck)
endif()
