#include "scenarios/local/real_cluster_world.h"

#include "allocation/allocation_request.h"
#include "scenarios/local/blocking_call.h"

namespace scrim::scenarios {

RealClusterWorld::RealClusterWorld(EventLoop& loop, kube::Api& api,
                                   const app::ControllerConfig& config,
                                   const fakes::ImageScripts& games, Files& files, Trace& trace)
    : loop_(loop),
      sidecar_account_(config.gameservers.sidecar.service_account),
      webhooks_([this](const http::Request& request) {
        return controller_.Serve(request).TakeIfReady();
      }),
      api_(loop, api, webhooks_),
      controller_api_(loop, api_),
      process_(loop, trace.LogWriterFor("controller/0")),
      containers_(loop, games, trace, [&api]() -> kube::Api& { return api; }),
      agents_(process_.env(), api, containers_),
      nodes_(process_.env(), api),
      controller_({process_.env(), controller_api_, &nodes_, files, fakes::Aggregator::Verify},
                  config, "controller/0"),
      aggregator_(loop, api_, controller_),
      proxies_(
          loop, [this](std::unique_ptr<xds::Sink> sink) { controller_.ServeXds(std::move(sink)); },
          trace, invariant_checker_) {
  trace.SetClock(loop, loop.Now());

  invariant_checker_.Add(MakeAcceptedConfigInvariant());
  invariant_checker_.Add(MakeClosedReferencesInvariant());
  node_changes_ = agents_.nodes.OnChange(
      [this](const fakes::SchedulableNode* before, const fakes::SchedulableNode* node) {
        if (before == nullptr) RemoveNotReadyTaint(*node);
      });
  Tick();
  // Wait for the controller, since the first step may read through its aggregated API.
  for (const Time end = loop.Now() + 5s;
       config.options.enabled.gameservers && !controller_.ready() && loop.Now() < end;)
    loop.RunFor(10ms);
}

// A real API server refuses a Pod whose account does not exist.
std::vector<const Manifest*> RealClusterWorld::PrepareApply(
    const std::vector<Manifest>& manifests) {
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

// The API server appends it to a new Node, and the controller that would remove it does not run.
void RealClusterWorld::RemoveNotReadyTaint(const fakes::SchedulableNode& node) {
  const std::string path = fmt::format("/spec/taints/{}", node.taints.size());
  const Json patch =
      Json::array({{{"op", "test"}, {"path", path + "/key"}, {"value", fakes::kNotReadyTaint}},
                   {{"op", "remove"}, {"path", path}}});
  taint_removals_.push_back(api_.Send(
      {kube::Verb::kJsonPatch, kube::kNodes, node.meta.key, "", patch}, [](const kube::Reply&) {}));
}

// Nothing here watches the cluster for changes, so checks are re-evaluated ten times a second.
void RealClusterWorld::Tick() {
  ++ticks_;
  tick_ = loop_.After(100ms, [this] { Tick(); });
}

Result<std::vector<Json>> RealClusterWorld::Read(const kube::Resource& resource,
                                                 const kube::Key& key) {
  std::vector<Json> objects;
  if (resource.Is(allocation::kAllocations)) return objects;
  const bool single_object = !key.name.empty();
  kube::Reply reply = CallAndWait(loop_, aggregator_,
                                  {.verb = single_object ? kube::Verb::kGet : kube::Verb::kList,
                                   .resource = resource,
                                   .key = key});
  if (!reply) {
    if (single_object && reply.error().code == kube::Status::kNotFound) return objects;
    return Fail("cannot read {}: {}", resource.Name(), reply.error().message);
  }
  Json items = single_object ? Json::array({std::move(*reply)}) : std::move((*reply)["items"]);
  for (Json& object : items.mutable_elements()) {
    object["apiVersion"] = resource.ApiVersion();
    object["kind"] = resource.kind;
    objects.push_back(std::move(object));
  }
  return objects;
}

}  // namespace scrim::scenarios
