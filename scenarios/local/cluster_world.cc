#include "scenarios/local/cluster_world.h"

#include "allocation/order.h"
#include "scenarios/local/blocking_call.h"

namespace scrim::scenarios {

ClusterWorld::ClusterWorld(EventLoop& loop, kube::Api& api, const app::ControllerConfig& config,
                           const GameScripts& games, Files& files, Trace& trace)
    : loop_(loop),
      sidecar_account_(config.gameservers.sidecar.service_account),
      webhooks_(
          [this](const http::Request& request) { return http::AskAtOnce(controller_, request); }),
      api_(loop, api, webhooks_),
      controller_api_(loop, api_),
      process_(loop, trace.LogOf("controller/0")),
      containers_(loop, games, trace, [&api]() -> kube::Api& { return api; }),
      agents_(process_.env(), api, containers_),
      nodes_(process_.env(), api),
      controller_({process_.env(), controller_api_, &nodes_, files, fakes::Aggregator::Verify},
                  config, "controller/0"),
      aggregator_(loop, api_, controller_),
      proxies_(
          loop, [this](std::unique_ptr<xds::Sink> sink) { controller_.ServeXds(std::move(sink)); },
          trace, referee_) {
  trace.SetClock(loop, loop.Now());

  referee_.Add(AcceptedConfig());
  referee_.Add(ClosedReferences());
  Tick();
  // A step may read through the view at once.
  for (const Time end = loop.Now() + 5s;
       config.options.enabled.gameservers && !controller_.ready() && loop.Now() < end;)
    loop.RunFor(10ms);
}

// A real API server refuses a Pod whose account does not exist.
std::vector<const Manifest*> ClusterWorld::Admit(const std::vector<Manifest>& manifests) {
  std::vector<const Manifest*> to_write;
  std::set<std::string> namespaces;
  for (const Manifest& manifest : manifests) {
    to_write.push_back(&manifest);
    const std::string ns = kube::KeyOf(manifest.object).ns;
    if (!manifest.resource.group.ends_with(model::kGameServers.group) ||
        !namespaces.insert(ns).second)
      continue;
    CallAndWait(loop_, api_,
                {kube::Verb::kCreate,
                 kube::kServiceAccounts,
                 {.ns = ns},
                 "",
                 kube::NewObject(kube::kServiceAccounts, {ns, sidecar_account_})});
  }
  return to_write;
}

// Nothing tells us of a change in the cluster, so checks look again ten times a second.
void ClusterWorld::Tick() {
  ++ticks_;
  tick_ = loop_.After(100ms, [this] { Tick(); });
}

Result<std::vector<kube::ObjectPtr>> ClusterWorld::Read(const kube::Resource& resource,
                                                        const kube::Key& key) {
  std::vector<kube::ObjectPtr> objects;
  if (resource.Is(allocation::kAllocations)) return objects;
  const bool one = !key.name.empty();
  kube::Reply reply = CallAndWait(
      loop_, aggregator_,
      {.verb = one ? kube::Verb::kGet : kube::Verb::kList, .resource = resource, .key = key});
  if (!reply) {
    if (one && reply.error().code == kube::Status::kNotFound) return objects;
    return Fail("cannot read {}: {}", resource.Name(), reply.error().message);
  }
  for (Json& object : one ? (*reply = Json::array({*reply})) : (*reply)["items"]) {
    object["apiVersion"] = resource.ApiVersion();
    object["kind"] = resource.kind;
    objects.push_back(std::make_shared<const Json>(std::move(object)));
  }
  return objects;
}

}  // namespace scrim::scenarios
