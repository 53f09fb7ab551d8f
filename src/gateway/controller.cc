#include "gateway/controller.h"

namespace scrim::gateway {
namespace {

constexpr Gauge kServiceCount{"scrim_gateway_services", "Services in the watched namespaces."};

std::vector<kube::Scope> ScopesOf(const kube::Resource& resource, const Settings& settings) {
  if (settings.Watches(kAllNamespaces)) return {{.resource = resource}};
  std::vector<kube::Scope> scopes;
  for (const std::string& ns : std::set(settings.namespaces.begin(), settings.namespaces.end()))
    scopes.push_back({resource, ns});
  return scopes;
}

std::set<std::string> NodesOf(const model::Endpoints& endpoints) {
  std::set<std::string> nodes;
  for (const model::Subset& subset : endpoints.subsets) {
    for (const model::Endpoint& endpoint : subset.endpoints) nodes.insert(endpoint.node);
  }
  return nodes;
}

}  // namespace

Controller::Controller(Env env, kube::Api& api, locality::NodeLabels& nodes,
                       kube::LeaderElection& election, xds::Store& store, Settings settings,
                       kube::Informer<model::GameServer>* games)
    : env_(env),
      nodes_(nodes),
      store_(store),
      settings_(std::move(settings)),
      translator_(settings_),
      reporter_(env, api, election),
      services_(env, api, ScopesOf(kube::kServices, settings_), model::ReadService),
      endpoints_(env, api, ScopesOf(settings_.EndpointsResource(), settings_),
                 settings_.UsesSlices() ? model::ReadEndpointSlice : model::ReadEndpoints),
      games_(games) {
  subscriptions_.push_back(services_.OnChange(std::bind_front(&Controller::OnService, this)));
  subscriptions_.push_back(endpoints_.OnChange(std::bind_front(&Controller::OnEndpoints, this)));
  subscriptions_.push_back(nodes_.OnChange(std::bind_front(&Controller::OnNode, this)));
  subscriptions_.push_back(services_.OnSync([this] { PublishSoon(); }));
  subscriptions_.push_back(endpoints_.OnSync([this] { PublishSoon(); }));
  subscriptions_.push_back(nodes_.OnSync([this] { PublishSoon(); }));
  if (games_ == nullptr) return;
  subscriptions_.push_back(games_->OnChange(std::bind_front(&Controller::OnGame, this)));
  subscriptions_.push_back(games_->OnSync([this] { PublishSoon(); }));
}

void Controller::SetCertificates(const Certificates& certificates) {
  if (settings_.certificates == certificates) return;
  Publish();  // The new Translator would not know what is still to be withdrawn.
  env_.log.Info("the gateway's certificates have changed");
  settings_.certificates = certificates;
  translator_ = Translator(settings_);
  for (const auto& [key, service] : services_.objects()) changed_.insert(key);
  if (games_ != nullptr) {
    for (const auto& [key, server] : games_->objects()) OnGame(nullptr, &server);
  }
  Publish();
}

void Controller::OnService(const model::Service* before, const model::Service* after) {
  const kube::Key& key = (after != nullptr ? after : before)->meta.key;
  MarkChanged(key);
  if (settings_.master && key.ns == kMasterNamespace) MarkChanged({settings_.Home(), key.name});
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

void Controller::OnGame(const model::GameServer* before, const model::GameServer* after) {
  const std::optional<Plan> old =
      before != nullptr ? PlanGameServer(*before, settings_) : std::nullopt;
  const std::optional<Plan> plan =
      after != nullptr ? PlanGameServer(*after, settings_) : std::nullopt;
  if (old == plan) return;
  const model::GameServer& server = after != nullptr ? *after : *before;
  for (const kube::Notice& warning : plan.value_or(Plan()).warnings)
    env_.log.Warn("gameserver {}: {}", server.meta.key.ToString(), warning.message);
  translator_.Set(PlanKeyOf(server), plan.value_or(Plan()));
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
  if (games_ != nullptr && !games_->synced()) return;
  for (const kube::Key& key : std::exchange(changed_, {})) {
    const model::Service* service = services_.Find(key);
    const Plan plan = service != nullptr ? PlanFor(*service) : Plan();
    translator_.Set(key, plan);
    service != nullptr ? reporter_.Report(*service, plan) : reporter_.Forget(key);
  }
  env_.metrics.Set(kServiceCount, static_cast<double>(services_.objects().size()));
  store_.Apply(translator_.TakeUpdate());
}

Plan Controller::PlanFor(const model::Service& service) const {
  Surroundings surroundings{
      .node_labels = [this](const std::string& node) { return nodes_.Find(node); },
      .master_name_taken = services_.Find({kMasterNamespace, service.meta.key.name}) != nullptr};
  for (const kube::Key& key : endpoints_by_service_.Find(service.meta.key))
    surroundings.endpoints.push_back(endpoints_.Find(key));
  return PlanService(service, surroundings, settings_);
}

}  // namespace scrim::gateway
