#pragma once

#include <map>
#include <set>
#include <vector>

#include "gateway/plan_game_server.h"
#include "gateway/service_reporter.h"
#include "gateway/translator.h"
#include "kube/index.h"
#include "kube/informer.h"
#include "locality/node_labels.h"

namespace scrim::gateway {

/// Keeps an xDS store up to date with the cluster's Services, endpoints and nodes. It writes
/// nothing to the store until all of their caches have synced. The store must not be read after
/// the Controller is gone.
class Controller : NonCopyable {
 public:
  /// `game_servers` is null if GameServers get no host names.
  Controller(Env env, kube::Api& api, locality::NodeLabels& nodes, kube::LeaderElection& election,
             xds::Store& store, GatewaySettings settings,
             kube::Informer<model::GameServer>* game_servers = nullptr);

  void SetCertificates(const Certificates& certificates);

 private:
  void OnService(const model::Service* before, const model::Service* after);
  void OnEndpoints(const model::Endpoints* before, const model::Endpoints* after);
  void OnGameServer(const model::GameServer* before, const model::GameServer* after);
  void OnNode(const std::string& node);
  void MarkChanged(const kube::Key& service);
  void PublishSoon();
  void Publish();
  ServicePlan PlanFor(const model::Service& service) const;

  Env env_;
  locality::NodeLabels& nodes_;
  xds::Store& store_;
  GatewaySettings settings_;
  Translator translator_;
  ServiceReporter reporter_;
  kube::Informer<model::Service> services_;
  kube::Informer<model::Endpoints> endpoints_;
  kube::Informer<model::GameServer>* game_servers_;
  kube::Index<kube::Key, kube::Key> endpoints_by_service_;
  kube::Index<std::string, kube::Key> endpoints_by_node_;
  std::set<kube::Key> changed_;
  std::map<kube::Key, ServicePlan> changed_game_servers_;
  Timer publish_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::gateway
