#include "gateway/controller.h"

namespace scrim::gateway {
namespace {

constexpr Gauge kServiceCount{"scrim_gateway_services", "Services in the watched namespaces."};

std::vector<kube::Scope> ScopesOf(const kube::Resource& resource, const GatewaySettings& settings) {
  if (settings.Watches(kAllNamespaces)) return {{.resource = resource}};
  std::vector<kube::Scope> scopes;
  for (const std::string& ns : std::set(settings.namespaces.begin(), settings.namespaces.end()))
    scopes.push_back({resource, ns});
  return scopes;
}

std::set<std::string> NodesOf(const model::Endpoints& endpoints) {
  std::set<std::string> nodes;
  for (const model::EndpointSubset& subset : endpoints.subsets) {
    for (const model::Endpoint& endpoint : subset.endpoints) nodes.insert(endpoint.node);
  }
  return nodes;
}

}  // namespace

Controller::Controller(Env env, kube::Api& api, locality::NodeLabels& nodes,
                       kube::LeaderElection& election, xds::Store& store, GatewaySettings settings,
                       kube::Informer<model::GameServer>* game_servers)
    : env_(env),
      nodes_(nodes),
      store_(store),
      settings_(std::move(settings)),
      translator_(settings_),
      reporter_(env, api, election),
      services_(env, api, ScopesOf(kube::kServices, settings_), model::ReadService),
      endpoints_(env, api, ScopesOf(settings_.EndpointsResource(), settings_),
                 settings_.UsesSlices() ? model::ReadEndpointSlice : model::ReadEndpoints),
      game_servers_(game_servers) {
  subscriptions_.push_back(services_.OnChange(std::bind_front(&Controller::OnService, this)));
  subscriptions_.push_back(endpoints_.OnChange(std::bind_front(&Controller::OnEndpoints, this)));
  subscriptions_.push_back(nodes_.OnChange(std::bind_front(&Controller::OnNode, this)));
  subscriptions_.push_back(services_.OnSync([this] { PublishSoon(); }));
  subscriptions_.push_back(endpoints_.OnSync([this] { PublishSoon(); }));
  subscriptions_.push_back(nodes_.OnSync([this] { PublishSoon(); }));
  if (game_servers_ == nullptr) return;
  subscriptions_.push_back(
      game_servers_->OnChange(std::bind_front(&Controller::OnGameServer, this)));
  subscriptions_.push_back(game_servers_->OnSync([this] { PublishSoon(); }));
}

void Controller::SetCertificates(const Certificates& certificates) {
  if (settings_.certificates == certificates) return;
  Publish();  // A new Translator would not know which resources are still to be removed.
  env_.log.Info("the gateway's certificates have changed");
  settings_.certificates = certificates;
  translator_ = Translator(settings_);
  for (const auto& [key, service] : services_.objects()) changed_.insert(key);
  if (game_servers_ != nullptr) {
    for (const auto& [key, server] : game_servers_->objects()) OnGameServer(nullptr, &server);
  }
  Publish();
}

void Controller::OnService(const model::Service* before, const model::Service* after) {
  const kube::Key& key = (after != nullptr ? after : before)->meta.key;
  MarkChanged(key);
  if (settings_.master && key.ns == kMasterNamespace)
    MarkChanged({settings_.HomeNamespace(), key.name});
}

void Controller::OnEndpoints(const model::Endpoints* before, const model::Endpoints* after) {
  if (before != nullptr) {
    endpoints_by_service_.Remove(before->ServiceKey(), before->meta.key);
    for (const std::string& node : NodesOf(*before))
      endpoints_by_node_.Remove(node, before->meta.key);
    MarkChanged(before->ServiceKey());
  }
  if (after != nullptr) {
    endpoints_by_service_.Add(after->ServiceKey(), after->meta.key);
    for (const std::string& node : NodesOf(*after)) endpoints_by_node_.Add(node, after->meta.key);
    MarkChanged(after->ServiceKey());
  }
}

void Controller::OnGameServer(const model::GameServer* before, const model::GameServer* after) {
  const std::optional<ServicePlan> old =
      before != nullptr ? PlanGameServer(*before, settings_) : std::nullopt;
  const std::optional<ServicePlan> plan =
      after != nullptr ? PlanGameServer(*after, settings_) : std::nullopt;
  if (old == plan) return;
  const model::GameServer& server = after != nullptr ? *after : *before;
  for (const kube::Event& warning : plan.value_or(ServicePlan()).warnings)
    env_.log.Warn("gameserver {}: {}", server.meta.key.ToString(), warning.message);
  changed_game_servers_[PlanKeyOf(server)] = plan.value_or(ServicePlan());
  PublishSoon();
}

void Controller::OnNode(const std::string& node) {
  for (const kube::Key& key : endpoints_by_node_.Find(node))
    MarkChanged(endpoints_.Find(key)->ServiceKey());
}

void Controller::MarkChanged(const kube::Key& service) {
  changed_.insert(service);
  PublishSoon();
}

// Changes that arrive together, as in a list, go out as one update.
void Controller::PublishSoon() {
  if (!publish_) publish_ = env_.runtime.After(0s, [this] { Publish(); });
}

void Controller::Publish() {
  publish_ = {};
  if (!services_.synced() || !endpoints_.synced() || !nodes_.synced()) return;
  if (game_servers_ != nullptr && !game_servers_->synced()) return;
  for (const auto& [key, plan] : changed_game_servers_) translator_.Set(key, plan);
  changed_game_servers_.clear();
  const std::set<kube::Key> changed = std::exchange(changed_, {});
  for (const kube::Key& key : changed) {
    const model::Service* service = services_.Find(key);
    const ServicePlan plan = service != nullptr ? PlanFor(*service) : ServicePlan();
    translator_.Set(key, plan);
    if (service != nullptr) {
      reporter_.Report(*service, plan);
    } else {
      reporter_.Forget(key);
    }
  }
  env_.metrics.Set(kServiceCount, static_cast<double>(services_.objects().size()));
  translator_.PublishTo(store_);
}

ServicePlan Controller::PlanFor(const model::Service& service) const {
  ServiceContext context{
      .node_labels = [this](const std::string& node) { return nodes_.Find(node); },
      .master_name_taken = services_.Find({kMasterNamespace, service.meta.key.name}) != nullptr};
  for (const kube::Key& key : endpoints_by_service_.Find(service.meta.key))
    context.endpoints.push_back(endpoints_.Find(key));
  return PlanService(service, context, settings_);
}

}  // namespace scrim::gateway
