#pragma once

#include <string>

#include "app/controller/game_server_options.h"
#include "app/controller/gateway_options.h"
#include "kube/resource.h"

namespace scrim::app {

/// What `--enable` lists.
struct EnabledComponents {
  bool gateway = true;
  bool gameservers = true;
  bool apiserver = true;

  static Result<EnabledComponents> Parse(const std::string& list);
};

/// The flags of `scrim-controller` that decide what it does. A scenario may set them.
struct ControllerOptions {
  EnabledComponents enabled;
  bool dry_run = false;
  GatewayOptions gateway;
  GameServerOptions gameservers;
  kube::Key lease{"default", "scrim-controller"};

  /// Each component has a Lease of its own, since they may run in different Deployments.
  kube::Key GameServerLease() const { return {lease.ns, lease.name + "-gameservers"}; }

  void AddTo(Flags& flags);
};

/// The options, with their files read and checked.
struct ControllerConfig {
  ControllerOptions options;
  gateway::GatewaySettings gateway;
  gameserver::GameServerSettings gameservers;

  /// Fails with every problem, one a line.
  static Result<ControllerConfig> Load(const ControllerOptions& options, Files& files);
};

}  // namespace scrim::app
