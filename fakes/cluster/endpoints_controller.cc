#include "fakes/cluster/endpoints_controller.h"

#include <algorithm>

#include "fakes/cluster/endpoint_objects.h"
#include "locality/locality.h"

namespace scrim::fakes {
namespace {

kube::Key ServiceOfSlice(const Json& slice) {
  return {kube::KeyOf(slice).ns, StringAt(slice, {"metadata", "labels", model::kServiceNameLabel})};
}

}  // namespace

EndpointsController::EndpointsController(Env env, ApiServer& server)
    : client_(env, server, "endpoints-controller"),
      queue_(env, "endpoints",
             DirectClient::SynchronousJob([this](const kube::Key& key) { Sync(key); })),
      batcher_(env.runtime, server.store(), queue_) {
  changes_ = server.store().OnChange([this](const StoreChange& change) { OnChange(change); });
}

void EndpointsController::YieldToUser(const Json& object) {
  const std::string& kind = StringAt(object, {"kind"});
  const bool slice = kind == kube::kEndpointSlices.kind;
  if (!slice && kind != kube::kEndpoints.kind) return;
  const kube::Key service = slice ? ServiceOfSlice(object) : kube::KeyOf(object);
  std::set<kube::Key>& user_managed = slice ? user_slices_ : user_endpoints_;
  if (user_managed.insert(service).second) SetSlices(service, {});
}

void EndpointsController::OnChange(const StoreChange& change) {
  if (change.Is(kube::kServices) || change.Is(kube::kEndpoints)) queue_.Add(change.key);
  if (change.Is(kube::kEndpointSlices) && change.after == nullptr)
    queue_.Add(ServiceOfSlice(change.before));
  if (change.Is(kube::kNodes) && !change.Keeps({"metadata", "labels"})) {
    for (const auto& [service, selector] : selectors_) queue_.Add(service);
  }
  if (change.Is(kube::kPods)) OnPodChange(change);
}

std::vector<EndpointsController::NamespacedLabel> EndpointsController::LabelsIn(
    const std::string& ns, const StringMap& labels) {
  std::vector<NamespacedLabel> result;
  for (const auto& [key, value] : labels) result.emplace_back(ns, key, value);
  return result;
}

void EndpointsController::OnPodChange(const StoreChange& change) {
  if (!change.Keeps({"metadata", "labels"})) {
    for (const NamespacedLabel& label : LabelsIn(change.key.ns, kube::LabelsOf(change.before)))
      pods_by_label_.Remove(label, change.key);
    for (const NamespacedLabel& label : LabelsIn(change.key.ns, kube::LabelsOf(change.after)))
      pods_by_label_.Add(label, change.key);
  }
  for (const Json& pod : {change.before, change.after}) {
    if (selectors_.empty() || StringAt(pod, {"status", "podIP"}).empty()) continue;
    const StringMap labels = kube::LabelsOf(pod);
    for (const NamespacedLabel& label : LabelsIn(change.key.ns, labels)) {
      for (const kube::Key& service : services_by_rarest_label_.Find(label)) {
        if (selectors_.at(service).selector.Matches(labels)) batcher_.Add(service);
      }
    }
  }
}

void EndpointsController::Sync(const kube::Key& key) {
  const auto followed_pods = selectors_.extract(key);
  if (followed_pods) services_by_rarest_label_.Remove(followed_pods.mapped().rarest_label, key);
  if (user_slices_.contains(key)) return;
  const auto service = client_.Find(kube::kServices, key, model::ReadService);
  if (!service || service->type == model::ServiceType::kExternalName) {
    if (followed_pods && !user_endpoints_.contains(key)) client_.Delete(kube::kEndpoints, key);
    return SetSlices(key, {});
  }
  if (service->meta.deleting) return;
  if (!service->selector.empty())
    return user_endpoints_.contains(key) ? SetSlices(key, {}) : SyncFromPods(*service);
  const auto endpoints = client_.Find(kube::kEndpoints, key, model::ReadEndpoints);
  SetSlices(key, endpoints ? MakeMirroredSlices(*service, *endpoints) : std::vector<Json>());
}

void EndpointsController::SyncFromPods(const model::Service& service) {
  const kube::Key& key = service.meta.key;
  const kube::Selector selector = kube::Selector::Of(service.selector);
  const NamespacedLabel rarest = std::ranges::min(
      LabelsIn(key.ns, service.selector), {},
      [this](const NamespacedLabel& label) { return pods_by_label_.Find(label).size(); });
  selectors_[key] = {selector, rarest};
  services_by_rarest_label_.Add(rarest, key);
  std::vector<model::Pod> pods;
  for (const kube::Key& pod_key : pods_by_label_.Find(rarest)) {
    const Json pod = client_.store().Find(kube::kPods, pod_key);
    if (selector.Matches(kube::LabelsOf(pod))) pods.push_back(DecodeOrDefault(pod, model::ReadPod));
  }
  const std::vector<PodSubset> subsets = SubsetsOf(service, pods, [this](const std::string& name) {
    const Json node = client_.store().Find(kube::kNodes, {.name = name});
    return node == nullptr ? "" : locality::LocalityOf(kube::LabelsOf(node)).zone;
  });
  SetSlices(key, MakeSlices(service, subsets));
  client_.Put(kube::kEndpoints, MakeEndpoints(service, subsets));
}

void EndpointsController::SetSlices(const kube::Key& service, std::vector<Json> slices) {
  std::set<kube::Key> unwanted = slices_.Find(service);
  for (Json& slice : slices) {
    unwanted.erase(kube::KeyOf(slice));
    slices_.Add(service, kube::KeyOf(slice));
    client_.Put(kube::kEndpointSlices, std::move(slice));
  }
  for (const kube::Key& key : unwanted) {
    slices_.Remove(service, key);
    client_.Delete(kube::kEndpointSlices, key);
  }
}

}  // namespace scrim::fakes
