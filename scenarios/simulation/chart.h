#pragma once

#include <array>
#include <string>

#include "app/controller/controller_options.h"

namespace scrim::scenarios {

/// One Deployment of `scrim-controller` in docker/chart. The values are the chart's defaults,
/// except that the gateway has the stop delay that the chart gives it behind a load balancer.
struct ChartDeployment {
  const char* name;
  app::EnabledComponents enabled;
  Duration pre_stop_sleep{};  // From the Pod's deletion to SIGTERM.
  Duration stop_delay{};
  Duration grace_period = 30s;  // From the Pod's deletion to SIGKILL.

  std::string ReplicaName(int index) const { return fmt::format("{}/{}", name, index); }
};

inline constexpr ChartDeployment kGatewayDeployment{
    .name = "gateway", .enabled = {true, false, false}, .stop_delay = 30s, .grace_period = 3600s};
inline constexpr ChartDeployment kControllerDeployment{.name = "controller",
                                                       .enabled = {false, true, false}};
inline constexpr ChartDeployment kApiServerDeployment{
    .name = "apiserver", .enabled = {false, false, true}, .pre_stop_sleep = 5s};
inline constexpr std::array kChartDeployments{kGatewayDeployment, kControllerDeployment,
                                              kApiServerDeployment};

inline constexpr int kReplicasPerDeployment = 2;

/// The holder's name in a Lease. It is `controller/N` in the gateway's Lease too, because scenario
/// files expect that.
inline std::string LeaseIdentity(int index) { return kControllerDeployment.ReplicaName(index); }

}  // namespace scrim::scenarios
