# Our own subsets of Envoy's API: only the fields that Scrim sets or reads, wire-compatible.

file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} envoy/*.proto)
list(TRANSFORM protos REPLACE "proto$" "pb.cc" OUTPUT_VARIABLE sources)
list(TRANSFORM protos REPLACE "proto$" "pb.h" OUTPUT_VARIABLE headers)
add_custom_command(
  OUTPUT ${sources} ${headers}
  COMMAND protobuf::protoc --cpp_out=${CMAKE_CURRENT_BINARY_DIR} ${protos}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${protos})

add_library(scrim_envoy_proto STATIC ${sources})
target_include_directories(scrim_envoy_proto SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(scrim_envoy_proto PUBLIC protobuf::libprotobuf)
set_target_properties(scrim_envoy_proto PROPERTIES UNITY_BUILD OFF)
target_precompile_headers(scrim_envoy_proto REUSE_FROM scrim_pch)
