scrim_library(scenarios/engine USES scrim_app scrim_fakes)
scrim_library(scenarios/report USES scrim_scenarios_engine)
scrim_library(scenarios/render USES scrim_app PRIVATE scrim_envoy_proto)
scrim_library(scenarios/local USES scrim_scenarios_engine scrim_io_kube)
