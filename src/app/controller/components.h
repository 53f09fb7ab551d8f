#pragma once

#include <optional>

#include "allocation/allocation_storage.h"
#include "apiserver/aggregated_server.h"
#include "apiserver/converting_storage.h"
#include "app/controller/controller.h"
#include "app/process/certificate_reloader.h"
#include "fleet/controller.h"
#include "gameserver/agones_lock.h"
#include "gameserver/controller.h"
#include "gateway/controller.h"
#include "xds/server.h"

// What each name in `--enable` runs.
namespace scrim::app {

/// All of it outlives the components.
struct ControllerContext {
  Env env;
  kube::Api& api;
  kube::Api& reviewer;  // For access reviews, which a dry run must still send.
  apiserver::CertificateVerifier verify;
  Files& files;
  gameserver::SharedInformers& informers;
  const ControllerConfig& config;
  std::string identity;
  http::Client* webhooks = nullptr;
};

struct GatewayComponent : NonCopyable {
  GatewayComponent(const ControllerContext& context, locality::NodeLabels& nodes);

  kube::LeaderElection election;
  xds::Store store;
  gateway::Controller controller;
  xds::DiscoveryServer xds;
  std::optional<CertificateReloader> reloader;
};

struct GameServerComponent : NonCopyable {
  GameServerComponent(const ControllerContext& context, const gameserver::CloudProduct& product);

  bool synced() const { return controller.synced() && fleets.synced(); }

  kube::LeaderElection election;
  std::optional<gameserver::AgonesLock> agones;
  gameserver::Controller controller;
  fleet::Controller fleets;
};

struct ApiServerComponent : NonCopyable {
  ApiServerComponent(const ControllerContext& context, const gameserver::CloudProduct& product);

  allocation::Allocator allocator;
  allocation::AllocationStorage allocations;
  std::deque<apiserver::ConvertingStorage> views;
  std::optional<apiserver::AggregatedServer> server;  // Empty if its configuration is invalid.
};

}  // namespace scrim::app
