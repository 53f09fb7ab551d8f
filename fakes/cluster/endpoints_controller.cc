#include "fakes/cluster/endpoints_controller.h"

#include "fakes/cluster/endpoint_objects.h"
#include "locality/locality.h"

namespace scrim::fakes {
namespace {

kube::Key ServiceOfSlice(const Json& slice) {
  return {kube::KeyOf(slice).ns, StringAt(slice, {"metadata", "labels", model::kServiceNameLabel})};
}

}  // namespace

EndpointsController::EndpointsController(Env env, ApiServer& server)
    : actor_(env, server, "endpoints-controller"),
      queue_(env, "endpoints", Actor::AtOnce([this](const kube::Key& key) { Sync(key); })),
      batches_(env.runtime, server.store(), queue_) {
  changes_ = server.store().OnChange([this](const Change& change) { OnChange(change); });
}

void EndpointsController::Yield(const Json& object) {
  const std::string& kind = StringAt(object, {"kind"});
  const bool slice = kind == kube::kEndpointSlices.kind;
  if (!slice && kind != kube::kEndpoints.kind) return;
  const kube::Key service = slice ? ServiceOfSlice(object) : kube::KeyOf(object);
  if ((slice ? own_slices_ : own_endpoints_).insert(service).second) SetSlices(service, {});
}

void EndpointsController::OnChange(const Change& change) {
  if (change.Is(kube::kServices) || change.Is(kube::kEndpoints)) queue_.Add(change.key);
  if (change.Is(kube::kEndpointSlices) && change.after == nullptr)
    queue_.Add(ServiceOfSlice(*change.before));
  if (change.Is(kube::kNodes)) {
    for (const auto& [service, selector] : selectors_) queue_.Add(service);
  }
  if (!change.Is(kube::kPods)) return;
  for (const kube::ObjectPtr& pod : {change.before, change.after}) {
    if (pod == nullptr || StringAt(*pod, {"status", "podIP"}).empty()) continue;
    const StringMap labels = kube::LabelsOf(*pod);
    for (const auto& [service, selector] : selectors_) {
      if (service.ns == change.key.ns && selector.Matches(labels)) batches_.Add(service);
    }
  }
}

void EndpointsController::Sync(const kube::Key& key) {
  const bool followed_pods = selectors_.erase(key) > 0;
  if (own_slices_.contains(key)) return;
  const auto service = actor_.Find(kube::kServices, key, model::ReadService);
  if (!service || service->type == model::ServiceType::kExternalName) {
    if (followed_pods && !own_endpoints_.contains(key)) actor_.Delete(kube::kEndpoints, key);
    return SetSlices(key, {});
  }
  if (service->meta.deleting) return;
  if (!service->selector.empty())
    return own_endpoints_.contains(key) ? SetSlices(key, {}) : SyncFromPods(*service);
  const auto endpoints = actor_.Find(kube::kEndpoints, key, model::ReadEndpoints);
  SetSlices(key, endpoints ? MakeSlices(*service, endpoints->subsets, true) : std::vector<Json>());
}

void EndpointsController::SyncFromPods(const model::Service& service) {
  const kube::Key& key = service.meta.key;
  const kube::Selector& selector = selectors_[key] = kube::Selector::Of(service.selector);
  std::vector<model::Pod> pods;
  for (const kube::ObjectPtr& pod : actor_.store().In(kube::kPods, key.ns)) {
    if (selector.Matches(kube::LabelsOf(*pod))) pods.push_back(Actor::Read(*pod, model::ReadPod));
  }
  const std::vector<model::Subset> subsets =
      SubsetsOf(service, pods, [this](const std::string& name) {
        const kube::ObjectPtr node = actor_.store().Find(kube::kNodes, {.name = name});
        return node == nullptr ? "" : locality::LocalityOf(kube::LabelsOf(*node)).zone;
      });
  SetSlices(key, MakeSlices(service, subsets, false));
  actor_.Put(kube::kEndpoints, MakeEndpoints(service, subsets));
}

void EndpointsController::SetSlices(const kube::Key& service, std::vector<Json> slices) {
  std::set<kube::Key> unwanted = slices_.Find(service);
  for (Json& slice : slices) {
    unwanted.erase(kube::KeyOf(slice));
    slices_.Add(service, kube::KeyOf(slice));
    actor_.Put(kube::kEndpointSlices, std::move(slice));
  }
  for (const kube::Key& key : unwanted) {
    slices_.Remove(service, key);
    actor_.Delete(kube::kEndpointSlices, key);
  }
}

}  // namespace scrim::fakes
