scrim_library(fakes USES scrim_locality scrim_xds PRIVATE scrim_envoy_proto ${re2_LINK_LIBRARIES})

# The two tables of Kubernetes's own types, as string literals.
foreach(table types.json rules.yaml)
  file(READ kube/built_in/${table} text)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kube/built_in/${table})
  file(CONFIGURE OUTPUT generated/${table}.inc CONTENT "R\"table(@text@)table\"\n" @ONLY)
endforeach()
target_include_directories(scrim_fakes PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
