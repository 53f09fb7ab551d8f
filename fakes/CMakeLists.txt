scrim_library(fakes USES scrim_locality scrim_xds PRIVATE scrim_envoy_proto ${re2_LINK_LIBRARIES})
