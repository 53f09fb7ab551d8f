#pragma once

#include <optional>

#include "allocation/allocator.h"
#include "apiserver/server.h"
#include "apiserver/view.h"
#include "app/controller/controller.h"
#include "app/controller/reloader.h"
#include "fleet/controller.h"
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
  kube::Api& reviewer;  // The same, but not stopped by a dry run: a review stores nothing.
  apiserver::Verifier verify;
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
  fleet::Controller fleets;
};

struct ApiServerComponent : Pinned {
  ApiServerComponent(const Footing& footing, const gameserver::CloudProduct& product);

  allocation::Allocator allocator;
  std::deque<apiserver::View> views;
  std::optional<apiserver::Server> server;  // Unless its configuration is wrong.
};

}  // namespace scrim::app
