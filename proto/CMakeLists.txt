# scrim_protos(FOLDER) makes the library scrim_FOLDER_proto.
function(scrim_protos folder)
  file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.proto)
  list(TRANSFORM protos REPLACE "proto$" "pb.cc" OUTPUT_VARIABLE sources)
  list(TRANSFORM protos REPLACE "proto$" "pb.h" OUTPUT_VARIABLE headers)
  add_custom_command(
    OUTPUT ${sources} ${headers}
    COMMAND protobuf::protoc --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${protos}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS ${protos})

  set(target scrim_${folder}_proto)
  add_library(${target} STATIC ${sources})
  target_include_directories(${target} SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${target} PUBLIC protobuf::libprotobuf)
  set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  target_precompile_headers(${target} REUSE_FROM scrim_pch)
endfunction()

# Our own subset of Envoy's API, with only the fields that Scrim sets or reads, and the whole of the
# Agones SDK's and allocator service's. All are wire-compatible.
scrim_protos(envoy)
scrim_protos(agones)
scrim_protos(allocation)

# The CustomResourceDefinitions as one string literal, for model/definitions.cc.
file(GLOB crds CONFIGURE_DEPENDS crds/*.yaml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${crds})
foreach(crd ${crds})
  file(READ ${crd} text)
  string(APPEND documents "---\n${text}")
endforeach()
file(CONFIGURE OUTPUT crds/crds.inc CONTENT "R\"yaml(@documents@)yaml\"\n" @ONLY)
