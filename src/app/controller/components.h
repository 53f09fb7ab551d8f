#pragma once

#include <optional>

#include "apiserver/admission.h"
#include "app/controller/controller.h"
#include "app/controller/reloader.h"
#include "gameserver/agones_lock.h"
#include "gameserver/controller.h"
#include "gateway/controller.h"
#include "xds/server.h"

// What each name in `--enable` runs.
namespace scrim::app {

/// All of it outlives the components.
struct Footing {
  Env env;
  kube::Api& api;
  Files& files;
  gameserver::Caches& caches;
  const ControllerConfig& config;
  std::string identity;
};

struct GatewayComponent : Pinned {
  GatewayComponent(const Footing& footing, locality::NodeLabels& nodes);

  kube::LeaderElection election;
  xds::Store store;
  gateway::Controller controller;
  xds::Server xds;
  std::optional<Reloader> reloader;
};

struct GameServerComponent : Pinned {
  GameServerComponent(const Footing& footing, const gameserver::CloudProduct& product);

  kube::LeaderElection election;
  std::optional<gameserver::AgonesLock> agones;
  gameserver::Controller controller;
};

struct ApiServerComponent : Pinned {
  ApiServerComponent(const Footing& footing, const gameserver::CloudProduct& product);

  apiserver::Admission admission;
};

}  // namespace scrim::app
