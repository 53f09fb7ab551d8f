#pragma once

#include "base/field.h"

namespace scrim::scenarios {

/// The settings of the Deployment agones-controller, agones-extensions or agones-allocator. Each of
/// its fields and variables goes into the chart's values, is listed here, or has Kubernetes's
/// default.
struct DeploymentSettings {
  StringMap variables;
  Json placement = Json::object();   // Chart values that pick nodes, which components often share.
  Json own_values = Json::object();  // The other chart values that every component takes.
  bool scraped = false;              // Whether annotations tell Prometheus of the Pods.
  int replicas = 0;
  bool host_network = false;
  std::vector<int> ports;

  Strings replaced;  // Settings of Agones's own program, for which Scrim has its own.
  Strings dropped;   // All other settings that are not carried over.
};

DeploymentSettings ReadDeploymentSettings(const Field& deployment);

}  // namespace scrim::scenarios
