#pragma once

#include <set>
#include <vector>

#include "gateway/game_hosts.h"
#include "gateway/reporter.h"
#include "gateway/translator.h"
#include "kube/index.h"
#include "kube/informer.h"
#include "locality/node_labels.h"

namespace scrim::gateway {

/// Keeps an xDS store in step with the cluster's Services, endpoints and nodes. It writes nothing
/// to the store before it has seen them all.
class Controller : Pinned {
 public:
  /// `games` is null if GameServers get no host names.
  Controller(Env env, kube::Api& api, locality::NodeLabels& nodes, kube::LeaderElection& election,
             xds::Store& store, Settings settings,
             kube::Informer<model::GameServer>* games = nullptr);

  void SetCertificates(const Certificates& certificates);

 private:
  void OnService(const model::Service* before, const model::Service* after);
  void OnEndpoints(const model::Endpoints* before, const model::Endpoints* after);
  void OnGame(const model::GameServer* before, const model::GameServer* after);
  void OnNode(const std::string& node);
  void MarkChanged(const kube::Key& service);
  void PublishSoon();
  void Publish();
  Plan PlanFor(const model::Service& service) const;

  Env env_;
  locality::NodeLabels& nodes_;
  xds::Store& store_;
  Settings settings_;
  Translator translator_;
  Reporter reporter_;
  kube::Informer<model::Service> services_;
  kube::Informer<model::Endpoints> endpoints_;
  kube::Informer<model::GameServer>* games_;
  kube::Index<kube::Key, kube::Key> endpoints_by_service_;
  kube::Index<std::string, kube::Key> endpoints_by_node_;
  std::set<kube::Key> changed_;
  Timer publish_;
  std::vector<Handle> subscriptions_;
};

}  // namespace scrim::gateway
