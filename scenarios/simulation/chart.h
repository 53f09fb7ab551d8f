#pragma once

#include <array>
#include <optional>
#include <string>

#include "app/controller/controller_options.h"

namespace scrim::scenarios {

/// One Deployment in docker/chart. The values are the chart's defaults,
/// except that the gateway has the stop delay that the chart gives it behind a load balancer.
struct ChartDeployment {
  const char* name;
  std::optional<app::EnabledComponents> enabled;  // Empty for `scrim-allocator`.
  Duration pre_stop_sleep{};                      // From the Pod's deletion to SIGTERM.
  Duration stop_delay{};
  Duration grace_period = 30s;  // From the Pod's deletion to SIGKILL.

  std::string ReplicaName(int index) const { return fmt::format("{}/{}", name, index); }
};

inline constexpr ChartDeployment kGatewayDeployment{
    .name = "gateway", .enabled = {{true, false, false}}, .stop_delay = 30s, .grace_period = 3600s};
inline constexpr ChartDeployment kControllerDeployment{.name = "controller",
                                                       .enabled = {{false, true, false}}};
inline constexpr ChartDeployment kApiServerDeployment{
    .name = "apiserver", .enabled = {{false, false, true}}, .pre_stop_sleep = 5s};
/// It runs only in a simulation that uses it.
inline constexpr ChartDeployment kAllocatorDeployment{
    .name = "allocator", .stop_delay = 18s, .grace_period = 27s};
inline constexpr std::array kChartDeployments{kGatewayDeployment, kControllerDeployment,
                                              kApiServerDeployment, kAllocatorDeployment};

inline constexpr int kReplicasPerDeployment = 2;
inline constexpr int kAllocatorPort = 8443;

/// The holder's name in a Lease. It is `controller/N` in the gateway's Lease too, because scenario
/// files expect that.
inline std::string LeaseIdentity(int index) { return kControllerDeployment.ReplicaName(index); }

}  // namespace scrim::scenarios
