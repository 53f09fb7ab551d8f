#pragma once

#include <string>

#include "app/controller/gateway_options.h"
#include "kube/resource.h"

namespace scrim::app {

/// The flags of `scrim-controller` that decide what it does. Where it listens and which cluster it
/// talks to are in cmd/, because a simulation has neither.
struct ControllerOptions {
  GatewayOptions gateway;
  kube::Key lease{"default", "scrim-controller"};

  void AddTo(Flags& flags);
};

/// The options, with their files read and checked.
struct ControllerConfig {
  ControllerOptions options;
  gateway::Settings gateway;

  /// Fails with every problem, one a line.
  static Result<ControllerConfig> Load(const ControllerOptions& options, Files& files);
};

}  // namespace scrim::app
