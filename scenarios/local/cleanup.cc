#include "scenarios/local/cleanup.h"

#include "kube/meta.h"
#include "scenarios/local/blocking_call.h"

namespace scrim::scenarios {
namespace {

using kube::Verb;

/// Returns how many objects there were, or 1 if that cannot be told.
std::size_t Sweep(EventLoop& loop, kube::Api& api, const kube::Resource& resource,
                  bool has_controllers, std::string& obstacle) {
  const auto call = [&](kube::Request request) {
    kube::Reply reply = CallAndWait(loop, api, std::move(request));
    if (!reply && reply.error().code != kube::Status::kNotFound) obstacle = reply.error().message;
    return reply;
  };
  const kube::Reply list = call({.verb = Verb::kList, .resource = resource});
  if (!list) return list.error().code == kube::Status::kNotFound ? 0 : 1;
  const Json& items = At(*list, {"items"});
  for (const Json& object : items) {
    const kube::Key key = kube::KeyOf(object);
    obstacle = fmt::format("{} {} is still there", resource.kind, key.ToString());
    if (!At(object, {"metadata", "finalizers"}).empty())
      call({Verb::kMergePatch, resource, key, "", {{"metadata", {{"finalizers", nullptr}}}}});
    if (!resource.Is(kube::kNamespaces) || !kube::IsDeleting(object)) {
      call({Verb::kDelete,
            resource,
            key,
            "",
            {{"gracePeriodSeconds", 0}, {"propagationPolicy", "Background"}}});
    } else if (!has_controllers) {
      call({Verb::kUpdate, resource, key, "finalize", kube::NewObject(resource, key)});
    }
  }
  return items.size();
}

}  // namespace

Result<void> RemoveRun(EventLoop& loop, FencedApi& api, bool has_controllers) {
  while (api.creating()) loop.RunOnce(Time::max());
  std::map<std::string, kube::Resource> resources = api.written();
  // What Kubernetes makes from a run's objects has its label too.
  for (const kube::Resource& derived :
       {kube::kPods, kube::kEndpoints, kube::kEndpointSlices,
        kube::Resource{"apps", "v1", "replicasets", "ReplicaSet"}}) {
    resources[derived.Name()] = derived;
  }
  resources.erase(kube::kNamespaces.Name());
  std::string obstacle;
  for (const Time deadline = loop.Now() + 2min; loop.Now() < deadline; loop.RunFor(50ms)) {
    std::size_t left = 0;
    for (const auto& [name, resource] : resources)
      left += Sweep(loop, api, resource, has_controllers, obstacle);
    if (left == 0 && Sweep(loop, api, kube::kNamespaces, has_controllers, obstacle) == 0) return {};
  }
  return Fail("cannot remove all that the run made, which has the label {}: {}",
              FencedApi::kRunLabel, obstacle);
}

}  // namespace scrim::scenarios
